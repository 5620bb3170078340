"""Yes or no from the sentences themselves, where they made no fact or event that binds."""

import re
from typing import NamedTuple

from graphmem.language.terms import terms
from graphmem.model.assertion import ASSISTANT, USER
from graphmem.model.graph import Evidence
from graphmem.model.ontology import default_ontology
from graphmem.query.binding.lexicon import is_animate, is_light, same_family, senses, stemmed, stems
from graphmem.query.binding.sentences import CLAUSE_END, Sentence, phrases, sentences_with
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry

_NEGATIONS = frozenset(("not", "t", "never", "no", "without", "nor", "neither"))
_OTHERS = re.compile(
    r"^\W*(?:(?:and|but|so) )?(?:(?:my|our) (?P<role>\w+)|s?he|they|someone)\b", re.I
)
_OWN = re.compile(r"\b(?:I|i|[Ww]e)\b")


class Testimony(NamedTuple):
    yes: bool
    evidence: Evidence


def testimony(about: Description, inquiry: Inquiry, *, ever: bool) -> Testimony | None:
    """What the user's own words show: a plain "I do", or only denials, ends and suppositions.

    With `ever`, something that has ended still counts as having been so.
    """
    verb = next(iter(stems(about.verb)), "")
    keys = set(terms(" ".join(about.names or about.words))) - stemmed("optional")
    keys = {key for key in keys if not is_light(key)} or ({verb} if not is_light(verb) else set())
    forms = {f"{key}{ending}" for key in keys for ending in ("", "r", "er")}
    verdicts = [
        (verdict, sentence)
        for sentence in sentences_with(forms, inquiry)
        if (clause := _clause_with(keys, sentence))
        if (verdict := _verdict(clause, sentence, verb, about))
    ]
    so = [sentence for verdict, sentence in verdicts if verdict == "so"]
    if not verdicts or (ever and not so and any(verdict == "over" for verdict, _ in verdicts)):
        return None
    last = verdicts[-1][0]
    if so and (ever or last not in ("over", "denied")) and last != "denied":
        return Testimony(True, so[-1].evidence)
    against = [sentence for verdict, sentence in verdicts if verdict != "unclear"]
    # A later plain mention of what was only supposed tells nothing, but one of what ended may.
    is_open = last == "unclear" and any(verdict == "over" for verdict, _ in verdicts)
    return Testimony(False, against[-1].evidence) if against and not is_open else None


def _clause_with(keys: set[str], sentence: Sentence) -> str:
    """The first clause that holds the keys, or at least half of them."""
    for clause in CLAUSE_END.split(sentence.text):
        told = stems(clause)
        found = [key for key in keys if any(word == key or same_family(word, key) for word in told)]
        if found and 2 * len(found) >= len(keys):
            return clause
    return ""


def _verdict(clause: str, sentence: Sentence, verb: str, about: Description) -> str | None:
    """None where the clause only asks."""
    told = stems(clause)
    lead_up = sentence.text[: sentence.text.find(clause) + len(clause)]
    if phrases("supposing").search(lead_up):
        return "supposed"
    if lead_up == sentence.text and clause.endswith("?"):
        return None
    if phrases("undone").search(clause) or (
        _NEGATIONS & set(told) and not phrases("over").search(clause)
    ):
        return "denied"
    if phrases("over").search(clause):
        return "over"
    subject = about.subject
    is_own = subject is None or (subject.name in (USER, ASSISTANT) and not subject.roles)
    if is_own and (other := _OTHERS.match(clause)) and not _OWN.search(clause):
        is_someone = not other["role"] or is_animate(other["role"], default_ontology())
        return "elsewhere" if is_someone and verb in told and not is_light(verb) else "unclear"
    named = set(stems(" ".join(subject.roles[-1:] or [subject.name]))) if subject else set()
    is_theirs = bool(_OWN.search(clause)) if is_own else bool(named & set(told))
    meant = senses(verb, about.particles)
    has_verb = any(w == verb or same_family(w, verb) or meant & senses(w, told) for w in told)
    return "so" if is_theirs and has_verb else "unclear"
