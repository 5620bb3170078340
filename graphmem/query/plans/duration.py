"""How long a state or an event lasted."""

from contextlib import suppress
from datetime import date, timedelta
from typing import Literal

from graphmem.dates import find_durations
from graphmem.model.graph import Event, Fact
from graphmem.model.results import Answer
from graphmem.model.time import Period
from graphmem.query.binding.binder import TIE, best
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import UNSURE, UnboundError, adopt, occasion, occasions
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered, declined, told
from graphmem.query.wording import amount, in_unit, length, sentence


class DurationPlan(BasePlan):
    """ "How long did I live in Cardiff?", "How long did the renovation take?"."""

    kind: Literal["duration"] = "duration"
    about: Description
    unit: str = ""
    ongoing: bool = False  # "how long have I ...": only the stretch that still lasts
    until: Description | None = None  # an event at which to stop counting

    def run(self, inquiry: Inquiry) -> Answer | None:
        found = occasions(self.about, inquiry)
        near = best(found, 4 * TIE)
        measured = (
            self._of_states([m for m in near if isinstance(m.record, Fact)], inquiry)
            or self._of_event(near)
            or self._from_start_to_end(inquiry)
        )
        if measured is None:
            if found and all(match.is_state for match in found) and not inquiry.partial:
                return declined(f"No start was given: {told(found[:1])}", found[:1], inquiry)
            return None
        days, matches = measured
        if self.until is not None:
            if not matches[-1].is_state:
                return None
            with suppress(UnboundError):
                stop = middle(occasion(self.until, inquiry).latest)
                days = min(days, (stop - middle(matches[0].latest)).days)
            if days <= 0:
                return None
        for match in matches:
            adopt(match, self.about, inquiry)
        return span_answer(days, self.unit, matches, inquiry)

    def _of_states(self, facts: list[Match], inquiry: Inquiry) -> tuple[int, list[Match]] | None:
        """The sum of the stretches in which one value held."""
        dated = [m for m in best(facts, 2 * TIE) if isinstance(m.record, Fact) and m.record.began]
        if not dated:
            return None
        last = max(best(dated), key=lambda match: match.record.order())
        stretches = [m for m in dated if _same_state(m.record, last.record)]
        days = 0
        for match in [last] if self.ongoing else stretches:
            fact = match.record
            if isinstance(fact, Fact) and fact.began:
                if fact.valid_to and not fact.ended:
                    inquiry.doubt(UNSURE)
                end = (
                    middle(fact.ended)
                    if fact.ended
                    else (fact.valid_to or inquiry.scope.now).date()
                )
                days += max(0, (end - middle(fact.began)).days)
        return days, [last] if self.ongoing else stretches

    def _of_event(self, near: list[Match]) -> tuple[int, list[Match]] | None:
        for match in near:
            event = match.record
            if isinstance(event, Event) and event.until:
                return (middle(event.until) - middle(event.period)).days, [match]
        for match in near:
            event = match.record
            if isinstance(event, Event) and len(stated := find_durations(event.text)) == 1:
                return round(stated[0].days), [match]
        return None

    def _from_start_to_end(self, inquiry: Inquiry) -> tuple[int, list[Match]] | None:
        """Its start and its end may have been told as two events."""
        edges = []
        for verb in ("start", "finish"):
            kept = () if self.about.verb in ("", "be", "do", "have") else (self.about.verb,)
            for words in dict.fromkeys(((*self.about.words, *kept), self.about.words)):
                try:
                    edges.append(occasion(self.about.but(verb=verb, words=words), inquiry))
                    break
                except UnboundError:
                    continue
            else:
                if verb == "start" or not self.ongoing:
                    return None
        end = middle(edges[1].latest) if edges[1:] else inquiry.scope.now.date()
        days = (end - middle(edges[0].latest)).days
        return (days, edges) if days > 0 else None


def middle(period: Period) -> date:
    """The day that stands for a period in arithmetic, so that the error is at most half of it."""
    return period.first + timedelta(days=(period.days - 1) // 2)


def span_answer(days: int, unit: str, matches: list[Match], inquiry: Inquiry) -> Answer:
    unit = "" if unit == "time" else unit
    number = in_unit(days, unit)
    return answered(
        f"{sentence(length(days, unit))} {sentence(told(matches))}",
        matches,
        inquiry,
        days=days,
        count=number if unit else None,
        values=[amount(number, unit) if unit else length(days).partition(" (")[0]],
    )


def _same_state(first: Fact | Event, second: Fact | Event) -> bool:
    if not isinstance(first, Fact) or not isinstance(second, Fact):
        return False
    return (first.group, first.object_id) == (second.group, second.object_id)
