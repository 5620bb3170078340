"""The end of having something: a pet that died, a lapsed membership, a habit given up."""

from typing import Any

from graphmem.ingest.extract.fitting import as_object
from graphmem.ingest.extract.lexicon import base_form, listed
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.model.assertion import Mention


def death(reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]) -> bool:
    if clause.phrasal not in listed("death_verbs") or (
        clause.lemma == "pass" and clause.first("object")
    ):
        return False
    put_down = clause.first("object")
    dead = reading.referents.of(put_down) if put_down else subjects[0]
    if dead and (dead.type == "animal" or (dead.form == "name" and not dead.noun)):
        if dead.type == "animal":
            reading.fact(dead.owner or reading.speaker, "has_pet", dead, phase="ends", **told)
        return True
    return False


def lapse(reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]) -> bool:
    """ "My membership at PureFit ended", "I cancelled my subscription to Vogue"."""
    phrases = clause.lead + clause.tail
    held = next(
        (p for p in phrases if p.core and p.head.lemma in ("membership", "subscription")), None
    )
    if held is None or clause.phrasal not in listed("lapsing_verbs"):
        return False
    after = phrases[phrases.index(held) + 1 :]
    name = " ".join(word.text for word in held.core[:-1])
    if len(after) > 1 and after[0].lower in ("at", "with", "to", "of"):
        value = reading.referents.of(after[1])
    else:
        form = "name" if held.core[0].is_name else "thing"
        value = (
            Mention(name=name, form=form, noun="" if form == "name" else held.core[-2].lemma)
            if name
            else None
        )
    is_service = held.head.lemma == "subscription" or (
        value and "service" in reading.referents.kinds(value)
    )
    predicate = "subscribes_to" if is_service else "member_of"
    subject = subjects[0] if held not in clause.subjects else subjects[0].owner or reading.speaker
    reading.fact(
        subject,
        predicate,
        value and as_object(reading, predicate, subject, value),
        phase="ends",
        **told,
    )
    return True


def parting_with(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "I quit Ironworks" ends whatever Ironworks was known to be: a job, a gym, a subscription."""
    is_parting = clause.phrasal in listed("parting_verbs") or (
        clause.governor and clause.governor.phrasal in listed("stopping_verbs")
    )
    if clause.lemma == "return" and not clause.first("object"):
        return False
    links = ("from", "of", "with", "to", "at", "for", *(["on"] if clause.lemma == "give" else []))
    phrases = clause.all("object") or clause.all(*links)[:1]
    if (
        not is_parting
        or not phrases
        or (clause.lemma in ("leave", "drop") and clause.first("at", "in", "on", "with", "for"))
    ):
        return False
    ended = [
        ends_what_is_held(reading, phrase, subjects[0], told, is_travel=clause.lemma == "leave")
        for phrase in phrases
    ]
    return all(ended)


def withdrawn(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "Took Matilda out of daycare"."""
    who, where = clause.first("object"), clause.first("of", "from")
    other = reading.referents.of(who) if who else None
    if clause.phrasal not in ("take out", "pull out", "withdraw") or other is None or where is None:
        return False
    return ends_what_is_held(reading, where, other, told)


def ends_what_is_held(
    reading: Reading,
    phrase: Phrase,
    subject: Mention,
    told: dict[str, Any],
    *,
    is_travel: bool = False,
) -> bool:
    value = reading.referents.of(phrase)
    if value is None or value.form not in ("name", "thing"):
        return False
    predicates = [
        p
        for p in reading.held_as(subject, value)
        if value.form == "name" or p not in ("lives_in", "works_at")
    ]
    if is_travel and "lives_in" in predicates:
        return False
    for predicate in predicates:
        reading.fact(
            subject, predicate, as_object(reading, predicate, subject, value), phase="ends", **told
        )
    return bool(predicates)


def habit_given_up(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "Gave up smoking", "quit coffee", "cut out dairy"."""
    phrase = clause.first("object")
    value = reading.referents.of(phrase) if phrase else None
    if value is None or clause.phrasal not in listed("stopping_verbs") | {"cut out"}:
        return False
    kinds = reading.referents.kinds(value)
    verb = base_form(value.name.removesuffix("ing") + "ed")
    predicate = (
        "drink"
        if "drink" in kinds
        else "eat"
        if "food" in kinds
        else verb
        if verb in listed("habits")
        else None
    )
    if predicate:
        reading.fact(subjects[0], predicate, value, phase="ends", **told)
    return predicate is not None


def possession_gone(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "Gave my piano to my niece", "my bike got stolen"."""
    phrase = clause.first("object") if clause.lemma == "give" and clause.first("to") else None
    if clause.lemma == "buy" and reading.speaker not in subjects and subjects[0].form == "thing":
        bought = clause.first("object")  # "a couple from Hull bought it"
        is_own = bought is not None and (bought.is_pronoun or bought.determiner in ("my", "our"))
        return bool(bought and is_own and ends_what_is_held(reading, bought, reading.speaker, told))
    if clause.lemma == "rid":
        phrase = clause.first("of")
    if clause.phrasal in listed("vanishing_verbs") and not clause.first("object", "to"):
        phrase = next(iter(clause.subjects), None)
    thing = reading.referents.of(phrase) if phrase else None
    if (
        phrase is None
        or thing is None
        or not (phrase.is_name or phrase.determiner in ("my", "our", "the"))
    ):
        return False
    if ends_what_is_held(reading, phrase, reading.speaker, told):
        return True
    is_owned = (
        phrase.determiner in ("my", "our")
        and clause.is_passive == (clause.lemma != "give")
        and bool(reading.referents.kinds(thing) & {"vehicle", "device", "instrument", "furniture"})
    )
    if is_owned:
        reading.fact(reading.speaker, "owns", thing, phase="ends", **told)
    return is_owned
