"""Words before a date that narrow or move it: "late", "the last Friday in", "the week before"."""

import re
from datetime import date

from graphmem.dates.periods import (
    Days,
    business_day,
    month_of,
    months_later,
    nth_weekday,
    one_day,
    shift,
    third_of,
    weekend_of,
)
from graphmem.dates.vocabulary import (
    AMOUNT,
    LENGTH,
    ORDINAL,
    UNIT_DAYS,
    WEEKDAY,
    WEEKDAYS,
    amount,
    number,
)

PART = re.compile(
    r"\b(?:(?P<third>early|mid|late)(?: in)?[ -]|"
    r"(?:the )?(?P<edge>start|beginning|middle|end|rest|remainder) of |"
    rf"(?:the )?(?P<nth>{ORDINAL}|last|final) (?:(?P<count>{AMOUNT}) )?"
    rf"(?P<piece>(?:business |working )?day|week|weekend|month|quarter|half|{WEEKDAY})s? "
    r"(?:of|in) |(?:the )?(?P<around>week|weekend) (?:of|commencing|beginning|starting) )$"
)
_OFFSET = re.compile(
    rf"\b(?:{LENGTH}|(?P<working>{AMOUNT}) (?:business|working) days?|"
    rf"the (?P<named>day|night|week|weekend|{WEEKDAY})) (?P<side>before|after|from) $"
)
_ON_WEEKDAY = re.compile(rf"\b(?:(?:this|next|last) )?{WEEKDAY}\.?(?:,? \(?|-)$")
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6}
_THIRDS = {"early": 0, "start": 0, "beginning": 0, "mid": 1, "middle": 1, "late": 2, "end": 2}
_REACH = 48


def narrow(text: str, start: int, days: Days, today: date) -> tuple[int, Days]:
    """The date with what is said just before it, and where the longer span starts."""

    def just_before(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(text, max(0, start - _REACH), start)

    is_figure = days.precision == "day" and re.match(r"(?:[a-z]+\W+)?\d", text[start : start + 14])
    if is_figure and (weekday := just_before(_ON_WEEKDAY)):
        start = weekday.start()
    while (part := just_before(PART)) and (narrowed := _part(part, days, today)):
        start, days = part.start(), narrowed
    offset = just_before(_OFFSET)
    if offset and days.precision == "day" and not _is_a_stay(offset):
        return offset.start(), _moved(offset, days)
    return start, days


def _is_a_stay(offset: re.Match[str]) -> bool:
    """As in "For two weeks from 3 May", which begins on that day."""
    is_measured = offset.string.endswith("for ", 0, offset.start())
    return offset["side"] == "from" and (is_measured or bool(offset["named"]))


def _part(part: re.Match[str], whole: Days, today: date) -> Days | None:
    if part["around"]:
        if whole.precision != "day":
            return None
        if part["around"] == "weekend":
            return weekend_of(whole.first)
        return Days(whole.first, shift(whole.first, 6), "week")
    if whole.precision == "day":
        return None
    if part["edge"] in ("rest", "remainder"):
        return Days(min(max(whole.first, today), whole.last), whole.last, "days")
    if not part["nth"]:
        return third_of(whole, _THIRDS[part["third"] or part["edge"]])
    nth, count = int(number(part["nth"])), int(number(part["count"] or "")) or 1
    piece = _nth_piece(whole, part["piece"], nth, count)
    return piece if piece.first <= whole.last else None


def _nth_piece(whole: Days, piece: str, nth: int, count: int) -> Days:
    """As in "The second week" or "the first three months" of a period. The 0th is the last."""
    if piece in WEEKDAYS:
        return one_day(nth_weekday(whole, WEEKDAYS[piece], nth))
    if piece == "weekend":
        return weekend_of(nth_weekday(whole, 5, nth))
    if piece.endswith(" day"):
        edge = shift(whole.first, -1) if nth else shift(whole.last, 1)
        return one_day(business_day(edge, nth or -1))
    if piece == "half" and whole.precision != "year":
        middle = shift(whole.first, (whole.last - whole.first).days // 2)
        first, last = (whole.first, middle) if nth == 1 else (shift(middle, 1), whole.last)
        return Days(first, last, "days")
    if piece in _MONTHS_IN:
        size = _MONTHS_IN[piece] * count
        year = (whole.first if nth else whole.last).year
        month = whole.first.month + size * (nth - 1) if nth else whole.last.month - size + 1
        first, last = month_of(year, month).first, month_of(year, month + size - 1).last
        return Days(first, last, "month" if size == 1 else "season")
    size = count * (7 if piece == "week" else 1)
    first = shift(whole.first, size * (nth - 1)) if nth else shift(whole.last, 1 - size)
    return Days(
        first, shift(first, size - 1), "day" if size == 1 else "week" if size == 7 else "days"
    )


def _moved(offset: re.Match[str], days: Days) -> Days:
    sign, day, named = (-1 if offset["side"] == "before" else 1), days.first, offset["named"]
    if offset["working"]:
        return one_day(business_day(day, sign * (int(number(offset["working"])) or 1)))
    if named in ("day", "night"):
        return one_day(shift(day, sign))
    if named == "week":
        first, last = sorted((shift(day, sign), shift(day, 7 * sign)))
        return Days(first, last, "week")
    if named:
        weekday = WEEKDAYS.get(named, 6 if sign < 0 else 5)
        day = shift(day, sign * ((sign * (weekday - day.weekday())) % 7 or 7))
        return weekend_of(day) if named == "weekend" else one_day(day)
    size, (least, most) = UNIT_DAYS[offset["unit"]], amount(offset)
    if offset["unit"] in ("month", "year") and least == most == int(least):
        return one_day(months_later(day, sign * int(least) * (12 if size > 31 else 1)))
    first, last = sorted(shift(day, sign * count * size) for count in (least, most))
    return Days(first, last, "day" if first == last else "days", first != last or size > 14)
