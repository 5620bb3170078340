"""The calendar of work: quarters, halves, week numbers and "end of month"."""

import re
from datetime import date

from graphmem.dates import periods
from graphmem.dates.periods import Days, between, calendar_unit, month_of, one_day, shift, third_of
from graphmem.dates.rule import Rules, Span
from graphmem.dates.vocabulary import IN_YEAR, ORDINAL, YEAR, any_of, listed, number

RULES = Rules()
_UNITS = ("day", "week", "month", "quarter", "year")
_UNIT = rf"(?P<unit>{'|'.join(_UNITS)})"
_FISCAL = r"fy|fiscal(?: year)?|financial year"
_REPORTED_IN = any_of(listed("reported")) + " (?:in|for|of) "
_YEAR_CUES = ("fy", "cy", "fiscal", "financial", "calendar")
_WEEKS = ("week", "wk", "cw", "w")
_QUARTER = r"(?P<size>[qh])(?P<nth>[1-4])"


@RULES.add(rf"{_QUARTER}[ -]?(?P<fiscal>fy ?)(?P<year>\d\d|{YEAR})", ["q", "h"])
@RULES.add(rf"{_QUARTER}{IN_YEAR}", ["q", "h"])
@RULES.add(rf"(?P<nth>[1-4])(?P<size>[qh]) ?(?P<year>{YEAR}|(?<=q)\d\d)", ["q", "h"])
@RULES.add(rf"(?P<year>{YEAR})[ /-]?{_QUARTER}", ["q", "h"])
@RULES.add(rf"(?:the )?(?P<nth>{ORDINAL}) (?P<size>q)uarter{IN_YEAR}", ["quarter"])
@RULES.add(rf"(?P<year>{YEAR}),? (?:the )?(?P<nth>{ORDINAL}) (?P<size>q)uarter", ["quarter"])
def quarter_or_half(span: Span) -> Days | None:
    """A fiscal year is read as the calendar year, and is approximate, since firms differ."""
    nth, months = int(number(span["nth"])), 3 if span["size"] == "q" else 6
    # "Scored in the third quarter" is sport, and "wrap it in H1 tags" is markup.
    is_plain = len(span.match[0]) == 2 and (months == 3 or not span.counts_something)
    is_led = is_plain and (span.lead in listed("period_leads") or span.is_part)
    is_reported = span.follower in listed("reported") or span.follows(_REPORTED_IN)
    if not 0 < nth * months <= 12 or not (span["year"] or span.frame or is_reported or is_led):
        return None

    def in_year(year: int) -> Days:
        first, last = month_of(year, (nth - 1) * months + 1), month_of(year, nth * months)
        return Days(first.first, last.last, "season", bool(span["fiscal"]))

    return span.yearly(in_year)


@RULES.add(rf"(?:(?P<fiscal>{_FISCAL})|cy|calendar year) ?'?(?P<year>{YEAR}|\d\d)", _YEAR_CUES)
def numbered_year(span: Span) -> Days | None:
    year = periods.year_of(span.full_year(int(span["year"])))
    return year._replace(approximate=bool(span["fiscal"]))


@RULES.add(rf"(?:the )?(?:(?P<iso>calendar week|cw)|week|wk) ?#?(?P<n>[0-5]?\d){IN_YEAR}", _WEEKS)
@RULES.add(rf"(?P<year>{YEAR})[ -]?w(?:eek )?(?P<n>[0-5]?\d)", _WEEKS)
def week_number(span: Span) -> Days | None:
    """An ISO week. "Week 3 of the course" counts from some other start."""
    is_led = (span.lead in listed("period_leads") or span.says_when) and not span.counts_something
    is_progress = re.search(r"\b(i'm|i am|she's|he's|we're)\b|pregnan", span.before)
    if not (span["year"] or span["iso"] or (is_led and not is_progress)):
        return None
    return span.yearly(lambda year: periods.week_of(date.fromisocalendar(year, int(span["n"]), 1)))


@RULES.add(r"eo(?P<letter>[dwmqy])|cob|close of business", listed("closings"))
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


@RULES.add(rf"(?:the |my |our |(?<=of )|(?<=mid-)){_UNIT}", _UNITS)
def part_of_this_unit(span: Span) -> Days | None:
    """As in "The end of the month" and "later in the week". The part is cut out afterwards."""
    if span.follower in ("of", "before", "after", "that", "i", "we") or span.is_habitual:
        return None
    if not span.match[0].startswith("the ") and (span.counts_something or not span.tense):
        return None  # "mid-year review"
    if span["unit"] == "day":  # "at the end of the day" is an idiom
        is_rest = (span.is_arranged or span.is_asked) and span.follows("(rest of|later in) ")
        is_deadline = span.follows("(by|before|until) (the )?end of ")
        return one_day(span.today) if is_rest or is_deadline else None
    whole = calendar_unit(span["unit"], span.today, 0)
    if span.before.endswith("earlier in "):
        return between(whole.first, max(whole.first, shift(span.today, -1)), True)
    if span.before.endswith("later in "):
        return between(min(shift(span.today, 1), whole.last), whole.last, True)
    if span.tense == "past" and span.follows("end of ") and third_of(whole, 2).first > span.today:
        return calendar_unit(span["unit"], span.today, -1)
    return whole if span.is_part or span.says_when else None


@RULES.add(rf"{_UNIT}[ -]to[ -]date|(?P<letter>[mqy])td", ["date", "mtd", "qtd", "ytd"])
def to_date(span: Span) -> Days:
    unit = span["unit"] or next(u for u in _UNITS if u.startswith(span["letter"]))
    return Days(calendar_unit(unit, span.today, 0).first, span.today, "days")
