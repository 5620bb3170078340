"""Reading a question into typed plans, by its parse."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from graphmem.language.parser import parse
from graphmem.query.plans.base import BasePlan
from graphmem.query.question.clause import is_name, listed
from graphmem.query.question.focus import focus
from graphmem.query.question.gap import find_gap
from graphmem.query.question.parts import Parts
from graphmem.query.question.planner import listing_plans, plans_for
from graphmem.query.question.timing import take_dates


class Reading(NamedTuple):
    plans: list[BasePlan]  # likeliest first
    whole: bool = True  # False where sentences that may narrow the question were left out


def read_question(question: str, now: datetime, *, recase: Callable[[str], str] = str) -> Reading:
    """`recase` gives the names in a question the capitals that its writer left out."""
    asking = focus(question)
    if asking is None:
        return Reading([])
    clause, dates = take_dates(parse(recase(asking.text)), now)
    if not clause:
        return Reading([])
    gap = find_gap(clause, polar=asking.polar)
    if any(listed(token, "modals") and not is_name(token) for token in clause):
        return Reading(list(listing_plans(gap)))
    return Reading(list(plans_for(Parts(clause, gap, dates))), asking.whole)
