"""Words beside a date that narrow or move it: "late", "the week before", "at 9am"."""

import re
from datetime import time

from graphmem.dates.periods import Days, month_of, one_day, shift, third_of, weekend_of
from graphmem.dates.vocabulary import LENGTH, UNIT_DAYS, WEEKDAY, WEEKDAYS, amount, number

_PART = re.compile(
    r"\b(?:(?P<third>early|mid|late)(?: in)?[ -]|"
    r"(?:the )?(?P<edge>start|beginning|middle|end) of |"
    r"(?:the )?(?P<nth>first|second|third|fourth|last|final) "
    r"(?P<piece>day|week|weekend|half) (?:of|in) |"
    r"the (?P<around>week|weekend) of )$"
)
_OFFSET = re.compile(
    rf"\b(?:{LENGTH}|the (?P<named>day|night|week|weekend|{WEEKDAY})) (?P<side>before|after) $"
)
_CLOCK = (
    r"(?:(?P<hour>[01]?\d)(?:[:.](?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\b|"
    r"(?P<hour24>[01]?\d|2[0-3]):(?P<minute24>[0-5]\d)\b|(?P<noon>noon|midday)\b)"
)
_CLOCK_AFTER = re.compile(rf",? (?:at |around |@ ?)?{_CLOCK}")
_CLOCK_BEFORE = re.compile(rf"\b{_CLOCK},? (?:on )?$")
_THIRDS = {"early": 0, "start": 0, "beginning": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}
_REACH = 40


def narrow(text: str, start: int, days: Days) -> tuple[int, Days]:
    """The date with what is said just before it, and where the longer span starts."""
    if (part := _PART.search(text, max(0, start - _REACH), start)) and (
        narrowed := _part(part, days)
    ):
        start, days = part.start(), narrowed
    offset = _OFFSET.search(text, max(0, start - _REACH), start)
    if offset and days.precision == "day":
        return offset.start(), _moved(offset, days)
    return start, days


def _part(part: re.Match[str], whole: Days) -> Days | None:
    if part["around"]:
        if whole.precision != "day":
            return None
        if part["around"] == "weekend":
            return weekend_of(whole.first)
        return Days(whole.first, shift(whole.first, 6), "week")
    if whole.precision == "day":
        return None
    if not part["nth"]:
        return third_of(whole, _THIRDS[part["third"] or part["edge"]])
    nth = int(number(part["nth"]))  # 0 for the last
    if part["piece"] == "day":
        return one_day(shift(whole.first, nth - 1) if nth else whole.last)
    if part["piece"] == "half":
        middle = shift(whole.first, (whole.last - whole.first).days // 2)
        if whole.precision == "year":
            middle = month_of(whole.first.year, 6).last
        first, last = (whole.first, middle) if nth == 1 else (shift(middle, 1), whole.last)
        return Days(first, last, "season" if whole.precision == "year" else "days")
    first = shift(whole.first, 7 * (nth - 1)) if nth else shift(whole.last, -6)
    if part["piece"] == "weekend":
        return weekend_of(shift(first, first.weekday() == 6))
    return Days(first, shift(first, 6), "week")


def _moved(offset: re.Match[str], days: Days) -> Days:
    sign, day, named = (-1 if offset["side"] == "before" else 1), days.first, offset["named"]
    if named in ("day", "night"):
        return one_day(shift(day, sign))
    if named == "week":
        first, last = sorted((shift(day, sign), shift(day, 7 * sign)))
        return Days(first, last, "week")
    if named:
        weekday = WEEKDAYS.get(named, 6 if sign < 0 else 5)
        day = shift(day, sign * ((sign * (weekday - day.weekday())) % 7 or 7))
        return weekend_of(day) if named == "weekend" else one_day(day)
    size = UNIT_DAYS[offset["unit"]]
    first, last = sorted(shift(day, sign * count * size) for count in amount(offset))
    return Days(first, last, "day" if first == last else "days", first != last or size > 14)


def clock_beside(text: str, start: int, end: int) -> tuple[int, int, time] | None:
    """A time of day next to a date, and the span of the two together."""
    found = _CLOCK_AFTER.match(text, end) or _CLOCK_BEFORE.search(
        text, max(0, start - _REACH), start
    )
    if not found:
        return None
    if found["noon"]:
        clock = time(12)
    elif found["hour24"]:
        clock = time(int(found["hour24"]), int(found["minute24"]))
    else:
        clock = time(
            int(found["hour"]) % 12 + 12 * (found["half"] == "p"), int(found["minute"] or 0)
        )
    return min(start, found.start()), max(end, found.end()), clock
