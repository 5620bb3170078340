"""Whether words are told as so, and of the person whom the question is about."""

import re
from typing import TYPE_CHECKING

from graphmem.language.lexicon import other_names
from graphmem.language.terms import terms
from graphmem.query.reading.candidates import Signals
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.excerpts import Line
from graphmem.query.reading.question import Question
from graphmem.query.reading.support import kinds_in
from graphmem.query.scope import Scope

if TYPE_CHECKING:
    from spacy.tokens import Token

_QUOTED_SPEECH = re.compile(r"[\"“](?=[^\"”]*\b(?:I|[Mm]y|[Ww]e)\b[^\"”]{12})[^\"”]*[\"”]")
_CLAUSE_START = re.compile(r"[;:]|, | - | (?:but|because|since|after|so|which|who) ")


def doubts(line: Line, start: int, question: Question, scope: Scope) -> Signals:
    """The reasons why the words at an offset may be no fact of the subject's life."""
    *earlier, lead = _CLAUSE_START.split(line.told[:start])
    is_presupposed = re.search(rf"{re.escape(question.owner)}'s (?:[\w-]+ ){{,3}}$", lead)
    reasons = {
        name: has_cue(name, lead) and not has_cue(name, question.text) and not is_presupposed
        for name in ("unreal", "negated", "intended")
    }
    openings = [lead or line.told[start:], *([] if question.owner in lead else earlier)]
    is_asked = line.asks and not is_presupposed and any(has_cue("asking", e) for e in openings)
    is_anothers = _is_anothers(line.token_at(start), question, scope)
    return {**reasons, "only_asked": is_asked, "anothers": is_anothers}


def is_quoted(line: Line, value: str) -> bool:
    """Whether it is inside someone else's words, or a make-believe."""
    quotations = _QUOTED_SPEECH.findall(line.passage.text)
    return any(value in each for each in quotations) or has_cue("pretending", line.said)


def _is_anothers(token: "Token", question: Question, scope: Scope) -> bool:
    """ "My sister drives a Kia" is not my car, and neither is "my sister's car is a Kia"."""
    clause = (c for each in (token, *token.ancestors) for c in each.children)
    subject = next((child for child in clause if child.dep_.startswith("nsubj")), None)
    if subject is None or subject == token or subject.is_ancestor(token):
        return False
    if subject.lower_ in ("he", "she"):
        return any(t.dep_ == "nsubj" and t.lower_ in ("i", "we") for t in question.parsed.doc)
    asked = set(terms(question.asked))
    if any(word.text == question.subject for word in (subject, *subject.conjuncts)):
        return False
    for noun in (subject, *(child for child in subject.children if child.dep_ == "poss")):
        if "person" in scope.ontology.kinds_of(noun.lemma_):
            called = " ".join(word.text for word in subject.subtree)
            called = noun.text if noun.dep_ == "poss" else called
            own = {*terms(called), *kinds_in(noun.text, scope)} - {*terms(question.owner)}
            return asked.isdisjoint(own.union(*map(other_names, own)))
    return False
