"""Claims that clash with no word of a change or a correction. Both sides are shown."""

from collections.abc import Sequence
from typing import Literal

from graphmem.model.graph import OWNER_ID, Evidence, Fact
from graphmem.model.results import Answer
from graphmem.model.time import spell_day
from graphmem.query.binding.binder import bind
from graphmem.query.binding.claims import claims_of
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import adopt
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import MOST_TOLD, BasePlan, answered, unique
from graphmem.query.wording import series

LATEST_DISPUTES = 20


class ContradictionPlan(BasePlan):
    """ "Have I said anything contradictory about where I live?"."""

    kind: Literal["contradiction"] = "contradiction"
    about: Description = Description()

    def run(self, inquiry: Inquiry) -> Answer | None:
        if self.about.is_empty:
            facts = inquiry.facts("facts_disputed", subject_id=OWNER_ID, limit=LATEST_DISPUTES)
            found = [Match(claim, 1.0) for claim in claims_of(facts, inquiry)]
        else:
            found = bind(self.about, inquiry)
        sides = [m for m in found if isinstance(m.record, Fact) and m.record.status == "disputed"]
        if not sides:
            return None
        return both_sides(sides, self.about, inquiry).model_copy(update={"yes": True})


def both_sides(sides: Sequence[Match], about: Description, inquiry: Inquiry) -> Answer:
    for side in sides:
        adopt(side, about, inquiry)
    said = sorted(unique(e for m in sides for e in m.record.evidence[:2]), key=lambda e: e.said_at)
    facts = [m.record for m in sides if isinstance(m.record, Fact) and m.record.is_state]
    values = list(dict.fromkeys(fact.object for fact in facts))
    return answered(conflict(said), sides, inquiry, values=values)


def conflict(said: Sequence[Evidence]) -> str:
    quotes = [f'"{e.quote}" ({spell_day(e.said_at.date())})' for e in said[:MOST_TOLD]]
    return f"These conflict, and neither was withdrawn: {series(quotes, ' against ')}."
