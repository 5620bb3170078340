"""How two entities are connected: a bounded neighbourhood is fetched, and networkx searches it."""

from collections.abc import Iterator
from itertools import combinations, islice, pairwise, product
from typing import Any

from graphmem.model.graph import Entity, Fact
from graphmem.query.algebra.windows import Window
from graphmem.query.inquiry import Inquiry
from graphmem.query.view import View
from graphmem.resources import cypher

HUB = 1_000  # an entity with more facts is walked to, and not fanned out from
NEIGHBOURHOOD = 10_000  # facts fetched from each end
MOST_BRIDGED = 6  # hubs that are searched for links to one another
MOST_ROUTES = 500  # that are tested for having held at one time
_AT_ONCE = 200  # entities in one query


def paths_between(
    one: Entity, other: Entity, window: Window, inquiry: Inquiry, *, max_hops: int, limit: int
) -> list[list[Fact]]:
    """Shortest first. The facts of each held at one and the same moment of the window."""
    import networkx

    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_nodes_from((one.id, other.id))
    for fact in _Neighbourhood(window, inquiry).around(one.id, other.id, max_hops):
        graph.add_edge(fact.subject_id, fact.object_id)
        graph[fact.subject_id][fact.object_id].setdefault("facts", []).append(fact)
    near, far = (networkx.shortest_path_length(graph, end.id) for end in (one, other))
    if one.id == other.id or near.get(other.id, max_hops + 1) > max_hops:
        return []
    useful = graph.subgraph(node for node in near if near[node] + far[node] <= max_hops).copy()
    found: list[list[Fact]] = []
    for route in islice(networkx.shortest_simple_paths(useful, one.id, other.id), MOST_ROUTES):
        if len(route) > max_hops + 1 or len(found) >= limit:
            break
        choices = [sorted(graph[a][b]["facts"], key=Fact.order) for a, b in pairwise(route)]
        trails = islice(product(*choices), MOST_ROUTES)
        found += [list(trail) for trail in trails if _held_together(trail, window)]
    return found[:limit]


def _held_together(facts: tuple[Fact, ...], window: Window) -> bool:
    shared: Window | None = window
    for fact in facts:
        shared = shared and shared.within(fact.valid_from, fact.valid_to)
    return shared is not None


class _Neighbourhood:
    def __init__(self, window: Window, inquiry: Inquiry) -> None:
        self.window, self.inquiry = window, inquiry
        self.facts: dict[str, Fact] = {}
        self.hubs: dict[str, None] = {}

    def around(self, one: str, other: str, max_hops: int) -> list[Fact]:
        """From both ends to the middle, and further where a hub stopped the other side."""
        sides = [self._rings(end) for end in (one, other)]
        for hop in range(2 * max_hops):
            if hop < max_hops or self.hubs:
                next(sides[hop % 2], None)
        for first, second in combinations(islice(self.hubs, MOST_BRIDGED), 2):
            for name in "facts_between", "facts_through_one":
                rows = self._rows(name, one=first, other=second)
                self._take([row[end] for row in rows for end in ("first", "second")])
        ends = {one, other}
        entities = self.inquiry.get(Entity, {f.object_id for f in self.facts.values()} - ends)
        # That two accounts have twelve seats each is no connection between them.
        literals = {id_ for id_, entity in entities.items() if is_literal(entity)}
        return [fact for _, fact in sorted(self.facts.items()) if fact.object_id not in literals]

    def _rings(self, start: str) -> Iterator[None]:
        """Fetch one more hop at each step."""
        seen, ring, room = {start}, [start], NEIGHBOURHOOD
        while ring and room > 0:
            reached: list[Fact] = []
            for first in range(0, len(ring), _AT_ONCE):
                rows = self._rows("neighbours", ids=ring[first : first + _AT_ONCE])
                self.hubs |= {row["id"]: None for row in rows if row["facts"] is None}
                ids = sorted(id_ for row in rows for id_ in row["facts"] or ())
                reached += self._take(ids[:room])
                if (room := room - len(ids)) <= 0:
                    break
            ring = sorted({end for f in reached for end in (f.subject_id, f.object_id)} - seen)
            seen.update(ring)
            yield

    def _rows(self, name: str, **params: Any) -> list[dict[str, Any]]:
        text, reader = cypher(f"queries/{name}"), self.inquiry.scope.reader
        if isinstance(reader, View):  # what was believed then may have other dates now
            return reader.whole.query(text, {**params, **Window().anywhere, "most": HUB})
        return self.inquiry.rows(text, {**params, **self.window.anywhere, "most": HUB})

    def _take(self, ids: list[str]) -> list[Fact]:
        reader = self.inquiry.scope.reader
        facts = (
            reader.standing_for(Fact, ids) if isinstance(reader, View) else reader.get(Fact, ids)
        )
        held = [f for f in facts.values() if f.is_state and _held_together((f,), self.window)]
        self.facts |= {fact.id: fact for fact in held}
        return held


def is_literal(entity: Entity) -> bool:
    return entity.number is not None or entity.period is not None or entity.type == "boolean"
