"""Ranges whose ends share words: "5 to 19 October", "March to June 2021", "2015-2018"."""

import re
from collections.abc import Callable
from datetime import date

from graphmem.dates.absolute import is_amount
from graphmem.dates.periods import Days, calendar_unit, month_of, one_day, year_of
from graphmem.dates.relative import WHICH, steps_of
from graphmem.dates.rule import DIGIT, Rules, Span
from graphmem.dates.vocabulary import DAY, IN_YEAR, LINK, MONTH, MONTHS, YEAR, number
from graphmem.resources import words

RULES = Rules()
_DATED = re.compile(rf"\b{MONTH}\.?,? (?:{DAY},? )?$")  # the first year belongs to a month or a day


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


@RULES.add(
    rf"(?:the )?(?P<a>{DAY}){LINK}(?:the )?(?P<b>{DAY}) (?:of )?(?P<month>{MONTH}){IN_YEAR}", MONTHS
)
@RULES.add(rf"(?P<month>{MONTH})\.? (?P<a>{DAY}){LINK}(?:the )?(?P<b>{DAY}){IN_YEAR}", MONTHS)
def days_of_month(span: Span) -> Days | None:
    month, a, b = MONTHS[span["month"]], int(number(span["a"])), int(number(span["b"]))
    if a >= b or span.follower in (*words("dates", "measures"), "am", "pm", "be"):
        return None
    return _ends(
        span, lambda year: one_day(date(year, month, a)), lambda year: one_day(date(year, month, b))
    )


@RULES.add(
    rf"(?:the )?(?P<a>{DAY}){LINK}(?:the )?(?P<b>{DAY}) (?:of |in )?{WHICH} month", ["month"]
)
def days_of_this_month(span: Span) -> Days | None:
    a, b = int(number(span["a"])), int(number(span["b"]))
    is_dated = span.lead in ("from", "between") and span["b"][-1].isalpha()  # not "3 to 5" sales
    if a >= b or not is_dated or not is_range(span["link"], span.lead):
        return None
    first = calendar_unit("month", span.today, steps_of(span["which"])).first
    return Days(first.replace(day=a), first.replace(day=b), "day")


@RULES.add(rf"(?P<a>{MONTH}){LINK}(?P<b>{MONTH}){IN_YEAR}", MONTHS)
def months(span: Span) -> Days | None:
    if not (span["year"] or span.lead in ("from", "between", "for", "in", "during")):
        return None
    a, b = MONTHS[span["a"]], MONTHS[span["b"]]
    return _ends(span, lambda year: month_of(year, a), lambda year: month_of(year, b))


@RULES.add(rf"(?P<a>{YEAR}){LINK}(?P<b>{YEAR}|\d\d)", [DIGIT])
def years(span: Span) -> Days | None:
    a, b = int(span["a"]), int(span["b"])
    if b < 100:
        if span["link"] != "-" or span.after.startswith("-") or (b - a) % 100 > 15:
            return None
        b += a - a % 100
    if not a <= b < a + 100 or not is_range(span["link"], span.lead) or a % 100 == b % 50 == 0:
        return None
    if is_amount(span, a) or _DATED.search(span.before[-24:]):
        return None
    if span.follower in words("dates", "measures") or span.is_label:
        return None
    return Days(year_of(a).first, year_of(b).last, "year")


def split(whole: Days) -> tuple[Days, Days]:
    """The two ends of what one of these rules read."""
    first, last = whole.first, whole.last
    if whole.precision == "year":
        return year_of(first.year), year_of(last.year)
    if whole.precision == "month":
        return month_of(first.year, first.month), month_of(last.year, last.month)
    return one_day(first), one_day(last)
