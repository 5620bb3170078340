"""Habits: the same kind of event, by the same person, on many days."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise
from statistics import median

from graphmem.language.terms import terms
from graphmem.model.message import DEFAULT_SESSION, Message
from graphmem.model.notes import Note, note_id
from graphmem.model.time import spell_day
from graphmem.notes.reflection.occurrences import Activity, Occurrence, occurrences
from graphmem.notes.tenant import Tenant

LEAST_WITH_RHYTHM = 3
LEAST_WITHOUT = 4
LEAST_WITH_UNDATED = 4  # and they need a rhythm, or they are one story told often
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


def habits(tenant: Tenant) -> list[Note]:
    found = []
    for activity, group in occurrences(tenant).items():
        days = sorted({occurrence.day for occurrence in group})
        if len(days) < LEAST_WITH_UNDATED or not _rhythm(days):
            group = [occurrence for occurrence in group if occurrence.sure]
            days = sorted({occurrence.day for occurrence in group})
        if len(days) < LEAST_WITH_RHYTHM or not any(occurrence.text for occurrence in group):
            continue
        rhythm = _rhythm(days)
        lasting = (days[-1] - days[0]).days >= 7 or len(days) > 4  # a busy few days are no habit
        if lasting and (rhythm or len(days) >= LEAST_WITHOUT):
            found.append(_note(tenant, activity, group, days, rhythm))
    return found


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
    tenant: Tenant,
    activity: Activity,
    group: Sequence[Occurrence],
    days: Sequence[date],
    rhythm: str,
) -> Note:
    sources = {e.message_id: e for occurrence in group for e in occurrence.evidence}
    evidence = sorted(sources.values(), key=lambda e: (e.said_at, e.message_id))[-EVIDENCE_KEPT:]
    messages = tenant.reader.get(Message, [e.message_id for e in evidence]).values()
    # Where the host names no sessions, each day is one.
    sessions = {
        m.said_at.date() if m.session_id == DEFAULT_SESSION else m.session_id for m in messages
    }
    gap = median((later - earlier).days for earlier, later in pairwise(days))
    lapsed = (tenant.now().date() - days[-1]).days > max(LAPSED_AFTER * gap, 90)
    # A wording with its verb reads best: "ordered pad thai", and not "Pad thai".
    verbal = [
        o.text for o in group if set(terms(o.verb)) <= set(terms(o.text)) and o.text[:1].islower()
    ]
    what = _typical(verbal or [occurrence.text for occurrence in group if occurrence.text])
    what = re.sub(r"\b(?:my|our)\b", "their", what)
    return Note(
        id=note_id("habit", " ".join((activity.who, *activity.what))),
        form="habit",
        kind="observation",
        key=what,
        text=(
            f"{'Past habit' if lapsed else 'Habit'}: {activity.who} {what} {rhythm or 'often'} "
            f"({len(days)} times, {spell_day(days[0])} to {spell_day(days[-1])})."
        ),
        written_at=evidence[-1].said_at,
        confidence=round(len(days) / (len(days) + 2) / (2 if lapsed else 1), 3),
        sessions=len(sessions),
        evidence=tuple(evidence),
    )
