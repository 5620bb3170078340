"""The word lists of data/extraction.toml, and what the ontology and a dictionary know of a word."""

import re
from functools import cache

from graphmem.language import inflection
from graphmem.model.ontology import Ontology
from graphmem.resources import data, words

_COMMON = ("jargon", "office_holders", "attribute_nouns", "stops", "function_words")
_TYPES = ("person", "animal", "place", "organization")


def listed(name: str) -> frozenset[str]:
    return words("extraction", name)


@cache
def cue(*names: str) -> re.Pattern[str]:
    """Lists of patterns as one, which matches whole words in any letter case."""
    patterns = (each for name in names for each in data("extraction")["cues"][name])
    pattern = "|".join(patterns).replace("'", "['’]")
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


def lemmas(word: str) -> dict[str, str]:
    """By part of speech. Empty for a word that is in no dictionary, as most names are."""
    return inflection.lemmas(word.lower())


def is_past_form(word: str) -> bool:
    lemma = lemmas(word).get("VERB", word.lower())
    return lemma != word.lower() and not word.lower().endswith(("s", "ing", "are", "am", "did"))


def singular(phrase: str) -> str:
    first, space, last = phrase.lower().rpartition(" ")
    return first + space + lemmas(last).get("NOUN", last)


def kinds(phrase: str, ontology: Ontology) -> frozenset[str]:
    """The kinds of the whole phrase or else of its last words, and those of a leading brand."""
    parts = singular(phrase).split() or [""]
    found: frozenset[str] = ontology.kinds_of(phrase.lower())
    for start in range(len(parts)):
        found |= ontology.kinds_of(" ".join(parts[start:]))
    brand = ontology.kinds_of(parts[0])
    is_model = not phrase.split(" ")[-1].islower() or not lemmas(parts[-1])
    return found | brand if is_model and brand & {"vehicle", "device"} else found


def is_name(phrase: str, ontology: Ontology) -> bool:
    """Whether it has a capital, or a word that neither the dictionary nor the ontology has."""
    parts = [word for word in phrase.split() if word.lower() not in listed("function_words")]
    return any(
        (
            word[0].isupper()
            and word not in listed("common_acronyms")
            and (len(parts) > 1 or not lemmas(word) or word == phrase)
        )
        or is_coined(word, ontology)
        for word in parts
    )


def is_coined(word: str, ontology: Ontology) -> bool:
    word = word.lower()
    if any(word in listed(name) for name in _COMMON):
        return False
    if len(ontology.kinds_of(singular(word)) - {"city", "country", "place", "us state"}) > 1:
        return False
    return word[0].isalpha() and not all(map(lemmas, word.split("-")))


def is_role(noun: str, ontology: Ontology) -> bool:
    return noun in listed("office_holders") or bool(
        kinds(noun, ontology) & {"job", "manager", "landlord", "roommate"}
    )


def is_happening(phrase: str, ontology: Ontology) -> bool:
    found = kinds(phrase, ontology)
    is_subscription = "service" in found and not phrase.endswith("service")
    return bool(found & {"event", "illness", "injury", "vaccination"}) and not is_subscription


def type_of(found: frozenset[str]) -> str:
    """The type of entity that has these kinds."""
    if found & {"vehicle", "device"}:
        return "product"
    return next((each for each in _TYPES if each in found), "thing")
