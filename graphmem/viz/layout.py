"""Placing a static picture's marks on tracks, so that no label touches another."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from graphmem.viz.lanes import Lane, Mark, Span, by_subject, in_view

Item = dict[str, Any]

# In pixels.
SIZES = {"track": 22, "heading": 26, "padding": 4, "gap": 6, "shortest": 10, "tail": 16}
_TRACK, _HEADING, _PADDING, _GAP, _SHORTEST, _TAIL = SIZES.values()


class Layout(NamedTuple):
    lanes: list[Item]
    marks: list[Item]
    ticks: list[Item]  # what found no room for a label
    height: int


def lay_out(lanes: Sequence[Lane], view: Span, *, width: int, tracks: int) -> Layout:
    rows: list[Item] = []
    marks: list[Item] = []
    ticks: list[Item] = []
    top, subject_id = 0, None
    for lane in by_subject(lanes):
        heading = lane.subject if lane.subject_id != subject_id else ""
        top, subject_id = top + (_HEADING if heading else 0), lane.subject_id
        items = [_measure(mark, view, width) for mark in lane.marks if in_view(mark, view)]
        placed, crowded = _pack(items, tracks * lane.share)
        used = 1 + max((item["track"] for item in placed), default=0)
        marks += [{**item, "y": top + _PADDING + (item["track"] + 0.5) * _TRACK} for item in placed]
        by_pixel = {int(item["x0"]): item for item in reversed(crowded)}
        ticks += [
            {**item, "y": top + _PADDING + (used + 0.5) * _TRACK} for item in by_pixel.values()
        ]
        height = (used + bool(crowded)) * _TRACK + 2 * _PADDING
        more = f"+ {len(crowded):,} more" if crowded else ""
        rows.append({"heading": heading, "title": lane.title, "y": top, "h": height, "more": more})
        top += height
    return Layout(rows, marks, ticks, top)


def _measure(mark: Mark, view: Span, width: int) -> Item:
    """Where a mark and its label go, and the stretch from `left` to `right` that they take."""

    def x(moment: float) -> float:
        return min(max((moment - view[0]) / (view[1] - view[0]) * width, 0), width)

    x0 = min(x(mark.start), width - _SHORTEST)
    x1 = width if mark.end is None else x(mark.fades or mark.end)
    if mark.bar:
        x1 = max(x1, x0 + _SHORTEST)
        left = x0 - _TAIL * mark.no_start
        right = x1 if mark.leads_to is None else max(x1, x(mark.leads_to) + _SHORTEST)
        inset = 2 * _GAP if mark.follows else _GAP  # clear of the arrow's head
        inside = [x0 + inset] if inset + mark.width + _GAP <= x1 - x0 else []
        sides = [right + _GAP, left - _GAP - mark.width]
        choices = inside + (sides if mark.leads_to is None else sides[::-1])
    else:
        left, right = x0 - _GAP, max(x1, x0 + _GAP)
        choices = [x0 + _SHORTEST, x0 - _SHORTEST - mark.width]
    label = next((at for at in choices if 0 <= at <= width - mark.width), x0 + _SHORTEST)
    left, right = min(left, label), max(right, label + mark.width)
    return {**vars(mark), "x0": x0, "x1": x1, "labelX": label, "left": left, "right": right}


def _pack(items: list[Item], tracks: int) -> tuple[list[Item], list[Item]]:
    """Each takes the first track with room, but not the one that its arrow comes from."""
    taken: list[list[Item]] = [[] for _ in range(tracks)]
    placed: dict[str, Item] = {}
    crowded = []
    for item in items:
        origin = placed.get(item["follows"], {}).get("track")
        for track, others in enumerate(taken):
            if track != origin and all(_apart(item, other) for other in others):
                others.append(item)
                placed[item["id"]] = {**item, "track": track}
                break
        else:
            crowded.append(item)
    return list(placed.values()), crowded


def _apart(one: Item, other: Item) -> bool:
    return bool(one["right"] + _GAP <= other["left"] or other["right"] + _GAP <= one["left"])
