"""Whether a clause tells that a state holds, began, ended or once held, and when."""

import re
from typing import Any

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading, Timing
from graphmem.ingest.extract.syntax import Clause
from graphmem.ingest.extract.triggers import Trigger
from graphmem.model.assertion import FactAssertion, Phase

_VISIT = re.compile(
    r"\b(?:for (?:a|an|the|work|\w+ (?:days|nights|weeks))|until|till|"
    r"visit\w*|trip|holiday|vacation|"
    r"conference|hotel|airport|right now|at the moment|currently|today|tonight|this \w+|tourist)\b",
    re.IGNORECASE,
)
_LONG_STRETCH = 45  # days: more than a visit


def phase_and_time(
    reading: Reading, clause: Clause, mood: Mood, timing: Timing, trigger: Trigger
) -> dict[str, Any] | None:
    """The phase, modality and dates of the fact, or None where the clause tells of no state."""
    is_over = mood.tense == "past" or mood.perfect
    modality = mood.modality
    if trigger.predicate in (
        "likes",
        "dislikes",
        "uses",
        "recommends",
        "prefers",
    ) and modality not in ("asserted", "negated"):
        return None
    phase: Phase | None = trigger.phase
    if (
        trigger.text in listed("lasting_triggers")
        and trigger.object in ("organization", "place", "person")
        and not _lasts(reading, clause, mood, timing, trigger)
    ):
        return None
    if trigger.phase != "holds":
        if mood.phase == "held" or (mood.phase == "ends" and trigger.phase == "begins"):
            return None
        if modality == "asserted" and not is_over:
            if not (mood.progressive or timing.period):
                return None
            is_under_way = trigger.predicate == "has_hobby" or (
                timing.period and timing.period.last < reading.message.said_at.date()
            )
            modality = "asserted" if is_under_way else "planned"
    elif mood.phase:
        phase = mood.phase
    elif modality != "asserted":
        phase = "held" if mood.tense == "past" else "holds"
    else:
        phase = _phase_of_state(clause, mood, timing, trigger)
    if phase is None:
        return None
    if modality == "asserted" and (
        reading.is_future(timing.period)
        or (mood.phase == "begins" and not is_over and mood.progressive)
    ):
        modality = "planned"
    period = timing.period
    if phase == "holds" and period and period.overlaps(period.day_of(reading.message.said_at)):
        period = None
    return {
        "phase": phase,
        "modality": modality,
        "period": period,
        "until": timing.until,
        "never": mood.never,
    }


def _phase_of_state(clause: Clause, mood: Mood, timing: Timing, trigger: Trigger) -> Phase | None:
    verb = trigger.text.split()[0]
    if timing.is_start or (verb == "subscribe" and mood.tense == "past" and not timing.until):
        return "begins"
    if trigger.predicate in listed("timeless_predicates"):
        return (
            None
            if mood.progressive and trigger.predicate == "comes_from" and clause.lemma == "come"
            else "holds"
        )
    if trigger.text in ("go to", "attend") and (
        mood.progressive or timing.period or mood.tense == "past"
    ):
        return (
            "held"
            if trigger.object == "school"
            and mood.tense == "past"
            and not (timing.period and timing.period.days < 90)
            else None
        )
    if mood.tense == "present" and (mood.progressive or not mood.perfect):
        return "holds"
    if (
        verb == "have"
        and trigger.predicate != "has_condition"
        and not (mood.perfect or clause.first("extra") or clause.complement)
    ):
        return None if timing.period and timing.period.days < 28 else "held"
    if verb == "have" and mood.perfect:
        return "holds"
    if (mood.perfect or clause.sibling) and "always" in clause.adverbs:
        return "holds"
    if timing.until or verb in listed("lasting_verbs"):
        is_one_day = timing.period is not None and timing.period.days < 7 and not timing.until
        return None if is_one_day else "held"
    is_long_ago = timing.period is not None and timing.period.precision in ("year", "years")
    is_long = any((phrase.days or 0) > _LONG_STRETCH for phrase in clause.all("for"))
    return "held" if is_long_ago or is_long else None


def _lasts(reading: Reading, clause: Clause, mood: Mood, timing: Timing, trigger: Trigger) -> bool:
    """Whether "I'm in Leeds" or "I was at Acme" tells of a home or a job, and not of a visit."""
    facts = (fact for fact in reading.assertions if isinstance(fact, FactAssertion))
    follows_end = any(
        f.predicate == trigger.predicate and f.phase in ("held", "ends") for f in facts
    )
    words = " ".join(phrase.lower for phrase in clause.lead + clause.tail)
    if mood.phase in ("held", "ends") or any(
        cue in words for cue in ("these days", "nowadays", "for good", "as of", "permanently")
    ):
        return True
    if (
        mood.tense == "present"
        and "now" in clause.adverbs
        and (follows_end or (trigger.text == "be with" and trigger.object != "person"))
    ):
        return True
    if trigger.text == "see" and mood.progressive and (mood.perfect or "now" in clause.adverbs):
        return True
    if any((phrase.days or 0) > 300 for phrase in clause.all("for")):
        return True
    if mood == Mood() and not clause.times and _is_introduction(reading, clause, trigger):
        return True
    if timing.period is None or not (timing.is_start or timing.until):
        return False
    end = timing.until.end if timing.until else reading.message.said_at
    return (end - timing.period.start).days > _LONG_STRETCH


def _is_introduction(reading: Reading, clause: Clause, trigger: Trigger) -> bool:
    """With no home or job known and no sign of a visit, "I'm in Poznan" is where one lives."""
    subjects = {subject.name for subject in reading.subjects(clause)}
    is_known = any(
        f.predicate == trigger.predicate and f.subject.name in subjects for f in reading.known_facts
    )
    value = reading.referents.of(clause.slots[0].phrase)
    if is_known or value is None or value.form != "name" or clause.marker or len(clause.slots) > 2:
        return False
    kinds = reading.referents.kinds(value)
    fits = {
        "lives_in": value.type == "place" and trigger.text == "be in",
        "works_at": trigger.text == "be with"
        and "organization" in kinds
        and not kinds & {"bank", "group"},
    }
    return fits.get(trigger.predicate, False) and not _VISIT.search(reading.message.content)
