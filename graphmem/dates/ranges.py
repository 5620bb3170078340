"""Ranges whose ends share words: "5 to 19 October", "March to June 2021", "2015-2018"."""

from collections.abc import Callable
from datetime import date

from graphmem.dates.absolute import is_amount
from graphmem.dates.periods import Days, calendar_unit, month_of, one_day, year_of
from graphmem.dates.rule import DIGIT, FOUR_DIGITS, Rules, Span
from graphmem.dates.vocabulary import DATED, DAY, IN_YEAR, LINK, MONTH, MONTHS, YEAR, listed, number

RULES = Rules()
_DAYS = rf"(?:the )?(?P<a>{DAY}){LINK}(?:the )?(?P<b>{DAY})"


def is_range(link: str, lead: str) -> bool:
    return link.strip() != "and" or lead == "between"


def _ends(span: Span, start: Callable[[int], Days], end: Callable[[int], Days]) -> Days | None:
    """From the start to the end. The precision is that of each end."""
    if not is_range(span["link"], span.lead):
        return None

    def whole(year: int) -> Days:
        first, last = start(year), end(year)
        if first.first > last.first:
            first = start(year - 1)
        return Days(first.first, last.last, first.precision)

    return span.yearly(whole)


@RULES.add(rf"{_DAYS} (?:of )?(?P<month>{MONTH}){IN_YEAR}", MONTHS)
@RULES.add(rf"(?P<month>{MONTH})\.? {_DAYS}{IN_YEAR}", MONTHS)
def days_of_month(span: Span) -> Days | None:
    a, b = int(number(span["a"])), int(number(span["b"]))
    if a >= b or span.follower in (*listed("measures"), "am", "pm", "be"):
        return None
    month = MONTHS[span["month"]]
    return _ends(span, lambda y: one_day(date(y, month, a)), lambda y: one_day(date(y, month, b)))


@RULES.add(_DAYS, [DIGIT, "month"])
def days_alone(span: Span) -> Days | None:
    """As in "I'm away 18th-22nd", but not "sales rose from 3 to 5 this month"."""
    a, b = int(number(span["a"])), int(number(span["b"]))
    is_led = span.says_when or (span.frame and span.lead in ("from", "between"))
    is_dated = is_led if span["b"][-1].isalpha() else span.frame and span.says_when
    if a >= b or not is_dated or not is_range(span["link"], span.lead):
        return None
    months = [calendar_unit("month", span.anchor, steps).last for steps in (-1, 0, 1)]
    return span.choose(
        Days(m.replace(day=a), m.replace(day=b), "day") for m in months if b <= m.day
    )


@RULES.add(rf"(?P<a>{MONTH}){LINK}(?P<b>{MONTH}){IN_YEAR}", MONTHS)
def months(span: Span) -> Days | None:
    if not (span["year"] or span.follows("(from|between|for|in|during) ") or span.says_when):
        return None
    a, b = MONTHS[span["a"]], MONTHS[span["b"]]
    return _ends(span, lambda year: month_of(year, a), lambda year: month_of(year, b))


@RULES.add(rf"(?P<a>{YEAR}){LINK}(?P<b>{YEAR}|\d\d)", [FOUR_DIGITS])
def years(span: Span) -> Days | None:
    a, b = int(span["a"]), int(span["b"])
    if b < 100:
        if span["link"] != "-" or span.after.startswith("-") or (b - a) % 100 > 15:
            return None
        b += a - a % 100
    if span.follows(DATED):
        return None
    if not a <= b < a + 100 or not is_range(span["link"], span.lead) or a % 100 == b % 50 == 0:
        return None
    if is_amount(span, a) or span.is_label or span.follower in listed("measures"):
        return None
    return Days(year_of(a).first, year_of(b).last, "year")
