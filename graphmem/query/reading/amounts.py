"""Candidates for "how many", "how much" and "how long": the numbers in the sentences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graphmem.dates import find_durations
from graphmem.dates.vocabulary import UNIT_DAYS, any_of, number
from graphmem.language.lexicon import other_names
from graphmem.language.terms import stem, terms
from graphmem.query.reading.candidates import Candidate, quoting
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.excerpts import Line
from graphmem.query.reading.factuality import doubts, is_quoted
from graphmem.query.reading.question import Question
from graphmem.query.reading.support import Support, kinds_in
from graphmem.resources import data

CURRENCIES = "$£€¥₹"
_SPELT = any_of([*data("dates")["cardinals"], *data("dates")["tens"]])
_AMOUNT = re.compile(
    rf"(?<![\w.:/#-])(?P<currency>[{CURRENCIES}])?"
    rf"(?P<number>\d+(?:,\d{{3}})*(?:\.\d+)?(?![:/.,]?\d|st|nd|rd|th| ?[ap]m\b)|"
    rf"(?:{_SPELT})(?:-(?:{_SPELT}))?\b|twice)(?P<scale>k\b| million)?"
    r"(?P<unit>%|[ -]?(?!(?:and|or|to|in|on|at|for|now|so|from|with|is|of)\b)[a-z]+)?",
    re.IGNORECASE,
)
_COUNTED = re.compile(r"(?: of (?:the|\w+'s))?((?:[ -]?(?!(?:and|in|on|at|for|to)\b)[\w'&]+){,4})")
_SCALES = {"k": 1e3, " million": 1e6}
_SIGNS = {"dollars": "$", "bucks": "$", "euros": "€", "quid": "£", "percent": "%"}


class Amount(NamedTuple):
    start: int
    end: int
    number: float
    unit: str  # a currency's sign, "%", "day" for any length of time, or the word after it
    counted: str = ""  # the words after the number


def amounts_in(line: Line) -> list[Amount]:
    lengths = [Amount(each.start, each.end, each.days, "day") for each in find_durations(line.told)]
    taken = [(each.start, each.end) for each in lengths]
    taken += [(time.start, time.end) for time in line.times]
    found = []
    for match in _AMOUNT.finditer(line.told):
        if any(start <= match.start() < end for start, end in taken):
            continue
        size, after = match["number"].lower(), (match["unit"] or "").strip(" -").lower()
        value = number(size.replace(",", "")) * _SCALES.get((match["scale"] or "").lower(), 1)
        unit = match["currency"] or _SIGNS.get(after, after)
        counted = _COUNTED.match(line.told, match.end("number"))
        end = match.start("unit") if match["currency"] and after else match.end()
        if size == "twice":
            found.append(Amount(match.start(), match.end("number"), 2, "times", "times"))
        else:
            found.append(Amount(match.start(), end, value, unit, counted[1] if counted else ""))
    return sorted([*lengths, *found])


def amounts(support: Support) -> Iterator[Candidate]:
    question = support.question
    for excerpt in support.excerpts:
        for line in excerpt.lines:
            if has_cue("asks_average", question.text) and not has_cue("asks_average", line.told):
                continue  # it is one of the terms, at most
            found = amounts_in(line)
            for amount, part in zip(found, line.parts([a[:2] for a in found]), strict=True):
                fit, written = _fit(amount, support), line.told[amount.start : amount.end]
                if fit is None or is_quoted(line, written):
                    continue
                signals = {
                    **support.signals(excerpt, line, part),
                    **support.currency(line, amount.start, written),
                    **doubts(line, amount.start, question, support.scope),
                    "right_unit": fit,
                    "one": amount.number == 1,
                    "duration": amount.unit == "day",
                    "total_wanted": has_cue("totals", question.text),
                    "change_wanted": has_cue("asks_change", question.text),
                }
                value, count = _spelt(amount, written, question)
                days = round(amount.number) if amount.unit == "day" else None
                answer = quoting(value, line, question, count=count, days=days)
                yield Candidate(
                    "amount", signals, answer, line, amount.start, None, amount.number, amount.unit
                )


def _fit(amount: Amount, support: Support) -> bool | None:
    """Whether it is in the unit that was asked for. None where it cannot be the answer."""
    question, is_money = support.question, amount.unit in tuple(CURRENCIES)
    if (question.kind == "duration") != (amount.unit == "day"):
        return True if has_cue("asks_time", question.text) and amount.unit == "day" else None
    if question.kind == "duration":
        return not question.unit or 0.1 < amount.number / UNIT_DAYS[question.unit] < 200
    if has_cue("asks_share", question.text):
        return amount.unit == "%" or None
    if amount.unit and stem(amount.unit) in question.keywords and question.kind == "amount":
        return True
    if question.kind != "count":
        is_measured = question.noun or has_cue("measuring", question.text)
        return is_money if has_cue("paying", question.text) or not is_measured else not is_money
    if is_money or amount.unit == "%":
        return None
    noun = stem(question.noun or "times")
    counted = {*terms(amount.counted), *kinds_in(amount.counted, support.scope)}
    return not counted.isdisjoint({noun, *other_names(noun)})


def _spelt(amount: Amount, written: str, question: Question) -> tuple[str, int | None]:
    """As it was written, but a count in digits. Also the whole number that was asked for."""
    size = amount.number / UNIT_DAYS.get(question.unit, 1)
    whole = round(size) if abs(size - round(size)) < 1e-6 else None
    if question.kind == "count":
        return f"{size:,g}" if size < 1e6 else written, whole
    return written, whole if question.unit else None
