"""Dates named by the calendar: days, months, seasons, years and holidays."""

import re
from contextlib import suppress
from datetime import date

from graphmem.dates import periods, vocabulary
from graphmem.dates.periods import Days, calendar_unit, month_of, one_day, year_of
from graphmem.dates.rule import DIGIT, NEAR_DAYS, Rules, Span
from graphmem.dates.vocabulary import (
    DAY,
    HOLIDAYS,
    IN_YEAR,
    MONTH,
    MONTH_DAY,
    MONTHS,
    ORDINAL,
    SEASONS,
    WEEKDAYS,
    WHICH,
    YEAR,
    any_of,
    listed,
    number,
)

RULES = Rules()
_WEEKDAY = rf"(?:(?P<weekday>{any_of(WEEKDAYS)})(?: (?:morning|afternoon|evening|night))?\.?,? )?"
_DAY_MONTH = rf"(?:the )?(?P<day>{DAY})[-/. ]?(?:(?:day )?of )?(?P<month>{MONTH})"
# After a comma, a number that could be a day is one of a list.
_SHORT_YEAR = r"(?:(?<!, )\d\d|[04-9]\d)(?=[.?!)]|$|(?:,| and| at) [a-z])"
_ORDINALS = [*listed("ordinals"), "thirtieth"]
_SEASON = rf"(?P<season>{any_of(SEASONS)})"
_DECADES = [f"{ten[:-1]}ies" for ten in listed("tens")]
_THIRD = r"(?P<the>the )?(?:(?P<part>early|mid|late)[ -])?"
_HOLIDAY = rf"(?P<holiday>{vocabulary.HOLIDAY})(?:'? day)?(?: (?P<around>weekend|week))?"
_HOLIDAY_CUES = {max(n.split(), key=len).removesuffix(end) for n in HOLIDAYS for end in ("", "s")}
_LIKING = any_of(listed("liking")) + " "
_MODERN = 1800  # a smaller number is seldom a year
_AMOUNTS = re.compile(rf"\b{any_of(listed('amount_words'))}\b")
_MONTH_THEN_LINK = rf"{vocabulary.DATED}{YEAR}{vocabulary.LINK}"
_LINK_THEN_MONTH = re.compile(rf"{vocabulary.LINK}(?:{DAY} )?{vocabulary.DATED}{YEAR}")
_BEFORE_YEAR = any_of(listed("before_year"))
_AFTER_YEAR = re.compile(rf" {any_of(listed('after_year'))}\b")


def is_amount(span: Span, year: int) -> bool:
    """Whether a number that would be an early year is a count, a price or an hour instead."""
    if year >= _MODERN:
        return False
    if span.lead not in listed("early_year_leads") or _AMOUNTS.search(span.before):
        return True
    counted = re.match(r"(?: (?:to|and) \d+)? ([a-z]+)", span.original[span.match.end() :][:40])
    return bool(counted and counted[1] not in listed("after_number"))


@RULES.add(rf"{_WEEKDAY}{MONTH_DAY}{IN_YEAR}", MONTHS)
@RULES.add(rf"{_WEEKDAY}{_DAY_MONTH}{IN_YEAR}", MONTHS)
@RULES.add(rf"{_WEEKDAY}{MONTH_DAY}(?:,| [\d:]{{8}}) (?P<year>{YEAR}|{_SHORT_YEAR})", MONTHS)
@RULES.add(rf"{_WEEKDAY}{_DAY_MONTH},? (?P<year>{_SHORT_YEAR})", MONTHS)
@RULES.add(rf"(?P<which>last|next) {MONTH_DAY}", MONTHS)
def day_of_month(span: Span) -> Days | None:
    is_verb = span["month"] in ("may", "march", "mar") and not span.capitalised("month")
    is_marked = span.lead in listed("day_leads") or re.search(r"\d[a-z]{2}\b| of ", span.match[0])
    if not span["year"] and ((is_verb and not is_marked) or span.follower in listed("measures")):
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


def _is_a_day(span: Span) -> bool:
    """Whether a number with no month is a day: "on the 14th", but not "on the 14th floor"."""
    day, has_article = span["day"], "the " in span.match[0]
    if span["weekday"]:  # not "Monday first thing" or "Monday 9 to 5"
        is_hour = span.counts_something or re.match(r" ?(-|to) ?\d", span.after)
        return not is_hour or bool(re.search(r"\d[a-z]", day))
    if day.isdigit():
        return span.lead == "on" and span.says_when
    if span["of"] or (span.frame and span.follower == "of"):
        return True
    if span.counts_something or span.after.startswith("-") or day in ("first", "second", "third"):
        return False  # "on the second", of two tries
    if span.frame:  # not "I came 3rd last month"
        return has_article or not span.follows("(came|finished|placed|ranked|was|were|am|is) ")
    is_led = day[0].isdigit() and span.lead in listed("day_leads") | {"", "s", "is", "was"}
    return span.lead in ("on", "by") or (has_article and (is_led or span.says_when))


@RULES.add(rf"{_WEEKDAY}(?:the )?(?P<day>{DAY})", [DIGIT, *WEEKDAYS, *_ORDINALS])
@RULES.add(rf"(?:the )?(?P<day>{ORDINAL})(?: day)?(?P<of> of the month)", ["month"])
def day_alone(span: Span) -> Days | None:
    if not _is_a_day(span):
        return None
    day = int(number(span["day"]))
    is_bare = span["weekday"] and not re.search(r"\d[a-z]", span["day"])
    months = (calendar_unit("month", span.anchor, steps) for steps in range(-2, 3))
    days = [one_day(month.first.replace(day=day)) for month in months if 0 < day <= month.last.day]
    agreeing = [d for d in days if d.first.weekday() == WEEKDAYS.get(span["weekday"])]
    return span.choose(agreeing) or span.choose(agreeing if is_bare else days)


def _is_a_month(span: Span) -> bool:
    """Whether a month's name with no year is not a person or a verb."""
    name, is_capital, lead = span["month"], span.capitalised("month"), span.lead
    if span.after.startswith("'s") or lead in listed("habitual"):
        return False
    is_verb = span["which"] == "this" or (name == "may" and span.follower in ("be", "not"))
    if name in ("may", "march") and not is_capital and is_verb:
        return False
    if span["which"] or lead in listed("strong_leads") or span.is_part:
        return True
    is_placed = (
        span.says_when
        or (span.frame and not span.follower)
        or span.follows("(month|whole|all) of ")
    )
    is_attribute = span.follower in listed("dated_nouns") and span.follows("(my|y?our|the|that) ")
    if is_capital and (is_placed or is_attribute or span.follower in listed("reported")):
        return True  # "our June visit"
    if name in listed("ambiguous_months") and not (name == "march" and is_capital):
        is_word = name in ("may", "mar") and not is_capital
        return lead in ("by", "before", "around") and not (span.counts_something or is_word)
    is_free = name != "march" and len(name) > 3 and not (span.counts_something or span.is_in_a_name)
    return lead in listed("weak_leads") or (is_free and lead not in listed("liking"))


@RULES.add(rf"(?:{WHICH} )?(?P<month>{MONTH}){IN_YEAR}", MONTHS)
def month(span: Span) -> Days | None:
    name = span["month"]
    if not (span["year"] or _is_a_month(span)):
        return None
    if span["which"] == "this" and span.tense is None:
        return month_of(span.today.year, MONTHS[name])
    return span.yearly(lambda year: month_of(year, MONTHS[name]))


@RULES.add(rf"(?P<year>{YEAR}) {_SEASON}(?! [a-z]{{5}})", SEASONS)
@RULES.add(rf"(?:{WHICH} |the )?{_SEASON}{IN_YEAR}", SEASONS)
def season(span: Span) -> Days | None:
    is_led = span.follows("(in|over|during|since|until|by) ") or span.says_when or span.is_part
    is_dated = is_led and span.tense and not span.counts_something  # not "it rains in winter"
    if not (span["which"] or span["year"] or is_dated) or span.follower in listed("not_seasons"):
        return None
    return span.yearly(lambda year: periods.three_months(year, SEASONS[span["season"]]))


@RULES.add(rf"(?P<year>{YEAR}|'\d\d)", [DIGIT])
@RULES.add(rf"(?P<year>{vocabulary.SPELLED_YEAR})", ["thousand", "eighteen", "nineteen", "twenty"])
def year(span: Span) -> Days | None:
    is_subject = not span.before.strip() and re.match(r" (was|is|will|has) .*\byear\b", span.after)
    if is_subject or span.follows(_MONTH_THEN_LINK) or _LINK_THEN_MONTH.match(span.after):
        return span.yearly(year_of)  # "2019 was a hard year", or the other end of a range shows it
    if is_amount(span, int(span["year"])) if span["year"].isdigit() else span.counts_something:
        return None
    if span.follower in listed("measures") or re.match(r"-(?!\d{4}\b|\d\d\b)", span.after):
        return None
    if span.is_part or span.follows("(in|since|during|until|(class|as|year|part|all) of) "):
        return span.yearly(year_of)
    is_attribute = span.follower in listed("reported") and span.lead in ("", "the", "our", "of")
    is_led = span.lead in listed("year_leads") or span.follows(_BEFORE_YEAR) or span.says_when
    is_dated = (
        is_attribute or _AFTER_YEAR.match(span.after) or (is_led and not span.counts_something)
    )
    is_round = span["year"].endswith("00") and span.lead not in ("before", "year")
    is_paid = re.search(r"paid|pay|cost|sold|bought|price|budget|spen[dt]", span.before)
    if not is_dated or is_round or (is_paid and span.lead in ("for", "around", "was", "paid")):
        return None
    return span.yearly(year_of)


@RULES.add(rf"{_THIRD}'?(?P<decade>(?:1\d|20)?\d0)'?s", [DIGIT])
@RULES.add(rf"{_THIRD}(?:nineteen )?(?P<decade>{any_of(_DECADES)})", _DECADES)
def decade(span: Span) -> Days | None:
    is_full = re.fullmatch(YEAR, span["decade"])
    is_led = span.follows(r"(in|since|during|from|\d+s (to|and)) ")
    is_named = (is_led or not span.counts_something) if span["the"] and is_full else is_led
    if not (is_named and (span["the"] or is_full)) or re.search("temp|degree|highs", span.before):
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
    is_a_day = span.match[0].endswith(("day", "eve", "week", "end")) and not span.follows(_LIKING)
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
