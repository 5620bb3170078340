"""Names given to things already spoken of, and nicknames."""

from graphmem.ingest.extract.lexicon import is_english
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.states import state
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.model.assertion import EventAssertion, FactAssertion, Mention

_NAMED_LATER = ("drives", "uses_phone", "owns", "member_of", "works_at", "studies_at")
_CHILDREN = {"girl": "daughter", "boy": "son", "baby": "child"}


def naming(reading: Reading, clause: Clause) -> bool:
    found = _bearer_and_name(reading, clause)
    if found is None or clause.is_asked or clause.is_negated:
        return False
    bearer, phrase = found
    if (
        bearer is None
        or phrase is None
        or phrase.kind not in ("noun", "adjective")
        or phrase.is_pronoun
    ):
        return False
    if not phrase.is_name and (
        phrase.determiner or len(phrase.words) > 2 or not phrase.head.is_lower_case
    ):
        return False
    text = phrase.text if phrase.is_name else phrase.text.title()
    name = Mention(name=text, form="name", type=bearer.type)
    if bearer.name == text:
        return True
    reading.alias(bearer, name)
    if bearer.form in ("role", "thing"):
        named = name.model_copy(update={"noun": bearer.noun, "owner": bearer.owner})
        if (
            child := _CHILDREN.get(bearer.noun)
            if clause.lemma == "name" and not clause.is_passive
            else None
        ):
            named = named.model_copy(update={"noun": child, "owner": reading.speaker})
            reading.fact(reading.speaker, reading.triggers.relation(child), named)
        reading.referents.rename(bearer, named)
        reading.referents.notice(named)
        if bearer.owner and bearer.form == "role":
            reading.fact(bearer.owner, reading.triggers.relation(bearer.noun), named)
        elif bearer.owner and "vehicle" in reading.referents.kinds(bearer):
            reading.fact(bearer.owner, "owns", named)
    elif bearer.form == "speaker":
        is_nickname = clause.lemma != "be"
        reading.fact(
            bearer,
            "nickname" if is_nickname else "name",
            Mention(name=text, form="value", type="value"),
            attribute=True,
        )
    return True


def named_afterwards(reading: Reading, clause: Clause) -> bool:
    """ "Picked up my new car, a Mazda 3", "got a new phone, it's a Pixel", "she's a beagle"."""
    is_bare = clause.verb is None or (
        clause.lemma == "be"
        and len(clause.subjects) == 1
        and clause.subjects[0].lower in ("it", "he", "she")
    )
    is_choice = clause.lemma == "go" and clause.first("with", "for") is not None
    is_bare = (is_bare or is_choice) and not reading.corrects
    phrase = clause.first("with", "for") if is_choice else clause.first("object")
    if (
        not is_bare
        or phrase is None
        or not phrase.name
        or clause.is_asked
        or clause.is_negated
        or len(clause.slots) > 1
    ):
        return False
    name = reading.referents.of(phrase)
    if name and _newborn_named(reading, name):
        return True
    facts = [a for a in reading.assertions[-5:] if isinstance(a, FactAssertion) and not a.attribute]
    vague = next((f.object for f in reversed(facts) if f.object and _wants_name(f, phrase)), None)
    if name and vague is None and name.type == "animal" and phrase.determiner == "a":
        _new_pet(reading, clause.previous, name)
    if name is None or vague is None or (name.noun and name.type != vague.type):
        return False
    named = name.model_copy(
        update={
            "noun": name.noun or vague.noun,
            "type": vague.type,
            "owner": vague.owner if vague.form == "role" else None,
        }
    )
    reading.assertions = [
        a.model_copy(update={"object": named})
        if isinstance(a, FactAssertion) and a.object and a.object.name == vague.name
        else a
        for a in reading.assertions
    ]
    reading.referents.rename(vague, named)
    reading.referents.notice(named)
    return True


def _newborn_named(reading: Reading, name: Mention) -> bool:
    """ "Our baby arrived yesterday, a girl, Carys"."""
    births = (
        a
        for a in reading.assertions
        if isinstance(a, EventAssertion) and a.verb in ("arrive", "bear")
    )
    birth = next((a for a in births if a.subject.form == "role" and a.subject.owner), None)
    if birth is None or birth.subject.owner is None or name.type not in ("person", "thing"):
        return False
    noun = _CHILDREN.get(name.noun, birth.subject.noun)
    child = name.model_copy(update={"noun": noun, "owner": birth.subject.owner, "type": "person"})
    kept = [
        a
        for a in reading.assertions
        if a is not birth and getattr(a, "object", None) != birth.subject
    ]
    reading.assertions = [*kept, birth.model_copy(update={"subject": child, "verb": "bear"})]
    return True


def _new_pet(reading: Reading, before: Clause | None, pet: Mention) -> None:
    """ "We've got a new addition: a kitten named Pickle"."""
    if (
        before
        and before.lemma in ("have", "get", "welcome", "meet", "bring", "adopt")
        and reading.subjects(before) == [reading.speaker]
    ):
        period = reading.timing(before, Mood(tense="past")).period
        if before.lemma != "meet" or not before.subjects:
            state(reading, reading.speaker, "has_pet", pet, phase="begins", period=period)


def _wants_name(fact: FactAssertion, phrase: Phrase) -> bool:
    if fact.object is None or fact.object.form not in ("role", "thing"):
        return False
    if fact.object.form == "role":
        return (not phrase.determiner or bool(phrase.core)) and (
            fact.phase == "begins" or fact.predicate == "has_pet"
        )
    return fact.predicate in _NAMED_LATER and (
        phrase.determiner in ("a", "an") or fact.predicate != "owns"
    )


def _bearer_and_name(
    reading: Reading, clause: Clause
) -> tuple[Mention | None, Phrase | None] | None:
    said = clause.subjects[0] if clause.subjects else None
    subject = reading.referents.of(said) if said else None
    if (
        clause.lemma == "be"
        and said
        and said.core
        and said.head.lemma in ("name", "nickname")
        and (len(said.core) == 1 or said.core[0].lower in ("full", "real"))
    ):
        return subject.owner if subject else None, clause.first("object", "quality")
    if clause.lemma in ("call", "name", "nickname", "know"):
        if clause.is_passive:
            return subject, clause.first("as") if clause.lemma == "know" else clause.first(
                "object", "quality"
            )
        named, name = clause.first("object", "recipient"), clause.first("extra", "as", "quality")
        if named and name and name.is_name:
            return reading.referents.of(named), name
    if (
        clause.lemma == "be"
        and said
        and said.lower == "i"
        and (name := clause.first("object"))
        and name.is_name
        and not name.determiner
    ):
        is_adjective = (
            name.head.entity in ("NORP", "LANGUAGE")
            or len(reading.triggers.ontology.kinds_of(name.lower)) > 1
        )
        if (
            name.head.entity == "PERSON"
            and not is_adjective
            and not is_english(name.lower)
            and len(clause.slots) == 1
        ):
            return subject, name
    if clause.lemma == "go" and (name := clause.first("by")) and name.is_name:
        return subject or reading.speaker, name
    return None
