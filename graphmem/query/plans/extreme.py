"""The first or the latest value of a series, or the one that lasted longest."""

from typing import Literal

from graphmem.model.results import Answer
from graphmem.query.binding.occasions import UNSURE, extent, within
from graphmem.query.binding.series import series_of
from graphmem.query.description import Description, Wanted
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, declined, told, with_values


class ExtremePlan(BasePlan):
    """ "Which city did I visit most recently?", "What was my second job?"."""

    kind: Literal["extreme"] = "extreme"
    about: Description
    wanted: Wanted = Wanted()
    end: Literal["first", "latest", "longest", "shortest"] = "latest"
    skip: int = 0  # 1 for the second from that end

    def run(self, inquiry: Inquiry) -> Answer | None:
        found = series_of(self.about, self.wanted, inquiry)
        found = within(found, self.about.timing, inquiry) if found else []
        if not found:
            return None
        if self.end in ("longest", "shortest"):
            found.sort(key=lambda match: extent(match, inquiry.scope.now).days)
        if self.end in ("latest", "longest"):
            found.reverse()
        if not 0 <= self.skip < len(found):
            return declined(f"Only this is known: {told(found)}", found, inquiry)
        if (
            inquiry.is_long
            and not found[0].is_state
            and any(match.period is None for match in found)
        ):
            inquiry.doubt(UNSURE)
        inquiry.step(f"take the {self.end} of {len(found)}")
        return with_values([found[self.skip]], self.about, inquiry)
