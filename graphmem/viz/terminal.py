"""The timeline as lines of text."""

import calendar
import re
import shutil
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from graphmem.viz.lanes import DAY, Lane, Mark, Span, by_subject, day_at, in_view

_KEY = "█ true  ░ uncertain  ▶ still true  ↳ transition  ● event  ○ undated  ◇ plan  × not so"
_KEY += "  (?) doubtful"
_GLYPHS = {"event": "●", "undated": "○", "plan": "◇", "void": "×", "held": "█", "disputed": "?"}
_LINES, _FEWEST_LINES = 60, 5  # in all, and for one lane
_LABEL_WIDTH, _DATES_WIDTH = 34, 36
_MONTH = re.compile("|".join(calendar.month_name[1:]))


def draw(lanes: Sequence[Lane], view: Span) -> str:
    width = min(max(shutil.get_terminal_size().columns - _LABEL_WIDTH - _DATES_WIDTH, 22), 70)
    first, last = (day_at(moment).isoformat() for moment in view)
    lines = [" " * (_LABEL_WIDTH + 1) + first + last.rjust(width - len(first))]
    most = _lines_each([len(lane.marks) for lane in lanes])
    for lane in by_subject(lanes):
        marks = [mark for mark in lane.marks if in_view(mark, view)]
        lines.append(f"{lane.subject}: {lane.title}")
        for mark in sorted(marks[:most], key=lambda mark: mark.start):
            label = _fit(f"  {'↳ ' if mark.follows else ''}{mark.label}")
            dates = _MONTH.sub(lambda month: month[0][:3], mark.tip[1])
            lines.append(f"{label} {_strip(mark, view, width)} {dates}")
        if len(marks) > most:
            lines.append(f"  + {len(marks) - most:,} more")
    return "\n".join((*lines, "", _KEY))


def _lines_each(sizes: Sequence[int]) -> int:
    """The long lanes share the lines that the short ones leave."""
    limits = range(_LINES, _FEWEST_LINES, -1)
    return next((n for n in limits if sum(min(size, n) for size in sizes) <= _LINES), _FEWEST_LINES)


def _fit(label: str) -> str:
    if cell_len(label) > _LABEL_WIDTH:
        return set_cell_size(label, _LABEL_WIDTH - 1) + "…"
    return set_cell_size(label, _LABEL_WIDTH)


def _strip(mark: Mark, view: Span, width: int) -> str:
    def cell(moment: float | None) -> int:
        share = 1 if moment is None else (moment - view[0]) / (view[1] - view[0])
        return min(max(int(share * width), 0), width - 1)

    cells = ["·"] * width
    for n in range(cell(mark.start), cell(mark.fades or mark.end) + 1):
        is_sure = mark.sure and cell(mark.sure[0]) <= n <= cell(mark.sure[1])
        cells[n] = _GLYPHS[mark.look] if is_sure else "░"
    if not mark.bar:
        if mark.end is not None and mark.end - mark.start <= DAY:
            cells = ["·"] * width
        cells[cell(mark.start)] = _GLYPHS[mark.look]
    elif mark.end is None:
        cells[-1] = "▶"
    return "".join(cells)
