"""Predicates with one subject at a time: when each object passed from one subject to the next."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from graphmem.history.claims import said_order
from graphmem.history.statements import Changes, Statement, statements, steps
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity
from graphmem.model.time import TICK


class Tenure(NamedTuple):
    """One claim that a subject has an object, among those of all its subjects."""

    at: datetime
    predecessor: Entity | None  # the other subject whose claim came just before
    successor: Statement | None  # the next claim of another subject
    until: datetime | None  # the time of that claim
    disputed: bool  # another subject was given for the same time, in the same breath


def tenures(claims: Iterable[Claim], entities: Mapping[str, Entity]) -> dict[str, Tenure]:
    """By claim id, given every claim on each of the objects."""
    by_object: dict[tuple[str, str], list[Statement]] = defaultdict(list)
    for statement in statements([claim for claim in claims if claim.rivalry], entities):
        step = next(steps(statement))
        if step.value and step.is_state and step.phase in ("holds", "begins"):
            by_object[step.predicate, step.value.id].append(step)
    found: dict[str, Tenure] = {}
    for said in by_object.values():
        found |= _in_turn(said, entities)
    return found


def _in_turn(said: list[Statement], entities: Mapping[str, Entity]) -> dict[str, Tenure]:
    starts = Changes(s for s in said if s.phase == "begins" and not s.is_span)

    def moment(statement: Statement) -> datetime:
        news = starts.outdating(statement)
        return news.at - TICK if news and _subject(news) != _subject(statement) else statement.at

    timed = sorted(
        ((moment(s), s) for s in said), key=lambda t: (t[0], t[1].ends_by, said_order(t[1].claim))
    )
    found = {}
    successor, until, later = None, None, None
    for index in reversed(range(len(timed))):
        at, statement = timed[index]
        if later and _subject(later[1]) != _subject(statement):
            until, successor = later
        rivals = [
            other
            for when, other in timed[max(index - 1, 0) : index + 2]
            if when == at and _subject(other) != _subject(statement)
        ]
        before = _subject(timed[index - 1][1]) if index else _subject(statement)
        found[statement.claim.id] = Tenure(
            at=at,
            predecessor=entities[before] if before != _subject(statement) else None,
            successor=successor,
            until=until,
            disputed=any(statement.ties_with(other) for other in rivals),
        )
        later = at, statement
    return found


def _subject(statement: Statement) -> str:
    return statement.claim.entities["subject"]
