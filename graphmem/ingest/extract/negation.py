"""Whether a clause is denied."""

from typing import TYPE_CHECKING

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.syntax import children, governors

if TYPE_CHECKING:
    from spacy.tokens import Token


def is_negated(verb: "Token") -> bool:
    """ "Didn't move", "no longer plays", "nearly moved", "has no pets", "refused to sign"."""
    for each in governors(verb):
        if each != verb and each.lemma_ in listed("failing_verbs"):
            return True
        objects = children(each, "dobj", "attr", "acomp", "advmod")
        near = [word for word in each.children if word.i <= each.i + 2]  # not "Leeds, not York"
        near += [word for noun in objects if noun.i <= each.i + 4 for word in noun.lefts]
        if any(word.lower_ in listed("negators") and word.dep_ != "intj" for word in near):
            return True
        if each.dep_ == "conj" and each.tag_ != "VB":  # "didn't like it and left"
            break
    return False


def is_never(verb: "Token") -> bool:
    """Whether a denial covers all of the past."""
    return any(word.lower_ in ("never", "ever") for word in verb.children)
