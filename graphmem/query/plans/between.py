"""The time from one event to another, or to now."""

from typing import Literal

from graphmem.model.results import Answer
from graphmem.query.binding.matching import middle
from graphmem.query.binding.occasions import UNSURE, occasion
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan
from graphmem.query.plans.duration import span_answer


class BetweenPlan(BasePlan):
    """ "How many days passed between A and B?". With no `second`: "How long ago was A?"."""

    kind: Literal["between"] = "between"
    first: Description
    second: Description | None = None
    unit: str = ""

    def run(self, inquiry: Inquiry) -> Answer | None:
        ends = [about for about in (self.first, self.second) if about is not None]
        matches = [occasion(about, inquiry, undated=True) for about in ends if not about.is_empty]
        days = [match.day for match in matches]
        days += [
            middle(a.timing.period) for a in ends if a.is_empty and a.timing and a.timing.period
        ]
        if len(days) != len(ends) or not matches:
            return None
        if len({match.record.id for match in matches}) < len(matches):
            return None
        if len(days) == 2 and days[0] == days[1]:
            if inquiry.is_long or inquiry.confidence <= UNSURE + 0.05:
                return None  # more likely two mentions of one thing
            inquiry.doubt(UNSURE)
        days += [inquiry.scope.now.date()] * (2 - len(days))
        inquiry.step(f"count the days from {min(days)} to {max(days)}")
        return span_answer(abs((days[1] - days[0]).days), self.unit, matches, inquiry)
