"""The reasons that were given for a state, a change or a decision."""

from typing import Literal

from graphmem.model.results import Answer
from graphmem.query.binding.binder import TIE, best, bind
from graphmem.query.binding.occasions import adopt, within
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered, told
from graphmem.query.wording import sentence, series


class WhyPlan(BasePlan):
    """ "Why did I leave Acme?"."""

    kind: Literal["why"] = "why"
    about: Description

    def run(self, inquiry: Inquiry) -> Answer | None:
        near = within(best(bind(self.about, inquiry), 3 * TIE), self.about.timing, inquiry)
        found = sorted((m for m in near if m.record.reason), key=lambda m: m.record.said_at)
        by_reason = {match.record.reason: match for match in found}
        if not by_reason:
            return None
        matches = list(by_reason.values())
        for match in matches:
            adopt(match, self.about, inquiry)
        reasons = series(f'"{reason}"' for reason in by_reason)
        text = f"{sentence(told(matches[-1:]))} The reason given: {reasons}"
        return answered(text, matches, inquiry, values=list(by_reason))
