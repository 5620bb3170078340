"""States told without a verb: "first day at Kestrel", "new phone: Pixel 8"."""

from graphmem.ingest.extract.clauses import Clause
from graphmem.ingest.extract.copulas import role_predicate
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.states import state
from graphmem.model.assertion import Phase


def first_or_last_day(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """ "First day at Kestrel today", "Friday was my last day at Acme", "new job at Cobalt"."""
    phrases = [p for p in clause.lead + clause.tail if p.kind != "time"]
    for phrase, link, place in zip(phrases, phrases[1:], phrases[2:], strict=False):
        words = [word.lemma for word in phrase.core]
        where = reading.referents.of(place) if link.lower in ("at", "with") else None
        if not words or where is None or where.form != "name":
            continue
        phase: Phase
        if words[-1] in ("day", "shift", "week") and words[0] in ("first", "last", "final", "1st"):
            phase = "begins" if words[0] in ("first", "1st") else "ends"
        elif words[0] == "new" and words[-1] in listed("job_nouns"):
            phase = "begins"
        elif words[-1] in listed("job_nouns") and phrase.determiner == "my" and clause.verb and len(words) == 1:
            phase = "holds"
        else:
            continue
        kinds = reading.referents.kinds(where)
        predicate = "studies_at" if "school" in kinds else "member_of" if "group" in kinds else "works_at"
        owned = reading.referents.of(phrase)
        subject = (owned.owner if owned else None) or next(iter(reading.subjects(clause)), reading.speaker)
        if subject.form == "thing":
            subject = reading.speaker
        period = reading.timing(clause, mood).period if phase != "holds" else None
        modality = "planned" if reading.is_future(period) else mood.modality
        if modality in ("asserted", "planned"):
            state(reading, subject, predicate, where, phase=phase, period=period, modality=modality)
            return True
    return False


def labelled_role(reading: Reading, clause: Clause, following: Clause | None) -> bool:
    """ "New phone: Pixel 8", "my dentist: Dr Lee"."""
    label = clause.first("object")
    value = following.first("object") if following and following.verb is None else None
    predicate = role_predicate(reading, label) if label and len(clause.slots) == 1 else None
    named = reading.referents.of(value) if value else None
    if not (label and predicate and named and named.form == "name") or clause.is_asked:
        return False
    is_new = label.core[0].lower == "new"
    period = reading.timing(clause, Mood()).period
    state(reading, reading.speaker, predicate, named, phase="begins" if is_new else "holds", period=period)
    return True


def holder_of_changed_role(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """ "I've switched GP, I'm with Dr Lindqvist now", "we've changed banks, it's Monzo now"."""
    phrase = clause.first("with", "object", "at")
    is_filling = clause.lemma in ("be", "see") and phrase is not None and phrase.is_name
    if not is_filling or mood.modality != "asserted" or mood.tense == "past" or reading.open_role is None:
        return False
    value = reading.referents.of(phrase) if phrase else None
    if value is None:
        return False
    predicate, noun, period = reading.open_role
    if reading.triggers.object_of(predicate) == "person":
        value = value.model_copy(update={"noun": noun, "owner": reading.speaker, "type": "person"})
    period = reading.timing(clause, mood).period or period
    state(reading, reading.speaker, predicate, value, phase="begins", period=period)
    reading.open_role = None
    return True


def note_changed_role(reading: Reading, clause: Clause, mood: Mood) -> None:
    phrase = clause.first("object")
    if phrase is None or mood.modality != "asserted" or phrase.kind != "noun" or phrase.is_pronoun:
        return
    is_new = any(word.lower == "new" for word in phrase.words)
    noun = phrase.head.lemma
    predicate = reading.triggers.named_by(noun)
    if predicate and (is_new or clause.lemma in listed("switch_verbs")):
        predicate = "works_at" if noun == "job" else predicate
        reading.open_role = predicate, noun, reading.timing(clause, mood).period
