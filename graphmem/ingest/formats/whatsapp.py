"""WhatsApp's "Export chat" text, from iOS and from Android."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import MEDIA, NOTICE, PREAMBLE, Conversation, Format, Lines
from graphmem.ingest.formats.labels import is_log_level, is_program_log
from graphmem.ingest.formats.phone_stamps import STAMP, Stamp, hour_of, split, written_day
from graphmem.ingest.stamps import is_stamp, possible_days
from graphmem.ingest.turns import OWNER, Turn, role_named, spoken
from graphmem.resources import data, words

_TITLE_LINES = 10
_LONGEST_PASTE = 50  # messages
_MARKS = dict.fromkeys(map(ord, "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2068\u2069"))
_IOS = re.compile(rf"[\s\u200e\u200f]{{0,20}}\[({STAMP})\]\s")
_ANDROID = re.compile(rf"({STAMP})\s[-–]\s")
_PLAIN = re.compile(r"([0-9]+(?:[-/.] ?[0-9]+){2}\.?)[,، ]+(?:(?:à|um|at) )?([^()]+)")
_AUTHOR = re.compile(r"([^:\n]{1,100}):(?: |\n|$)|([^:：\n]{1,40})(?:：|:(?!//|(?<=\d:)\d))")
_EDITED = re.compile(r"\s?\u200e<[^<>\n]*>\s*$|\s?<This message was edited>\s*$")
_OTHER_ERA = re.compile(r"(?:1[0-8]|[3-9]\d)\d\d")
_IMPERIAL_YEAR = re.compile(r"\b[HR]\d")
_ATTACHED = re.compile(r"\u200e<[^<>\n]*>")


class _Entry(NamedTuple):
    header: re.Match[str]
    stamp: Stamp
    lines: Lines

    @property
    def author(self) -> str | None:
        match = _AUTHOR.match(self.header.string, self.header.end())
        name = match and (match[1] or match[2])
        return name.translate(_MARKS).lstrip("~") if name and not _is_notice(name) else None


class _Phone(NamedTuple):
    """What only the whole export shows."""

    phrases: frozenset[str]
    is_day_second: bool
    has_lost_marks: bool  # by which iOS tells a notice from what a member wrote


def _entry(line: str, style: re.Pattern[str], place: str = "") -> _Entry | None:
    header = style.match(line)
    stamp = header and split(header[1].translate(_MARKS))
    return _Entry(header, stamp, Lines(place, line[header.end() :])) if header and stamp else None


def _opening(document: Document) -> list[_Entry]:
    """The first entries, all in the layout of the very first."""
    lines = [] if document.is_json else list(filter(str.strip, document.head.split("\n")))
    found = (_entry(line, style) for line in lines[:_TITLE_LINES] for style in (_IOS, _ANDROID))
    if (first := next(filter(None, found), None)) is None:
        return []
    entries = filter(None, (_entry(line, first.header.re) for line in lines))
    return [entry for entry in entries if entry.stamp.layout == first.stamp.layout]


def resembles(document: Document) -> bool:
    """Other logs have such stamps too, but no authors, or roles and levels in their place."""
    entries = _opening(document)
    names = {name.casefold() for e in entries if (name := e.author) and not name.startswith("<")}
    if not names or names & {"user", "human", "assistant"}:
        return False
    if any(map(role_named, names - {"me", "you"})) and re.match(r"\[\d{4}-", entries[0].header[0]):
        return False
    authors = {entry.author or "" for entry in entries}
    levels = set(filter(is_log_level, {entries[0].stamp.phrase, *authors}))
    has_levels = levels and (levels >= authors or not all(map(str.istitle, levels)))
    return not (has_levels or is_program_log(document, authors - {""}))


def _recognises(document: Document) -> bool:
    if not resembles(document):
        return False
    first = _opening(document)[0]
    has_zone_or_weekday = re.search(r"[A-Za-z]{3}|Z$|\dT\d", first.header[1]) and is_stamp(
        first.header[1]
    )
    return not has_zone_or_weekday and hour_of(first.stamp, frozenset()) is not None


def _read(document: Document) -> Iterator[Conversation]:
    opening = _opening(document)
    if not opening:
        raise InputError(f"{document.name}: no line starts with a WhatsApp date and time")
    phone = _Phone(
        phrases=frozenset(entry.stamp.phrase for entry in opening),
        is_day_second=any(int(entry.stamp.day[1]) > 12 for entry in opening),
        has_lost_marks=opening[0].header.re is _IOS and "\u200e" not in document.head,
    )
    title = document.head[: document.head.index(opening[0].header.string)].split("\n")
    yield Conversation(Turn(document.name, skip=PREAMBLE) for line in title if line.strip())
    # The file has no id, and an export keeps only a chat's latest messages. Each day is a session,
    # so that the days which two exports share get the same ids.
    members = {entry.author for entry in _unpasted(iter(opening), set())}
    entries = _unpasted(_entries(document, opening[0]), members)
    for _, day in groupby(entries, key=lambda entry: entry.stamp.day):
        yield Conversation(_turn(entry, phone) for entry in day)


def _entries(document: Document, first: _Entry) -> Iterator[_Entry]:
    current = None
    for number, line in enumerate(document.lines(), 1):
        entry = _entry(line, first.header.re, document.at_line(number))
        is_native = entry and entry.stamp.layout == first.stamp.layout
        if entry and (is_native or entry.stamp.phrase in words("whatsapp", "plain_phrases")):
            if current:
                yield current
            current = entry
        elif current:
            current.lines.add(line)
    if current:
        yield current


def _unpasted(entries: Iterator[_Entry], authors: set[str | None]) -> Iterator[_Entry]:
    """Lines that were copied from another chat stay in the message that holds them."""
    current = next(entries)
    held: list[_Entry] = []
    for entry in entries:
        authors.add(current.author)
        if not _may_be_pasted(entry, current, authors):
            if held and not _is_long_before(entry, current):  # the chat goes on where it was
                _paste(held, current)
        elif len(held) < _LONGEST_PASTE:
            held.append(entry)
            continue
        yield from (current, *held)
        current, held = entry, []
    if held and held[0].stamp.layout != current.stamp.layout:
        _paste(held, current)
    yield from (current, *held)


def _may_be_pasted(entry: _Entry, into: _Entry, authors: set[str | None]) -> bool:
    is_stranger = entry.author is not None and entry.author not in authors
    if into.author is None or entry.stamp.layout == into.stamp.layout:
        return into.author is not None and is_stranger and _is_long_before(entry, into)
    is_foreign = is_stranger and entry.stamp.layout[2:] != into.stamp.layout[2:]
    return max(_days_before(entry, into), default=1) >= (0 if is_foreign else 1)


def _is_long_before(entry: _Entry, other: _Entry) -> bool:
    """A change of time zone can set a chat back by a day, but no more."""
    return all(days > 1 for days in _days_before(entry, other))


def _days_before(entry: _Entry, other: _Entry) -> list[int]:
    """In each order of day and month that fits both."""
    days, later = (possible_days(written_day(each.stamp)) for each in (entry, other))
    return [(later[order] - days[order]).days for order in days.keys() & later.keys()]


def _paste(held: list[_Entry], into: _Entry) -> None:
    for entry in held:
        into.lines.add(f"{entry.header[0]}{entry.lines.text}")
    held.clear()


def _time(entry: _Entry, phone: _Phone) -> str:
    text, hour = entry.header[1].translate(_MARKS).strip(), hour_of(entry.stamp, phone.phrases)
    day = written_day(entry.stamp, is_day_second=phone.is_day_second)
    if hour is None or _OTHER_ERA.search(day) or _IMPERIAL_YEAR.match(text):
        raise InputError(
            f"{entry.lines.place}: cannot read the time {text!r}; export the chat again with the "
            "phone set to English and the Gregorian calendar"
        )
    plain = _PLAIN.fullmatch(text)
    is_plain = plain and entry.stamp.phrase in words("whatsapp", "plain_phrases")
    if plain and is_plain and re.findall(r"\d+", day) == list(entry.stamp.day) and is_stamp(text):
        return f"{plain[1]} {plain[2]}"  # a message's origin is a hash of this spelling
    return f"{day} {':'.join(f'{number:02}' for number in (hour, *entry.stamp.clock[1:]))}"


def _turn(entry: _Entry, phone: _Phone) -> Turn:
    place, text, name = entry.lines.place, entry.lines.text, entry.author
    stamp = _time(entry, phone)
    if name is None or not (author := _AUTHOR.match(text)):
        return Turn(place, stamp=stamp, skip=NOTICE)
    body = _EDITED.sub("", text[author.end() :].rstrip())
    if entry.header.re is _IOS and body.startswith("\u200e") and not _ATTACHED.match(body):
        return Turn(place, stamp=stamp, skip=MEDIA if _is_placeholder(body) else NOTICE)
    role = "assistant" if name in words("whatsapp", "assistants") else "user"
    speaker = OWNER if name.casefold() in ("me", "you") else name

    def read(text: str, media: str, *, may_be_action: bool) -> Turn:
        first, _, caption = text.partition("\n")
        text = caption if _is_placeholder(first, media) else text
        if not text.strip():
            return Turn(place, stamp=stamp, skip=MEDIA)
        is_action = may_be_action and text.startswith(f"{name} ") and _is_action(text)
        if is_action or _pattern("notice").match(text):
            return Turn(place, stamp=stamp, skip=NOTICE)
        return spoken(place, text.translate(_MARKS), role=role, name=speaker, stamp=stamp)

    before, _, after = body.rpartition(" \u200e")  # iOS puts a caption before its placeholder
    captioned = before if before and _is_placeholder(after) else body
    turn = read(captioned, "media", may_be_action=phone.has_lost_marks)
    former = read(body, "media_in_format_1", may_be_action=True)
    return turn if former == turn else replace(turn, former=former)


def _is_notice(author: str) -> bool:
    """Android's notices have no author, so a colon in one makes its start look like a name."""
    unclosed = author.count('"') % 2 or sum(map(author.count, "“”„«»")) % 2
    is_action = _is_action(author) and not author.istitle()  # "Cakes Created By Jo"
    return bool(unclosed or len(author.split()) > 8 or is_action)


def _is_action(text: str) -> bool:
    return bool(_pattern("action").search(text[:150]))


def _is_placeholder(line: str, media: str = "media") -> bool:
    return len(line) < 300 and bool(_pattern(media).fullmatch(line.translate(_MARKS).strip()))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(data("whatsapp")[name]), re.I)


FORMAT = Format(("whatsapp",), _recognises, _read, in_sequence=True)
