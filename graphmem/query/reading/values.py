"""Answers that are a phrase of a passage."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import TYPE_CHECKING

from graphmem.dates import find_durations, find_times
from graphmem.language import comprehension
from graphmem.language.comprehension import AnswerSpan
from graphmem.language.terms import terms
from graphmem.query.reading.candidate import Candidate
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.excerpts import Excerpt, Line
from graphmem.query.reading.grounding import Grounding
from graphmem.query.reading.phrases import whole_phrase
from graphmem.query.reading.question import Question
from graphmem.resources import words

if TYPE_CHECKING:
    from spacy.tokens import Span

MOST_READ = 5  # excerpts
LONGEST_TEXT = 1500  # characters, about 400 tokens
MARGIN_LIMIT = 15.0
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b|o'clock|noon|midnight|half past|quarter", re.I)
_LIST_JOINT = re.compile(r",? (?:and|or) |, ")


def value_candidates(
    question: Question, excerpts: Sequence[Excerpt], grounding: Grounding
) -> Iterator[Candidate]:
    promising = sorted(
        excerpts, key=lambda e: -math.log(e.prior + 0.01) - 2 * grounding.own_coverage(e)
    )
    for excerpt, spans in _read_together(question, promising[:MOST_READ]):
        for line, phrase, span in islice(_phrases(question, excerpt, spans), 2):
            signals = {
                **grounding.signals(excerpt, line),
                **_phrase_signals(phrase, question),
                "margin": max(-MARGIN_LIMIT, min(span.margin, MARGIN_LIMIT)),
                "runner_up": min(spans[0].margin - span.margin, MARGIN_LIMIT / 2),
            }
            listed = any(token.dep_ == "conj" for token in phrase)
            items = _LIST_JOINT.split(phrase.text) if listed else ()
            yield Candidate(
                excerpt, line, phrase.text, signals, items=tuple(items), is_owners=question.personal
            )


def _read_together(
    question: Question, excerpts: Sequence[Excerpt]
) -> Iterator[tuple[Excerpt, list[AnswerSpan]]]:
    """The model's spans in each excerpt. Only in one pass do their scores compare."""
    ends = accumulate(len(excerpt.text) + 1 for excerpt in excerpts)
    excerpts = excerpts[: max(1, sum(end <= LONGEST_TEXT for end in ends))]
    spans = comprehension.answer_spans(question.text, " ".join(e.text for e in excerpts))
    offset = 0
    for excerpt in excerpts:
        moved = (AnswerSpan(start - offset, end - offset, margin) for start, end, margin in spans)
        yield excerpt, [span for span in moved if 0 <= span.start < len(excerpt.text)]
        offset += len(excerpt.text) + 1


def _phrases(
    question: Question, excerpt: Excerpt, spans: Sequence[AnswerSpan]
) -> "Iterator[tuple[Line, Span, AnswerSpan]]":
    """The spans that could be an answer, as whole phrases, none overlapping an earlier one."""
    taken: list[tuple[int, int]] = []
    for span in spans:
        located = excerpt.line_at(span.start)
        if located is None or any(span.start < end and start < span.end for start, end in taken):
            continue
        line, offset = located
        phrase = whole_phrase(line.doc, span.start - offset, span.end - offset, question)
        if phrase and _says_something(phrase, question) and _is_right_sort(phrase, line, question):
            taken.append((offset + phrase.start_char, offset + phrase.end_char))
            yield line, phrase, span


def _says_something(phrase: "Span", question: Question) -> bool:
    """Whether it is more than a pronoun, a cry or the question's own words."""
    known = set(terms(" ".join([question.asked, question.text, *words("reading", "empty")])))
    if question.personal:
        known.update(terms(question.owner))
    return not known.issuperset(terms(phrase.text)) and phrase.root.pos_ != "INTJ"


def _is_right_sort(phrase: "Span", line: Line, question: Question) -> bool:
    text = phrase.text
    if question.kind == "duration":
        is_date = " ago" in line.told[phrase.start_char : phrase.end_char + 4]
        is_ongoing = question.present or " ago" in question.text  # then its start tells its length
        return bool(find_durations(text.removesuffix(" ago"))) and (is_ongoing or not is_date)
    if question.noun == "time":
        return bool(_CLOCK.search(text))
    is_date = any(
        time.start <= phrase.root.idx < time.end
        for time in find_times(line.told, line.passage.said_at)
    )
    if is_date:
        if question.personal and has_cue("deictic", text):
            return False  # "yesterday" means nothing away from its day
        return bool(words("reading", "date_nouns").intersection(terms(question.text)))
    if question.personal and _is_adjunct_of_place(phrase, question):
        return False
    if question.kind in ("count", "amount"):
        return any(token.like_num or token.text[0].isdigit() for token in phrase)
    if re.search(r"\bname of\b|\b(?:name|names|called|named)\?", question.text):
        return _is_named(phrase, question)
    if question.kind == "place" and question.personal and phrase.root.dep_ == "dobj":
        return question.keywords.keys().isdisjoint(terms(phrase.root.text))
    if question.kind in ("person", "place"):
        return phrase.root.pos_ in ("NOUN", "PROPN", "ADP")
    return True


def _is_adjunct_of_place(phrase: "Span", question: Question) -> bool:
    """ "I study at Leeds" says where, and not what."""
    asks_object = question.kind == "thing" and not has_cue("prepositions", question.text)
    before = phrase.doc[max(phrase.start - 2, 0) : phrase.start].text
    verbs = terms(" ".join(token.text for token in question.verb.doc if token.tag_[0] == "V"))
    follows_verb = before.endswith(" at") and not set(verbs).isdisjoint(terms(before))
    return asks_object and follows_verb and not has_cue("places", question.noun)


def _is_named(phrase: "Span", question: Question) -> bool:
    return any(
        token.text[0].isupper()
        and token.text not in question.text
        and not (question.personal and token.text == question.owner)
        and (token.i or token.pos_ == "PROPN")
        for token in phrase
    )


def _phrase_signals(phrase: "Span", question: Question) -> dict[str, float]:
    root = phrase.root
    nominal = root.pos_ in ("NOUN", "PROPN", "NUM")
    return {
        "open_question": question.kind in ("open", "action"),
        "not_a_thing": question.kind == "thing" and not nominal,
        "named": _is_named(phrase, question),
        "one_word": len(set(terms(phrase.text)) - set(terms(question.text))) == 1,
        "has_noun_asked_for": any(token.lemma_.lower() == question.noun for token in phrase),
        "points_elsewhere": any(token.lower_ in ("that", "this", "it", "ones") for token in phrase),
    }
