"""The date and time as a phone writes them in its own locale, in digits and with a few words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date, time, timedelta
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale, localedata
from babel.dates import get_period_id, tokenize_pattern

from graphmem.resources import words

# Five or six numbers, with anything short between them.
STAMP = r"[^\d\n\[\]]{0,25}\d{1,4}(?:[^\d\n\[\]]{1,30}\d{1,4}){4,5}?(?!\d)[^\d\n\[\]]{0,30}?"

_DATE_GAP = re.compile(r"\s?(?:[-/.年月년월]|\)#)?\s?")
_HALVES = {"am": range(12), "pm": range(12, 24), "midnight": range(1), "noon": range(12, 13)}
_NOWRUZ_1400 = date(2021, 3, 21)

Periods = dict[str, dict[str, Iterable[int]]]  # a name, the periods that bear it, and their hours


class Stamp(NamedTuple):
    day: tuple[str, ...]  # three numbers, in the phone's order
    separator: str
    clock: tuple[int, ...]
    phrase: str  # all of its letters, such as "pm", "klo" or "intheevening"

    @property
    def layout(self) -> tuple[object, ...]:
        """What all the stamps of one export share."""
        years = (len(number) > 2 for number in self.day)
        return self.separator, len(self.clock), bool(self.phrase), *years


def split(text: str) -> Stamp | None:
    pieces = re.split(r"(\d+)", text)
    numbers = [str(int(digits)).zfill(len(digits)) for digits in pieces[1::2]]
    gaps = pieces[2:-1:2]
    for first in (0, len(numbers) - 3):  # the date may come after the time
        clock = numbers[3:] if first == 0 else numbers[:first]
        if all(map(_DATE_GAP.fullmatch, gaps[first : first + 2])) and max(map(len, clock)) <= 2:
            separator = "." if "." in gaps[first] else "/"
            day = tuple(numbers[first : first + 3])
            return Stamp(day, separator, tuple(map(int, clock)), _letters(text))
    return None


def written_day(stamp: Stamp, *, is_day_second: bool = False) -> str:
    """In the Gregorian calendar. No phone's chat is from these years in any other."""
    first, month, last = stamp.day
    if len(first) > 2:
        year, day = int(first), last
    else:
        year, day = int(last), first
    if is_day_second or int(month) > 12 >= int(day):
        month, day = day, month
    if 1380 <= year < 1430:  # Persian
        days = 365 * (year - 1400) + (8 * year + 21) // 33 - 340 + int(day) - 1
        days += 30 * (int(month) - 1) + min(int(month) - 1, 6)
        return str(_NOWRUZ_1400 + timedelta(days))
    if 2540 <= year < 2640 or 52 <= year < 80:  # Buddhist
        if len(first) <= 2 and stamp.phrase.endswith(("am", "pm")):  # in English, so either order
            return f"{first}/{stamp.day[1]}/{year % 2500 + 1957}"
        return f"{year % 2500 + 1957}/{month}/{day}"
    if 98 <= year < 200 and len(first) == 3:  # of the Republic of China
        return f"{year + 1911}/{month}/{day}"
    return stamp.separator.join((first, month, day) if len(first) > 2 else stamp.day)


def hour_of(stamp: Stamp, others: frozenset[str]) -> int | None:
    """From 0 to 23, or None if no locale has its words. `others` are its file's phrases."""
    known = _locale_of(others | {stamp.phrase}) or _locale_of(frozenset({stamp.phrase}))
    if known is None:
        return None
    hour, periods = stamp.clock[0], known[stamp.phrase]
    if hour > 12 or not periods:
        return hour
    for candidate in (hour % 12, hour % 12 + 12):
        if any(candidate in hours for hours in periods.values()):
            return candidate
    # The phone's rules are older or newer than Babel's.
    period = next(iter(periods))
    is_late = hour % 12 >= 6 if period.startswith("night") else not period.startswith("morning")
    return hour % 12 + 12 * is_late


@lru_cache(maxsize=1024)
def _locale_of(phrases: frozenset[str]) -> Periods | None:
    """What the phrases mean in the first locale that has them all."""
    for name in ("", *_locales()):
        pattern, periods = _vocabulary(name)
        if all(matches := [pattern.fullmatch(phrase) for phrase in phrases]):
            return {match[0]: periods.get(match[1], {}) for match in matches if match}
    return None


@cache
def _locales() -> list[str]:
    """Each takes time to load, so the languages of many countries come first."""
    names = localedata.locale_identifiers()
    regions = Counter(name.split("_")[0] for name in names)
    return sorted(names, key=lambda name: (name.count("_"), -regions[name], name))


@cache
def _vocabulary(name: str) -> tuple[re.Pattern[str], Periods]:
    fillers = set(words("whatsapp", "stamp_words"))
    periods: Periods = {half: {half: _HALVES[half]} for half in ("am", "pm")}
    periods |= {word: {"am": _HALVES["am"]} for word in words("whatsapp", "older_am")}
    if name:
        locale = Locale.parse(name)
        ids = [get_period_id(time(hour, 30), locale=locale) for hour in range(24)]
        for names in (n for widths in locale.day_periods.values() for n in widths.values()):
            for period, word in names.items():
                hours = _HALVES.get(period) or [h for h in range(24) if ids[h] == period]
                periods.setdefault(_letters(word), {})[period] = hours
        skeletons = locale.datetime_skeletons
        patterns = [
            *(skeletons.get(key, "") for key in ("hm", "Hm", "hms", "Hms", "Bhm", "Bhms", "yMd")),
            *(locale.time_formats["short"], locale.time_formats["medium"]),
            *(locale.date_formats["short"], *locale.datetime_formats.values()),
        ]
        tokens = (t for p in patterns for t in tokenize_pattern(getattr(p, "pattern", p)))
        fillers |= {_letters(str(text)) for kind, text in tokens if kind == "chars"}
        fillers.add(_letters(locale.eras["abbreviated"][1]))
    filler = f"(?:{'|'.join(filter(None, fillers))}){{0,5}}?"
    longest_first = sorted(filter(None, periods), key=len, reverse=True)
    return re.compile(f"{filler}({'|'.join(longest_first)}){filler}|{filler}"), periods


def _letters(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in folded if unicodedata.category(c)[0] in "LM")
