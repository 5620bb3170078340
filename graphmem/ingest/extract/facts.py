"""From frames about states to assertions."""

from collections.abc import Iterator
from dataclasses import replace

from graphmem.ingest.extract.analysis import place_of
from graphmem.ingest.extract.events import planned
from graphmem.ingest.extract.lexicon import (
    cue,
    is_happening,
    listed,
    singular,
)
from graphmem.ingest.extract.negation import is_never
from graphmem.ingest.extract.predicates import Slot, called, slot_of
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.subjects import PERSONAL, subject_of
from graphmem.ingest.extract.syntax import clause_of, noun_phrase, overlap, span_of
from graphmem.ingest.extract.timing import timing_of
from graphmem.ingest.extract.values import in_role, is_chatter, value_of
from graphmem.language.frames import Frame, Span
from graphmem.model.assertion import AliasAssertion, Assertion, FactAssertion, Mention

_SERIAL = (
    "works_on",
    "studies",
    "takes_medication",
    "member_of",
)  # one can have several, but "switched to" ends the last
_SHORTEST_STAY = 45  # days; less is a visit
_OPPOSITES = {"likes": "dislikes", "dislikes": "likes"}
_NAMESAKES = ("person", "car", "phone", "computer")  # which "my boss" and "my car" stand for


def read_alias(reading: Reading, frame: Frame) -> None:
    name = reading.analysis[frame.value]
    if not frame.value or frame.modality != "asserted":
        return
    if frame.kind == "christening":
        beings = (m for m in reading.mentions.antecedents(frame.value[0]) if m.form != "speaker")
        before = [
            t
            for t in reading.analysis.sentence_at(frame.value[0])
            if 0 < frame.value[0] - span_of(t)[1] <= len(" called ")
        ]
        nouns = [
            reading.mentions.at(noun_phrase(t), resolving=False)
            for t in before
            if t.pos_ == "NOUN" and t.lower_ != "name"
        ]
        beings = (m for m in nouns if m) if nouns else beings
        bearer = next((m for m in beings if m.type in ("animal", "person")), None)
        bearer = bearer if bearer and bearer.form != "name" else None
    else:
        bearer, found = subject_of(reading, frame, "")
        bearer = None if found == "unknown" else bearer
    if bearer and bearer.name.casefold() != name.casefold():
        alias = Mention(name=name, form="name", type=bearer.type)
        source = reading.source(frame.value[0])
        if any(getattr(a, "object", None) == bearer for a in reading.assertions):
            christened = (f for f in reading.analysis.frames if overlap(f.value, frame.value))
            reading.taken.update(christened)  # "a cat. Her name is Miso" is one pet
        reading.assertions.append(AliasAssertion(subject=bearer, alias=alias, **source))


def read_fact(reading: Reading, frame: Frame) -> None:
    analysis, ontology = reading.analysis, reading.ontology
    if frame.kind == "unknown" and (key := called(singular(analysis[frame.previous]), ontology)):
        frame = replace(frame, kind=key, previous=None)  # "switched banks to"
    is_general = frame.kind not in ontology.predicates or frame.kind in ("uses", "takes_medication")
    wanted = "person" if frame.kind in PERSONAL else "holder" if is_general else ""
    (subject, subject_is), words = subject_of(reading, frame, wanted), analysis[frame.words]
    slot = slot_of(frame.kind, words, subject, ontology)
    value = value_of(reading, frame, frame.value, slot, words)
    if value is None and (frame.value or frame.phase != "ends"):
        return
    if value and _is_a_step(reading, frame.value, value):
        return
    if value and frame.kind == "count" and slot.implied and value.unit.endswith("s"):
        slot = Slot(value.unit, attribute=True, implied=True)  # "30 seats"
    if value and value.name == subject.name:
        subject, subject_is = reading.speaker, "unknown"  # in "Ila is their manager", not Ila
    previous = _previous(reading, frame, slot, words)
    if (value and is_chatter(reading, slot, value)) or singular(words) in listed("vague_nouns"):
        return
    if frame.kind == "relative" and not words:
        return
    known = ontology.describe(slot.predicate)
    if value and frame.kind in ("role", "relative", "has_pet"):
        value = in_role(reading, frame, value, subject, words)
    elif value and known.cardinality == "one" and known.object in _NAMESAKES:
        value = in_role(reading, frame, value, subject, value.noun or next(iter(known.nouns), ""))
    if value and value.form == "speaker" and known.inverse == slot.predicate:
        subject, value = value, subject  # "Ila broke up with me"
    fact = FactAssertion.model_validate(
        {
            "subject": subject,
            "subject_is": subject_is,
            "object": value,
            "previous": previous if previous != value else None,
            "slot": frame.kind,
            "senses": frame.senses,
            "corrects": frame.corrects,
            "reason": analysis[frame.reason],
            "confidence": round(frame.confidence, 2),
            **_narrowed(reading, frame, slot, subject)._asdict(),
            **_standing(reading, frame, replaces=previous is not None),
            **reading.source(place_of(frame)[0]),
        }
    )
    stay = fact.until.end - fact.period.start if fact.period and fact.until else None
    if not (fact.predicate == "lives_in" and stay and stay.days < _SHORTEST_STAY):
        reading.assertions += [fact, *_implications(reading, frame, fact)]


def _previous(reading: Reading, frame: Frame, slot: Slot, words: str) -> Mention | None:
    """Not the shelter that a pet came from, nor the ten of "added ten"."""
    previous = value_of(reading, frame, frame.previous, slot, words)
    if not (previous and frame.previous) or frame.kind == "has_pet":
        return None
    is_step = _is_a_step(reading, frame.previous, previous)
    nouns = (*reading.ontology.describe(slot.predicate).nouns, words)
    return None if is_step or previous.name.lower() in nouns else previous


def _is_a_step(reading: Reading, span: Span | None, value: Mention) -> bool:
    """Whether an amount was added or taken away, and so is not the whole."""
    before = reading.analysis.text[: span[0]].split()[-1:] if span else []
    return value.number is not None and any(map(cue("adds").fullmatch, before))


def _narrowed(reading: Reading, frame: Frame, slot: Slot, subject: Mention) -> Slot:
    sentence = reading.analysis.sentence_at(place_of(frame)[0]).text
    if (
        slot.predicate == "works_at"
        and frame.phase != "ends"
        and cue("second_job").search(sentence)
    ):
        return Slot("also_works_at")
    if slot.predicate == "studies" and cue("major").search(sentence):
        return Slot("majors_in")
    return Slot("lives_in") if (slot.predicate, subject.type) == ("based_in", "person") else slot


def _standing(reading: Reading, frame: Frame, *, replaces: bool) -> dict[str, object]:
    """The phase, modality and dates of a frame, which bear on one another."""
    tokens = reading.analysis.tokens(place_of(frame))
    if frame.modality == "negated" and tokens and cue("no_more").search(tokens[0].doc.text):
        frame = replace(frame, phase="ends")
    timing = timing_of(frame, reading.analysis, reading.message.said_at)
    phase, modality = frame.phase, frame.modality
    if phase == "holds" and (timing.is_start or replaces) and modality == "asserted":
        phase = "begins"
    if modality == "planned" and timing.is_effective:
        modality = "asserted"
    elif modality == "asserted" and reading.is_ahead(timing.period) and not timing.is_effective:
        modality = "planned"
    return {
        "phase": phase,
        "modality": modality,
        "period": timing.period,
        "until": timing.until if phase != "ends" else None,
        "never": modality == "negated" and bool(tokens) and is_never(clause_of(tokens[0])),
    }


def _implications(reading: Reading, frame: Frame, fact: FactAssertion) -> Iterator[Assertion]:
    if fact.modality != "asserted" or not (fact.object and frame.value):
        return
    before = reading.analysis.text[max(0, frame.value[0] - 60) : frame.value[0]]
    if fact.predicate in _SERIAL and not fact.previous and cue("switched").search(before):
        yield fact.model_copy(update={"object": None, "phase": "ends"})
    if fact.predicate in _OPPOSITES and cue("now").search(reading.analysis[fact.start, fact.end]):
        lapsed = {"predicate": _OPPOSITES[fact.predicate], "phase": "holds", "modality": "negated"}
        yield fact.model_copy(update=lapsed)
    what, when = fact.subject, fact.object.period
    if frame.kind == "date" and when and is_happening(what.name, reading.ontology):
        is_over = when.last < reading.message.said_at.date()
        more = {"modality": "asserted"} if is_over else {"reschedules": fact.phase == "begins"}
        yield planned(what, fact, subject=what.owner or reading.speaker, period=when, **more)
    drug = reading.analysis[frame.words] if frame.kind == "dose" else ""
    is_told = any(overlap(other.value, frame.words) for other in reading.analysis.frames)
    is_taken = fact.phase in ("holds", "begins") and not is_told
    # A bare change of dose may be anyone's, so it does not show who takes the drug.
    is_whose = fact.subject_is in ("named", "likely") or fact.phase == "holds"
    if drug.lower() not in ("", "dose", "dosage") and is_taken and is_whose:
        yield FactAssertion(
            **fact.model_dump(include={"start", "end", "subject", "subject_is", "confidence"}),
            predicate="takes_medication",
            object=Mention(name=drug.lower(), form="thing", noun=drug.lower()),
            slot="takes_medication",
        )
