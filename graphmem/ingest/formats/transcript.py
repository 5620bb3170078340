"""Plain "Name: text" transcripts, with times on the lines, dates as headings, or neither."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile, zip_longest

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import NOTICE, PREAMBLE, Conversation, Format, Lines
from graphmem.ingest.formats.labels import (
    CLOCK,
    HEADED,
    LISTED,
    OF_APPS,
    TALK,
    USUAL,
    Label,
    Style,
    is_field,
    is_program_log,
    label_of,
)
from graphmem.ingest.stamps import is_stamp
from graphmem.ingest.turns import OWNER, Turn, plain_key, role_named, spoken
from graphmem.resources import words

SECTION = "heading or footer"

_TITLE_LINES = 15
_PLAIN_ROLES = ("user", "human", "assistant", "ai", "system", "tool")
_HEADING = re.compile(
    r"(?:(?:date|day|sent|session(?: \d+)?|conversation(?: \d+)?)\s?[:,(–—-]\s?)?(.*)", re.I
)
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n[\w-]+ ?[:=].*?\n(?:\1|\.\.\.) *\n", re.S)
_QUESTION = re.compile(r"\byour?\b[^.?\n]{0,100}\?", re.I)
_NOTICE = re.compile(
    r"(?:\[[^\]]{4,30}\] ?)?"
    r"(?:(?:\*\*\*|-!-|-->|<--) .* (?:join|left|quit|is now known|sets mode).*"
    r"|[\w ,.'’-]{1,60} (?:started|stopped) (?:transcription|recording)"
    r"|[\w ,.'’-]{1,60} (?:has )?(?:joined|left) the "
    r"(?:meeting|chat|call|channel|conversation)\.?)\s*"
)
_REACTION = re.compile(r'Reacted to ".*" with \S{1,12}|Removed an? \S{1,12} reaction from ".*"')
_SECTION = re.compile(
    r"\n(?:\n#{1,6} .{1,100}|\d\d:\d\d:\d\d|Meeting ended after \d.*|Transcribed by \S+)\Z"
)
_SENTENCE = re.compile(r"[.?!。？！]\s*$", re.M)
_FIGURES = re.compile(r"[\d\W]*\d[\d\W]*")
_VALUE = re.compile(r"(?:[!-ɏ]+ ){0,2}[!-ɏ]*[^\s.?!,]\s*")  # a name or a number, in Latin letters
_QUOTED = re.compile(r'Replying to ".*"\n\s*')
_DECORATION = " \t\n#=-–—*_[]():"


def _heading(line: str) -> str | None:
    """The date on a line that holds nothing else."""
    match = _HEADING.fullmatch(line.strip(_DECORATION)) if len(line) < 100 else None
    return match[1] if match and not match[1].isdigit() and is_stamp(match[1]) else None


def _outside_code(lines: Iterable[str], style: Style) -> Iterator[tuple[str, Label | None]]:
    fenced = False
    # These end a fence that was left open.
    regulars = {"User", "Human", "Assistant"}
    openers: set[str] = set()
    for line in lines:
        label = label_of(line, style)
        if label and fenced and (label.name not in regulars | openers or line[0].isspace()):
            label = None
        if label and len(openers) < 2:
            openers.add(label.name)
        fenced = (fenced and not label) != (line.count("```") % 2 == 1)
        yield line, label


def _speakers(lines: Iterable[str], style: Style) -> dict[str, str]:
    """The role of each label that is a speaker, and not a word before a colon in a message."""
    labels = [(label.name, bool(label.stamp)) for _, label in _outside_code(lines, style) if label]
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
    """Among capitalised names, one in lower case or with a comma counts only if it comes back."""
    counts = Counter(name.casefold() for name in names)
    all_lower = bool(names) and names[0].islower()
    names = [
        name for name in names if "," not in name or "," in names[0] or counts[name.casefold()] > 1
    ]
    return {
        name
        for name in names
        if not name.islower()
        or (all_lower and len(name.split()) <= 2)
        or (counts[name] > 1 and len(name.split()) <= 2)
    }


def _body(document: Document, lines: Iterable[str]) -> Iterator[str]:
    """Of front matter only the date is kept. Its other lines are left blank."""
    front = _FRONT_MATTER.match(document.head)
    is_chat = front and re.search(r"^(?:User|Human|Assistant):", front[0], re.M)
    length = front[0].count("\n") if front and not is_chat else 0
    for number, line in enumerate(lines):
        if number >= length:
            yield line
        else:
            dated = re.match(r"(?:date|created) ?[:=](.*)", line, re.I)
            yield ((dated and _heading(dated[1].strip(" \"'"))) or "") + "\n"


def _opening(document: Document) -> list[str]:
    return (
        []
        if document.is_json
        else list(filter(str.strip, _body(document, document.head.split("\n"))))
    )


def _starts(lines: list[str], style: Style) -> tuple[list[int], dict[str, str]]:
    """The lines on which a turn starts, and the speakers."""
    speakers = _speakers(lines, style)
    labels = [label for _, label in _outside_code(lines, style)]
    return [n for n, label in enumerate(labels) if label and label.name in speakers], speakers


def _style(document: Document) -> Style:
    """Messages hold lists and headings too, so another style must open the text and lead it."""
    lines = _opening(document)
    usual, _ = _starts(lines, USUAL)
    for style in (HEADED, *OF_APPS, LISTED) if document.named else (HEADED, *OF_APPS):
        starts, speakers = _starts(lines, style)
        if len(starts) < 2 or (usual and usual[0] <= starts[0]):
            continue
        is_chat = {"user", "assistant"} <= set(speakers.values())
        # Sections have headings as well, but no heading comes back.
        is_outline = style is HEADED and len(starts) == len(speakers)
        if is_chat or (len(starts) > len(usual) and not is_outline):
            return style
    return USUAL


def field_labels(document: Document) -> list[str]:
    """The would-be speakers of a journal, a form or a program's log; none for a dialogue."""
    lines, style = _opening(document), _style(document)
    starts, speakers = _starts(lines, style)
    if {"user", "assistant"} <= {role_named(name) or "" for name in speakers}:
        return []
    suffix = document.path.suffix.lower().lstrip(".")
    is_log = style is USUAL and is_program_log(document, speakers)
    if is_log or suffix in words("inputs", "code_suffixes") or _is_card(document):
        return sorted(speakers)
    is_journal = _is_journal(lines, style, starts)
    is_dialogue = 1 < len(speakers) < len(starts) and _QUESTION.search(document.head)
    settings = {"model", "agent"}  # in lower case, and with no user to answer
    is_reply = any(role == "assistant" and name not in settings for name, role in speakers.items())
    if (is_dialogue and style is not HEADED and not is_journal) or is_reply:
        return []
    fields = sorted(name for name in speakers if name in settings or is_field(name))
    if len(fields) * 2 > len(speakers):
        return fields
    if is_journal and style is HEADED and "?" not in document.head:
        return sorted(speakers)
    # In a form nobody speaks twice, or in sentences.
    if len(starts) > len(speakers):
        return []
    names = [name for line in lines if (name := _field_in(line))]
    if fields and len(names) > 1 and not _SENTENCE.search(document.head):
        return sorted(names)
    values = [lines[n][label.end :] for n in starts if (label := label_of(lines[n], style))]
    is_record = len(names) > 1 or any(map(_FIGURES.fullmatch, values))
    is_terse = len(values) > 1 and all(map(_VALUE.fullmatch, values))
    return sorted(speakers) if is_record and is_terse and not TALK.search(" ".join(values)) else []


def _is_journal(lines: list[str], style: Style, starts: list[int]) -> bool:
    """Its labels come back day after day, and none of them twice in a day."""
    days = [number for number, line in enumerate(lines) if _heading(line)]
    entries = {
        (bisect(days, n), label.name) for n in starts if (label := label_of(lines[n], style))
    }
    dated, named = {day for day, _ in entries}, {name for _, name in entries}
    return max(len(dated), len(named)) < len(entries) == len(starts)


def _is_card(document: Document) -> bool:
    return document.head.lstrip().startswith("BEGIN:V")


def _field_in(line: str) -> str | None:
    """The label of a line such as "Location: Leeds"."""
    match = USUAL.match(line)
    is_value = match and len(line[match.end() :].split()) <= 8 and not _SENTENCE.search(line)
    return match["name"] if match and is_value and is_field(match["name"]) else None


def _recognises(document: Document) -> bool:
    lines = _opening(document)
    starts, speakers = _starts(lines, _style(document))
    if not starts or starts[0] >= _TITLE_LINES or field_labels(document):
        return False
    if document.named:
        return len(starts) > 1 or all(map(_heading, lines[: starts[0]]))
    # In a folder, notes and settings have colons too. In a dialogue someone speaks twice.
    return (
        len(starts) > len(speakers) or any(map(role_named, speakers)) or len(starts) == len(lines)
    )


def _title_labels(document: Document, style: Style, speakers: dict[str, str]) -> set[str]:
    """The labels of a title, or of a block of fields, above the chat."""
    title, _, rest = document.head.strip().partition("\n" if style is HEADED else "\n\n")
    lines = title.split("\n")
    fields = list(takewhile(_field_in, lines))
    is_block = any(map(_field_in, lines)) and not _SENTENCE.search(title)
    if style is not HEADED and fields and not (is_block and rest):
        title, rest, is_block = "\n".join(fields), "\n".join([*lines[len(fields) :], rest]), True
    above, below = (
        {label.name for line in text.split("\n") if (label := label_of(line, style))} & {*speakers}
        for text in (title, rest)
    )
    if not below or above & below or any(map(role_named, above)):
        return set()
    if style is HEADED:
        return above if title.startswith("# ") and "\n# " not in f"\n{rest}" else set()
    is_block = (is_block and len(below) > 1) or all(map(is_field, above))
    return above if title.count(":") > 1 and is_block else set()


def _passing_fields(document: Document, style: Style, speakers: dict[str, str]) -> set[str]:
    """A line such as "Keywords: rent", which comes once among people who all speak again."""
    counts: Counter[str] = Counter()
    fields = set()
    for line in _body(document, document.lines()):
        if (label := label_of(line, style)) and label.name in speakers:
            counts[label.name] += 1
            is_first = counts[label.name] == 1 and not (label.stamp or TALK.search(line))
            fields |= {label.name} if is_first and _field_in(line) else set()
    fields = {name for name in fields if counts[name] == 1}
    others = [count for name, count in counts.items() if name not in fields]
    return fields if len(others) > 1 and min(others) > 1 else set()


def _read(document: Document) -> Iterator[Conversation]:
    style = _style(document)
    speakers = _speakers(_body(document, document.lines()), style)
    for name in _title_labels(document, style, speakers):
        del speakers[name]
    for name in _passing_fields(document, style, speakers):
        del speakers[name]
    if not speakers:
        raise InputError(f'{document.name}: no line has the form "Name: text"')
    turns = _turns(document, style, speakers)
    # With an assistant, both sides write Markdown and code.
    yield Conversation(turns if "assistant" in speakers.values() else _without_sections(turns))


def _turns(document: Document, style: Style, speakers: dict[str, str]) -> Iterator[Turn]:
    current: tuple[Lines, str, str | None] | None = None
    day = None
    headings: list[str] = []  # a date is a heading only if a speaker comes next
    for number, (line, label) in enumerate(
        _outside_code(_body(document, document.lines()), style), 1
    ):
        place = document.at_line(number)
        if not label and _NOTICE.fullmatch(line):
            yield Turn(place, skip=NOTICE)
        elif _heading(line) or (headings and not line.strip(_DECORATION)):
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


def _without_sections(turns: Iterable[Turn]) -> Iterator[Turn]:
    """A title, a time or a footer on a turn's last line was not said by its speaker."""
    for turn in turns:
        if section := not turn.skip and _SECTION.search(turn.content):
            yield replace(turn, content=turn.content[: section.start()].strip(), former=turn)
            yield Turn(turn.place, skip=SECTION)
        else:
            yield turn


def _time(label: Label, day: str | None) -> str | None:
    if label.stamp and re.fullmatch(CLOCK, label.stamp):
        # With no day it may be an offset into a recording.
        timed = f"{day} {label.stamp}"
        return timed if day and is_stamp(timed) else day
    return label.stamp or day


def _turn(lines: Lines, speaker: str, stamp: str | None, speakers: dict[str, str]) -> Turn:
    role = speakers[speaker]
    name = None if role_named(speaker) else speaker
    if name is None and role == "user" and _has_named_person(speakers):
        name = OWNER
    turn = spoken(lines.place, lines.text, role=role, name=name, stamp=stamp)
    if quoted := _QUOTED.match(turn.content):  # Zoom repeats another person's words
        return replace(turn, content=turn.content[quoted.end() :], former=turn)
    return replace(turn, skip=NOTICE, former=turn) if _REACTION.fullmatch(turn.content) else turn


def _has_named_person(speakers: dict[str, str]) -> bool:
    return any(role == "user" and not role_named(name) for name, role in speakers.items())


FORMAT = Format(("transcript", "text"), _recognises, _read)
