"""Habits that the ontology has no name for, each under its own verb."""

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause
from graphmem.model.assertion import Mention


def habit(reading: Reading, clause: Clause, mood: Mood, subject: Mention) -> bool:
    """A habit that the ontology has no name for goes under its verb: "He keeps bees"."""
    is_being = subject.form == "speaker" or subject.type == "person"
    if (
        clause.verb is None
        or (clause.lemma in listed("not_habits") and not _is_a_routine(clause))
        or not is_being
        or (clause.is_passive and clause.verb.lower not in listed("standings"))
    ):
        return False
    timing = reading.timing(clause, mood)
    # "I'm growing okra too" adds to "I grow tomatoes"; "I'm making soup" tells of no habit.
    is_known = any(
        f.predicate == clause.lemma and f.subject == subject for f in reading.known_facts
    )
    is_passing = (mood.progressive and not is_known) or mood.perfect or timing.period
    is_habit = mood.tense == "present" and not is_passing
    if (
        mood.modality not in ("asserted", "negated")
        or clause.is_governing
        or clause.marker
        in ("when", "whenever", "how", "what", "while", "before", "after", "once", "until")
    ):
        return False
    if not (mood.phase or timing.is_start or is_habit) or (
        any(w.tag == "MD" for w in clause.auxiliaries) and clause.lemma not in ("eat", "drink")
    ):
        return False
    phase = mood.phase or ("begins" if timing.is_start else "holds")
    told = {"phase": phase, "modality": mood.modality, "period": timing.period}
    if not clause.slots or clause.slots[0].phrase.days or clause.lemma in ("smoke", "vape"):
        stems = (clause.lemma.removesuffix("e"), clause.lemma + clause.lemma[-1])
        spellings = (
            [clause.verb.lower] if clause.verb.tag == "VBG" else [f"{stem}ing" for stem in stems]
        )
        doing = max(spellings, key=lambda word: len(reading.triggers.ontology.kinds_of(word)))
        activity = Mention(name=doing, form="thing", noun=doing)
        if "hobby" in reading.referents.kinds(activity):
            reading.fact(subject, "has_hobby", activity, **told)
        elif (
            mood.phase
            or timing.is_start
            or clause.lemma in listed("habits")
            or (mood.modality == "negated" and not clause.slots)
        ):
            reading.fact(subject, clause.lemma, activity, **told)
        return True
    first = clause.slots[0]
    predicate = "_".join(
        [*clause.phrasal.split(), *([first.role] if first.role != "object" else [])]
    )
    for slot in clause.slots:
        value = reading.referents.of(slot.phrase)
        is_listed = slot is first or (slot.joined and slot.role == first.role)
        if (
            not is_listed
            and slot.role in ("at", "for", "through", "on", "with", "from")
            and value
            and value.form == "name"
        ):
            reading.fact(subject, f"{clause.lemma}_{slot.role}", value, **told)
        if (
            is_listed
            and value
            and value.form != "value"
            and not slot.phrase.is_pronoun
            and value.noun not in listed("vague_nouns")
        ) and slot.role not in ("quality", "there", "recipient"):
            reading.fact(subject, predicate, value, **told)
    return True


def _is_a_routine(clause: Clause) -> bool:
    roles = [slot.role for slot in clause.slots[:1]]
    is_supplied = clause.lemma == "get" and any(phrase.is_name for phrase in clause.all("from"))
    return is_supplied or (clause.lemma, *roles) in (("look", "after"), ("care", "for"))
