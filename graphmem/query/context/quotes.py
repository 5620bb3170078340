"""Chosen sentences laid out verbatim, in time order, under their date and speaker."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from functools import lru_cache
from itertools import groupby

from graphmem.model.message import Passage
from graphmem.model.results import ContextItem
from graphmem.model.time import spell_day
from graphmem.query.context.sentences import Sentence
from graphmem.query.search.pool import spoken_order

OMISSION = " ... "

# A date that the sentence spells out needs no gloss: it ends in a year, or in a day of a month.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_SPELT_OUT = re.compile(rf"(?i)(?:\d{{4}}|-\d\d|{_MONTH} {_DAY}|{_DAY}(?: of)? {_MONTH})$")


def heading(passage: Passage) -> str:
    return _day_heading(passage.said_at.date())


@lru_cache(maxsize=4096)
def _day_heading(day: date) -> str:
    return f"[{spell_day(day)}]"


def quoted(sentence: Sentence) -> str:
    """The sentence untouched; after it, what its relative dates mean and whether it stands."""
    passage, text = sentence.passage, sentence.text
    meanings = [
        str(period)
        for end, period in passage.dates
        if sentence.start < end <= sentence.end and not period.approximate
        if not _SPELT_OUT.search(passage.text, max(0, end - 20), end)
    ]
    if meanings:
        text += f" (= {'; '.join(dict.fromkeys(meanings))})"
    return f"{text} (later corrected)" if sentence.corrected else text


def lay_out(chosen: Mapping[Sentence, float]) -> tuple[list[str], list[ContextItem]]:
    """The lines of text, and an item for each message. `chosen` holds each sentence's score."""
    ordered = sorted(chosen, key=lambda s: (*spoken_order(s.passage), s.start))
    lines, items = [], []
    for day, of_day in groupby(ordered, key=lambda s: heading(s.passage)):
        lines.append(day)
        for speaker, of_speaker in groupby(of_day, key=lambda s: s.passage.speaker):
            turns = [
                _item(list(of_message), chosen)
                for _, of_message in groupby(of_speaker, key=lambda s: s.passage.message_id)
            ]
            lines.append(f"{' '.join(speaker.split())}: {OMISSION.join(t.text for t in turns)}")
            items += turns
    return lines, items


def _item(sentences: list[Sentence], scores: Mapping[Sentence, float]) -> ContextItem:
    passage = sentences[0].passage
    return ContextItem(
        kind="quote",
        text="".join(_joined(sentences)),
        message_id=passage.message_id,
        speaker=passage.speaker,
        said_at=passage.said_at,
        score=max(scores[sentence] for sentence in sentences),
    )


def _joined(sentences: Iterable[Sentence]) -> Iterator[str]:
    """One line, so that nothing in a message can pass for a date or a speaker."""
    reached = None
    for sentence in sentences:
        start = sentence.passage.start + sentence.start
        if reached is not None and start > reached:
            yield " " if start - reached <= 2 else OMISSION
        yield " ".join(quoted(sentence).splitlines())
        reached = sentence.passage.start + sentence.end
