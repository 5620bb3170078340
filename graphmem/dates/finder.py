"""Run the rules over a text, keep the longest readings, and join them into ranges."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from graphmem.dates import absolute, business, clock, counted, figures, ranges, relative
from graphmem.dates.periods import Days, calendar_unit
from graphmem.dates.refine import narrow
from graphmem.dates.rule import DIGIT, FOUR_DIGITS, Relation, Rule, Span, Tense, TimeExpression
from graphmem.dates.titles import without_titles
from graphmem.dates.vocabulary import LINK, YEAR, fold
from graphmem.model.time import Period

_RULES = [  # the first wins a tie
    rule
    for module in (figures, ranges, absolute, relative, counted, business, clock)
    for rule in module.RULES
]
_CUES = {cue for rule in _RULES for cue in rule.cues}
_CUED = {cue: [n for n, rule in enumerate(_RULES) if cue in rule.cues] for cue in _CUES}
_CUED[FOUR_DIGITS] += _CUED[DIGIT]
_TOKEN = re.compile(r"[a-z]+|[0-9]+")
_REACH = 64  # no span runs further than this from its cue
_RELATION = re.compile(
    r"\b(?:(?P<since>since|as of|as from|starting(?: from| on| in)?|effective)|"
    r"(?P<until>until|till|til|up to|through)|(?P<before>before|prior to|earlier than|pre)|"
    r"(?P<by>by|not? later than)|(?P<after>after|later than|post(?=-)))[ -]"
    r"(?:about |around |back in )?$"
)
_RECURRING = ("day", "month", "season", "holiday", "size", "b")  # groups that a frame can place
_BEFORE_FRAME = (" ", ", ", " of ", " in ", ", in ")
_AFTER_FRAME = ("'s ", " ", ", ", " in ", " on ", ", on ", " from ")
_LINK = re.compile(rf",?{LINK}")
_CHANGE = re.compile(r"\b(?:moved|pushed|changed|rescheduled|postponed|shifted|extended)\b[^.!?]*$")
_STATED = re.compile(
    r"(?:today is|today's date is|today's date:|today's|the date is|the date today is|"
    r"current date(?: is|:)|^date:|it is now|it's now|today,) +",
    re.MULTILINE,
)


def find_times(text: str, said_at: datetime, *, tense: Tense | None = None) -> list[TimeExpression]:
    """The dates of a text in order, none overlapping. Without `tense`, nearby verbs give it."""
    if said_at.tzinfo is None:
        said_at = said_at.replace(tzinfo=UTC)
    folded = fold(without_titles(text))
    spans = [(rule, Span(match, text, said_at, tense)) for rule, match in _matches(folded)]
    readings = _readings(pair for pair in spans if pair[0].kind != "lone")
    readings += _readings(_framed(spans, readings, folded))
    found: list[TimeExpression] = []
    for reading in _longest(readings or _readings(p for p in spans if p[0].kind == "lone")):
        if found and (joined := _join(found[-1], reading, text, folded)):
            found[-1] = joined
        else:
            found.append(reading)
    return found


def stated_date(text: str) -> date | None:
    """The day that a text says it is: "Today is 15 March 2024". It must give the year."""
    for cue in _STATED.finditer(fold(text)):
        rest = text[cue.end() : cue.end() + _REACH]
        for found in find_times(rest, datetime(2020, 1, 1, tzinfo=UTC))[:1]:
            if found.start == 0 and not found.relative and found.period.days == 1:
                return found.period.first
    return None


def _matches(folded: str) -> Iterator[tuple[Rule, re.Match[str]]]:
    """Each rule's matches. A pattern runs only around its cue words, which is what is fast."""
    windows: dict[int, list[list[int]]] = {}
    for token in _TOKEN.finditer(folded):
        cue = token[0] if token[0] >= "a" else DIGIT if len(token[0]) < 4 else FOUR_DIGITS
        for index in _CUED.get(cue, ()):
            near = windows.setdefault(index, [])
            if near and token.start() - _REACH <= near[-1][1]:
                near[-1][1] = token.end() + _REACH
            else:
                near.append([max(0, token.start() - _REACH), token.end() + _REACH])
    for index in sorted(windows):
        for start, end in windows[index]:
            for match in _RULES[index].pattern.finditer(folded, start, end):
                if match.end() < end:  # else the window cut a word short
                    yield _RULES[index], match


def _framed(
    spans: list[tuple[Rule, Span]], readings: list[TimeExpression], folded: str
) -> Iterator[tuple[Rule, Span]]:
    """Each recurring date again, inside the period beside it: "Friday next week"."""
    ends: dict[int, TimeExpression] = {}
    starts: dict[int, TimeExpression] = {}
    for f in (r for r in _longest(readings) if r.period.days > 1 and not r.until):
        ends |= {f.start - len(g): f for g in _BEFORE_FRAME if folded.endswith(g, 0, f.start)}
        starts |= {f.end + len(g): f for g in _AFTER_FRAME if folded.startswith(g, f.end)}
    for rule, span in spans:
        frame = ends.get(span.match.end()) or starts.get(span.match.start())
        if frame and any(span[g] for g in _RECURRING) and not (span["which"] or span["year"]):
            yield rule, replace(span, frame=frame)


def _readings(spans: Iterable[tuple[Rule, Span]]) -> list[TimeExpression]:
    found = []
    for rule, span in spans:
        with suppress(ValueError, OverflowError):  # 31 June, or a year off the calendar
            if reading := rule.read(span):
                found.append(_expression(reading, span, "since" if rule.kind == "since" else "at"))
    return found


def _expression(reading: Days | Period, span: Span, relation: Relation) -> TimeExpression:
    folded, (start, end), zone = span.match.string, span.match.span(), span.said_at.tzinfo
    if span.frame:
        start, end = min(start, span.frame.start), max(end, span.frame.end)

    def as_period(days: Days) -> Period:
        return Period.of_days(*days[:2], zone, days.precision, approximate=days.approximate)

    until = None
    if isinstance(reading, Period):
        period = reading
    elif span["link"]:
        period, until = (as_period(calendar_unit(reading.precision, d, 0)) for d in reading[:2])
    else:
        start, reading = narrow(folded, start, reading, span.today)
        period = as_period(reading)
        if reading.precision == "day" and (hour := clock.clock_beside(folded, start, end)):
            start, end = hour[:2]
            period = Period.instant(datetime.combine(reading.first, hour[2], zone))
    if not until and (lead := _RELATION.search(folded, max(0, start - 30), start)):
        relation = lead.lastgroup  # type: ignore[assignment]
    has_year = re.search(rf"{YEAR}|'\d\d|\d[-/.]\w+[-/.]\d|fy ?\d", folded[start:end])
    return TimeExpression(
        start, end, span.original[start:end], period, relation, until, relative=not has_year
    )


def _longest(readings: list[TimeExpression]) -> list[TimeExpression]:
    taken: set[int] = set()
    kept = []
    for reading in sorted(readings, key=lambda r: r.start - r.end):
        if taken.isdisjoint(range(reading.start, reading.end)):
            taken.update(range(reading.start, reading.end))
            kept.append(reading)
    return sorted(kept, key=lambda r: r.start)


def _join(a: TimeExpression, b: TimeExpression, text: str, folded: str) -> TimeExpression | None:
    """As in "From A to B" as one expression. "Moved from A to B" is two dates."""
    link = _LINK.fullmatch(folded, a.end, b.start)
    if not link or a.until or b.until:
        return None
    before = folded[max(0, a.start - 80) : a.start]
    if not ranges.is_range(link["link"], (before.split() or [""])[-1]):
        return None
    if link["link"] == " to " and _CHANGE.search(before):
        return None
    with suppress(ValueError, OverflowError):
        first, last = _in_order(a, b)
        if first.start <= last.start:
            return replace(
                a, end=b.end, text=text[a.start : b.end], period=first, until=last, relation="at"
            )
    return None


def _in_order(a: TimeExpression, b: TimeExpression) -> tuple[Period, Period]:
    """An end with no year takes it from the other, and a weekday takes its week."""
    first, last = a.period, b.period
    years = last.first.year - first.first.year
    if re.search(r"(?i)day$", a.text) and re.search(r"(?i)day$", b.text):
        if first.start > last.start and a.text.lower().startswith(("next", "this")):
            last = _moved(last, weeks=1)
        elif first.start > last.start:
            first = _moved(first, weeks=-1)
    elif a.relative and (not b.relative or first.start > last.start):
        first = _moved(first, years - (_moved(first, years).start > last.start))
    elif b.relative and not a.relative and re.search(r"\d", b.text) and last.days == 1:
        last = _moved(last, (_moved(last, -years).start < first.start) - years)
    return first, last


def _moved(period: Period, years: int = 0, weeks: int = 0) -> Period:
    step = timedelta(weeks=weeks)
    start, end = (at.replace(year=at.year + years) + step for at in (period.start, period.end))
    return period.model_copy(update={"start": start, "end": end})
