"""What began, ended or changed within a window."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from graphmem.errors import InputError
from graphmem.language.inflection import past
from graphmem.model.graph import Entity, Fact, with_object, with_predicate
from graphmem.model.predicates import ONE_SUBJECT
from graphmem.model.results import Change
from graphmem.model.time import TICK, Period, spell_day
from graphmem.query.algebra.windows import Window
from graphmem.query.inquiry import Inquiry
from graphmem.query.wording import during, sentence, state
from graphmem.resources import cypher

MOST_CHANGES = 100_000


def changes_within(window: Window, entity: Entity | None, inquiry: Inquiry) -> list[Change]:
    """In time order. A fact with no told start has not begun: it was only first spoken of."""
    facts = [fact for fact in _candidates(window, entity, inquiry) if fact.is_state]
    inquiry.get(Entity, {end for fact in facts for end in (fact.subject_id, fact.object_id)})

    def is_inside(moment: datetime | None) -> bool:
        return moment is not None and window.within(moment, moment + TICK) is not None

    ended = {fact.id: fact for fact in facts if is_inside(fact.valid_to)}
    vacated: dict[tuple[str, str, datetime | None], list[Fact]] = defaultdict(list)
    for fact in ended.values():
        for end in (fact.subject_id, f"^{fact.object_id}"):
            vacated[end, fact.predicate, fact.valid_to].append(fact)
    found, replaced = [], set()
    for fact in (fact for fact in facts if is_inside(fact.valid_from)):
        before = vacated[fact.subject_id, fact.predicate, fact.valid_from]
        if inquiry.scope.cardinality(fact.predicate) in ONE_SUBJECT:
            before = before or vacated[f"^{fact.object_id}", fact.predicate, fact.valid_from]
        if len(before) == 1 and not before[0].status == fact.status == "disputed":
            found.append(_change("changed", before[0], fact, inquiry))
            replaced.add(before[0].id)
        elif fact.began:
            found.append(_change("began", None, fact, inquiry))
    found += [_change("ended", f, None, inquiry) for f in ended.values() if f.id not in replaced]
    if entity:
        found = [change for change in found if entity.id in _ends(change)]
    return sorted(found, key=lambda change: (change.at, change.kind != "ended", change.text))


def _candidates(window: Window, entity: Entity | None, inquiry: Inquiry) -> Iterable[Fact]:
    reader = inquiry.scope.reader
    if entity:
        own = reader.find(Fact, [f"subject:{entity.id}", f"object:{entity.id}"])
        # What it took over from, or gave way to, is a fact of another entity.
        histories = {with_predicate(f.subject_id, f.predicate) for f in own}
        exclusive = [f for f in own if inquiry.scope.cardinality(f.predicate) in ONE_SUBJECT]
        return reader.find(
            Fact, histories | {with_object(f.object_id, f.predicate) for f in exclusive}
        )
    if not inquiry.scope.is_whole:
        return reader.scan(Fact)
    params = {**window.anywhere, "limit": MOST_CHANGES + 1}
    rows = inquiry.rows(cypher("queries/facts_changed"), params)
    if len(rows) > MOST_CHANGES:
        raise InputError(f"over {MOST_CHANGES:,} facts changed; give a shorter period or an entity")
    return reader.get(Fact, (row["id"] for row in rows)).values()


def _ends(change: Change) -> set[str]:
    facts = filter(None, (change.before, change.after))
    return {end for fact in facts for end in (fact.subject_id, fact.object_id)}


def _change(
    kind: Literal["began", "ended", "changed"],
    before: Fact | None,
    after: Fact | None,
    inquiry: Inquiry,
) -> Change:
    fact = after or before
    assert fact is not None
    at, period = (after.valid_from, after.began) if after else (fact.valid_to, fact.ended)
    assert at is not None
    if after is None:
        text = f"ended {_when(period, at)}: {state(fact, inquiry, past)}"
    else:
        old = before and (
            before.object if before.subject_id == after.subject_id else before.subject
        )
        instead = f", in place of {old}" if old else ""
        tense = past if after.valid_to and after.valid_to <= inquiry.scope.now else str
        text = f"{kind} {_when(period, at)}: {state(after, inquiry, tense)}{instead}"
    return Change(
        kind=kind,
        at=at,
        period=period,
        subject=fact.subject,
        predicate=fact.predicate,
        before=before,
        after=after,
        text=sentence(text),
    )


def _when(period: Period | None, at: datetime) -> str:
    return during(period) if period else f"by {spell_day(at.date())}"
