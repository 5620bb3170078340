"""Happenings in free text, from verbs and from nouns."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

from graphmem.ingest.extract.clauses import Clause, Slot
from graphmem.ingest.extract.lexicon import amount, listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.phrases import Phrase
from graphmem.ingest.extract.reading import Reading, Timing
from graphmem.ingest.extract.words import spelled
from graphmem.model.assertion import Argument, Mention
from graphmem.model.time import Period

LONGEST_TEXT = 18  # words
_UNTOLD = frozenset(("quality", "not", "instead"))
_HAPPENINGS = frozenset(("event", "illness", "injury", "vaccination"))


def verbal_event(
    reading: Reading, clause: Clause, mood: Mood, subjects: list[Mention], *, changes_state: bool
) -> bool:
    if clause.verb is None or not _is_deed(reading, clause, mood):
        return False
    if _plan_changed(reading, clause, mood):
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
    if clause.lemma in ("be", "have") and not clause.times:
        happenings = (
            is_happening(reading, slot.phrase)
            for slot in clause.slots[:1]
            if slot.role in ("object", "at")
        )
        return any(happenings) and (clause.lemma == "have" or bool(clause.first("at")))
    if clause.lemma == "be":
        is_judgement = bool(clause.subjects) and is_happening(reading, clause.subjects[0])
        return (
            bool(clause.slots)
            and not is_judgement
            and not (clause.subjects and clause.subjects[0].lower in ("it", "that", "this"))
        )
    return True


def is_happening(reading: Reading, phrase: Phrase) -> bool:
    mention = reading.referents.of(phrase) if phrase.kind == "noun" else None
    if mention is None or mention.form == "value":
        return False
    return bool(
        reading.referents.kinds(mention) & _HAPPENINGS
    ) and "condition" not in reading.referents.kinds(mention)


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
    booked_for = (
        [
            t
            for t in clause.times
            if t.determiner == "for" or (clause.lemma == "invite" and t.determiner in ("in", "on"))
        ]
        if mood.tense == "past" or mood.perfect
        else []
    )
    own_times = [time for time in clause.times if time not in booked_for]
    timing = reading.timing(clause, mood, own_times if booked_for else None)
    modality = _modality(reading, clause, mood, timing)
    if modality is None:
        return False
    if modality == "planned" and mood.tense == "present":
        timing = reading.timing(clause, replace(mood, tense="future"))
    arguments = arguments_of(reading, clause) + [
        Argument(role="with", mention=m) for m in subjects[1:]
    ]
    is_specific = (
        timing.period
        or changes_state
        or any(
            a.mention.form == "name" or reading.referents.kinds(a.mention) & _HAPPENINGS
            for a in arguments
        )
    )
    is_personal = subjects[0].form != "thing" or subjects[0].owner is not None
    if not is_specific and (
        modality in ("wished", "hypothetical") or not (arguments or is_personal)
    ):
        return False
    if modality == "planned" and not (
        is_specific or (arguments and (clause.governor or mood.progressive))
    ):
        return False
    is_dummy = bool(clause.subjects) and clause.subjects[0].lower in ("it", "that", "this")
    is_definite = (
        bool(clause.subjects) and clause.subjects[0].determiner == "the" and modality == "asserted"
    )
    if not timing.period and (is_dummy or not (is_personal or is_definite)):
        return False
    is_slight = not any(
        a.mention.form != "speaker" for a in arguments
    ) and clause.lemma not in listed("milestones")
    if is_slight and not (is_specific or clause.particle or mood.phase or modality == "negated"):
        return False
    if not (clause.tail or clause.subjects or clause.slots or clause.governor or clause.lead):
        return False  # "knackered"
    verb = (
        clause.governor.lemma if _is_phase_of(clause, mood) and clause.governor else clause.phrasal
    )
    if (
        modality == "negated"
        and not arguments
        and clause.lemma in listed("light_verbs") | {"sign", "enter", "show", "turn"}
    ):
        return _called_off(reading, reading.referents.recent, timing.period or reading.last_period)
    reading.event(
        subjects[0],
        text=text_of(reading, clause, mood),
        verb=verb,
        head=head_of(reading, clause, arguments, subjects[0]),
        arguments=tuple(arguments),
        modality=modality,
        period=timing.period,
        until=timing.until,
        never=mood.never,
        **_repetition(clause),
    )
    reading.last_period = timing.period or reading.last_period
    for argument in reversed(arguments):
        reading.referents.notice(argument.mention)
    if arguments and arguments[0].mention.noun == "ticket" and len(arguments) > 1:
        if timing.period and (clause.lemma == "have" or reading.is_future(timing.period)):
            plan(reading, arguments[1].mention, period=timing.period)
    if booked_for and modality == "asserted":
        booking(reading, clause, arguments, reading.period_of(booked_for[0], "future"))
    return True


def _is_phase_of(clause: Clause, mood: Mood) -> bool:
    """Whether the verb before it is part of what happened: "finished reading", "quit smoking"."""
    return clause.governor is not None and (bool(mood.phase) or clause.governor.lemma == "finish")


def _modality(reading: Reading, clause: Clause, mood: Mood, timing: Timing) -> str | None:
    is_over = mood.tense == "past" or mood.perfect
    if mood.modality == "negated":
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


def _dates_a_noun(reading: Reading, clause: Clause) -> bool:
    """In "sorting photos from my trip in April", April is not when the sorting is done."""
    if clause.lemma in listed("arranged_verbs") | listed("light_verbs") | {"run", "play", "start"}:
        return False
    return any(
        is_happening(reading, slot.phrase)
        and slot.phrase.determiner in ("my", "our", "the", "that")
        for slot in clause.slots
    )


def arguments_of(reading: Reading, clause: Clause) -> list[Argument]:
    found = []
    for slot in clause.slots:
        mention = reading.referents.of(slot.phrase)
        if mention and slot.role not in _UNTOLD and slot.phrase.kind == "noun":
            if mention.form == "name" or mention.noun not in listed("vague_nouns"):
                found.append(
                    Argument(role="at" if slot.role == "there" else slot.role, mention=mention)
                )
    return found


def text_of(reading: Reading, clause: Clause, mood: Mood) -> str:
    parts = [clause.verb.lower] if clause.verb else []
    if clause.verb and clause.verb.text.startswith("'"):
        parts = [clause.lemma]
    if clause.is_passive:
        parts.insert(
            0,
            "got"
            if clause.auxiliaries[-1].lemma == "get"
            else "was"
            if mood.modality == "asserted"
            else "be",
        )
    if _is_phase_of(clause, mood) and clause.governor and clause.governor.verb:
        parts[:0] = [
            clause.governor.verb.lower,
            *filter(
                None, [clause.governor.particle, clause.marker if clause.marker == "to" else ""]
            ),
        ]
    gap = [slot.phrase for slot in clause.slots if slot.phrase not in clause.tail]
    tail = [
        p
        for p in gap + clause.tail
        if p.kind != "time"
        and not (p.kind == "adverb" and p.lower not in ("home", "together", "live", "abroad"))
    ]
    while (
        tail
        and tail[-1].kind not in ("noun", "adjective", "particle", "adverb")
        and tail[-1].lower != clause.particle
    ):
        tail.pop()
    tail = list(takewhile(lambda p: p.kind not in ("relative", "subordinator"), tail))
    parts += [
        _spoken(reading, phrase, clause.lemma)
        for phrase in tail
        if phrase.lower not in ("myself", "ourselves")
    ]
    if clause.complement and clause.complement.verb:
        parts.append(text_of(reading, clause.complement, Mood()))
    return " ".join(" ".join(parts).replace(" ,", ",").split()[:LONGEST_TEXT])


def _spoken(reading: Reading, phrase: Phrase, verb: str) -> str:
    """The phrase as written, but with a pronoun spelled out."""
    link = (
        ""
        if verb in ("leave", "quit", "visit")
        else "to "
        if verb in ("get", "go", "move", "come", "fly", "drive", "travel")
        else "at "
    )
    is_one = bool(phrase.core) and phrase.core[-1].lower == "one"
    if phrase.kind == "noun" and (phrase.is_pronoun or is_one):
        mention = reading.referents.of(phrase)
        if mention and mention.form != "speaker":
            return f"{link}{mention.name}" if phrase.lower in ("here", "there") else mention.name
    text = spelled(
        [
            word
            for word in phrase.words
            if not (phrase.when and phrase.when.start <= word.start <= phrase.when.end)
        ]
    )
    return text if phrase.words[0].is_name or phrase.words[0].start else text[:1].lower() + text[1:]


def head_of(reading: Reading, clause: Clause, arguments: list[Argument], subject: Mention) -> str:
    if clause.lemma in ("move", "relocate") and not clause.first("object"):
        return "move"
    is_light = clause.lemma in listed("light_verbs") | {"see"}
    has_thing = any(a.role == "object" and a.mention.form == "thing" for a in arguments)
    for argument in arguments if is_light and not has_thing else []:
        if reading.referents.kinds(argument.mention) & _HAPPENINGS and argument.mention.noun:
            return argument.mention.noun.split()[-1]
    for argument in arguments:
        if argument.role == "object" or (is_light and argument.role in ("to", "at", "on", "for")):
            mention = argument.mention
            if mention.form == "name" and not (mention.noun and mention.type == "animal"):
                last = mention.name.split()[-1].lower()
                return (
                    last if reading.triggers.ontology.kinds_of(last) & _HAPPENINGS else clause.lemma
                )
            return mention.noun.split()[-1] if mention.noun else clause.lemma
    return clause.lemma


def _repetition(clause: Clause) -> dict[str, Any]:
    times = 2 if "twice" in clause.adverbs else 1
    for phrase in clause.all("extra", "object"):
        counted = amount([word.text for word in phrase.words])
        if counted and phrase.head.lemma == "time" and 0 < counted[0] < 10_000:
            times = int(counted[0])
    again = "again" in clause.adverbs or any(
        slot.phrase.words[0].lower == "another" for slot in clause.slots
    )
    return {"times": times, "again": again}


def plan(reading: Reading, what: Mention, **told: Any) -> None:
    """Something that the user is to have or attend."""
    head = (what.noun or what.name).split()[-1].lower()
    subject = what.owner if what.owner and what.owner.form == "speaker" else reading.user
    more = told.pop("arguments", ())
    text = " ".join([what.name, *(f"{a.role} {a.mention.name}" for a in more)])
    arguments = (Argument(role="object", mention=what), *more)
    reading.event(
        subject,
        text=text,
        verb="have",
        head=head,
        arguments=arguments,
        **({"modality": "planned"} | told),
    )


def booking(
    reading: Reading, clause: Clause, arguments: list[Argument], period: Period | None
) -> None:
    """ "Booked the inspection for Friday" is also a plan for Friday."""
    things = [a for a in arguments if a.mention.form != "speaker"]
    if things and period:
        plan(reading, things[0].mention, period=period, arguments=tuple(things[1:]))


def _plan_changed(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """Rescheduling and cancelling. Gives whether that was all that the clause had to tell."""
    if mood.modality != "asserted" and not (
        mood.modality == "planned" and clause.lemma in ("skip", "cancel")
    ):
        return False
    target = clause.first("object", "of", "from", "on") or (
        clause.subjects[0] if clause.subjects else None
    )
    what = reading.referents.of(target) if target else None
    if what is None or what.form in ("speaker", "role", "value"):
        return False
    new = next((t for t in clause.times if t.determiner in ("to", "until", "till", "for")), None)
    if (
        clause.lemma in listed("reschedule_verbs")
        and new
        and (what.form != "name" or clause.first("object") or clause.is_passive)
    ):
        plan(reading, what, period=reading.period_of(new, "future"), reschedules=True)
        return True
    if clause.lemma in listed("booking_verbs") and clause.is_passive and clause.times:
        more = (
            _what_follows(reading, clause.lead[clause.lead.index(target) + 1 :])[0]
            if target in clause.lead
            else []
        )
        plan(
            reading,
            what,
            period=reading.period_of(clause.times[0], "future"),
            arguments=(*more, *arguments_of(reading, clause)),
        )
        return True
    is_over = (
        mood.tense == "past"
        or mood.perfect
        or mood.progressive
        or clause.is_passive
        or mood.modality == "planned"
    )
    if (
        clause.phrasal in listed("cancel_verbs")
        and is_over
        and target
        and is_happening(reading, target)
    ):
        period = (
            reading.period_of(target, None)
            if clause.lemma not in ("skip", "miss")
            else reading.timing(clause, mood).period
        )
        around = clause.lead if target in clause.subjects else clause.tail
        more = (
            _what_follows(reading, around[around.index(target) + 1 :])[0]
            if target in around
            else []
        )
        plan(reading, what, modality="negated", period=period, arguments=tuple(more))
    return False


def _called_off(reading: Reading, candidates: list[Mention], period: Period | None) -> bool:
    """ "So I didn't go", of the happening that was just named."""
    what = next((m for m in candidates if reading.referents.kinds(m) & _HAPPENINGS), None)
    if what:
        plan(reading, what, modality="negated", period=period)
    return what is not None


def decided_against(reading: Reading, clause: Clause, mood: Mood) -> None:
    phrase = clause.first("against")
    what = reading.referents.of(phrase) if phrase and clause.lemma == "decide" else None
    if what and mood.modality == "asserted":
        plan(reading, what, modality="negated")


def nominal_events(reading: Reading, clause: Clause, mood: Mood | None, *, is_told: bool) -> None:
    """Happenings named by a noun and a date: "my trip to Naples in April", "the exam is on Friday"."""
    phrases = clause.lead + clause.tail
    for at, phrase in enumerate(phrases):
        is_subject = phrase in clause.subjects and clause.lemma == "be"
        is_fronted = phrase in clause.lead and phrase not in clause.subjects
        if (
            phrase.kind != "noun"
            or phrase.is_pronoun
            or not (is_happening(reading, phrase) or (is_fronted and phrase.determiner == "the"))
        ):
            continue
        if is_told and not (is_fronted or phrase.when):
            continue
        arguments, time = _what_follows(reading, phrases[at + 1 :])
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
            and (
                mood is None
                or mood.modality in ("asserted", "planned")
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


def _what_follows(reading: Reading, phrases: list[Phrase]) -> tuple[list[Argument], Phrase | None]:
    arguments = []
    while len(phrases) > 1 and phrases[0].kind == "preposition" and phrases[1].kind == "noun":
        if mention := reading.referents.of(phrases[1]):
            arguments.append(Argument(role=phrases[0].lower, mention=mention))
        phrases = phrases[2:]
    is_dated = (
        bool(phrases)
        and phrases[0].kind == "time"
        and phrases[0].determiner not in ("since", "by", "until", "before", "after")
    )
    return arguments, phrases[0] if is_dated else None


def fragment_event(reading: Reading, clause: Clause) -> bool:
    """A diary entry with no verb: "another migraine yesterday", "first day at Kestrel today"."""
    first: Slot | None = next(iter(clause.slots), None)
    if first is None or clause.is_asked or not clause.times or first.phrase.kind != "noun":
        return False
    what, opening = reading.referents.of(first.phrase), clause.tail[0]
    timing = reading.timing(clause, Mood())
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
    reading.event(
        reading.user,
        text=text_of(reading, clause, Mood()),
        verb="have" if first.role == "object" else "be",
        head=(what.noun or what.name).split()[-1].lower(),
        arguments=tuple(arguments),
        modality=modality,
        period=timing.period,
        until=timing.until,
        **_repetition(clause),
    )
    reading.last_period = timing.period
    return True
