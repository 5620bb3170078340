"""Dates counted from the day of speaking: "yesterday", "last week", "three years ago"."""

import re
from datetime import timedelta

from graphmem.dates.periods import (
    Days,
    calendar_unit,
    months_later,
    one_day,
    shift,
    week_of,
    weekend_of,
)
from graphmem.dates.rule import Rules, Span
from graphmem.dates.vocabulary import (
    AMOUNT,
    HEDGE,
    LENGTH,
    UNIT,
    UNIT_DAYS,
    UNIT_WORDS,
    WEEKDAY,
    WEEKDAYS,
    amount,
)
from graphmem.model.time import Period
from graphmem.resources import words

RULES = Rules()
WHICH = (
    r"(?P<which>this (?:past|last|coming|upcoming)|(?:the )?(?:coming|upcoming|current)|"
    r"(?:the )?(?:previous|following)|last|this|next)"
)
_PART = r"(?:morning|afternoon|evening|night|lunchtime)"
_STEPS = {"last": -1, "past": -1, "previous": -1, "this": 0, "current": 0}
_PERFECT = re.compile(
    r"(?:(?:'ve|\bhave|\bhas|\bive) (?:\w+ )?(?:been|had|known|kept|\w+ed)|(?:^|'s )been)\b[^,]*$"
)
_ARRANGED = re.compile(r"\b(?:book|reserv|plann|rent|schedul)ed\b")
_AGO = r"(?:or so )?(?:ago|back)"


def steps_of(which: str) -> int:
    return _STEPS.get(which.split()[-1], 1)


@RULES.add(
    rf"(?:earlier |later )?(?:today|tonight|tonite|this {_PART})",
    ["today", "tonight", "tonite", "morning", "afternoon", "evening", "lunchtime"],
)
def today(span: Span) -> Days | None:
    if re.match(r"'s (world|market|society|economy|digital|fast)", span.after):
        return None
    return one_day(span.today)


@RULES.add(
    rf"(?P<two>(?:the )?day before )?(?:yesterday|yday)(?: {_PART})?|last (?:night|nite|evening)"
    r"|(?P<nights>the night before last)",
    ["yesterday", "yday", "night", "nite", "evening"],
)
def yesterday(span: Span) -> Days | None:
    if span.match[0].startswith("last") and _is_final(span):
        return None
    return one_day(shift(span.today, -2 if span["two"] or span["nights"] else -1))


@RULES.add(
    rf"(?P<two>(?:the )?day after )?(?:tomorrow|tmrw|tmr)(?: {_PART})?", ["tomorrow", "tmrw", "tmr"]
)
def tomorrow(span: Span) -> Days:
    return one_day(shift(span.today, 2 if span["two"] else 1))


def _counts_from_a_story(span: Span) -> bool:
    """In "we left the following week", the week follows some other time than now."""
    return span.tense == "past" and span["which"] in ("the following", "the previous")


def _is_final(span: Span) -> bool:
    """In "my last week at work", "last" means final."""
    return span.lead in ("the", "my", "our", "their", "its", "your", "his") and (
        not span.after.startswith("'s")
    )


@RULES.add(
    rf"(?:(?P<side>earlier|later) )?{WHICH} (?:fiscal |calendar )?"
    r"(?P<unit>weekend|week|wk|fortnight|month|quarter|year|yr|decade)",
    [*UNIT_WORDS, "quarter"],
)
def named_unit(span: Span) -> Days | None:
    steps, unit = steps_of(span["which"]), span["unit"]
    if (steps and _is_final(span)) or _counts_from_a_story(span):
        return None
    if unit == "weekend" and not steps and span.tense == "past" and span.today.weekday() < 5:
        steps = -1
    elif unit == "weekend" and "coming" in span["which"] and span.today.weekday() < 5:
        steps = 0
    whole = calendar_unit(unit, span.today, steps)
    if span["side"] and not steps and whole.first < span.today < whole.last:
        if span["side"] == "earlier":
            return Days(whole.first, shift(span.today, -1), whole.precision, True)
        return Days(shift(span.today, 1), whole.last, whole.precision, True)
    return whole


@RULES.add(
    r"(?:the )?(?P<unit>weekend|week|month|year) "
    r"(?:(?P<back>before last)|(?P<ahead>after next)|"
    r"(?:just|that's just|that just) (?:gone|passed))",
    UNIT_WORDS,
)
def unit_before_last(span: Span) -> Days:
    return calendar_unit(
        span["unit"], span.today, -2 if span["back"] else 2 if span["ahead"] else -1
    )


@RULES.add("the weekend", ["weekend"])
def the_weekend(span: Span) -> Days | None:
    if span.lead not in ("over", "at", "on", "during", "for", "by"):
        return None
    if span.follower in ("of", "before", "after") or re.search("usually|often|always", span.before):
        return None
    return span.choose(weekend_of(shift(span.today, days)) for days in (-7, 0, 7))


@RULES.add(rf"(?:{WHICH} )?(?P<day>{WEEKDAY})(?P<gone> just gone)?(?: {_PART})?", WEEKDAYS)
def weekday(span: Span) -> Days | None:
    name, which = span["day"], span["which"]
    if span.lead in words("dates", "habitual") or span.lead in words("dates", "not_weekdays"):
        return None
    if span.is_in_a_name or span.follower in ("mornings", "afternoons", "evenings", "nights"):
        return None
    if span.follower in words("dates", "weekly_nouns"):
        return None
    if name in ("sat", "sun", "wed", "mon", "thu"):  # words and names too
        introduced = which or span.lead in ("on", "since", "until", "by")
        if not introduced or (name == "sun" and not span.capitalised("day")):
            return None
    if (not which and span.is_habitual) or _counts_from_a_story(span):
        return None
    this_week = shift(week_of(span.today).first, WEEKDAYS[name])
    if which == "next":
        return one_day(shift(this_week, 7))
    days = [one_day(shift(this_week, weeks * 7)) for weeks in (-1, 0, 1)]
    if which == "this" and span.tense != "past":
        return next(day for day in days if day.first >= span.today)
    is_recalled = span.after.startswith("'s") and span.tense is None  # "about Monday's storm"
    if span["gone"] or ((span.tense == "past" or is_recalled) and not which):
        return next(day for day in reversed(days) if day.first < span.today)
    if not which:
        # With no past verb, a bare weekday is the one to come: "the dentist is on Friday".
        return next(day for day in days if day.first > span.today)
    return span.choose(days)


@RULES.add(rf"(?P<day>{WEEKDAY}),? (?:of )?{WHICH} week", WEEKDAYS)
@RULES.add(rf"{WHICH} week,? (?:on )?(?P<day>{WEEKDAY})", WEEKDAYS)
def weekday_of_week(span: Span) -> Days:
    week = calendar_unit("week", span.today, steps_of(span["which"]))
    return one_day(shift(week.first, WEEKDAYS[span["day"]]))


@RULES.add(rf"(?:the )?(?P<day>{WEEKDAY}) before last", WEEKDAYS)
@RULES.add(
    rf"(?P<amount>{AMOUNT})(?P<half>) (?P<day>{WEEKDAY})s ago", [f"{day}s" for day in WEEKDAYS]
)
def weekdays_ago(span: Span) -> Days:
    weeks = amount(span.match)[0] if span["amount"] else 2
    latest = (span.today.weekday() - WEEKDAYS[span["day"]]) % 7 or 7
    return one_day(shift(span.today, -latest - 7 * (int(weeks) - 1)))


def _counted(span: Span, sign: int) -> Days | Period:
    """The period that lies the span's length before (-1) or after (1) the time of speaking."""
    unit, (least, most) = span["unit"], amount(span.match)
    size = UNIT_DAYS[unit]
    vague = least != most or "couple" in span["amount"]
    if size < 1:
        moment = span.said_at + timedelta(seconds=round(sign * size * 86400 * (least + most) / 2))
        return Period.instant(moment).model_copy(update={"approximate": True})
    near, far = sorted((sign * least, sign * most))
    if size == 1:
        first, last = shift(span.today, near), shift(span.today, far)
        return Days(first, last, "day" if first == last else "days", vague)
    if unit in ("weekend", "month", "year", "yr") and least % 1 == 0:
        start, end = (calendar_unit(unit, span.today, int(steps)) for steps in (near, far))
        precision = "years" if start.precision == "year" and start != end else start.precision
        return Days(start.first, end.last, precision, vague)
    return _around(span, near * size, far * size)


def _around(span: Span, near: float, far: float) -> Days:
    """Days about an offset, as loosely as its unit is meant."""
    size = UNIT_DAYS[span["unit"]]
    is_exact = size <= 1 or "exactly" in (span.lead, span.match[0].split()[0])
    slack = 0 if is_exact else 3 if size < 30 else 15 if size < 365 else 45
    first, last = shift(span.today, near - slack), shift(span.today, far + slack)
    if first == last:
        return one_day(first)
    if size >= 365:
        return Days(first, last, "year", True)
    return Days(first, last, "month" if size >= 30 else "week" if size > 1 else "days", True)


@RULES.add(rf"{HEDGE}{LENGTH} {_AGO}", ["ago", "back"])
def ago(span: Span) -> Days | Period | None:
    if re.match(r"[ -]to[ -]back| (at|in|to) (work|school|the office)", span.after):
        return None if span.match[0].endswith("back") else _counted(span, -1)
    return _counted(span, -1)


@RULES.add(
    rf"{LENGTH} (?P<ago>ago )?(?:from |on )?(?P<day>today|yesterday|tomorrow)", ["ago", "from"]
)
def to_the_day(span: Span) -> Days | None:
    """As in "A week ago today", "two weeks from tomorrow"."""
    if not span["ago"] and " from " not in span.match[0]:
        return None
    count = amount(span.match)[0] * (-1 if span["ago"] else 1)
    day = shift(span.today, {"yesterday": -1, "today": 0, "tomorrow": 1}[span["day"]])
    if span["unit"] in ("month", "year") and count % 1 == 0:
        return one_day(months_later(day, int(count) * (12 if span["unit"] == "year" else 1)))
    return one_day(shift(day, count * UNIT_DAYS[span["unit"]]))


@RULES.add(rf"in {HEDGE}{LENGTH}(?P<plain>'?s? time| from now)?", UNIT_WORDS)
@RULES.add(rf"{LENGTH}(?P<plain> (?:from now|hence))", ["now", "hence"])
@RULES.add(rf"{LENGTH}(?P<later> later)", ["later"])
@RULES.add(rf"(?P<later>after ){LENGTH}", ["after"])
def ahead(span: Span) -> Days | Period | None:
    if span["later"] and (span.tense != "future" or span.follower == "than"):
        return None  # it counts from some other time
    if not span["plain"]:
        # "I read it in two days" and "my first run in years" measure something.
        if span.tense == "past" or span.follower in ("of", "or") or span.after.startswith("-"):
            return None
        is_expected = re.search(r"\b(is|are|have|should|due)\b|'(m|re|s)|^\W*$", span.before)
        if span.tense is None and not is_expected:
            return None
    return _counted(span, 1)


@RULES.add(rf"within {LENGTH}", UNIT_WORDS)
def within(span: Span) -> Days | None:
    if span.tense == "past" or span.is_habitual or span.follower in ("of", "after", "before"):
        return None
    return Days(
        span.today, shift(span.today, amount(span.match)[1] * UNIT_DAYS[span["unit"]]), "days"
    )


@RULES.add(
    rf"for {HEDGE}(?P<recent>the (?:past|last) )?{LENGTH}(?P<now> now| already| so far)?",
    UNIT_WORDS,
    since=True,
)
def lasting(span: Span) -> Days | None:
    """As in "For three years now", or "for three years" after a present perfect: when it began."""
    perfect = _PERFECT.search(span.before) and not _ARRANGED.search(span.before)
    if span.after.startswith("-") or (
        span["unit"] == span.match[0].split()[-1] and span["amount"][-1].isdigit()
    ):
        return None  # "for 3 day trips"
    if not (span["now"] or span["recent"] or perfect) or UNIT_DAYS[span["unit"]] < 1:
        return None
    if span.follower in ("in", "before", "back", "last", "when") and not span["now"]:
        return None
    least, most = amount(span.match)
    return _around(span, -most * UNIT_DAYS[span["unit"]], -least * UNIT_DAYS[span["unit"]])


@RULES.add(
    rf"(?P<the>the |these )?(?P<side>past|last|previous|next|coming|upcoming|following) "
    rf"(?:(?P<amount>{AMOUNT}) )?"
    rf"(?P<unit>{UNIT})(?P<plural>s)?(?P<half>)",
    UNIT_WORDS,
)
def window(span: Span) -> Days | None:
    """As in "In the past two weeks" runs up to today."""
    if span.follower in ("of", "before") or span["unit"] in ("night", "minute", "min"):
        return None
    if span["side"] in ("following", "previous") and span.tense == "past":
        return None
    is_led = span.lead in ("", "in", "over", "for", "during", "within", "from", "of")
    if not span["the"] and not (span["amount"] and is_led):
        return None  # "it will last two weeks"
    if not span["amount"] and span["side"] != "past":
        stretch = span.lead in ("in", "over", "for", "during", "within")
        if not stretch or (span["unit"] == "day" and not span["plural"]):
            return None
    if span["unit"] == "weekend" and not span["amount"]:
        return calendar_unit("weekend", span.today, min(steps_of(span["side"]), 0))
    count = amount(span.match)[1] if span["amount"] else 3 if span["plural"] else 1
    other = shift(span.today, steps_of(span["side"]) * count * UNIT_DAYS[span["unit"]])
    return Days(min(other, span.today), max(other, span.today), "days")


@RULES.add(r"the other (?P<unit>day|night|evening|morning|week)", ["other"])
def the_other_day(span: Span) -> Days:
    near, far = (7, 21) if span["unit"] == "week" else (1, 7)
    return Days(shift(span.today, -far), shift(span.today, -near), "days", True)


@RULES.add(r"recently", ["recently"])
def recently(span: Span) -> Days | None:
    if span.lead in ("most", "more", "least", "how"):
        return None
    return Days(shift(span.today, -13), span.today, "days", True)
