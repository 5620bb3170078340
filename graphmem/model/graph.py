"""The derived graph: entities, the facts and transitions between them, and events."""

from collections.abc import Iterable
from datetime import date, datetime
from operator import not_
from typing import Any, ClassVar, Literal

from pydantic import AwareDatetime, Field

from graphmem.model.assertion import Modality
from graphmem.model.message import EVERY, Message, Passage, offset_minutes
from graphmem.model.record import Edge, Frozen, Node, Record, content_id, from_message, tag
from graphmem.model.time import Period, iso, latest_moment
from graphmem.model.words import name_words

OWNER_ID = "me"
FactStatus = Literal["valid", "disputed", "corrected"]
EventStatus = Literal["happened", "planned", "cancelled", "denied", "imagined", "corrected"]


def in_group(group: str) -> str:
    return f"group:{group}"


def with_predicate(subject_id: str, predicate: str) -> str:
    """The tag of the facts and transitions that make up one history."""
    return tag("history", f"{subject_id} {predicate}")


def with_object(object_id: str, predicate: str) -> str:
    """The tag of the facts that lead to an entity by one predicate."""
    return tag("holders", f"{object_id} {predicate}")


def leading_to(fact_id: str) -> str:
    """The tag of the transitions to a fact."""
    return f"fact:{fact_id}"


def with_word(word: str) -> str:
    """The tag of the entities with this word, as `name_words` gives it, in a name or an alias."""
    return tag("word", word)


def called(name: str) -> str:
    """The tag that finds entities by a name, an alias or a noun, in any letter case."""
    return tag("called", " ".join(name.casefold().split()))


class Evidence(Frozen):
    """The words behind a fact, an event or an answer."""

    message_id: str
    speaker: str
    said_at: AwareDatetime
    quote: str
    # The message's. Most have neither, and then neither takes room in a store or a prompt.
    agent_id: str | None = Field(default=None, exclude_if=not_)
    metadata: dict[str, Any] = Field(default_factory=dict, exclude_if=not_)

    def __hash__(self) -> int:
        return hash((self.message_id, self.said_at, self.quote))

    @classmethod
    def of(cls, source: Message | Passage, quote: str) -> "Evidence":
        own: dict[str, Any] = (
            {"message_id": source.id, "agent_id": source.agent_id, "metadata": source.metadata}
            if isinstance(source, Message)
            else {"message_id": source.message_id}
        )
        return cls(speaker=source.speaker, said_at=source.said_at, quote=quote, **own)


def corrected_in(message_id: str) -> str:
    """The tag of the facts and events of a message that were corrected or retracted."""
    return f"corrected:{message_id}"


def _wall_clock(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat()


def _source_tags(evidence: Iterable[Evidence], status: str) -> set[str]:
    kinds = (from_message, corrected_in) if status == "corrected" else (from_message,)
    return {kind(each.message_id) for each in evidence for kind in kinds}


class Entity(Record):
    """A person, place, thing or literal value. The tenant's owner has the id "me"."""

    table: ClassVar[str] = "entity"

    name: str
    type: str
    aliases: tuple[str, ...] = ()
    nouns: tuple[str, ...] = ()  # what it was said to be: "sister", "beagle"
    named: bool = True  # False for "my dog" and "a piano"
    number: float | None = None
    unit: str = ""
    period: Period | None = None

    def tags(self) -> Iterable[str]:
        is_value = self.number is not None or self.period or self.type == "boolean"
        names = () if is_value else (self.name, *self.aliases)
        words = {with_word(word) for name in names for word in name_words(name)}
        return {called(word) for word in (self.name, *self.aliases, *self.nouns)} | words

    def node(self) -> Node:
        return Node(
            "Entity",
            self.id,
            {
                "name": self.name,
                "type": self.type,
                "aliases": list(self.aliases),
                "nouns": list(self.nouns),
                "number": self.number,
            },
        )


class Fact(Record):
    """One interval in which `subject` stood in `predicate` to `object`.

    `valid_from` is the start of `began`, or else the first moment it is known to have been true.
    `valid_to` is the start of `ended`, or else the moment by which it is known to have been over.
    A claim that is not a state (a plan, a wish, a denial, a corrected claim) has an empty
    interval, so no question about a time finds it by accident.
    """

    table: ClassVar[str] = "fact"

    group: str  # the assertions that were folded together to make it
    subject_id: str
    subject: str
    predicate: str
    object_id: str
    object: str
    valid_from: AwareDatetime
    valid_to: AwareDatetime | None = None
    began: Period | None = None  # None where no start was told: "true at" is not "began at"
    ended: Period | None = None
    modality: Modality = "asserted"
    status: FactStatus = "valid"
    reason: str = ""
    said_at: AwareDatetime  # when it was first said
    evidence: tuple[Evidence, ...] = ()
    confidence: float = 1.0  # that of the surest claim behind it
    senses: tuple[str, ...] = ()  # what else chat called its slot, or seemed to mean by it

    @property
    def is_state(self) -> bool:
        """Whether it was ever true, as far as the memory knows."""
        return self.modality == "asserted" and self.status != "corrected"

    def holds_at(self, when: datetime | date) -> bool:
        """A day stands for its last moment, in the speaker's offset."""
        start, end = self.valid_from, self.valid_to
        over = end is not None and end <= latest_moment(when, end.tzinfo)
        return start <= latest_moment(when, start.tzinfo) and not over

    def tags(self) -> Iterable[str]:
        sources = _source_tags(self.evidence, self.status)
        ends = {f"subject:{self.subject_id}", f"object:{self.object_id}"}
        kinds = {tag("predicate", self.predicate), with_predicate(self.subject_id, self.predicate)}
        kinds.add(with_object(self.object_id, self.predicate))
        return {in_group(self.group), *kinds, *ends, *sources}

    def order(self) -> str:
        return iso(self.valid_from)

    def edges(self) -> Iterable[Edge]:
        return [
            Edge(
                "FACT",
                self.id,
                self.subject_id,
                self.object_id,
                {
                    "predicate": self.predicate,
                    "valid_from": iso(self.valid_from),
                    "valid_to": iso(self.valid_to) if self.valid_to else None,
                    "local_from": _wall_clock(self.valid_from),
                    "local_to": _wall_clock(self.valid_to) if self.valid_to else None,
                    "from_precision": self.began.precision if self.began else None,
                    "to_precision": self.ended.precision if self.ended else None,
                    "modality": self.modality,
                    "status": self.status,
                    "said_at": iso(self.said_at),
                    "utc_offset": offset_minutes(self.valid_from),
                    "message_ids": [evidence.message_id for evidence in self.evidence],
                },
            )
        ]


class Transition(Record):
    """The change of one subject's predicate from one value to the next.

    Where an object passed from one subject to the next, it is told from the object's side:
    `subject` is that object, and `predicate` starts with "^".
    """

    table: ClassVar[str] = "transition"

    group: str
    subject_id: str
    subject: str
    predicate: str
    from_id: str
    from_value: str
    to_id: str
    to_value: str
    at: AwareDatetime  # the `valid_from` of the new fact
    period: Period | None = None  # when it happened, where that was told
    fact_id: str  # the new fact

    def tags(self) -> Iterable[str]:
        history = with_predicate(self.subject_id, self.predicate)
        return in_group(self.group), f"subject:{self.subject_id}", history, leading_to(self.fact_id)

    def order(self) -> str:
        return iso(self.at)

    def edges(self) -> Iterable[Edge]:
        return [
            Edge(
                "TRANSITION",
                self.id,
                self.from_id,
                self.to_id,
                {
                    "subject": self.subject,
                    "subject_id": self.subject_id,
                    "predicate": self.predicate,
                    "at": iso(self.at),
                    "precision": self.period.precision if self.period else None,
                    "fact_id": self.fact_id,
                },
            )
        ]


class Participant(Frozen):
    role: str  # "subject", "object", "recipient", or a preposition
    entity_id: str
    name: str


class Event(Record):
    """One happening, however many times it was told."""

    table: ClassVar[str] = "event"

    group: str
    text: str
    verb: str
    head: str
    subject_id: str
    subject: str
    participants: tuple[Participant, ...] = ()  # besides the subject
    period: Period  # the day it was first told, where `dated` is False
    until: Period | None = None
    dated: bool
    status: EventStatus = "happened"
    times: int = 1
    reason: str = ""
    said_at: AwareDatetime  # when it was first told
    evidence: tuple[Evidence, ...] = ()
    confidence: float = 1.0  # that of the surest claim behind it

    def tags(self) -> Iterable[str]:
        sources = _source_tags(self.evidence, self.status)
        entities = {f"entity:{p.entity_id}" for p in self.participants}
        return {EVERY, in_group(self.group), f"entity:{self.subject_id}", *entities, *sources}

    def order(self) -> str:
        return iso(self.period.start)

    def node(self) -> Node:
        return Node(
            "Event",
            self.id,
            {
                "text": self.text,
                "verb": self.verb,
                "head": self.head,
                "status": self.status,
                "valid_from": iso(self.period.start),
                "valid_to": iso((self.until or self.period).end),
                "precision": self.period.precision if self.dated else None,
                "said_at": iso(self.said_at),
                "utc_offset": offset_minutes(self.period.start),
            },
        )

    def edges(self) -> Iterable[Edge]:
        involved = {("subject", self.subject_id)}
        involved |= {(p.role, p.entity_id) for p in self.participants}
        for role, entity_id in sorted(involved):
            edge_id = content_id(self.id, role, entity_id)
            yield Edge("INVOLVES", edge_id, self.id, entity_id, {"role": role})
        for message_id in sorted({evidence.message_id for evidence in self.evidence}):
            yield Edge("STATED_IN", content_id(self.id, message_id), self.id, message_id, {})
