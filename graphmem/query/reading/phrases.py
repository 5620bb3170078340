"""Candidates for who, what, where and why: the phrases that the reading model points at."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from graphmem.language import comprehension
from graphmem.language.terms import terms
from graphmem.query.reading.candidates import Candidate, Signals, quoting
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.excerpts import Excerpt, Line
from graphmem.query.reading.factuality import doubts, is_quoted
from graphmem.query.reading.question import Question
from graphmem.query.reading.support import Support, kinds_in
from graphmem.resources import words

if TYPE_CHECKING:
    from spacy.tokens import Span

MOST_PHRASES = 4
MOST_WORDS = 12
LONGEST_TEXT = 750  # characters; the model's time grows with them
MARGIN_LIMIT = 12.0
_BEFORE_NOUN = ("compound", "amod", "nmod", "poss", "nummod", "det", "case", "quantmod")
_LOOSE_ENDS = ("CCONJ", "SCONJ", "ADP", "PART", "DET", "AUX")
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m\b|o'clock|noon|midnight|half past|quarter", re.I)
_LIST_JOINT = re.compile(r",? (?:and|or) |, ")


class Pick(NamedTuple):
    excerpt: Excerpt
    line: Line
    start: int
    end: int
    margin: float


def phrases(support: Support) -> Iterator[Candidate]:
    question = support.question
    picks = list(read(support))
    found = list(islice(_phrases(question, picks), MOST_PHRASES))
    for pick, phrase in found:
        line, start, value = pick.line, phrase.start_char, phrase.text
        is_related = question.period or support.own_coverage(pick.excerpt)
        if is_quoted(line, value) or not (is_related or pick.margin > 0):
            continue
        others = [each.margin for each, _ in found if each is not pick]
        signals = {
            **support.signals(pick.excerpt, line, line.parts([(start, phrase.end_char)])[0]),
            **support.currency(line, start, value),
            **doubts(line, start, question, support.scope),
            **_shape(phrase, support),
            **certainty(pick.margin),
            "runner_up": min(picks[0].margin - pick.margin, MARGIN_LIMIT / 2) / 3,
            "lead": max(0, min(pick.margin - max(others, default=-99), 8)) / 4,
            "widened": math.log(len(value) / (pick.end - pick.start)),
            "question_length": math.log(1 + len(question.keywords)) - 1,
        }
        period = next((t.whole for t in line.times if t.text == value), None)
        answer = quoting(
            value.rstrip(".,!"), line, question, when=period and (period.first, period.last)
        )
        if question.personal and "plural" in question.cues:
            answer.values = _LIST_JOINT.split(answer.values[0])
        yield Candidate("phrase", signals, answer, line, start)


def certainty(margin: float) -> Signals:
    return {"margin": max(-MARGIN_LIMIT, min(margin, MARGIN_LIMIT)) / 4}


def read(support: Support) -> Iterator[Pick]:
    """What the model points at in the most promising sentences, best first."""
    question = support.question
    covered = [e for e in support.excerpts if question.personal or support.own_coverage(e)]
    covered.sort(key=lambda each: -math.log(each.prior + 0.01) - 2 * support.own_coverage(each))
    places: list[tuple[Excerpt, Line, int]] = []
    text = ""
    left = LONGEST_TEXT * (1 + question.personal)  # turns with an assistant are long
    for excerpt in covered:
        prompt = [line for line in excerpt.prompt if line.asks or support.coverage(line.told)]
        lines = [line for line in excerpt.lines if not line.asks or support.coverage(line.told)]
        size = sum(len(line.told) for line in (*prompt, *lines))
        if places and size > left:
            break
        left -= size
        for line in (*prompt, *lines):
            text += f"{excerpt.speaker} said: " * ([line] == lines[:1])
            if line.passage.message_id == excerpt.passage.message_id:
                places.append((excerpt, line, len(text)))
            text += f"{line.told} "
    for start, end, margin in comprehension.answer_spans(question.text, text) if places else ():
        for excerpt, line, at in places:
            if 0 <= start - at < len(line.told):
                yield Pick(excerpt, line, start - at, end - at, margin)


def _phrases(question: Question, picks: Sequence[Pick]) -> "Iterator[tuple[Pick, Span]]":
    """The spans that could be an answer, as whole phrases, none overlapping an earlier one."""
    taken: list[tuple[Line, Span]] = []
    for pick in picks:
        near = (phrase for line, phrase in taken if line == pick.line)
        if any(pick.start < each.end_char and each.start_char < pick.end for each in near):
            continue
        phrase = _whole_phrase(pick, question)
        if phrase and _could_answer(phrase, pick.line, question):
            taken.append((pick.line, phrase))
            yield pick, phrase


def _whole_phrase(pick: Pick, question: Question) -> "Span | None":
    """From "yoga" to "a beginner's yoga class", and to "took" it where a deed is asked for."""
    doc = pick.line.doc
    span = doc.char_span(pick.start, min(pick.end, len(doc.text)), alignment_mode="expand")
    if not span:
        return None
    head = span.root
    while head.dep_ in _BEFORE_NOUN[:3] and question.kind != "person":
        head = head.head
    starts = [span.start, *(c.left_edge.i for c in head.lefts if c.dep_ in _BEFORE_NOUN)]
    is_new = question.keywords.keys().isdisjoint(terms(head.head.text))
    if head.dep_ == "dobj" and is_new and question.kind in ("action", "open"):
        starts.append(head.head.i)
    span = doc[min(starts) : max(span.end, head.i + 1)]
    while len(span.text.split()) > MOST_WORDS or (span[1:] and span[-1].pos_ in _LOOSE_ENDS):
        span = span[:-1]
    return span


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
        "asks_who": question.kind == "person",
        "not_a_thing": question.kind == "thing" and not is_nominal,
        "named": _is_named(phrase, question),
        "one_word": len(held - set(terms(question.text))) == 1,
        "wordy": math.log(len(phrase)),
        "has_clause": any(
            token.dep_.startswith("nsubj") for token in phrase if token != phrase.root
        ),
        "of_the_kind": not kinds_in(phrase.text, support.scope).isdisjoint(terms(wanted)),
        "like_the_noun": 3 * (float(vectors[0] @ vectors[1]) - 0.3) if wanted else 0,
        "of_another_verb": 2 * (bool(verbs) and not any(v.is_ancestor(phrase.root) for v in verbs)),
        "list_wanted": question.wants_list,
        "listed": any(token.dep_ == "conj" for token in phrase),
    }
