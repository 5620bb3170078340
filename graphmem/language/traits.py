"""What a sentence shows of itself, whatever its subject. Found once, when it is stored."""

import re
from collections.abc import Sequence
from enum import IntFlag

from graphmem.language.cues import cue, plain
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms

Outline = tuple[tuple[int, int, int, int], ...]  # as in `Passage.sentences`


class Trait(IntFlag):
    """Stored with each passage, so a value is never used again: 256 and 512 have been."""

    FIRST_PERSON = 1
    SECOND_PERSON = 2
    NEWS = 4
    FOLLOW_UP = 8
    DENIAL = 16
    INSTRUCTION = 32
    PREFERENCE = 64
    NUMBER = 128
    NAME = 1024
    QUESTION = 2048
    DATE = 4096


# A capital inside a sentence, but not "I" and not someone being addressed ("Thanks, Pat!").
_NAME = re.compile(r" (?<=[a-z] )(?<![Hh]ey )(?<![Hh]i )(?<!hanks )[A-Z]\w|[\"“]\w")
_WORDED = [
    (trait.value, name.lower()) for name, trait in Trait.__members__.items() if trait < Trait.NAME
]


def outline(text: str, date_ends: Sequence[int] = ()) -> tuple[list[str], Outline]:
    """A text's terms, and each sentence's start, end, number of those terms and trait bits."""
    found: list[str] = []
    sentences = []
    for start, end in sentence_spans(text):
        held = terms(text[start:end])
        dated = any(start < date_end <= end for date_end in date_ends)
        sentences.append((start, end, len(held), _traits(text[start:end], dated=dated)))
        found += held
    return found, tuple(sentences)


def _traits(sentence: str, *, dated: bool) -> int:
    lowered = plain(sentence)
    bits = sum(bit for bit, name in _WORDED if cue(name).search(lowered))
    if _NAME.search(sentence):
        bits += Trait.NAME.value
    if sentence.endswith(("?", "？")):
        bits += Trait.QUESTION.value
    return bits + Trait.DATE.value * dated
