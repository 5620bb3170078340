"""The ways to cut a question into parts. All are tried, and the graph shows which makes sense."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from graphmem.model.query import Relation
from graphmem.query.planning.question import CONTENT, Mask, Question

_CONNECTIVES: dict[str, Relation] = {
    **dict.fromkeys(("when", "while", "whilst", "during", "time", "day", "point"), "at"),
    **dict.fromkeys(("before", "prior", "preceding", "ahead"), "before"),
    **dict.fromkeys(("after", "following", "once"), "after"),
    **dict.fromkeys(("until", "till"), "until"),
    "since": "since",
}
_JOINTS = frozenset(("and", "to", "until", "till", "before", "after", "since", "when", ",", "than"))
_SEPARATORS = frozenset((",", ":", ";", "or", "and", "than", "vs", "versus", "?"))


def time_clauses(
    question: Question, *, at_occasions: bool = True
) -> Iterator[tuple[Mask, Mask, Relation]]:
    """The main part, the part that gives its time, and how: "... | when I joined Acme"."""
    doc, content = question.doc, question.of(*CONTENT)
    for token in doc[:-1]:
        is_occasion = (
            at_occasions and token.lower_ == "at" and doc[token.i + 1].pos_ in ("DET", "PRON")
        )
        relation = "at" if is_occasion else _CONNECTIVES.get(token.lower_)
        if relation is None or question.classes[token.i + 1] == "time":
            continue
        is_led = doc[max(0, token.i - 2)].lower_ in ("at", "by", "on")
        has_clause = doc[token.i - 1].lower_ == "the" and doc[token.i + 1].dep_ in ("nsubj", "mark")
        if token.pos_ == "NOUN" and not (is_led or has_clause):
            continue
        is_fronted = not content[: token.i].any()
        ends = [
            t.i for t in doc[token.i + 2 :] if t.text == "," or t.tag_[0] == "W" or t.pos_ == "AUX"
        ]
        if token.lower_ == "when" and is_fronted and doc[token.i + 1].pos_ == "AUX":
            continue
        for end in [*(ends if is_fronted else [e for e in ends if doc[e].text == ","]), len(doc)]:
            clause = _span(question, token.i + 1, end)
            main = ~_span(question, token.i, end)
            if (clause & content).any() and (main & question.of(*CONTENT, "self", "light")).any():
                yield main, clause, relation


def pairs(question: Question) -> Iterator[tuple[Mask, Mask]]:
    """Two parts that may each name a happening or a value."""
    content = question.of(*CONTENT)
    for token in question.doc:
        is_joint = token.lower_ in _JOINTS or (token.pos_ == "AUX" and token.lemma_ != "have")
        if is_joint and content[: token.i].any() and content[token.i + 1 :].any():
            yield _span(question, 0, token.i), _span(question, token.i + 1, len(question))


def options(question: Question) -> Iterator[tuple[list[Mask], Mask]]:
    """The things that are set side by side, and the words that they share."""
    content = question.of(*CONTENT)
    for separators in _SEPARATORS, _SEPARATORS - {"and"}:
        cuts = [token.i for token in question.doc if token.lower_ in separators]
        spans = [_span(question, a + 1, b) for a, b in pairwise([-1, *cuts, len(question)])]
        spans = [span for span in spans if (span & content).any()]
        for listed in spans, spans[1:], spans[:-1]:
            if len(listed) > 1:
                yield listed, ~np.any(listed, axis=0)
        if all(question.doc[cut].lower_ != "and" for cut in cuts):
            break


def _span(question: Question, start: int, end: int) -> Mask:
    mask = np.zeros(len(question), dtype=bool)
    mask[start:end] = True
    return mask
