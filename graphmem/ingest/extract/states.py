"""Facts from verbs: states, and their beginnings and ends."""

import re
from dataclasses import replace
from typing import Any

from graphmem.ingest.extract.fitting import as_object, fitting
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.phases import phase_and_time
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause, Phrase, Slot, spelled
from graphmem.ingest.extract.triggers import Trigger
from graphmem.model.assertion import FactAssertion, Mention

_SIDE_JOB = re.compile(
    r"\b(?:(?:second|side|extra|weekend|evening) (?:job|gig)|on the side|moonlight\w*|"
    r"(?:I|now|I'm|I've) also|on top of|in addition to|alongside|still (?:at|doing|working))\b",
    re.IGNORECASE,
)


def triggered_facts(reading: Reading, clause: Clause, mood: Mood, subject: Mention) -> bool:
    """Facts under the ontology's predicates. Gives whether the clause had any."""
    found: list[tuple[Trigger, Mention]] = []
    if any(
        word.lower in listed("borrowed") for phrase in clause.tail for word in phrase.words
    ) and clause.lemma in ("get", "drive", "have", "pick", "use", "be"):
        return False
    if (
        clause.is_passive
        and clause.lemma == "own"
        and (by := clause.first("by"))
        and (owner := reading.referents.of(by))
    ):
        reading.fact(owner, "owns", subject, modality=mood.modality)
        return True
    for slot in clause.slots:
        if (
            slot.role in ("instead", "not", "extra")
            or slot.phrase.days
            or _is_stray(clause, slot)
            or (value := _value(reading, clause, slot)) is None
        ):
            continue
        for trigger in fitting(reading, clause, slot, value):
            if (
                trigger.predicate == "lives_in"
                and subject.owner
                and subject.noun in listed("premises")
            ):
                trigger = replace(trigger, predicate="based_in")
            is_taken = any(
                t.predicate == trigger.predicate and t.phase == trigger.phase for t, _ in found
            )
            if _suits_subject(trigger, subject) and (slot.joined or not is_taken):
                found.append((trigger, value))
    found = _one_of_each(reading, clause, found) or _place_beyond(reading, clause)
    timing = reading.timing(clause, mood)
    stated = False
    for trigger, value in found:
        begun = any(t.predicate == trigger.predicate and t.phase == "begins" for t, _ in found)
        is_idle = (
            mood.modality in ("wished", "hypothetical")
            and value.form != "name"
            and len(reading.referents.kinds(value)) < 3
        )
        if (trigger.phase == "ends" and begun) or (
            is_idle and trigger.predicate in ("owns", "has_hobby", "works_on")
        ):
            continue
        if (told := phase_and_time(reading, clause, mood, timing, trigger)) is None:
            continue
        left = [
            v for t, v in found if t.predicate == trigger.predicate and t.phase == "ends" and begun
        ]
        previous = next(iter(left), None) or _replaced(reading, clause, trigger)
        if previous:
            told["previous"] = as_object(reading, trigger.predicate, subject, previous)
        state(reading, subject, trigger.predicate, value, **told)
        if (trigger.predicate, told["phase"], value.form) == ("owns", "begins", "name") and len(
            found
        ) == 1:
            _take_over(reading, subject, value, told)
        stated = True
    return stated


def _is_stray(clause: Clause, slot: Slot) -> bool:
    """The heading of a list, or the start of another clause: "a Brompton and the pedal sticks"."""
    first, own = clause.slots[0].phrase, slot.phrase
    if own is first and own.words[0].tag == "CD" and any(s.joined for s in clause.slots):
        return own.head.tag == "NNS" and clause.tail[clause.tail.index(own) + 1].kind == "comma"
    is_unlike = first.determiner != "the" or bool(first.name)
    return slot.joined and own.determiner == "the" and not own.name and is_unlike


def _take_over(reading: Reading, subject: Mention, bought: Mention, told: dict[str, Any]) -> None:
    """ "Sold the Clio and bought a Leaf": what is bought in place of a car is a car."""
    for fact in list(reading.assertions):
        if (
            isinstance(fact, FactAssertion)
            and fact.phase == "ends"
            and fact.predicate in ("drives", "uses_phone")
        ) and not reading.referents.kinds(bought) & {"vehicle", "device"}:
            state(reading, subject, fact.predicate, bought, **told)


def state(reading: Reading, subject: Mention, predicate: str, value: Mention, **told: Any) -> None:
    if (
        subject.form == "name"
        and predicate != "based_in"
        and subject.type not in ("person", "animal")
    ) and predicate in listed("personal_predicates"):
        person = subject.model_copy(update={"type": "person"})
        reading.referents.rename(subject, person)
        subject = person
    if value.form == "thing" and (value.noun in ("hobby", "pastime") or value.name == "sport"):
        return  # "it's my big hobby" does not say which
    if predicate == "works_at" and told.get("phase", "holds") in ("holds", "begins"):
        predicate = "also_works_at" if _is_side_job(reading, subject) else predicate
    if value == reading.speaker and predicate == "has_partner":
        subject, value = value, subject
    reading.fact(subject, predicate, as_object(reading, predicate, subject, value), **told)
    opposite = {"likes": "dislikes", "dislikes": "likes"}.get(predicate)
    is_present = told.get("modality", "asserted") == "asserted" and told.get("phase") in (
        "holds",
        "begins",
    )
    is_known = any(
        f.predicate == opposite and f.object and f.object.name == value.name
        for f in reading.known_facts
    )
    if opposite and is_present and (is_known or predicate == "dislikes"):
        reading.fact(subject, opposite, value, modality="negated")


def _is_side_job(reading: Reading, subject: Mention) -> bool:
    is_own = subject == reading.speaker and not any(f.phase == "ends" for f in reading.facts)
    has_one = any(f.predicate == "works_at" and f.subject == subject for f in reading.known_facts)
    return is_own and has_one and _SIDE_JOB.search(reading.message.content) is not None


def _value(reading: Reading, clause: Clause, slot: Slot) -> Mention | None:
    value = reading.referents.of(slot.phrase)
    phrase = slot.phrase
    if (
        value
        and phrase.head.is_lower_case
        and phrase.lower.startswith("new ")
        and slot.role in ("in", "to")
    ):
        return value.model_copy(update={"name": phrase.text.title()})  # "new haven"
    if (
        value
        and value.noun in ("board", "committee", "team", "staff")
        and (body := clause.first("of", "at"))
        and body.is_name
    ):
        return Mention(name=spelled(body.name), form="name", noun=value.noun, type="organization")
    if value and slot.role in ("as", "to"):
        return job_title(clause, phrase, value)
    if value and value.noun in ("membership", "subscription", "diet") and " " in value.name:
        name = value.name.rpartition(" ")[0]  # "my Ironworks gym membership" stands for the gym
        is_name = slot.phrase.head.is_name or any(word.is_name for word in slot.phrase.core[:1])
        noun = {"membership": "club", "subscription": "service"}.get(value.noun, name.split()[-1])
        if value.noun in ("membership", "subscription") or clause.lemma in (
            "start",
            "begin",
            "follow",
            "be",
            "take",
        ):
            return Mention(
                name=name,
                form="name" if is_name else "thing",
                noun=noun
                if is_name or (" " not in name and noun == "service")
                else name.split()[-1],
            )
    return value


def job_title(clause: Clause, phrase: Phrase, value: Mention) -> Mention:
    """With what it is in charge of: "head of product"."""
    if phrase not in clause.tail or phrase.head.lemma not in (
        "head",
        "director",
        "vp",
        "chief",
        "professor",
    ):
        return value
    rest = clause.tail[clause.tail.index(phrase) + 1 :]
    if len(rest) < 2 or rest[0].lower != "of":
        return value
    return value.model_copy(update={"name": f"{value.name} of {rest[1].text}", "noun": "director"})


def _suits_subject(trigger: Trigger, subject: Mention) -> bool:
    is_being = subject.form in ("speaker", "role") or subject.type in ("person", "animal")
    if trigger.text in ("be based in", "be located in"):
        is_person = is_being and (
            subject.form != "name" or bool(subject.noun) or " " not in subject.name
        )
        return is_person != (trigger.predicate == "based_in")
    if trigger.predicate == "comes_from" and not is_being:
        return subject.form == "name"
    if trigger.predicate == "based_in":
        return True
    return (
        is_being
        or subject.form == "name"
        or trigger.predicate not in listed("personal_predicates") | {"owns", "likes"}
    )


def _one_of_each(
    reading: Reading, clause: Clause, found: list[tuple[Trigger, Mention]]
) -> list[tuple[Trigger, Mention]]:
    """ "I own a Subaru and a Honda" does not say which one is driven."""
    counts = [(trigger.predicate, trigger.phase) for trigger, _ in found]
    single = reading.triggers.ontology.is_single
    doubled = {p for p, phase in counts if single(p) and counts.count((p, phase)) > 1}
    sentence = reading.message.content[reading.span[0] : reading.span[1]].lower()
    if (
        re.search(r"\b(?:a second|second car|as well|keeping|kept|also)\b", sentence)
        and clause.lemma != "drive"
    ):
        doubled.add("drives")
    has_owns = any(trigger.predicate == "owns" for trigger, _ in found)
    return [(t, value) for t, value in found if not (t.predicate in doubled and has_owns)]


def _place_beyond(reading: Reading, clause: Clause) -> list[tuple[Trigger, Mention]]:
    """ "Moved into a flat in Leeds" is a move to Leeds."""
    for slot, following in zip(clause.slots, clause.slots[1:], strict=False):
        place = reading.referents.of(following.phrase)
        if (
            slot.phrase.head.lemma in listed("home_nouns")
            and following.role in ("in", "of", "on")
            and place
            and place.form == "name"
        ):
            triggers = reading.triggers.of(clause, slot)
            if clause.lemma == "rent" and slot.role == "object":
                triggers = reading.triggers.spelled("live in")
            return [(trigger, place) for trigger in triggers if trigger.object == "place"][:1]
    return []


def _replaced(reading: Reading, clause: Clause, trigger: Trigger) -> Mention | None:
    roles = ["instead", *(["not"] if reading.corrects else [])]
    if trigger.phase == "begins" and trigger.object in ("place", "job", "school"):
        roles.append("from")
    phrase = clause.first(*roles)
    return reading.referents.of(phrase) if phrase else None
