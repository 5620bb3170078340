"""Amounts of money, measures and counts in a sentence."""

import re
from functools import cache
from typing import NamedTuple

from graphmem.dates import find_times
from graphmem.dates.vocabulary import any_of, number
from graphmem.language.terms import stem, terms
from graphmem.model.message import Passage
from graphmem.query.arithmetic.figures import Stated
from graphmem.resources import data

MONEY = "money"
_SPELT = any_of([*data("dates")["cardinals"], *data("dates")["tens"]])
_QUANTITY = re.compile(
    rf"(?<![\w.:/#-])(?:(?P<currency>[$£€])(?P<price>\d[\d,]*(?:\.\d+)?)(?P<thousands>k\b)?|"
    rf"(?P<number>\d[\d,]*(?:\.\d+)?(?![\d:/%]|st|nd|rd|th)|(?:{_SPELT})(?:-(?:{_SPELT}))?\b|"
    rf"an?(?= (?:hour|day|week|month|year)\b))"
    rf"(?P<half> and a half)?(?=[ -]?(?P<nouns>[a-z][\w'-]*(?: [a-z][\w'-]*){{0,3}})))",
    re.IGNORECASE,
)
_NOT_COUNTED = re.compile(r"(?:of|or|to|and|in|on|at|for|am|pm|that|which|is|was)\b", re.IGNORECASE)
_BEYOND_PHRASE = re.compile(r" (?:of|or|to|and|in|on|at|for|with|from|that|which)\b")
_OCCASIONS = {"once": 1, "twice": 2}
_NO_TOTAL = re.compile(r"\b(?:other|by|top|every) $")  # a part, a change or a rank
_NOT_A_LENGTH = re.compile(r"\w+ (?:ago|old|later|before|after|earlier)\b")
_RATE = re.compile(r"(?:once|twice|times|hours|minutes|days|miles|\d) $")


class Quantity(NamedTuple):
    number: float
    unit: str  # a currency sign, a unit of measure, or the stem of what is counted


class Measure(NamedTuple):
    """What is asked for: money, a unit such as "hour", or a count of things such as "course"."""

    unit: str

    def find(self, text: str, passage: Passage) -> list[Stated[Quantity]]:
        found = [
            Stated(match.start(), match.end(), quantity)
            for match in _QUANTITY.finditer(text)
            if not _NO_TOTAL.search(text, 0, match.start()) and (quantity := self._read(match))
        ]
        if self.unit == stem("times"):
            told = re.finditer(rf"\b(?:{any_of(_OCCASIONS)})\b(?! (?:an?|I|we|you|it|the)\b)", text)
            found += [Stated(*m.span(), Quantity(_OCCASIONS[m[0]], self.unit)) for m in told]
            found.sort()
        if not found or self.unit == MONEY:
            return found
        dates = find_times(text, passage.said_at)
        return [
            f
            for f in found
            if not any(d.start <= f.start < d.end and d.relation != "since" for d in dates)
        ]

    def _read(self, match: re.Match[str]) -> Quantity | None:
        if match["currency"]:
            price = float(match["price"].replace(",", "")) * (1000 if match["thousands"] else 1)
            return Quantity(price, match["currency"]) if self.unit == MONEY else None
        spelt, nouns = match["number"].lower().replace(",", ""), match["nouns"].lower()
        value = (1 if spelt in ("a", "an") else number(spelt)) + 0.5 * bool(match["half"])
        first = stem(re.split(r"[ -]", nouns)[0])
        if self.unit == MONEY:
            return Quantity(value, "$") if first in ("dollar", "buck") else None
        if _NOT_COUNTED.match(nouns):
            return None
        if scale := _scales().get(self.unit):
            is_rate = spelt in ("a", "an") and _RATE.search(match.string, 0, match.start())
            if first not in scale or is_rate or _NOT_A_LENGTH.match(nouns):
                return None
            return Quantity(value * scale[first] / scale[self.unit], self.unit)
        # In "two concert tickets", it is not concerts that are counted.
        heads = [
            word for word in _BEYOND_PHRASE.split(nouns)[0].split() if self.unit in terms(word)
        ]
        counted = any(
            value == 1 or not word.startswith(self.unit) or word[-1] == "s" for word in heads
        )
        is_modifier = match.string[match.end()] == "-" or first in _scales()  # "10-mile runs"
        return Quantity(value, self.unit) if counted and not is_modifier else None

    @property
    def is_unit(self) -> bool:
        return self.unit in _scales()

    @property
    def days(self) -> float | None:
        """The length of its unit, where that is one of the calendar."""
        return _scales()["day"].get(self.unit)


@cache
def _scales() -> dict[str, dict[str, float]]:
    """For each unit, the sizes of all the units of its measure."""
    measures = data("arithmetic")["measures"].values()
    scales = [{stem(unit): float(size) for unit, size in each.items()} for each in measures]
    return {unit: scale for scale in scales for unit in scale}


def usual_unit(measure: str) -> str | None:
    """ "Mile" for "distance"."""
    return {"time": "hour", "distance": "mile", "weight": "pound"}.get(measure)
