"""Habits: the same kind of event, by the same person, on many days."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from graphmem.agent.tenant import Tenant
from graphmem.language.terms import terms
from graphmem.model.graph import OWNER_ID, Event
from graphmem.model.message import DEFAULT_SESSION, EVERY, Message
from graphmem.model.notes import Note, note_id
from graphmem.model.time import spell_day
from graphmem.resources import data, words

LATEST_EVENTS = 20_000
LEAST_WITH_RHYTHM = 3
LEAST_WITHOUT = 4
MOSTLY = 0.75
EVIDENCE_KEPT = 24
LAPSED_AFTER = 6  # usual gaps with no occurrence
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
RHYTHMS = (
    ("every day", 1, 2),
    ("about once a week", 5, 9),
    ("about every two weeks", 12, 16),
    ("about once a month", 26, 35),
    ("about once a year", 350, 380),
)


class Occurrence(NamedTuple):
    day: date
    event: Event


def habits(tenant: Tenant) -> list[Note]:
    groups: dict[tuple[str, str], list[Occurrence]] = defaultdict(list)
    for event in tenant.reader.range(Event, EVERY, limit=LATEST_EVENTS, reverse=True):
        if event.status == "happened" and event.verb not in words("remarks", "not_habits"):
            groups[event.subject_id, _activity(event)] += _occurrences(event)
    found = []
    for (subject_id, activity), group in groups.items():
        occurrences = _of_one_verb(group) if activity and group else []
        days = sorted({occurrence.day for occurrence in occurrences})
        if len(days) < LEAST_WITH_RHYTHM:
            continue
        rhythm = _rhythm(days)
        # A busy few days are not a habit.
        if (rhythm or len(days) >= LEAST_WITHOUT) and (
            (days[-1] - days[0]).days >= 7 or len(days) > 4
        ):
            found.append(_note(tenant, f"{subject_id} {activity}", occurrences, days, rhythm))
    return found


def _activity(event: Event) -> str:
    """What is done, as the terms of its object; for "ran" and "went running" alike, the verb's."""
    named = [p.name for p in event.participants if p.role == "object" and terms(p.name)]
    named = [name for name in named if not name[0].isdigit()]
    counted = event.head != event.verb and any(p.name[:1].isdigit() for p in event.participants)
    text = named[0] if named else event.verb if counted else event.head
    return " ".join(sorted(set(terms(text))))


def _occurrences(event: Event) -> Iterator[Occurrence]:
    """An undated event that was told on several days may have happened on each."""
    if not event.dated:
        yield from (Occurrence(evidence.said_at.date(), event) for evidence in event.evidence)
    elif event.period.days <= 7:
        yield Occurrence(event.period.first, event)


def _of_one_verb(group: Sequence[Occurrence]) -> list[Occurrence]:
    """The largest part whose verbs mean the same: to buy, wash and sell a car is no habit."""
    families = [
        *data("remarks")["habit_verbs"],
        *([v] for v in sorted({o.event.verb for o in group})),
    ]
    return max(([o for o in group if o.event.verb in family] for family in families), key=len)


def _rhythm(days: Sequence[date]) -> str:
    gaps = [(later - earlier).days for earlier, later in pairwise(days)]
    weekdays = Counter(day.weekday() for day in days).most_common()
    (first, times), enough = weekdays[0], MOSTLY * len(days)
    if times >= enough and median(gaps) <= 21:
        return f"on {WEEKDAYS[first]}s"
    if len(weekdays) > 1 and weekdays[1][1] >= 3 and times + weekdays[1][1] >= enough:
        return "on " + " and ".join(f"{WEEKDAYS[day]}s" for day in sorted((first, weekdays[1][0])))
    for name, shortest, longest in RHYTHMS:
        if sum(shortest <= gap <= longest for gap in gaps) >= MOSTLY * len(gaps):
            return name if shortest > 1 or median(gaps) == 1 else "every other day"
    return ""


def _typical(texts: Iterable[str]) -> str:
    """The wording that has most of what is usual and least of what is not."""
    told = [(text, set(terms(text))) for text in texts]
    held = Counter(term for _, found in told for term in found)
    return max(
        told, key=lambda one: (sum(held[t] - len(told) / 2 for t in one[1]), -len(one[0]), one[0])
    )[0]


def _note(
    tenant: Tenant, key: str, occurrences: Sequence[Occurrence], days: Sequence[date], rhythm: str
) -> Note:
    event = occurrences[0].event
    sources = {e.message_id: e for o in occurrences for e in o.event.evidence}
    evidence = sorted(sources.values(), key=lambda e: (e.said_at, e.message_id))[-EVIDENCE_KEPT:]
    messages = tenant.reader.get(Message, [e.message_id for e in evidence]).values()
    # Where the host names no sessions, each day is one.
    sessions = {
        m.said_at.date() if m.session_id == DEFAULT_SESSION else m.session_id for m in messages
    }
    gap = median((later - earlier).days for earlier, later in pairwise(days))
    lapsed = (tenant.now().date() - days[-1]).days > max(LAPSED_AFTER * gap, 90)
    who = "the user" if event.subject_id == OWNER_ID else event.subject
    what = _typical(occurrence.event.text for occurrence in occurrences)
    return Note(
        id=note_id("habit", key),
        form="habit",
        kind="observation",
        key=what,
        text=(
            f"{'Past habit' if lapsed else 'Habit'}: {who} {what} {rhythm or 'often'} "
            f"({len(days)} times, {spell_day(days[0])} to {spell_day(days[-1])})."
        ),
        written_at=evidence[-1].said_at if evidence else event.said_at,
        confidence=round(len(days) / (len(days) + 2) / (2 if lapsed else 1), 3),
        sessions=len(sessions),
        evidence=tuple(evidence),
    )
