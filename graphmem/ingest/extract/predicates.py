"""The predicate for a frame: the ontology's key where one fits, else the slot's own words."""

import re
from typing import NamedTuple

from graphmem.ingest.extract.lexicon import lemmas, listed, singular
from graphmem.language.inflection import inflected
from graphmem.model.assertion import Mention
from graphmem.model.ontology import Ontology

# Kinds whose slot holds one value at a time, and which words may name.
ATTRIBUTES = ("owner", "plan", "status", "version", "price", "count", "date", "dose", "location")
_WORD = re.compile(r"[^\W_]+")


class Slot(NamedTuple):
    predicate: str
    attribute: bool = False
    implied: bool = False


def slot_words(words: str) -> list[str]:
    found = _WORD.findall(re.sub(r"['’]s\b", "", words.lower()))
    dropped = listed("fillers") | listed("first_person") | listed("former")
    kept = [word for word in found if word not in {*dropped, *listed("pronouns"), "whose"}]
    return [
        {"fav": "favorite", "fave": "favorite", "favourite": "favorite"}.get(w, w) for w in kept
    ]


def slot_of(kind: str, words: str, subject: Mention, ontology: Ontology) -> Slot:
    said = slot_words(words)
    noun, joined = singular(" ".join(said)), "_".join(said)
    if kind in ontology.predicates and not (kind == "uses" and said):
        return Slot(kind, implied=kind == "uses")
    if kind in ("role", "relative") and said:
        noun = re.sub(rf"^(?:{'|'.join(listed('epithets'))}) ", "", noun)
        verb = lemmas(noun).get("VERB", "")
        if "NOUN" not in lemmas(noun) and "NOUN" in lemmas(verb):
            noun = verb  # one who is "coached" has a coach
        key = called(noun, ontology)
        is_personal = subject.type == "person" or noun in ("boss", "line manager")
        if key and (key.startswith("has_") or is_personal):
            return Slot(key)
        key = f"has_{noun.replace(' ', '_')}"
        return Slot(key, kind == "role" and not ontology.is_single(key))
    if kind == "relation":
        return Slot(_verb_phrase(said, ontology), implied=not said)
    if not said or kind == "owner":
        return Slot("owner" if kind == "role" else kind, attribute=True, implied=True)
    key = called(noun, ontology) if kind in ("setting", "uses") else ""
    if key and (subject.type == "person" or noun == ontology.predicates[key].nouns[0]):
        return Slot(key)  # a book's "title" is no job
    is_named = kind in said or (kind == "date" and said[-1] in ("deadline", "birthday"))
    if kind in ("version", "dose", "date") and not is_named:
        joined = f"{joined}_{kind}"
    return Slot(joined, attribute=True)


def called(noun: str, ontology: Ontology) -> str:
    return next((key for key, known in ontology.predicates.items() if noun in known.nouns), "")


def _verb_phrase(said: list[str], ontology: Ontology) -> str:
    """ "keep" is "keeps", and "depend on" is "depends_on"."""
    verb, *rest = said or ["relate", "to"]
    lemma = lemmas(verb).get("VERB", "")
    if not lemma or (rest and verb.endswith("ed")):
        return "_".join(said)
    trigger = " ".join([lemma, *rest])
    keys = [key for key, known in ontology.predicates.items() if trigger in known.holds]
    if rest and len(keys) == 1:
        return keys[0]
    return "_".join([inflected(lemma, "VBZ"), *rest])
