"""A fact or an event with its entities, seen as the words that can find it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from graphmem.model.assertion import ASSISTANT, Phase
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact
from graphmem.model.ontology import Ontology, Predicate
from graphmem.query.binding.lexicon import action, kinds, phase_of, stems
from graphmem.query.inquiry import Inquiry
from graphmem.resources import data

LONGEST_QUOTE = 400  # characters of each sentence that lend their words
_UNLISTED = Predicate()


@dataclass(frozen=True)
class Part:
    """An entity, in the role that it has in a claim."""

    role: str
    entity: Entity
    ontology: Ontology

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return (self.entity.name, *self.entity.aliases, *self.entity.nouns)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for label in self.labels for word in stems(label))

    @cached_property
    def kinds(self) -> frozenset[str]:
        # A person's name says nothing of their kind: Iris is no flower.
        is_someone = self.entity.named and self.entity.type in ("person", "animal")
        labels = self.entity.nouns if is_someone and self.entity.nouns else self.labels
        return frozenset(kind for label in labels for kind in kinds(label, self.ontology))

    @property
    def is_animate(self) -> bool:
        return self.entity.id == OWNER_ID or self.entity.type in ("person", "animal")


@dataclass(frozen=True)
class Claim:
    record: Fact | Event
    subject: Part
    parts: tuple[Part, ...]  # besides the subject
    ontology: Ontology

    @property
    def predicate(self) -> Predicate:
        if isinstance(self.record, Event):
            return _UNLISTED
        return self.ontology.describe(self.record.predicate)

    @property
    def is_actual(self) -> bool:
        record = self.record
        return record.is_state if isinstance(record, Fact) else record.status == "happened"

    @property
    def phase(self) -> Phase | None:
        """Whether an event starts something or ends it."""
        if isinstance(self.record, Fact):
            return None
        verb = action(self.record.verb)
        return phase_of(verb.stem, self.label_words)

    @property
    def is_relation(self) -> bool:
        """Whether it makes its object someone's: a sister, a boss, a dog."""
        record = self.record
        return isinstance(record, Fact) and (
            record.predicate.startswith("has_") or record.predicate in ("reports_to", "owns")
        )

    @property
    def is_intended(self) -> bool:
        record = self.record
        if isinstance(record, Event):
            return record.status in ("planned", "imagined", "cancelled")
        return record.modality in ("planned", "hypothetical", "wished")

    @property
    def is_the_assistants(self) -> bool:
        """Whether the assistant was the first to tell of it."""
        return any(evidence.speaker == ASSISTANT for evidence in self.record.evidence[:1])

    @property
    def leans_on_context(self) -> bool:
        """A request names part of what the assistant did, and "I haven't applied" names nothing."""
        is_bare_denial = (
            isinstance(self.record, Event) and self.record.status == "denied" and not self.parts
        )
        return self.is_the_assistants or is_bare_denial

    @property
    def is_mutual(self) -> bool:
        return isinstance(self.record, Fact) and self.predicate.inverse == self.record.predicate

    def mirrored(self) -> "Claim":
        """A mutual fact, as its object would tell it."""
        subject, other = (
            replace(self.parts[0], role="subject"),
            replace(self.subject, role="object"),
        )
        return replace(self, subject=subject, parts=(other,))

    @property
    def is_planned(self) -> bool:
        return isinstance(self.record, Event) and self.record.status == "planned"

    @cached_property
    def label_words(self) -> frozenset[str]:
        """The stems of a fact's predicate, or of an event's text."""
        record = self.record
        if isinstance(record, Event):
            return frozenset(stems(f"{record.text} {record.verb} {record.head}"))
        also = data("binding")["also_called"].get(record.predicate, ())
        return frozenset(stems(" ".join((record.predicate, *self.predicate.nouns, *also))))

    @cached_property
    def words(self) -> frozenset[str]:
        return self.told_words | self.subject.words

    @cached_property
    def told_words(self) -> frozenset[str]:
        """Its words apart from the subject's."""
        return self.label_words.union(*(part.words for part in self.parts))

    @cached_property
    def kinds(self) -> frozenset[str]:
        found = set(self.subject.kinds).union(*(part.kinds for part in self.parts))
        if isinstance(self.record, Event):
            found |= kinds(self.record.head, self.ontology)
        return frozenset(word for kind in found for word in stems(kind))

    @cached_property
    def quoted(self) -> frozenset[str]:
        quotes = (evidence.quote[:LONGEST_QUOTE] for evidence in self.record.evidence[:4])
        return frozenset(stems(" ".join(quotes)))


def claims_of(records: Iterable[Fact | Event], inquiry: Inquiry) -> list[Claim]:
    by_key = {(record.table, record.id): record for record in records}
    unique = [record for key, record in by_key.items() if key not in inquiry.claims]
    ids = {id_ for r in unique for id_ in (r.subject_id, *(i for _, i, _ in _participants(r)))}
    entities = {entity.id: entity for entity in inquiry.get(Entity, ids)}
    ontology = inquiry.scope.ontology
    parts: dict[tuple[str, str], Part] = {}

    def part(role: str, id_: str, name: str) -> Part:
        if (role, id_) not in parts:
            entity = entities.get(id_) or Entity(id=id_, name=name, type="thing")
            parts[role, id_] = Part(role, entity, ontology)
        return parts[role, id_]

    for record in unique:
        subject = part("subject", record.subject_id, record.subject)
        others = tuple(part(*participant) for participant in _participants(record))
        inquiry.claims[record.table, record.id] = Claim(record, subject, others, ontology)
    return [inquiry.claims[key] for key in by_key]


def _participants(record: Fact | Event) -> list[tuple[str, str, str]]:
    if isinstance(record, Fact):
        return [("object", record.object_id, record.object)]
    return [(p.role, p.entity_id, p.name) for p in record.participants]
