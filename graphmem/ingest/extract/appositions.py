"""Patterns around a name: "my sister Noor", "a beagle called Otto", "my first day at Acme"."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphmem.ingest.extract.lexicon import cue, kinds, lemmas, listed
from graphmem.ingest.extract.syntax import extent, overlap
from graphmem.language.frames import Frame, Span
from graphmem.model.ontology import Ontology

if TYPE_CHECKING:
    from spacy.tokens import Doc

_WORD = r"(?!I\b)[A-ZÀ-Þ][\w-]*(?:['’][A-Z]\w+)?"
_NAME = rf"\b(?:(?:Dr|Mr|Mrs|Ms|Prof)\. )?{_WORD}(?: {_WORD}){{0,2}}"
_OWNER = rf"\b(?P<owner>(?i:my|our|his|her|their)|(?:(?i:my) [a-z]+|{_NAME})(?=['’]s))(?:['’]s)?"
_NOUN = r"(?P<noun>(?:[a-z][\w-]* ){0,2}?(?:[a-z][\w-]*|GP))"
_RELATIONS = [
    re.compile(pattern)
    for pattern in (
        rf"{_OWNER} {_NOUN}(?:, | \(| | (?:is )?(?:called|named) |['’]s name is )(?P<name>{_NAME})",
        rf"(?P<name>{_NAME})(?:, | \(){_OWNER} {_NOUN}(?=[,.)!]|$)",
    )
]
AFFILIATION = re.compile(
    rf"(?<=[a-z]),? of the (?P<body>{_NAME}(?: department)?)(?:,|(?= became| is| was|\.))"
)
_AFFILIATED = re.compile(rf"(?P<name>{_NAME}){AFFILIATION.pattern}")
APPOSED = re.compile(rf"(?: (?:called|named) |, (?={_NAME}(?:[,.!]|$)))(?P<name>{_NAME})")
_WORKING_DAY = re.compile(
    rf"(?:{_OWNER} )?\b(?i:(?:first|(?P<last>last|final)) (?:day|shift)|day one) "
    rf"at (?P<name>{_NAME})"
)
_HOME = re.compile(
    rf"(?:^|, |\bmy )[Hh]ome (?:for me |now )?(?:is|has been) (?:in )?(?P<name>{_NAME})|"
    rf"(?P<first>{_NAME}) (?:is|has been) (?:my |our )?home(?= (?:now|since|for)|[.,!])"
)
_DEATH = re.compile(rf"(?P<name>{_NAME}),? (?:has )?(?:died|passed away|was put (?:down|to sleep))")
_CALLED = (
    r"(?:called|named|calling|(?<=he )goes by|by the name of|name is|name['’]s) "
    rf"(?:him |her |it )?(?P<name>{_NAME})"
)
_CHRISTENED = re.compile(
    rf"(?:(?P<pronoun>\b(?i:he|she|his|her|it|its))\b[\w'’]* (?:is )?)?{_CALLED}"
)
_NICKNAME = re.compile(
    rf"(?P<subject>{_NAME}|\bI),? \(?(?:(?:who |but )?(?:goes|go) by|aka|a\.k\.a\.|"
    rf"(?:also |better )?known as|\w+(?: all)? calls? (?:him|her|me)) (?P<name>{_NAME})|"
    rf"(?P<called>{_NAME})(?:, | \()(?P<short>{_NAME}) (?:to (?:all|us|every|his|her)|for short)"
)


def relation_kind(noun: str, ontology: Ontology) -> str:
    """The kind of frame for someone's `noun`, or nothing where that is no person or pet."""
    found = kinds(noun, ontology)
    if "pet" in found:
        return "has_pet"
    if "person" not in found:
        return ""
    is_single = found & {"job", "partner", "boss", "manager", "supervisor", "landlord", "landlady"}
    return "role" if is_single and "follower" not in found else "relative"


def apposition_frames(sentence: "Doc", ontology: Ontology) -> Iterator[Frame]:
    text, offset = sentence.text, extent(sentence)[0]

    def at(found: re.Match[str], group: str) -> Span:
        return offset + found.start(group), offset + found.end(group)

    named: list[Span] = []
    for found in (each for pattern in _RELATIONS for each in pattern.finditer(text)):
        *modifiers, _ = found["noun"].split()
        kind, name = relation_kind(found["noun"], ontology), at(found, "name")
        is_phrase = all(lemmas(w).keys() & {"NOUN", "ADJ"} or not lemmas(w) for w in modifiers)
        is_date = any(overlap(name, date) for date in sentence.user_data["dates"])
        is_opener = not found.start("name") and lemmas(found["name"]).keys() & {"ADV", "VERB"}
        is_linked = listed("function_words") & {*modifiers, found["name"].lower()}
        if kind and is_phrase and not (is_date or is_opener or is_linked):
            named.append(name)
            phase = "held" if listed("former") & {*modifiers} else "holds"
            yield Frame(at(found, "owner"), kind, name, at(found, "noun"), phase, confidence=0.9)  # type: ignore[arg-type]
    for found in _WORKING_DAY.finditer(text):
        phase = "ends" if found["last"] else "begins"
        whose = at(found, "owner") if found["owner"] else "speaker"
        yield Frame(whose, "works_at", at(found, "name"), phase=phase, confidence=0.7)  # type: ignore[arg-type]
    for found in _HOME.finditer(text):
        phase = "begins" if cue("change").search(text) else "holds"
        home = at(found, "name" if found["name"] else "first")
        if found["name"] or "place" in kinds(found["first"], ontology):  # not "Ila is home"
            yield Frame("speaker", "lives_in", home, phase=phase, confidence=0.75)  # type: ignore[arg-type]
    for found in _DEATH.finditer(text):
        yield Frame("speaker", "unknown", at(found, "name"), phase="ends", confidence=0.6)
    for found in _AFFILIATED.finditer(text):
        if " " in found["name"] and not lemmas(
            found["name"].split()[-1]
        ):  # not "Head of the Union"
            yield Frame(at(found, "name"), "member_of", at(found, "body"), confidence=0.7)
    for found in _NICKNAME.finditer(text):
        subject, alias = ("subject", "name") if found["name"] else ("called", "short")
        named.append(at(found, alias))
        yield Frame(at(found, subject), "alias", at(found, alias), confidence=0.9)
    for found in _CHRISTENED.finditer(text):
        if not any(overlap(at(found, "name"), name) for name in named):
            # What bears the name is the pet or child that was just spoken of.
            yield Frame("earlier", "christening", at(found, "name"), confidence=0.8)
