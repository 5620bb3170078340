"""The date of an event, or of the start or end of a state."""

from typing import Literal

from graphmem.model.graph import Event, Fact
from graphmem.model.results import Answer
from graphmem.model.time import Period
from graphmem.query.binding.binder import TIE, WIDE, best, bind, holding, not_ended
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import UNSURE, adopt, occasions
from graphmem.query.binding.sentences import said_to_be_over
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered, declined, later_word, told
from graphmem.query.wording import statement


class WhenPlan(BasePlan):
    """ "When did I give blood?", "When was my last migraine?"."""

    kind: Literal["when"] = "when"
    about: Description
    which: Literal["only", "first", "latest", "next"] = "only"
    planned: bool = False  # it asks what date something is, or was, set for
    edge: Literal["whole", "start", "end"] = "whole"  # of something that lasts
    unit: str = ""  # "weekday", "month" or "year", to have that alone as the value

    def run(self, inquiry: Inquiry) -> Answer | None:
        found = occasions(self.about, inquiry, planned=True)
        if untrue := self._never_happened(found, inquiry) or self._not_over(found, inquiry):
            return untrue
        margin = TIE if self.which == "only" else WIDE
        preferred = [m for m in found if self._is_set_for(m) == self.planned and self._period(m)]
        preferred = [
            m
            for m in preferred
            if m.score >= found[0].score - max(margin, (6 if self.planned else 3) * TIE)
        ]
        found = preferred or found
        if not found:
            return None
        rivals = best((m for m in best(found, max(margin, 4 * TIE)) if self._period(m)), margin)
        if not rivals:
            if all(match.is_state or isinstance(match.record, Fact) for match in found):
                text = f"No date was given; it is only known that {statement(found[0].claim)}"
                inquiry.doubt(UNSURE if inquiry.is_long else 1.0)
                return declined(text, found[:1], inquiry)
            return None
        match = self._choose(rivals, inquiry)
        if match.claim.is_planned and not self.planned and self.about.verb not in ("", "be"):
            inquiry.doubt(UNSURE)
        adopt(match, self.about, inquiry)
        period = self._period(match) or match.latest
        return answered(
            statement(match.claim),
            [match],
            inquiry,
            when=(period.first, period.last),
            values=[self._spell(period)],
        )

    def _never_happened(self, found: list[Match], inquiry: Inquiry) -> Answer | None:
        """It has no date if it was only imagined, or was called off."""
        if (
            self.planned
            or inquiry.is_long
            or any(match.claim.is_actual for match in best(found, 4 * TIE))
        ):
            return None
        if found:
            said = said_to_be_over(found[:1], inquiry)
            return (
                declined(f"It did not happen. {later_word(said)}", found[:1], inquiry)
                if said
                else None
            )
        untrue = [match for match in best(bind(self.about, inquiry)) if not match.claim.is_actual]
        return (
            declined(f"It did not happen: {told(untrue[:1])}", untrue[:1], inquiry)
            if untrue
            else None
        )

    def _not_over(self, found: list[Match], inquiry: Inquiry) -> Answer | None:
        """ "When did I sell it?" has no answer while it is still owned."""
        kept = (
            []
            if inquiry.is_long or (found and found[0].score > UNSURE)
            else not_ended(self.about, inquiry)
        )
        return declined(f"It has not ended: {told(kept[:1])}", kept[:1], inquiry) if kept else None

    def _is_set_for(self, match: Match) -> bool:
        return match.claim.is_planned or _date_value(match) is not None

    def _choose(self, rivals: list[Match], inquiry: Inquiry) -> Match:
        if dates := [match for match in rivals if _date_value(match)]:
            dates.sort(key=lambda match: match.record.order())
            current = holding(dates, None, inquiry) or dates
            return dates[0] if self.which == "first" else current[-1]
        rivals = sorted(rivals, key=lambda m: (m.latest.first, -m.latest.days, m.score))
        if self.which == "first":
            return rivals[0]
        if self.which == "next":
            return next((m for m in rivals if m.latest.end > inquiry.scope.now), rivals[-1])
        if self.which == "only" and not rivals[0].latest.overlaps(rivals[-1].latest):
            inquiry.doubt(UNSURE)
        return rivals[-1]

    def _period(self, match: Match) -> Period | None:
        record = match.record
        if isinstance(record, Event):
            if record.until and self.edge != "whole":
                return record.period if self.edge == "start" else record.until
            return match.period
        if not match.is_state:
            return match.period
        if value := _date_value(match):
            return value
        if self.edge == "end":
            return record.ended
        if self.edge == "whole" and record.began and record.ended:
            return Period(start=record.began.start, end=record.ended.end, precision="days")
        return record.began

    def _spell(self, period: Period) -> str:
        if self.unit == "weekday" and period.days == 1:
            return f"{period.first:%A}"
        if self.unit == "year" and period.first.year == period.last.year:
            return str(period.first.year)
        if self.unit == "month" and period.first.replace(day=1) == period.last.replace(day=1):
            return f"{period.first:%B} {period.first.year}"
        return str(period)


def _date_value(match: Match) -> Period | None:
    """A deadline or a birthday is a fact whose value is the date."""
    return match.claim.parts[0].entity.period if match.is_state else None
