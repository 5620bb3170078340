"""Words before a date that narrow or move it: "late", "the last Friday in", "the week before"."""

import re
from datetime import date

from graphmem.dates import periods
from graphmem.dates.periods import Days, between, later, month_of, one_day, shift, weekend_of
from graphmem.dates.vocabulary import AMOUNT, ORDINAL, STEPS, WEEKDAY, WEEKDAYS, amount, number

PART = re.compile(
    r"\b(?:(?P<third>early|mid|late)(?: in)?[ -]|"
    r"(?:the )?(?P<edge>start|beginning|middle|end|rest|remainder|remaining) of |"
    rf"(?:the )?(?P<nth>{ORDINAL}|last|final) (?:(?P<count>{AMOUNT}) )?"
    rf"(?P<piece>(?:business |working )?day|week|weekend|month|quarter|half|{WEEKDAY})s? "
    r"(?:of |in |(?P<bare>(?<=half )|(?<=[a-z]day )))|week (?P<week>[1-5]) of |"
    r"(?:the )?(?P<around>(?:week|weekend) (?:of|commencing|beginning|starting|ending)|w/c) )$"
)
_OFFSET = re.compile(
    rf"\b(?:(?P<within>within |less than )?{STEPS}|"
    rf"the (?P<named>day|night|week|weekend|{WEEKDAY})) "
    r"(?:(?P<side>before|prior to|after|from) |(?P<ago>ago (?:on |from )?)|(?P<on>on |))$"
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
    offset = just_before(_OFFSET) if days.precision == "day" else None
    if offset and _moves(offset, text[start : start + 12]):
        return offset.start(), _moved(offset, days.first)
    return start, days


def _moves(offset: re.Match[str], date_text: str) -> bool:
    """Not in "for two weeks from 3 May", which begins on that day, or "we lost a week today"."""
    before = offset.string[max(0, offset.start() - 12) : offset.start()]
    if offset["side"]:
        return offset["side"] != "from" or not (offset["named"] or before.endswith("for "))
    if offset["named"] or not re.match(rf"(today|tomorrow|yesterday|{WEEKDAY})\b", date_text):
        return False
    is_due = re.search(r"(^|\b(is|s|due|you|back|home|starts) |[.!?] )$", before)
    return bool(offset["ago"] or (is_due and offset["unit"] in ("week", "fortnight")))


def _part(part: re.Match[str], whole: Days, today: date) -> Days | None:
    if part["around"]:
        if whole.precision != "day":
            return None
        first = shift(whole.first, -6 if part["around"] == "week ending" else 0)
        return weekend_of(first) if "weekend" in part[0] else Days(first, shift(first, 6), "week")
    if whole.precision == "day":
        return None
    if part["edge"] in ("rest", "remainder", "remaining"):
        return Days(min(max(whole.first, today), whole.last), whole.last, "days")
    needed = "month" if part["week"] or part[0].endswith("day ") else "year"
    is_bare, rest = part["bare"] is not None, part.string[part.end() : part.end() + 4]
    if is_bare and not (rest.isdigit() or rest in ("this", "next", "last")):
        return None  # "last Friday May 3"
    if (part["week"] or is_bare) and whole.precision != needed:
        return None
    if part["third"] or part["edge"]:
        return periods.third_of(whole, _THIRDS[part["third"] or part["edge"]])
    nth, count = int(number(part["nth"] or part["week"])), int(number(part["count"] or "")) or 1
    piece = _nth_piece(whole, part["piece"] or "week", nth, count)
    return piece if piece.first <= whole.last else None


def _nth_piece(whole: Days, piece: str, nth: int, count: int) -> Days:
    """As in "The second week" or "the first three months" of a period. The 0th is the last."""
    if piece in WEEKDAYS:
        return one_day(periods.nth_weekday(whole, WEEKDAYS[piece], nth))
    if piece == "weekend":
        return weekend_of(periods.nth_weekday(whole, 5, nth))
    if piece.endswith(" day"):
        edge = shift(whole.first, -1) if nth else shift(whole.last, 1)
        return one_day(later(edge, nth or -1, piece))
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
    last = shift(first, size - 1)
    return Days(first, last, "week") if size == 7 else between(first, last)


def _moved(offset: re.Match[str], day: date) -> Days:
    sign = -1 if offset["ago"] or offset["side"] in ("before", "prior to") else 1
    if offset["named"] == "week":
        return between(shift(day, sign), shift(day, 7 * sign))._replace(precision="week")
    if offset["named"] == "weekend":
        return weekend_of(later(day, sign, "sunday" if sign < 0 else "saturday"))
    unit, (least, most) = offset["named"] or offset["unit"], amount(offset)
    least = 0 if offset["within"] else least
    is_loose = least != most or (least % 1 > 0 and unit in ("month", "year"))
    return between(later(day, sign * least, unit), later(day, sign * most, unit), is_loose)
