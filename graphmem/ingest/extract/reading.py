"""The state of reading one message: who is meant, which sentence, and what was found so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from graphmem.ingest.extract.mentions import Referents
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.ingest.extract.triggers import Triggers
from graphmem.language.sentences import Span
from graphmem.model.assertion import (
    AliasAssertion,
    Assertion,
    EventAssertion,
    Extraction,
    FactAssertion,
    Mention,
)
from graphmem.model.message import Message
from graphmem.model.time import Period

Earlier = Sequence[tuple[Message, Extraction]]
Sentence = tuple[Span, list[Clause]]
_LONGEST_DURATION = 40_000  # days


@dataclass(frozen=True)
class Timing:
    period: Period | None = None
    until: Period | None = None
    is_start: bool = False  # "since May", "for three years now"


@dataclass(frozen=True)
class OpenRole:
    """ "I've switched GP", until the new one is named."""

    holder: Mention
    predicate: str
    noun: str
    period: Period | None = None


@dataclass
class Reading:
    message: Message
    triggers: Triggers
    referents: Referents
    assertions: list[Assertion] = field(default_factory=list)
    span: tuple[int, int] = (0, 0)
    corrects: bool = False
    reason: str = ""
    request: str = ""  # the turn that it replies to
    last_period: Period | None = None
    earlier_facts: list[FactAssertion] = field(default_factory=list)  # from the last turns
    known_plans: list[EventAssertion] = field(default_factory=list)
    known_events: list[EventAssertion] = field(default_factory=list)  # those that happened
    known_facts: list[FactAssertion] = field(default_factory=list)  # from all the turns given
    open_role: OpenRole | None = None

    @property
    def speaker(self) -> Mention:
        return self.referents.speaker

    @property
    def facts(self) -> list[FactAssertion]:
        """Those of this message, so far."""
        return [each for each in self.assertions if isinstance(each, FactAssertion)]

    @property
    def user(self) -> Mention:
        """The person whose things are spoken of: the speaker, or whom the assistant addresses."""
        is_assistant = self.message.role == "assistant"
        return (self.referents.addressee if is_assistant else None) or self.speaker

    def fact(self, subject: Mention, predicate: str, value: Mention | None, **more: Any) -> None:
        if any(known.attribute and known.predicate == predicate for known in self.known_facts):
            more["attribute"] = True
        if value and value.form == "thing" and more.get("phase") == "ends":
            value = self._as_known(subject, predicate, value)
        if subject != value:
            self._add(FactAssertion, subject=subject, predicate=predicate, object=value, **more)

    def _as_known(self, subject: Mention, predicate: str, value: Mention) -> Mention:
        """ "The rowing club" is the Thornbury Rowing Club, if that is the only one held."""
        words = set(value.name.lower().split())
        held = {
            fact.object.name: fact.object
            for fact in self.known_facts
            if fact.object and (fact.subject.name, fact.predicate) == (subject.name, predicate)
            if fact.object.form == "name" and words <= set(fact.object.name.lower().split())
        }
        return held.popitem()[1] if len(held) == 1 else value

    def event(self, subject: Mention, **more: Any) -> None:
        self._add(EventAssertion, subject=subject, **more)

    def alias(self, subject: Mention, alias: Mention) -> None:
        self._add(AliasAssertion, subject=subject, alias=alias)

    def _add(self, kind: type[Assertion], **values: Any) -> None:
        common = (
            {"corrects": self.corrects, "reason": self.reason} if kind is not AliasAssertion else {}
        )
        made = kind(start=self.span[0], end=self.span[1], **(common | values))
        if made not in self.assertions:
            self.assertions.append(made)

    def subjects(self, clause: Clause) -> list[Mention]:
        """The speaker first, if among them. A dropped subject is the speaker."""
        if not clause.subjects:
            is_third_person = clause.verb is not None and clause.verb.tag == "VBZ"
            return [] if is_third_person and not self.referents.is_note else [self.speaker]
        found = (self.referents.of(p) for p in clause.subjects if p.lower not in ("here", "there"))
        known = [mention for mention in found if mention and mention.form != "value"]
        return sorted(known, key=lambda mention: mention != self.speaker)

    def held_as(self, subject: Mention, value: Mention) -> list[str]:
        """The predicates under which the conversation has tied this name to the subject."""
        words = set(value.name.lower().split())
        facts = (*self.known_facts, *self.facts)
        found = (
            fact.predicate
            for fact in facts
            if fact.object
            and fact.subject.name == subject.name
            and fact.modality == "asserted"
            and (fact.object.form == "name" or not fact.attribute)
            if fact.phase in ("holds", "begins")
            if words <= set(fact.object.name.lower().split())
            or (value.form == fact.object.form == "thing" and value.noun == fact.object.noun)
        )
        return [
            p
            for p in dict.fromkeys(found)
            if p
            not in ("likes", "dislikes", "prefers", "recommends", "comes_from", "born_in", "is")
        ]

    def is_future(self, period: Period | None) -> bool:
        return period is not None and period.first > self.message.said_at.date()

    def period_of(self, phrase: Phrase, tense: str | None) -> Period | None:
        found = phrase.when.read(tense, self.last_period) if phrase.when else None
        return found.whole if found else None

    def timing(self, clause: Clause, mood: Mood, times: list[Phrase] | None = None) -> Timing:
        tense = "past" if mood.perfect else None if mood.tense == "present" else mood.tense
        period = until = None
        is_start = False
        for phrase in _times_of(clause) if times is None else times:
            is_as_of = phrase.lower.startswith(("as of", "as from", "from today"))
            looks = "past" if is_as_of and mood.modality == "asserted" else tense
            found = phrase.when.read(looks, self.last_period) if phrase.when else None
            if found is None or (found.relation in ("before", "after") and found.text):
                continue
            if found.relation == "until":
                until = found.period
            elif period is None or (period.approximate and not found.period.approximate):
                period, until = found.period, found.until or until
                is_start = found.relation == "since" or (is_as_of and not until)
        frame = clause.previous
        if (
            period is None
            and clause.marker == "since"
            and frame
            and frame.lemma == "be"
            and frame.slots
        ):
            elapsed = frame.slots[0].phrase.days  # "it's been two weeks since"
            return Timing(self._ago(elapsed) if elapsed else None)
        if period is None and mood.perfect and (days := _duration(clause)):
            return Timing(self._ago(days), is_start=True)
        return Timing(period, until, is_start)

    def _ago(self, days: float) -> Period | None:
        said_at = self.message.said_at
        if days > _LONGEST_DURATION or said_at.year < 200:
            return None
        day = (said_at - timedelta(days=days)).date()
        return Period.of_days(day, day, said_at.tzinfo, "day", approximate=days >= 7)


def _times_of(clause: Clause) -> list[Phrase]:
    if clause.times:
        return clause.times
    if clause.governor:
        return _times_of(clause.governor)
    return clause.shared_times


def _duration(clause: Clause) -> float | None:
    return next(
        (phrase.days for phrase in clause.all("for", "extra", "over", "about") if phrase.days), None
    )
