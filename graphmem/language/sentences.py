"""Sentence boundaries without a parse, fast enough for every message and every recall."""

import re
from collections.abc import Iterator

from graphmem.resources import words

Span = tuple[int, int]

# Longer than this, a "sentence" is a log line or text with no punctuation, and would fit no budget.
LONGEST_SENTENCE = 600

_BREAK = re.compile(r"[.!?…][\"'”’)\]*_]*(?=\s)|[。！？।]+[」』”）]*|\n")
_LAST_WORD = re.compile(r"[\w.]*$")
# "Ada K. Byron", but not "Plan B. Then".
_INITIAL = re.compile(
    r"\b(?!Plan|Vitamin|Line|Room|Block)[A-Z][a-z]+ [A-HJ-Z]\. "
    r"(?!(?:The[ny]?|It|We|My|He|She|So|But|And)\b)[A-Z][a-z]"
)
_LIST_NUMBER = re.compile(r"[\s#*>-]*\d{1,2}")


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence or line starts and ends, without the space around it."""
    spans: list[Span] = []
    start = 0
    for mark in _BREAK.finditer(text):
        if mark[0] == "." and _leads_on(text, start, mark.start()):
            continue
        spans += _trimmed(text, start, mark.end())
        start = mark.end()
    spans += _trimmed(text, start, len(text))
    return spans


def _leads_on(text: str, start: int, stop: int) -> bool:
    """Whether the full stop closes an abbreviation, an initial or a list item's number."""
    if _LIST_NUMBER.fullmatch(text, start, stop):
        return True
    last = _LAST_WORD.search(text, max(start, stop - 8), stop)
    word = last[0] if last else ""
    if word.casefold() in words("terms", "abbreviations"):
        return True
    if len(word) == 1 and _INITIAL.search(text[max(start, stop - 24) : stop + 8]):
        return True
    is_dotted = "." in word and len(word.rpartition(".")[2]) == 1 and word[-1].isalpha()
    if is_dotted and word[0].islower():  # "at 5 p.m. on Monday", but "at 5 p.m. We left."
        return not text[stop + 2 : stop + 3].isupper()
    return is_dotted


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        stop = end
        if end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            gaps = (text.rfind(gap, start + LONGEST_SENTENCE // 2, limit) for gap in (", ", " "))
            stop = next((gap + 1 for gap in gaps if gap >= 0), limit)
        piece = text[start:stop]
        if kept := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(kept)
        start = stop
