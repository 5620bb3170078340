"""One thing put in the place of another: "swapped the Pixel for an iPhone"."""

from typing import Any

from graphmem.ingest.extract.attributes import changed_setting
from graphmem.ingest.extract.copulas import role_predicate
from graphmem.ingest.extract.fitting import as_object
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.states import state
from graphmem.ingest.extract.syntax import Clause
from graphmem.model.assertion import Mention

_SWAPPED_KINDS = {
    "car": "drives", "phone": "uses_phone", "computer": "uses_computer", "diet": "follows_diet",
    "medication": "takes_medication", "service": "subscribes_to", "hobby": "has_hobby",
    "group": "member_of", "job": "works_as", "school": "studies_at", "vehicle": "owns",
    "bank": "banks_with", "carrier": "has_carrier",
}  # fmt: skip


def swap(reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]) -> bool:
    """ "Swapped the Pixel for an iPhone", "switched banks to Monzo", "went from X to Y"."""
    is_going = clause.lemma == "go" and bool(clause.first("from"))
    new_phrase = clause.first("to", "for", "with")
    is_going = is_going or (clause.lemma == "move" and bool(clause.first("object")))
    if (clause.lemma not in listed("switch_verbs") and not is_going) or new_phrase is None:
        return False
    if new_phrase.head.lemma in listed("job_nouns") and (employer := clause.first("at")):
        new_phrase = employer  # "swapped Acme for a job at Globex"
    subject, new = subjects[0], reading.referents.of(new_phrase)
    what, source = clause.first("object"), clause.first("from")
    old = reading.referents.of(source or what) if source or what else None  # type: ignore[arg-type]
    if (
        new is None
        or new.form == "value"
        or not (subject.form == "speaker" or subject.type == "person")
    ):
        return False
    if what and what.core and what.head.lemma == "membership" and new.form == "name":
        clubs = [
            f.object
            for f in reading.known_facts
            if f.predicate == "member_of" and f.subject == subject
        ]
        club = old if source else clubs[0] if len(clubs) == 1 else None
        state(reading, subject, "member_of", new, phase="begins", previous=club, **told)
        return True
    if clause.lemma in ("ditch", "drop", "dump", "leave", "retire"):
        if not (old and old.form == new.form == "name" and new_phrase is clause.first("for")):
            return False
        if clause.lemma == "leave":
            guess = "lives_in" if "place" in (old.type, new.type) else "works_at"
            left = next(iter(reading.held_as(subject, old)), guess)
            state(
                reading,
                subject,
                left,
                new,
                phase="begins",
                previous=as_object(reading, left, subject, old),
                **told,
            )
            return True
    predicate = role_predicate(reading, what) if what else None
    predicate = predicate if predicate and reading.triggers.ontology.is_single(predicate) else None
    is_account = (
        old
        and old.form == "thing"
        and new.form == "name"
        and not reading.referents.kinds(old) & {"vehicle", "device"}
    )
    if (predicate or is_account) and what and not what.name and not source:
        old = None
    if predicate == "works_as" and "job" not in reading.referents.kinds(new):
        predicate = "works_at"
    kinds = reading.referents.kinds(new) | (reading.referents.kinds(old) if old else frozenset())
    predicate = predicate or next(iter(reading.held_as(subject, old)), None) if old else predicate
    predicate = predicate or (
        "lives_in"
        if new.type == "place"
        and clause.lemma in ("swap", "trade", "exchange")
        and not kinds & {"vehicle", "device"}
        else None
    )
    predicate = predicate or next((p for kind, p in _SWAPPED_KINDS.items() if kind in kinds), None)
    if (
        predicate is None
        and what
        and what.determiner in ("my", "our")
        and what.core
        and new.form == "name"
        and not is_going
    ):
        return changed_setting(reading, what, new, clause, told)
    if predicate is None and (is_going or (clause.lemma in ("transfer", "change") and not source)):
        return False
    if predicate is None and old is None and new.type == "organization":
        jobs = (f for f in reading.known_facts if f.subject.name == subject.name)
        predicate = next((f.predicate for f in jobs if f.predicate == "works_at"), None)
    if predicate is None and old is None and clause.lemma == "upgrade" and new_phrase.determiner:
        devices = ("drives", "uses_phone", "uses_computer")
        held = {f.predicate for f in reading.known_facts if f.subject.name == subject.name}
        predicate = next((each for each in devices if held & set(devices) == {each}), None)
    predicate = predicate or "uses"
    if predicate == "follows_diet" and new.noun == "diet":
        new = Mention(name=new.name.removesuffix(" diet"), form="thing", noun=new.name.split()[0])
    if clause.lemma == "move":
        if predicate not in ("banks_with", "has_carrier", "has_insurer", "has_internet_provider"):
            return False
        old = old if source else None
    for each in (predicate, "owns") if predicate in ("drives", "uses_phone") else (predicate,):
        previous = as_object(reading, predicate, subject, old) if old else None
        state(
            reading,
            subject,
            each,
            as_object(reading, predicate, subject, new),
            phase="begins",
            previous=previous,
            **told,
        )
    return True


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
