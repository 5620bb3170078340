"""Which of several things lasted longest."""

from typing import Literal

from pydantic import Field

from graphmem.model.results import Answer
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered
from graphmem.query.plans.duration import DurationPlan
from graphmem.query.wording import length, series


class LongerPlan(BasePlan):
    """ "Did I live longer in Leeds or in York?"."""

    kind: Literal["longer"] = "longer"
    options: tuple[Description, ...] = Field(min_length=2, max_length=12)
    shortest: bool = False

    def run(self, inquiry: Inquiry) -> Answer | None:
        lengths, matches = [], []
        for about in self.options:
            measured = DurationPlan(about=about).measure(inquiry)
            if measured is None:
                return None
            lengths.append((measured.days, str(about)))
            matches += measured.matches
        lengths.sort(reverse=not self.shortest)
        if lengths[0][0] == lengths[1][0]:
            return None
        text = series(f"{label} lasted {length(days)}" for days, label in lengths)
        return answered(text, matches, inquiry, values=[lengths[0][1]])
