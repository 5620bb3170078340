"""A tenant's graph as a networkx graph."""

from datetime import date, datetime
from typing import TYPE_CHECKING

from graphmem.model.graph import Entity, Event, Fact, Transition
from graphmem.model.message import Message, Succession
from graphmem.model.record import Record
from graphmem.store.interface import Reader

if TYPE_CHECKING:
    import networkx


def to_networkx(
    reader: Reader, *, as_of: datetime | date | None, messages: bool
) -> "networkx.MultiDiGraph[str]":
    """With the labels and properties that Cypher sees. An edge's key is its id."""
    import networkx

    kinds: list[type[Record]] = [Entity, Fact]
    if as_of is None:
        kinds += [Transition, Event, Message, Succession] if messages else [Transition, Event]
    records = [record for kind in kinds for record in reader.scan(kind)]
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    for node in filter(None, (record.node() for record in records)):
        graph.add_node(node.id, label=node.label, user_id=reader.user_id, **node.properties)
    for record in records:
        if as_of is not None and isinstance(record, Fact) and not record.holds_at(as_of):
            continue
        for edge in record.edges():
            if edge.source in graph and edge.target in graph:
                properties = {"label": edge.type, "user_id": reader.user_id, **edge.properties}
                graph.add_edge(edge.source, edge.target, key=edge.id, **properties)
    if as_of is not None:
        graph.remove_nodes_from(list(networkx.isolates(graph)))
    return graph
