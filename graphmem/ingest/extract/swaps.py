"""One thing put in the place of another: "swapped the Pixel for an iPhone"."""

from typing import Any, NamedTuple

from graphmem.ingest.extract.attributes import changed_setting
from graphmem.ingest.extract.copulas import role_predicate
from graphmem.ingest.extract.fitting import as_object
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.states import state
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.model.assertion import Mention

_SWAPPED_KINDS = {
    "car": "drives", "phone": "uses_phone", "computer": "uses_computer", "diet": "follows_diet",
    "medication": "takes_medication", "service": "subscribes_to", "hobby": "has_hobby",
    "group": "member_of", "job": "works_as", "school": "studies_at", "vehicle": "owns",
    "bank": "banks_with", "carrier": "has_carrier",
}  # fmt: skip
_ACCOUNTS = ("banks_with", "has_carrier", "has_insurer", "has_internet_provider", "member_of")
_DROPPING = ("ditch", "drop", "dump", "leave", "retire")


class _Sides(NamedTuple):
    subject: Mention
    what: Phrase | None  # the verb's object: the old value, or the role that changes hands
    old: Mention | None
    new: Mention


def swap(reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]) -> bool:
    """ "Swapped the Pixel for an iPhone", "switched banks to Monzo", "went from X to Y"."""
    sides = _sides(reading, clause, subjects[0])
    if sides is None:
        return False
    subject, what, old, new = sides
    predicate = _predicate(reading, clause, sides)
    if predicate is None:
        is_setting = what is not None and what.determiner in ("my", "our") and bool(what.core)
        if what and is_setting and new.form == "name" and clause.lemma not in ("go", "move"):
            return changed_setting(reading, what, new, clause, told)
        predicate = _guessed(reading, clause, sides)
    if predicate is None or (clause.lemma == "move" and predicate not in _ACCOUNTS):
        return False
    if predicate == "follows_diet" and new.noun == "diet":
        new = Mention(name=new.name.removesuffix(" diet"), form="thing", noun=new.name.split()[0])
    if clause.lemma == "move" and not clause.first("from"):
        old = None
    if predicate == "member_of" and old is None and what and what.head.lemma == "membership":
        clubs = [
            f.object
            for f in reading.known_facts
            if (f.subject, f.predicate) == (subject, predicate)
        ]
        old = clubs[0] if len(clubs) == 1 else None
    previous = as_object(reading, predicate, subject, old) if old else None
    new = as_object(reading, predicate, subject, new)
    for each in (predicate, "owns") if predicate in ("drives", "uses_phone") else (predicate,):
        state(reading, subject, each, new, phase="begins", previous=previous, **told)
    return True


def _sides(reading: Reading, clause: Clause, subject: Mention) -> _Sides | None:
    what, source = clause.first("object"), clause.first("from")
    is_going = (clause.lemma == "go" and source) or (clause.lemma == "move" and what)
    phrase = clause.first("to", "for", "with")
    if not (phrase and (is_going or clause.lemma in listed("switch_verbs"))):
        return None
    if phrase.head.lemma in listed("job_nouns") | listed("home_nouns"):
        phrase = clause.first("at", "in") or phrase  # "swapped Acme for a job at Globex"
    new = reading.referents.of(phrase)
    old = reading.referents.of(left) if (left := source or what) else None
    if (
        new is None
        or new.form == "value"
        or (subject.form != "speaker" and subject.type != "person")
    ):
        return None
    if clause.lemma in _DROPPING:
        is_named = old is not None and old.form == new.form == "name"
        return (
            _Sides(subject, what, old, new) if is_named and phrase is clause.first("for") else None
        )
    is_device = old is not None and bool(reading.referents.kinds(old) & {"vehicle", "device"})
    is_account = old is not None and (old.form, new.form) == ("thing", "name") and not is_device
    if what and not (what.name or source) and (is_account or _role(reading, what)):
        old = None  # it names what was changed, and not the old value
    return _Sides(subject, what, old, new)


def _role(reading: Reading, what: Phrase) -> str | None:
    predicate = role_predicate(reading, what)
    return predicate if predicate and reading.triggers.ontology.is_single(predicate) else None


def _predicate(reading: Reading, clause: Clause, sides: _Sides) -> str | None:
    """By the role that is named, by what the old one was held as, or by the kind of either."""
    subject, what, old, new = sides
    held = next(iter(reading.held_as(subject, old)), None) if old else None
    if what and what.core and what.head.lemma == "membership" and new.form == "name":
        return "member_of"
    if old and clause.lemma == "leave":
        return held or ("lives_in" if "place" in (old.type, new.type) else "works_at")
    role = _role(reading, what) if what else None
    if role == "works_as" and "job" not in reading.referents.kinds(new):
        return "works_at"
    kinds = reading.referents.kinds(new) | (reading.referents.kinds(old) if old else frozenset())
    is_move = new.type == "place" and clause.lemma in ("swap", "trade", "exchange")
    home = "lives_in" if is_move and not kinds & {"vehicle", "device"} else None
    kinds -= {"hobby"} if new.form == "name" else set()
    by_kind = next((name for kind, name in _SWAPPED_KINDS.items() if kind in kinds), None)
    return role or held or home or by_kind


def _guessed(reading: Reading, clause: Clause, sides: _Sides) -> str | None:
    """With no kind to go by: the one thing that is known to be held, or else a plain "uses"."""
    is_vague = clause.lemma in ("transfer", "change") and not clause.first("from")
    if is_vague or clause.lemma in ("go", "move"):
        return None
    held = {
        fact.predicate for fact in reading.known_facts if fact.subject.name == sides.subject.name
    }
    accounts = held.intersection(_ACCOUNTS) - {"member_of"}
    if sides.old is None and sides.new.form == "name" and len(accounts) == 1:
        return accounts.pop()
    if sides.old is None and sides.new.type == "organization" and "works_at" in held:
        return "works_at"
    devices = held & {"drives", "uses_phone", "uses_computer"}
    if sides.old is None and clause.lemma == "upgrade" and len(devices) == 1:
        return devices.pop()
    return "uses"


def rehoused(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "We moved Dad into Totara House"."""
    who, where = (
        reading.referents.of(p) if p else None
        for p in (clause.first("object"), clause.first("into", "to"))
    )
    if clause.lemma not in ("move", "transfer", "post", "relocate") or not (
        who and where and who.type == "person" and where.form == "name"
    ):
        return False
    known = {fact.predicate for fact in reading.known_facts if fact.subject.name == who.name}
    is_pupil = "school" in reading.referents.kinds(where) or known == {"studies_at"}
    state(reading, who, "studies_at" if is_pupil else "lives_in", where, phase="begins", **told)
    return True
