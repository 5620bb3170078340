"""Folding claims of any kind, each group by itself."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from graphmem.history.events import fold_events
from graphmem.history.fold import fold
from graphmem.history.slots import UNKNOWN
from graphmem.history.takeovers import tenures
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity, Event, Fact, Transition
from graphmem.model.ontology import Ontology


def fold_all(
    claims: Sequence[Claim],
    entities: Mapping[str, Entity],
    ontology: Ontology,
    rivals: Iterable[Claim] = (),
) -> list[Fact | Transition | Event]:
    """`rivals` are the other claims that share a `rivalry` with these, and are not folded."""
    groups: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        groups[claim.group].append(claim)
    held = tenures({claim.id: claim for claim in (*claims, *rivals)}.values(), entities)
    derived: list[Fact | Transition | Event] = []
    for group in groups.values():
        if group[0].assertion.kind == "event":
            derived += fold_events(group, entities)
        elif group[0].assertion.kind == "fact" and not _is_unplaced(group[0]):
            facts, transitions = fold(group, entities, ontology, held)
            derived += [*facts, *transitions]
    return derived


def _is_unplaced(claim: Claim) -> bool:
    """Whether it is a new value for which no slot was found. That is no fact."""
    return claim.link is not None and claim.link.predicate == UNKNOWN
