"""Dates named by the calendar: days, months, seasons, years and holidays."""

import re
from contextlib import suppress
from datetime import date

from graphmem.dates.periods import (
    Days,
    calendar_unit,
    holiday,
    month_of,
    one_day,
    three_months,
    year_of,
)
from graphmem.dates.refine import PART
from graphmem.dates.relative import WHICH
from graphmem.dates.rule import DIGIT, NEAR_DAYS, Rules, Span
from graphmem.dates.vocabulary import (
    DAY,
    HOLIDAY,
    HOLIDAYS,
    IN_YEAR,
    LINK,
    MONTH,
    MONTHS,
    ORDINAL,
    SEASON,
    SEASONS,
    SPELLED_YEAR,
    WEEKDAY,
    WEEKDAYS,
    YEAR,
    any_of,
    number,
)
from graphmem.resources import words

RULES = Rules()
_ON_WEEKDAY = rf"(?:(?P<weekday>{WEEKDAY})(?: (?:morning|afternoon|evening|night))?\.?,? )?"
_ONLY_MONTHS = {name for name in MONTHS if len(name) > 3} - words("dates", "ambiguous_months")
_DECADES = [f"{ten[:-1]}ies" for ten in words("dates", "tens")]
_MODERN = 1800  # a smaller number is seldom a year
_AMOUNTS = re.compile(rf"\b{any_of(words('dates', 'amount_words'))}\b")
_MONTH_THEN_LINK = re.compile(rf"\b{MONTH}\.?,? (?:{DAY},? )?{YEAR}{LINK}$")
_LINK_THEN_MONTH = re.compile(rf"{LINK}(?:{DAY} )?{MONTH}\.?,? (?:{DAY},? )?{YEAR}")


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


@RULES.add(
    rf"{_ON_WEEKDAY}(?P<month>{MONTH})(?:\.? ?|[-/])(?:the )?(?P<day>{DAY}){IN_YEAR}", MONTHS
)
@RULES.add(
    rf"{_ON_WEEKDAY}(?:the )?(?P<day>{DAY})[-/. ]?(?:(?:day )?of )?(?P<month>{MONTH}){IN_YEAR}",
    MONTHS,
)
def day_of_month(span: Span) -> Days | None:
    if _is_other_word(span) or (not span["year"] and span.follower in words("dates", "measures")):
        return None
    if span["day"] in ("first", "second") and " of " not in span.match[0] and span.counts_something:
        return None  # "April first told me"
    month, day = MONTHS[span["month"]], int(number(span["day"]))
    found = span.yearly(lambda year: one_day(date(year, month, day)), slack=NEAR_DAYS)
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
@RULES.add(rf"(?P<weekday>{WEEKDAY}),? (?:the )?(?P<day>{DAY})", WEEKDAYS)
@RULES.add(
    rf"(?:the )?(?P<day>{ORDINAL})(?: day)? (?:of )?(?P<step>last|this|next|the) month", ["month"]
)
@RULES.add(rf"(?P<step>last|this|next) month,? (?:on )?(?:the )?(?P<day>{ORDINAL})", ["month"])
@RULES.add(rf"(?:(?<=on )|(?<=by ))(?:the )?(?P<day>{ORDINAL})", ["on", "by"])
def day_alone(span: Span) -> Days | None:
    """As in "On the 14th", but not "on the 14th floor"."""
    day = int(number(span["day"]))
    if span["step"] in ("last", "this", "next"):
        steps = ("last", "this", "next").index(span["step"]) - 1
        return one_day(calendar_unit("month", span.today, steps).first.replace(day=day))
    if not span["weekday"]:
        if span["day"].isalpha() and day < 4 and not span["step"]:
            return None  # "on the second", of two tries
        introduced = span.lead in words("dates", "day_leads") or span.lead in ("", "s", "is", "was")
        if not introduced or span.counts_something or span.after.startswith("-"):
            return None
    is_bare = span["weekday"] and not re.search(r"\d[a-z]", span["day"])
    if is_bare and (span.counts_something or re.match(r" ?(-|to) ?\d", span.after)):
        return None  # "Monday first thing", "Monday 9 to 5"
    months = (calendar_unit("month", span.today, steps) for steps in range(-2, 3))
    days = [one_day(month.first.replace(day=day)) for month in months if 0 < day <= month.last.day]
    agreeing = [d for d in days if d.first.weekday() == WEEKDAYS.get(span["weekday"])]
    return span.choose(agreeing) or span.choose(agreeing if is_bare else days)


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
            leads |= {"by", "before", "around"} if not span.counts_something else set()
        if span.capitalised("month") and span.follower in words("dates", "dated_nouns"):
            leads |= {"my", "our", "the", "that", "your"}  # "our June visit"
        if name in _ONLY_MONTHS and not span.counts_something and not span.is_in_a_name:
            leads |= {span.lead} - words("dates", "liking")
        if not (span["which"] or span.lead in leads or PART.search(span.before[-48:])):
            return None
        if name == "may" and not span.capitalised("month") and span.follower in ("be", "not"):
            return None
    if span["which"] == "this" and span.tense is None:
        return month_of(span.today.year, MONTHS[name])
    return span.yearly(lambda year: month_of(year, MONTHS[name]))


@RULES.add(rf"(?P<year>{YEAR}) (?P<season>{SEASON})(?! [a-z]{{5}})", SEASONS)
@RULES.add(rf"(?:{WHICH} |the )?(?P<season>{SEASON}){IN_YEAR}", SEASONS)
def season(span: Span) -> Days | None:
    if not (span["which"] or span["year"]):
        introduced = span.lead in ("in", "over", "during", "since", "until")
        if not (introduced or PART.search(span.before[-48:])) or span.counts_something:
            return None
        if span.tense is None:  # "it rains in winter"
            return None
    if span.follower in words("dates", "not_seasons"):
        return None
    first_month = SEASONS[span["season"]]
    return span.yearly(lambda year: three_months(year, first_month))


@RULES.add(rf"(?P<year>{YEAR}|'\d\d)", [DIGIT])
@RULES.add(rf"(?P<year>{SPELLED_YEAR})", ["thousand", "eighteen", "nineteen", "twenty"])
def year(span: Span) -> Days | None:
    if _MONTH_THEN_LINK.search(span.before[-40:]) or _LINK_THEN_MONTH.match(span.after):
        return span.yearly(year_of)  # the other end of the range shows that it is a year
    qualified = PART.search(span.before[-48:]) or re.search(
        r"\b(class|as|year|part|all) of $", span.before[-24:]
    )
    is_subject = not span.before.strip() and span.follower in ("was", "is", "will", "has")
    if is_subject and re.search(r"\byear\b", span.after):  # "2019 was a hard year"
        return span.yearly(year_of)
    if not (qualified or span.lead in words("dates", "year_leads")):
        return None
    if is_amount(span, int(span["year"])) if span["year"].isdigit() else span.counts_something:
        return None
    if span.follower in words("dates", "measures") or re.match(r"-(?!\d{4}\b|\d\d\b)", span.after):
        return None
    if span.lead not in ("in", "since", "during", "until") and not qualified:
        if span.counts_something or span["year"].endswith("00"):
            return None
        if span.lead in ("for", "around") and re.search(
            r"paid|pay|cost|sold|bought|price|budget|spen[dt]", span.before
        ):
            return None
    return span.yearly(year_of)


@RULES.add(r"the (?:(?P<part>early|mid|late)[ -])?'?(?P<decade>(?:1\d|20)?\d0)'?s", [DIGIT])
@RULES.add(r"(?:(?P<part>early|mid|late)[ -])?(?P<decade>(?:1\d|20)\d0)'?s", [DIGIT])
@RULES.add(rf"the (?:(?P<part>early|mid|late)[ -])?(?P<decade>{any_of(_DECADES)})", _DECADES)
def decade(span: Span) -> Days | None:
    if span.lead not in ("in", "since", "during", "from") or re.search("temp|degree", span.before):
        return None
    first = span.full_year(int(number(span["decade"].replace("ies", "y"))))
    start, end = {"early": (0, 3), "mid": (3, 6), "late": (6, 9), "": (0, 9)}[span["part"]]
    return Days(date(first + start, 1, 1), date(first + end, 12, 31), "years", bool(span["part"]))


@RULES.add(rf"(?:the )?(?P<nth>{ORDINAL}) +century", ["century"])
def century(span: Span) -> Days | None:
    if span.counts_something:  # "a 19th century house"
        return None
    first = 100 * (int(number(span["nth"])) - 1)
    return Days(date(first, 1, 1), date(first + 99, 12, 31), "years")


@RULES.add(
    rf"(?:{WHICH} )?(?P<holiday>{HOLIDAY}){IN_YEAR}",
    {word for name in HOLIDAYS for word in (name.split()[0], name.split()[0].removesuffix("s"))},
)
def named_holiday(span: Span) -> Days | None:
    leads = ("on", "at", "over", "for", "since", "until", "before", "after", "by", "during")
    is_a_day = span["holiday"].endswith(("day", "eve")) and span.lead not in words(
        "dates", "liking"
    )
    if not (span["which"] or span["year"] or span.lead in leads or is_a_day):
        return None
    if span.counts_something and not span["year"]:
        return None
    definition = HOLIDAYS[re.sub("['.]", "", span["holiday"])]
    return span.yearly(lambda year: one_day(holiday(definition, year)))
