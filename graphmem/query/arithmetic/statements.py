"""Sentences that a person said, and whether a word of one is told as a fact of their own life."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from graphmem.dates import TimeExpression, find_times
from graphmem.language.markers import is_bulk
from graphmem.language.parser import parse
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.model.graph import Evidence
from graphmem.model.message import Passage
from graphmem.model.results import Answer
from graphmem.query.arithmetic.cues import listed, says
from graphmem.query.scope import Scope
from graphmem.query.search import search
from graphmem.query.withdrawal import unread_correction, was_corrected

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

PASSAGES = 40
FIRST_PERSON = ("i", "we", "me", "us", "my", "our")
_QUOTED_SPEECH = re.compile(r"[\"“](?=[^\"”]*\b(?:I|[Mm]y|[Ww]e)\b[^\"”]{12})[^\"”]*[\"”]")


@dataclass
class Statement:
    passage: Passage
    start: int  # in the passage
    text: str

    @cached_property
    def doc(self) -> "Doc":
        return parse(self.text.replace("’", "'"))

    @cached_property
    def terms(self) -> set[str]:
        return set(terms(self.text))

    @cached_property
    def times(self) -> list[TimeExpression]:
        return find_times(self.text, self.passage.said_at)

    @property
    def order(self) -> tuple[str, int]:
        return self.passage.order(), self.start

    @property
    def evidence(self) -> Evidence:
        return Evidence.of(self.passage, self.text)

    def token_at(self, offset: int) -> "Token":
        return next((t for t in self.doc if t.idx + len(t) > offset), self.doc[-1])

    def is_quoted(self, offset: int) -> bool:
        """Whether the offset is inside someone else's words."""
        quotations = _QUOTED_SPEECH.finditer(self.passage.text)
        return any(q.start() < self.start + offset < q.end() for q in quotations)

    def is_withdrawn(self, scope: Scope, value: str = "") -> bool:
        """Whether it, or the value that is taken from it, was corrected or retracted."""
        read = Answer(known=True, text="", values=[value or self.text], evidence=[self.evidence])
        return was_corrected(read, scope) or unread_correction(read, scope) is not None


def statements(phrase: str, scope: Scope, *, assistant: bool = False) -> list[Statement]:
    """The sentences of the passages that bear on a phrase, from the likeliest passage down."""
    return [
        Statement(passage, start, passage.text[start:end])
        for passage, _ in search(phrase, scope, limit=PASSAGES)
        if not is_bulk(passage) and _may_speak(passage, phrase, scope)
        if assistant or passage.role == "user"
        for start, end in sentence_spans(passage.text)
    ]


def _may_speak(passage: Passage, phrase: str, scope: Scope) -> bool:
    """Among several people, a question about one is answered from that one's own words."""
    speakers, owner = scope.profile.speakers, scope.profile.owner
    named = [name for name in speakers if re.search(rf"\b{re.escape(name)}\b", phrase)]
    return len(speakers) < 2 or passage.speaker in (
        named or ([owner, "user"] if owner else speakers)
    )


def verb_of(token: "Token") -> "Token | None":
    """The verb of the token's clause."""
    return next((t for t in (token, *token.ancestors) if _is_verb(t)), None)


def _is_verb(token: "Token") -> bool:
    return token.pos_ in ("VERB", "AUX") and token.dep_ not in ("amod", "compound", "aux")


def subject_of(verb: "Token") -> "Token | None":
    for each in (verb, *verb.ancestors):
        subject = next((c for c in each.children if c.dep_.startswith("nsubj")), None)
        if subject is not None:
            is_relative = each.dep_ == "relcl" and subject.tag_ in ("WDT", "WP")
            return each.head if is_relative else subject
    return None


def is_owned(noun: "Token") -> bool:
    return any(c.dep_ == "poss" and c.lower_ in FIRST_PERSON for c in noun.children)


def is_fact(token: "Token") -> bool:
    """False in a plan, a wish, a denial or a question. "My ..." is taken for granted even there."""
    for node in (token, *token.ancestors):
        if _is_verb(node):
            return has_happened(node)
        if is_owned(node):
            return not any(says("imagined", child.text) for child in node.children)
    return not token.doc.text.endswith("?")


def has_happened(verb: "Token") -> bool:
    """Whether the verb tells of something that is or was so."""
    helpers = [child for child in verb.children if child.dep_ in ("aux", "auxpass")]
    if _is_denied(verb) or _is_supposed(verb):
        return False
    if modal := next((helper for helper in helpers if helper.tag_ == "MD"), None):
        return modal.lower_ in ("'ll", "will") and verb.lemma_ == "have"
    subject = next((c for c in verb.children if c.dep_.startswith("nsubj")), None)
    if verb.doc.text.endswith("?") and _is_asked(verb, subject):
        return False
    head = verb.head
    if verb.dep_ == "ROOT":
        return verb.tag_ != "VB" or bool(helpers)
    if any(helper.tag_ == "TO" for helper in helpers):
        achieved = listed("achieving", head.lemma_) or (
            head.tag_ in ("VBD", "VBN") and not listed("intending", head.lemma_)
        )
        return achieved and _is_verb(head) and has_happened(head)
    if verb.dep_ == "conj" and subject is None and verb.tag_ != "VBD":
        return not _is_verb(head) or has_happened(head)
    if verb.dep_ in ("pcomp", "xcomp"):
        governor = head.head if verb.dep_ == "pcomp" else head
        if head.lower_ in ("after", "since", "from"):
            return True
        if head.lower_ in ("without", "of") or listed("intending", governor.lemma_):
            return False
        return not _is_verb(governor) or has_happened(governor)
    return not (verb.dep_ == "ccomp" and head.i < verb.i and listed("imagining", head.lemma_))


def _is_asked(verb: "Token", subject: "Token | None") -> bool:
    """In a question, only a clause that is ordered like a statement tells anything."""
    if subject is None:
        return verb.dep_ == "ROOT"
    first = min([verb.i, *(c.i for c in verb.children if c.dep_ in ("aux", "auxpass"))])
    return first < subject.i or (verb.dep_ != "relcl" and subject.left_edge.tag_.startswith("W"))


def _is_denied(verb: "Token") -> bool:
    return any(
        (child.dep_ == "neg" and verb.doc[child.i + 1 : child.i + 2].text != "only")
        or child.lower_ in ("almost", "nearly", "maybe", "perhaps")
        for child in verb.children
        if child.i < verb.i or verb.lemma_ == "be"
        if child.dep_ == "neg" or child.i < verb.i
    )


def _is_supposed(verb: "Token") -> bool:
    if any(c.dep_ == "mark" and c.lower_ in ("if", "unless", "whether") for c in verb.children):
        return True
    return says("pretending", verb.doc[: verb.i].text)


def others_in(token: "Token", scope: Scope) -> Iterator["Token"]:
    """The people, other than the speaker, whose doing or belonging the token's clause tells of."""
    verb = verb_of(token)
    subject = subject_of(verb) if verb is not None else None
    if verb is None or subject is None:
        return
    sharers = [subject, *subject.conjuncts]
    sharers += [child for child in verb.children if child.dep_ in ("dobj", "dative")]
    sharers += [c for prep in verb.children if prep.pos_ == "ADP" for c in prep.children]
    if any(each.lower_ in FIRST_PERSON for each in sharers):
        return
    if token.i > verb.i and any(map(is_owned, (token, token.head))):
        return  # "she borrowed my three bikes"
    if is_person(subject, scope):
        yield subject
    elif not listed("gifts", subject.lemma_):
        yield from (c for c in subject.children if c.dep_ == "poss" and is_person(c, scope))


def is_person(token: "Token", scope: Scope) -> bool:
    if token.lower_ in ("he", "she", "his", "her"):
        return True
    if token.pos_ == "PROPN":
        return token.ent_type_ == "PERSON" and token.head.lemma_ not in ("be", "take", "cost")
    return "person" in scope.ontology.kinds_of(token.lemma_)
