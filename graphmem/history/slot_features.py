"""What speaks for and against a claim's being about a slot. training/fit_slots.py weighs it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from graphmem.history.names import heads, initials
from graphmem.language.inflection import lemmas
from graphmem.language.terms import stem, terms
from graphmem.model.assertion import Mention
from graphmem.model.claim import Claim, slot_key
from graphmem.model.graph import OWNER_ID
from graphmem.model.ontology import Ontology, default_ontology
from graphmem.resources import Features

_SORTS = {"price": "amount", "count": "amount", "dose": "amount", "owner": "role"}


@lru_cache(maxsize=20_000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text.replace("_", " ")))


@dataclass
class Told:
    """A claim, as it is compared with others."""

    claim: Claim
    subject: str
    kind: str
    subject_words: frozenset[str]
    slot_words: frozenset[str]  # none where the words did not name the slot
    senses: list[str]
    quoted: frozenset[str]

    @classmethod
    def of(cls, claim: Claim) -> "Told":
        said = claim.fact
        name = "" if said.subject.form == "speaker" else said.subject.name
        is_named = claim.is_typed or not said.implied
        return cls(
            claim,
            claim.spoken("subject"),
            "typed" if claim.is_typed else said.slot or said.predicate,
            _terms(name),
            _terms(_noun(said.predicate) * is_named),
            [stem(sense) for sense in said.senses],
            _terms(claim.evidence.quote),
        )

    @property
    def is_personal(self) -> bool:
        return self.kind != "uses" and self.kind in default_ontology().predicates

    @property
    def sort(self) -> str:
        return "personal" if self.is_personal else self.kind

    @property
    def who(self) -> str:
        """How its subject was given."""
        said = self.claim.fact
        form = said.subject.form if said.subject.form in ("speaker", "name") else "thing"
        return f"{said.subject_is} {'noun' if self.is_vague else form}"

    @property
    def is_vague(self) -> bool:
        """Whether its subject is one common noun: "the team", "production"."""
        subject = self.claim.fact.subject
        is_common = subject.name.islower() and bool(lemmas(subject.name))
        return is_common and subject.form != "speaker" and subject.type not in ("person", "animal")

    def replaces_another(self, slot: "Slot") -> bool:
        """Whether it names the value that it replaces, and the slot never held that."""
        return self._is_new_to(slot, "previous", self.claim.fact.previous)

    def ends_another(self, slot: "Slot") -> bool:
        said = self.claim.fact
        return said.phase == "ends" and self._is_new_to(slot, "object", said.object)

    def _is_new_to(self, slot: "Slot", part: str, value: Mention | None) -> bool:
        if value is None or value.number is not None or self.claim.spoken(part) in slot.values:
            return False
        return not any(_terms(value.name) & each.quoted for each in slot.told)

    def may_be_about(self, slot: "Slot") -> bool:
        """Whether it may be about the slot's subject, though its words give another."""
        said = self.claim.fact
        if slot.subject == self.claim.spoken("object"):
            return False
        if said.subject_is != "named":
            return True
        if said.subject.form == "speaker" or (self.is_personal and said.subject.type == "person"):
            return False
        own, other = self.subject_words, slot.subject_words
        is_longer = bool(own and other) and (own < other or other < own)
        is_post = self.subject in slot.values and self.kind in ("role", "owner")  # "Ila's job"
        has_held = is_post or self.claim.spoken("previous") in slot.values
        return self.is_vague or has_held or (is_longer and not any(map(str.isdigit, own ^ other)))


@dataclass
class Slot:
    subject: str
    predicate: str
    told: list[Told]  # the latest first
    subject_words: frozenset[str]
    age: int  # in messages that made a claim

    @property
    def key(self) -> str:
        return slot_key(self.subject, self.predicate)

    @cached_property
    def values(self) -> set[str]:
        return {each.claim.spoken("object") for each in self.told} - {""}

    @cached_property
    def latest(self) -> Claim:
        claims = [each.claim for each in self.told]
        return next(
            (c for c in claims if c.fact.object and c.fact.modality == "asserted"), claims[0]
        )


def doubt_features(told: Told) -> Features:
    """For its being no fact at all."""
    said = told.claim.fact
    doubt = math.log((1.01 - said.confidence) / (said.confidence + 0.01))
    marks = [told.sort, told.who, said.modality, _form(said.object)]
    marks += ["no senses"] * (not said.senses)
    return {"doubt": 1.0, "doubt:odds": doubt} | {f"doubt:{mark}": 1.0 for mark in marks}


def opening_features(told: Told, slots: Sequence[Slot], *, is_own: bool) -> Features:
    said, option = told.claim.fact, "opens" if is_own else "opens elsewhere"
    marks = [told.who, told.sort, said.phase, "implied" if said.implied else "named"]
    marks += ["replaces"] * bool(said.previous) + ["corrects"] * said.corrects
    if is_own:
        is_known = any(slot.subject == told.subject for slot in slots)
        marks.append(f"{told.who}:{'known' if is_known else 'new' if slots else 'first'}")
        marks.append(f"{told.who}:{'personal' if told.is_personal else 'general'}")
    return {option: 1.0} | {f"{option}:{mark}": 1.0 for mark in marks}


def subject_features(told: Told, slot: Slot) -> Features:
    """For its being about the slot's subject."""
    if slot.subject == told.subject:
        return {f"same subject:{told.who}": 1.0}
    marks = [_age(slot)]
    marks += ["owner"] * (slot.subject == OWNER_ID)
    marks += ["shares a word"] * bool(told.subject_words & slot.subject_words)
    marks += ["mentioned"] * bool(told.quoted & slot.subject_words - told.subject_words)
    marks += ["a value"] * (told.subject in slot.values)
    marks += ["spoken of"] * any(told.subject_words & each.quoted for each in slot.told)
    is_someone = slot.latest.fact.subject.type == "person" and slot.subject != OWNER_ID
    marks.append(f"{'personal' if told.is_personal else 'general'}:{is_someone}")
    return {
        f"other subject:{told.who}": 1.0,
        **{f"subject:{mark}": 1.0 for mark in marks},
        **{f"subject:{mark}:{told.claim.fact.subject_is == 'named'}": 1.0 for mark in marks},
    }


def joining_features(told: Told, slot: Slot, name: str, ontology: Ontology) -> Features:
    said = told.claim.fact
    naming = _naming(told, slot, name, ontology)
    is_own = slot.subject == told.subject
    kinds = {each.kind for each in slot.told}
    kind = told.kind if told.kind in kinds else slot.told[0].kind
    is_akin = _SORTS.get(kind, kind) == _SORTS.get(told.kind, told.kind)
    kinship = "same" if kind == told.kind else "akin" if is_akin else "other"
    marks = [
        f"name:{naming}",
        f"name:{naming}:{is_own}",
        f"name:{naming}:{kinship}",
        f"kind:{kinship}",
        f"kinds:{'+'.join(sorted((told.kind, kind)))}",
        f"joins:{said.phase}:{naming == 'same'}",
        f"joins:{_age(slot)}",
        f"joins:{_age(slot)}:{is_own}",
        *(f"value:{mark}" for mark in _value_marks(told.claim, slot)),
        *_meaning_marks(told, slot),
    ]
    marks += ["joins:corrects"] * said.corrects
    marks += ["joins:same sentence"] * (slot.told[0].claim.evidence == told.claim.evidence)
    marks += ["joins:its own"] * (is_own and slot.predicate == name)
    marks += ["joins:no state"] * (slot.latest.fact.modality != "asserted")
    shared = told.quoted & {word for each in slot.told for word in each.quoted} - slot.subject_words
    features = {"joins": 1.0, "shared words": math.log1p(len(shared))}
    features["joins:doubtful slot"] = 1 - max(each.claim.fact.confidence for each in slot.told)
    return features | dict.fromkeys(marks, 1.0) | subject_features(told, slot)


def is_another_slot(told: Told, slot: Slot, name: str, ontology: Ontology) -> bool:
    """Whether both are named, and nothing ties the names: a "deposit" is no "retainer"."""
    values = {told.claim.spoken("previous"), told.claim.spoken("object")}
    return (
        _naming(told, slot, name, ontology) == "named and named"
        and _meaning_marks(told, slot) == ["senses:0 shared"]
        and not values & slot.values
    )


def _naming(told: Told, slot: Slot, name: str, ontology: Ontology) -> str:
    """How the two names of a slot compare."""
    named = {word for each in slot.told for word in each.slot_words}
    if name == slot.predicate:
        return "same" if told.slot_words else "same kind"
    known = ontology.describe
    if (
        any(_is_alike(name, each.claim.fact.predicate) for each in slot.told)
        or _is_alike(slot.predicate, name)
        or _noun(name) in known(slot.predicate).nouns
        or _noun(slot.predicate) in known(name).nouns
    ):
        return "alike"
    if told.slot_words & named:
        return "overlaps"
    return f"{'named' if told.slot_words else 'unnamed'} and {'named' if named else 'unnamed'}"


def _meaning_marks(told: Told, slot: Slot) -> list[str]:
    """What the tagger took each slot to be, and what the sentences around them say."""
    named = {word for each in slot.told for word in each.slot_words}
    senses = {sense for each in slot.told for sense in each.senses}
    marks = ["slot is mentioned"] * bool(named & told.quoted - told.slot_words)
    marks += ["words were said"] * any(told.slot_words & e.quoted - e.slot_words for e in slot.told)
    marks += ["sense is its name"] * bool(named & {*told.senses} or senses & told.slot_words)
    marks += ["name in subject"] * bool(
        named & told.subject_words or told.slot_words & slot.subject_words
    )
    if told.senses and senses:
        marks.append(f"senses:{min(3, len(senses & {*told.senses}))} shared")
        marks += ["senses:first"] * any(each.senses[:1] == told.senses[:1] for each in slot.told)
        marks += ["senses:first among them"] * (told.senses[0] in senses)
    return marks


def _value_marks(claim: Claim, slot: Slot) -> list[str]:
    said, last = claim.fact, slot.latest
    new, old = said.object or said.previous, last.fact.object
    marks = ["+".join(sorted((_form(new), _form(old))))]
    for end in "object", "previous":
        value, phase = claim.spoken(end), "ends" if said.phase == "ends" else ""
        if value:
            seen = "seen" if value in slot.values else "unseen"
            marks.append(f"{end}:{'latest' if value == last.spoken('object') else seen}:{phase}")
    if new is None or old is None:
        return marks
    if new.number is not None and old.number is not None:
        low, high = sorted((abs(new.number), abs(old.number)))
        leap = sum(high > low * factor for factor in (1.3, 2, 4, 12))
        units = {stem(each.unit.casefold()) for each in (new, old)}
        unit = "same unit" if len(units) == 1 else "one unit" if "" in units else "two units"
        return [*marks, f"leap:{leap}", "no unit" if units == {""} else unit]
    held = {
        word for e in slot.told if e.claim.fact.object for word in _terms(e.claim.fact.object.name)
    }
    marks += ["shares a word"] * bool(_terms(new.name) & held)
    marks += ["replaces a word"] * bool(said.previous and _terms(said.previous.name) & held)
    marks += ["old one is mentioned"] * bool(_terms(claim.evidence.quote) & held - _terms(new.name))
    if "thing" not in (new.type, old.type):
        marks.append("same type" if new.type == old.type else "other type")
    return marks


def _form(value: Mention | None) -> str:
    if value is None:
        return "none"
    if value.form != "value":
        return "name" if value.form in ("name", "speaker") else "thing"
    return "date" if value.period else "code" if value.number is None else "number"


def _age(slot: Slot) -> str:
    return "typed" if slot.told[0].claim.is_typed else f"age {min(4, slot.age.bit_length())}"


def _noun(predicate: str) -> str:
    return predicate.removeprefix("has_").replace("_", " ")


@lru_cache(maxsize=20_000)
def _is_alike(new: str, old: str) -> bool:
    """ "exec sponsor" and "sponsor" are the "executive sponsor", and a "tier" is a "plan"."""
    synonyms, short, full = heads("slot_synonyms"), _noun(new), _noun(old)
    if synonyms.get(short, short) == synonyms.get(full, full) or short == initials(full):
        return True
    own, known = ([stem(synonyms.get(w, w)) for w in name.split()] for name in (short, full))
    if not (own and known and known[-1].startswith(own[-1])):
        return False
    return all(any(word.startswith(part) for word in known) for part in own)
