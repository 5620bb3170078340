"""Happenings that a noun and a date tell of, with no verb of their own."""

from dataclasses import replace

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.plans import plan
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause, Slot
from graphmem.ingest.extract.wording import (
    arguments_of,
    is_happening,
    repetition,
    text_of,
    what_follows,
)
from graphmem.model.time import Period


def nominal_events(reading: Reading, clause: Clause, mood: Mood | None, *, is_told: bool) -> None:
    """Happenings named by a noun and a date: "my trip in April", "the exam is on Friday"."""
    phrases = clause.lead + clause.tail
    for at, phrase in enumerate(phrases):
        is_subject = phrase in clause.subjects and clause.lemma == "be"
        is_fronted = phrase in clause.lead and phrase not in clause.subjects
        is_recalled = (
            is_subject
            and bool(phrase.core)
            and mood is not None
            and mood.tense == "past"
            and any(p.kind == "time" for p in clause.lead[at + 1 : at + 2])
        )
        is_fixed = (
            is_subject
            and bool(phrase.core)
            and mood == Mood()
            and any(t.determiner == "on" for t in clause.times)
            and phrase.head.lemma not in listed("measures") | {"birthday", "anniversary"}
        )
        is_recalled = is_recalled or is_fixed
        if (
            phrase.kind != "noun"
            or phrase.is_pronoun
            or not (
                is_happening(reading, phrase)
                or (is_fronted and phrase.determiner == "the")
                or is_recalled
            )
        ):
            continue
        is_past_one = (
            phrase.determiner in ("my", "our", "the", "that")
            and at > 0
            and phrases[at - 1].lower in ("since", "after", "from")
        )
        if is_told and not (is_fronted or phrase.when or is_past_one):
            continue
        arguments, time = what_follows(reading, phrases[at + 1 :])
        time = phrase if phrase.when else time
        if (
            time is None
            and is_subject
            and all(slot.role in ("quality", "at", "in") for slot in clause.slots)
        ):
            time = next(iter(clause.times), None)
        tense = (
            None if mood is None or not is_subject else "past" if mood.tense == "past" else "future"
        )
        period = reading.period_of(time, tense) if time else None
        what = reading.referents.of(phrase)
        if (
            what
            and period
            and phrase.determiner != "no"
            and (
                clause.verb is None
                or (mood and mood.modality in ("asserted", "planned"))
                or phrase.possessor
                or phrase.determiner in ("that", "this")
                or phrase.determiner in ("my", "our", "the")
            )
        ):
            is_ahead = reading.is_future(period) or (is_subject and tense == "future")
            is_moved = is_subject and bool({"now", "instead"} & {p.lower for p in phrases})
            plan(
                reading,
                what,
                modality="planned" if is_ahead else "asserted",
                period=period,
                arguments=tuple(arguments),
                reschedules=is_moved,
            )
            reading.last_period = period


def fragment_event(reading: Reading, clause: Clause) -> bool:
    """A diary entry with no verb: "another migraine yesterday", "first day at Kestrel today"."""
    first: Slot | None = next(iter(clause.slots), None)
    if any(slot.phrase.determiner == "no" for slot in clause.slots[1:]):
        return False  # "big storm but no power cut today"
    if first is None or clause.is_asked or not clause.times or first.phrase.kind != "noun":
        return False
    what, opening = reading.referents.of(first.phrase), clause.tail[0]
    is_repeat = "again" in clause.adverbs or first.phrase.words[0].lower == "another"
    timing = reading.timing(clause, Mood(tense="past" if is_repeat else "present"))
    if timing.until and not timing.period:
        timing = replace(timing, period=Period.day_of(reading.message.said_at))
    if (
        what is None
        or timing.period is None
        or what.form in ("value", "speaker")
        or first.phrase.days
    ):
        return False
    if first.role != "object" and not (
        first.role in ("at", "in", "on", "from", "to") and opening.kind != "time"
    ):
        return False
    if what.noun in listed("vague_nouns") and not is_happening(reading, first.phrase):
        return False
    modality = (
        "negated"
        if clause.is_negated
        else "planned"
        if reading.is_future(timing.period)
        else "asserted"
    )
    arguments = arguments_of(reading, clause)
    sufferers = (a.mention for a in arguments if a.role == "for" and a.mention.type == "person")
    is_ailment = reading.referents.kinds(what) & {"illness", "injury"}
    reading.event(
        next(sufferers, reading.user) if is_ailment else reading.user,
        text=text_of(reading, clause, Mood()),
        verb="have" if first.role == "object" else "be",
        head=(what.noun or what.name).split()[-1].lower(),
        arguments=tuple(arguments),
        modality=modality,
        period=timing.period,
        until=timing.until,
        **repetition(clause),
    )
    reading.last_period = timing.period
    return True
