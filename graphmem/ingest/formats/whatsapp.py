"""WhatsApp's "Export chat" text, from iOS and from Android."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import NOTICE, Conversation, Format, Lines
from graphmem.ingest.turns import OWNER, Turn, spoken
from graphmem.resources import data, words

MEDIA = "media or deleted message"

_TITLE_LINES = 10
_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2068\u2069"))
_DAY = r"(?P<day>\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}\.?)"
_CLOCK = r"(?P<clock>(?:[^\W\d]{2}\s?)?\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?)"
_STAMP = rf"{_DAY}(?:[,،]?\s(?:(?:à|um|at)\s)?|,){_CLOCK}"
_IOS = re.compile(rf"[\s\u200e\u200f]*\[{_STAMP}\]\s")
_ANDROID = re.compile(rf"[\s\u200e\u200f]*{_STAMP}\s[-–]\s")
_AUTHOR = re.compile(r"([^:\n]{1,100}):(?: |\n|$)")
_ROLE = re.compile(r"(?:user|human|assistant|ai|bot|agent|system|tool):", re.I)
_EDITED = re.compile(r"\s?\u200e<[^<>\n]*>\s*$|\s?<This message was edited>\s*$")
_ATTACHED = re.compile(r"\u200e<[^<>\n]*>")


class _Entry(NamedTuple):
    header: re.Match[str]
    lines: Lines


def _style(document: Document) -> re.Pattern[str] | None:
    lines = [line for line in document.head.split("\n") if line.strip()][:_TITLE_LINES]
    return next((style for line in lines for style in (_IOS, _ANDROID) if style.match(line)), None)


def _recognises(document: Document) -> bool:
    style = None if document.is_json else _style(document)
    if style is None:
        return False
    # Other logs have the same timestamps, but their speakers are roles, or have no colon.
    headers = filter(None, map(style.match, document.head.split("\n")))
    entries = [header.string[header.end() :] for header in headers]
    is_spoken = any(_AUTHOR.match(entry) and not entry.startswith("<") for entry in entries)
    return is_spoken and not any(map(_ROLE.match, entries))


def _read(document: Document) -> Iterator[Conversation]:
    # The file has no id, and an export keeps only a chat's latest messages. Each day is a session,
    # so that the days which two exports share get the same ids.
    for _, entries in groupby(_entries(document), key=lambda entry: entry.header["day"]):
        yield Conversation(map(_turn, entries))


def _entries(document: Document) -> Iterator[_Entry]:
    style = _style(document)
    if style is None:
        raise InputError(f"{document.name}: no line starts with a WhatsApp date and time")
    entry = None
    for number, line in enumerate(document.lines(), 1):
        if header := style.match(line):
            if entry:
                yield entry
            entry = _Entry(header, Lines(document.at_line(number), line[header.end() :]))
        elif entry:
            entry.lines.add(line)
    if entry:
        yield entry


def _turn(entry: _Entry) -> Turn:
    place, text = entry.lines.place, entry.lines.text
    stamp = f"{entry.header['day']} {entry.header['clock']}"
    author = _AUTHOR.match(text)
    if author is None or _is_notice(author[1]):
        return Turn(place, stamp=stamp, skip=NOTICE)
    body = _EDITED.sub("", text[author.end() :].rstrip())
    if entry.header.re is _IOS and body.startswith("\u200e") and not _ATTACHED.match(body):
        return Turn(place, stamp=stamp, skip=MEDIA if _is_placeholder(body) else NOTICE)
    first, _, caption = body.partition("\n")
    if _is_placeholder(first):
        body = caption
    if not body.strip():
        return Turn(place, stamp=stamp, skip=MEDIA)
    name = author[1].translate(_MARKS).lstrip("~")
    if _pattern("notice").match(body) or (body.startswith(f"{name} ") and _is_action(body)):
        return Turn(place, stamp=stamp, skip=NOTICE)
    role = "assistant" if name in words("whatsapp", "assistants") else "user"
    name = OWNER if name.casefold() in ("me", "you") else name
    return spoken(place, body.translate(_MARKS), role=role, name=name, stamp=stamp)


def _is_notice(author: str) -> bool:
    """Android's notices have no author, so a colon in one makes its start look like a name."""
    unclosed = author.count('"') % 2 or sum(map(author.count, "“”„«»")) % 2
    return bool(unclosed or len(author.split()) > 8 or _is_action(author))


def _is_action(text: str) -> bool:
    return bool(_pattern("action").search(text[:150]))


def _is_placeholder(line: str) -> bool:
    return len(line) < 300 and bool(_pattern("media").fullmatch(line.translate(_MARKS).strip()))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(data("whatsapp")[name]), re.I)


FORMAT = Format(("whatsapp",), _recognises, _read, in_sequence=True)
