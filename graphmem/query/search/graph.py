"""What the graph holds on the things that a question names, found without a plan."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from graphmem.language.cues import shows
from graphmem.language.terms import terms
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact, called, with_predicate
from graphmem.model.ontology import Predicate
from graphmem.query.scope import Scope
from graphmem.query.search.query import Query

MOST_WORDS = 60
MOST_ENTITIES = 3
PER_ENTITY = 6
MOST_HISTORIES = 3

_OWNED = re.compile(r"(?:\b(?:my|our)|['’]s) (\w+)")
_WORD = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")


@dataclass
class Neighbourhood:
    """`histories` holds the facts of one subject and predicate together, in time order."""

    histories: list[list[Fact]] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)  # ids of the messages behind facts and events
    names: list[str] = field(default_factory=list)  # what the question's words stand for


def neighbourhood(query: Query, scope: Scope) -> Neighbourhood:
    """ "My sister" leads to Noor and what she did; "my old city" to where its speaker lived."""
    phrases = _phrases(query.text)
    entities = _named_entities(query, phrases, scope)
    speakers = {entity.id for entity in entities if _is_speaker(entity, query)}
    others = [entity for entity in entities if entity.id not in speakers][:MOST_ENTITIES]
    subjects = speakers | {entity.id for entity in others}
    if not speakers or shows("first_person", query.text):
        subjects.add(OWNER_ID)
    found = Neighbourhood(histories=_histories(subjects, query, phrases, scope))
    found.names = [name for entity in others for name in (entity.name, *entity.aliases[:2])]
    former = shows("former", query.text)
    for history in found.histories:
        meant = [fact for fact in history if fact.holds_at(scope.now) != former][-2:]
        found.names += [fact.object for fact in meant]
        found.cited += [fact.evidence[0].message_id for fact in meant if fact.evidence]
    for entity in others:
        for record in _latest_about(entity, scope):
            found.cited += [evidence.message_id for evidence in record.evidence[:1]]
    return found


def _phrases(text: str) -> set[str]:
    """Each run of up to three words that ends in a word of substance, in lower case."""
    said = _WORD.findall(text.casefold())[-MOST_WORDS:]
    return {
        " ".join(said[max(0, end - length) : end])
        for end, word in enumerate(said, 1)
        if terms(word)
        for length in (1, 2, 3)
    }


def _named_entities(query: Query, phrases: set[str], scope: Scope) -> list[Entity]:
    """Entities with a proper name that the question calls by a name or by "my NOUN"."""
    names = phrases | {scope.ontology.canonical_name(phrase).casefold() for phrase in phrases}
    owned = set(_OWNED.findall(query.text.casefold()))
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


def _histories(
    subjects: set[str], query: Query, phrases: set[str], scope: Scope
) -> list[list[Fact]]:
    """Predicates that the question names, and values it names that have changed or clash."""
    asked = set(query.terms)
    known = {name for name, each in scope.ontology.predicates.items() if _is_meant(each, asked)}
    attributes = {p.replace(" ", "_") for p in phrases if terms(p.partition(" ")[0])}
    predicates = known | (attributes - scope.ontology.predicates.keys())
    tags = [with_predicate(subject, predicate) for subject in subjects for predicate in predicates]
    lanes: dict[tuple[str, str], list[Fact]] = {}
    for fact in scope.reader.find(Fact, tags):
        if fact.is_state or fact.status == "disputed":
            lanes.setdefault((fact.subject_id, fact.predicate), []).append(fact)
    histories = [
        facts
        for (_, predicate), facts in sorted(lanes.items())
        if predicate in known or _is_unsettled(facts)
    ]
    return sorted(histories, key=lambda facts: not _is_unsettled(facts))[:MOST_HISTORIES]


def _is_unsettled(facts: list[Fact]) -> bool:
    return len(facts) > 1 and any(fact.valid_to or fact.status == "disputed" for fact in facts)


def _is_meant(predicate: Predicate, asked: set[str]) -> bool:
    verbs = [predicate.phrase] if predicate.cardinality == "one" else []
    cues = map(_cue_terms, [*predicate.nouns, *verbs])
    return any(held and asked.issuperset(held) for held in cues)


@cache
def _cue_terms(phrase: str) -> tuple[str, ...]:
    return tuple(terms(phrase))
