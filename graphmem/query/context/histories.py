"""Facts and their changes, put into words. Each value has its date."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Literal

from graphmem.language.predicates import phrasing
from graphmem.model.graph import OWNER_ID, Evidence, Fact
from graphmem.model.results import ContextItem
from graphmem.model.time import TICK, spell_day
from graphmem.query.scope import Scope

MOST_CHANGES = 4
MOST_VALUES = 5
LEAST_CONFIDENCE = 0.6  # a fact that is less sure is left to its quote
LONGEST_QUOTE = 160


def history_items(
    facts: Sequence[Fact], scope: Scope, doubts: Mapping[str, Evidence]
) -> Iterator[ContextItem]:
    """The lines for one subject and predicate, the most needed first.

    Facts are in time order. `doubts` holds, by a fact's id, the message that may have outdated it.
    """
    lead = _lead(facts[0], scope)
    disputed = [fact for fact in facts if fact.status == "disputed"][-2:]
    if disputed:
        by = [f"by {fact.evidence[0].speaker}, " for fact in disputed]
        by = by if len(set(by)) > 1 else [""] * len(by)
        told = zip(disputed, by, strict=True)
        sides = " against ".join(f"{_value(f)} (said {who}{_day(f.said_at)})" for f, who in told)
        yield _item("fact", f"{lead}: disputed, {sides}.", disputed[-1])
    settled = _sure([fact for fact in facts if fact.is_state and fact.status != "disputed"])
    changes = [(old, new) for old, new in pairwise(settled) if _replaces(new, old)]
    shown = changes[-MOST_CHANGES:]
    for old, new in reversed(shown):
        is_current = new.holds_at(scope.now) and new.id not in doubts
        before = f"{old.object} ({_start(old, 'from') if _has_start(old) else _end(old)})"
        after = f"{'now' if is_current else 'then'} {dated(new, scope.now, doubts.get(new.id))}"
        cut = len(changes) - len(shown) if (old, new) == shown[0] else 0
        yield _item("transition", f"{lead}: formerly {before}, {after}{_more(cut)}.", new)
    changed = {fact.id for change in changes for fact in change}
    rest = [fact for fact in settled if fact.id not in changed]
    if kept := sorted(rest, key=lambda fact: fact.holds_at(scope.now))[-MOST_VALUES:]:
        values = "; ".join(dated(fact, scope.now, doubts.get(fact.id)) for fact in kept)
        yield _item("fact", f"{lead}: {values}{_more(len(rest) - len(kept))}.", kept[-1])


def dated(fact: Fact, now: datetime, doubt: Evidence | None) -> str:
    """A value and when it held. "True at" is not "began at", so an untold date is a bound."""
    is_open = not (fact.valid_to or doubt) and fact.valid_from <= now
    parts = [_start(fact, "since" if is_open else "from")] if _has_start(fact) else []
    parts += [_end(fact)] if fact.valid_to else []
    warning = f"; {outdating(doubt)}" if doubt else ""
    return f"{' '.join(fact.object.split())} ({', '.join(parts)}{warning})"


def outdating(doubt: Evidence) -> str:
    quote = doubt.quote[:LONGEST_QUOTE] + "..." * (len(doubt.quote) > LONGEST_QUOTE)
    warning = f'may be out of date, as on {_day(doubt.said_at)} {doubt.speaker} said "{quote}"'
    return " ".join(warning.split())


def _sure(facts: Sequence[Fact]) -> list[Fact]:
    """Without the doubtful ones, or those whose end rests on one."""
    doubtful = {fact.valid_from for fact in facts if fact.confidence < LEAST_CONFIDENCE}
    return [f for f in facts if f.confidence >= LEAST_CONFIDENCE and f.valid_to not in doubtful]


def _replaces(new: Fact, old: Fact) -> bool:
    ended = old.valid_to is not None and old.valid_to <= new.valid_from
    return ended and old.object_id != new.object_id


def _has_start(fact: Fact) -> bool:
    return fact.valid_to is None or fact.valid_to - fact.valid_from > TICK


def _start(fact: Fact, preposition: str) -> str:
    return f"{preposition} {fact.began}" if fact.began else f"as of {_day(fact.valid_from)}"


def _end(fact: Fact) -> str:
    return f"until {fact.ended}" if fact.ended else f"over by {_day(fact.valid_to or fact.said_at)}"


def _more(count: int) -> str:
    return f"; and {count} more, not shown" if count else ""


def _lead(fact: Fact, scope: Scope) -> str:
    """ "Dana lives in", or for a relation or an attribute "Dana's sister"."""
    subject = (scope.profile.owner or "user") if fact.subject_id == OWNER_ID else fact.subject
    is_literal = fact.object.lstrip("$£€")[:1].isdigit()
    verb, noun = phrasing(fact.predicate, scope.ontology, literal=is_literal)
    return f"{subject} {verb}" if verb else f"{subject}'s {noun}"


def _value(fact: Fact) -> str:
    return f"not {fact.object}" if fact.modality == "negated" else fact.object


def _day(moment: datetime) -> str:
    return spell_day(moment.date())


def _item(kind: Literal["fact", "transition"], text: str, fact: Fact) -> ContextItem:
    source = fact.evidence[0].message_id if fact.evidence else None
    return ContextItem(kind=kind, text=text, message_id=source, said_at=fact.said_at, score=1.0)
