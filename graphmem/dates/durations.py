"""Lengths of time: "three weeks", "a year and a half", "2 years and 3 months"."""

import re
from dataclasses import dataclass

from graphmem.dates.vocabulary import LENGTH, UNIT_DAYS, amount, fold

_LENGTH = re.compile(rf"(?<![\w$£€.,/]){LENGTH}\b", re.ASCII)
_NOT_A_LENGTH = re.compile(r"[ -](?:or so )?(?:ago|old|from now)\b")
_RATE = re.compile(r"(?:\d|once|twice|times|hours|days|minutes|nights|miles) $")


@dataclass(frozen=True)
class Duration:
    start: int
    end: int
    text: str
    days: float


def find_durations(text: str) -> list[Duration]:
    """Each length of time in order. Ages, rates ("twice a week") and "... ago" are left out."""
    folded = fold(text)
    found: list[Duration] = []
    for match in _LENGTH.finditer(folded):
        start, end = match.span()
        if _NOT_A_LENGTH.match(folded, end):
            continue
        if match["amount"] in ("a", "an") and _RATE.search(folded, max(0, start - 10), start):
            continue
        if match.end("amount") == match.start("unit") and not match["amount"][-1].isdigit():
            continue  # "someday"
        size = 2 if match["unit"] == "weekend" else UNIT_DAYS[match["unit"]]
        days = size * sum(amount(match)) / 2
        if (
            found
            and folded[found[-1].end : start] in (" ", ", ", " and ")
            and days < found[-1].days
        ):
            larger = found.pop()
            start, days = larger.start, days + larger.days
        found.append(Duration(start, end, text[start:end], days))
    return found
