"""From the words that the model picked to a whole phrase: "yoga" to "a beginner's yoga class"."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from graphmem.dates import find_times
from graphmem.language.terms import terms
from graphmem.query.reading.question import Question

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

LONGEST = 12  # words
_ANY_DAY = datetime(2020, 1, 1, tzinfo=UTC)  # only whether there is a date matters
_BEFORE_NOUN = ("compound", "amod", "nmod", "poss", "nummod", "det", "case", "quantmod")
_AFTER_HEAD = ("prep", "acl", "appos", "xcomp", "dobj", "relcl", "advcl", "acomp")
_EDGES = ("PUNCT", "CCONJ", "SCONJ", "ADP", "PART", "SPACE")


def whole_phrase(doc: "Doc", start: int, end: int, question: Question) -> "Span | None":
    """The phrase of a sentence that holds the characters from `start` to `end`."""
    span = doc.char_span(start, min(end, len(doc.text)), alignment_mode="expand")
    if not span:
        return None
    head = span.root
    while head.dep_ in ("compound", "amod", "nmod") and question.kind != "person":
        head = head.head
    items = [word for word in head.conjuncts if _is_item(word, question)]
    grown = [_noun_phrase(word) for word in (head, *items)]
    verb = head.head
    is_new = question.keywords.keys().isdisjoint(terms(verb.text))
    if head.dep_ == "dobj" and is_new and question.kind in ("action", "open"):
        grown += [doc[verb.i : head.i], *_complements(verb, question)]
    if question.kind not in ("person", "place"):
        grown += [part for word in (head, *items) for part in _complements(word, question)]
    for part in grown:
        wider = doc[min(span.start, part.start) : max(span.end, part.end)]
        if _length(wider) <= LONGEST:
            span = wider
    is_asked = question.terms_of("verb").intersection(terms(span[0].text))
    if is_asked and question.kind == "thing" and len(span) > 1:
        span = span[1:]
    return _trimmed(doc, span)


def _noun_phrase(head: "Token") -> "Span":
    if head.pos_ == "VERB":
        objects = [child.right_edge.i for child in head.rights if child.dep_ in ("dobj", "prt")]
        return head.doc[head.i : max([head.i, *objects]) + 1]
    first = min([head.i, *(c.left_edge.i for c in head.lefts if c.dep_ in _BEFORE_NOUN)])
    return head.doc[first : head.i + 1]


def _is_item(word: "Token", question: Question) -> bool:
    """Whether a conjunct is one more item of a list, and not the start of another clause."""
    if any(child.dep_ == "nsubj" for child in word.children):
        return False
    following = word.doc[word.i + 1 : word.i + 2]
    starts_clause = word.pos_ != "VERB" and any(token.pos_ == "AUX" for token in following)
    return not starts_clause and word.text not in (question.owner, question.subject)


def _complements(head: "Token", question: Question) -> list["Span"]:
    """What follows the head and says which one: "a cup with a dog face", "Brave by ..."."""
    found = []
    for child in head.rights:
        phrase = head.doc[child.left_edge.i : child.right_edge.i + 1]
        is_new = not question.keywords.keys() >= set(terms(phrase.text))
        if is_new and not find_times(phrase.text, _ANY_DAY) and child.dep_ in _AFTER_HEAD:
            found.append(phrase)
    return found


def _length(span: "Span") -> int:
    return len(span.text.split())


def _trimmed(doc: "Doc", span: "Span") -> "Span":
    """Without loose ends, and cut at a joint if it runs long."""
    start, end = span.start, span.end
    for joint in span[1:]:
        if (
            joint.pos_ == "CCONJ"
            and any(t.dep_.startswith("nsubj") for t in doc[joint.i : min(end, joint.i + 5)])
            and not any(token.pos_ in ("VERB", "AUX") for token in doc[start : joint.i - 1])
        ):
            return _trimmed(doc, doc[start : joint.i])  # "a Golf and my wife hates it"
    if _length(span) > LONGEST:
        fitting = [i for i in range(start + 1, end) if _length(doc[start:i]) <= LONGEST]
        end = max([i for i in fitting if doc[i].pos_ in _EDGES] or fitting or [end])
    while end - start > 1 and doc[end - 1].pos_ in _EDGES and doc[end - 1].text not in ')"%':
        end -= 1
    while end - start > 1 and doc[start].pos_ in ("PUNCT", "CCONJ") and not doc[start].is_quote:
        start += 1
    return doc[start:end]
