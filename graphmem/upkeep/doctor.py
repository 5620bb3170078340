"""Checking the models, the store and the invariants of each tenant's graph."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from graphmem.errors import GraphmemError
from graphmem.history.grouping import fold_all
from graphmem.ingest.pipeline import Pipeline, profile_of
from graphmem.language.comprehension import answer_spans
from graphmem.language.parser import parse
from graphmem.language.tokens import count_tokens
from graphmem.model.assertion import Extraction
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity, Event, Fact, Transition
from graphmem.model.log import Pending
from graphmem.model.message import Message, Passage
from graphmem.model.predicates import ONE_OBJECT, PredicateUse
from graphmem.model.results import Checkup
from graphmem.resources import cypher

_SENTENCE = "I moved to Lisbon last week."


def doctor(pipeline: Pipeline, user_ids: Sequence[str]) -> Checkup:
    checks: dict[str, Callable[[], Sequence[str]]] = {
        "parser": lambda: [] if parse(_SENTENCE).has_annotation("DEP") else ["it gives no parse"],
        "embedder": lambda: [] if pipeline.embedder.embed([_SENTENCE]).any() else ["no vector"],
        "reader": lambda: [] if answer_spans("Where to?", _SENTENCE) else ["it reads nothing"],
        "token counter": lambda: [] if count_tokens(_SENTENCE) else ["it counts nothing"],
        "store": pipeline.store.check,
    }
    checks |= {f"graph of {each!r}": partial(_graph_faults, pipeline, each) for each in user_ids}
    passed, problems = [], []
    for name, check in checks.items():
        try:
            faults = check()
        except GraphmemError as error:
            faults = [str(error)]
        problems += [f"{name}: {fault}" for fault in faults]
        passed += [] if faults else [name]
    return Checkup(ok=not problems, passed=passed, problems=problems)


def _graph_faults(pipeline: Pipeline, user_id: str) -> list[str]:
    return [f"{n} {fault}; run rebuild" for fault, n in _count_faults(pipeline, user_id) if n]


def _count_faults(pipeline: Pipeline, user_id: str) -> Iterator[tuple[str, int]]:
    reader = pipeline.store.reader(user_id)
    pipeline.check_embedder(profile_of(reader))
    messages = {message.id for message in reader.scan(Message)}
    pending = {each.id for each in reader.scan(Pending)}
    extractions = list(reader.scan(Extraction))
    yield "messages were never extracted", len(messages - pending - {e.id for e in extractions})
    indexed = {passage.message_id for passage in reader.scan(Passage)}
    yield "indexed messages are not in the log", len(indexed - messages)

    claims = list(reader.scan(Claim))
    asserted = {claim_id for extraction in extractions for claim_id in extraction.by_id}
    yield "claims differ from the log", len(asserted ^ {c.id for c in claims if not c.is_repeat})
    entities = {entity.id: entity for entity in reader.scan(Entity)}
    missing = {each for claim in claims for each in claim.entities.values()} - entities.keys()
    yield "entities are missing", len(missing)
    facts = list(reader.scan(Fact))
    if not missing:
        stored = {*facts, *reader.scan(Transition), *reader.scan(Event)}
        folded = set(fold_all(claims, entities, pipeline.ontology))
        yield "facts, transitions or events differ from the log", len(stored ^ folded)

    lanes: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    # Typed facts keep the ends that they were given, whatever the ontology says.
    typed = {claim.group for claim in claims if claim.is_typed}
    single = {use.name for use in reader.scan(PredicateUse) if use.cardinality in ONE_OBJECT}
    single = {name for name in single if pipeline.ontology.is_single(name)}
    for fact in sorted(facts, key=lambda fact: fact.valid_from):
        if fact.is_state and fact.predicate in single and fact.group not in typed:
            lanes[fact.group, fact.predicate].append(fact)
    pairs = [pair for lane in lanes.values() for pair in pairwise(lane)]
    overlaps = sum(old.valid_to is None or old.valid_to > new.valid_from for old, new in pairs)
    yield "intervals of a one-valued predicate overlap", overlaps
    edges = reader.query(cypher("count_facts"), {})[0]["facts"]
    yield "facts differ between the store and its graph", abs(edges - len(facts))
