"""Changes that no single clause tells: the rest of the message, or of the chat, says of what.

"I closed the Monzo account and went over to Starling" has no verb of banking, and "then there was
Spokane, from 2018 to 2022" has no verb at all.
"""

import re
from collections.abc import Iterator

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood, mood_of
from graphmem.ingest.extract.reading import OpenRole, Reading, Sentence
from graphmem.ingest.extract.states import state
from graphmem.ingest.extract.syntax import Clause, Slot
from graphmem.model.assertion import FactAssertion, Mention

_GUESSED = (
    "works_at",
    "uses",
    "member_of",
)  # what "joined X" and "switched to X" mean with nothing to go by
_IN_ITS_PLACE = re.compile(r"\b(?:replac\w+|in its place|instead|upgrad\w+|successor)\b", re.I)
_IN_SEQUENCE = re.compile(r"\b(?:before|after|between|then|next|prior|previously)\b")


def read_successions(reading: Reading, sentences: list[Sentence]) -> None:
    _follow_what_ended(reading)
    for reading.span, clauses in sentences:
        for clause in clauses:
            mood = mood_of(clause) if clause.verb else Mood()
            if mood is None or mood.modality != "asserted" or clause.is_asked:
                continue
            _replacement(reading, clause, mood)
            for role, name in _unplaced_names(reading, clause):
                rules = (_open_role_filled, _returned, _successor, _next_in_history)
                if any(rule(reading, clause, mood, role, name) for rule in rules):
                    break


def holder_of_changed_role(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """ "I've switched GP, I'm with Dr Lindqvist now", which is no new job or partner."""
    phrase = clause.first("with", "object", "at")
    is_filling = clause.lemma in ("be", "see") and mood.tense != "past"
    is_filling = is_filling and all(said.lower in ("i", "we", "it") for said in clause.subjects)
    name = reading.referents.of(phrase) if phrase and phrase.is_name else None
    if not is_filling or name is None or mood.modality != "asserted":
        return False
    is_changed = "now" in clause.adverbs or clause.first("instead")
    is_own = any(said.lower != "it" for said in clause.subjects)
    if reading.open_role is None and is_changed and is_own and name.name.lower().startswith("dr"):
        reading.open_role = OpenRole(reading.speaker, "has_doctor", "doctor")
    return _open_role_filled(reading, clause, mood, "object", name)


def note_changed_role(reading: Reading, clause: Clause, mood: Mood) -> None:
    """ "Changed health funds", "got a new landlord": the name may come later."""
    phrase = clause.first("object")
    if phrase is None or mood.modality != "asserted" or not phrase.core or phrase.name:
        return
    is_new = any(word.lower == "new" for word in phrase.words)
    if not is_new and clause.lemma not in ("switch", "change", "swap", "move", "replace"):
        return
    noun = phrase.head.lemma
    pair = " ".join(word.lemma for word in phrase.core[-2:])
    predicate = reading.triggers.named_by(pair) or reading.triggers.named_by(noun)
    if not (predicate and reading.triggers.ontology.is_single(predicate)):
        named = (f for f in reversed(reading.known_facts) if f.object and f.object.form == "name")
        predicate = next((f.predicate for f in named if f.predicate.endswith(noun)), None)
    if predicate:
        predicate = "works_at" if noun == "job" else predicate
        people = (s for s in reading.subjects(clause) if s.type == "person")
        holder = next(people, reading.speaker)
        reading.open_role = OpenRole(holder, predicate, noun, reading.timing(clause, mood).period)


def _unplaced_names(reading: Reading, clause: Clause) -> Iterator[tuple[str, Mention]]:
    """The names in a clause that the message has made no fact of."""
    placed = {
        mention.name
        for fact in reading.facts
        for mention in (fact.subject, fact.object, fact.previous)
        if fact.predicate != "owns"
        if mention
    }
    doers = [Slot("object", said) for said in clause.subjects if said.is_name and reading.open_role]
    for slot in (*clause.slots, *doers):
        name = (
            reading.referents.of(slot.phrase)
            if any(word.is_name for word in slot.phrase.words)
            else None
        )
        if (
            name
            and name.form in ("name", "thing")
            and name.name not in placed
            and slot.role not in ("not", "instead", "from")
        ):
            yield slot.role, name


def _open_role_filled(
    reading: Reading, clause: Clause, mood: Mood, role: str, name: Mention
) -> bool:
    changed = reading.open_role
    if changed is None or role not in ("object", "to", "with", "at", "on"):
        return False
    holder, predicate = changed.holder, changed.predicate
    kind = reading.triggers.object_of(predicate)
    is_filled = any(
        f.predicate == predicate and f.object and f.object.form == "name" for f in reading.facts
    )
    is_misfit = (name.type == "place") != (kind == "place") or (kind == "person" and role == "at")
    if (
        is_filled
        or name.name == holder.name
        or predicate in reading.held_as(holder, name)
        or ((is_misfit or role == "on") and clause.lemma != "be")
        or (kind in ("car", "phone") and role not in ("object", "on"))
    ):
        return False
    if kind == "person" or (predicate.startswith("has_") and not kind):
        name = name.model_copy(update={"noun": changed.noun, "owner": holder, "type": "person"})
    reading.assertions = [
        a
        for a in reading.assertions
        if not (isinstance(a, FactAssertion) and a.predicate == predicate and a.phase == "begins")
    ]
    period = reading.timing(clause, mood).period or changed.period
    state(reading, holder, predicate, name, phase="begins", period=period)
    reading.open_role = None
    return True


def _replacement(reading: Reading, clause: Clause, mood: Mood) -> None:
    """ "Bram took over from Odile" puts him in whatever role she had."""
    if clause.phrasal not in ("replace", "succeed", "take over") or not (
        mood.tense == "past" or mood.perfect
    ):
        return
    sides = [next(iter(clause.subjects), None), clause.first("object", "from", "by")]
    new, old = (
        reading.referents.of(side) if side else None
        for side in sides[:: -1 if clause.is_passive else 1]
    )
    if new is None or old is None or new.form != "name":
        return
    period = reading.timing(clause, mood).period
    for predicate in reading.held_as(reading.speaker, old):
        if not any(fact.predicate == predicate for fact in reading.facts):
            state(
                reading,
                reading.speaker,
                predicate,
                new,
                phase="begins",
                period=period,
                previous=old,
            )


def _returned(reading: Reading, clause: Clause, mood: Mood, role: str, name: Mention) -> bool:
    """ "I'm back at Osprey as of today", "went back to Vodafone"."""
    is_back = clause.particle == "back" or "back" in clause.adverbs or clause.lemma == "return"
    if (
        not is_back
        or role not in ("at", "with", "to", "on")
        or clause.lemma not in listed("joining_verbs") | {"be", "return"}
    ):
        return False
    timing = reading.timing(clause, mood)
    for subject in reading.subjects(clause)[:1]:
        for predicate in reading.held_as(subject, name):
            holders = _holders(reading, subject).get(predicate, [])
            if predicate != "lives_in" and holders and not _same(holders[-1], name):
                state(reading, subject, predicate, name, phase="begins", period=timing.period)
                return True
    return False


def _successor(reading: Reading, clause: Clause, mood: Mood, role: str, name: Mention) -> bool:
    """A name that is gone over to, in a message that also names what is left."""
    is_done = mood.tense == "past" or mood.perfect
    is_joined = clause.lemma in listed("joining_verbs") and is_done and role in ("to", "with", "at")
    is_there = (
        clause.lemma == "be" and "now" in clause.adverbs and role in ("with", "at", "on", "in")
    )
    text = reading.message.content
    is_bought = role == "object" and _IN_ITS_PLACE.search(text) and name.type != "person"
    subject = next(iter(reading.subjects(clause)), None)
    if subject is None or not (is_joined or is_there or is_bought):
        return False
    is_over = any(f.phase == "ends" for f in reading.facts) or clause.particle == "over"
    left = [
        predicate
        for predicate, holders in _holders(reading, subject).items()
        if _is_named_in(text, holders[-1])
        if not _same(holders[-1], name) and (predicate == "lives_in") == (name.type == "place")
    ]
    is_errand = clause.lemma in ("go", "come") and not is_over
    if (
        len(left) != 1
        or is_errand
        or any(f.predicate == left[0] and f.phase == "begins" for f in reading.facts)
    ):
        return False
    dated = clause.previous if clause.verb is None and clause.previous else clause
    period = reading.timing(dated, mood_of(dated) or mood).period
    state(reading, subject, left[0], name, phase="begins", period=period)
    return True


def _next_in_history(
    reading: Reading, clause: Clause, mood: Mood, role: str, name: Mention
) -> bool:
    """ "In between it was Knoxville, June 2018 to July 2022" goes on with the last history told."""
    is_dummy = all(said.lower in ("it", "there", "that", "i") for said in clause.subjects)
    if (
        clause.lemma not in ("be", "", "come", "have", "own")
        or not is_dummy
        or role not in ("object", "in", "at", "with")
    ):
        return False
    timing = reading.timing(clause, Mood(tense="past"))
    words = " ".join(phrase.lower for phrase in clause.lead + clause.tail)
    is_long = timing.until and timing.period and (timing.until.end - timing.period.start).days > 90
    if not is_long and not (
        _IN_SEQUENCE.search(words)
        and mood.tense == "past"
        and not timing.period
        and role == "object"
    ):
        return False
    single = reading.triggers.ontology.is_single
    told = [
        fact
        for fact in (*(reading.known_facts if is_long else reading.earlier_facts), *reading.facts)
        if single(fact.predicate) and fact.subject == reading.speaker and fact.object
        if fact.object.form == "name" and (fact.phase == "held" or fact.period)
        if name.type != "place" or fact.object.type == "place"
    ]
    if told:
        state(
            reading,
            reading.speaker,
            told[-1].predicate,
            name,
            phase="held",
            period=timing.period,
            until=timing.until,
        )
    return bool(told)


def _follow_what_ended(reading: Reading) -> None:
    """In "quit PureGym and joined Ironworks", Ironworks is whatever PureGym was."""
    ended = {(f.subject.name, f.predicate) for f in reading.facts if f.phase == "ends" and f.object}
    if len(ended) != 1:
        return
    ((who, predicate),) = ended
    kind = reading.triggers.object_of(predicate)
    for n, fact in enumerate(reading.assertions):
        is_guess = (
            isinstance(fact, FactAssertion)
            and fact.predicate in _GUESSED
            and fact.phase == "begins"
        )
        if is_guess and fact.subject.name == who and kind in ("organization", "group", "service"):
            reading.assertions[n] = fact.model_copy(update={"predicate": predicate})


def _holders(reading: Reading, subject: Mention) -> dict[str, list[Mention]]:
    """The names that have filled each of the subject's one-valued predicates, in turn."""
    found: dict[str, list[Mention]] = {}
    for fact in reading.known_facts:
        is_held = fact.modality == "asserted" and fact.phase in ("holds", "begins")
        is_named = fact.object is not None and fact.object.form == "name"
        if (
            fact.object
            and is_held
            and is_named
            and fact.subject.name == subject.name
            and (fact.attribute or reading.triggers.ontology.is_single(fact.predicate))
        ):
            found.setdefault(fact.predicate, []).append(fact.object)
    return found


def _is_named_in(text: str, holder: Mention) -> bool:
    words = [word for word in holder.name.split() if len(word) > 3 or word == holder.name]
    return any(re.search(rf"\b{re.escape(word)}\b", text) for word in (*words[:1], *words[-1:]))


def _same(one: Mention, other: Mention) -> bool:
    return one.name.split()[0] == other.name.split()[0]
