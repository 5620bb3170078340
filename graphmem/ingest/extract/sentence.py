"""Applies the rules to the clauses of one sentence."""

from graphmem.ingest.extract import attributes, copulas, events, fragments, states, successions
from graphmem.ingest.extract.changes import change
from graphmem.ingest.extract.dating import spread_dates
from graphmem.ingest.extract.habits import habit
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood, mood_of
from graphmem.ingest.extract.naming import named_afterwards, naming
from graphmem.ingest.extract.nominals import fragment_event, nominal_events
from graphmem.ingest.extract.plans import decided_against, mused_on, plan_changed
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.relations import having_someone, relations
from graphmem.ingest.extract.syntax import Clause, spelled
from graphmem.model.assertion import Mention

_LONGEST_REASON = 24  # words


def read_clauses(reading: Reading, clauses: list[Clause]) -> None:
    told: list[tuple[Clause, range]] = []
    for n, clause in enumerate(clauses):
        before = len(reading.assertions)
        reading.reason = _reason(clauses, n)
        mood = mood_of(clause) or _dated_gerund(reading, clause)
        _notice(reading, clause, "lead")
        if named_afterwards(reading, clause):
            continue
        if reading.message.role == "user":
            _read_implied(reading, clause)
        if clause.verb is None:
            _read_fragment(reading, clause, clauses[n + 1] if n + 1 < len(clauses) else None)
        elif not naming(reading, clause):
            is_told = _read_clause(reading, clause, mood) if mood else False
            if not clause.is_asked or any(p.determiner in ("my", "our") for p in clause.tail):
                nominal_events(reading, clause, mood, is_told=is_told)
        if mood is None or mood.modality != "hypothetical" or clause.marker != "if":
            for phrase in clause.lead + clause.tail:
                if phrase.kind == "noun":
                    is_unreal = mood is not None and mood.modality != "asserted"
                    relations(reading, phrase, named_only=clause.is_asked or is_unreal)
        if reading.message.role == "user" and (mood or clause.verb is None):
            fragments.possessed_states(reading, clause, mood)
        _notice(reading, clause, "tail")
        told.append((clause, range(before, len(reading.assertions))))
    spread_dates(reading, told)


def _dated_gerund(reading: Reading, clause: Clause) -> Mood | None:
    """ "Still buzzing from watching the final last weekend": the date shows that it happened."""
    if clause.verb is None or clause.verb.tag != "VBG" or clause.is_asked or clause.is_negated:
        return None
    outer = mood_of(clause.governor) if clause.governor else Mood()
    if outer is None or outer.modality != "asserted" or clause.marker in ("participle", "unknown"):
        return None
    period = reading.timing(clause, Mood(), clause.times or clause.shared_times).period
    is_past = period is not None and period.last < reading.message.said_at.date()
    return Mood(tense="past") if is_past else None


def _read_clause(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """Gives whether the clause told of an event."""
    subjects = reading.subjects(clause)
    subject = subjects[0] if subjects else None
    if successions.holder_of_changed_role(reading, clause, mood):
        return False
    if subject is None:
        if (
            clause.lemma in listed("booking_verbs")
            and clause.is_passive
            and mood.modality == "asserted"
        ):
            plan_changed(reading, clause, mood)
        fragments.first_or_last_day(reading, clause, mood)
        attributes.attribute(reading, clause, mood, None)
        return False
    stated = reading.message.role == "user" and change(reading, clause, mood, subjects)
    for each in subjects if reading.message.role == "user" and not stated else ():
        stated |= (
            states.triggered_facts(reading, clause, mood, each)
            | copulas.copula(reading, clause, mood, each)
            | having_someone(reading, clause, mood, each)
        )
    if (
        reading.message.role == "assistant"
        and clause.subjects
        and clause.subjects[0].determiner == "your"
    ):
        stated = copulas.copula(reading, clause, mood, subject, describing=subject.form == "role")
    stated = stated or fragments.first_or_last_day(reading, clause, mood)
    has_value = (
        attributes.attribute(reading, clause, mood, subject)
        if not (stated and clause.lemma == "be")
        else False
    )
    if not (stated or has_value) and reading.message.role == "user":
        habit(reading, clause, mood, subject)
    if reading.message.role == "user":
        fragments.own_car_or_phone(reading, clause, mood)
    successions.note_changed_role(reading, clause, mood)
    decided_against(reading, clause, mood)
    mused_on(reading, clause)
    if clause.lemma in ("be", "live", "own") and (stated or has_value):
        return False
    return events.verbal_event(
        reading, clause, mood, reading.subjects(clause), changes_state=stated
    )


def _read_implied(reading: Reading, clause: Clause) -> None:
    fragments.added_to_list(reading, clause, mood_of(clause))
    implied = fragments.with_i_am(clause)
    mood = mood_of(implied) if implied else None
    if implied and mood and not successions.holder_of_changed_role(reading, implied, mood):
        states.triggered_facts(reading, implied, mood, reading.speaker)
        copulas.copula(reading, implied, mood, reading.speaker, describing=False)


def _read_fragment(reading: Reading, clause: Clause, following: Clause | None) -> None:
    if clause.is_asked:
        return
    fragments.first_or_last_day(reading, clause, Mood())
    successions.note_changed_role(reading, clause, Mood())
    if fragments.labelled_role(reading, clause, following) or attributes.labelled_value(
        reading, clause, following
    ):
        return
    is_told = fragment_event(reading, clause)
    nominal_events(reading, clause, None, is_told=is_told)


def _notice(reading: Reading, clause: Clause, part: str) -> None:
    """Makes what the clause names available to pronouns, with its subject foremost."""
    if part == "lead":
        for phrase in clause.subjects:
            reading.referents.of(phrase)
        return
    phrases = [p for p in reversed(clause.tail) if p.kind == "noun"] + clause.subjects
    if clause.lemma == "come":  # "after the Neon came a Focus" is about the Focus
        phrases += clause.all("object")
    for phrase in phrases:
        if phrase.possessor and (owner := reading.referents.of(phrase.possessor)):
            reading.referents.notice(owner)
        if len(phrase.core) > 1 and phrase.core[0].entity == "GPE":  # "Leeds rents are mad"
            place = spelled([word for word in phrase.core if word.is_name])
            reading.referents.notice(
                Mention(name=place or phrase.core[0].text, form="name", type="place")
            )
        if mention := reading.referents.of(phrase):
            reading.referents.notice(mention)


def _reason(clauses: list[Clause], at: int) -> str:
    clause = clauses[at]
    if clause.marker == "so" and clause.previous and clause.previous.verb and clause.subjects:
        return _words(clauses[at - 1 : at]).removeprefix("but ").removeprefix("and ")
    for n, phrase in enumerate(clause.tail):
        if phrase.lower in ("because", "due", "thanks", "owing") and len(clause.tail) > n + 2:
            return " ".join(p.text for p in clause.tail[n + 2 :])
    following = clauses[at + 1 :]
    while following and following[0].governor:
        following = following[1:]
    if following and following[0].marker == "because":
        rest = [following[0], *(c for c in following[1:3] if c.governor or c.is_run_on)]
        return _words(rest).removeprefix("because ")
    return ""


def _words(clauses: list[Clause]) -> str:
    words = []
    for clause in clauses:
        words += [word for phrase in clause.lead for word in phrase.words]
        words += [clause.verb] if clause.verb else []
        words += [word for phrase in clause.tail for word in phrase.words]
    return spelled(words[:_LONGEST_REASON])
