"""Whom a frame is about, and how sure that is."""

import re

from graphmem.ingest.extract.analysis import place_of
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.reading import Reading
from graphmem.language.frames import Frame
from graphmem.model.assertion import Mention, SubjectIs

PERSONAL = ("lives_in", "works_at", "works_as", "reports_to", "has_partner", "studies_at")
_PRESCRIBER = re.compile(r"(?i)(?:dr|doctor|nurse)\b")


def subject_of(reading: Reading, frame: Frame, wanted: str) -> tuple[Mention, SubjectIs]:
    """`wanted` is the type that the frame calls for. Slot linking may find a better subject."""
    if frame.subject == "speaker":
        return reading.speaker, "guessed"
    if frame.subject == "earlier":
        if frame.kind in reading.ontology.predicates:
            return reading.speaker, "guessed"
        last = reading.mentions.last_subject(place_of(frame)[0])
        is_name = last is not None and not last.name.islower()
        return (last, "guessed") if last and is_name else (reading.speaker, "unknown")
    said = reading.mentions.at(frame.subject, wanted)
    if said is None or (not said.owner and said.name in listed("stand_ins")):
        return reading.speaker, "unknown"
    if frame.kind in ("takes_medication", "dose") and _PRESCRIBER.match(said.name):
        return reading.speaker, "guessed"
    word = reading.analysis[frame.subject].lower()
    is_group = word in ("we", "our", "us") and wanted == "holder"
    return said, "guessed" if is_group else "likely" if word in listed("pronouns") else "named"
