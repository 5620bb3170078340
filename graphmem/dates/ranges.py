"""Ranges whose ends share words: "5 to 19 October", "March to June 2021", "2015-2018"."""

from collections.abc import Callable
from datetime import date

from graphmem.dates.absolute import is_amount
from graphmem.dates.figures import DATED
from graphmem.dates.periods import Days, calendar_unit, month_of, one_day, year_of
from graphmem.dates.rule import DIGIT, Rules, Span
from graphmem.dates.vocabulary import DAY, IN_YEAR, LINK, MONTH, MONTHS, YEAR, listed, number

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
@RULES.add(_DAYS, [DIGIT, "between", "from"])
def days_of_month(span: Span) -> Days | None:
    a, b = int(number(span["a"])), int(number(span["b"]))
    if a >= b or span.follower in (*listed("measures"), "am", "pm", "be"):
        return None
    if month := MONTHS.get(span["month"]):
        return _ends(
            span, lambda y: one_day(date(y, month, a)), lambda y: one_day(date(y, month, b))
        )
    # With no month it must show that it is of days: "sales rose from 3 to 5 this month" is not.
    is_ordinal, is_led = span["b"][-1].isalpha(), span.lead in ("from", "between")
    is_counted = span.counts_something and not (span.frame and span.follower == "of")
    is_dated = (span.says_when and span.frame) or (
        is_ordinal and (span.says_when or (is_led and span.frame))
    )
    if is_counted or not is_dated or not is_range(span["link"], span.lead):
        return None
    months = (calendar_unit("month", span.anchor, steps) for steps in (-1, 0, 1))
    return span.choose(
        Days(m.first.replace(day=a), m.first.replace(day=b), "day")
        for m in months
        if b <= m.last.day
    )


@RULES.add(rf"(?P<a>{MONTH}){LINK}(?P<b>{MONTH}){IN_YEAR}", MONTHS)
def months(span: Span) -> Days | None:
    if not (
        span["year"] or span.lead in ("from", "between", "for", "in", "during") or span.says_when
    ):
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
    if is_amount(span, a) or DATED.search(span.before[-24:]):
        return None
    if span.follower in listed("measures") or span.is_label:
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
