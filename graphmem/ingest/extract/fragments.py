"""States told without a verb: "first day at Kestrel", "new phone: Pixel 8"."""

from itertools import takewhile

from graphmem.ingest.extract.copulas import role_predicate
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.slots import fill_slots
from graphmem.ingest.extract.states import state
from graphmem.ingest.extract.syntax import Clause, Phrase, Word
from graphmem.model.assertion import FactAssertion, Mention, Phase
from graphmem.model.time import Period

_ATTENDED = {"school": "studies_at", "group": "member_of"}
_HELD_BY = {"membership": "member_of", "subscription": "subscribes_to"}


def first_or_last_day(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """ "First day at Kestrel today", "Friday was my last day at Acme", "new job at Cobalt"."""
    phrases = [p for p in clause.lead + clause.tail if p.kind != "time"]
    for phrase, link, place in zip(phrases, phrases[1:], phrases[2:], strict=False):
        words = [word.lemma for word in phrase.core]
        where = reading.referents.of(place) if link.lower in ("at", "with", "for") else None
        if not words or where is None or where.form != "name":
            continue
        phase: Phase
        if words[-1] in ("day", "shift", "week") and words[0] in ("first", "last", "final", "1st"):
            phase = "begins" if words[0] in ("first", "1st") else "ends"
        elif words[0] == "new" and words[-1] in listed("job_nouns"):
            phase = "begins"
        elif (
            words[-1] in listed("job_nouns")
            and phrase.determiner == "my"
            and len(words) == 1
            and mood.tense == "present"
            and not mood.perfect
        ):
            phase = "holds"
        else:
            continue
        kinds = reading.referents.kinds(where)
        is_work = words[-1] == "shift" or (_teaches(reading) and "school" in kinds)
        usual = (p for kind, p in _ATTENDED.items() if kind in kinds and not is_work)
        predicate = next(usual, "works_at")
        owned = reading.referents.of(phrase)
        subject = (owned.owner if owned else None) or next(
            iter(reading.subjects(clause)), reading.speaker
        )
        if subject.form == "thing":
            subject = reading.speaker
        period = reading.timing(clause, mood).period if phase != "holds" else None
        if (
            period is None
            and words[-1] in ("day", "shift")
            and clause.lemma in ("", "do", "be", "finish", "survive")
            and (clause.lemma != "be" or mood.tense == "present")
            and not clause.times
        ):
            period = Period.day_of(reading.message.said_at)  # "first day at Acme is done"
        modality = "planned" if reading.is_future(period) else mood.modality
        if modality in ("asserted", "planned"):
            state(reading, subject, predicate, where, phase=phase, period=period, modality=modality)
            return True
    return _last_day_there(reading, clause, mood)


def _teaches(reading: Reading) -> bool:
    """Whether the speaker is known to work at a school."""
    jobs = (
        f for f in reading.known_facts if (f.subject, f.predicate) == (reading.speaker, "works_at")
    )
    return any(job.object and "school" in reading.referents.kinds(job.object) for job in jobs)


def _last_day_there(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """ "Handed in my notice at Alder, last day was Friday"."""
    is_last = any(
        [word.lower for word in phrase.core] == ["last", "day"]
        for phrase in clause.lead + clause.tail
    )
    employer = next(
        (
            m
            for m in reading.referents.recent[:4]
            if m.form == "name" and m.type != "place" and not m.noun
        ),
        None,
    )
    period = reading.timing(clause, mood).period
    if (
        any(map(_is_first_day, clause.subjects + clause.all("object")))
        and period
        and clause.lemma in ("be", "")
    ):
        _date_the_start(reading, period)
    if not is_last or employer is None or period is None or clause.first("of", "in"):
        return False
    modality = "planned" if reading.is_future(period) else mood.modality
    state(
        reading,
        reading.speaker,
        "works_at",
        employer,
        phase="ends",
        period=period,
        modality=modality,
    )
    return True


def _is_first_day(phrase: Phrase) -> bool:
    words = [word.lemma for word in phrase.core]
    return words[:1] == ["first"] and words[-1] in ("day", "shift", "session", "lesson", "class")


def _date_the_start(reading: Reading, period: Period) -> None:
    """ "Joined the hospice, first shift was today"."""
    for n, fact in enumerate(reading.assertions):
        if (
            isinstance(fact, FactAssertion)
            and not fact.period
            and fact.phase != "ends"
            and fact.predicate in ("works_at", "works_as", "member_of", "studies_at", "has_hobby")
        ):
            modality = "planned" if reading.is_future(period) else fact.modality
            update = {"phase": "begins", "period": period, "modality": modality}
            reading.assertions[n] = fact.model_copy(update=update)


def with_i_am(clause: Clause) -> Clause | None:
    """The clause that "now at Redfern", "not vegan any more" or "as a nurse" implies."""
    phrases = (
        clause.tail
        if clause.verb is None
        else list(takewhile(lambda p: p not in clause.subjects, clause.lead))
    )
    if not phrases:
        return None
    is_role = phrases[0].lower == "as" and len(phrases) > 1 and phrases[1].determiner in ("a", "an")
    is_role = is_role and (
        clause.verb is None or any(said.lower in ("i", "we") for said in clause.subjects)
    )
    is_marked = {"now", "anymore"} & set(clause.adverbs) or any(
        time.determiner == "since" for time in clause.times
    )
    if not is_role and not (clause.verb is None and is_marked and clause.slots):
        return None
    implied = Clause(Word("am", "be", "VBP", "ROOT", "", 0, 0), tail=phrases[is_role:])
    fill_slots(implied)
    return implied


def added_to_list(reading: Reading, clause: Clause, mood: Mood | None) -> None:
    """ "Add kiwi to my allergies", "the doctor added metformin to my meds"."""
    heading = clause.first("to", "on")
    is_done = mood is not None and mood.modality == "asserted"
    if (
        clause.lemma not in ("add", "put")
        or heading is None
        or not (is_done or not clause.subjects)
    ):
        return
    named = (
        reading.triggers.named_by(form)
        for word in heading.core
        for form in (word.lemma, word.lower)
    )
    predicate = next(filter(None, named), None)
    if predicate is None or reading.triggers.ontology.is_single(predicate):
        return
    period = reading.timing(clause, mood).period if mood else None
    for phrase in clause.all("object") if heading.determiner in ("my", "the") else ():
        if value := reading.referents.of(phrase):
            phase = "begins" if period else "holds"
            state(reading, reading.speaker, predicate, value, phase=phase, period=period)


def possessed_states(reading: Reading, clause: Clause, mood: Mood | None) -> None:
    """States inside a noun phrase: "my flat in Ghent", "a latex allergy", "my gym membership"."""
    if mood and mood.modality != "asserted":
        return
    phrases = clause.lead + clause.tail
    is_had = mood is not None and clause.lemma in ("have", "develop", "diagnose", "get")
    haver = next(iter(reading.subjects(clause)), None) if is_had else None
    for at, phrase in enumerate(phrases):
        mention = reading.referents.of(phrase) if phrase.kind == "noun" and phrase.core else None
        holder = mention and (mention.owner or (haver if phrase in clause.tail else None))
        if mention is None or holder is None:
            continue
        link = phrases[at + 1].lower if at + 2 < len(phrases) else ""
        other = reading.referents.of(phrases[at + 2]) if link else None
        kind, about = phrase.head.lemma, _modifier(phrase)
        if kind in ("allergy", "intolerance") and about and about.name not in ("food", "seasonal"):
            state(reading, holder, "allergic_to", about)
        elif kind in _HELD_BY and not _has_ended(reading):
            value = other if link in ("at", "with", "to") else about
            if value and (is_had or (value.form == "name" and mood and mood.tense == "present")):
                state(reading, holder, _HELD_BY[kind], value)
        elif (
            link == "in"
            and other
            and other.form == "name"
            and (mention.owner == reading.speaker or (mention.owner and kind == "home"))
            and _is_own_home(phrase)
            and mood_is_present(mood)
            and not clause.is_asked
        ):
            is_new = any(word.lower == "new" for word in phrase.core)
            state(reading, holder, "lives_in", other, phase="begins" if is_new else "holds")


def _modifier(phrase: Phrase) -> Mention | None:
    """The latex of "a severe latex allergy"."""
    words = [w for w in phrase.core[:-1] if w.is_noun or w.lower not in listed("degrees")]
    if not words:
        return None
    name = " ".join(word.text for word in words)
    if words[0].is_name:
        return Mention(name=name, form="name")
    return Mention(name=name, form="thing", noun=words[-1].lemma)


def _is_own_home(phrase: Phrase) -> bool:
    """ "My little flat", but not "my holiday flat"."""
    is_plain = {word.lower for word in phrase.core[:-1]} <= {"new", "little", "small", "tiny"}
    return is_plain and phrase.head.lemma in (
        "flat",
        "apartment",
        "house",
        "home",
        "place",
        "condo",
    )


def own_car_or_phone(reading: Reading, clause: Clause, mood: Mood) -> None:
    """ "My Pixel 6 keeps dying", "my new Corolla arrived today"."""
    said = next((phrase for phrase in clause.lead if phrase.determiner in ("my", "our")), None)
    thing = reading.referents.of(said) if said else None
    if (
        said is None
        or thing is None
        or mood.modality not in ("asserted", "negated")
        or thing.noun in ("car", "phone")
    ):
        return
    kinds, words = reading.referents.kinds(thing), {word.lower for word in said.words}
    predicate = "drives" if "car" in kinds else "uses_phone" if "phone" in kinds else None
    facts = [a for a in reading.assertions if isinstance(a, FactAssertion)] + (
        [] if "new" in words else reading.known_facts
    )
    is_generic = thing.form != "name" and thing.name in listed("generic_products")
    if (
        predicate is None
        or is_generic
        or words & listed("former")
        or any(fact.predicate == predicate for fact in facts)
    ):
        return
    if "new" in words:
        period = reading.timing(clause, mood).period if clause.lemma in ("arrive", "come") else None
        state(reading, reading.speaker, predicate, thing, phase="begins", period=period)
    elif mood_is_present(mood):
        state(reading, reading.speaker, predicate, thing)


def mood_is_present(mood: Mood | None) -> bool:
    return mood is None or (mood.tense == "present" and not mood.perfect)


def _has_ended(reading: Reading) -> bool:
    return any(
        isinstance(fact, FactAssertion) and fact.phase == "ends" for fact in reading.assertions
    )


def labelled_role(reading: Reading, clause: Clause, following: Clause | None) -> bool:
    """ "New phone: Pixel 8", "my dentist: Dr Lee"."""
    label = clause.first("object")
    value = following.first("object") if following and following.verb is None else None
    predicate = role_predicate(reading, label) if label and len(clause.slots) == 1 else None
    named = reading.referents.of(value) if value else None
    if not (label and predicate and named and named.form == "name" and clause.is_label):
        return False
    is_new = label.core[0].lower == "new"
    predicate = "works_at" if predicate == "works_as" else predicate
    period = reading.timing(clause, Mood()).period or (
        following and reading.timing(following, Mood()).period
    )
    state(
        reading,
        reading.speaker,
        predicate,
        named,
        phase="begins" if is_new else "holds",
        period=period,
    )
    return True
