"""A meeting's captions: WebVTT and SRT from Teams or Zoom, and Zoom's saved captions."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import Conversation, Format, Lines
from graphmem.ingest.formats.labels import is_field, is_name
from graphmem.ingest.turns import Turn, role_named, spoken

UNKNOWN = "Unknown speaker"

_TITLE_LINES = 30
_TIMES = re.compile(r"\s*\d[\d:.,]{4,14} ?--> ?\d[\d:.,]{4,14}|\d+:\d\d:\d\d\.\d{3},\d+:\d\d:")
_SAVED = re.compile(r"\s*\[([^\n]{1,100})\] \d\d?:\d\d:\d\d\s*$")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?(?:\s([^<>]*))?>")
_TAG = re.compile(r"</?(?:[vbiuc]|lang|ruby|rt|font)\b[^<>]*>|<[\d:.]+>")
_LABEL = re.compile(r"(?:- |>> )?([^:：\n]{1,80})(?::\s|：)")
_SENTENCE_ENDS = tuple(".?!…。？！")

Cue = tuple[str | None, str, str]  # its speaker, if it is marked as one, its text and its place


def _recognises(document: Document) -> bool:
    lines = list(filter(str.strip, document.head.split("\n")))[:_TITLE_LINES]
    if not lines or document.is_json:
        return False
    is_timed = lines[0].strip().startswith("WEBVTT") or any(map(_TIMES.match, lines[:2]))
    if is_timed and not document.named:  # a film's subtitles are no conversation
        return bool(_VOICE.search(document.head)) or any(map(_LABEL.match, lines[1:]))
    is_titled = any(map(_SAVED.match, lines[1:3])) and not any(map(_LABEL.match, lines[:1]))
    return is_timed or bool(_SAVED.match(lines[0])) or is_titled


def _cues(document: Document) -> Iterator[Cue]:
    speaker, cue, is_saved = None, None, False
    for number, line in enumerate(document.lines(), 1):
        saved = _SAVED.match(line)
        if saved or _TIMES.match(line) or not (line.strip() or is_saved):
            if cue:
                yield from _voices(speaker, cue)
            speaker, is_saved = saved[1] if saved else None, bool(saved)
            cue = Lines(document.at_line(number), "") if line.strip() else None
        elif cue:
            cue.add(line)
    if cue:
        yield from _voices(speaker, cue)


def _voices(speaker: str | None, cue: Lines) -> Iterator[Cue]:
    pieces = _VOICE.split(cue.text)
    names = [speaker, *(html.unescape(name or "").strip() or UNKNOWN for name in pieces[1::2])]
    for name, piece in zip(names, pieces[::2], strict=True):
        if text := html.unescape(_TAG.sub("", piece)).strip():
            yield name, text, cue.place


def _attributed(document: Document) -> Iterator[tuple[str, str, str]]:
    """With no voice marked, a name stands before a colon, or on a line of its own in every cue."""
    labels: Counter[str] = Counter()
    is_marked, is_headed, cues = False, True, 0
    openers: Counter[str] = Counter()
    for name, text, _ in _cues(document):
        cues += 1
        head, _, rest = text.partition("\n")
        is_marked |= name is not None
        is_headed &= bool(rest) and is_name(head) and not head.endswith((*_SENTENCE_ENDS, ","))
        openers.update([opener[1]] if (opener := _LABEL.match(head)) else [])
        labels.update(label[1] for line in text.split("\n") if (label := _LABEL.match(line)))
    known = {name for name, count in labels.items() if _is_speaker(name, count)}
    if known and openers.total() == cues:  # Zoom names every cue, however a guest calls herself
        known |= openers.keys()
    if labels.total() * 2 <= cues and all(labels[name] == 1 and is_field(name) for name in known):
        known = set()  # "Remember: ..." in a film
    if not (is_marked or is_headed or known):
        raise InputError(f"{document.name}: the captions name no speakers; export them with names")
    speaker = UNKNOWN
    for name, text, place in _cues(document):
        lines = text.split("\n")
        speaker = name or (lines.pop(0) if is_headed and not (is_marked or known) else speaker)
        for line in lines:
            if not is_marked and (label := _LABEL.match(line)) and label[1] in known:
                speaker, line = label[1], line[label.end() :]
                yield "", "", place
            yield speaker, line.strip(), place
        if is_marked and text.endswith(_SENTENCE_ENDS):
            yield "", "", place


def _is_speaker(label: str, count: int) -> bool:
    name = re.sub(r"\(.*\)|\[.*\]", "", label).strip()  # "Ana Roy (she/her)"
    is_short = len(name.split()) <= 2 or not name.islower()
    parts = re.split(r"[|,]| - ", name)  # "Dr. Ana Roy, PhD | Acme"
    return bool(name) and (count > 2 or (is_short and all(is_name(p.strip()) for p in parts)))


def _read(document: Document) -> Iterator[Conversation]:
    yield Conversation(_turns(document))


def _turns(document: Document) -> Iterator[Turn]:
    """A sentence that runs over several cues is one message."""
    for name, run in groupby(_attributed(document), key=lambda line: line[0]):
        if name:
            _, texts, places = zip(*run, strict=True)
            role = role_named(name) if name.casefold() in ("user", "assistant") else None
            yield spoken(
                places[0], " ".join(texts), role=role or "user", name=None if role else name
            )


FORMAT = Format(("captions", "vtt", "srt"), _recognises, _read)
