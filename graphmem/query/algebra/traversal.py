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

    Each hop has its own MATCH, since Neo4j lets one pattern use an edge only once.
    """
    begin, end = ("local_from", "local_to") if window.local else ("valid_from", "valid_to")
    params: dict[str, Any] = {"start": start_id, "limit": MOST_ROWS}
    lines = ["MATCH (e0:Entity {user_id: $user_id, id: $start})"]
    carried: list[str] = []
    since, until = "$since", "$until"
    for n, hop in enumerate(hops, 1):
        is_last, fact, (tail, head) = n == len(hops), f"f{n}", _ARROWS[hop.direction]
        params[f"predicates{n}"] = list(hop.predicates)
        tests = [f"{fact}.predicate IN $predicates{n}"]
        if not is_last or reach != "claims":
            tests += [f"{fact}.modality = 'asserted' AND {fact}.status <> 'corrected'"]
        over = f"coalesce({fact}.{end}, '9999')"
        if not is_last or reach == "window":
            tests += [f"{fact}.{begin} < {until} AND {over} > {since}"]
            params |= {"since": window.text(window.start), "until": window.text(window.end)}
        if is_last and end_ids:
            tests += [f"e{n}.id IN $ends"]
            params["ends"] = list(end_ids)
        lines += [f"MATCH (e{n - 1}){tail}[{fact}:FACT]{head}(e{n}:Entity)"]
        lines += ["WHERE " + "\n  AND ".join(tests)]
        kept = ", ".join([*carried, f"{fact}.id AS fact{n}", f"e{n}.name AS name{n}"])
        carried += [f"fact{n}", f"name{n}"]
        if is_last:
            lines += [f"RETURN {kept}, e{n}.id AS id", "LIMIT $limit"]
            continue
        lines += [
            f"WITH e{n}, {kept},",
            f"  CASE WHEN {fact}.{begin} > {since} THEN {fact}.{begin} ELSE {since} END"
            f" AS since{n},",
            f"  CASE WHEN {over} < {until} THEN {over} ELSE {until} END AS until{n}",
        ]
        since, until = f"since{n}", f"until{n}"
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
