"""The plan types. Each is a pydantic model, so that a language model can fill one in."""

from typing import Annotated

from pydantic import Field

from graphmem.query.plans.attitude import AttitudePlan
from graphmem.query.plans.between import BetweenPlan
from graphmem.query.plans.change import ChangePlan
from graphmem.query.plans.check import CheckPlan
from graphmem.query.plans.contradiction import ContradictionPlan
from graphmem.query.plans.count import CountPlan, NamesakePlan
from graphmem.query.plans.duration import DurationPlan
from graphmem.query.plans.extreme import ExtremePlan
from graphmem.query.plans.happenings import HappeningsPlan
from graphmem.query.plans.history import HistoryPlan
from graphmem.query.plans.identity import AliasPlan, IdentityPlan
from graphmem.query.plans.longer import LongerPlan
from graphmem.query.plans.mention_order import MentionOrderPlan
from graphmem.query.plans.neighbour import NeighbourPlan
from graphmem.query.plans.order import OrderPlan
from graphmem.query.plans.value import ValuePlan
from graphmem.query.plans.when import WhenPlan
from graphmem.query.plans.who import WhoPlan, WhosePlan
from graphmem.query.plans.why import WhyPlan

QuestionPlan = Annotated[
    AliasPlan
    | AttitudePlan
    | BetweenPlan
    | ChangePlan
    | CheckPlan
    | ContradictionPlan
    | CountPlan
    | DurationPlan
    | ExtremePlan
    | HappeningsPlan
    | HistoryPlan
    | IdentityPlan
    | LongerPlan
    | MentionOrderPlan
    | NamesakePlan
    | NeighbourPlan
    | OrderPlan
    | ValuePlan
    | WhenPlan
    | WhoPlan
    | WhosePlan
    | WhyPlan,
    Field(discriminator="kind"),
]

__all__ = [
    "AliasPlan",
    "AttitudePlan",
    "BetweenPlan",
    "ChangePlan",
    "CheckPlan",
    "ContradictionPlan",
    "CountPlan",
    "DurationPlan",
    "ExtremePlan",
    "HappeningsPlan",
    "HistoryPlan",
    "IdentityPlan",
    "LongerPlan",
    "MentionOrderPlan",
    "NamesakePlan",
    "NeighbourPlan",
    "OrderPlan",
    "QuestionPlan",
    "ValuePlan",
    "WhenPlan",
    "WhoPlan",
    "WhosePlan",
    "WhyPlan",
]
