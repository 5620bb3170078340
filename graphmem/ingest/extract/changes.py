"""Changes that name no single object: swaps, break-ups, deaths, "I quit my job"."""

from dataclasses import replace
from typing import Any

from graphmem.ingest.extract.endings import (
    death,
    ends_what_is_held,
    habit_given_up,
    lapse,
    parting_with,
    possession_gone,
    withdrawn,
)
from graphmem.ingest.extract.fitting import as_object
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.phases import phase_and_time
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.states import state, triggered_facts
from graphmem.ingest.extract.swaps import rehoused, swap
from graphmem.ingest.extract.syntax import Clause
from graphmem.ingest.extract.ties import (
    couple,
    end_of_work,
    housemate_gone,
    job_declined,
    left_alone,
    managing_me,
    parting_now,
    tie_ended,
)
from graphmem.ingest.extract.triggers import Trigger
from graphmem.model.assertion import FactAssertion, Mention, Phase


def change(reading: Reading, clause: Clause, mood: Mood, subjects: list[Mention]) -> bool:
    if _lessons(reading, clause, mood, subjects[0]) or managing_me(
        reading, clause, mood, subjects[0]
    ):
        return True
    if (
        mood.modality == "negated"
        and mood.tense == "present"
        and ("together" in clause.adverbs or (clause.lemma == "date" and not clause.slots))
    ):
        return couple(
            reading,
            replace(clause, verb=clause.verb and replace(clause.verb, lemma="split")),
            subjects,
            {"period": reading.timing(clause, replace(mood, tense="past")).period},
        )
    if mood.phase == "ends" and mood.modality == "negated" and clause.slots:
        return ends_what_is_held(
            reading,
            clause.slots[0].phrase,
            subjects[0],
            {
                "modality": "negated",
                "period": reading.timing(clause, replace(mood, tense="past")).period,
            },
        )
    if mood.modality == "asserted" and mood.tense == "present" and not mood.perfect:
        period = reading.timing(clause, replace(mood, tense="future")).period
        if reading.is_future(period):
            _start_of_what_was_told(
                reading, clause, subjects, {"modality": "planned", "period": period}
            )
        return parting_now(reading, clause, subjects)
    told = {"modality": mood.modality, "period": reading.timing(clause, mood).period}
    if done_to_speaker(reading, clause, mood):
        return True
    rules = (
        _end_of_what_was_told,
        rehoused,
        swap,
        death,
        possession_gone,
        couple,
        end_of_work,
        lapse,
        tie_ended,
        left_alone,
        housemate_gone,
        job_declined,
        withdrawn,
        parting_with,
        habit_given_up,
        _start_of_what_was_told,
    )
    return any(rule(reading, clause, subjects, told) for rule in rules)


def _start_of_what_was_told(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "She got a job at Cobalt! She started yesterday" dates the job."""
    if (
        (
            clause.phrasal not in ("start", "begin", "move in", "join", "arrive", "move", "land")
            and not (clause.lemma == "get" and clause.first("there"))
        )
        or clause.first("object", "at", "to", "on")
        or any(p.name for p in clause.all("with"))
        or clause.is_governing
        or not told["period"]
    ):
        return False
    is_dated = False
    for n, fact in reversed(list(enumerate(reading.assertions))):
        if (
            (
                isinstance(fact, FactAssertion)
                and (fact.subject.name == subjects[0].name or _is_dropped(clause))
                and not fact.period
            )
            and fact.predicate
            in (
                "works_at",
                "studies_at",
                "lives_in",
                "member_of",
                "works_as",
            )
            and fact.phase in ("holds", "begins", "held")
        ):
            reading.assertions[n] = fact.model_copy(update={"phase": "begins", **told})
            is_dated = True
    place = reading.referents.latest("place")
    if not is_dated and clause.phrasal == "move in" and place and place.form == "name":
        state(reading, subjects[0], "lives_in", place, phase="begins", **told)
        return True
    return is_dated


def _end_of_what_was_told(
    reading: Reading, clause: Clause, subjects: list[Mention], told: dict[str, Any]
) -> bool:
    """ "I lived in Fresno from 2012 and moved away in March 2017"."""
    is_leaving = clause.phrasal in ("move away", "move out", "leave", "resign", "quit", "graduate")
    if not is_leaving or clause.slots or not told["period"] or told["modality"] != "asserted":
        return False
    stays = [
        fact
        for fact in reading.facts
        if fact.subject.name == subjects[0].name
        and fact.predicate in ("lives_in", "works_at", "studies_at")
        if fact.phase in ("held", "begins") and not fact.until and fact.modality == "asserted"
        if fact.period is None or fact.period.start < told["period"].start
    ]
    for fact in stays[-1:]:
        over = fact.model_copy(update={"phase": "held", "until": told["period"]})
        reading.assertions[reading.assertions.index(fact)] = over
    return bool(stays)


def done_to_speaker(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """ "The doctor put me on metformin" reads as "I was put on metformin"."""
    if (
        clause.lemma not in listed("affecting_verbs")
        or not clause.slots
        or clause.slots[0].phrase.lower != "me"
    ):
        return False
    slots = [
        replace(slot, role="object") if slot.role == "extra" else slot for slot in clause.slots[1:]
    ]
    doer = next(iter(reading.subjects(clause)), None)
    told = {"modality": mood.modality, "period": reading.timing(clause, mood).period}
    if clause.lemma in ("make", "appoint", "name"):
        job = reading.referents.of(slots[0].phrase) if slots else None
        if job and job.name == "redundant":
            reading.fact(reading.speaker, "works_at", None, phase="ends", **told)
            return True
        if job is None or "job" not in reading.referents.kinds(job):
            return False
        state(reading, reading.speaker, "works_as", job, phase="begins", **told)
        return True
    if clause.lemma in ("dump", "hire", "fire", "lay", "sack", "dismiss"):
        predicate = "has_partner" if clause.lemma == "dump" else "works_at"
        value = (
            as_object(reading, predicate, reading.speaker, doer)
            if doer and doer.form == "name"
            else None
        )
        if value or clause.lemma != "hire":
            reading.fact(
                reading.speaker,
                predicate,
                value,
                phase="begins" if clause.lemma == "hire" else "ends",
                **told,
            )
        return True
    return triggered_facts(reading, replace(clause, slots=slots), mood, reading.speaker)


def _lessons(reading: Reading, clause: Clause, mood: Mood, subject: Mention) -> bool:
    """ "Taking Italian lessons" is studying Italian, and tennis lessons are a hobby."""
    phrase = clause.first("object")
    if (
        phrase is None
        or phrase.head.tag != "NNS"
        or phrase.head.lemma not in ("lesson", "class")
        or len(phrase.core) < 2
    ):
        return False
    word = phrase.core[-2]
    topic = Mention(
        name=word.text,
        form="name" if word.is_name else "thing",
        noun="" if word.is_name else word.lemma,
    )
    kinds = reading.referents.kinds(topic)
    predicate = "has_hobby" if "hobby" in kinds else "studies" if "language" in kinds else None
    is_ending = clause.phrasal in listed("parting_verbs")
    phase: Phase = (
        "ends" if is_ending else "begins" if clause.lemma in listed("starting_verbs") else "holds"
    )
    if predicate is None or (phase == "holds" and clause.lemma not in ("take", "have", "do")):
        return False
    trigger = Trigger(clause.lemma, predicate, phase, "thing")
    if told := phase_and_time(reading, clause, mood, reading.timing(clause, mood), trigger):
        reading.fact(subject, predicate, topic, **told)
    return told is not None


def _is_dropped(clause: Clause) -> bool:
    """Whether the subject was left out, and so may be whoever was last spoken of."""
    return all(said.words[0].is_restored for said in clause.subjects)
