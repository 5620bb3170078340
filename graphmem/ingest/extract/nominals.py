"""Happenings that a noun and a date tell of, with no verb of their own."""

from dataclasses import replace
from itertools import pairwise

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.plans import plan
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause, Phrase, Slot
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
        is_recalled = at > 0 and phrases[at - 1].lower in ("since", "after", "from")
        is_apart = (
            _is_fronted(phrase, clause) or phrase.when or (is_recalled and _is_definite(phrase))
        )
        if not _names_happening(reading, clause, mood, phrase) or (is_told and not is_apart):
            continue
        is_subject = phrase in clause.subjects and clause.lemma == "be"
        arguments, time = what_follows(reading, phrases[at + 1 :])
        time = phrase if phrase.when else time
        if is_subject and all(slot.role in ("quality", "at", "in") for slot in clause.slots):
            time = time or next(iter(clause.times), None)
        tense = ("past" if mood.tense == "past" else "future") if mood and is_subject else None
        period = reading.period_of(time, tense) if time else None
        what = reading.referents.of(phrase)
        if what and period and _is_vouched_for(phrase, clause, mood):
            is_ahead = reading.is_future(period) or tense == "future"
            plan(
                reading,
                what,
                modality="planned" if is_ahead else "asserted",
                period=period,
                arguments=tuple(arguments),
                reschedules=is_subject and any(p.lower in ("now", "instead") for p in phrases),
            )
            reading.last_period = period


def _names_happening(reading: Reading, clause: Clause, mood: Mood | None, phrase: Phrase) -> bool:
    """By its kind, or by standing where only a happening can: "the tiling is on Friday"."""
    if phrase.kind != "noun" or phrase.is_pronoun:
        return False
    if is_happening(reading, phrase) or (
        _is_fronted(phrase, clause) and phrase.determiner == "the"
    ):
        return True
    if mood is None or not (phrase.core and phrase in clause.subjects and clause.lemma == "be"):
        return False
    if mood.tense == "past":
        return any(a is phrase and b.kind == "time" for a, b in pairwise(clause.lead))
    is_value = phrase.head.lemma in listed("measures") | {"birthday", "anniversary"}
    return mood == Mood() and not is_value and any(t.determiner == "on" for t in clause.times)


def _is_vouched_for(phrase: Phrase, clause: Clause, mood: Mood | None) -> bool:
    """Whether the clause states it, or the phrase takes it for granted."""
    is_stated = clause.verb is None or (
        mood is not None and mood.modality in ("asserted", "planned")
    )
    is_granted = _is_definite(phrase) or phrase.determiner == "this" or bool(phrase.possessor)
    return phrase.determiner != "no" and (is_stated or is_granted)


def _is_fronted(phrase: Phrase, clause: Clause) -> bool:
    return phrase in clause.lead and phrase not in clause.subjects


def _is_definite(phrase: Phrase) -> bool:
    return phrase.determiner in ("my", "our", "the", "that")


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
