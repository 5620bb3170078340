"""Yes or no, where the owner's latest sentence on the matter says the whole of it."""

import re

from graphmem.language.parser import parse
from graphmem.language.terms import terms
from graphmem.model.results import Answer, Plan
from graphmem.model.time import spell_day
from graphmem.query.arithmetic.figures import presence, weights
from graphmem.query.arithmetic.statements import Statement, has_happened, statements, subject_of
from graphmem.query.reading.cues import has_cue
from graphmem.query.scope import Scope

LEAST_COVERAGE = 0.75
_POLAR = re.compile(r"(?:Do|Does|Did|Is|Are|Am|Have|Has) (?:I|my|we|our) [^?.]{,150}\?")


def confirmed(question: str, scope: Scope) -> Answer | None:
    asked = question.strip()
    if not _POLAR.fullmatch(asked) or " or " in asked or has_cue("weighing", asked):
        return None
    verb = next(parse(asked).sents).root
    subject, wanted = subject_of(verb), weights(asked, "", scope)
    if subject is None or len(wanted) < 3:
        return None
    named = set(terms(" ".join(t.text for t in verb.doc if t.pos_ in ("PROPN", "NUM"))))
    said = sorted(statements(asked, scope), key=lambda each: each.order, reverse=True)
    for statement in said:
        covered = sum(weight * presence(term, statement.terms) for term, weight in wanted.items())
        covered /= sum(wanted.values())
        if covered >= LEAST_COVERAGE and named <= statement.terms:
            return _verdict(statement, verb.lemma_, subject.lower_, scope)
        if covered >= 0.4 and has_cue("changes", statement.text):
            return None  # it may have changed since
    return None


def _verdict(statement: Statement, verb: str, subject: str, scope: Scope) -> Answer | None:
    for token in statement.doc:
        doer = subject_of(token) if token.lemma_ == verb else None
        if doer is None or doer.lower_ != subject or statement.is_quoted(token.idx):
            continue
        is_over = any(child.dep_ == "neg" for child in token.children)
        is_over = is_over and has_cue("ceasing", statement.text)
        is_so = token.dep_ != "xcomp" and has_happened(token)
        if (is_so or is_over) and not statement.is_withdrawn(scope):
            day = spell_day(statement.passage.said_at.date())
            return Answer(
                known=True,
                text=f'{"Yes" if is_so else "No"}. The user said on {day}: "{statement.text}"',
                yes=is_so,
                evidence=[statement.evidence],
                plan=Plan(kind="reading", steps=["take the latest sentence that says all of it"]),
            )
    return None
