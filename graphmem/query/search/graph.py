"""What the graph holds on the things that a question names, found without a plan."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from functools import cache

from graphmem.language.cues import shows
from graphmem.language.terms import terms
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact, called, with_predicate
from graphmem.model.ontology import Ontology, Predicate
from graphmem.query.scope import Scope
from graphmem.query.search.query import Query

MOST_WORDS = 60
MOST_ENTITIES = 3
PER_ENTITY = 6
MOST_HISTORIES = 3
LATEST_FACTS = 40  # of a named entity, to learn its predicates

_OWNED = re.compile(r"(?:\b(?:my|our)|['’]s) (\w+)")
_SPEAKER = re.compile(r"(?i)\b(?:i|we)\b")
_OWN = re.compile(r"(?i)\b(?:my|our) ([\w-]+\b(?!['’])(?: [\w-]+\b(?!['’])){0,2})")
_NAME = re.compile(r"[a-z] [A-Z]")
_WORD = re.compile(r"[^\W_]+(?:[-.][^\W_]+)*")


@dataclass
class Neighbourhood:
    """`histories` holds the facts of one subject and predicate together, in time order."""

    histories: list[list[Fact]] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)  # ids of the messages behind facts and events
    names: list[str] = field(default_factory=list)  # what the question's words stand for


def neighbourhood(query: Query, scope: Scope) -> Neighbourhood:
    """ "My sister" leads to Noor and what she did; "my old city" to where its speaker lived."""
    entities = _named_entities(query, _phrases(query.text), scope)
    speakers = {entity.id for entity in entities if _is_speaker(entity, query)}
    others = [entity for entity in entities if entity.id not in speakers][:MOST_ENTITIES]
    subjects = speakers | {entity.id for entity in others}
    histories = _histories(subjects, query.text, scope, named={entity.id for entity in others})
    if OWNER_ID not in subjects:
        own = _about_the_owner(query.text, scope.ontology, names_others=bool(subjects))
        histories += _histories({OWNER_ID}, own, scope)
    found = Neighbourhood(sorted(histories, key=lambda h: not _is_unsettled(h))[:MOST_HISTORIES])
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


def _about_the_owner(text: str, ontology: Ontology, *, names_others: bool) -> str:
    """The words that may name one of the owner's predicates: not "live" in "my sister lives"."""
    if _SPEAKER.search(text):
        return text
    owned = []
    for first, *rest in map(str.split, _OWN.findall(text.casefold())):
        owned += [first] if "person" in ontology.kinds_of(first) else [first, *rest]
    is_about_others = names_others or _NAME.search(text) or _OWNED.search(text.casefold())
    return " ".join(owned) if is_about_others else text


def _histories(
    subjects: Set[str], text: str, scope: Scope, *, named: Set[str] = frozenset()
) -> list[list[Fact]]:
    """Predicates that the text names. A speaker's unlisted ones must have changed or clash."""
    asked = set(terms(text))
    known = {name for name, each in scope.ontology.predicates.items() if _is_meant(each, asked)}
    attributes = {p.replace(" ", "_") for p in _phrases(text) if terms(p.partition(" ")[0])}
    predicates = known | (attributes - scope.ontology.predicates.keys())
    for subject in named:
        latest = scope.reader.range(Fact, f"subject:{subject}", limit=LATEST_FACTS, reverse=True)
        predicates |= {fact.predicate for fact in latest if _is_named(fact.predicate, asked)}
    tags = [with_predicate(subject, predicate) for subject in subjects for predicate in predicates]
    lanes: dict[tuple[str, str], list[Fact]] = {}
    for fact in scope.reader.find(Fact, tags) if tags else ():
        if fact.is_state or fact.status == "disputed":
            lanes.setdefault((fact.subject_id, fact.predicate), []).append(fact)
    return [
        facts
        for (subject, predicate), facts in sorted(lanes.items())
        if predicate in known or subject in named or _is_unsettled(facts)
    ]


def _is_named(predicate: str, asked: set[str]) -> bool:
    held = _cue_terms(predicate.replace("_", " "))
    return bool(held) and asked.issuperset(held)


def _is_unsettled(facts: list[Fact]) -> bool:
    return len(facts) > 1 and any(fact.valid_to or fact.status == "disputed" for fact in facts)


def _is_meant(predicate: Predicate, asked: set[str]) -> bool:
    verb = predicate.phrase if predicate.cardinality == "one" else ""
    return any(map(asked.issuperset, _cues(predicate.nouns, verb)))


@cache
def _cues(nouns: tuple[str, ...], verb: str) -> list[tuple[str, ...]]:
    return [held for phrase in (*nouns, verb) if (held := _cue_terms(phrase))]


@cache
def _cue_terms(phrase: str) -> tuple[str, ...]:
    return tuple(terms(phrase))
