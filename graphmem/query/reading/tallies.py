"""The distinct things or occasions of a kind that sentences tell of, each found once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphmem.dates.vocabulary import number
from graphmem.language.lexicon import other_names
from graphmem.language.terms import stem, terms
from graphmem.model.time import Period
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.excerpts import Line
from graphmem.query.reading.factuality import doubts, is_quoted
from graphmem.query.reading.support import Support, kinds_in
from graphmem.resources import words

if TYPE_CHECKING:
    from spacy.tokens import Token

_MODIFYING = ("compound", "amod", "nmod", "poss", "nummod")


@dataclass
class Thing:
    line: Line
    label: str
    marks: set[str]  # the terms that tell it from others of its kind
    number: int
    period: Period


def things(support: Support) -> list[Thing]:
    """Mentions that share a mark are one thing, and one with no mark adds nothing."""
    found: list[Thing] = []
    for mention in sorted(_mentions(support), key=lambda each: -len(each.marks)):
        if same := next((each for each in found if each.marks & mention.marks), None):
            same.marks |= mention.marks
        elif mention.marks or all(
            each.line.passage.session_id != mention.line.passage.session_id for each in found
        ):
            found.append(mention)
    return sorted(found, key=lambda each: each.period.start)


def _mentions(support: Support) -> Iterator[Thing]:
    question, noun = support.question, stem(support.question.noun)
    names = {noun, *other_names(noun)}
    common = {
        *question.keywords,
        *terms(" ".join([question.owner, "friend", *words("reading", "plain")])),
    }

    def is_member(text: str) -> bool:
        return not names.isdisjoint({*terms(text), *kinds_in(text, support.scope)})

    for excerpt in support.excerpts:
        if excerpt.speaker != (question.subject or excerpt.speaker):
            continue
        for line in (line for line in excerpt.lines if is_member(line.told)):
            for token in line.doc:
                if token.dep_ in _MODIFYING or token.pos_ not in ("NOUN", "PROPN"):
                    continue
                size = _size(token) if is_member(token.text) else 0
                if (
                    not size
                    or is_quoted(line, token.text)
                    or has_cue("lost", line.told[: token.idx][-40:])
                ):
                    continue
                said = Period.day_of(line.passage.said_at)
                nearest = min(line.times, key=lambda t: abs(t.start - token.idx), default=None)
                period = nearest.whole if nearest else said
                is_outside = nearest and question.period and not question.period.overlaps(period)
                if any(doubts(line, token.idx, question, support.scope).values()):
                    continue
                if not is_outside and period.first <= said.last:
                    first = min(word.i for word in _described(token))
                    label = line.doc[first : token.i + 1].text
                    marks = {t for w in _described(token) if not w.like_num for t in terms(w.text)}
                    marks -= common
                    yield Thing(line, label, marks, size, period)


def _described(noun: "Token") -> "list[Token]":
    """The noun with its modifiers, and the names that follow it."""
    before = [w for child in noun.lefts if child.dep_ in _MODIFYING for w in child.subtree]
    after = [w for child in noun.rights for w in child.subtree if child.dep_ != "conj"]
    return [*before, noun, *(w for w in after if w.pos_ == "PROPN" and w.i - noun.i < 6)]


def _size(noun: "Token") -> int:
    """How many it stands for. A plural with no number, or a noun with no article, is none."""
    holder = noun.head.head if noun.head.lower_ == "of" else noun
    counts = [int(number(child.lower_)) for child in holder.lefts if child.dep_ == "nummod"]
    if holder.tag_ in ("NNS", "NNPS"):
        return next(iter(counts), 0)
    return int(any(c.dep_ in ("det", "poss") and c.lower_ != "any" for c in holder.lefts))
