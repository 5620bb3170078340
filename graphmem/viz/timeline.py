"""`Timeline`: what `Memory.timeline` returns."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from math import inf
from typing import Any

from pydantic import Field, computed_field

from graphmem.errors import InputError
from graphmem.model.display import standing, when
from graphmem.model.graph import Event, Fact, Transition, in_group
from graphmem.model.ontology import Ontology, Predicate
from graphmem.model.time import TICK, latest_moment, spell_day
from graphmem.query import lookup
from graphmem.query.lookup import When
from graphmem.store.interface import Records
from graphmem.viz import chart, figure, layout, page, terminal
from graphmem.viz.beliefs import Belief, Folded, Past, beliefs_in
from graphmem.viz.lanes import (
    Lane,
    Mark,
    Span,
    day_at,
    first_view,
    in_view,
    lanes_of,
    mark_of,
    predecessors,
)
from graphmem.viz.style import counted, text_width
from graphmem.viz.vega import Spec

_PICTURE_WIDTH, _PICTURE_LANES, _PICTURE_TRACKS = 980, 14, 42
_TERMINAL_LANES = 15
_MOST_MARKS_ON_A_PAGE = 20_000
_NO_MATCH = "No fact or event matches. Try another entity (memory.entities()) or other dates."


class Timeline(figure.Figure):
    """Facts, transitions and events. It draws itself in a notebook, and prints as text."""

    facts: list[Fact] = Field(default_factory=list)
    transitions: list[Transition] = Field(default_factory=list)
    events: list[Event] = Field(default_factory=list)
    entity: str | None = None
    since: datetime | date | None = None
    until: datetime | date | None = None
    predicates: dict[str, Predicate] = Field(default_factory=dict, exclude=True)  # to rank lanes
    _past: Past | None = None  # a timeline that came through JSON has none
    _about: set[str] | None = None  # the ids of `entity`

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rows(self) -> list[dict[str, Any]]:
        """A flat dict for each fact, transition and event, in time order, for a data frame."""
        facts = {fact.id: fact for fact in self.facts}
        rows = [*map(_row, self.facts), *map(_row, self.events)]
        rows += [_change_row(t, facts[t.fact_id]) for t in self.transitions if t.fact_id in facts]
        return sorted(rows, key=lambda row: (row["start"], row["kind"], row["id"]))

    def __str__(self) -> str:
        if not (lanes := self._lanes()):
            return self._why_empty()
        view = first_view(lanes, self.since, self.until)
        shown, notes = _choose(lanes, view, _TERMINAL_LANES)
        return "\n".join((terminal.draw(shown, view), *notes))

    def to_vega(self) -> Spec:
        if not (lanes := self._lanes()):
            return figure.notice(self._why_empty())
        view = first_view(lanes, self.since, self.until)
        shown, notes = _choose(lanes, view, _PICTURE_LANES)
        gutter = _gutter(shown)
        width = _PICTURE_WIDTH - gutter - chart.RIGHT_MARGIN
        tracks = max(3, _PICTURE_TRACKS // max(len(shown), 1))
        placed = layout.lay_out(shown, view, width=width, tracks=tracks)
        return chart.timeline_spec(placed, view, width=width, gutter=gutter, notes=notes)

    def to_html(self) -> str:
        return page.html(page_data(self))

    def _lanes(self) -> list[Lane]:
        return lanes_of(self.facts, self.transitions, self.events, self.predicates)

    def _why_empty(self) -> str:
        return _NO_MATCH if self.entity or self.since or self.until else figure.EMPTY


def read_timeline(
    records: Records,
    ontology: Ontology,
    *,
    entity: str | None,
    since: When | None,
    until: When | None,
) -> Timeline:
    if since is not None and until is not None and _is_after(since, latest_moment(until)):
        raise InputError(f"since ({since}) is after until ({until})")
    ids = None
    if entity is None:
        facts, transitions = list(records.scan(Fact)), list(records.scan(Transition))
    else:
        ids = {each.id for each in lookup.entities_meant(records, ontology, entity)}
        facts, transitions = _about(records, ids)
    groups = {fact.group for fact in facts}  # one that is over by now was once believed to last
    facts = [fact for fact in facts if _overlaps(fact, since, until)]
    kept = {fact.id for fact in facts}
    changes = [t for t in transitions if t.fact_id in kept and not _is_over(t, since)]
    timeline = Timeline(
        facts=sorted(facts, key=lambda fact: (fact.valid_from, fact.id)),
        transitions=sorted(changes, key=lambda change: (change.at, change.id)),
        events=lookup.events(records, ontology, entity=entity, since=since, until=until),
        entity=entity,
        since=since,
        until=until,
        predicates=ontology.predicates,
    )
    timeline._past = Past.read(records, ontology, groups | {e.group for e in timeline.events})
    timeline._about = ids
    return timeline


def page_data(timeline: Timeline) -> page.Json:
    """All that the page's script is given. Its items come in the order of their importance."""
    data: page.Json = {"title": "Timeline", "empty": timeline._why_empty(), "items": []}
    if not (lanes := timeline._lanes()):
        return data
    view = first_view(lanes, timeline.since, timeline.until)
    kept = (mark for lane in _thinned(lanes, _MOST_MARKS_ON_A_PAGE) for mark in lane.marks)
    ranks = {mark.id: rank for rank, mark in enumerate(kept)}
    omitted = {mark.id for lane in lanes for mark in lane.marks} - ranks.keys()
    today: list[Folded] = [*timeline.facts, *timeline.transitions, *timeline.events]
    beliefs = beliefs_in(today)
    last_said = max(belief.record.said_at.date() for belief in beliefs)
    if (past := timeline._past) and (days := past.days()):
        stops, last_said = past.affordable(days), days[-1]
        beliefs = [each for each in past.beliefs(today, stops) if _bears_on(each, timeline, view)]
        data |= {"stops": list(map(page.day_number, stops)), "spread": stops != days}
    beliefs.sort(key=lambda belief: ranks.get(belief.record.id, len(ranks)))
    if timeline.since:
        last_said = max(last_said, day_at(view[0]))
    return data | {
        "items": [page.item(belief) for belief in beliefs if belief.record.id not in omitted],
        "view": view,
        "day": page.day_number(min(last_said, day_at(view[1])) if timeline.until else last_said),
        "omitted": len(omitted),
    }


def _bears_on(belief: Belief, timeline: Timeline, view: Span) -> bool:
    """An earlier belief is folded from a whole history, which may reach beyond the timeline."""
    record, ids = belief.record, timeline._about
    if belief.until is None:
        return True
    if ids is not None:
        ends = [record.object_id] if isinstance(record, Fact) else []
        ends += [each.entity_id for each in getattr(record, "participants", ())]
        if ids.isdisjoint([record.subject_id, *ends, belief.change and belief.change.from_id]):
            return False
    span = view[0] if timeline.since else -inf, view[1] if timeline.until else inf
    return span == (-inf, inf) or in_view(mark_of(record), span)


def _about(records: Records, ids: set[str]) -> tuple[list[Fact], list[Transition]]:
    """An entity's facts, with the values just before and after it: both ends of its arrows."""
    own = records.find(Fact, [f"{end}:{each}" for each in ids for end in ("subject", "object")])
    groups = {in_group(fact.group) for fact in own}
    transitions = records.find(Transition, groups)
    siblings = records.find(Fact, {in_group(transition.group) for transition in transitions})
    facts, by_id = {fact.id: fact for fact in own}, {fact.id: fact for fact in siblings}
    for new_id, old in predecessors(siblings, transitions).items():
        if ids & {old.object_id, by_id[new_id].object_id}:
            facts |= {old.id: old, new_id: by_id[new_id]}
    return list(facts.values()), transitions


def _is_after(bound: When, moment: datetime) -> bool:
    return bound > moment if isinstance(bound, datetime) else bound > moment.date()


def _is_over(change: Transition, since: When | None) -> bool:
    last = change.period.end - TICK if change.period else change.at
    return since is not None and _is_after(since, last)


def _overlaps(fact: Fact, since: When | None, until: When | None) -> bool:
    if until is not None and fact.valid_from > latest_moment(until, fact.valid_from.tzinfo):
        return False
    end = fact.began.end if fact.began and not fact.is_state else fact.valid_to
    if since is None or end is None:
        return True
    return not _is_after(since, max(end - TICK, fact.valid_from))


def _choose(lanes: Sequence[Lane], view: Span, most: int) -> tuple[list[Lane], list[str]]:
    """The lanes to show, and a line on each kind of thing left out."""
    visible = [lane for lane in lanes if any(in_view(mark, view) for mark in lane.marks)]
    notes = []
    if rest := visible[most:]:
        items = counted(sum(len(lane.marks) for lane in rest), "item")
        notes.append(
            f"Left out: {counted(len(rest), 'lesser lane')} with {items}. "
            "Name an entity, or save the page, to see them."
        )
    if outside := sum(not in_view(mark, view) for lane in lanes for mark in lane.marks):
        first, last = (spell_day(day_at(moment)) for moment in view)
        notes.append(f"Left out: {counted(outside, 'item')} before {first} or after {last}.")
    return visible[:most], notes


def _thinned(lanes: Sequence[Lane], most: int) -> list[Lane]:
    """The lanes take a mark each in turn, until there are `most`."""
    ranks = sorted((n, place) for place, lane in enumerate(lanes) for n in range(len(lane.marks)))
    keep = {place: n + 1 for n, place in ranks[:most]}
    return [
        replace(lanes[place], marks=_sample(lanes[place].marks, n)) for place, n in keep.items()
    ]


def _sample(marks: list[Mark], size: int) -> list[Mark]:
    """The best half, and a spread of the rest: marks that tie are in time order."""
    best, spread = (size + 1) // 2, size // 2
    rest = marks[best:]
    return marks[:best] + [rest[n * len(rest) // spread] for n in range(spread)]


def _gutter(lanes: Sequence[Lane]) -> int:
    titles = ["+ 1,000 more", *(lane.title for lane in lanes)]
    return max(map(text_width, titles)) + layout.SIZES["tail"] + 14


def _row(record: Fact | Event) -> dict[str, Any]:
    """Times are in UTC, so that a data frame gives each column one type."""
    end: datetime | None
    if isinstance(record, Event):
        kind, predicate, value = "event", None, record.text
        start, end = record.period.start, (record.until or record.period).end
    else:
        kind, predicate, value = "fact", record.predicate, record.object
        start, end = record.valid_from, record.valid_to
    source = record.evidence[0] if record.evidence else None
    return {
        "kind": kind,
        "subject": record.subject,
        "predicate": predicate,
        "value": value,
        "previous": None,
        "start": start.astimezone(UTC),
        "end": end and end.astimezone(UTC),
        "when": when(record),
        "status": standing(record),
        "quote": source and source.quote,
        "speaker": source and source.speaker,
        "said_at": record.said_at.astimezone(UTC),
        "message_id": source and source.message_id,
        "id": record.id,
    }


def _change_row(change: Transition, new: Fact) -> dict[str, Any]:
    row = _row(new)
    own = {"previous": change.from_value, "end": row["start"], "when": when(change)}
    return {**row, **own, "kind": "transition", "id": change.id}
