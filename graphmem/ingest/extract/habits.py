"""Habits that the ontology has no name for, each under its own verb."""

from collections.abc import Iterator

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause
from graphmem.model.assertion import Mention

_OCCASIONAL = ("when", "whenever", "how", "what", "while", "before", "after", "once", "until")


def habit(reading: Reading, clause: Clause, mood: Mood, subject: Mention) -> bool:
    """A habit that the ontology has no name for goes under its verb: "He keeps bees"."""
    if not (subject.form == "speaker" or subject.type == "person") or not _may_be_habit(
        clause, mood
    ):
        return False
    timing = reading.timing(clause, mood)
    # "I'm growing okra too" adds to "I grow tomatoes"; "I'm making soup" tells of no habit.
    is_known = any((f.subject, f.predicate) == (subject, clause.lemma) for f in reading.known_facts)
    is_passing = (mood.progressive and not is_known) or mood.perfect or timing.period
    is_change = bool(mood.phase or timing.is_start)
    if not is_change and (is_passing or mood.tense != "present"):
        return False
    phase = mood.phase or ("begins" if timing.is_start else "holds")
    told = {"phase": phase, "modality": mood.modality, "period": timing.period}
    first = clause.slots[0].phrase if clause.slots else None
    if (
        first
        and not (first.days or first.head.lemma == "time")
        and clause.lemma not in ("smoke", "vape")
    ):
        for predicate, value in _objects(reading, clause):
            reading.fact(subject, predicate, value, **told)
        return True
    activity = _activity(reading, clause)
    is_denied = mood.modality == "negated" and not clause.slots
    if "hobby" in reading.referents.kinds(activity):
        reading.fact(subject, "has_hobby", activity, **told)
    elif is_change or is_denied or clause.lemma in listed("habits"):
        reading.fact(subject, clause.lemma, activity, **told)
    return True


def _may_be_habit(clause: Clause, mood: Mood) -> bool:
    if clause.verb is None or mood.modality not in ("asserted", "negated"):
        return False
    has_modal = any(word.tag == "MD" for word in clause.auxiliaries)
    return not (
        (clause.lemma in listed("not_habits") and not _is_a_routine(clause))
        or (clause.is_passive and clause.verb.lower not in listed("standings"))
        or (has_modal and clause.lemma not in ("eat", "drink"))
        or clause.is_governing
        or clause.marker in _OCCASIONAL
    )


def _activity(reading: Reading, clause: Clause) -> Mention:
    """The "-ing" form of the verb, in the spelling that the ontology knows."""
    stems = (clause.lemma.removesuffix("e"), clause.lemma + clause.lemma[-1])
    is_spelt = clause.verb is not None and clause.verb.tag == "VBG"
    spellings = [clause.verb.lower] if clause.verb and is_spelt else [f"{s}ing" for s in stems]
    doing = max(spellings, key=lambda word: len(reading.triggers.ontology.kinds_of(word)))
    return Mention(name=doing, form="thing", noun=doing)


def _objects(reading: Reading, clause: Clause) -> Iterator[tuple[str, Mention]]:
    """ "I sell soap and wax on Etsy" gives sell soap, sell wax and sell_on Etsy."""
    first = clause.slots[0]
    words = [*clause.phrasal.split(), *([first.role] if first.role != "object" else [])]
    for slot in clause.slots:
        value = reading.referents.of(slot.phrase)
        if value is None or value.form == "value":
            continue
        if slot is first or (slot.joined and slot.role == first.role):
            is_vague = slot.phrase.is_pronoun or value.noun in listed("vague_nouns")
            if not is_vague and slot.role not in ("quality", "there", "recipient"):
                yield "_".join(words), value
        elif slot.role == "with" and first.phrase.determiner == "the":
            yield f"{clause.lemma}_with", value  # "we heat the house with oil"
        elif value.form == "name" and slot.role in ("at", "for", "through", "on", "with", "from"):
            yield f"{clause.lemma}_{slot.role}", value


def _is_a_routine(clause: Clause) -> bool:
    roles = [slot.role for slot in clause.slots[:1]]
    is_supplied = clause.lemma == "get" and any(phrase.is_name for phrase in clause.all("from"))
    return is_supplied or (clause.lemma, *roles) in (("look", "after"), ("care", "for"))
