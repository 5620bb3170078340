"""Whom a frame is about, and how sure that is."""

from typing import NamedTuple

from graphmem.ingest.extract import coreference
from graphmem.ingest.extract.analysis import place_of
from graphmem.ingest.extract.lexicon import cue, listed
from graphmem.ingest.extract.predicates import Slot
from graphmem.ingest.extract.reading import Reading
from graphmem.language.frames import Frame
from graphmem.model.assertion import Mention, SubjectIs

PERSONAL = ("lives_in", "works_at", "works_as", "reports_to", "has_partner", "studies_at")
_OWN = ("uses", "takes_medication", "relation", "relative", "unknown")  # the speaker's if unsaid


class Subject(NamedTuple):
    mention: Mention
    subject_is: SubjectIs
    slot: Slot


def said_subject(reading: Reading, frame: Frame, wanted: str) -> Mention | None:
    if frame.subject == "earlier":
        return reading.mentions.last_subject(place_of(frame)[0])
    if frame.subject == "speaker":
        return reading.speaker
    return reading.mentions.at(frame.subject, wanted)


def subject_of(
    reading: Reading, frame: Frame, said: Mention | None, slot: Slot, previous: Mention | None
) -> Subject:
    """For a slot that anything can have. `said` is what the frame's own words give."""
    if isinstance(frame.subject, str):
        return _unsaid(reading, frame, slot, previous)
    if said is None or (not said.owner and said.name in listed("stand_ins")):
        return Subject(reading.speaker, "unknown", slot)
    word = reading.analysis[frame.subject].lower()
    if word in listed("pronouns"):
        return Subject(said, "likely", slot)
    is_loose = frame.kind == "role" and slot.attribute and word == "our"
    is_swap = word in ("i", "we") and frame.kind == "unknown"
    return Subject(said, "guessed" if is_loose or is_swap else "named", slot)


def _unsaid(reading: Reading, frame: Frame, slot: Slot, previous: Mention | None) -> Subject:
    """Whatever this message is about, or else whatever was last said to have such a slot."""
    offset, is_earlier = place_of(frame)[0], frame.subject == "earlier"
    if frame.kind == "role" and (place := reading.mentions.place_before(frame.words or (0, 0))):
        return Subject(place, "named", slot)
    if frame.kind in _OWN and not is_earlier:
        return Subject(reading.speaker, "guessed", slot)
    is_note = not cue("first_person").search(reading.analysis.text)
    for topic in reading.assertions[-1:]:
        if topic.subject.form == "name" and (is_earlier or slot.implied or is_note):
            is_near = topic.start <= offset < topic.end and frame.kind != "role"
            return Subject(topic.subject, "likely" if is_near else "guessed", slot)
    holder = coreference.holder_of(slot.predicate, previous, reading.told())
    if holder and (is_earlier or not slot.implied or previous):
        named = Slot(holder.predicate, holder.attribute, holder.implied)
        return Subject(holder.subject, "likely", named if slot.implied else slot)
    is_personal = slot.predicate in reading.ontology.predicates
    if is_earlier and not is_personal and (last := reading.mentions.last_subject(offset)):
        return Subject(last, "guessed", slot)
    return Subject(reading.speaker, "unknown" if slot.implied else "guessed", slot)
