"""Facts and events as marks in lanes, the most important first.

A mark's times are milliseconds on the speaker's wall clock, so that what was said to happen on
15 July is drawn on 15 July wherever the picture is looked at.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from math import log1p
from typing import Literal

from graphmem.model.assertion import ASSISTANT
from graphmem.model.display import spoken, standing, when
from graphmem.model.graph import OWNER_ID, Event, Fact, Transition
from graphmem.model.ontology import Predicate
from graphmem.model.time import latest_moment, spell_day
from graphmem.query.context.histories import LEAST_CONFIDENCE
from graphmem.viz.style import plain, shorten, text_width

Look = Literal["held", "disputed", "event", "undated", "plan", "void"]
Span = tuple[float, float]
DAY = 86_400_000
EVENTS = "events"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST_LABEL, _LONGEST_TITLE, _LONGEST_QUOTE = 64, 40, 320
_LOOKS: dict[str, Look] = {
    **dict.fromkeys(("planned", "wished", "hypothetical", "imagined"), "plan"),
    **dict.fromkeys(("corrected", "negated", "denied", "cancelled"), "void"),
}
_FEW = 30  # so few marks are all kept in view, however far apart


@dataclass
class Mark:
    id: str
    look: Look
    label: str
    width: int  # of the label
    start: float
    end: float | None  # None while it holds
    tip: list[str]  # what, when, the quote, and who said it on what day
    doubtful: bool
    bar: bool = False
    sure: tuple[float, float | None] | None = None  # when it certainly held
    fades: float | None = None  # the latest that it may have ended
    no_start: bool = False  # none was told
    follows: str | None = None  # the mark that a transition comes from
    leads_to: float | None = None  # when the next value starts


@dataclass
class Lane:
    subject_id: str
    subject: str
    title: str
    marks: list[Mark]  # the most important first
    share: int = 1  # of the tracks


def wall_clock(moment: datetime) -> float:
    return (moment.replace(tzinfo=UTC) - _EPOCH) // timedelta(milliseconds=1)


def day_at(milliseconds: float) -> date:
    return (_EPOCH + timedelta(milliseconds=milliseconds)).date()


def lanes_of(
    facts: Sequence[Fact],
    transitions: Sequence[Transition],
    events: Sequence[Event],
    predicates: Mapping[str, Predicate],
) -> list[Lane]:
    """A lane for each subject and predicate, and one for each subject's events."""
    groups: dict[tuple[str, str | None], list[Fact | Event]] = defaultdict(list)
    for fact in facts:
        groups[fact.subject_id, fact.predicate].append(fact)
    for event in events:
        groups[event.subject_id, None].append(event)
    before = predecessors(facts, transitions)
    changing = {*before, *(old.id for old in before.values())}
    mentions = Counter(record.subject_id for records in groups.values() for record in records)

    def importance(key: tuple[str, str | None]) -> float:
        (subject_id, predicate), records = key, groups[key]
        score = log1p(mentions[subject_id]) + 0.5 * log1p(sum(len(r.evidence) for r in records))
        score += (subject_id == OWNER_ID) - 4 * (records[0].subject == ASSISTANT)
        score += 2.5 * log1p(sum(r.id in before and not is_doubtful(r) for r in records))
        if predicate is None:
            return score + 1.5
        if known := predicates.get(predicate):
            score += 2.5 if known.cardinality == "one" else 1.5
        return score - 2 * (not any(map(_is_informative, records)))

    lanes = []
    for key in sorted(groups, key=lambda key: (-importance(key), key[0], key[1] or "")):
        records = sorted(groups[key], key=lambda record: _precedence(record, changing))
        marks = {record.id: mark_of(record) for record in records}
        for mark in marks.values():
            if old := before.get(mark.id):
                _link(marks[old.id], mark)
        subject = shorten(records[0].subject, 2 * _LONGEST_TITLE)
        title = shorten(spoken(key[1] or EVENTS), _LONGEST_TITLE)
        lanes.append(Lane(key[0], subject, title, list(marks.values()), share=1 if key[1] else 2))
    return lanes


def mark_of(record: Fact | Event) -> Mark:
    return _bar(record) if isinstance(record, Fact) and record.is_state else _point(record)


def is_doubtful(record: Fact | Event) -> bool:
    """So unsure that `recall` would not state it."""
    return record.confidence < LEAST_CONFIDENCE


def predecessors(facts: Iterable[Fact], transitions: Iterable[Transition]) -> dict[str, Fact]:
    """For each fact that a transition leads to, the fact that it comes from."""
    changes = {transition.fact_id: transition for transition in transitions}
    latest: dict[tuple[str, str, str], Fact] = {}
    found = {}
    for fact in sorted((f for f in facts if f.is_state), key=lambda f: f.valid_from):
        change = changes.get(fact.id)
        if change and (old := latest.get((fact.subject_id, fact.predicate, change.from_id))):
            found[fact.id] = old
        latest[fact.subject_id, fact.predicate, fact.object_id] = fact
    return found


def by_subject(lanes: Sequence[Lane]) -> list[Lane]:
    """Each subject's lanes together, where its first one stood."""
    places = {subject: n for n, subject in enumerate(dict.fromkeys(x.subject_id for x in lanes))}
    return sorted(lanes, key=lambda lane: places[lane.subject_id])


def in_view(mark: Mark, view: Span) -> bool:
    return mark.start < view[1] and (mark.end is None or mark.end >= view[0])


def whole_span(lanes: Sequence[Lane]) -> Span:
    marks = [mark for lane in lanes for mark in lane.marks]
    return _padded(min(m.start for m in marks), max(m.end or m.start for m in marks))


def first_view(
    lanes: Sequence[Lane], since: datetime | date | None, until: datetime | date | None
) -> Span:
    """The period asked for, else the busy one: a childhood memory must not squash this year."""
    starts = sorted(mark.start for lane in lanes for mark in lane.marks)
    first, last = whole_span(lanes)
    if len(starts) > _FEW:
        tenth = len(starts) // 10
        low, high = starts[tenth], starts[-1 - tenth]
        reach = max((high - low) / 2, 7 * DAY)
        near = [start for start in starts if low - reach <= start <= high + reach]
        first, last = _padded(near[0], near[-1])
    if since is not None:
        first = wall_clock(
            since if isinstance(since, datetime) else datetime.combine(since, time())
        )
        last = max(last, first + DAY)
    if until is not None:
        last = wall_clock(latest_moment(until))
    return min(first, last - DAY + 1), last


def tip(record: Fact | Event) -> list[str]:
    what = (
        f"{record.subject}: {record.text}"
        if isinstance(record, Event)
        else f"{record.subject} {spoken(record.predicate)}: {record.object}"
    )
    status = standing(record)
    dates = when(record) if status in ("valid", "happened") else f"{when(record)} ({status})"
    lines = [shorten(what, _LONGEST_QUOTE), dates, "", ""]
    if record.evidence:
        first, *rest = record.evidence
        source = f"{plain(first.speaker)}, {spell_day(first.said_at.date())}"
        lines[2] = shorten(first.quote, _LONGEST_QUOTE)
        lines[3] = f"{source}, and {len(rest)} more" if rest else source
    return lines


def _link(old: Mark, new: Mark) -> None:
    new.follows, old.leads_to = old.id, new.start
    if old.fades is not None:
        old.fades = min(old.fades, new.start)  # from there on, the new bar shows the doubt


def _is_informative(record: Fact | Event) -> bool:
    """A sure state, and more than that Ana's father is "Ana's dad"."""
    if not isinstance(record, Fact) or not record.is_state or is_doubtful(record):
        return False
    return not record.object.startswith((f"{record.subject}'s ", "my "))


def _padded(first: float, last: float) -> Span:
    margin = max((last - first) * 0.04, 2 * DAY)
    earliest, latest = wall_clock(datetime.min), wall_clock(datetime.max) - DAY
    return max(first - margin, earliest), min(last + 3 * margin, latest)  # labels lie to the right


def _precedence(record: Fact | Event, changing: set[str]) -> tuple[bool, float, float, str]:
    """Changes come first and in time order, since they are the story. Doubts come last."""
    if isinstance(record, Event):
        weight = record.dated + (record.status == "happened") + log1p(len(record.evidence))
        weight += 0.2 * min(len(record.participants), 2)
        return is_doubtful(record), -weight, record.period.start.timestamp(), record.id
    weight = 100 if record.id in changing else 2 * record.is_state + log1p(len(record.evidence))
    return is_doubtful(record), -weight, record.valid_from.timestamp(), record.id


def _mark(record: Fact | Event, look: Look, start: float, end: float | None) -> Mark:
    text = record.text if isinstance(record, Event) else record.object
    doubtful = is_doubtful(record)
    label = shorten(text, _LONGEST_LABEL) + " (?)" * doubtful
    return Mark(record.id, look, label, text_width(label), start, end, tip(record), doubtful)


def _bar(fact: Fact) -> Mark:
    """Each end is in its own offset, as `Fact.holds_at` reads it."""
    start = wall_clock(fact.valid_from)
    end = max(start, wall_clock(fact.valid_to)) if fact.valid_to else None
    mark = _mark(fact, "disputed" if fact.status == "disputed" else "held", start, end)
    sure_from = start
    if fact.began and fact.began.days > 1:
        sure_from = max(start, wall_clock(fact.began.end))
    sure_to = end
    if end is not None and fact.ended is None:  # it ended at some time after it was last heard of
        heard = [wall_clock(evidence.said_at) for evidence in fact.evidence]
        sure_to = min(end, max([sure_from, *(moment for moment in heard if moment < end)]))
    mark.bar, mark.no_start = True, fact.began is None
    mark.sure = sure_from, sure_to
    mark.fades = wall_clock(fact.ended.end) if fact.ended and fact.ended.days > 1 else None
    return mark


def _point(record: Fact | Event) -> Mark:
    if isinstance(record, Event):
        start, end = record.period.start, (record.until or record.period).end
        look: Look = "event" if record.dated else "undated"
    else:
        start = record.began.start if record.began else record.valid_from
        end, look = record.began.end if record.began else start, "void"
    first = wall_clock(start)
    return _mark(record, _LOOKS.get(standing(record), look), first, max(first, wall_clock(end) - 1))
