"""Facts and their changes, put into words."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Literal

from graphmem.model.graph import OWNER_ID, Fact
from graphmem.model.results import ContextItem
from graphmem.model.time import TICK, spell_day
from graphmem.query.scope import Scope

MOST_CHANGES = 4
MOST_VALUES = 5


def history_items(facts: Sequence[Fact], scope: Scope) -> Iterator[ContextItem]:
    """The lines for one subject and predicate, the most needed first. Facts are in time order."""
    lead = _lead(facts[0], scope)
    disputed = [fact for fact in facts if fact.status == "disputed"][-2:]
    if disputed:
        sides = " against ".join(f"{_value(f)} (said {_day(f.said_at)})" for f in disputed)
        yield _item("fact", f"{lead}: disputed, {sides}.", disputed[-1])
    settled = [fact for fact in facts if fact.is_state and fact.status != "disputed"]
    changes = [(old, new) for old, new in pairwise(settled) if _replaces(new, old)]
    for old, new in reversed(changes[-MOST_CHANGES:]):
        state = f"now {new.object}" if new.holds_at(scope.now) else f"then {new.object}"
        when = _span(new, scope.now)
        yield _item("transition", f"{lead}: formerly {old.object}, {state} ({when}).", new)
    changed = {fact.id for change in changes for fact in change}
    if rest := [fact for fact in settled if fact.id not in changed][-MOST_VALUES:]:
        values = "; ".join(f"{fact.object} ({_span(fact, scope.now)})" for fact in rest)
        yield _item("fact", f"{lead}: {values}.", rest[-1])


def _replaces(new: Fact, old: Fact) -> bool:
    ended = old.valid_to is not None and old.valid_to <= new.valid_from
    return ended and old.object_id != new.object_id


def _span(fact: Fact, now: datetime) -> str:
    """ "True at" is not "began at", so a date that was not told is given as a bound."""
    if fact.valid_to and fact.valid_to - fact.valid_from <= TICK:  # only its end is known
        return _end(fact, fact.valid_to)
    start = (
        f"{'from' if fact.valid_to or fact.valid_from > now else 'since'} {fact.began}"
        if fact.began
        else f"as of {_day(fact.valid_from)}"
    )
    return f"{start}, {_end(fact, fact.valid_to)}" if fact.valid_to else start


def _end(fact: Fact, bound: datetime) -> str:
    return f"until {fact.ended}" if fact.ended else f"over by {_day(bound)}"


def _lead(fact: Fact, scope: Scope) -> str:
    """ "Dana lives in", or for a relation or an attribute "Dana's sister"."""
    subject = (scope.profile.owner or "user") if fact.subject_id == OWNER_ID else fact.subject
    if fact.predicate in scope.ontology.predicates and not fact.predicate.startswith("has_"):
        return f"{subject} {scope.ontology.phrase(fact.predicate)}"
    return f"{subject}'s {fact.predicate.removeprefix('has_').replace('_', ' ')}"


def _value(fact: Fact) -> str:
    return f"not {fact.object}" if fact.modality == "negated" else fact.object


def _day(moment: datetime) -> str:
    return spell_day(moment.date())


def _item(kind: Literal["fact", "transition"], text: str, fact: Fact) -> ContextItem:
    source = fact.evidence[0].message_id if fact.evidence else None
    return ContextItem(kind=kind, text=text, message_id=source, said_at=fact.said_at, score=1.0)
