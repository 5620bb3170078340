"""Dates counted from the time of speaking: "three years ago", "in the next two working days"."""

import re
from datetime import date, datetime, timedelta

from graphmem.dates import vocabulary
from graphmem.dates.periods import Days, between, calendar_unit, later, shift
from graphmem.dates.rule import Rules, Span
from graphmem.dates.vocabulary import AMOUNT, LENGTH, STEP, STEP_DAYS, STEPS, amount, listed
from graphmem.model.time import Period

RULES = Rules()
_UNITS = vocabulary.STEP_WORDS
_HEDGE = rf"(?:{vocabulary.any_of(listed('hedges'))} )?"
_LONG = ("day", "week", "month", "year")
_LENGTH = re.compile(LENGTH)
# Each part of "2 years and 3 months" is smaller than the last, unlike "called it a day 4 days ago".
_SMALLER = {"year": "mo|week|day", "month": "week|day", "week": "day", "day": "h", "hour": "min"}
_FALLING = "|".join(rf"{a}s?(?=,? (?:and )?\S+ (?:{b}))" for a, b in _SMALLER.items())
_LARGER = rf"(?!an? \w+ (?!and)){AMOUNT} (?:{_FALLING})"
_COUNT = rf"{_HEDGE}(?P<larger>(?<!for )(?:{_LARGER},? )?{_LARGER} (?:and )?)?{STEPS}"
_SIDE = r"(?P<side>past|last|previous|prior|preceding|recent|next|coming|upcoming|following)"
_PERFECT = re.compile(
    r"(?:(?:'ve|\bhave|\bhas|\bive) (?:\w+ )?(?:been|had|known|kept|\w+ed)|(?:^|'s )been)\b[^,]*$"
)
_ARRANGED = re.compile(r"\b(?:book|reserv|plann|rent|schedul)ed\b")
_EXPECTED = re.compile(r"\b(is|are|have|should|due)\b|'(m|re|s)|^\W*(\w+day )?$")


def _is_working(unit: str) -> bool:
    return unit.startswith(("business", "work"))


def _moved(origin: datetime, count: float, unit: str) -> datetime:
    if STEP_DAYS[unit] < 1:
        return origin + timedelta(seconds=round(count * STEP_DAYS[unit] * 86400))
    return datetime.combine(later(origin.date(), count, unit), origin.timetz())


def _counted(span: Span, sign: int) -> Days | Period:
    """The period that lies the span's length before (-1) or after (1) the time of speaking."""
    unit, (least, most), origin = span["unit"], amount(span.match), span.said_at
    for part in _LENGTH.finditer(span["larger"]):
        origin = _moved(origin, sign * amount(part)[0], part["unit"])
    if STEP_DAYS[unit] < 1:
        moment = _moved(origin, sign * (least + most) / 2, unit)
        return Period.instant(moment).model_copy(update={"approximate": True})
    day, vague = origin.date(), least != most or "couple" in span["amount"]
    near, far = sorted((sign * least, sign * most))
    if STEP_DAYS[unit] == 1 or unit in vocabulary.WEEKDAYS:
        return between(later(day, near, unit), later(day, far, unit), vague)
    if unit in ("weekend", "month", "mo", "quarter", "year", "yr") and least % 1 == 0:
        start, end = (calendar_unit(unit, day, int(steps)) for steps in (near, far))
        precision = "years" if start.precision == "year" and start != end else start.precision
        return Days(start.first, end.last, precision, vague)
    return _around(span, day, near, far)


def _around(span: Span, day: date, near: float, far: float) -> Days:
    """Days about an offset, as loosely as its unit is meant."""
    size = STEP_DAYS[span["unit"]]
    is_exact = size <= 1 or "exactly" in (span.lead, span.match[0].split()[0])
    slack = 0 if is_exact else 3 if size < 30 else 15 if size < 365 else 45
    first, last = shift(day, near * size - slack), shift(day, far * size + slack)
    if first == last or size <= 1:
        return between(first, last, first != last)
    return Days(first, last, "year" if size >= 365 else "month" if size >= 30 else "week", True)


@RULES.add(rf"{_COUNT} (?:or so )?(?P<tail>ago|back)", ["ago", "back"])
@RULES.add(rf"{_COUNT} (?P<tail>earlier)(?! \w)", ["earlier"], "lone")
def ago(span: Span) -> Days | Period | None:
    is_return = re.match(r"[ -]to[ -]back| (at|in|to) (work|school|the office)", span.after)
    if span["tail"] == "back" and (is_return or span["unit"] in listed("short_steps")):
        return None
    if span["tail"] == "earlier" and (span.tense != "past" or span.is_story):
        return None
    return _counted(span, -1)


@RULES.add(rf"in {_COUNT}(?P<plain>'?s? time| from now)?", _UNITS)
@RULES.add(rf"{_COUNT}(?P<plain> from now| hence)", ["now", "hence"])
@RULES.add(rf"{_COUNT}(?P<off> away| out| to go)(?! \w)", _UNITS)
@RULES.add(rf"{_COUNT}(?P<later> later)", ["later"])
@RULES.add(rf"(?P<later>after ){_COUNT}", ["after"])
def ahead(span: Span) -> Days | Period | None:
    if span["plain"]:
        return _counted(span, 1)
    # "I read it in two days" measures something, and "two days later" counts from another time.
    if span.tense == "past" or span.follower in ("of", "or", "than") or span.after.startswith("-"):
        return None
    if span["off"] and not (span.follows("(is|s|are|only|just) ") and span["unit"] in _LONG):
        return None  # "two hours away" is a distance, and "a night out" a pleasure
    if span["unit"] in listed("short_steps") and (span.counts_something or not span.is_arranged):
        return None  # "in a second language", "it is in 3d"
    is_asked = span.is_asked and not span.follows(r"(how|can|could|to) .*")  # not how long it takes
    is_due = is_asked or span["off"] or _is_working(span["unit"])
    is_expected = is_due or (not span["later"] and _EXPECTED.search(span.before))
    return _counted(span, 1) if span.tense or is_expected or span.is_arranged else None


@RULES.add(
    rf"for {_HEDGE}(?P<recent>the (?:past|last) )?{LENGTH}(?P<now> now| already| so far)?",
    _UNITS,
    "since",
)
def lasting(span: Span) -> Days | None:
    """As in "For three years now", or "for three years" after a present perfect: when it began."""
    perfect = _PERFECT.search(span.before) and not _ARRANGED.search(span.before)
    is_singular = span["unit"] == span.match[0].split()[-1] and span["amount"][-1].isdigit()
    if span.after.startswith("-") or is_singular:  # "for 3 day trips"
        return None
    if not (span["now"] or span["recent"] or perfect) or STEP_DAYS[span["unit"]] < 1:
        return None
    if span.follower in ("in", "before", "back", "last", "when") and not span["now"]:
        return None
    least, most = amount(span.match)
    return _around(span, span.today, -most, -least)


@RULES.add(rf"(?P<the>the |these )?{_SIDE} (?:(?P<amount>{AMOUNT}) )?(?P<unit>{STEP})s?", _UNITS)
@RULES.add(rf"(?P<the>the )?(?P<amount>{AMOUNT}) {_SIDE} (?P<unit>{STEP})s", _UNITS)
@RULES.add(r"(?P<the>the )(?P<amount>)(?P<unit>day|week|month|year)s? (?P<side>ahead)", ["ahead"])
@RULES.add(rf"(?P<the>)(?P<side>within) {STEPS}", _UNITS)
def window(span: Span) -> Days | None:
    """As in "In the past two weeks", which runs up to today."""
    side, unit, today = span["side"], span["unit"], span.today
    is_plural, is_working = f"{unit}s" in span.match[0], _is_working(unit)
    if span.follower in ("of", "before", "after") or unit == "night" or unit in vocabulary.WEEKDAYS:
        return None
    if f"the {side}" in listed("story_steps") and span.is_story:
        return None
    if side == "within" and (span.tense == "past" or span.is_habitual):
        return None
    is_brief = unit.startswith("sec") or (unit.startswith("min") and side != "within")
    if is_brief and not (span["amount"] and (span.is_arranged or span.is_asked)):
        return None  # "he scored in the last five minutes"
    is_led = span.lead in ("in", "over", "for", "during", "within") or span.says_when
    if span["amount"]:  # "it will last two weeks"
        if side == "last" and not (span["the"] or is_led or span.lead in ("", "from", "of")):
            return None
    elif not is_working or span.lead in listed("determiners"):  # "my last workday"
        is_plain = side in ("past", "ahead") or (is_led and (is_plural or unit != "day"))
        if not (is_plain and (span["the"] or is_plural)) or unit in listed("short_steps"):
            return None
    sign = vocabulary.steps_of(side)
    count = amount(span.match)[1] if span["amount"] or not is_plural else 3
    if unit == "weekend" and not span["amount"]:
        return calendar_unit(unit, today, min(sign, 0))
    if unit == "quarter":
        near, far = (calendar_unit(unit, today, sign * steps) for steps in (1, int(count)))
        return Days(min(near, far).first, max(near, far).last, "season")
    if is_working:
        return between(later(today, sign, unit), later(today, sign * count, unit))
    return between(today, shift(today, sign * count * STEP_DAYS[unit]))._replace(precision="days")
