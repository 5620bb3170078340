"""How a value changed, and by how much."""

from typing import Literal

from graphmem.model.graph import Entity
from graphmem.model.results import Answer
from graphmem.query.binding.occasions import adopt, window, within
from graphmem.query.binding.series import series_of
from graphmem.query.description import Description, Wanted
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered, told
from graphmem.query.wording import amount


class ChangePlan(BasePlan):
    """ "How has my budget changed?", "By how much did my rent go up?"."""

    kind: Literal["change"] = "change"
    about: Description
    wanted: Wanted = Wanted()
    report: Literal["values", "difference", "whether", "times"] = "values"

    def run(self, inquiry: Inquiry) -> Answer | None:
        found = series_of(self.about, self.wanted, inquiry)
        if self.wanted.noun == "job" and self.report == "times":  # a new title is no new job
            found = series_of(self.about, Wanted(noun="employer"), inquiry) or found
        found = [match for match in found if match.is_state]
        if self.report == "times" and self.about.timing and len(found) > 1:
            period = window(self.about.timing, inquiry)
            first = next((n for n, m in enumerate(found) if n and m.latest.overlaps(period)), 0)
            later = [match for match in found[1:] if match.latest.overlaps(period)]
            found = [found[first - 1], *later] if later else []
        else:
            found = within(found, self.about.timing, inquiry)
        values = [match.value for match in found if match.value]
        if inquiry.is_capped or len(values) < 2 or len({match.record.group for match in found}) > 1:
            return None
        for match in found:
            adopt(match, self.about, inquiry)
        text = told(found)
        if self.report == "times":
            changes = len(values) - 1
            return answered(text, found, inquiry, count=changes, values=[str(changes)])
        difference = _difference(values[0], values[-1])
        if difference:
            inquiry.step(f"subtract {values[0].name} from {values[-1].name}")
            text += f". That is {difference[0]} {difference[1]}"
        if self.report != "difference":
            yes = True if self.report == "whether" else None
            return answered(text, found, inquiry, values=[v.name for v in values], yes=yes)
        if difference is None:
            return None
        return answered(text, found, inquiry, values=[difference[0]], days=difference[2])


def _difference(old: Entity, new: Entity) -> tuple[str, str, int | None] | None:
    """Its size, its direction and, between dates, the days."""
    if old.period and new.period:
        days = (new.period.first - old.period.first).days
        return amount(abs(days), "day"), "later" if days >= 0 else "earlier", abs(days)
    if old.number is None or new.number is None or len({old.unit, new.unit} - {""}) > 1:
        return None
    size = f"{abs(new.number - old.number):,.2f}".rstrip("0").rstrip(".")
    sign = new.name[0] if new.name[0] in "$£€¥₹" else ""
    text = f"{sign}{size}" if sign else f"{size} {new.unit or old.unit}".strip()
    return text, "more" if new.number >= old.number else "less", None
