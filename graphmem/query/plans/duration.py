"""How long a state or an event lasted."""

from contextlib import suppress
from typing import Literal, NamedTuple

from graphmem.dates import find_durations
from graphmem.language.terms import stem
from graphmem.model.graph import Event, Fact
from graphmem.model.results import Answer
from graphmem.query.binding.binder import TIE, best
from graphmem.query.binding.lexicon import is_light, stemmed
from graphmem.query.binding.matching import Match, middle
from graphmem.query.binding.occasions import (
    UNSURE,
    UnboundError,
    adopt,
    distinct,
    occasion,
    occasions,
)
from graphmem.query.binding.sentences import recounted
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered, declined, told
from graphmem.query.wording import amount, in_unit, length, sentence


class Measured(NamedTuple):
    days: int
    matches: list[Match]


class DurationPlan(BasePlan):
    """ "How long did I live in Cardiff?", "How long did the renovation take?"."""

    kind: Literal["duration"] = "duration"
    about: Description
    unit: str = ""
    ongoing: bool = False  # "how long have I ...": only the stretch that still lasts
    until: Description | None = None  # an event at which to stop counting

    def run(self, inquiry: Inquiry) -> Answer | None:
        measured = self.measure(inquiry)
        if measured is None:
            found = best(occasions(self.about, inquiry))
            if found and all(match.is_state for match in found) and not inquiry.is_long:
                return declined(f"No start was given: {told(found[:1])}", found[:1], inquiry)
            return None
        days, matches = measured
        if self.until is not None:
            if not matches[-1].is_state:
                return None
            with suppress(UnboundError):
                days = min(days, (occasion(self.until, inquiry).day - matches[0].day).days)
        return span_answer(days, self.unit, matches, inquiry) if days > 0 else None

    def measure(self, inquiry: Inquiry) -> Measured | None:
        near = best(occasions(self.about, inquiry), 4 * TIE)
        is_open = all(isinstance(m.record, Fact) and m.record.valid_to is None for m in best(near))
        measured = (
            (self._from_start_to_end(near, inquiry) if is_open and not self.ongoing else None)
            or self._of_states([m for m in near if isinstance(m.record, Fact)], inquiry)
            or _of_one_event(near)
            or (self._since(near, inquiry) if self.ongoing else None)
            or self._from_start_to_end(near, inquiry)
            or (None if near else self._under_another_verb(inquiry))
        )
        for match in measured.matches if measured else ():
            adopt(match, self.about, inquiry)
        return measured

    def _under_another_verb(self, inquiry: Inquiry) -> Measured | None:
        """What has a length, or a start, under any verb: "working on" a novel that was begun."""
        if not self.about.words and not self.about.names_another:
            return None
        near = best(occasions(self.about.but(verb="", particles=()), inquiry), 4 * TIE)
        begun = [match for match in near if match.claim.phase == "begins"]
        inquiry.doubt(UNSURE)
        return _of_one_event(near) or (self._since(begun, inquiry) if self.ongoing else None)

    def _of_states(self, facts: list[Match], inquiry: Inquiry) -> Measured | None:
        """The sum of the stretches in which one value held."""
        dated = [m for m in best(facts, 2 * TIE) if isinstance(m.record, Fact) and m.record.began]
        if not dated:
            return None
        last = max(best(dated), key=lambda match: match.record.order())
        same = [
            m
            for m in dated
            if (m.record.group, m.claim.parts) == (last.record.group, last.claim.parts)
        ]
        stretches = [last] if self.ongoing else same
        days = 0
        for fact in (match.record for match in stretches):
            if isinstance(fact, Fact) and fact.began:
                if fact.valid_to and not fact.ended:
                    inquiry.doubt(UNSURE)
                stop = (fact.valid_to or inquiry.scope.now).date()
                days += max(
                    0, ((middle(fact.ended) if fact.ended else stop) - middle(fact.began)).days
                )
        return Measured(days, stretches)

    def _since(self, near: list[Match], inquiry: Inquiry) -> Measured | None:
        """ "How long have we been married?" counts from the wedding."""
        starts = [m for m in near if m.period and m.claim.phase != "ends"]
        if not starts:
            return None
        if len(distinct(starts)) > 1 or inquiry.is_long:
            inquiry.doubt(UNSURE)
        first = min(best(starts, 2 * TIE), key=lambda match: match.day)
        return Measured((inquiry.scope.now.date() - first.day).days, [first])

    def _from_start_to_end(self, near: list[Match], inquiry: Inquiry) -> Measured | None:
        """Its start and its end may have been told as two events about one thing."""
        steps = self._steps(inquiry)
        steps += self._release(steps, inquiry)
        if len(steps) < 2:
            return None
        is_plain = is_light(stem(self.about.verb)) or self.about.verb in ("run", "stay", "miss")
        named = {m.record.id for m in near if not is_plain and m.record != steps[0].record}
        ends = [m for m in steps[1:] if m.record.id in named] or [
            m for m in steps[1:] if m.claim.phase == "ends"
        ]
        end = (ends or steps)[-1]
        earlier = [match for match in steps if match.day < end.day]
        starts = [match for match in earlier if match.claim.phase == "begins"]
        if not earlier or not (starts or ends or (len(steps) == 2 and is_plain)):
            return None
        if not (starts and ends) and len(steps) > 2:
            inquiry.doubt(UNSURE)
        start = (starts or earlier)[0]
        return Measured((end.day - start.day).days, [start, end])

    def _release(self, steps: list[Match], inquiry: Inquiry) -> list[Match]:
        """A stay that began with "was admitted to hospital" ends with a bare "was discharged"."""
        if len(steps) != 1 or steps[0].claim.phase != "begins":
            return []
        for verb in ("discharge", "release", "come home", "check out"):
            ends = occasions(self.about.but(verb=verb, words=(), names=(), particles=()), inquiry)
            if later := [
                m for m in best(ends) if m.period and m.day > steps[0].day and m.score > 0.84
            ]:
                return distinct(later)[:1]
        return []

    def _steps(self, inquiry: Inquiry) -> list[Match]:
        """Every dated event about the thing, whatever its verb."""
        subject = self.about.subject
        roles = " ".join(subject.roles if subject else ()).lower().split()
        spoken = (*roles, *self.about.words)
        things = tuple(word for word in spoken if stem(word) not in stemmed("stages"))
        for words in dict.fromkeys((spoken, things)):
            owner = subject.model_copy(update={"roles": ()}) if subject else None
            about = self.about.but(subject=None if roles else owner, verb="", words=words)
            found = (
                [m for m in occasions(about, inquiry) if isinstance(m.record, Event)]
                if words
                else []
            )
            steps = distinct([match for match in found if match.period and match.score >= UNSURE])
            if len(steps) > 1:
                return steps
        told = {e.message_id for match in steps for e in match.record.evidence}
        others = [
            m for m in recounted(about, inquiry) if m.record.evidence[0].message_id not in told
        ]
        return distinct([*steps, *others]) if steps else []


def _of_one_event(near: list[Match]) -> Measured | None:
    events = [(match, match.record) for match in near if isinstance(match.record, Event)]
    for match, event in events:
        if event.until:
            return Measured((middle(event.until) - middle(event.period)).days, [match])
    for match, event in events:
        if len(stated := find_durations(event.text)) == 1:
            return Measured(round(stated[0].days), [match])
    return None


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
