"""Candidates for who, what, where and why: the phrases that the reading model points at."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import TYPE_CHECKING

from graphmem.language import comprehension
from graphmem.language.comprehension import AnswerSpan
from graphmem.language.terms import terms
from graphmem.query.reading.candidates import Candidate, Signals, quoting
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.excerpts import Excerpt, Line
from graphmem.query.reading.factuality import doubts, is_quoted
from graphmem.query.reading.question import Question
from graphmem.query.reading.support import Support, kinds_in
from graphmem.query.reading.widening import whole_phrase
from graphmem.resources import words

if TYPE_CHECKING:
    from spacy.tokens import Span

MOST_READ = 5  # excerpts
LONGEST_TEXT = 1500  # characters, about 400 tokens
MARGIN_LIMIT = 12.0
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b|o'clock|noon|midnight|half past|quarter", re.I)
_LIST_JOINT = re.compile(r",? (?:and|or) |, ")


def phrases(support: Support) -> Iterator[Candidate]:
    question = support.question
    for excerpt, spans in read(support):
        for line, phrase, span in islice(_phrases(question, excerpt, spans), 2):
            start, value = phrase.start_char, phrase.text
            if is_quoted(line, value):
                continue
            signals = {
                **support.signals(excerpt, line, line.parts([(start, phrase.end_char)])[0]),
                **support.currency(line, start, value),
                **doubts(line, start, question, support.scope),
                **_shape(phrase, support),
                **certainty(span.margin),
                "runner_up": min(spans[0].margin - span.margin, MARGIN_LIMIT / 2) / 3,
            }
            period = next((t.whole for t in line.times if t.text == value), None)
            answer = quoting(value, line, question, when=period and (period.first, period.last))
            if question.personal and "plural" in question.cues:
                answer.values = _LIST_JOINT.split(answer.values[0])
            yield Candidate("phrase", signals, answer, line, start)


def certainty(margin: float) -> Signals:
    return {"margin": max(-MARGIN_LIMIT, min(margin, MARGIN_LIMIT)) / 4, "answers": margin > 0}


def read(support: Support) -> Iterator[tuple[Excerpt, list[AnswerSpan]]]:
    """The model's spans in the most promising excerpts. Only in one pass do its scores compare."""
    covered = {id(each): support.own_coverage(each) for each in support.excerpts}
    excerpts = [e for e in support.excerpts if covered[id(e)] or not support.question.keywords]
    excerpts.sort(key=lambda each: -math.log(each.prior + 0.01) - 2 * covered[id(each)])
    ends = accumulate(len(excerpt.text) + 1 for excerpt in excerpts[:MOST_READ])
    excerpts = excerpts[: max(1, sum(end <= LONGEST_TEXT for end in ends))]
    text, offset = " ".join(excerpt.text for excerpt in excerpts), 0
    spans = comprehension.answer_spans(support.question.text, text) if excerpts else []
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
        if phrase and _could_answer(phrase, line, question):
            taken.append((offset + phrase.start_char, offset + phrase.end_char))
            yield line, phrase, span


def _could_answer(phrase: "Span", line: Line, question: Question) -> bool:
    """Whether it is more than a cry or the question's own words, and of the right sort."""
    vague = words("reading", "empty") | words("reading", "plain")
    known = " ".join([question.asked, question.text, question.owner, *vague])
    known += f" {line.passage.speaker}" * (question.kind != "person")
    if set(terms(known)).issuperset(terms(phrase.text)) or phrase.root.pos_ == "INTJ":
        return False
    if question.text.startswith("What time"):
        return bool(_CLOCK.search(phrase.text))
    if any(time.start <= phrase.root.idx < time.end for time in line.times):
        return has_cue("asks_date", question.text)
    if has_cue("asks_name", question.text):
        return _is_named(phrase, question) or line.said.islower()
    return question.kind not in ("person", "place") or phrase.root.pos_ in ("NOUN", "PROPN", "ADP")


def _is_named(phrase: "Span", question: Question) -> bool:
    return any(
        token.text[0].isupper()
        and token.text not in f"{question.text} {question.owner}"
        and (token.i or token.pos_ == "PROPN")
        for token in phrase
    )


def _shape(phrase: "Span", support: Support) -> Signals:
    question, held = support.question, set(terms(phrase.text))
    is_nominal = phrase.root.pos_ in ("NOUN", "PROPN", "NUM")
    wanted = question.noun or {"person": "person", "place": "place"}.get(question.kind, "")
    verbs = [t for t in phrase.doc if question.terms_of("verb").intersection(terms(t.text))]
    vectors = support.scope.embedder.embed([phrase.text, wanted] if wanted else [])
    return {
        "open_question": question.kind in ("open", "action"),
        "asks_who": question.kind == "person",
        "not_a_thing": question.kind == "thing" and not is_nominal,
        "named": _is_named(phrase, question),
        "one_word": len(held - set(terms(question.text))) == 1,
        "wordy": math.log(len(phrase)),
        "has_clause": any(
            token.dep_.startswith("nsubj") for token in phrase if token != phrase.root
        ),
        "echo": len(held & question.keywords.keys()) / len(held),
        "has_noun": not held.isdisjoint(terms(question.noun)),
        "of_the_kind": not kinds_in(phrase.text, support.scope).isdisjoint(terms(wanted)),
        "like_the_noun": 3 * (float(vectors[0] @ vectors[1]) - 0.3) if wanted else 0,
        "points_elsewhere": any(token.lower_ in ("that", "this", "it", "ones") for token in phrase),
        "of_another_verb": 2 * (bool(verbs) and not any(v.is_ancestor(phrase.root) for v in verbs)),
        "list_wanted": "plural" in question.cues,
        "listed": any(token.dep_ == "conj" for token in phrase),
    }
