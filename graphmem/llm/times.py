"""The time of a model's statement: the message's words for it, and the model's own date."""

import re
from datetime import date, datetime, timedelta

from graphmem.errors import InputError
from graphmem.model.time import Period, parse_period

_FRAMING = re.compile(
    r"\b(?:on|in|at|since|from|as|of|until|till|to|by|back|the|just|starting|effective)\b|\W", re.I
)
_DIGITS_ONLY = re.compile(r"\b\d\d?[./]\d\d?\b")  # the day or the month may come first
_SETS_ITS_YEAR = re.compile(r"\d{4}|\b(?:last|next|this|ago|today|yesterday|tomorrow)\b", re.I)


def resolved(
    words: str, given: str, said_at: datetime, *, is_planned: bool
) -> tuple[Period | None, Period | None]:
    """A period, and the end of a range. The date rules go first, as models slip in arithmetic.

    The model's date stands where they leave some of the words unread, or have to guess.
    """
    from graphmem.dates import find_times

    own = period_of(given, said_at)
    is_ahead = own.start > said_at if own else is_planned
    times = find_times(words, said_at, tense="future" if is_ahead else "past")
    if not times:
        return own, None
    read = times[0]
    if own and (
        _FRAMING.sub("", f"{words[: read.start]} {words[read.end :]}")
        or _DIGITS_ONLY.search(words)
        or (not _SETS_ITS_YEAR.search(words) and _differ_only_in_year(own, read.period))
    ):
        return own, read.until if read.period == own else None
    return read.period, read.until


def period_of(text: str, said_at: datetime) -> Period | None:
    """An ISO year, month, week or day, in the speaker's offset."""
    text, zone = text.strip(), said_at.tzinfo
    try:
        if "W" in text:
            monday = date.fromisoformat(text[:8])
            return Period.of_days(monday, monday + timedelta(days=6), zone, "week")
        period = parse_period(text[:10], name="date")
    except (ValueError, OverflowError, InputError):
        return None
    return Period.of_days(period.first, period.last, zone, period.precision)


def _differ_only_in_year(own: Period, read: Period) -> bool:
    """In a story about 2017, "in March" is not the last March."""
    is_alike = own.precision == read.precision and own.precision in ("month", "day")
    return is_alike and f"{own.first:%m%d}" == f"{read.first:%m%d}" and own.first != read.first
