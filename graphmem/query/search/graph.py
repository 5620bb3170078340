"""What the graph holds on the things that a question names, found without a plan."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from graphmem.language.cues import shows
from graphmem.language.terms import terms
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact, called, in_group
from graphmem.model.record import content_id
from graphmem.query.scope import Scope
from graphmem.query.search.query import Query

MOST_WORDS = 60
MOST_ENTITIES = 3
PER_ENTITY = 6
MOST_HISTORIES = 3

_WORD = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")


@dataclass
class Neighbourhood:
    """`histories` holds the facts of one subject and predicate together, in time order."""

    histories: list[list[Fact]] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)  # ids of the messages behind facts and events
    names: list[str] = field(default_factory=list)  # what the question's words stand for


def neighbourhood(query: Query, scope: Scope) -> Neighbourhood:
    """ "My sister" leads to Noor and what she did; "my old city" to where its speaker lived."""
    entities = _named_entities(query, scope)
    speakers = {entity.id for entity in entities if _is_speaker(entity, query)}
    others = [entity for entity in entities if entity.id not in speakers][:MOST_ENTITIES]
    subjects = speakers | {entity.id for entity in others}
    if not speakers or shows("first_person", query.text):
        subjects.add(OWNER_ID)
    found = Neighbourhood(histories=_histories(subjects, query, scope))
    found.names = [name for entity in others for name in (entity.name, *entity.aliases[:2])]
    former = shows("former", query.text)
    for history in found.histories:
        meant = [fact for fact in history if fact.holds_at(scope.now) != former][-2:]
        found.names += [fact.object for fact in meant]
        found.cited += [fact.evidence[0].message_id for fact in history[-4:] if fact.evidence]
    for entity in others:
        for record in _latest_about(entity, scope):
            found.cited += [evidence.message_id for evidence in record.evidence[:1]]
    return found


def _named_entities(query: Query, scope: Scope) -> list[Entity]:
    """Entities with a proper name that the question calls by a name or by "my NOUN"."""
    said = _WORD.findall(query.text)[:MOST_WORDS]
    names = {
        " ".join(said[start : start + length]).casefold()
        for length in (1, 2, 3)
        for start in range(len(said) - length + 1)
        if terms(said[start]) or length > 1
    }
    names |= {scope.ontology.canonical_name(name).casefold() for name in names}
    names |= {speaker.casefold() for speaker in query.speakers}
    owned = {
        noun.casefold() for noun in re.findall(r"(?i)(?:\b(?:my|our)|['’]s) (\w+)", query.text)
    }
    entities = [
        entity
        for entity in scope.reader.find(Entity, map(called, sorted(names)))
        if entity.named and entity.number is None and entity.period is None
        if names.intersection(name.casefold() for name in (entity.name, *entity.aliases))
        or owned.intersection(entity.nouns)
    ]
    return sorted(entities, key=lambda e: (e.name.casefold() not in names, -len(e.name), e.id))


def _is_speaker(entity: Entity, query: Query) -> bool:
    return entity.id == OWNER_ID or entity.name in query.speakers


def _latest_about(entity: Entity, scope: Scope) -> Iterator[Fact | Event]:
    for tag in (f"subject:{entity.id}", f"object:{entity.id}"):
        yield from scope.reader.range(Fact, tag, limit=PER_ENTITY, reverse=True)
    yield from scope.reader.range(Event, f"entity:{entity.id}", limit=PER_ENTITY, reverse=True)


def _histories(subjects: set[str], query: Query, scope: Scope) -> list[list[Fact]]:
    """Predicates that the question names, and values it names that have changed or clash."""
    asked = set(query.terms)
    predicates = [name for name in scope.ontology.predicates if _is_meant(name, asked, scope)]
    topics = [("fact", name) for name in predicates] + [("attribute", term) for term in asked]
    groups = [in_group(content_id(subject, topic)) for subject in subjects for topic in topics]
    lanes: dict[tuple[str, str], list[Fact]] = {}
    for fact in scope.reader.find(Fact, groups):
        if fact.is_state or fact.status == "disputed":
            lanes.setdefault((fact.subject_id, fact.predicate), []).append(fact)
    histories = [
        facts
        for (_, predicate), facts in sorted(lanes.items())
        if predicate in predicates or (len(facts) > 1 and asked.issuperset(terms(predicate)))
    ]
    return sorted(histories, key=lambda facts: len(facts) == 1)[:MOST_HISTORIES]


def _is_meant(name: str, asked: set[str], scope: Scope) -> bool:
    predicate = scope.ontology.predicates[name]
    cues = (
        [*predicate.nouns, predicate.phrase] if predicate.cardinality == "one" else predicate.nouns
    )
    return any(held and asked.issuperset(held) for held in map(_cue_terms, cues))


@cache
def _cue_terms(phrase: str) -> tuple[str, ...]:
    return tuple(terms(phrase))
