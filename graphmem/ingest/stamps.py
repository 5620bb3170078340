"""Timestamps as files and programs spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from itertools import pairwise
from numbers import Real
from zoneinfo import ZoneInfo, available_timezones

from graphmem.errors import InputError
from graphmem.resources import data, words

DATE_ORDERS = ("dmy", "mdy", "ymd")

_LONGEST_STAMP = 100
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_SPREADSHEET_DAYS = (20_000, 80_000)  # 1954 to 2119
_EARLIEST_EPOCH_SECONDS = 1e8  # 1973; a smaller number is a counter or an offset, not a time

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?!.\d\d\.)|\d{8}T\d")  # "21.15" is a clock, not a fraction
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d{1,2})?")
_GROUPED_NUMBER = re.compile(r"\d{1,3}([,. '’])\d{3}(?:\1\d{3}){2,}")
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+\-−])(\d{1,2})(?::?(\d\d))?", re.I)
_NUMERIC_DAY = re.compile(r"(?<!\d)(\d{1,4}) ?([-/.年]) ?(\d{1,2}) ?[-/.月] ?(\d{1,4})(?!\d)[.日]?")
_HALF = r"[ap]\.? ?m\b\.?|[上下]午|午[前後]|오[전후]"
_AFTERNOON = re.compile(r"p|下午|午後|오후", re.I)
_CLOCK = re.compile(
    rf"(?:(?P<before>{_HALF}) ?)?(?<![\d.+])(?P<hour>\d{{1,2}})"
    rf"(?:[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?(?!\d)"
    rf"|(?= ?(?:{_HALF})))"
    rf" ?(?P<half>{_HALF}|uhr\b|h\b)?"
    r" ?(?P<zone>(?:UTC|GMT)? ?[+\-−]\d{1,2}(?::?\d\d)?(?!\d)"
    r"|[a-z]+/[a-z_/]+|(?-i:Z|[A-Z]{1,3}T|UTC|MSK)\b|utc\b|z\b)?",
    re.I,
)
_REMARK = re.compile(r"\([^()]*\)")
_FILLER = re.compile(r"\b(?:at|on|um|à|T|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\b|[\s,.\-–]", re.I)

Numbers = tuple[str, str, str]


def zone_named(name: str) -> tzinfo:
    """The zone of an IANA name, an offset or a common abbreviation."""
    text = str(name).strip()
    if match := _OFFSET.fullmatch(text):
        hours, minutes = int(match[2]), int(match[3] or 0)
        if hours <= 14 and minutes < 60:
            sign = 1 if match[1] == "+" else -1
            return timezone(sign * timedelta(hours=hours, minutes=minutes))
    elif (hours := data("inputs")["zones"].get(text.upper())) is not None:
        return timezone(timedelta(hours=hours))
    elif zone := _iana_zone(text):
        return zone
    raise InputError(
        f"unknown time zone {text[:60]!r}; use a name such as America/New_York or an offset such "
        "as -05:00"
    )


@lru_cache(maxsize=64)
def _iana_zone(name: str) -> tzinfo | None:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    wanted = name.casefold().replace(" ", "_")
    return next((ZoneInfo(key) for key in available_timezones() if key.casefold() == wanted), None)


def parse_stamp(value: object, order: str | None = None, *, place: str) -> datetime | date:
    """A day, or a moment that is naive where no zone is given. `order` reads 03/04/2023."""
    try:
        parsed = _parse(value, order)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except (ValueError, OverflowError):
        parsed = None
    if parsed is None:
        shown = repr(value[:60]) if isinstance(value, str) else _short(value)
        raise InputError(
            f"{place}: cannot read the time {shown}; write it like 2023-07-15 or "
            "2023-07-15T13:00:00-07:00"
        )
    if not 1000 <= parsed.year <= 8999:
        raise InputError(f"{place}: the year is {parsed.year}; use one from 1000 to 8999")
    return parsed


def is_stamp(text: str) -> bool:
    """Whether `text` is a date, in any order of day and month."""
    if _NUMBER.fullmatch(text) and len(text) < 10:
        return False
    for order in ("dmy", "mdy") if needs_order(text) else ("dmy",):
        with suppress(InputError):
            return bool(parse_stamp(text, order, place=""))
    return False


def _short(value: object) -> str:
    small = isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**30)
    return str(value) if small else f"of type {type(value).__name__}"


def _parse(value: object, order: str | None) -> datetime | date | None:
    if isinstance(value, date):
        return value
    if isinstance(value, Real) and not isinstance(value, bool):
        return _from_number(float(value))
    if not isinstance(value, str) or len(value) > _LONGEST_STAMP:
        return None
    text = " ".join(value.split()).lstrip("'")
    if _ISO.match(text) and text[10:11] in ("", " ", "T", "t", *"0123456789"):
        with suppress(ValueError):
            return date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text)
    if grouped := _GROUPED_NUMBER.fullmatch(text):
        text = text.replace(grouped[1], "")
    if _NUMBER.fullmatch(text):
        digits, exponent, _ = text.lower().partition("e")
        if exponent and len(digits) < 10:
            raise InputError(
                f"the time {text} was rounded by a spreadsheet; export the column in full"
            )
        return _from_number(float(text.replace(",", ".")))
    return _from_words(_REMARK.sub(" ", text), order)


def _from_number(number: float) -> datetime | date | None:
    if _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]:
        moment = _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        return moment.date() if number.is_integer() else moment
    if 1900_01_01 <= number <= 2199_12_31 and number.is_integer():
        return date.fromisoformat(str(int(number)))
    if 1900_01_01_000000 <= number <= 2199_12_31_235959:
        return datetime.strptime(str(int(number)), "%Y%m%d%H%M%S")
    if number >= _EARLIEST_EPOCH_SECONDS:
        for per_second in (1, 1e3, 1e6, 1e9):
            if number / per_second < 1e10:
                return _EPOCH + timedelta(seconds=number / per_second)
    return None


def _from_words(text: str, order: str | None) -> datetime | date | None:
    numeric = _NUMERIC_DAY.search(text)
    if numeric:
        text = f"{text[: numeric.start()]} {text[numeric.end() :].lstrip('-_T')}"
    clock = _CLOCK.search(text)
    if clock:
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
    if not numeric:
        day = _named_day(text.strip(" ,-"))
    elif _FILLER.sub("", text):
        return None
    else:
        numbers = (numeric[1], numeric[3], numeric[4])
        day = _day(numbers, order or settle_order([(numeric[0], "")]))
    return datetime.combine(day, _time_of_day(clock)) if day and clock else day


def _time_of_day(clock: re.Match[str]) -> time:
    hour, half = int(clock["hour"]), clock["before"] or clock["half"] or ""
    if re.fullmatch(_HALF, half, re.I) and hour <= 12:
        hour = hour % 12 + (12 if _AFTERNOON.match(half) else 0)
    microseconds = int((clock["fraction"] or "").ljust(6, "0")[:6])
    zone = zone_named(clock["zone"]) if clock["zone"] else None
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), microseconds, zone)


@lru_cache(maxsize=4096)
def _named_day(text: str) -> date | None:
    """A date with the month's name in it. It must be whole: nothing is taken from the clock."""
    if len(re.findall(r"\d+", text)) != 2 or not _names_month(text):
        return None
    import dateparser

    parsed = dateparser.parse(
        text,
        languages=["en", "de", "fr", "es", "pt", "it", "nl"],
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    return parsed.date() if parsed else None


def _names_month(text: str) -> bool:
    """Spares dateparser, which is slow to load and to fail, the lines that cannot be dates."""
    found = re.findall(r"[^\W\d_]{3,}", text.casefold())
    return len(found) <= 3 and any(word[:3] in words("inputs", "month_starts") for word in found)


def _day(numbers: Numbers, order: str | None) -> date | None:
    if len(numbers[0]) > 2:
        order = "ymd"
    part = dict(zip(order or "dmy", numbers, strict=True))
    year = int(part["y"])
    if len(part["y"]) == 2:
        year += 2000 if year < 69 else 1900
    elif len(part["y"]) != 4:
        return None
    try:
        return date(year, int(part["m"]), int(part["d"]))
    except ValueError:
        return None


def needs_order(stamp: object) -> str | None:
    """The date in `stamp`, if it is all digits and does not open with a full year."""
    match = _NUMERIC_DAY.search(stamp[:_LONGEST_STAMP]) if isinstance(stamp, str) else None
    return match[0] if match and len(match[1]) <= 2 else None


def possible_days(text: str) -> dict[str, date]:
    """What a date of three numbers means in each order that fits it."""
    first, second, third = re.findall(r"\d+", text)
    return {order: day for order in DATE_ORDERS if (day := _day((first, second, third), order))}


def settle_order(dates: Iterable[tuple[str, str]], *, in_sequence: bool = False) -> str | None:
    """The one order of day, month and year that fits all `dates`, each given with its place."""
    readings: dict[str, list[date]] = {order: [] for order in DATE_ORDERS}
    seen: list[tuple[str, str]] = []
    for text, place in dates:
        days = {order: day for order, day in possible_days(text).items() if order in readings}
        if not days:
            raise InputError(
                f"{place}{': ' if place else ''}{text!r} is not a date"
                + (" in the order of day and month that the earlier ones have" if seen else "")
            )
        readings = {order: readings[order] for order in days}
        for order, day in days.items():
            readings[order].append(day)
        seen.append((text, place))
    if not seen:
        return None
    if in_sequence:
        rising = {o: days for o, days in readings.items() if all(a <= b for a, b in pairwise(days))}
        readings = rising or readings
    if "ymd" in readings and len(readings) > 1:
        # In 23/01/10 and 23/07/15, the year is the number that changes least.
        spans = {order: max(days) - min(days) for order, days in readings.items()}
        if all(spans["ymd"] < span for order, span in spans.items() if order != "ymd"):
            return "ymd"
        del readings["ymd"]
    # No country writes the month first with dots.
    if len(readings) == 1 or all("." in text for text, _ in seen):
        return next(iter(readings))
    for (text, place), first, second in zip(seen, readings["dmy"], readings["mdy"], strict=True):
        if first != second:
            raise InputError(
                f"{place}{': ' if place else ''}the date {text} is ambiguous, {first} or "
                f"{second}; write it as one of those, or for a file give --date-order dmy or "
                "--date-order mdy (date_order= in Python)"
            )
    return "dmy"
