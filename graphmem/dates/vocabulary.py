"""The words of data/dates.toml as pieces of regular expressions, and the numbers they name."""

import re
import string
from collections.abc import Iterable

from graphmem.resources import data

_DATA = data("dates")
_FOLD = str.maketrans(string.ascii_uppercase + "’‘–—\u00a0", string.ascii_lowercase + "''-- ")


def fold(text: str) -> str:
    """Lower case and plain punctuation, with every character left at its offset."""
    return text.translate(_FOLD)


def any_of(options: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(options, key=lambda option: (-len(option), option))) + ")"


MONTHS = {name: n for n, names in enumerate(_DATA["months"], 1) for name in names}
WEEKDAYS = {name: n for n, names in enumerate(_DATA["weekdays"]) for name in names}
SEASONS: dict[str, int] = _DATA["seasons"]
HOLIDAYS: dict[str, list[int]] = _DATA["holidays"]
UNIT_DAYS: dict[str, float] = _DATA["unit_days"]
UNIT_WORDS = {*UNIT_DAYS, *(f"{unit}s" for unit in UNIT_DAYS)}
_CARDINALS = {name: n for n, name in enumerate(_DATA["cardinals"], 1)}
_TENS = {name: 10 * n for n, name in enumerate(_DATA["tens"], 2)}
_ORDINALS = {name: n for n, name in enumerate(_DATA["ordinals"], 1)} | {"thirtieth": 30}
_NUMBERS = _CARDINALS | _TENS | _ORDINALS

MONTH = any_of(MONTHS)
WEEKDAY = any_of(WEEKDAYS)
SEASON = any_of(SEASONS)
HOLIDAY = any_of(re.sub(r"s\b", "'?s", name).replace("st ", r"st\.? ") for name in HOLIDAYS)
UNIT = any_of(UNIT_DAYS)
YEAR = r"(?:1\d|20)\d\d"
HOUR_WORD = any_of(list(_CARDINALS)[:12])
_UNDER_100 = rf"(?:{any_of(_TENS)}(?:[- ]{any_of(_CARDINALS)})?|{any_of(_CARDINALS)})"
_CENTURY = any_of([*list(_CARDINALS)[12:], "twenty"])
SPELLED_YEAR = (
    rf"(?:(?:two thousand|{_CENTURY} hundred)(?: (?:and )?{_UNDER_100})?|"
    rf"{_CENTURY} (?:oh |(?=\w+(?:ty|teen)|ten|eleven|twelve)){_UNDER_100})"
)
IN_YEAR = (
    rf"(?:(?:\.?, ?|\.? |[-/])(?:of |in (?=\d))?"
    rf"(?P<year>{YEAR}|'\d\d|{SPELLED_YEAR}|(?:last|this|next|the) year))?"
)
ORDINAL = rf"(?:[0-3]?\d(?:st|nd|rd|th)|(?:(?:twenty|thirty)[- ])?{any_of(_ORDINALS)})"
DAY = rf"(?:{ORDINAL}|[0-3]?\d)"
_NUMBER = rf"(?:\d{{1,4}}(?:\.\d\d?)?|{_UNDER_100})"
AMOUNT = (
    rf"(?:half an?|(?:a )?(?:couple|few)(?: of)?|several|some|"
    rf"{_NUMBER}(?: and a half|(?: or | to |-){_NUMBER})?|an?)"
)
LINK = r"(?P<link> ?- ?| (?:(?:up |through )?(?:to|until|till)|til|through|thru|and) )"
HEDGE = r"(?:(?:about|around|roughly|almost|nearly|just over|over|like|exactly|maybe) )?"
LENGTH = rf"(?P<amount>{AMOUNT})[ -]?(?P<unit>{UNIT})s?(?P<half> and a half)?"


def number(text: str) -> float:
    """The value of "14", "14th", "twenty-one" or "third"."""
    if digits := re.match(r"[\d.]+", text):
        return float(digits[0])
    return sum(_NUMBERS.get(word, 0) for word in re.split("[- ]", text))


def spelled_year(text: str) -> int:
    """The value of "nineteen seventy-two" or "two thousand and five"."""
    century, _, rest = text.replace("two thousand", "twenty").partition(" ")
    return int(100 * number(century) + number(rest))


def amount(match: re.Match[str]) -> tuple[float, float]:
    """The least and the most units that a match of LENGTH stands for."""
    text = match["amount"]
    half = 0.5 if match["half"] or text.endswith("a half") else 0
    for word, (least, most) in _DATA["vague"].items():
        if word in text:
            return least, most
    if text.startswith("half"):
        return 0.5, 0.5
    values = [number(part) or 1 for part in re.split(r" or | to |(?<!ty)-", text)]
    return min(values) + half, max(values) + half
