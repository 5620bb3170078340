"""The calendar of work: quarters, halves, week numbers, business days and "end of month"."""

import re
from datetime import date

from graphmem.dates.periods import (
    Days,
    business_day,
    calendar_unit,
    month_of,
    one_day,
    shift,
    third_of,
    week_of,
    year_of,
)
from graphmem.dates.refine import PART
from graphmem.dates.relative import WHICH, steps_of
from graphmem.dates.rule import DIGIT, Rules, Span
from graphmem.dates.vocabulary import AMOUNT, HOUR_WORD, IN_YEAR, ORDINAL, YEAR, amount, number
from graphmem.resources import words

RULES = Rules()
_WORKING = r"(?:business|working|work)"
_WORKING_CUES = ("business", "working", "work", "workday", "workdays", "workweek")
_UNITS = ("day", "week", "month", "quarter", "year")
_UNIT = rf"(?P<unit>{'|'.join(_UNITS)})"


@RULES.add(rf"(?P<size>[qh])(?P<nth>[1-4])(?:[ -]?(?P<fiscal>fy ?)(?P<short>\d\d|{YEAR}))", [DIGIT])
@RULES.add(rf"(?P<size>[qh])(?P<nth>[1-4]){IN_YEAR}", [DIGIT])
@RULES.add(rf"(?P<nth>[1-4])(?P<size>[qh]) ?(?P<year>{YEAR})", [DIGIT])
@RULES.add(rf"(?P<year>{YEAR})[ /-]?(?P<size>[qh])(?P<nth>[1-4])", [DIGIT])
@RULES.add(rf"(?:the )?(?P<nth>{ORDINAL}) (?P<size>q)uarter{IN_YEAR}", ["quarter"])
@RULES.add(rf"(?P<year>{YEAR}),? (?:the )?(?P<nth>{ORDINAL}) (?P<size>q)uarter", ["quarter"])
def quarter_or_half(span: Span) -> Days | None:
    """A fiscal year is read as the calendar year, and is approximate, since firms differ."""
    nth, months = int(number(span["nth"])), 3 if span["size"] == "q" else 6
    is_led = span.lead in words("dates", "period_leads") or PART.search(span.before[-40:])
    # "Scored in the third quarter" is sport, and "wrap it in H1 tags" is markup.
    is_plain = len(span.match[0]) == 2 and (months == 3 or not span.counts_something)
    if not 0 < nth * months <= 12 or not (span["year"] or span["short"] or (is_led and is_plain)):
        return None

    def in_year(year: int) -> Days:
        first, last = month_of(year, (nth - 1) * months + 1), month_of(year, nth * months)
        return Days(first.first, last.last, "season", bool(span["fiscal"]))

    return in_year(span.full_year(int(span["short"]))) if span["short"] else span.yearly(in_year)


@RULES.add(
    rf"(?:(?P<fiscal>fy|fiscal(?: year)?|financial year)|cy|calendar year) ?'?(?P<n>{YEAR}|\d\d)",
    [DIGIT],
)
def numbered_year(span: Span) -> Days:
    return year_of(span.full_year(int(span["n"])))._replace(approximate=bool(span["fiscal"]))


@RULES.add(rf"(?:the )?(?:(?P<iso>calendar week|cw)|week|wk) ?#?(?P<n>[0-5]?\d){IN_YEAR}", [DIGIT])
@RULES.add(rf"(?P<year>{YEAR})[ -]?w(?:eek )?(?P<n>[0-5]?\d)", [DIGIT])
def week_number(span: Span) -> Days | None:
    """An ISO week. "Week 3 of the course" counts from some other start."""
    if not (span["year"] or span["iso"]) and (
        span.lead not in words("dates", "period_leads")
        or span.counts_something
        or re.search(r"\b(i'm|i am|she's|he's|we're)\b|pregnan", span.before)
    ):
        return None
    return span.yearly(lambda year: week_of(date.fromisocalendar(year, int(span["n"]), 1)))


@RULES.add(
    rf"(?:(?P<side>(?:the )?(?:next|last|past|previous|coming)|within|in) )?"
    rf"(?:(?P<amount>{AMOUNT}) )?(?P<half>){_WORKING} ?days?(?: (?P<tail>ago|from (?:now|today)))?",
    _WORKING_CUES,
)
def business_days(span: Span) -> Days | None:
    """Monday to Friday. Public holidays differ by country and are not skipped."""
    side = span["side"].removeprefix("the ")
    if not (side or span["tail"]) or span.follower == "of":
        return None
    if side in ("in", "within") and (span.tense == "past" or not span["amount"]):
        return None
    sign = -1 if side in ("last", "past", "previous") or span["tail"] == "ago" else 1
    least, most = amount(span.match) if span["amount"] else (1, 1)
    near = least if side == "in" or span["tail"] else 1
    first, last = sorted(business_day(span.today, sign * int(n)) for n in (near, most))
    return Days(first, last, "day" if first == last else "days")


@RULES.add(
    rf"(?:the )?(?P<which>last|past|previous|next|coming|following) (?P<n>\d|{HOUR_WORD}) quarters",
    ["quarters"],
)
def run_of_quarters(span: Span) -> Days:
    sign = steps_of(span["which"])
    first, last = sorted((sign, sign * int(number(span["n"]))))
    start, end = (calendar_unit("quarter", span.today, steps) for steps in (first, last))
    return Days(start.first, end.last, "season")


@RULES.add(rf"{WHICH} {_WORKING} ?week", _WORKING_CUES)
def working_week(span: Span) -> Days:
    monday = calendar_unit("week", span.today, steps_of(span["which"])).first
    return Days(monday, shift(monday, 4), "days")


@RULES.add(r"eo(?P<letter>[dwmqy])|cob|close of business", words("dates", "closings"))
@RULES.add(rf"(?:the )?end of {_UNIT}", ["end"])
@RULES.add(r"(?P<unit>month|quarter|year)[ -]end", ["end"])
def closing(span: Span) -> Days | None:
    """As in "EOD" and "by end of month": the last day, which for a week is its Friday."""
    unit = span["unit"] or next(u for u in _UNITS if u.startswith(span["letter"] or "d"))
    if span.match[0] == "cob" and span.lead not in ("by", "before", "until"):
        return None
    if span.is_habitual or span.counts_something:  # "the year-end report", "EOD Friday"
        return None
    if unit == "day":
        return one_day(span.today)
    last = calendar_unit(unit, span.today, 0).last
    return one_day(max(span.today, shift(last, -2)) if unit == "week" else last)


@RULES.add(rf"the {_UNIT}", _UNITS)
def part_of_this_unit(span: Span) -> Days | None:
    """As in "The end of the month" and "later in the week". The part is cut out afterwards."""
    if span.follower in ("of", "before", "after", "that", "i", "we") or span.is_habitual:
        return None
    if span["unit"] == "day":  # "at the end of the day" is an idiom
        is_deadline = re.search(r"\b(by|before|until) (the )?end of $", span.before)
        return one_day(span.today) if is_deadline else None
    whole = calendar_unit(span["unit"], span.today, 0)
    if span.before.endswith("earlier in "):
        return Days(whole.first, max(whole.first, shift(span.today, -1)), "days", True)
    if span.before.endswith("later in "):
        return Days(min(shift(span.today, 1), whole.last), whole.last, "days", True)
    if not (part := PART.search(span.before[-40:])):
        return None
    if span.tense == "past" and part["edge"] == "end" and third_of(whole, 2).first > span.today:
        return calendar_unit(span["unit"], span.today, -1)
    return whole


@RULES.add(rf"{_UNIT}[ -]to[ -]date|(?P<letter>[mqy])td", ["date", "mtd", "qtd", "ytd"])
def to_date(span: Span) -> Days:
    unit = span["unit"] or next(u for u in _UNITS if u.startswith(span["letter"]))
    return Days(calendar_unit(unit, span.today, 0).first, span.today, "days")
