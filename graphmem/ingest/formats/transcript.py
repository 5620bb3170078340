"""Plain "Name: text" transcripts, with times on the lines, dates as headings, or neither."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import Conversation, Format, Lines
from graphmem.ingest.stamps import is_stamp
from graphmem.ingest.turns import OWNER, Turn, plain_key, role_named, spoken
from graphmem.resources import words

PREAMBLE = "line before the first speaker"

_TITLE_LINES = 15
_PLAIN_ROLES = ("user", "human", "assistant", "ai", "system", "tool")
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
    # These end a fence that was left open.
    regulars = {"User", "Human", "Assistant"}
    openers: set[str] = set()
    for line in lines:
        label = _label(line)
        if label and fenced and (label.name not in regulars | openers or line[0].isspace()):
            label = None
        if label and len(openers) < 2:
            openers.add(label.name)
        fenced = (fenced and not label) != (line.count("```") % 2 == 1)
        yield line, label


def _speakers(lines: Iterable[str]) -> dict[str, str]:
    """The role of each label that is a speaker, and not a word before a colon in a message."""
    labels = [(label.name, bool(label.stamp)) for _, label in _outside_code(lines) if label]
    names = [name for name, _ in labels]
    roles = _roles(Counter(names))
    timed = {name for name, has_time in labels if has_time}
    if sum(has_time for _, has_time in labels) >= max(2, len(labels) / 2):
        people = timed
    elif {"user", "assistant"} <= set(roles.values()):
        people = set()
    elif "assistant" in roles.values():
        people = _written_as_names(_outside_replies(names, roles))
    else:
        people = _written_as_names(names)
    return {name: "user" for name in people if not role_named(name)} | roles


def _roles(labels: Counter[str]) -> dict[str, str]:
    """A transcript has one word for each role, so "Model: X5" in a reply is not a second."""
    roles: dict[str, str] = {}
    for name, count in labels.most_common():
        role = role_named(name)
        if role == "user" and role not in roles.values() and _is_stray(name, count, labels):
            continue
        known = plain_key(name) in {*_PLAIN_ROLES, *map(plain_key, roles)}
        if role and (known or (role in ("user", "assistant") and role not in roles.values())):
            roles[name] = role
    if set(roles.values()) & {"user", "assistant"} == {"user"}:
        products = words("inputs", "assistant_names")
        roles |= {name: "assistant" for name in labels if plain_key(name) in products}
    return roles


def _is_stray(name: str, count: int, labels: Counter[str]) -> bool:
    """Whether "Customer:" is only an example, in a chat that a named person leads."""
    opener = next((label for label in labels if not role_named(label)), name)
    replies = sum(n for label, n in labels.items() if role_named(label) == "assistant")
    return count * 2 < min(replies, labels[opener])


def _outside_replies(names: list[str], roles: dict[str, str]) -> list[str]:
    """An assistant's reply is full of labels. It runs until the first speaker or the next turn."""
    first = next((name for name in names if name not in roles), "")
    balance: Counter[str] = Counter()
    replying = False
    for name, following in zip_longest(names, names[1:], fillvalue=""):
        if name in roles:
            replying = True
            continue
        replying = replying and name != first and roles.get(following) != "assistant"
        balance[name] += -1 if replying else 1
    return [name for name in names if name not in roles and balance[name] > 0]


def _written_as_names(names: list[str]) -> set[str]:
    """Among capitalised names, a word in lower case is one only if it comes back."""
    counts = Counter(name.casefold() for name in names)
    all_lower = bool(names) and names[0].islower()
    return {
        name
        for name in names
        if not name.islower()
        or (all_lower and len(name.split()) <= 2)
        or (counts[name] > 1 and len(name.split()) <= 2)
    }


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


def _turns(document: Document, speakers: dict[str, str]) -> Iterator[Turn]:
    current: tuple[Lines, str, str | None] | None = None
    day = None
    headings: list[str] = []  # a date is a heading only if a speaker comes next
    for number, (line, label) in enumerate(_outside_code(document.lines()), 1):
        place = document.at_line(number)
        if _heading(line) or (headings and not line.strip(_DECORATION)):
            headings.append(line)
        elif label and label.name in speakers:
            if current:
                yield _turn(*current, speakers)
            day = next(filter(None, map(_heading, reversed(headings))), day)
            current, headings = (Lines(place, line[label.end :]), label.name, _time(label, day)), []
        elif current:
            current[0].add("".join(headings) + line)
            headings = []
        elif line.strip(_DECORATION):
            yield Turn(place, content=line, skip=PREAMBLE)
    if current:
        current[0].add("".join(headings))
        yield _turn(*current, speakers)


def _time(label: _Label, day: str | None) -> str | None:
    if label.stamp and re.fullmatch(_CLOCK, label.stamp):
        # With no day it may be an offset into a recording.
        timed = f"{day} {label.stamp}"
        return timed if day and is_stamp(timed) else day
    return label.stamp or day


def _turn(lines: Lines, speaker: str, stamp: str | None, speakers: dict[str, str]) -> Turn:
    role = speakers[speaker]
    name = None if role_named(speaker) else speaker
    if name is None and role == "user" and _has_named_person(speakers):
        name = OWNER
    return spoken(lines.place, lines.text, role=role, name=name, stamp=stamp)


def _has_named_person(speakers: dict[str, str]) -> bool:
    return any(role == "user" and not role_named(name) for name, role in speakers.items())


FORMAT = Format(("transcript", "text"), _recognises, _read)
