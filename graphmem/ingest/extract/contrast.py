"""The signs that a sentence corrects something, and the words that it offers and denies."""

import re
from functools import cache
from typing import Literal, NamedTuple

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mending import is_date
from graphmem.ingest.extract.syntax import Clause, Phrase

_ACTUALLY = re.compile(r"\b(?:actually|sorry|wait|in fact)\b", re.IGNORECASE)
_CONTRAST = re.compile(
    r"[\w,] not (?!sure|really|yet|too|so|that|very|just|only|to|a )\w", re.IGNORECASE
)
_BARE_RETRY = re.compile(r"(?:sorry|actually|wait|no wait|er+|i mean)\b[,.]? \S", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(r"\bforgot to (?:say|mention|tell|add)\b", re.IGNORECASE)
_CARRIERS = frozenset(("be", "mean", "make", "say", "type", "write", "read", "spell", "happen"))
_DENYING = frozenset(("not", "n't", "never", "instead", "rather"))


class Offer(NamedTuple):
    """A word that could be the right one, or the wrong one."""

    phrase: Phrase
    clause: Clause
    is_denied: bool
    is_bare: bool  # its clause does nothing but carry it: "it was Tuesday"
    is_contrast: bool  # it is denied in a way that needs no apology: "Tuesday, not Monday"

    @property
    def sort(self) -> Literal["date", "name", "number", "thing"]:
        if is_date(self.phrase):
            return "date"
        if any(word.tag == "CD" for word in self.phrase.words) and not self.phrase.name:
            return "number"
        return "name" if self.phrase.name else "thing"

    @property
    def states_anew(self) -> bool:
        """Whether it is part of a whole new statement about someone: "he's a radiographer"."""
        subjects = {subject.lower for subject in self.clause.subjects}
        return not self.is_bare and bool(subjects & {"he", "she"})

    def distance_to(self, other: "Offer") -> int:
        return abs(self.phrase.words[0].start - other.phrase.words[0].start)


def has_cue(sentence: str) -> bool:
    text = sentence.replace("’", "'")
    if _AFTERTHOUGHT.search(text):
        return False
    if len(text.split()) <= 5 and _BARE_RETRY.match(text):
        return True
    return bool(_cue().search(text) or (_ACTUALLY.search(text) and _CONTRAST.search(text)))


def offers_in(clauses: list[Clause]) -> list[Offer]:
    found = []
    is_change = any(
        {"now", "anymore", "no longer", "these days", "nowadays"} & set(clause.adverbs)
        or any(
            time in clause.lead and clause.verb and clause.verb.tag != "VBD"
            for time in clause.times
        )
        for clause in clauses
    )
    for clause in clauses:
        if clause.is_asked or _names_the_topic(clause):
            continue
        is_bare = _only_carries(clause)
        is_denied = any(phrase.lower in _DENYING for phrase in clause.lead) or _quotes_self(clause)
        is_contrast = is_denied and is_bare and not _quotes_self(clause)
        for phrase in clause.tail:
            if phrase.lower in _DENYING:
                is_denied, is_contrast = True, phrase.lower in ("not", "n't")
            elif phrase.lower == "about" and (clause.lemma == "say" or clause.first("quality")):
                break  # "I was wrong about her breed" gives the topic
            elif phrase.lower == "but":
                is_denied = False
            elif _is_candidate(phrase):
                denies = is_denied or phrase.determiner == "no"
                found.append(Offer(phrase, clause, denies, is_bare, is_contrast and not is_change))
                is_denied = is_denied and not is_contrast
    return found


@cache
def _cue() -> re.Pattern[str]:
    return re.compile("|".join(sorted(listed("correction_cues"))), re.IGNORECASE)


def _names_the_topic(clause: Clause) -> bool:
    """ "Correction on the dentist" says what is corrected, and not to what."""
    links = (p for p in clause.tail if p.kind != "time")
    return clause.verb is None and any(p.lower in ("on", "about", "re", "regarding") for p in links)


def _only_carries(clause: Clause) -> bool:
    if clause.verb is None:  # but not the tail of "she lives in Penrith, in Cumbria"
        is_tail = (
            clause.previous is not None
            and clause.previous.verb is not None
            and bool(clause.previous.slots)
        )
        return not (is_tail and clause.tail[0].kind == "preposition")
    is_dummy = all(
        said.is_pronoun
        or said.determiner == "the"
        or said.head.lemma in ("name", "surname", "date", "day", "number")
        for said in clause.subjects
    )
    is_placed = clause.first("in", "at", "from") or any(p.is_name for p in clause.all("object"))
    is_personal = clause.lemma == "be" and not is_placed
    is_personal = is_personal and any(s.lower in ("he", "she", "i", "we") for s in clause.subjects)
    is_deed = clause.lemma in ("make", "write", "read") and not _quotes_self(clause)
    is_deed = is_deed and bool(clause.subjects) and not clause.auxiliaries
    return clause.lemma in _CARRIERS and is_dummy and not (is_personal or is_deed)


def _quotes_self(clause: Clause) -> bool:
    """ "I said Tuesday", of the slip."""
    is_own = all(said.lower == "i" for said in clause.subjects)
    is_plain = is_own and not (clause.governor or clause.auxiliaries)
    return is_plain and clause.lemma in ("say", "type", "write", "put") and len(clause.tail) < 3


def _is_candidate(phrase: Phrase) -> bool:
    if phrase.kind not in ("noun", "time", "adjective") or phrase.is_pronoun:
        return False
    if phrase.core and not phrase.name and phrase.head.lemma in ("way", "thing", "point", "moment"):
        return False  # "by the way"
    if any(word.lower == "wrong" for word in phrase.words):
        return False
    return not _cue().search(phrase.text) and phrase.head.lower not in listed("apologies")
