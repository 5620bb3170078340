"""The claims worth comparing with a description: a bounded number, however large the tenant."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from graphmem.language.terms import terms
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact
from graphmem.model.message import EVERY, Message, Passage, Succession
from graphmem.model.record import from_message
from graphmem.query.binding.claims import LONGEST_QUOTE, Claim, claims_of
from graphmem.query.binding.lexicon import is_light, other_names, stems, synonyms_of
from graphmem.query.description import Description, Wanted
from graphmem.query.inquiry import SERIES, Inquiry

RECENT = 40  # claims of one entity that are compared whatever their words
PASSAGES = 16
_TURNS_BACK = 3
_REPLY = timedelta(hours=12)


def candidates(
    about: Description, wanted: Wanted | None, subjects: Sequence[Entity], inquiry: Inquiry
) -> list[Claim]:
    records: list[Fact | Event] = []
    spoken = [about.verb, *about.words, *(wanted.noun.split() if wanted else ())]
    for id_ in [subject.id for subject in subjects] or [OWNER_ID]:
        records += _of_subject(id_, spoken, inquiry)
    if not subjects:  # it may be about anyone, and told in other words
        latest = inquiry.scope.reader.range(Message, EVERY, limit=RECENT, reverse=True)
        records += _drawn_from((message.id for message in latest), inquiry)
    for name in about.names:
        for entity in inquiry.entities_called(name):
            records += inquiry.facts("facts_about", object_id=entity.id, limit=RECENT)
            records += inquiry.events("events_of", entity_id=entity.id, limit=RECENT)
    ids = {subject.id for subject in subjects}
    for id_ in sorted(ids - {OWNER_ID}):
        records += inquiry.facts("facts_about", object_id=id_, limit=RECENT)
    claims = claims_of([*records, *_told_with(spoken, inquiry)], inquiry)
    return [c.mirrored() if c.is_mutual and c.parts[0].entity.id in ids else c for c in claims]


def surroundings(claim: Claim, inquiry: Inquiry) -> str:
    """The message that first told of a claim, after those that led up to it."""
    ids = [evidence.message_id for evidence in claim.record.evidence[:1]]
    for _ in range(_TURNS_BACK):
        ids[:0] = [link.previous_id for link in inquiry.get(Succession, ids[:1])]
    found = inquiry.get(Message, dict.fromkeys(ids))
    if not found:
        return ""
    *before, own = found
    replied = [message for message in before if own.said_at - message.said_at < _REPLY]
    return " ".join(message.content[:LONGEST_QUOTE] for message in (*replied, own))


def namesakes(name: str, inquiry: Inquiry) -> list[Entity]:
    """The entities that bear a name, whole or as part of a longer one."""
    claims = claims_of(_told_with([name], inquiry), inquiry)
    parts = (part for claim in claims for part in (claim.subject, *claim.parts))
    asked = set(stems(name))
    found = [p.entity for p in parts if asked and asked <= set(stems(p.entity.name))]
    return list({e.id: e for e in (*inquiry.entities_called(name), *found) if e.named}.values())


def _of_subject(id_: str, spoken: list[str], inquiry: Inquiry) -> list[Fact | Event]:
    facts = inquiry.facts("facts_of", subject_id=id_, limit=RECENT)
    events = inquiry.events("events_of", entity_id=id_, limit=RECENT)
    if len(facts) == RECENT and (predicates := _predicates(spoken, inquiry)):
        facts += inquiry.facts("fact_history", subject_id=id_, predicates=predicates, limit=SERIES)
    if len(events) == RECENT and (names := _event_names(spoken, inquiry)):
        events += inquiry.events("events_named", entity_id=id_, words=names, limit=SERIES)
    return [*facts, *events]


def _predicates(spoken: list[str], inquiry: Inquiry) -> list[str]:
    """The predicates that any of the words could stand for."""
    asked = {word for word in terms(" ".join(spoken)) if not is_light(word)}
    found = {f"{prefix}{word}" for word in spoken if word for prefix in ("", "has_")}
    found.add("_".join(filter(None, spoken[1:])))
    for name, predicate in inquiry.scope.ontology.predicates.items():
        phrases = (*predicate.holds, *predicate.begins, *predicate.ends, *predicate.nouns)
        if not asked.isdisjoint(stems(" ".join(phrases))):
            found.add(name)
    return sorted(found - {""})


def _event_names(spoken: list[str], inquiry: Inquiry) -> list[str]:
    """The words, their synonyms and the kinds below them, as verbs and head nouns are stored."""
    found = {form for word in spoken for form in (word, word.removesuffix("s"), *synonyms_of(word))}
    found |= {member for word in found for member in inquiry.scope.ontology.kinds.get(word, ())}
    return sorted(word for word in found if not is_light(word))


def _told_with(spoken: list[str], inquiry: Inquiry) -> list[Fact | Event]:
    """What was drawn from the messages that best match the words."""
    asked = {word for word in terms(" ".join(spoken)) if not is_light(word)}
    asked |= {other for word in asked for other in other_names(word)}
    hits = inquiry.scope.reader.match(sorted(asked), PASSAGES) if asked else []
    passages = inquiry.get(Passage, (hit.passage_id for hit in hits))
    return _drawn_from((passage.message_id for passage in passages), inquiry)


def _drawn_from(message_ids: Iterable[str], inquiry: Inquiry) -> list[Fact | Event]:
    tags = sorted(set(map(from_message, message_ids)))
    reader = inquiry.scope.reader
    return [*reader.find(Fact, tags), *reader.find(Event, tags)] if tags else []
