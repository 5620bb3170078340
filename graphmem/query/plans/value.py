"""The value now, as of a date, or at the time of another event, at the end of any path."""

from dataclasses import replace
from typing import Literal

from graphmem.model.graph import Fact
from graphmem.model.results import Answer
from graphmem.model.time import TICK, Period
from graphmem.query.binding.binder import best, bind, holding
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import UNSURE, window, within
from graphmem.query.binding.sentences import said_to_be_over
from graphmem.query.binding.series import series_of
from graphmem.query.description import Description, Wanted
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import MOST_TOLD, BasePlan, declined, later_word, told, with_values
from graphmem.query.plans.contradiction import both_sides


class ValuePlan(BasePlan):
    """ "Where do I live?", "Where did my sister live when I joined Acme?"."""

    kind: Literal["value"] = "value"
    about: Description
    wanted: Wanted = Wanted()
    past: bool = False  # with no timing, whether a value that has ended will do
    intended: bool = False  # it asks what was planned, wished for or thought about

    def run(self, inquiry: Inquiry) -> Answer | None:
        timing = self.about.timing
        period = window(timing, inquiry) if timing else None
        found = series_of(self.about, self.wanted, inquiry, at=period, planned=True)
        if self.intended:
            return self._intended(inquiry)
        if self.wanted.plural and found and found[0].claim.is_the_assistants:
            found = self._told_together(found, inquiry)
        if not found:
            return self._only_imagined(inquiry)
        if found[0].is_state:
            return self._state(found, period, inquiry)
        found = within(found, timing, inquiry)
        if not found:
            return None
        if not self.wanted.plural:
            found = best(found)
            if timing is None and len({match.record.id for match in found}) > 1:
                found = self._latest(found, inquiry)
        return with_values(found, self.about, inquiry)

    def _told_together(self, found: list[Match], inquiry: Inquiry) -> list[Match]:
        """Titles that were recommended in one breath are of one kind, however unlike they look."""
        quotes = {match.record.evidence[0].quote for match in found}
        others = series_of(self.about, Wanted(plural=True), inquiry)
        values = {match.value for match in found}
        return found + [
            replace(match, score=found[0].score)
            for match in others
            if match.is_state and match.record.evidence[0].quote in quotes
            if match.value not in values
        ]

    def _intended(self, inquiry: Inquiry) -> Answer | None:
        bound = bind(self.about, inquiry, wanted=self.wanted)
        found = best(match for match in bound if match.claim.is_intended)
        if len({match.value for match in found}) > 1 and not self.wanted.plural:
            inquiry.doubt(UNSURE)
        return with_values(found, self.about, inquiry) if found else None

    def _only_imagined(self, inquiry: Inquiry) -> Answer | None:
        bound = best(bind(self.about, inquiry, wanted=self.wanted))
        if inquiry.is_long or not bound or any(match.claim.is_actual for match in bound):
            return None
        return declined(
            f"It is only known that {told(bound[:1]).removeprefix('that ')}", bound[:1], inquiry
        )

    def _state(self, found: list[Match], period: Period | None, inquiry: Inquiry) -> Answer:
        inquiry.step(f"keep what held {f'during {period}' if period else 'now'}")
        held = holding(found, period, inquiry)
        if period and period.days == 1 and len(held) > 1:  # a day stands for its last moment
            held = holding(held, Period.instant(period.end - TICK), inquiry) or held
        if period is None and not self.past and len(held) <= MOST_TOLD:
            ends = [said_to_be_over([match], inquiry) for match in held]
            if held and all(ends) and ends[0]:
                return declined(f"That is over. {later_word(ends[0])}", held, inquiry)
            held = [match for match, end in zip(held, ends, strict=True) if end is None]
        if period is None and self.past and (not held or self.wanted.plural):
            held = found if self.wanted.plural else found[-1:]
        if not held:
            what = f"for {period}" if period and period.precision != "years" else "for that time"
            text = f"Nothing is known {what if period else 'to hold now'}: {told(found[-2:])}"
            return declined(text, found[-2:], inquiry)
        subjects = {match.record.subject for match in held}
        if len(subjects) > 1 and not self.wanted.plural and not held[0].path:
            inquiry.doubt(UNSURE)
            if self.about.subject:
                return declined(f"That could mean more than one: {told(held)}", held, inquiry)
        if any(isinstance(m.record, Fact) and m.record.status == "disputed" for m in held):
            sides = [
                m for m in found if isinstance(m.record, Fact) and m.record.status == "disputed"
            ]
            return both_sides(sides, self.about, inquiry)
        return with_values(held, self.about, inquiry)

    def _latest(self, found: list[Match], inquiry: Inquiry) -> list[Match]:
        """Of several events that fit a singular question, those last told together."""
        last = {evidence.message_id for evidence in found[-1].record.evidence}
        kept = [m for m in found if any(e.message_id in last for e in m.record.evidence)]
        if {match.value for match in kept} != {match.value for match in found}:
            inquiry.doubt(UNSURE)
            if not self.wanted.noun:
                return found
        return kept
