"""Amounts of money, measures, shares, times of day and counts in a sentence."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from graphmem.dates import find_times
from graphmem.dates.vocabulary import any_of, number
from graphmem.language.terms import stem, terms
from graphmem.model.message import Passage
from graphmem.query.arithmetic.figures import Stated
from graphmem.resources import data, words

MONEY, PERCENT, CLOCK, BARE = "money", "%", "o'clock", ""
_SPELT = any_of([*data("dates")["cardinals"], *data("dates")["tens"]])
_DIGITS = r"\d+(?:,\d{3})*(?:\.\d+)?"
NUMBER = rf"(?:{_DIGITS}(?![\d%]|[:/.,]\d|st|nd|rd|th)|(?:{_SPELT})(?:-(?:{_SPELT}))?\b)"
_ORDINAL = rf"(?:\d+(?:st|nd|rd|th)|{any_of(data('dates')['ordinals'][1:])})"
_START = r"(?<![\w.:/#$£€-])"
_PRICE = re.compile(
    rf"(?P<sign>[$£€])(?P<price>{_DIGITS})(?P<scale>k\b| million)?|"
    rf"{_START}(?P<amount>{NUMBER}) (?P<name>dollars|bucks|euros|quid)\b",
    re.IGNORECASE,
)
_SIGNS = {"dollars": "$", "bucks": "$", "euros": "€", "quid": "£"}
_QUANTITY = re.compile(
    rf"{_START}(?P<number>{NUMBER}|a single|a dozen|half an?(?= hour| day)|"
    rf"an?(?= (?:hour|day|week|month|year)\b))(?:(?:-| to )(?P<most>{_DIGITS})(?= ))?"
    rf"(?P<half> and a half)?(?=[ -]?(?P<nouns>[a-z][\w'&-]*(?: [a-z][\w'&-]*){{0,3}}))",
    re.IGNORECASE,
)
_WORDED = {"a": 1, "an": 1, "a single": 1, "a dozen": 12, "half a": 0.5, "half an": 0.5}
_PERCENT = re.compile(rf"{_START}({_DIGITS})(?:%| percent\b)")
_CLOCK = re.compile(rf"{_START}(\d\d?)(?::(\d\d))? ?([ap])\.?m\b", re.IGNORECASE)
_BARE = re.compile(rf"{_START}{_DIGITS}(?![\w%]|[:/.,-]\d)")
# "I'm at 870 now", "that makes five": what is counted goes without saying.
_ELLIPSIS = re.compile(
    rf"\b(?:(?:'m|am|'re|are|now) (?:at|up to|down to|close to|nearing)|reached|hit|that's|"
    rf"that makes(?: it)?|(?:total|count|number|collection) (?:\w+ ){{0,4}}?(?:to|is|at)) "
    rf"(?:about |around |over )?({NUMBER})(?= now\b| so far\b| in total\b| of them\b|[,.!]|$)|"
    rf"{_START}({NUMBER}) (?:of them|(?:\w+ )?ones)\b",
    re.IGNORECASE,
)
_NOT_COUNTED = re.compile(r"(?:or|to|and|in|on|at|for|am|pm|that|which|is|was)\b", re.IGNORECASE)
_PARTITIVE = re.compile(r"of (?:the|my|her|his|their|our|those|these) ")
_BEYOND_PHRASE = re.compile(r" (?:of|or|to|and|in|on|at|for|with|from|that|which)\b")
_OCCASIONS = {"once": 1, "twice": 2}
_NO_TOTAL = re.compile(r"\b(?:other|by|top|every|another) $")  # a part, a change or a rank
_NOT_A_LENGTH = re.compile(r"\w+[ -](?:ago|old|later|before|after|earlier|early|in advance)\b")
_RATE = re.compile(r"(?:once|twice|times|hours|minutes|days|miles|\d) $")


class Quantity(NamedTuple):
    number: float
    unit: str  # a currency sign, or the unit of its `Measure`
    span: str = ""  # "10-12", where `number` is the middle of a range


class Measure(NamedTuple):
    """What is asked for: money, a unit such as "hour", or a count of things such as "course"."""

    unit: str
    label: str = ""  # the unit as the question spells it
    changes: bool = False  # whether "by ten hours" and "ten minutes earlier" are what is wanted

    def find(self, text: str, passage: Passage) -> list[Stated[Quantity]]:
        text = text.replace("’", "'")
        found = sorted(self._quantities(text))
        if not found or self.unit in (MONEY, PERCENT, CLOCK):
            return found
        dates = [d for d in find_times(text, passage.said_at) if d.relation != "since"]
        return [f for f in found if not any(d.start <= f.start < d.end for d in dates)]

    def find_tallies(self, text: str, passage: Passage) -> list[Stated[Quantity]]:
        """Also a place in a series, "my tenth session" or "page 300", and a number on its own."""
        text = text.replace("’", "'")
        places = re.finditer(
            rf"\b(?:my|our) (?P<rank>{_ORDINAL})(?= (?P<ranked>[\w -]+))|"
            rf"\b(?P<noun>[a-z]+) (?=(?P<place>\d+)\b(?! ?[a-z]+s\b|[:/.,-]\d))",
            text,
        )
        found = self.find(text, passage)
        for match in places:
            named = match["noun"] or _BEYOND_PHRASE.split(match["ranked"])[0]
            if self.unit in terms(named)[:3]:
                value = Quantity(number(match["rank"] or match["place"]), self.unit)
                found.append(Stated(*match.span(), value))
        for match in () if found else _ELLIPSIS.finditer(text):
            group = 1 if match[1] else 2
            found.append(Stated(*match.span(group), Quantity(value_of(match[group]), self.unit)))
        return sorted(found)

    def _quantities(self, text: str) -> Iterator[Stated[Quantity]]:
        if self.unit == MONEY:
            yield from map(_price, _PRICE.finditer(text))
        elif self.unit == CLOCK:
            yield from map(_time_of_day, _CLOCK.finditer(text))
        elif self.unit in (PERCENT, BARE):
            for match in (_PERCENT if self.unit else _BARE).finditer(text):
                value = value_of(match[1] if self.unit else match[0])
                yield Stated(*match.span(), Quantity(value, self.unit))
        else:
            yield from self._measured(text)
        if self.unit == stem("times"):
            told = re.finditer(rf"\b(?:{any_of(_OCCASIONS)})\b(?! (?:an?|I|we|you|it|the)\b)", text)
            yield from (Stated(*m.span(), Quantity(_OCCASIONS[m[0]], self.unit)) for m in told)

    def _measured(self, text: str) -> list[Stated[Quantity]]:
        found: list[Stated[Quantity]] = []
        for match in _QUANTITY.finditer(text):
            is_change = bool(_NO_TOTAL.search(text, 0, match.start()))
            if (is_change and not self.changes) or not (quantity := self._read(match)):
                continue
            gap = text[found[-1].end : match.start()] if found and self.is_unit else ""
            if re.fullmatch(r" ?[a-z]+,?(?: and)? ", gap) and quantity < found[-1].value:
                larger = found.pop()  # "an hour and 20 minutes"
                whole = Quantity(larger.value.number + quantity.number, self.unit)
                found.append(Stated(larger.start, match.end(), whole))
            else:
                found.append(Stated(*match.span(), quantity))
        return found

    def _read(self, match: re.Match[str]) -> Quantity | None:
        spelt, nouns = match["number"].lower(), match["nouns"].lower()
        value, span = value_of(spelt) + 0.5 * bool(match["half"]), ""
        if match["most"]:
            value, span = (value + value_of(match["most"])) / 2, f"{spelt}-{match['most']}"
        first = stem(re.split(r"[ -]", nouns)[0])
        if _NOT_COUNTED.match(nouns):
            return None
        if scale := _scales().get(self.unit):
            is_rate = spelt in ("a", "an") and _RATE.search(match.string, 0, match.start())
            if first not in scale or is_rate or (_NOT_A_LENGTH.match(nouns) and not self.changes):
                return None
            value += 0.5 * bool(re.match(r"\w+ and a half", nouns))
            return Quantity(value * scale[first] / scale[self.unit], self.unit, span)
        if match.string[match.end()] == "-" or first in _scales():
            # A 430-page novel has 430 pages, but 10-mile runs are not ten runs.
            return Quantity(value, self.unit) if first == self.unit else None
        if value > 1 and _PARTITIVE.match(nouns):
            nouns = _PARTITIVE.sub("", nouns)
        # In "two concert tickets", it is not concerts that are counted.
        named = _BEYOND_PHRASE.split(f" {nouns}")[0].split()
        counted = any(
            value == 1
            or not word.startswith(self.unit)
            or word[-1] == "s"
            or word in words("arithmetic", "unchanging")
            for word in named
            if self.unit in terms(word)
        )
        return Quantity(value, self.unit, span) if counted else None

    @property
    def is_unit(self) -> bool:
        return self.unit in _scales()

    @property
    def is_count(self) -> bool:
        return not self.is_unit and self.unit not in (MONEY, PERCENT, CLOCK, BARE)

    @property
    def days(self) -> float | None:
        """The length of its unit, where that is one of the calendar."""
        return _scales()["day"].get(self.unit)


def value_of(text: str) -> float:
    return _WORDED.get(text.lower()) or number(text.lower().replace(",", ""))


def _price(match: re.Match[str]) -> Stated[Quantity]:
    scale = {"k": 1e3, " million": 1e6}.get((match["scale"] or "").lower(), 1)
    value = value_of(match["price"] or match["amount"]) * scale
    return Stated(*match.span(), Quantity(value, match["sign"] or _SIGNS[match["name"].lower()]))


def _time_of_day(match: re.Match[str]) -> Stated[Quantity]:
    hour = int(match[1]) % 12 + 12 * (match[3].lower() == "p")
    return Stated(*match.span(), Quantity(60 * hour + int(match[2] or 0), CLOCK))


@cache
def _scales() -> dict[str, dict[str, float]]:
    """For each unit, the sizes of all the units of its measure."""
    measures = data("arithmetic")["measures"].values()
    scales = [{stem(unit): float(size) for unit, size in each.items()} for each in measures]
    return {unit: scale for scale in scales for unit in scale}


def spelt(quantity: Quantity, label: str = "") -> str:
    if quantity.unit == CLOCK:
        hour, minute = divmod(round(quantity.number) % 1440, 60)
        return f"{(hour - 1) % 12 + 1}:{minute:02d} {'AM' if hour < 12 else 'PM'}"
    digits = f"{quantity.number:,.2f}".removesuffix(".00")
    if quantity.unit in _SIGNS.values():
        return f"{quantity.unit}{digits}"
    digits = quantity.span or (digits.removesuffix("0") if "." in digits else digits)
    if quantity.unit == PERCENT:
        return f"{digits}%"
    return f"{digits} {label}{'s' * (digits != '1')}" if label else digits
