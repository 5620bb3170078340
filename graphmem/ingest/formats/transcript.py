"""Plain "Name: text" transcripts, with times on the lines, dates as headings, or neither."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import Conversation, Format, Lines
from graphmem.ingest.stamps import is_stamp
from graphmem.ingest.turns import Turn, plain_key, role_named, spoken
from graphmem.resources import words

PREAMBLE = "line before the first speaker"

_TITLE_LINES = 15
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_BARE_STAMP = (
    rf"\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}(?:(?:T|,? ){_CLOCK}(?:Z| UTC| ?[+-]\d\d:?\d\d)?)?"
    rf"|{_CLOCK}"
)
_LABEL = re.compile(
    rf"\s{{0,8}}(?:(?:[\[(](?P<boxed>[^\[\]()]{{4,50}})[\])]|(?P<bare>{_BARE_STAMP}))[\s|,:–-]{{1,8}})?"
    r"\*{0,2}(?P<name>[^\W\d_][\w.'’@ -]{0,50}?)(?: said)?\*{0,2}"
    r"(?: ?[\[(](?P<after>[^\[\]()]{1,50})[\])])?\*{0,2} ?[:：](?!//)(?:\*\*)?[ \t]?"
)
_HEADING = re.compile(
    r"(?:(?:date|day|sent|session(?: \d+)?|conversation(?: \d+)?)\s?[:,(–-]\s?)?(.*)", re.I
)
_DECORATION = " \t\n#=-–—*_[]():"


class _Label(NamedTuple):
    name: str
    stamp: str | None
    end: int


def _label(line: str) -> _Label | None:
    match = _LABEL.match(line)
    if match is None:
        return None
    name, stamp = match["name"].strip(), match["boxed"] or match["bare"]
    if stamp is None and match["after"] and _tells_time(match["after"]):
        stamp = match["after"]
    if stamp and not _tells_time(stamp):
        return None
    return _Label(name, stamp, match.end()) if _is_name(name) else None


def _tells_time(text: str) -> bool:
    return bool(re.fullmatch(_BARE_STAMP, text)) or is_stamp(text)


def _is_name(text: str) -> bool:
    parts = text.split()
    if role_named(text):
        return True
    if plain_key(text).rstrip("0123456789") in words("inputs", "not_speakers") or len(parts) > 4:
        return False
    inner = [part for part in parts if part not in words("inputs", "name_particles")]
    return len(parts) == 1 or text.islower() or not any(part[0].islower() for part in inner)


def _heading(line: str) -> str | None:
    """The date on a line that holds nothing else."""
    match = _HEADING.fullmatch(line.strip(_DECORATION)) if len(line) < 100 else None
    return match[1] if match and not match[1].isdigit() and is_stamp(match[1]) else None


def _outside_code(lines: Iterable[str]) -> Iterator[tuple[str, _Label | None]]:
    fenced = False
    for line in lines:
        label = None if fenced and not _opens_with_role(line) else _label(line)
        fenced = (fenced and not label) != (line.count("```") % 2 == 1)
        yield line, label


def _opens_with_role(line: str) -> bool:
    return line.startswith(("User:", "Human:", "Assistant:"))  # ends a fence that was left open


def _speakers(lines: Iterable[str]) -> set[str]:
    """Which labels are speakers, and not words before a colon in someone's message."""
    labels: Counter[str] = Counter()
    timed: Counter[str] = Counter()
    for _, label in _outside_code(lines):
        if label:
            labels[label.name] += 1
            timed[label.name] += label.stamp is not None
    if timed.total() * 2 >= labels.total() and sum(labels[name] for name in +timed) > 2:
        return set(+timed) | set(filter(role_named, labels))
    first = next(iter(labels), "")
    if {"user", "assistant"} <= set(map(role_named, labels)):
        return set(filter(role_named, labels))
    if first.islower():
        return {name for name in labels if len(name.split()) <= 2}
    known = {name.casefold() for name in labels if not name.islower()}
    return {name for name in labels if name.casefold() in known or role_named(name)}


def _recognises(document: Document) -> bool:
    lines = [] if document.is_json else list(filter(str.strip, document.head.split("\n")))
    speakers = _speakers(lines)
    labels = [label for _, label in _outside_code(lines)]
    starts = [n for n, label in enumerate(labels) if label and label.name in speakers]
    if not starts or starts[0] >= _TITLE_LINES:
        return False
    if document.named:
        return len(starts) > 1 or all(map(_heading, lines[: starts[0]]))
    # In a folder, notes and settings have colons too. In a dialogue someone speaks twice.
    return (
        len(starts) > len(speakers) or any(map(role_named, speakers)) or len(starts) == len(lines)
    )


def _read(document: Document) -> Iterator[Conversation]:
    speakers = _speakers(document.lines())
    if not speakers:
        raise InputError(f'{document.name}: no line has the form "Name: text"')
    yield Conversation(_turns(document, speakers))


def _turns(document: Document, speakers: set[str]) -> Iterator[Turn]:
    current: tuple[Lines, str, str | None] | None = None
    day = None
    headings: list[str] = []  # a date is a heading only if a speaker comes next
    for number, (line, label) in enumerate(_outside_code(document.lines()), 1):
        place = document.at_line(number)
        if _heading(line) or (headings and not line.strip(_DECORATION)):
            headings.append(line)
        elif label and label.name in speakers:
            if current:
                yield _turn(*current)
            day = next(filter(None, map(_heading, reversed(headings))), day)
            current, headings = (Lines(place, line[label.end :]), label.name, _time(label, day)), []
        elif current:
            current[0].add("".join(headings) + line)
            headings = []
        elif line.strip(_DECORATION):
            yield Turn(place, content=line, skip=PREAMBLE)
    if current:
        current[0].add("".join(headings))
        yield _turn(*current)


def _time(label: _Label, day: str | None) -> str | None:
    if label.stamp and re.fullmatch(_CLOCK, label.stamp):
        # With no day it may be an offset into a recording.
        timed = f"{day} {label.stamp}"
        return timed if day and is_stamp(timed) else day
    return label.stamp or day


def _turn(lines: Lines, speaker: str, stamp: str | None) -> Turn:
    role = role_named(speaker)
    name = None if role else speaker
    return spoken(lines.place, lines.text, role=role or "user", name=name, stamp=stamp)


FORMAT = Format(("transcript", "text"), _recognises, _read)
