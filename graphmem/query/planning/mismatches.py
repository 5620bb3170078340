"""Signs that a question is about something that is only like a candidate."""

import re
from itertools import pairwise

from graphmem.language.terms import terms
from graphmem.model.graph import OWNER_ID
from graphmem.query.planning.candidates import Candidate
from graphmem.query.planning.question import NOMINAL, Mask, Question
from graphmem.resources import Features


def mismatches(candidate: Candidate, mask: Mask, question: Question) -> Features:
    checks = {
        "subject": _other_subject,
        "object": _other_object,
        "kind": _other_kind,
        "polarity": _other_polarity,
    }
    return {
        f"another {name}": 1.0 for name, is_so in checks.items() if is_so(candidate, mask, question)
    }


def _other_subject(candidate: Candidate, mask: Mask, question: Question) -> bool:
    """Where "my brother" lives, or Callum, is not where I do."""
    subjects = [
        token
        for token in question.doc
        if token.dep_ == "poss" or (token.dep_ == "nsubj" and token.head.pos_ == "VERB")
        if mask[token.i] and candidate.source == "fact"
    ]
    return any(
        candidate.own_cover[token.i] < 0.4
        if question.linked[token.i]
        else candidate.walk.start == OWNER_ID
        and any(question.classes[each.i] == "self" for each in token.lefts)
        and max(candidate.own_cover[token.i], candidate.cover[token.i] - 0.3) < 0.4
        for token in subjects
    )


def _other_object(candidate: Candidate, mask: Mask, question: Question) -> bool:
    """A marathon that was run is no "triathlon", nor is the Jazz that was sold "the Niro"."""
    if candidate.source == "fact" and question.opening != "when":
        return False
    told = mask & question.of(*NOMINAL) & (question.linked | (question.opening == "when"))
    return any(
        candidate.own_cover[token.i] < 0.4
        if question.linked[token.i]
        else candidate.cover[token.i] < 0.2
        for token in question.doc
        if token.dep_ == "dobj" and told[token.i] and token.i != question.focus
    )


def _other_kind(candidate: Candidate, mask: Mask, question: Question) -> bool:
    """Tennis lessons are not "swimming lessons", nor vintage watches "vintage radios"."""
    common = mask & question.of("noun", "verb", "other")
    is_count = question.opening == "how many"
    pairs = [
        (token, noun)
        for token, noun in pairwise(question.doc)
        if common[token.i] and common[noun.i] and (is_count or question.focus != noun.i)
        if token.dep_ in ("compound", "amod") or token.tag_ == "VBG"
    ]
    text = getattr(candidate.records[0], "text", f" {candidate.steps[-1].phrase}" * is_count)
    return any(
        candidate.cover[token.i] < 0.6 and candidate.cover[noun.i] == 1
        if _is_modified(noun.text, text)
        else token.tag_ != "VBG" and candidate.cover[token.i] == 1 and candidate.cover[noun.i] < 0.6
        for token, noun in (pairs if text else ())
    )


def _is_modified(noun: str, text: str) -> bool:
    """Whether the text says which one, in a word that is not its opening verb."""
    return any(map(terms, re.findall(rf" (\w+) {re.escape(noun)}\b", text)))


def _other_polarity(candidate: Candidate, mask: Mask, question: Question) -> bool:
    """ "What don't I like?" does not ask what I like, nor "what do I like?" what I dislike."""
    if candidate.source != "fact" or question.opening == "whether":
        return False
    is_denied = any(mask[token.i] and token.dep_ == "neg" for token in question.doc)
    if candidate.steps[-1].phrase == "dislikes":
        return not is_denied and bool({"like", "love", "enjoy"} & {*question.stems})
    return is_denied and not any(question.phases)
