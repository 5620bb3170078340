"""Dates named by the calendar: days, months, seasons, years and holidays."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache

from graphmem.dates.periods import (
    Days,
    calendar_unit,
    holiday,
    month_of,
    one_day,
    three_months,
    year_of,
)
from graphmem.dates.relative import WHICH
from graphmem.dates.rule import DIGIT, Rules, Span
from graphmem.dates.vocabulary import (
    DAY,
    HOLIDAY,
    HOLIDAYS,
    LINK,
    MONTH,
    MONTHS,
    ORDINAL,
    SEASON,
    SEASONS,
    WEEKDAY,
    WEEKDAYS,
    YEAR,
    any_of,
    number,
)
from graphmem.resources import words

RULES = Rules()
IN_YEAR = rf"(?:,? (?:of )?(?P<year>{YEAR}|'\d\d|(?:last|this|next) year))?"
_ON_WEEKDAY = rf"(?:(?P<weekday>{WEEKDAY})\.?,? )?"
PART = r"(?:early|mid|late|(?:start|beginning|middle|end|half|day|week|weekend) of(?: the)?)[ -]$"
# People muddle tense near the day: "I signed up for the race on 20 May", said on 3 May.
_NEAR_DAYS = 31
_MODERN = 1800  # a smaller number is seldom a year
_AMOUNTS = re.compile(rf"\b{any_of(words('dates', 'amount_words'))}\b")
_MONTH_THEN_LINK = re.compile(rf"\b{MONTH}\.?,? (?:{DAY},? )?{YEAR}{LINK}$")
_LINK_THEN_MONTH = re.compile(rf"{LINK}(?:{DAY} )?{MONTH}\.?,? (?:{DAY},? )?{YEAR}")


def _counts_something(span: Span) -> bool:
    """Whether the number that ends the span belongs to the next word: "in 2000 words"."""
    return bool(span.follower) and span.follower not in words("dates", "after_number")


def is_amount(span: Span, year: int) -> bool:
    """Whether a number that would be an early year is a count, a price or an hour instead."""
    if year >= _MODERN:
        return False
    if span.lead not in words("dates", "early_year_leads") or _AMOUNTS.search(span.before):
        return True
    counted = re.match(r"(?: (?:to|and) \d+)? ([a-z]+)", span.original[span.match.end() :][:40])
    return bool(counted and counted[1] not in words("dates", "after_number"))


def _is_other_word(span: Span) -> bool:
    """Whether "may" or "march" beside a number is the verb."""
    if span["month"] not in ("may", "march", "mar") or span.capitalised("month") or span["year"]:
        return False
    return span.lead not in words("dates", "day_leads") and not re.search(
        r"\d(st|nd|rd|th)| of ", span.match[0]
    )


@RULES.add(rf"{_ON_WEEKDAY}(?P<month>{MONTH})\.? (?:the )?(?P<day>{DAY}){IN_YEAR}", MONTHS)
@RULES.add(rf"{_ON_WEEKDAY}(?:the )?(?P<day>{DAY}) ?(?:of )?(?P<month>{MONTH}){IN_YEAR}", MONTHS)
def day_of_month(span: Span) -> Days | None:
    if _is_other_word(span) or (not span["year"] and span.follower in words("dates", "measures")):
        return None
    if span["day"].isalpha() and " of " not in span.match[0] and _counts_something(span):
        return None  # "April first told me"
    month, day = MONTHS[span["month"]], int(number(span["day"]))
    found = span.yearly(lambda year: one_day(date(year, month, day)), slack=_NEAR_DAYS)
    if found and span["weekday"] and not span["year"]:
        for year in (found.first.year, span.today.year, span.today.year + 1, span.today.year - 1):
            with suppress(ValueError):
                if date(year, month, day).weekday() == WEEKDAYS[span["weekday"]]:
                    return one_day(date(year, month, day))
    return found


@RULES.add(
    rf"{_ON_WEEKDAY}the (?P<day>[0-3]?\d(?:st|nd|rd|th))(?: of (?P<step>last|this|next) month)?",
    [DIGIT],
)
@RULES.add(rf"(?P<weekday>{WEEKDAY}),? (?P<day>[0-3]?\d(?:st|nd|rd|th))", [DIGIT])
@RULES.add(rf"the (?P<day>{ORDINAL}) of (?P<step>last|this|next|the) month", ["month"])
def day_alone(span: Span) -> Days | None:
    """As in "On the 14th", but not "on the 14th floor"."""
    day = int(number(span["day"]))
    if span["step"] in ("last", "this", "next"):
        steps = ("last", "this", "next").index(span["step"]) - 1
        return one_day(calendar_unit("month", span.today, steps).first.replace(day=day))
    if not span["weekday"]:
        introduced = span.lead in words("dates", "day_leads") or span.lead in ("", "s", "is", "was")
        if not introduced or _counts_something(span) or span.after.startswith("-"):
            return None
    months = (calendar_unit("month", span.today, steps) for steps in range(-2, 3))
    days = [one_day(month.first.replace(day=day)) for month in months if 0 < day <= month.last.day]
    agreeing = [d for d in days if d.first.weekday() == WEEKDAYS.get(span["weekday"])]
    return span.choose(agreeing) or span.choose(days)


@RULES.add(rf"(?:{WHICH} )?(?P<month>{MONTH}){IN_YEAR}", MONTHS)
def month(span: Span) -> Days | None:
    name = span["month"]
    if not span["year"]:
        if span.after.startswith("'s") or span.lead in words("dates", "habitual"):
            return None
        if name in ("may", "march") and span["which"] == "this" and not span.capitalised("month"):
            return None
        leads = words("dates", "strong_leads")
        ambiguous = name in words("dates", "ambiguous_months")
        if not ambiguous or (name == "march" and span.capitalised("month")):
            leads |= words("dates", "weak_leads")
        elif name not in ("may", "mar") or span.capitalised("month"):
            leads |= {"by", "before", "around"} if not _counts_something(span) else set()
        if span.capitalised("month") and span.follower in words("dates", "dated_nouns"):
            leads |= {"my", "our", "the", "that", "your"}  # "our June visit"
        if not (span["which"] or span.lead in leads or re.search(PART, span.before[-24:])):
            return None
        if name == "may" and not span.capitalised("month") and span.follower in ("be", "not"):
            return None
    if span["which"] == "this" and span.tense is None:
        return month_of(span.today.year, MONTHS[name])
    return span.yearly(lambda year: month_of(year, MONTHS[name]))


@RULES.add(rf"(?:{WHICH} |the )?(?P<season>{SEASON}){IN_YEAR}", SEASONS)
def season(span: Span) -> Days | None:
    if not (span["which"] or span["year"]):
        introduced = span.lead in ("in", "over", "during", "since", "until")
        if not (introduced or re.search(PART, span.before[-24:])) or _counts_something(span):
            return None
        if span.tense is None:  # "it rains in winter"
            return None
    if span.follower in words("dates", "not_seasons"):
        return None
    first_month = SEASONS[span["season"]]
    return span.yearly(lambda year: three_months(year, first_month))


@RULES.add(rf"q(?P<quarter>[1-4]){IN_YEAR}", [DIGIT])
@RULES.add(rf"the (?P<quarter>{ORDINAL}) quarter{IN_YEAR}", ["quarter"])
def quarter(span: Span) -> Days | None:
    which = int(number(span["quarter"]))
    if which > 4 or not (span["year"] or (span.lead in ("in", "by") and span.match[0][0] == "q")):
        return None
    return span.yearly(lambda year: three_months(year, 3 * which - 2))


@RULES.add(rf"(?P<year>{YEAR}|'\d\d)", [DIGIT])
def year(span: Span) -> Days | None:
    if _MONTH_THEN_LINK.search(span.before[-40:]) or _LINK_THEN_MONTH.match(span.after):
        return span.yearly(year_of)  # the other end of the range shows that it is a year
    qualified = re.search(rf"{PART}|\b(class|as|year|half|part|all) of $", span.before[-24:])
    if not (qualified or span.lead in words("dates", "year_leads")):
        return None
    if span["year"].isdigit() and is_amount(span, int(span["year"])):
        return None
    if span.follower in words("dates", "measures") or re.match(r"-(?!\d{4}\b|\d\d\b)", span.after):
        return None
    if span.lead not in ("in", "since", "during", "until") and not qualified:
        if _counts_something(span) or span["year"].endswith("00"):
            return None
        if span.lead in ("for", "around") and re.search(
            r"paid|pay|cost|sold|bought|price|budget|spen[dt]", span.before
        ):
            return None
    return span.yearly(year_of)


@RULES.add(r"the (?:(?P<part>early|mid|late)[ -])?'?(?P<decade>(?:19|20)?\d0)'?s", [DIGIT])
def decade(span: Span) -> Days | None:
    if span.lead not in ("in", "since", "during", "from") or re.search("temp|degree", span.before):
        return None
    first = span.full_year(int(span["decade"]))
    start, end = {"early": (0, 3), "mid": (3, 6), "late": (6, 9), "": (0, 9)}[span["part"]]
    return Days(date(first + start, 1, 1), date(first + end, 12, 31), "years", bool(span["part"]))


@RULES.add(
    rf"(?:{WHICH} )?(?P<holiday>{HOLIDAY}){IN_YEAR}",
    {word for name in HOLIDAYS for word in (name.split()[0], "year", "valentine", "father")},
)
def named_holiday(span: Span) -> Days | None:
    leads = ("on", "at", "over", "for", "since", "until", "before", "after", "by", "during")
    if not (span["which"] or span["year"] or span.lead in leads) or _counts_something(span):
        return None
    definition = HOLIDAYS[re.sub("['.]", "", span["holiday"])]
    return span.yearly(lambda year: one_day(holiday(definition, year)))


@RULES.add(
    rf"(?P<year>{YEAR})(?P<mark>[-/.])(?P<month>[01]?\d)(?P=mark)(?P<day>[0-3]?\d)"
    r"(?:t\d\d:\d\d[\d:.]*(?:z|[+-]\d\d:?\d\d)?)?",
    [DIGIT],
)
def year_first(span: Span) -> Days | None:
    if span.lead in words("dates", "labels") or re.search(r"\w-$", span.before):
        return None
    return one_day(date(int(span["year"]), int(span["month"]), int(span["day"])))


@RULES.add(rf"(?P<a>[0-3]?\d)(?P<mark>[-/.])(?P<b>[0-3]?\d)(?P=mark)(?P<year>{YEAR}|\d\d)", [DIGIT])
@RULES.add(rf"(?:[0-3]?\d[-/.]?{MONTH}[-/.]?|{MONTH}[-/.][0-3]?\d[-/.])(?:{YEAR}|\d\d)", MONTHS)
def written_in_figures(span: Span) -> Days | None:
    """As in "15/03/2024", "3.15.2024", "15-Mar-24"."""
    if span.lead in words("dates", "labels") or re.search(r"\w-$", span.before):
        return None
    if len(span["year"]) == 2 and span["mark"] != "/":  # "3.11.12" is a version
        return None
    day = _parse(span.match[0], "DMY" if span["mark"] == "." or _day_first(span) else "MDY")
    return one_day(day) if day else None


@RULES.add(r"(?P<a>[0-3]?\d)/(?P<b>[0-3]?\d)", [DIGIT])
def figures_without_year(span: Span) -> Days | None:
    """As in "On 3/15", but not "3/4 cup" or "by 1/2"."""
    is_led = span.lead in ("on", "since", "until", "due", "by", "from")
    if not (is_led or span.before.endswith("on the ")) or _counts_something(span):
        return None
    a, b = int(span["a"]), int(span["b"])
    if (a, b) == (24, 7) or (span.lead in ("by", "from") and a < b <= 10):
        return None
    day, month = (a, b) if _day_first(span) else (b, a)
    return span.yearly(lambda year: one_day(date(year, month, day)), slack=_NEAR_DAYS)


def _day_first(span: Span) -> bool:
    """The numbers decide where they can. Else the month is first, except east of Greenwich."""
    if not span["a"]:
        return span.match[0][0].isdigit()
    if max(int(span["a"]), int(span["b"])) > 12:
        return int(span["a"]) > 12
    offset = span.said_at.utcoffset()
    return offset is not None and offset.total_seconds() > 0


@lru_cache(maxsize=4096)
def _parse(spelling: str, order: str) -> date | None:
    import dateparser

    spaced = re.sub(r"(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)", " ", spelling)
    moment = dateparser.parse(
        spaced,
        languages=["en"],
        settings={"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    return moment.date() if moment else None
