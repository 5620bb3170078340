"""When the last claims of a long group fold as they would with all those before them.

`last_events` and `last_facts` take those claims in the order said, the claims that changed, and the
stored records that either is evidence for. They give the records that are out of date and those
that take their place, or None where they cannot be sure.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from graphmem.history.events import REMEMBERED, fold_events
from graphmem.history.fold import fold, is_one_valued_lane
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity, Event, Fact, Transition
from graphmem.model.ontology import Ontology
from graphmem.model.tail import Tail
from graphmem.model.time import TICK

_DAY = timedelta(days=1)
_CALENDAR_SLACK = 3 * _DAY  # periods overlap by calendar day, each in its own offset
# A date can sharpen one that it overlaps, which can in turn move a change that it lies within.
_KNOCK_ON = 5


def tail_of(claims: Sequence[Claim], ontology: Ontology, old: Tail | None = None) -> Tail | None:
    """Only chat is in the order said, and only one lane of one value at a time forgets its past."""
    kind = claims[0].assertion.kind
    if kind == "alias" or any(claim.is_typed for claim in claims):
        return None
    if kind == "event":
        return Tail(id=claims[0].group)
    if not is_one_valued_lane(claims, ontology):
        return None
    ahead = [
        period.end
        for claim in claims
        for period in (claim.fact.period, claim.fact.until)
        if period and max(period.start, period.end - _DAY) > _said(claim)
    ]
    ahead += [old.ahead_to] if old and old.ahead_to else []
    return Tail(id=claims[0].group, ahead_to=max(ahead, default=None))


def last_events(
    claims: Sequence[Claim],
    changed: Sequence[Claim],
    stored: Sequence[Event],
    entities: Mapping[str, Entity],
) -> tuple[list[Event], list[Event]] | None:
    """From a moment that no event's tellings straddle, if the change remembers none before it."""
    events, told_until = sorted(stored, key=lambda event: event.said_at), _said(claims[0])
    while events and events[0].said_at <= told_until:
        told_until = max(told_until, events.pop(0).evidence[-1].said_at)
    if len(events) < REMEMBERED or events[REMEMBERED - 1].said_at >= min(map(_said, changed)):
        return None
    return events, fold_events([c for c in claims if _said(c) > told_until], entities)


def last_facts(
    claims: Sequence[Claim],
    changed: Sequence[Claim],
    stored: Sequence[Fact],
    entities: Mapping[str, Entity],
    ontology: Ontology,
    tail: Tail,
) -> tuple[list[Fact], list[Fact], list[Transition]] | None:
    """After a fact that comes out as stored, beyond the reach of earlier claims and the change."""
    if not all(map(_is_plain, (*claims, *changed))):
        return None
    reach = max(map(_reach, (*claims, *changed)))
    after = max(_said(claims[0]), tail.ahead_to or _said(claims[0])) + TICK
    first_change, known = min(map(_said, changed)), {fact.id: fact for fact in stored}
    facts, transitions = fold(claims, entities, ontology, {})
    for joint in reversed(facts):
        is_clear = joint.valid_to and first_change - joint.valid_to > _KNOCK_ON * reach
        if is_clear and joint.valid_from - after > reach and joint == known.get(joint.id):
            new = {fact.id: fact for fact in facts if fact.valid_from > joint.valid_from}
            old = [fact for fact in stored if fact.valid_from > joint.valid_from]
            return old, [*new.values()], [each for each in transitions if each.fact_id in new]
    return None


def _is_plain(claim: Claim) -> bool:
    """Whether it only gives a value, and so bears on none but its neighbours in time."""
    said = claim.fact
    gives = said.object and said.modality == "asserted" and said.phase in ("holds", "begins")
    mends = said.corrects or said.replaces or said.never or claim.corrected_at
    return bool(gives) and not (mends or said.until or claim.rivalry)


def _reach(claim: Claim) -> timedelta:
    """How far from when it was said a plain claim can take effect."""
    if not (period := claim.fact.period):
        return timedelta()
    return max(period.end, _said(claim)) - min(period.start, _said(claim)) + _CALENDAR_SLACK


def _said(claim: Claim) -> datetime:
    return claim.evidence.said_at
