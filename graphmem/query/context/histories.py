"""Facts and their changes, put into words."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Literal

from graphmem.model.graph import OWNER_ID, Fact
from graphmem.model.ontology import Ontology
from graphmem.model.results import ContextItem
from graphmem.model.time import spell_day
from graphmem.query.scope import Scope

MOST_CHANGES = 4
MOST_VALUES = 5


def history_items(facts: Sequence[Fact], scope: Scope) -> Iterator[ContextItem]:
    """The lines for one subject and predicate, the most needed first. Facts are in time order."""
    lead = f"{_subject(facts[0], scope)} {_phrase(facts[0].predicate, scope.ontology)}"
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
    if fact.began:
        start = f"{'from' if fact.valid_to or fact.valid_from > now else 'since'} {fact.began}"
    else:
        start = f"as of {_day(fact.valid_from)}"
    if fact.valid_to is None:
        return start
    end = f"until {fact.ended}" if fact.ended else f"over by {_day(fact.valid_to)}"
    return f"{start}, {end}"


def _subject(fact: Fact, scope: Scope) -> str:
    return (scope.profile.owner or "user") if fact.subject_id == OWNER_ID else fact.subject


def _phrase(predicate: str, ontology: Ontology) -> str:
    phrase = ontology.phrase(predicate)
    return phrase if predicate in ontology.predicates else f"({phrase})"


def _value(fact: Fact) -> str:
    return f"not {fact.object}" if fact.modality == "negated" else fact.object


def _day(moment: datetime) -> str:
    return spell_day(moment.date())


def _item(kind: Literal["fact", "transition"], text: str, fact: Fact) -> ContextItem:
    source = fact.evidence[0].message_id if fact.evidence else None
    return ContextItem(kind=kind, text=text, message_id=source, said_at=fact.said_at, score=1.0)
