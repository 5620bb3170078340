"""Every value that something has had, in time order."""

from typing import Literal

from graphmem.model.results import Answer
from graphmem.query.binding.occasions import within
from graphmem.query.binding.series import series_of
from graphmem.query.description import Description, Wanted
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered, told, with_values


class HistoryPlan(BasePlan):
    """ "Which cities have I lived in?"."""

    kind: Literal["history"] = "history"
    about: Description
    wanted: Wanted = Wanted()
    newest_first: bool = False
    repeats: bool = False  # whether a value that came back is listed again

    def run(self, inquiry: Inquiry) -> Answer | None:
        wanted = self.wanted.model_copy(update={"plural": True})
        found = series_of(self.about, wanted, inquiry)
        found = within(found, self.about.timing, inquiry) if found else []
        if not found:
            return None
        inquiry.step("sort by when each began")
        found = found[::-1] if self.newest_first else found
        answer = with_values(found, self.about, inquiry)
        if not self.repeats or not found[0].is_state:
            return answer
        names = [match.value.name for match in found if match.value]
        values = [name for i, name in enumerate(names) if i == 0 or name != names[i - 1]]
        return answered(told(found), found, inquiry, values=values)
