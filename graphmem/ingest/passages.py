"""Cutting a message into the passages that search finds and a context quotes."""

import re
from collections.abc import Iterator

from graphmem.dates import find_times
from graphmem.language import markers
from graphmem.language.sentences import Span, sentence_spans
from graphmem.language.terms import terms
from graphmem.language.traits import Outline, Trait, outline
from graphmem.model.message import Message, Passage
from graphmem.model.time import Period

PASSAGE_LENGTH = 450  # characters; most turns of a chat stay whole
BULK_PASSAGE_LENGTH = 700
SHORT_REPLY = 500  # an assistant's turn up to this long is treated like a person's
PASTED_AFTER = 6000  # what a person's turn holds beyond this is taken for a pasted document

_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)


def passages_of(message: Message) -> list[Passage]:
    """The message's text in order, in runs of whole sentences."""
    if message.typed:
        return [_typed_passage(message)]
    runs = [
        (first, last, bulk or first > PASTED_AFTER)
        for start, end, bulk in _stretches(message)
        for first, last in _runs(message.content, start, end, bulk=bulk)
    ]
    return [
        _passage(message, index, start, end, bulk=bulk)
        for index, (start, end, bulk) in enumerate(runs)
    ]


def embedding_text(passage: Passage) -> str | None:
    """What the passage's vector is made from. Long assistant prose and code get none."""
    return None if markers.is_bulk(passage) else passage.text


def _stretches(message: Message) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each stretch of talk or of bulk text, and whether it is bulk."""
    text = message.content
    is_long_reply = message.role == "assistant" and len(text) > SHORT_REPLY
    start = 0
    for block in _CODE_BLOCK.finditer(text):
        yield start, block.start(), is_long_reply
        yield block.start(), block.end(), True
        start = block.end()
    yield start, len(text), is_long_reply


def _runs(text: str, start: int, end: int, *, bulk: bool) -> list[Span]:
    """Sentences joined into runs of about equal length, so that none is a stub."""
    longest = BULK_PASSAGE_LENGTH if bulk else PASSAGE_LENGTH
    target = (end - start) / ((end - start) // longest + 1)
    runs: list[Span] = []
    for first, last in sentence_spans(text[start:end]):
        if runs and start + (first + last) / 2 - runs[-1][0] <= target:
            runs[-1] = runs[-1][0], start + last
        else:
            runs.append((start + first, start + last))
    return runs


def _passage(message: Message, index: int, start: int, end: int, *, bulk: bool) -> Passage:
    text = message.content[start:end]
    dates: list[tuple[int, Period]] = []
    sentences: Outline = ()
    if bulk:
        indexed = markers.in_bulk(terms(text))
    else:
        dates = [(time.end, time.period) for time in find_times(text, message.said_at)]
        indexed, sentences = outline(text, [date_end for date_end, _ in dates])
        if message.role == "user" and (standing := _standing_markers(sentences)):
            indexed += [*markers.in_standing(dict.fromkeys(indexed)), *standing]
        indexed += sorted({markers.month_marker(p.first) for _, p in dates if p.days <= 31})
    return _indexed(message, index, start, text, indexed, dates, sentences)


def _typed_passage(message: Message) -> Passage:
    """One line, whose dates are plain already."""
    indexed = terms(message.content)
    sentence = 0, len(message.content), len(indexed), 0
    return _indexed(message, 0, 0, message.content, indexed, [], (sentence,))


def _indexed(
    message: Message,
    index: int,
    start: int,
    text: str,
    indexed: list[str],
    dates: list[tuple[int, Period]],
    sentences: Outline,
) -> Passage:
    return Passage(
        id=markers.passage_id(message.id, index),
        message_id=message.id,
        session_id=message.session_id,
        role=message.role,
        speaker=message.speaker,
        said_at=message.said_at,
        position=message.position,
        start=start,
        text=text,
        terms=tuple(indexed),
        dates=tuple(dates),
        sentences=sentences,
    )


def _standing_markers(sentences: Outline) -> list[str]:
    marks = {Trait.INSTRUCTION: markers.INSTRUCTION, Trait.PREFERENCE: markers.PREFERENCE}
    return [mark for trait, mark in marks.items() if any(s[3] & trait.value for s in sentences)]
