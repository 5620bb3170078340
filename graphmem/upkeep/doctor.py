"""Checking the models, the store and the invariants of each tenant's graph."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from graphmem.errors import GraphmemError
from graphmem.ingest.derive import chunks
from graphmem.ingest.pipeline import Pipeline, profile_of
from graphmem.ingest.refolding import folded
from graphmem.language.comprehension import answer_spans
from graphmem.language.embedder import MiniLM
from graphmem.language.parser import parse
from graphmem.language.tagger import read_frames
from graphmem.language.tokens import count_tokens
from graphmem.model.assertion import Extraction
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity, Event, Fact, Transition, in_group
from graphmem.model.log import Pending
from graphmem.model.message import Message, Passage
from graphmem.model.ontology import Ontology
from graphmem.model.predicates import ONE_OBJECT
from graphmem.model.record import Record
from graphmem.model.results import Checkup
from graphmem.resources import cypher
from graphmem.store.interface import Records, Store

_SENTENCE = "I moved to Lisbon last week."


def doctor(pipeline: Pipeline, user_ids: Sequence[str]) -> Checkup:
    checks: dict[str, Callable[[], Sequence[str]]] = {
        "parser": lambda: [] if parse(_SENTENCE).has_annotation("DEP") else ["it gives no parse"],
        "tagger": lambda: [] if read_frames([_SENTENCE])[0] else ["it finds nothing"],
        "embedder": lambda: [  # the planner uses MiniLM, whatever embeds the passages
            "no vector" for e in (pipeline.embedder, MiniLM()) if not e.embed([_SENTENCE]).any()
        ],
        "reader": lambda: [] if answer_spans("Where to?", _SENTENCE) else ["it reads nothing"],
        "token counter": lambda: [] if count_tokens(_SENTENCE) else ["it counts nothing"],
        "store": pipeline.store.check,
        "graph engine": partial(_engine_faults, pipeline.store),
    }
    checks |= {f"graph of {each!r}": partial(graph_faults, pipeline, each) for each in user_ids}
    passed, problems = [], []
    for name, check in checks.items():
        try:
            faults = check()
        except GraphmemError as error:
            faults = [str(error)]
        problems += [f"{name}: {fault}" for fault in faults]
        passed += [] if faults else [name]
    return Checkup(ok=not problems, passed=passed, problems=problems)


def _engine_faults(store: Store) -> list[str]:
    return [] if store.reader("").query("RETURN 1 AS n", {}) == [{"n": 1}] else ["a wrong answer"]


def graph_faults(pipeline: Pipeline, user_id: str) -> list[str]:
    reader = pipeline.store.reader(user_id)

    def faults(snapshot: Records) -> list[tuple[str, int]]:
        version = reader.version()
        edges, facts = reader.query(cypher("count_facts"), {})[0]["facts"], reader.count(Fact)
        astray = abs(edges - facts) if version == reader.version() else 0  # or it is being written
        found = _count_faults(pipeline, snapshot)
        return [*found, ("facts differ between the store and its graph", astray)]

    return [
        f"{n} {fault}; run rebuild" for fault, n in pipeline.store.snapshot(user_id, faults) if n
    ]


def _count_faults(pipeline: Pipeline, reader: Records) -> Iterator[tuple[str, int]]:
    pipeline.check_embedder(profile_of(reader))
    messages = {message.id for message in reader.scan(Message)}
    pending = {each.id for each in reader.scan(Pending)}
    extracted, asserted = set[str](), set[str]()
    for extraction in reader.scan(Extraction):
        extracted.add(extraction.id)
        asserted.update(extraction.by_id)
    yield "messages were never extracted", len(messages - pending - extracted)
    indexed = {passage.message_id for passage in reader.scan(Passage)}
    yield "indexed messages are not in the log", len(indexed - messages)

    groups, entity_ids = set[str](), set[str]()
    for claim in reader.scan(Claim):
        asserted ^= set() if claim.is_repeat else {claim.id}
        groups.add(claim.group)
        entity_ids.update(claim.entities.values())
    yield "claims differ from the log", len(asserted)
    missing = entity_ids - {entity.id for entity in reader.scan(Entity)}
    yield "entities are missing", len(missing)
    if not missing:
        yield from _fold_faults(reader, pipeline.ontology, groups)


def _fold_faults(
    reader: Records, ontology: Ontology, groups: set[str]
) -> Iterator[tuple[str, int]]:
    """A few groups at a time, so that a large tenant fits in memory."""
    kinds: tuple[type[Record], ...] = (Fact, Transition, Event)
    strays, differing, overlaps = sum(map(reader.count, kinds)), 0, 0
    for tags in chunks(map(in_group, groups)):
        claims = reader.find(Claim, tags)
        stored = {record for kind in kinds for record in reader.find(kind, tags)}
        strays -= len(stored)
        differing += len(stored ^ set(folded(reader, claims, ontology)))
        overlaps += _overlaps([each for each in stored if isinstance(each, Fact)], claims, ontology)
    yield "facts, transitions or events differ from the log", differing + strays
    yield "intervals of a one-valued predicate overlap", overlaps


def _overlaps(facts: list[Fact], claims: list[Claim], ontology: Ontology) -> int:
    single = {
        (c.group, c.predicate)
        for c in claims
        if (c.declared in ONE_OBJECT if c.declared else ontology.is_single(c.predicate))
    }
    # Typed facts keep the ends that they were given, unless a declaration says otherwise.
    single -= {(c.group, c.predicate) for c in claims if c.is_typed and not c.declared}
    lanes: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: fact.valid_from):
        if fact.is_state and (fact.group, fact.predicate) in single:
            lanes[fact.group, fact.predicate].append(fact)
    pairs = [pair for lane in lanes.values() for pair in pairwise(lane)]
    return sum(old.valid_to is None or old.valid_to > new.valid_from for old, new in pairs)
