"""Happenings in free text, from verbs and from nouns."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.plans import booking, called_off, plan, plan_changed
from graphmem.ingest.extract.reading import Reading, Timing
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.ingest.extract.wording import (
    HAPPENINGS,
    arguments_of,
    head_of,
    is_happening,
    is_phase_of,
    repetition,
    text_of,
)
from graphmem.model.assertion import Argument, Mention
from graphmem.model.time import Period


class _Deed(NamedTuple):
    subject: Mention
    arguments: list[Argument]
    modality: str
    period: Period | None

    @property
    def is_personal(self) -> bool:
        return self.subject.form != "thing" or self.subject.owner is not None


def verbal_event(
    reading: Reading, clause: Clause, mood: Mood, subjects: list[Mention], *, changes_state: bool
) -> bool:
    if clause.verb is None or not _is_deed(reading, clause, mood):
        return False
    if plan_changed(reading, clause, mood):
        return True
    told = False
    for part in _gapped(clause):
        told |= _tell(reading, part, mood, subjects, changes_state=changes_state)
    return told


def _is_deed(reading: Reading, clause: Clause, mood: Mood) -> bool:
    if mood.phase == "held" or (mood.phase == "ends" and mood.modality == "negated"):
        return False
    if clause.is_governing and not clause.slots:
        return False
    if clause.lemma in listed("mental_verbs") and not clause.particle:
        return clause.lemma in ("realize", "realise", "agree", "feel") and bool(
            clause.times and clause.slots
        )
    if (
        clause.lemma in ("make", "get")
        and clause.slots
        and clause.slots[0].phrase.lower in ("me", "us")
        and clause.slots[0].role == "object"
    ):
        return False
    if any(phrase.lower == "wrong" for phrase in clause.tail) and reading.corrects:
        return False
    if (
        clause.lemma == "take"
        and not clause.subjects
        and all(s.phrase.days or s.phrase.is_pronoun for s in clause.slots)
    ):
        return False  # "only took him 40 years"
    if clause.lemma in ("tell", "ask", "mention") and any(p.lower == "you" for p in clause.tail):
        return False
    if (
        mood.tense == "past"
        and clause.lemma == "have"
        and (clause.first("with") or clause.complement)
    ):
        return True
    if mood.perfect and clause.lemma == "be" and clause.first("to"):
        return True
    if clause.phrasal == "be off":
        return True
    if clause.lemma in ("be", "have") and not clause.times:
        happenings = (
            is_happening(reading, slot.phrase)
            for slot in clause.slots[:1]
            if slot.role in ("object", "at")
        )
        return any(happenings) and (clause.lemma == "have" or bool(clause.first("at")))
    if clause.lemma == "be":
        is_judgement = bool(clause.subjects) and is_happening(reading, clause.subjects[0])
        is_placed = any(slot.role != "quality" for slot in clause.slots) or bool(
            clause.subjects and clause.slots
        )
        return (
            is_placed
            and not is_judgement
            and not (clause.subjects and clause.subjects[0].lower in ("it", "that", "this"))
        )
    return True


def _gapped(clause: Clause) -> Iterator[Clause]:
    """ "Had one on Monday and another today" is two clauses with one verb."""
    cuts = [
        n
        for n, phrase in enumerate(clause.tail[1:-1], 1)
        if phrase.kind in ("and", "comma")
        and clause.tail[n - 1].kind == "time"
        and any(p.kind == "time" for p in clause.tail[n:])
    ]
    if not cuts:
        yield clause
        return
    first: Clause | None = None
    for start, end in zip([0, *cuts], [*cuts, len(clause.tail)], strict=True):
        tail = [p for p in clause.tail[start:end] if p.kind not in ("and", "comma") or not start]
        slots = [replace(slot, joined=False) for slot in clause.slots if slot.phrase in tail]
        times = [phrase for phrase in tail if phrase.kind == "time"]
        if first and not slots:
            tail, slots = [p for p in first.tail if p.kind != "time"] + tail, first.slots
        part = replace(clause, tail=tail, slots=slots, times=times)
        first = first or part
        yield part


def _tell(
    reading: Reading, clause: Clause, mood: Mood, subjects: list[Mention], *, changes_state: bool
) -> bool:
    subject, booked_for = subjects[0], _dates_booked(reading, clause, mood, subjects[0])
    own_times = [time for time in clause.times if time not in booked_for]
    timing = reading.timing(clause, mood, own_times if booked_for else None)
    modality = _modality(reading, clause, mood, timing)
    if modality is None:
        return False
    if modality == "planned" and mood.tense == "present":
        timing = reading.timing(clause, replace(mood, tense="future"))
    if subject.type == "assistant" and modality == "asserted" and not timing.period:
        timing = Timing(Period.day_of(reading.message.said_at))  # it reports what it has just done
    arguments = arguments_of(reading, clause)
    arguments += [Argument(role="with", mention=other) for other in subjects[1:]]
    deed = _Deed(subject, arguments, modality, timing.period)
    if not (
        _is_of_interest(reading, clause, deed)
        and _says_enough(reading, clause, mood, deed, changes_state)
    ):
        return False
    is_absence = clause.lemma in listed("light_verbs") | {"sign", "enter", "show", "turn"}
    if modality == "negated" and is_absence and not arguments:
        return called_off(reading, reading.referents.recent, timing.period or reading.last_period)
    governor = clause.governor if is_phase_of(clause, mood) else None
    reading.event(
        subject,
        text=text_of(reading, clause, mood),
        verb=governor.lemma if governor else clause.phrasal,
        head=head_of(reading, clause, arguments, subject),
        arguments=tuple(arguments),
        modality=modality,
        period=timing.period,
        until=timing.until,
        never=mood.never,
        **repetition(clause),
    )
    reading.last_period = timing.period or reading.last_period
    for argument in reversed(arguments):
        reading.referents.notice(argument.mention)
    is_ticket = len(arguments) > 1 and arguments[0].mention.noun == "ticket"
    if is_ticket and timing.period and (clause.lemma == "have" or reading.is_future(timing.period)):
        plan(reading, arguments[1].mention, period=timing.period)
    if booked_for and modality == "asserted":
        booking(reading, clause, arguments, reading.period_of(booked_for[0], "future"))
    return True


def _dates_booked(reading: Reading, clause: Clause, mood: Mood, subject: Mention) -> list[Phrase]:
    """In "booked it yesterday for Friday", Friday is not the date of the deed."""
    links = ("for", "in", "on") if clause.lemma == "invite" else ("for",)
    is_over = mood.tense == "past" or mood.perfect
    if is_over and (booked := [time for time in clause.times if time.determiner in links]):
        return booked
    if subject.type != "assistant" or mood.modality != "asserted":
        return []
    # It reports what it has just done, so a date ahead is that of what it arranged.
    times = (time for time in clause.times or clause.shared_times if time.determiner != "from")
    return [time for time in times if reading.is_future(reading.period_of(time, "future"))]


def _is_of_interest(reading: Reading, clause: Clause, deed: _Deed) -> bool:
    """General knowledge and "it happened" are nobody's events."""
    if reading.message.role == "assistant" and not deed.is_personal:
        return reading.is_future(deed.period)
    said = clause.subjects[0] if clause.subjects else None
    if deed.period or said is None:
        return bool(deed.period or deed.is_personal)
    is_definite = said.determiner == "the" and deed.modality == "asserted"
    return said.lower not in ("it", "that", "this") and (deed.is_personal or is_definite)


def _says_enough(
    reading: Reading, clause: Clause, mood: Mood, deed: _Deed, changes_state: bool
) -> bool:
    if not (clause.tail or clause.subjects or clause.slots or clause.governor or clause.lead):
        return False  # "knackered"
    things = [argument.mention for argument in deed.arguments]
    is_notable = any(m.form == "name" or reading.referents.kinds(m) & HAPPENINGS for m in things)
    if deed.period or changes_state or is_notable:
        return True
    if deed.modality in ("wished", "hypothetical") or not (things or deed.is_personal):
        return False
    if deed.modality == "planned" and not (things and (clause.governor or mood.progressive)):
        return False
    is_slight = all(m.form == "speaker" for m in things) and clause.lemma not in listed(
        "milestones"
    )
    return not is_slight or bool(clause.particle or mood.phase or deed.modality == "negated")


def _modality(reading: Reading, clause: Clause, mood: Mood, timing: Timing) -> str | None:
    is_over = mood.tense == "past" or mood.perfect
    if mood.modality == "negated":
        if _dates_the_last_time(clause, mood, timing):
            return "asserted"
        return (
            "negated"
            if is_over or mood.tense == "future" or mood.progressive or timing.period
            else None
        )
    if mood.modality != "asserted":
        return mood.modality
    if mood.progressive and mood.tense == "past" and not timing.period:
        return None
    if is_over:
        is_state = (
            timing.is_start
            or (mood.perfect and mood.progressive)
            or (clause.lemma in ("live", "own", "be") and not timing.period)
        )
        return (
            None
            if is_state and not (mood.progressive and timing.period and not timing.is_start)
            else "asserted"
        )
    period = reading.timing(clause, replace(mood, tense="future")).period
    if period is None:
        is_underway = mood.progressive and clause.lemma in listed("arranged_verbs")
        return "planned" if is_underway else None
    if period.last < reading.message.said_at.date() or _dates_a_noun(reading, clause):
        return None
    if reading.is_future(period) or any(
        time.lower in ("tonight", "this weekend", "this evening") for time in clause.times
    ):
        return "planned"
    if clause.lemma in ("be", "have") and not any(
        is_happening(reading, s.phrase) or s.role in ("in", "at") for s in clause.slots
    ):
        return None
    return "asserted" if mood.progressive or clause.lemma in ("be", "have") else "planned"


def _dates_the_last_time(clause: Clause, mood: Mood, timing: Timing) -> bool:
    """ "I haven't run since May" dates a run."""
    is_own_date = any(time.determiner == "since" for time in clause.times) and not clause.sibling
    is_lapse = mood.perfect and not mood.never and clause.lemma != "be"
    return is_own_date and is_lapse and timing.is_start


def _dates_a_noun(reading: Reading, clause: Clause) -> bool:
    """In "sorting photos from my trip in April", April is not when the sorting is done."""
    if clause.lemma in listed("arranged_verbs") | listed("light_verbs") | {"run", "play", "start"}:
        return False
    return any(
        is_happening(reading, slot.phrase)
        and slot.phrase.determiner in ("my", "our", "the", "that")
        for slot in clause.slots
    )
