"""Several events in the order that they happened, or the first or last of them."""

import itertools
from typing import Literal

from pydantic import Field

from graphmem.model.results import Answer
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import UNSURE, occasion
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered, declined, told


class OrderPlan(BasePlan):
    """ "Which came first, A or B?", "Put A, B and C in order"."""

    kind: Literal["order"] = "order"
    options: tuple[Description, ...] = Field(min_length=2, max_length=12)
    keep: Literal["all", "first", "last"] = "all"
    newest_first: bool = False

    def run(self, inquiry: Inquiry) -> Answer | None:
        bound = [(occasion(about, inquiry, undated=True), str(about)) for about in self.options]
        if len({match.record.id for match, _ in bound}) < len(bound):
            return None
        bound.sort(key=lambda pair: (pair[0].day, pair[0].latest.start))
        if self.keep == "last" or (self.keep == "all" and self.newest_first):
            bound.reverse()
        matches = [match for match, _ in bound]
        pairs = list(itertools.pairwise(matches))
        for first, second in pairs if self.keep == "all" else pairs[:1]:
            if not are_ordered(first, second, inquiry):
                return declined(f"The dates do not tell: {told(matches)}", matches, inquiry)
        inquiry.step("sort by when each happened")
        values = [label for _, label in bound]
        if self.keep == "all":
            return answered(f"In order: {told(matches)}", matches, inquiry, values=values)
        text = f"{values[0]} came {self.keep}: {told(matches)}"
        return answered(text, matches, inquiry, values=values[:1])


def are_ordered(first: Match, second: Match, inquiry: Inquiry) -> bool:
    if first.latest.overlaps(second.latest):
        inquiry.doubt(UNSURE)
    return first.latest.start != second.latest.start or first.latest.end != second.latest.end
