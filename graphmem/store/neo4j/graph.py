"""Keeping the public nodes and edges in step with the records that show as them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from graphmem.errors import StoreError
from graphmem.model.record import EDGE_ENDS, Edge, Node, Record
from graphmem.store.encoding import bindable, valid_text
from graphmem.store.neo4j.connection import Run, statement

T = TypeVar("T")
BATCH = 2000


class GraphChanges:
    """Held until the transaction ends, since only then must an edge's ends exist."""

    def __init__(self) -> None:
        self._gone: dict[str, set[str]] = defaultdict(set)  # ids, by label or type
        self._nodes: dict[str, dict[str, Node]] = defaultdict(dict)
        self._edges: dict[str, dict[str, Edge]] = defaultdict(dict)

    def show(self, record: Record) -> list[str]:
        """Add what a record shows as, and return the names by which `hide` takes that away."""
        names = []
        if node := record.node():
            self._nodes[node.label][valid_text(node.id)] = node
            names.append(f"{node.label}:{valid_text(node.id)}")
        for edge in record.edges():
            self._edges[edge.type][valid_text(edge.id)] = edge
            names.append(f"{edge.type}:{valid_text(edge.id)}")
        return list(dict.fromkeys(names))

    def hide(self, names: Iterable[str]) -> None:
        for name in names:
            kind, _, element_id = name.partition(":")
            self._gone[kind].add(element_id)
            (self._edges if kind in EDGE_ENDS else self._nodes)[kind].pop(element_id, None)

    def write(self, run: Run, user_id: str) -> None:
        for kind in EDGE_ENDS:
            for ids in batches(sorted(self._gone[kind])):
                run(statement("delete_edges", type=kind), user_id=user_id, ids=ids)
        for label, nodes in self._nodes.items():
            # A node that is replaced stays in place, and so keeps the edges of other records.
            for ids in batches(sorted(self._gone[label] - nodes.keys())):
                run(statement("delete_nodes", label=label), user_id=user_id, ids=ids)
            for some in batches(list(nodes.values())):
                rows = [_properties(node, user_id) for node in some]
                run(statement("put_nodes", label=label), user_id=user_id, rows=rows)
        for kind, edges in self._edges.items():
            for batch in batches(list(edges.values())):
                _create_edges(run, user_id, kind, batch)


def _create_edges(run: Run, user_id: str, kind: str, edges: Sequence[Edge]) -> None:
    source, target = EDGE_ENDS[kind]
    rows = [
        {
            "source": valid_text(edge.source),
            "target": valid_text(edge.target),
            "properties": _properties(edge, user_id),
        }
        for edge in edges
    ]
    text = statement("create_edges", type=kind, source=source, target=target)
    (row,) = run(text, user_id=user_id, rows=rows)
    if loose := {valid_text(edge.id) for edge in edges} - set(row["created"]):
        raise StoreError(f"the {kind} edge {min(loose)} has an end that does not exist")


def _properties(element: Node | Edge, user_id: str) -> dict[str, object]:
    return {**bindable(element.properties), "id": valid_text(element.id), "user_id": user_id}


def batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
