"""Dates in figures, as forms and programs write them: "2024-03-15", "15/3/24", "15-Mar-24"."""

import re
from datetime import date

from graphmem.dates.periods import Days, month_of, one_day
from graphmem.dates.rule import DIGIT, NEAR_DAYS, Rules, Span
from graphmem.dates.vocabulary import MONTH, MONTHS, WEEKDAY, YEAR, listed

RULES = Rules()
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?"
_MONTH = rf"(?P<month>{MONTH})"
_MARK = r"(?: ?[-/.] ?| )?"
_A_AND_B = r"(?P<a>[0-3]?\d)(?P<mark> ?[-/.\\] ?| )(?P<b>[0-3]?\d)"
DATED = re.compile(rf"\b{MONTH}\.?,? (?:\d\d?\w*,? )?$")  # a year after it is its own


@RULES.add(
    rf"(?P<year>{YEAR})(?P<mark> ?[-/._\\] ?| )(?P<month>[01]?\d)(?P=mark){_DAY}"
    r"(?:t\d\d:\d\d[\d:.]*(?:z|[+-]\d\d:?\d\d)?)?",
    [DIGIT],
)
@RULES.add(r"(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)", [DIGIT])
@RULES.add(rf"(?P<year>{YEAR}),?{_MARK}{_MONTH}{_MARK}{_DAY}", MONTHS)
@RULES.add(rf"(?P<year>{YEAR})(?:[-/.]|,? ){_DAY}[-/. ]{_MONTH}(?!,? \d)", MONTHS)
@RULES.add(rf"{_DAY}[-/.]?{_MONTH}[-/.]?(?P<year>{YEAR}|\d\d)", MONTHS)
@RULES.add(rf"{_MONTH}[-/.]{_DAY}[-/.](?P<year>{YEAR}|\d\d)", MONTHS)
def unambiguous(span: Span) -> Days | None:
    if span.is_label or DATED.search(span.before[-16:]):  # "May 2019, 7 June"
        return None
    month = MONTHS.get(span["month"]) or int(span["month"])
    return one_day(date(span.full_year(int(span["year"])), month, int(span["day"])))


@RULES.add(rf"{_A_AND_B}(?P=mark)(?P<year>{YEAR}|\d\d)", [DIGIT])
def year_last(span: Span) -> Days | None:
    is_padded = len(span.match[0]) == 8 and span["mark"] != " " and not span.counts_something
    is_dated = len(span["year"]) == 4 or span["mark"] == "/" or span.lead == "on" or span.says_when
    if span.is_label or not (is_dated or (is_padded and span.lead in listed("day_leads"))):
        return None  # "3.11.12" is a version
    return one_day(date(span.full_year(int(span["year"])), *_month_and_day(span)))


@RULES.add(_A_AND_B, [DIGIT])
def without_year(span: Span) -> Days | None:
    """As in "On 3/15" and "Friday 15.3", but not "3/4 cup" or "by 1/2"."""
    a, b = int(span["a"]), int(span["b"])
    on_weekday = re.search(rf"\b{WEEKDAY},? \(?$", span.before[-16:])
    is_dotted = span["mark"] == "." and on_weekday and len(span["b"]) == 1  # "9.30" is an hour
    is_dashed = span["mark"] == "-" and span.lead == "on" and span.says_when
    if not (span["mark"] == "/" or is_dotted or is_dashed) or (a, b) == (24, 7):
        return None
    in_range = re.search(r"\d/\d\d? ?(-|to) ?@|@ ?(-|to) ?\d\d?/\d", f"{span.before}@{span.after}")
    is_led = span.lead in ("on", "since", "until", "due") or span.before.endswith("on the ")
    is_led = is_led or span.says_when
    may_be_fraction = a < b <= 10 or b in (5, 10, 16, 20)  # or a score: "7/10"
    is_weakly_led = in_range or span.lead in ("by", "from", "before", "after", "for", "back")
    is_weakly_led = is_weakly_led or span.tense == "future"
    is_dated = is_led or (is_weakly_led and not may_be_fraction)
    if not on_weekday and (span.counts_something or not is_dated):
        return None
    return span.yearly(lambda year: one_day(date(year, *_month_and_day(span))), slack=NEAR_DAYS)


@RULES.add(r"(?P<year>(?:19|20)\d\d)[-/](?P<month>0\d|1[0-2])(?!-)", [DIGIT])
@RULES.add(r"(?P<month>[01]?\d)[-/](?P<year>(?:19|20)\d\d)(?!-)", [DIGIT])
@RULES.add(rf"(?P<year>{YEAR})(?:[-/]|,? ){_MONTH}(?!,? \d)", MONTHS)
@RULES.add(rf"{_MONTH}\.?(?P<year>{YEAR})", MONTHS)
def month_and_year(span: Span) -> Days | None:
    month = MONTHS.get(span["month"]) or int(span["month"])
    is_verb = span["month"] in ("may", "march") and not span.capitalised("month")
    is_next_clause = "," in span.match[0] and (span.follower or DATED.search(span.before[-16:]))
    if span.is_label or is_verb or is_next_clause or not 1 <= month <= 12:
        return None
    return month_of(int(span["year"]), month)


def _month_and_day(span: Span) -> tuple[int, int]:
    """The numbers decide where they can. Else the month is first, except east of Greenwich."""
    a, b = int(span["a"]), int(span["b"])
    offset = span.said_at.utcoffset()
    is_eastern = span["mark"] == "." or (offset is not None and offset.total_seconds() > 0)
    return (b, a) if a > 12 or (b <= 12 and is_eastern) else (a, b)
