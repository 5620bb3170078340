"""The ways in which a line of a transcript says who speaks next, and when."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from graphmem.ingest.document import Document
from graphmem.ingest.stamps import is_stamp
from graphmem.ingest.turns import plain_key, role_named
from graphmem.resources import words

CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[AaPp]\.?[Mm]\b\.?)?"

_MONTH = r"[A-Z][a-z]{2,8}\.?"
_DAY = (
    r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
    rf"|(?:{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? {_MONTH}),? \d{{4}}"
)
_BARE_STAMP = rf"(?:{_DAY})(?:(?:T|,? (?:at )?){CLOCK}(?:Z| UTC| ?[+-]\d\d:?\d\d)?)?|{CLOCK}"
_STAMP = rf"(?:[\[(](?P<boxed>[^\[\]()]{{4,50}})[\])]|(?P<bare>{_BARE_STAMP}))"
_OPENING = rf"\s{{0,8}}(?:{_STAMP}[\s|,:–—-]{{1,8}})?"
_NAME = r"(?P<name>[^\W\d_][\w.'’@ -]{0,50}?)"
_LISTED_NAME = r"(?P<name>[^\W\d_][\w.'’@ -]{0,50}?(?:, [^\W\d_][\w.'’ -]{0,30}?)??)"  # Roy, Ana
_GUEST = r"(?: \([^\d()]{1,30}\))?"
_TO = r"(?: {1,2}[Tt]o [^:\n]{1,60})?"
_AFTER = r"(?: ?[\[(](?P<after>[^\[\]()]{1,50})[\])])?"
# The colon of "Dana 10:03" is the clock's.
_COLON = r" ?(?!(?<=\d):\d\d)[:：](?!//)(?:\*\*)?[ \t]?"
_NAMED = rf"\*{{0,2}}{_LISTED_NAME}(?: said)?\*{{0,2}}{_AFTER}\*{{0,2}}"
_END = r"[ \t]*(?:\n|$)"
TALK = re.compile(r"\b(?:I|i|[Yy]ou|[Ww]e|[Mm]y|[Hh](?:i|ey|ello))\b|\?\s")

Style = re.Pattern[str]
USUAL = re.compile(f"{_OPENING}{_NAMED}{_COLON}")
LISTED = re.compile(rf"(?:[-*•>]|\d{{1,4}}[.)]) {USUAL.pattern}")
HEADED = re.compile(rf"(?:#{{1,6}} |(?=\*\*)){_NAMED}:?{_END}")
OF_APPS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_OPENING}<[@+]?{_NAME}> ",  # [10:03] <dana> Hello
        rf"{_LISTED_NAME}{_GUEST}(?:,| [—–-])?[ \t]{{1,8}}{_STAMP}:?{_END}",  # Dana  [10:03 AM]
        rf"{_STAMP}[ \t]{_NAME}{_END}",  # [2023-07-15 10:03] Dana
        rf"{_STAMP}\s{{1,3}}From {{1,2}}{_LISTED_NAME}{_GUEST}{_TO}{_COLON}",  # Zoom's chat
        rf"{_STAMP}\t{_LISTED_NAME}{_GUEST}:\t",  # and that of a recording
    )
)


class Label(NamedTuple):
    name: str
    stamp: str | None
    end: int


def label_of(line: str, style: Style) -> Label | None:
    match = style.match(line)
    if match is None:
        return None
    parts = match.groupdict()
    name, stamp, after = parts["name"].strip(), parts.get("boxed"), parts.get("after")
    stamp = stamp or parts.get("bare") or (after if after and _tells_time(after) else None)
    if stamp and not _tells_time(stamp):
        return None
    return Label(name, stamp, match.end()) if is_name(name) else None


def _tells_time(text: str) -> bool:
    is_numeric = not re.search(r"[A-Z][a-z]{2}", text)
    return bool(is_numeric and re.fullmatch(_BARE_STAMP, text)) or is_stamp(text)


def is_name(text: str) -> bool:
    parts = text.split()
    if role_named(text):
        return True
    if plain_key(text).rstrip("0123456789") in words("inputs", "not_speakers") or len(parts) > 4:
        return False
    inner = [part for part in parts if part not in words("inputs", "name_particles")]
    return len(parts) == 1 or text.islower() or not any(part.islower() for part in inner)


def is_log_level(label: str) -> bool:
    """As in "Error", "ERROR main" and "app.ERROR", but not in "Info Desk"."""
    shouted = re.findall(r"\b[A-Z]{4,}\b", label)
    return not words("inputs", "log_levels").isdisjoint(map(str.lower, (label, *shouted)))


def is_program_log(document: Document, labels: Iterable[str]) -> bool:
    """Chats are saved as .log too, but in those somebody has a name, or speaks to somebody."""
    is_log = document.path.suffix.lower() == ".log" and all(map(str.islower, labels))
    return is_log and not TALK.search(document.head)


def is_field(label: str) -> bool:
    """Whether it is made of common words that stand for no person: "Evening", "Content-Type"."""
    from lemminflect import getAllLemmas

    parts = [part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", label)]
    if role_named(label) or not label.isascii() or not words("inputs", "people").isdisjoint(parts):
        return False
    known = words("inputs", "not_speakers") | words("inputs", "log_levels")
    common = [p in known or (len(p) > 2 and bool(getAllLemmas(p))) for p in parts]
    return "_" in label or is_log_level(label) or (bool(parts) and all(common))
