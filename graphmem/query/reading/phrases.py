"""From the words that the model picked to a whole phrase: "yoga" to "a beginner's yoga class"."""

from typing import TYPE_CHECKING

from graphmem.language.parser import parse
from graphmem.language.terms import terms
from graphmem.query.reading.question import Question

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

LONGEST = 12  # words
_BEFORE_NOUN = ("compound", "amod", "nmod", "poss", "nummod", "det", "case", "quantmod")
_EDGES = ("PUNCT", "CCONJ", "SCONJ", "ADP", "PART", "SPACE")


def whole_phrase(sentence: str, start: int, end: int, question: Question) -> "Span | None":
    """The phrase of a sentence that holds the characters from `start` to `end`."""
    doc = parse(sentence)
    span = doc.char_span(start, min(end, len(sentence)), alignment_mode="expand")
    if not span:
        return None
    if question.kind in ("count", "amount", "duration"):
        return span
    head = span.root
    while head.dep_ in ("compound", "amod", "nmod") and question.kind != "person":
        head = head.head
    grown = [_noun_phrase(head), *map(_noun_phrase, head.conjuncts if _is_listed(head) else ())]
    if question.kind == "action" and head.dep_ == "dobj":
        grown.insert(1, doc[head.head.i : head.i])
    if question.kind not in ("person", "place"):
        grown += _complements(head, question)
    for part in grown:
        wider = doc[min(span.start, part.start) : max(span.end, part.end)]
        if _length(wider) <= LONGEST:
            span = wider
    return _trimmed(doc, span)


def _noun_phrase(head: "Token") -> "Span":
    if head.pos_ == "VERB":
        objects = [child.right_edge.i for child in head.rights if child.dep_ in ("dobj", "prt")]
        return head.doc[head.i : max([head.i, *objects]) + 1]
    first = min([head.i, *(c.left_edge.i for c in head.lefts if c.dep_ in _BEFORE_NOUN)])
    return head.doc[first : head.i + 1]


def _is_listed(head: "Token") -> bool:
    """Whether its conjuncts are items of a list, and not clauses of their own."""
    return not any(child.dep_ == "nsubj" for word in head.conjuncts for child in word.children)


def _complements(head: "Token", question: Question) -> list["Span"]:
    """What follows the head and says which one: "a cup with a dog face", "Brave by ..."."""
    found = []
    for child in head.rights:
        phrase = head.doc[child.left_edge.i : child.right_edge.i + 1]
        is_new = not question.keywords.keys() >= set(terms(phrase.text))
        if is_new and child.dep_ in ("prep", "acl", "appos", "xcomp", "dobj"):
            found.append(phrase)
    return found


def _length(span: "Span") -> int:
    return len(span.text.split())


def _trimmed(doc: "Doc", span: "Span") -> "Span":
    """Without loose ends, and cut at a joint if it runs long."""
    start, end = span.start, span.end
    if _length(span) > LONGEST:
        fitting = [i for i in range(start + 1, end) if _length(doc[start:i]) <= LONGEST]
        end = max([i for i in fitting if doc[i].pos_ in _EDGES] or fitting or [end])
    while end - start > 1 and doc[end - 1].pos_ in _EDGES and doc[end - 1].text not in ')"%':
        end -= 1
    while end - start > 1 and doc[start].pos_ in ("PUNCT", "CCONJ") and not doc[start].is_quote:
        start += 1
    return doc[start:end]
