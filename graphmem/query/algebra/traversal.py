"""Following a path with time carried along it: as one Cypher query, or over facts in hand."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from graphmem.model.graph import Fact
from graphmem.query.algebra.windows import Window
from graphmem.resources import FACTS_ONLY

MOST_ROWS = 10_000
# What the last hop takes: states within the window, states of any time, or every claim.
Reach = Literal["window", "states", "claims"]
Trail = tuple[tuple[Fact, ...], str]  # the facts walked, and the entity reached


class Hop(NamedTuple):
    predicates: tuple[str, ...]
    direction: Literal["forwards", "backwards", "either"]


_ARROWS = {"forwards": ("-", "->"), "backwards": ("<-", "-"), "either": ("-", "-")}


def compile_path(
    start_id: str, hops: Sequence[Hop], window: Window, reach: Reach, end_ids: Sequence[str] = ()
) -> tuple[str, dict[str, Any]]:
    """A row for each trail whose facts held at one and the same moment of the window.

    Each hop has its own MATCH, since Neo4j lets one pattern use an edge only once. They come
    together, with no WITH between them, so that the embedded engine can be told their order.
    """
    begin, end = ("local_from", "local_to") if window.local else ("valid_from", "valid_to")
    params: dict[str, Any] = {"start": start_id, "limit": MOST_ROWS}
    lines = ["MATCH (e0:Entity {user_id: $user_id, id: $start})"]
    tests, columns = [], []
    spans = [("$since", "$until")]  # intervals share a moment if each two of them do
    for n, hop in enumerate(hops, 1):
        is_last, fact, (tail, head) = n == len(hops), f"f{n}", _ARROWS[hop.direction]
        params[f"predicates{n}"] = list(hop.predicates)
        lines += [f"MATCH (e{n - 1}){tail}[{fact}:FACT]{head}(e{n}:Entity)"]
        tests += [f"{fact}.predicate IN $predicates{n}"]
        if not is_last or reach != "claims":
            tests += [f"{fact}.modality = 'asserted' AND {fact}.status <> 'corrected'"]
        if not is_last or reach == "window":
            began, over = f"{fact}.{begin}", f"coalesce({fact}.{end}, '9999')"
            tests += [f"{began} < {until} AND {over} > {since}" for since, until in spans]
            spans += [(began, over)]
            params |= {"since": window.text(window.start), "until": window.text(window.end)}
        columns += [f"{fact}.id AS fact{n}", f"e{n}.name AS name{n}"]
    if end_ids:
        tests += [f"e{len(hops)}.id IN $ends"]
        params["ends"] = list(end_ids)
    lines += ["WHERE " + "\n  AND ".join(tests)]
    lines += [f"RETURN {', '.join(columns)}, e{len(hops)}.id AS id", "LIMIT $limit"]
    return FACTS_ONLY + "\n".join(lines), params


def scan(
    start_id: str,
    hops: Sequence[Hop],
    window: Window,
    reach: Reach,
    facts_from: Callable[[str, Hop], Iterable[Fact]],
) -> Iterator[Trail]:
    """The same trails, over facts that the graph does not hold: those of an earlier belief."""
    if not hops:
        yield (), start_id
        return
    is_free = len(hops) == 1 and reach != "window"
    for fact in facts_from(start_id, hops[0]):
        shared = window if is_free else window.within(fact.valid_from, fact.valid_to)
        if shared and (fact.is_state or (is_free and reach == "claims")):
            beyond = fact.object_id if fact.subject_id == start_id else fact.subject_id
            for rest, end_id in scan(beyond, hops[1:], shared, reach, facts_from):
                yield (fact, *rest), end_id
