"""`Timeline`: what `Memory.timeline` returns."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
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
from graphmem.viz import chart, figure, layout, terminal
from graphmem.viz.lanes import (
    Lane,
    Mark,
    Span,
    day_at,
    first_view,
    in_view,
    lanes_of,
    predecessors,
    wall_clock,
    whole_span,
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
        if not (lanes := self._lanes()):
            data = {"spec": figure.notice(self._why_empty())}
            return figure.page("Timeline", "picture.html", ("picture.js",), data)
        view = first_view(lanes, self.since, self.until)
        kept = _thinned(lanes, _MOST_MARKS_ON_A_PAGE)
        blank = layout.Layout([], [], [], 0)
        said = max([fact.said_at for fact in self.facts] + [event.said_at for event in self.events])
        return figure.page(
            "Timeline",
            "timeline.html",
            ("layout.js", "timeline.js"),
            {
                "spec": chart.timeline_spec(blank, view, width=0, gutter=_gutter(kept)),
                "lanes": [{**vars(x), "marks": [vars(mark) for mark in x.marks]} for x in kept],
                "sizes": layout.SIZES,
                "view": view,
                "whole": whole_span(lanes),
                "lastSaid": wall_clock(said),
                "omitted": sum(len(x.marks) for x in lanes) - sum(len(x.marks) for x in kept),
            },
        )

    def _frame_height(self) -> int:
        return min(int(self.to_vega().get("height", -160)) + 280, 820)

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
    if entity is None:
        facts, transitions = list(records.scan(Fact)), list(records.scan(Transition))
    else:
        facts, transitions = _about(records, ontology, entity)
    facts = [fact for fact in facts if _overlaps(fact, since, until)]
    kept = {fact.id for fact in facts}
    changes = [t for t in transitions if t.fact_id in kept and not _is_over(t, since)]
    return Timeline(
        facts=sorted(facts, key=lambda fact: (fact.valid_from, fact.id)),
        transitions=sorted(changes, key=lambda change: (change.at, change.id)),
        events=lookup.events(records, ontology, entity=entity, since=since, until=until),
        entity=entity,
        since=since,
        until=until,
        predicates=ontology.predicates,
    )


def _about(records: Records, ontology: Ontology, name: str) -> tuple[list[Fact], list[Transition]]:
    """An entity's facts, with the values just before and after it: both ends of its arrows."""
    ids = {entity.id for entity in lookup.entities_meant(records, ontology, name)}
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
