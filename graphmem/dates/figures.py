"""Dates in figures, as forms and programs write them: "2024-03-15", "15/3/24", "15-Mar-24"."""

import re
from datetime import date, timedelta

from graphmem.dates.periods import Days, month_of, one_day
from graphmem.dates.rule import DIGIT, FOUR_DIGITS, NEAR_DAYS, Rules, Span
from graphmem.dates.vocabulary import DATED, MONTH, MONTHS, WEEKDAY, WEEKDAYS, YEAR

RULES = Rules()
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_MONTH = rf"(?P<month>{MONTH})"
_MARK = r"(?: ?[-/.] ?| )?"
_A_AND_B = r"(?P<a>[0-3]?\d)(?P<mark> ?[-/.\\] ?| )(?P<b>[0-3]?\d)"


@RULES.add(
    rf"(?P<year>{YEAR})(?P<mark> ?[-/._\\] ?| )(?P<month>[01]?\d)(?P=mark){_DAY}"
    r"(?:t\d\d:\d\d[\d:.]*(?:z|[+-]\d\d:?\d\d)?)?",
    [FOUR_DIGITS],
)
@RULES.add(r"(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)", [FOUR_DIGITS])
@RULES.add(rf"(?P<year>{YEAR}),?{_MARK}{_MONTH}{_MARK}{_DAY}", MONTHS)
@RULES.add(rf"(?P<year>{YEAR})(?:[-/.]|,? ){_DAY}[-/. ]{_MONTH}(?!,? \d)", MONTHS)
@RULES.add(rf"{_DAY}[-/.]?{_MONTH}[-/.]?(?P<year>{YEAR}|\d\d)", MONTHS)
@RULES.add(rf"{_MONTH}[-/.]{_DAY}[-/.](?P<year>{YEAR}|\d\d)", MONTHS)
@RULES.add(r"(?P<year>(?:19|20)\d\d)[-/](?P<month>0\d|1[0-2])(?!-)", [FOUR_DIGITS])
@RULES.add(r"(?P<month>0?[1-9]|1[0-2])[-/](?P<year>(?:19|20)\d\d)(?!-)", [FOUR_DIGITS])
@RULES.add(rf"(?P<year>{YEAR})(?:[-/ ]|, (?=\w+(?! ?\w))){_MONTH}(?!,? \d)", MONTHS)
@RULES.add(rf"{_MONTH}\.?(?P<year>{YEAR})", MONTHS)
def unambiguous(span: Span) -> Days | None:
    is_verb = span["month"] in ("may", "march") and not (span["day"] or span.capitalised("month"))
    is_taken = span.match[0].startswith((f"{span['year']} ", f"{span['year']},")) and span.follows(
        DATED
    )
    if span.is_label or is_verb or is_taken:  # "May 2019, 7 June"
        return None
    year, month = span.full_year(int(span["year"])), MONTHS.get(span["month"]) or int(span["month"])
    first = date(year, month, int(span["day"] or 1))
    return one_day(first) if span["day"] else month_of(year, month)


@RULES.add(rf"{_A_AND_B}(?P=mark)(?P<year>{YEAR}|\d\d)", [DIGIT])
def year_last(span: Span) -> Days | None:
    is_dated = len(span["year"]) == 4 or span["mark"] == "/" or span.lead == "on" or span.says_when
    if span.is_label or not is_dated:
        return None  # "3.11.12" is a version
    return span.yearly(lambda year: _day(span, year))


@RULES.add(rf"(?:(?P<weekday>{WEEKDAY}),? \(?)?{_A_AND_B}", [DIGIT])
def without_year(span: Span) -> Days | None:
    """As in "On 3/15" and "Friday 15.3", but not "3/4 cup" or "by 1/2"."""
    a, b, mark = int(span["a"]), int(span["b"]), span["mark"]
    is_dotted = mark == "." and span["weekday"] and len(span["b"]) == 1  # "9.30" is an hour
    is_dashed = mark == "-" and span.lead == "on" and span.says_when and not span["weekday"]
    if not (mark == "/" or is_dotted or is_dashed) or (a, b) == (24, 7):
        return None
    is_led = span.follows(r"(on|on the|since|until|due) ") or span.says_when
    in_range = span.follows(r"\d+/\d+ ?(-|to) ?") or re.match(r" ?(-|to) ?\d\d?/\d", span.after)
    is_weakly_led = in_range or span.lead in ("by", "from", "before", "after", "for", "back")
    may_be_fraction = a < b <= 10 or b in (5, 10, 16, 20)  # or a score: "7/10"
    is_dated = is_led or (is_weakly_led and not may_be_fraction)
    if not span["weekday"] and (span.counts_something or not is_dated):
        return None
    return span.yearly(lambda year: _day(span, year), slack=NEAR_DAYS)


def _day(span: Span, year: int) -> Days:
    """The numbers or a weekday decide. Else the month is first, except east of Greenwich."""
    a, b = int(span["a"]), int(span["b"])
    is_eastern = span["mark"] == "." or (span.said_at.utcoffset() or timedelta()) > timedelta()
    orders = [(b, a), (a, b)] if is_eastern else [(a, b), (b, a)]
    days = [date(year, month, day) for month, day in orders if month <= 12] or [date(year, a, b)]
    weekday = WEEKDAYS.get(span["weekday"])
    return one_day(min(days, key=lambda day: day.weekday() != weekday))
