"""Ends told by a figure of speech: "waved goodbye to the caravan", "we called it a day"."""

import re
from functools import cache

from graphmem.ingest.extract.fitting import as_object
from graphmem.ingest.extract.mood import Mood, mood_of
from graphmem.ingest.extract.reading import Reading, Sentence
from graphmem.ingest.extract.syntax import Clause, Phrase, spelled
from graphmem.model.assertion import EventAssertion, FactAssertion, Mention
from graphmem.resources import data

# What a thing of each kind is held as, where the last few turns do not say.
_USUAL = {
    "service": "subscribes_to", "hobby": "has_hobby", "group": "member_of", "vehicle": "owns",
    "device": "owns", "pet": "has_pet",
}  # fmt: skip


def read_partings(reading: Reading, sentences: list[Sentence]) -> None:
    for reading.span, clauses in sentences:
        for clause in clauses:
            mood = mood_of(clause) if clause.verb else Mood()
            mood = mood or (Mood() if clause.lemma == "let" and clause.previous is None else None)
            is_stated = mood and (
                mood.modality == "asserted" or (mood.phase == "ends" and clause.lemma == "be")
            )
            if not is_stated or clause.is_asked:
                continue
            phrases = _with_what_it_governs(clause, clauses)
            text = spelled([word for phrase in phrases for word in phrase.words])
            sorts = {sort for sort in data("partings") if _pattern(sort).search(text)}
            if sorts:
                _end(reading, clause, phrases, sorts)


def _with_what_it_governs(clause: Clause, clauses: list[Clause]) -> list[Phrase]:
    parts = [clause, *(c for c in clauses if c.previous is clause and (c.governor or c.is_run_on))]
    return [
        phrase
        for part in parts
        for phrase in (
            *part.lead,
            *([Phrase("verb", [part.verb])] if part.verb else ()),
            *part.tail,
        )
    ]


def _end(reading: Reading, clause: Clause, phrases: list[Phrase], sorts: set[str]) -> None:
    times = [phrase for phrase in phrases if phrase.kind == "time"] or None
    period = reading.timing(clause, Mood(tense="past"), times).period
    doer = next(iter(reading.subjects(clause)), reading.speaker)
    if period:  # "It's over with Matthias. He ended it on Friday."
        for n, fact in enumerate(reading.assertions):
            if isinstance(fact, FactAssertion) and fact.phase == "ends" and not fact.period:
                reading.assertions[n] = fact.model_copy(update={"period": period})
    for phrase in phrases:
        for holder, predicate, value in _ties(reading, phrase, doer):
            is_told = any(
                f.predicate == predicate and f.phase in ("ends", "begins") for f in reading.facts
            )
            if is_told or reading.is_future(period) or not sorts & _sorts_for(reading, predicate):
                continue
            value = as_object(reading, predicate, holder, value)
            reading.fact(holder, predicate, value, phase="ends", period=period)
            # A "last day" or a "goodbye" is no dealing of its own with the thing.
            reading.assertions = [
                a for a in reading.assertions if not _is_figurative(a, reading, value)
            ]


def _ties(reading: Reading, phrase: Phrase, doer: Mention) -> list[tuple[Mention, str, Mention]]:
    """Who holds what the phrase names, and as what."""
    named = (
        reading.referents.of(phrase)
        if phrase.kind == "noun" and (not phrase.is_pronoun or phrase.lower in ("he", "she"))
        else None
    )
    if named is None or named.form not in ("name", "thing"):
        return []
    # "My squash racket" and "my Netflix account" stand for their first word.
    first = phrase.core[:-1][-1:] + phrase.core[1:][-1:]
    meanings = [
        named,
        *(
            Mention(
                name=w.text,
                form="name" if w.is_name else "thing",
                noun="" if w.is_name else w.lemma,
            )
            for w in first
        ),
    ]
    for value in meanings:
        for holder in dict.fromkeys((doer, reading.speaker)):
            if predicates := reading.held_as(holder, value):
                return [(holder, predicate, value) for predicate in predicates]
    is_own = phrase.determiner in ("my", "our") or (named.form == "name" and not phrase.determiner)
    usual = [p for kind, p in _USUAL.items() if kind in reading.referents.kinds(named)]
    return [(reading.speaker, predicate, named) for predicate in usual[:1] if is_own]


def _sorts_for(reading: Reading, predicate: str) -> set[str]:
    """Goodbye ends the having of a thing, but not a marriage or a friendship."""
    kind = reading.triggers.object_of(predicate)
    if predicate == "has_partner":
        return {"partners", "anything"}
    if kind == "person":
        return set()
    if kind == "place":
        return {"places"}
    return {"anything", "places", "pets" if kind == "pet" else "things"}


def _is_figurative(assertion: object, reading: Reading, value: Mention) -> bool:
    if isinstance(assertion, FactAssertion):
        is_same = assertion.object is not None and assertion.object.name == value.name
        return is_same and assertion.phase != "ends" and assertion.start == reading.span[0]
    return isinstance(assertion, EventAssertion) and assertion.head == "goodbye"


@cache
def _pattern(sort: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(data('partings')[sort])})\b", re.IGNORECASE)
