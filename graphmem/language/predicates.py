"""The grammar of a predicate's name: "reports_to" is a verb, and "plan" is a noun."""

from typing import NamedTuple

from graphmem.language.inflection import inflected, lemmas
from graphmem.model.ontology import Ontology
from graphmem.model.predicates import snake_case

PREPOSITIONS = frozenset(
    [
        "about",
        "after",
        "against",
        "as",
        "at",
        "before",
        "by",
        "for",
        "from",
        "in",
        "into",
        "of",
        "on",
        "over",
        "to",
        "under",
        "via",
        "with",
    ]
)


class Phrasing(NamedTuple):
    """Either a verb phrase between subject and object, or what the object is to the subject."""

    verb: str = ""  # in the third person: "reports to", "is owned by"
    noun: str = ""  # "account manager"


def predicate_words(predicate: str) -> list[str]:
    return snake_case(predicate).replace("_", " ").split()


def phrasing(predicate: str, ontology: Ontology, *, literal: bool = False) -> Phrasing:
    """`literal` says that the object is a number or a date, which makes "seats" a noun."""
    listed = ontology.predicates.get(predicate)
    first, *rest = words = (
        listed.phrase.split() if listed and listed.phrase else predicate_words(predicate) or ["has"]
    )
    whole = " ".join(words)
    if rest[:1] == ["the"] and words[-1] not in PREPOSITIONS:  # "uses the phone"
        return Phrasing(noun=" ".join(rest[1:]))
    if (listed and listed.phrase) or (first in ("is", "was", "can") and rest):
        return Phrasing(verb=whole)
    if first == "has" and rest and words[-1] not in PREPOSITIONS:
        return Phrasing(noun=" ".join(rest))
    parts = lemmas(first)
    verb = parts.get("VERB", "")
    is_finite = bool(verb) and first == inflected(verb, "VBZ")
    is_participle = first == "born" or (verb not in ("", first) and not is_finite)
    if words[-1] in PREPOSITIONS:
        if words[-1] == "of" and not is_finite and not is_participle:
            return Phrasing(verb=f"is {'an' if first[0] in 'aeio' else 'a'} {whole}")
        if is_finite or (is_participle and first != inflected(verb, "VBN") and first[-3:] != "ing"):
            return Phrasing(verb=f"was {whole}" if first == "born" else whole)
        if verb == first and "ADJ" not in parts and len(words) == 2:
            return Phrasing(verb=" ".join((inflected(verb, "VBZ"), *rest)))
        return Phrasing(verb=f"is {whole}")
    if first == "member" and rest[:1] == ["of"]:
        return Phrasing(verb=f"is a member of the {' '.join(rest[1:])}")
    # "uses_database" and "sales_rep" look alike, but the ontology knows "uses" for a verb.
    is_verb = "NOUN" not in parts or first in ontology.predicates
    if is_finite and (is_verb or not (literal or rest or parts["NOUN"] == first)):
        return Phrasing(verb=" ".join((first, "the", *rest)) if rest else first)
    if is_participle and not rest and not literal and "NOUN" not in parts:
        return Phrasing(verb=first)
    return Phrasing(noun=whole)
