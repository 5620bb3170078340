"""What "is" says: jobs, roles, names and qualities."""

from typing import Any

from graphmem.ingest.extract.fitting import as_object
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.states import job_title, state
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.model.assertion import Mention, Phase


def copula(
    reading: Reading, clause: Clause, mood: Mood, subject: Mention, *, describing: bool = True
) -> bool:
    if (
        (role := clause.first("as"))
        and (role.determiner in ("my", "our") or _takes_on(reading, clause, role))
        and (held := reading.referents.of(role))
    ):
        held = held.model_copy(
            update={
                "owner": held.owner or subject,
                "form": "role" if held.type == "person" else held.form,
            }
        )
        leaves = clause.phrasal in ("step down", "leave", "quit", "retire", "resign")
        told = _told(reading, clause, mood) | {
            "phase": "ends" if leaves else "begins",
            "period": reading.timing(clause, mood).period,
        }
        other = (
            reading.referents.of(named)
            if (named := clause.first("object", "on")) and subject.form == "speaker"
            else None
        )
        return _role_of_other(reading, clause, other or subject, role, held, told)
    if clause.lemma in ("come", "supply", "provide") and mood.tense == "present":
        return _supplied(reading, clause, mood)
    if (
        clause.lemma not in ("be", "become")
        or not clause.slots
        or (not clause.subjects and mood.tense == "past" and clause.sibling)
    ):
        return False
    told = _told(reading, clause, mood)
    stated = _whereabouts(reading, clause, subject, told) or _home(reading, clause, subject, told)
    for slot in clause.slots:
        value = reading.referents.of(slot.phrase)
        if (
            slot.role in ("with", "at", "through")
            and value
            and value.form == "name"
            and subject.form == "thing"
        ):
            stated |= _filled_role(
                reading, clause, subject, slot.phrase, value, dict(told)
            )  # "our broadband is with Zen"
        if slot.role not in ("object", "quality") or value is None or slot.phrase.is_pronoun:
            continue
        rules = (
            (_filled_role, _role_of_other, _occupation, _description)
            if describing
            else (_occupation,)
        )
        stated |= any(
            rule(reading, clause, subject, slot.phrase, value, dict(told)) for rule in rules
        )
    return stated


def _supplied(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """ "Our broadband comes from Zen", "Zen supplies our broadband"."""
    sides = [next(iter(clause.subjects), None), clause.first("from", "object", "by")]
    service, supplier = sides if sides[0] and sides[0].determiner in ("my", "our") else sides[::-1]
    predicate = role_predicate(reading, service) if service else None
    name = reading.referents.of(supplier) if supplier and supplier.is_name else None
    if predicate is None or name is None or reading.triggers.object_of(predicate) != "organization":
        return False
    state(reading, reading.speaker, predicate, name, **_told(reading, clause, mood))
    return True


def _takes_on(reading: Reading, clause: Clause, role: Phrase) -> bool:
    """ "Landed Otterly as a client", "hired Ines as a nanny"."""
    taken = clause.first("object", "on")
    is_named = taken is not None and taken.is_name and clause.lemma in listed("engaging_verbs")
    return is_named and role_predicate(reading, role) is not None


def _whereabouts(reading: Reading, clause: Clause, subject: Mention, told: dict[str, Any]) -> bool:
    """ "Nimbus Analytics is in Pune"."""
    phrase = clause.first("in")
    place = reading.referents.of(phrase) if phrase else None
    is_known = any(
        known.name == subject.name and known.type == "organization"
        for known in reading.referents.known
    )
    is_body = is_known or (
        subject.type in ("organization", "place") and (bool(subject.noun) or " " in subject.name)
    )
    if place and place.form == "name" and is_body and subject.form == "name":
        state(reading, subject, "based_in", place, **told)
        return True
    return False


def _home(reading: Reading, clause: Clause, subject: Mention, told: dict[str, Any]) -> bool:
    """ "My uncle's home is in Leuven", "her new place is in Truro"."""
    phrase = clause.first("in")
    place = reading.referents.of(phrase) if phrase and phrase.is_name else None
    is_home = subject.noun in ("home", "house", "flat", "apartment", "place")
    if not (place and is_home and subject.owner) or subject.owner == reading.speaker:
        return False
    is_new = any(word.lower == "new" for word in clause.subjects[0].words)
    state(
        reading, subject.owner, "lives_in", place, **told | ({"phase": "begins"} if is_new else {})
    )
    return True


def _told(reading: Reading, clause: Clause, mood: Mood) -> dict[str, Any]:
    timing = reading.timing(clause, mood)
    phase = mood.phase or ("held" if mood.tense == "past" else "holds")
    if timing.is_start or clause.lemma == "become":
        phase = "begins"
    old = clause.first("instead", *(["not"] if reading.corrects else []))
    return {
        "phase": phase,
        # "Your driver will be Yusuf" tells who it is.
        "modality": "asserted"
        if mood.modality == "planned"
        and clause.lemma == "be"
        and not clause.times
        and not clause.governor
        and reading.message.role == "assistant"
        else mood.modality,
        "never": mood.never,
        "period": timing.period if phase != "holds" else None,
        "until": timing.until,
        "previous": reading.referents.of(old) if old else None,
    }


def role_predicate(reading: Reading, phrase: Phrase) -> str | None:
    """The predicate that "my dentist", "my phone" or "my main hobby" asks the object of."""
    if not phrase.core or phrase.name:
        return None
    noun = reading.referents.noun_of(phrase)
    pair = " ".join(word.lemma for word in phrase.core[-2:])
    if any(word.lower in ("favorite", "dream", "ideal") for word in phrase.core) and noun not in (
        "hobby",
        "pastime",
    ):
        return None
    if known := reading.triggers.named_by(pair) or reading.triggers.named_by(noun):
        return known
    is_being = reading.triggers.ontology.kinds_of(noun.rpartition(" ")[2]) & {"person", "pet"}
    is_being |= reading.triggers.ontology.kinds_of(noun) & {"pet"}
    return reading.triggers.relation(noun) if is_being else None


def _filled_role(
    reading: Reading,
    clause: Clause,
    role: Mention,
    phrase: Phrase,
    value: Mention,
    told: dict[str, Any],
) -> bool:
    """ "My manager is Odette", "my phone is a Pixel 6"."""
    said = clause.subjects[0] if clause.subjects else None
    predicate = role_predicate(reading, said) if said else None
    if (
        not said
        or not predicate
        or not role.owner
        or (phrase.kind != "noun" and predicate != "follows_diet")
    ):
        return False
    is_named_job = value.form == "name" and "job" not in reading.referents.kinds(value)
    if (phrase is clause.first("at", "with") or is_named_job) and predicate == "works_as":
        predicate, told["period"] = "works_at", reading.timing(clause, Mood(tense="past")).period
    kind = reading.triggers.object_of(predicate)
    if phrase is clause.first("at", "with", "through") and kind != "organization":
        return False
    if role.form == "role":
        if (
            value.form != "name"
            or (phrase.determiner and not value.noun)
            or "language" in reading.referents.kinds(value)
        ):
            return False
        value = value.model_copy(
            update={
                "noun": role.noun.removeprefix("former "),
                "owner": role.owner,
                "type": role.type,
            }
        )
        reading.referents.rename(role, value)
    elif (
        value.form != "name"
        and kind not in reading.referents.kinds(value)
        and (
            predicate not in ("has_hobby", "allergic_to", "takes_medication", "studies")
            or phrase.determiner
        )
    ):
        return False
    told["phase"] = _phase_of_role(said, told["phase"])
    for each in (predicate, "owns") if predicate in ("drives", "uses_phone") else (predicate,):
        state(reading, role.owner, each, as_object(reading, predicate, role.owner, value), **told)
    return True


def _role_of_other(
    reading: Reading,
    clause: Clause,
    subject: Mention,
    phrase: Phrase,
    role: Mention,
    told: dict[str, Any],
) -> bool:
    """ "Odette is my manager", "Leeds is my home"."""
    predicate = role_predicate(reading, phrase)
    is_listable = predicate in ("has_hobby", "allergic_to", "speaks") and subject.form == "thing"
    if not predicate or not role.owner or not (is_listable or subject.form in ("name", "speaker")):
        return False
    if role.form == "role" and subject.form == "name":
        update = {"noun": role.noun.removeprefix("former "), "owner": role.owner, "type": role.type}
        named = subject.model_copy(update=update)
        reading.referents.rename(subject, named)
        reading.referents.rename(role, named)
        subject = named
    told["phase"] = _phase_of_role(phrase, told["phase"])
    state(reading, role.owner, predicate, subject, **told)
    return True


def _phase_of_role(role: Phrase, phase: Phase) -> Phase:
    """ "My old boss" once was, and "my new boss" has begun to be."""
    words = {word.lower for word in role.core}
    if words & listed("former"):
        return "held"
    return "begins" if "new" in words and phase == "holds" else phase


def _occupation(
    reading: Reading,
    clause: Clause,
    subject: Mention,
    phrase: Phrase,
    value: Mention,
    told: dict[str, Any],
) -> bool:
    """ "I'm a nurse at Juniper Ridge", "she's vegan"."""
    if subject.form not in ("speaker", "role", "name") or subject.type == "animal":
        return False
    if clause.verb and clause.verb.lower == "being" and clause.auxiliaries:
        return False  # "I'm being a waiter for one night"
    value = job_title(clause, phrase, value)
    kinds = reading.referents.kinds(value) | reading.triggers.ontology.kinds_of(phrase.head.lower)
    if "diet" in kinds:
        state(
            reading,
            subject,
            "follows_diet",
            Mention(name=phrase.head.lower, form="thing", noun=phrase.head.lower),
            **told,
        )
        return True
    at = clause.first("at", "for", "with") or next((p for p in clause.all("of") if p.is_name), None)
    employer = reading.referents.of(at) if at else None
    is_placed = employer is not None and employer.form == "name" and at is clause.first("at")
    is_title = value.noun.endswith(
        ("ist", "ician", "ographer", "keeper", "smith", "wright", "monger")
    ) or (is_placed and value.noun.endswith(("er", "or", "ant", "lead", "head")))
    if phrase.kind != "noun" or not ("job" in kinds or is_title) or value.noun in listed("no_jobs"):
        return False
    if any(word.lower in listed("amateurs") for word in phrase.core[:-1]):
        return False
    job = Mention(name=value.name, form="thing", noun=phrase.head.lemma)
    state(reading, subject, "works_as", job, **told)
    if employer and (
        employer.form == "name" or reading.referents.kinds(employer) & {"organization", "venue"}
    ):
        predicate = "studies_at" if job.noun == "student" else "works_at"
        if told["modality"] == "asserted":
            state(reading, subject, predicate, employer, **(told | {"previous": None}))
    return True


def _description(
    reading: Reading,
    clause: Clause,
    subject: Mention,
    phrase: Phrase,
    value: Mention,
    told: dict[str, Any],
) -> bool:
    """ "Waffles is a beagle", "I'm left-handed"; not how someone feels just now."""
    is_known = subject.form in ("speaker", "role") or (
        subject.form == "name" and subject.type in ("person", "animal")
    )
    if (
        subject.form == "name"
        and "pet" in reading.referents.kinds(value)
        and phrase.determiner in ("a", "an")
    ):
        is_known = True
    if (
        not is_known
        or told["phase"] == "held"
        or told["modality"] not in ("asserted", "negated")
        or clause.is_governing
    ):
        return False
    is_lasting = (
        phrase.lower in listed("lasting_qualities")
        if phrase.kind == "adjective"
        else phrase.determiner in ("a", "an")
        and value.noun not in listed("vague_nouns")
        and not clause.first("of", "at")
    )
    if is_lasting:
        reading.fact(subject, "is", value, **told)
    return is_lasting
