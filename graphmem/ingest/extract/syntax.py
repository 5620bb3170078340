"""Finding subjects, objects and noun phrases in spaCy's parse of a sentence."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphmem.ingest.extract.lexicon import listed
from graphmem.language.frames import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_MODIFIERS = ("compound", "amod", "nummod", "nmod", "poss", "det", "quantmod")
_CLAUSES = ("ROOT", "conj", "ccomp", "advcl", "relcl", "parataxis")


def start_of(token: "Token") -> int:
    """The token's offset in the message."""
    return int(token.doc.user_data["offset"]) + token.idx


def text_of(sentence: "Doc") -> str:
    """spaCy joins the tokens anew for each use of `text`."""
    if "text" not in sentence.user_data:
        sentence.user_data["text"] = sentence.text
    return str(sentence.user_data["text"])


def span_of(first: "Token", last: "Token | None" = None) -> Span:
    last = first if last is None else last
    return start_of(first), start_of(last) + len(last)


def extent(sentence: "Doc") -> Span:
    return span_of(sentence[0], sentence[-1])


def overlap(one: Span | str | None, other: Span | str | None) -> bool:
    if not (isinstance(one, tuple) and isinstance(other, tuple)):
        return False
    return one[0] < other[1] and other[0] < one[1]


def in_date(token: "Token") -> bool:
    return any(overlap(span_of(token), date) for date in token.doc.user_data["dates"])


def children(token: "Token", *relations: str) -> "list[Token]":
    return [child for child in token.children if child.dep_ in relations]


def is_verb(token: "Token") -> bool:
    return token.pos_ in ("VERB", "AUX") and token.dep_ not in ("aux", "auxpass", *_MODIFIERS)


def clause_of(token: "Token") -> "Token":
    """The main verb of the clause that the token is in, or else the root of its sentence."""
    chain = [token, *token.ancestors]
    return next((each for each in chain if is_verb(each) and each.dep_ in _CLAUSES), chain[-1])


def governors(verb: "Token") -> "Iterator[Token]":
    """The verb, then those that it completes or shares a subject with: "hope to start work"."""
    yield verb
    while not children(verb, "nsubj", "nsubjpass"):
        if verb.dep_ == "pcomp":
            verb = verb.head.head
        elif verb.dep_ in ("xcomp", "conj", "acomp") and verb.head.pos_ in ("VERB", "AUX", "ADJ"):
            verb = verb.head
        else:
            return
        yield verb


def subjects(verb: "Token") -> "list[Token]":
    *_, top = governors(verb)
    found = children(top, "nsubj", "nsubjpass")[-1:]
    if found and found[0].right_edge.i <= 1 and top.doc[1].text == "," and top.i == 2:
        return []  # "Well, moved again"
    if top.dep_ in ("relcl", "acl") and all(each.tag_ in ("WP", "WDT") for each in found):
        return [top.head]
    if not found and top.dep_ in ("advcl", "ccomp", "dep") and top.head.i < top.i:
        return subjects(top.head)
    return [each for first in found for each in listed_with(first)]


def listed_with(token: "Token") -> "list[Token]":
    return [token, *(each for each in token.conjuncts if each.i > token.i and not is_verb(each))]


def noun_phrase(head: "Token") -> Span:
    """The noun with its modifiers, or the whole name that it is part of."""
    doc, first, last = head.doc, head.i, head.i
    for child in head.lefts:
        if child.dep_ in _MODIFIERS and not in_date(child):
            first = min(first, child.left_edge.i)
    if last + 1 < len(doc) and doc[last + 1].is_digit and doc[last + 1].head == head:
        last += not in_date(doc[last + 1])
    while last + 1 < len(doc) and not doc[last].is_lower and doc[last].pos_ != "PRON":
        step = 2 if doc[last + 1].text in ("of", "&", "-") and last + 2 < len(doc) else 1
        following = doc[last + step]
        is_model = following.like_num and following.dep_ == "nummod" and following.head.i <= last
        is_name = following.text[0].isupper() and following.pos_ != "PRON"
        if not (is_name or is_model) or in_date(following):
            break
        last += step
    while last + 2 < len(doc) and doc[last + 1].text == "-" and not doc[last].whitespace_:
        last += 2
    return span_of(doc[first], doc[last])


def is_past(verb: "Token") -> bool:
    """Whether the clause is in a past or perfect tense, or is clipped from one: "moved house"."""
    helpers = [each for above in governors(verb) for each in children(above, "aux", "auxpass")]
    *_, top = governors(verb)
    if any(helper.tag_ == "VBD" for helper in helpers) or "VBD" in (verb.tag_, top.tag_):
        return True
    if top.lower_ in listed("unchanged_pasts") and not helpers:
        return True
    is_perfect = any(helper.lower_.lstrip("'’") in ("have", "has", "ve") for helper in helpers)
    return top.tag_ == "VBN" and (is_perfect or not helpers)
