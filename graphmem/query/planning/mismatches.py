"""Signs that a question is about something that is only like a candidate."""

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
    """Where "my brother" lives is not where I do."""
    return (
        candidate.walk.start == OWNER_ID
        and candidate.source == "fact"
        and any(
            max(candidate.own_cover[token.i], candidate.cover[token.i] - 0.3) < 0.4
            for token in question.doc
            if token.dep_ == "poss" or (token.dep_ == "nsubj" and token.head.pos_ == "VERB")
            if mask[token.i] and any(question.classes[t.i] == "self" for t in token.lefts)
        )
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
    common = mask & (candidate.named == 0) & question.of("noun", "verb", "other")
    return candidate.source != "fact" and any(
        min(pair := candidate.cover[[token.i, token.head.i]]) < 0.3 and max(pair) == 1
        for token in question.doc
        if token.dep_ in ("compound", "amod") and common[token.i] and common[token.head.i]
        if question.focus != token.head.i
    )


def _other_polarity(candidate: Candidate, mask: Mask, question: Question) -> bool:
    """ "What don't I like?" does not ask what I like, nor "what do I like?" what I dislike."""
    if candidate.source != "fact" or question.opening == "whether":
        return False
    is_denied = any(mask[token.i] and token.dep_ == "neg" for token in question.doc)
    if candidate.steps[-1].phrase == "dislikes":
        return not is_denied and bool({"like", "love", "enjoy"} & {*question.stems})
    return is_denied and not any(question.phases)
