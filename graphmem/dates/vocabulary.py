"""The words of data/dates.toml as pieces of regular expressions, and the numbers they name."""

import re
import string
from collections.abc import Iterable
from functools import partial

from graphmem.resources import data, words

_DATA = data("dates")
listed = partial(words, "dates")
_FOLD = str.maketrans(string.ascii_uppercase + "’‘–—\u00a0", string.ascii_lowercase + "''-- ")


def fold(text: str) -> str:
    """Lower case and plain punctuation, with every character left at its offset."""
    return text.translate(_FOLD)


def any_of(options: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(options, key=lambda option: (-len(option), option))) + ")"


MONTHS = {name: n for n, names in enumerate(_DATA["months"], 1) for name in names}
WEEKDAYS = {name: n for n, names in enumerate(_DATA["weekdays"]) for name in names}
SEASONS: dict[str, int] = _DATA["seasons"]
HOLIDAYS = {name: day for names, day in _DATA["holidays"].items() for name in names.split("|")}
UNIT_DAYS: dict[str, float] = _DATA["unit_days"]
# A step counts from a time, and may be no length by itself: "two Fridays ago", "a second opinion".
STEP_DAYS = UNIT_DAYS | _DATA["step_days"] | {day[0]: 7 for day in _DATA["weekdays"]}
STEP_WORDS = {name.split()[-1] + end for name in STEP_DAYS for end in ("", "s")} - {"d"}
_CARDINALS = {name: n for n, name in enumerate(_DATA["cardinals"], 1)}
_TENS = {name: 10 * n for n, name in enumerate(_DATA["tens"], 2)}
_ORDINALS = {name: n for n, name in enumerate(_DATA["ordinals"], 1)} | {"thirtieth": 30}
_NUMBERS = _CARDINALS | _TENS | _ORDINALS

MONTH = any_of(MONTHS)
WEEKDAY = any_of(WEEKDAYS)
HOLIDAY = any_of(re.sub(r"s\b", "'?s", name).replace(" ", "[.']? ") for name in HOLIDAYS)
STEP = any_of(STEP_DAYS)
WHICH = (
    r"(?P<which>this (?:past|last|coming|upcoming)|last|this|next|nxt|"
    r"(?:the )?(?:coming|upcoming|current|previous|prior|preceding|following))"
)
YEAR = r"(?:1\d|20)\d\d"
HOUR_WORD = any_of(list(_CARDINALS)[:12])
_UNDER_100 = rf"(?:{any_of(_TENS)}(?:[- ]{any_of(_CARDINALS)})?|{any_of(_CARDINALS)})"
_CENTURY = any_of([*list(_CARDINALS)[12:], "twenty"])
SPELLED_YEAR = (
    rf"(?:(?:two thousand|{_CENTURY} hundred)(?: (?:and )?{_UNDER_100})?|"
    rf"{_CENTURY} (?:oh |(?=\w+(?:ty|teen)|ten|eleven|twelve)){_UNDER_100})"
)
IN_YEAR = (
    rf"(?:(?:\.? ?, ?|\.? |[-/]|(?='))(?:of |in (?=\d))?"
    rf"(?P<year>{YEAR}|'\d\d|{SPELLED_YEAR}|(?:last|this|next|the) year))?"
)
ORDINAL = rf"(?:[0-3]?\d(?:st|nd|rd|th)|(?:(?:twenty|thirty)[- ])?{any_of(_ORDINALS)})"
DAY = rf"(?:{ORDINAL}|[0-3]?\d)"
DATED = rf"{MONTH}\.?,? (?:{DAY},? )?"  # a year after this is its own
_SPELLED_DAY = rf"(?:twenty|thirty)(?:[- ]{HOUR_WORD})?|{any_of(_CARDINALS)}"
MONTH_DAY = rf"(?P<month>{MONTH})(?:\.? ?|[-/])(?:the )?(?P<day>{DAY}|{_SPELLED_DAY})"
_NUMBER = rf"(?:\d{{1,4}}(?:\.\d\d?)?|(?:a|{HOUR_WORD}) (?:hundred|dozen)|{_UNDER_100})"
AMOUNT = (
    rf"(?:half an?|(?:a )?(?:couple|few)(?: of)?|several|some|"
    rf"{_NUMBER}(?: and a half|(?: or | to |-){_NUMBER})?|an?)"
)
LINK = r"(?P<link> ?[-~] ?| (?:(?:up |through )?(?:to|until|till)|til|through|thru|and) )"
_HALF = r"(?P<half> and a half)?"
LENGTH = rf"(?P<amount>{AMOUNT})[ -]?(?P<unit>{any_of(UNIT_DAYS)})s?{_HALF}"
STEPS = rf"(?P<amount>{AMOUNT})(?: more)?(?:[ -]|(?<=\d))(?P<unit>{STEP})s?{_HALF}"


def number(text: str) -> float:
    """The value of "14", "14th", "twenty-one" or "third"."""
    if digits := re.match(r"[\d.]+", text):
        return float(digits[0])
    return sum(_NUMBERS.get(word, 0) for word in re.split("[- ]", text))


def steps_of(which: str) -> int:
    """-1 for "last", 0 for "this" and 1 for "next", or for a word like one of them."""
    return (
        -1
        if re.search("ast|pre|prior|recent|before", which)
        else int(not re.search("this$|cur", which))
    )


def spelled_year(text: str) -> int:
    """The value of "nineteen seventy-two" or "two thousand and five"."""
    century, _, rest = text.replace("two thousand", "twenty").partition(" ")
    return int(100 * number(century) + number(rest))


def amount(match: re.Match[str]) -> tuple[float, float]:
    """The least and the most units that a match of LENGTH or STEPS stands for."""
    text = match["amount"] or "one"
    scale = 100 if "hundred" in text else 12 if "dozen" in text else 1
    half = 0.5 if match.groupdict().get("half") or text.endswith("a half") else 0
    for word, (least, most) in _DATA["vague"].items():
        if word in text:
            return least, most
    if text.startswith("half"):
        return 0.5, 0.5
    values = [number(part) or 1 for part in re.split(r" or | to |(?<!ty)-", text)]
    return scale * min(values) + half, scale * max(values) + half
