"""Dates named by the calendar: days, months, seasons, years and holidays."""

import re
from contextlib import suppress
from datetime import date

from graphmem.dates import periods
from graphmem.dates.periods import Days, calendar_unit, month_of, one_day, year_of
from graphmem.dates.refine import PART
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
    SPELLED_DAY,
    SPELLED_YEAR,
    WEEKDAY,
    WEEKDAYS,
    WHICH,
    YEAR,
    any_of,
    listed,
    number,
)

RULES = Rules()
_ON_WEEKDAY = rf"(?:(?P<weekday>{WEEKDAY})(?: (?:morning|afternoon|evening|night))?\.?,? )?"
_MONTH_DAY = rf"(?P<month>{MONTH})(?:\.? ?|[-/])(?:the )?(?P<day>{DAY}|{SPELLED_DAY})"
_DAY_MONTH = rf"(?:the )?(?P<day>{DAY})[-/. ]?(?:(?:day )?of )?(?P<month>{MONTH})"
_SHORT_YEAR = r"\d\d(?=[.?!)]|$|(?:,| and| at) [a-z])"  # not one of a list of days, or a count
_ONLY_MONTHS = {name for name in MONTHS if len(name) > 3} - listed("ambiguous_months")
_DECADES = [f"{ten[:-1]}ies" for ten in listed("tens")]
_THIRD = r"(?:the )?(?:(?P<part>early|mid|late)[ -])?"
_HOLIDAY = rf"(?P<holiday>{HOLIDAY})(?:'? day)?(?: (?P<around>weekend|week))?"
_HOLIDAY_CUES = {name.split()[0].removesuffix(end) for name in HOLIDAYS for end in ("", "s")}
_MODERN = 1800  # a smaller number is seldom a year
_AMOUNTS = re.compile(rf"\b{any_of(listed('amount_words'))}\b")
_MONTH_THEN_LINK = re.compile(rf"\b{MONTH}\.?,? (?:{DAY},? )?{YEAR}{LINK}$")
_LINK_THEN_MONTH = re.compile(rf"{LINK}(?:{DAY} )?{MONTH}\.?,? (?:{DAY},? )?{YEAR}")
_BEFORE_YEAR = re.compile(rf"\b{any_of(listed('before_year'))}$")
_AFTER_YEAR = re.compile(rf" {any_of([*listed('after_year'), *listed('reported')])}\b")


def is_amount(span: Span, year: int) -> bool:
    """Whether a number that would be an early year is a count, a price or an hour instead."""
    if year >= _MODERN:
        return False
    if span.lead not in listed("early_year_leads") or _AMOUNTS.search(span.before):
        return True
    counted = re.match(r"(?: (?:to|and) \d+)? ([a-z]+)", span.original[span.match.end() :][:40])
    return bool(counted and counted[1] not in listed("after_number"))


def _is_other_word(span: Span) -> bool:
    """Whether "may" or "march" beside a number is the verb."""
    if span["month"] not in ("may", "march", "mar") or span.capitalised("month") or span["year"]:
        return False
    return span.lead not in listed("day_leads") and not re.search(
        r"\d(st|nd|rd|th)| of ", span.match[0]
    )


@RULES.add(rf"{_ON_WEEKDAY}{_MONTH_DAY}{IN_YEAR}", MONTHS)
@RULES.add(rf"{_ON_WEEKDAY}{_DAY_MONTH}{IN_YEAR}", MONTHS)
@RULES.add(
    rf"{_ON_WEEKDAY}{_MONTH_DAY}(?:,| \d\d:\d\d:\d\d) (?P<year>{YEAR}|{_SHORT_YEAR})", MONTHS
)
@RULES.add(rf"{_ON_WEEKDAY}{_DAY_MONTH},? (?P<year>{_SHORT_YEAR})", MONTHS)
@RULES.add(rf"(?P<which>last|next) {_MONTH_DAY}", MONTHS)
def day_of_month(span: Span) -> Days | None:
    if _is_other_word(span) or (not span["year"] and span.follower in listed("measures")):
        return None
    is_word = span["day"] in ("first", "second") or not re.search(r"\d|(st|nd|rd|th)$", span["day"])
    if is_word and " of " not in span.match[0] and (span.counts_something or span.lead == "the"):
        return None  # "April first told me", "the June one"
    month, day = MONTHS[span["month"]], int(number(span["day"]))
    found = span.yearly(lambda year: one_day(date(year, month, day)), slack=NEAR_DAYS)
    if found and span["weekday"] and not span["year"]:
        for year in (found.first.year, span.today.year, span.today.year + 1, span.today.year - 1):
            with suppress(ValueError):
                if date(year, month, day).weekday() == WEEKDAYS[span["weekday"]]:
                    return one_day(date(year, month, day))
    return found


@RULES.add(
    rf"{_ON_WEEKDAY}(?:the )?(?P<day>{DAY})(?: day(?= of))?(?P<of> of the month)?", [DIGIT, "month"]
)
@RULES.add(
    rf"{_ON_WEEKDAY}(?:the )?(?P<day>{ORDINAL})", [*WEEKDAYS, *listed("ordinals"), "thirtieth"]
)
def day_alone(span: Span) -> Days | None:
    """As in "On the 14th", but not "on the 14th floor"."""
    day, text = int(number(span["day"])), span.match[0]
    if span["day"].isdigit() and not span["weekday"]:  # "I'm away on the 14"
        if span.lead != "on" or not span.says_when:
            return None
    elif span.frame and not span["weekday"]:
        is_placing = not text.startswith("the ") or (span["day"].isalpha() and day < 4)
        if span.counts_something and span.follower != "of":
            return None
        if is_placing and span.follower != "of" and span.lead != "on":  # "I came 3rd in May"
            return None
    elif not span["weekday"]:
        if span["day"].isalpha() and day < 4 and not span["of"]:
            return None  # "on the second", of two tries
        leads = (
            listed("day_leads") | {"", "s", "is", "was"}
            if re.match(r"the \d|.*month", text)
            else ("on", "by")
        )
        if (
            not (span.lead in leads or span.says_when)
            or span.counts_something
            or span.after.startswith("-")
        ):
            return None
    is_bare = span["weekday"] and not re.search(r"\d[a-z]|the ", text)
    if is_bare and (span.counts_something or re.match(r" ?(-|to) ?\d", span.after)):
        return None  # "Monday first thing", "Monday 9 to 5"
    months = (calendar_unit("month", span.anchor, steps) for steps in range(-2, 3))
    days = [one_day(month.first.replace(day=day)) for month in months if 0 < day <= month.last.day]
    agreeing = [d for d in days if d.first.weekday() == WEEKDAYS.get(span["weekday"])]
    return span.choose(agreeing) or span.choose(agreeing if is_bare else days)


@RULES.add(rf"(?:{WHICH} )?(?P<month>{MONTH}){IN_YEAR}", MONTHS)
def month(span: Span) -> Days | None:
    name = span["month"]
    if not span["year"]:
        if span.after.startswith("'s") or span.lead in listed("habitual"):
            return None
        if name in ("may", "march") and span["which"] == "this" and not span.capitalised("month"):
            return None
        leads = listed("strong_leads")
        ambiguous = name in listed("ambiguous_months")
        if not ambiguous or (name == "march" and span.capitalised("month")):
            leads |= listed("weak_leads")
        elif name not in ("may", "mar") or span.capitalised("month"):
            leads |= {"by", "before", "around"} if not span.counts_something else set()
        if span.capitalised("month") and span.follower in listed("dated_nouns"):
            leads |= {"my", "our", "the", "that", "your"}  # "our June visit"
        if name in _ONLY_MONTHS and not span.counts_something and not span.is_in_a_name:
            leads |= {span.lead} - listed("liking")
        if span.capitalised("month") and (
            span.says_when
            or (span.frame and not span.follower)
            or span.follower in listed("reported")
            or re.search(r"\b(month|whole|all) of $", span.before[-12:])
        ):
            leads |= {span.lead}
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
        introduced = span.lead in ("in", "over", "during", "since", "until", "by") or span.says_when
        if not (introduced or PART.search(span.before[-48:])) or span.counts_something:
            return None
        if span.tense is None:  # "it rains in winter"
            return None
    if span.follower in listed("not_seasons"):
        return None
    first_month = SEASONS[span["season"]]
    return span.yearly(lambda year: periods.three_months(year, first_month))


@RULES.add(rf"(?P<year>{YEAR}|'\d\d)", [DIGIT])
@RULES.add(rf"(?P<year>{SPELLED_YEAR})", ["thousand", "eighteen", "nineteen", "twenty"])
def year(span: Span) -> Days | None:
    if _MONTH_THEN_LINK.search(span.before[-40:]) or _LINK_THEN_MONTH.match(span.after):
        return span.yearly(year_of)  # the other end of the range shows that it is a year
    qualified = PART.search(span.before[-48:]) or _BEFORE_YEAR.search(span.before[-24:])
    qualified = qualified or _AFTER_YEAR.match(span.after) or span.says_when
    is_subject = not span.before.strip() and span.follower in ("was", "is", "will", "has")
    if is_subject and re.search(r"\byear\b", span.after):  # "2019 was a hard year"
        return span.yearly(year_of)
    if not (qualified or span.lead in listed("year_leads")):
        return None
    if is_amount(span, int(span["year"])) if span["year"].isdigit() else span.counts_something:
        return None
    if span.follower in listed("measures") or re.match(r"-(?!\d{4}\b|\d\d\b)", span.after):
        return None
    if span.lead not in ("in", "since", "during", "until") and not qualified:
        is_round = span["year"].endswith("00") and span.lead not in ("before", "year")
        if span.counts_something or is_round:
            return None
        if span.lead in ("for", "around") and re.search(
            r"paid|pay|cost|sold|bought|price|budget|spen[dt]", span.before
        ):
            return None
    return span.yearly(year_of)


@RULES.add(rf"{_THIRD}'?(?P<decade>(?:1\d|20)\d0|(?<=[ '-])\d0)'?s", [DIGIT])
@RULES.add(rf"{_THIRD}(?:nineteen )?(?P<decade>{any_of(_DECADES)})", _DECADES)
def decade(span: Span) -> Days | None:
    is_full = len(span["decade"]) == 4 and span["decade"].isdigit()
    is_led = span.lead in (
        "in",
        "since",
        "during",
        "from",
        "until",
        "throughout",
        "before",
        "after",
    )
    if re.search("temp|degree|highs|lows", span.before) or not (is_full or "the" in span.match[0]):
        return None
    if not is_led and (
        span.counts_something or not (is_full and span.lead in ("to", "and", "of"))
    ):  # "1970s music"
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


@RULES.add(rf"(?:{WHICH} )?{_HOLIDAY}{IN_YEAR}", _HOLIDAY_CUES)
@RULES.add(rf"(?P<year>{YEAR}) {_HOLIDAY}(?! [a-z]{{4}})", _HOLIDAY_CUES)
def named_holiday(span: Span) -> Days | None:
    is_a_day = re.search("(day|eve|week|weekend)$", span.match[0]) and span.lead not in listed(
        "liking"
    )
    is_led = span.lead in listed("holiday_leads") or span.says_when or span.frame
    if not span["year"] and (span.counts_something or not (span["which"] or is_led or is_a_day)):
        return None
    definition = HOLIDAYS[re.sub("['.]", "", span["holiday"])]

    def in_year(year: int) -> Days:
        day = periods.holiday(definition, year)
        if span["around"] == "weekend":  # the nearest, with the day itself
            weekend = periods.weekend_of(periods.shift(day, -2))
            return periods.between(min(day, weekend.first), max(day, weekend.last))
        return periods.week_of(day) if span["around"] else one_day(day)

    return span.yearly(in_year)
