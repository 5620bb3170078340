"""Folding claims of any kind, each group by itself."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from graphmem.history.events import fold_events
from graphmem.history.fold import fold
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity, Event, Fact, Transition
from graphmem.model.ontology import Ontology


def fold_all(
    claims: Iterable[Claim], entities: Mapping[str, Entity], ontology: Ontology
) -> list[Fact | Transition | Event]:
    groups: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        groups[claim.group].append(claim)
    derived: list[Fact | Transition | Event] = []
    for group in groups.values():
        if group[0].assertion.kind == "event":
            derived += fold_events(group, entities)
        elif group[0].assertion.kind == "fact":
            facts, transitions = fold(group, entities, ontology)
            derived += [*facts, *transitions]
    return derived
