"""Partners, housemates, employers and managers, gained and lost."""

from dataclasses import replace
from typing import Any

from graphmem.ingest.extract.fitting import as_object
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.phases import phase_and_time
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.states import state
from graphmem.ingest.extract.syntax import Clause, spelled
from graphmem.ingest.extract.triggers import Trigger
from graphmem.model.assertion import Mention

_WITHOUT = {
    "single": "has_partner",
    "divorced": "has_partner",
    "unemployed": "works_at",
    "retired": "works_at",
}
_PARTING = frozenset(("break up", "split up", "split", "separate", "divorce"))
_LOSING_WORK = frozenset(("quit", "resign", "retire", "lay off", "fire", "sack", "dismiss"))


def couple(reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]) -> bool:
    """ "Lorenzo and I broke up", "we got engaged"."""
    if clause.first("object", "with", "to", "from", "into"):
        return False
    other = subjects[1] if len(subjects) > 1 else None
    if clause.phrasal in _PARTING and (other or subjects[0] == reading.speaker):
        value = as_object(reading, "has_partner", subjects[0], other) if other else None
        reading.fact(subjects[0], "has_partner", value, phase="ends", **told)
        return True
    if other and (
        clause.lemma in ("marry", "engage", "date")
        or (clause.lemma == "get" and "together" in clause.adverbs)
    ):
        is_new = (
            clause.lemma in ("date", "get") or reading.timing(clause, Mood(perfect=True)).is_start
        )
        state(
            reading,
            subjects[0],
            "has_partner",
            other,
            phase="begins" if is_new else "holds",
            **(told if is_new else told | {"period": None}),
        )
        return True
    return False


def parting_now(reading: Reading, clause: Clause, subjects: list[Mention]) -> bool:
    quality = clause.first("quality")
    word = quality.lower if quality else clause.verb.lower if clause.verb else ""
    if len(subjects) > 1 and (
        word in ("married", "engaged", "dating")
        or ("together" in clause.adverbs and clause.lemma == "be")
    ):
        state(reading, subjects[0], "has_partner", subjects[1])
        return True
    return left_alone(reading, clause, subjects, {})


def left_alone(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "I'm single", "I've been unemployed since May"."""
    quality = clause.first("quality")
    word = quality.lower if quality else clause.verb.lower if clause.verb else ""
    is_past = clause.verb is not None and clause.verb.lower in ("was", "were")
    if word in _WITHOUT and (clause.lemma == "be" or clause.is_passive) and not is_past:
        reading.fact(subjects[0], _WITHOUT[word], None, phase="ends", **told)
    return False


def end_of_work(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    target = clause.first("object")
    names_job = (
        target is not None
        and target.head.lemma in listed("job_nouns")
        and clause.lemma in ("quit", "leave", "lose")
    )
    is_done_to = clause.is_passive or clause.lemma in ("quit", "resign", "retire")
    if clause.lemma == "retire" and clause.first("to"):
        end_of_work(reading, replace(clause, slots=[]), subjects, told)
        return False  # the move is still to be read
    is_bare = (
        target is None and clause.phrasal in _LOSING_WORK and is_done_to and not clause.is_governing
    )
    is_redundant = any(phrase.lower == "redundant" for phrase in clause.all("quality", "object"))
    if clause.lemma == "retire" and clause.first("from"):
        reading.fact(subjects[0], "works_as", None, phase="ends", **told)
    if not (names_job or is_bare or is_redundant) or clause.first("at", "from", "by"):
        return False
    pastime = next(
        (m for m in reading.referents.recent[:1] if "hobby" in reading.referents.kinds(m)), None
    )
    if pastime and is_bare and clause.lemma == "quit":
        reading.fact(subjects[0], "has_hobby", pastime, phase="ends", **told)
        return True
    for predicate in ("works_at", "works_as") if clause.lemma == "retire" else ("works_at",):
        reading.fact(subjects[0], predicate, None, phase="ends", **told)
    return True


def tie_ended(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "My contract with Ardent ended", "my divorce from Alan came through"."""
    said = clause.subjects[0] if clause.subjects else None
    holder = subjects[0].owner
    if said is None or holder is None:
        return False
    is_over = clause.phrasal in listed("lapsing_verbs") | {"finish", "wrap up"}
    if said.head.lemma == "divorce" or (
        is_over and said.head.lemma in ("relationship", "marriage")
    ):
        predicate = "has_partner"
    elif is_over and said.head.lemma in listed("job_nouns") | {"contract", "time", "stint"}:
        predicate = "works_at"
    else:
        return False
    name = next((phrase for phrase in clause.lead if phrase.is_name), None)
    other = reading.referents.of(name) if name else None
    if other or said.head.lemma not in ("contract", "time"):
        reading.fact(
            holder,
            predicate,
            other and as_object(reading, predicate, holder, other),
            phase="ends",
            **told,
        )
    return True


def housemate_gone(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    is_gone = (
        clause.phrasal == "move out" and not clause.slots and subjects[0].form in ("name", "role")
    )
    is_housemate = reading.triggers.named_by(subjects[0].noun) == "lives_with"
    if is_gone and is_housemate:
        reading.fact(
            subjects[0].owner or reading.speaker, "lives_with", subjects[0], phase="ends", **told
        )
    return is_gone and is_housemate


def managing_me(reading: Reading, clause: Clause, mood: Mood, subject: Mention) -> bool:
    is_managing = clause.lemma in ("manage", "supervise", "line-manage")
    if not is_managing or [phrase.lower for phrase in clause.all("object")] != ["me"]:
        return False
    trigger = Trigger("report to", "reports_to", "holds", "person")
    if told := phase_and_time(reading, clause, mood, reading.timing(clause, mood), trigger):
        state(reading, reading.speaker, "reports_to", subject, **told)
    return True


def job_declined(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "Turned down the offer from Hartwell", "didn't get the Lotus job"."""
    is_declined = (
        clause.phrasal in ("turn down", "decline", "reject") and told["modality"] == "asserted"
    )
    phrase = clause.first("object")
    if phrase is None or not (
        is_declined or (clause.lemma in ("get", "take") and told["modality"] == "negated")
    ):
        return False
    is_job = phrase.head.lemma in listed("job_nouns") | {"offer"}
    named = clause.first("from", "at", "with") if is_job else phrase if is_declined else None
    words = named.name if named else [word for word in phrase.core if word.is_name and is_job]
    if words:
        employer = Mention(name=spelled(words), form="name", type="organization")
        was_planned = any(
            f.predicate == "works_at" and f.modality != "asserted" for f in reading.known_facts
        )
        if is_job or was_planned:
            reading.fact(subjects[0], "works_at", employer, phase="begins", modality="negated")
            return True
    return False
