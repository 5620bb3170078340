"""Answers that are a phrase of a passage."""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from graphmem.dates import find_durations
from graphmem.language import comprehension
from graphmem.language.terms import terms
from graphmem.query.reading.candidate import Candidate, retrieval_signals
from graphmem.query.reading.excerpts import Excerpt, Line
from graphmem.query.reading.grounding import Grounding
from graphmem.query.reading.phrases import whole_phrase
from graphmem.query.reading.question import Question
from graphmem.resources import words

if TYPE_CHECKING:
    from spacy.tokens import Span

READ = 3  # excerpts; each costs about 0.13 s on one core
MARGIN_LIMIT = 15.0


def value_candidates(
    question: Question,
    excerpts: Sequence[Excerpt],
    grounding: Grounding,
    rival: tuple[str, Excerpt] | None,
) -> Iterator[Candidate]:
    best = max(excerpt.relevance for excerpt in excerpts)
    promising = sorted(excerpts, key=lambda e: -e.relevance - 1.5 * math.log(e.prior + 0.01))
    for excerpt in promising[:READ]:
        if found := _best_phrase(question, excerpt):
            line, phrase, margin = found
            signals = {
                **retrieval_signals(excerpt, best),
                **grounding.signals(excerpt, line),
                "margin": margin,
                "open_question": question.kind in ("open", "action"),
                "replies": any(earlier.asks for earlier in excerpt.prompt),
            }
            if rival:
                signals |= _rival_signals(rival, excerpt, margin, grounding)
            yield Candidate(excerpt, line, phrase.text, signals)


def _best_phrase(question: Question, excerpt: Excerpt) -> "tuple[Line, Span, float] | None":
    for start, end, margin in comprehension.answer_spans(question.text, excerpt.text):
        located = excerpt.line_at(start)
        if located is None or not _says_something(excerpt.text[start:end], question):
            continue
        line, offset = located
        phrase = whole_phrase(line.told, start - offset, end - offset, question)
        if phrase and _is_right_sort(phrase, question):
            return line, phrase, _clipped(margin)
    return None


def _says_something(text: str, question: Question) -> bool:
    """Whether it is more than a pronoun or the question's own words."""
    new = set(terms(text)) - set(terms(question.text)) - words("reading", "pronouns")
    return bool(new)


def _is_right_sort(phrase: "Span", question: Question) -> bool:
    if question.kind == "duration":
        return bool(find_durations(phrase.text.removesuffix(" ago")))
    if question.kind in ("count", "amount"):
        return any(token.like_num or token.text[0].isdigit() for token in phrase)
    if question.kind in ("person", "place"):
        return any(token.pos_ in ("NOUN", "PROPN") for token in phrase)
    return phrase.root.pos_ != "INTJ"


def _rival_signals(
    rival: tuple[str, Excerpt], excerpt: Excerpt, margin: float, grounding: Grounding
) -> dict[str, float]:
    """How much better the question fits the other person."""
    text, theirs = rival
    spans = comprehension.answer_spans(text, theirs.text)
    lead = grounding.coverage(theirs.lines) - grounding.coverage(excerpt.lines)
    return {
        "rival_relevance": max(theirs.relevance - excerpt.relevance, -4),
        "rival_margin": max(_clipped(spans[0].margin) - margin, 0) if spans else 0,
        "rival_coverage": max(lead, 0),
    }


def _clipped(margin: float) -> float:
    return max(-MARGIN_LIMIT, min(margin, MARGIN_LIMIT))
