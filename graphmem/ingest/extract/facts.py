"""From frames about states to assertions."""

import re
from dataclasses import replace
from typing import Literal

from graphmem.ingest.extract import coreference
from graphmem.ingest.extract.analysis import place_of
from graphmem.ingest.extract.events import planned
from graphmem.ingest.extract.lexicon import (
    cue,
    is_happening,
    kinds,
    lemmas,
    listed,
    singular,
    type_of,
)
from graphmem.ingest.extract.negation import is_never
from graphmem.ingest.extract.predicates import Slot, called, slot_of, slot_words
from graphmem.ingest.extract.quantities import amount, starts_with_number
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import clause_of, overlap
from graphmem.ingest.extract.timing import dates_in, timing_of
from graphmem.language.frames import Frame, Span
from graphmem.language.inflection import inflected
from graphmem.model.assertion import AliasAssertion, FactAssertion, Mention
from graphmem.model.time import Period

_PERSONAL = ("lives_in", "works_at", "works_as", "reports_to", "has_partner", "studies_at")
_VALUE_TYPES = {"car": "product", "phone": "product", "computer": "product", "pet": "animal"}
_VALUE_TYPES |= {"school": "organization", "group": "organization"}
_VALUE_TYPES |= {kind: kind for kind in ("person", "place", "organization")}
_SERIAL = ("works_on", "studies")  # one can have several, but "switched to" ends the last
_SHORTEST_STAY = 45  # days; less is a visit
_OPPOSITES = {"likes": "dislikes", "dislikes": "likes"}
_CODE = re.compile(r"\S*[\d@/]\S*")


def read_alias(reading: Reading, frame: Frame) -> None:
    name = reading.analysis[frame.value]
    if not frame.value or frame.modality != "asserted":
        return
    if frame.kind == "christening":
        beings = (m for m in reading.mentions.antecedents(frame.value[0]) if m.form != "speaker")
        bearer = next((m for m in beings if m.type in ("animal", "person")), None)
        bearer = bearer if bearer and bearer.form != "name" else None
    else:
        bearer = _said_subject(reading, frame, "")
    if bearer and bearer.name.casefold() != name.casefold():
        alias = Mention(name=name, form="name", type=bearer.type)
        source = reading.source(frame.value[0])
        if any(getattr(a, "object", None) == bearer for a in reading.assertions):
            christened = (f for f in reading.analysis.frames if overlap(f.value, frame.value))
            reading.taken.update(christened)  # "a cat. Her name is Miso" is one pet
        reading.assertions.append(AliasAssertion(subject=bearer, alias=alias, **source))


def read_fact(reading: Reading, frame: Frame) -> None:
    analysis, place = reading.analysis, place_of(frame)
    is_general = frame.kind not in reading.ontology.predicates or frame.kind in (
        "uses",
        "takes_medication",
    )
    subject = _said_subject(
        reading, frame, "person" if frame.kind in _PERSONAL else "holder" if is_general else ""
    )
    words = analysis[frame.words]
    if words.lower() in listed("vague_nouns"):
        return
    if frame.kind == "unknown" and (
        key := called(singular(analysis[frame.previous]), reading.ontology)
    ):
        frame, is_general = replace(frame, kind=key, previous=None), False  # "switched banks to"
    slot = slot_of(frame.kind, words, subject or reading.speaker, reading.ontology)
    value = _value(reading, frame, frame.value, slot, words)
    if value and frame.kind == "count" and slot.implied and value.unit.endswith("s"):
        slot = Slot(value.unit, attribute=True, implied=True)  # "30 seats"
    previous = _value(reading, frame, frame.previous, slot, words)
    nouns = reading.ontology.describe(slot.predicate).nouns
    if frame.kind == "has_pet" or (previous and previous.name.lower() in (*nouns, words)):
        previous = None  # "adopted from the shelter"
    elif previous and previous.number is not None and frame.previous:
        before = analysis.text[max(0, frame.previous[0] - 16) : frame.previous[0]]
        previous = None if cue("adds").search(before) else previous
    if subject and not subject.owner and subject.name in listed("stand_ins"):
        subject = None
    subject_is: Literal["named", "guessed", "unknown"] = "named"
    if is_general and (subject is None or not _is_named(reading, frame, slot)):
        if isinstance(frame.subject, str):
            subject, slot = _unsaid_subject(reading, frame, slot, previous)
        subject, subject_is = (subject, "guessed") if subject else (reading.speaker, "unknown")
    if subject is None or (value is None and (frame.value or frame.phase != "ends")):
        return
    if (
        value
        and value.form == "role"
        and value.owner
        and slot.predicate in ("owns", "takes_medication")
    ):
        value = value.model_copy(update={"form": "thing", "owner": None})
    if value and (value.name == subject.name or _is_chatter(reading, slot, value)):
        return
    if (
        subject.form == "speaker"
        and subject_is != "unknown"
        and slot.predicate in ("status", "date", "owner")
    ):
        return
    if slot.predicate == "based_in" and subject.type == "person":
        slot = Slot("lives_in")
    known = reading.ontology.describe(slot.predicate)
    if value and frame.kind in ("role", "relative", "has_pet"):
        value = _in_role(reading, frame, value, subject, words)
    elif (
        value
        and known.cardinality == "one"
        and known.object in ("person", "car", "phone", "computer")
    ):
        value = _in_role(reading, frame, value, subject, value.noun or next(iter(known.nouns), ""))
    if frame.modality == "negated" and cue("no_more").search(analysis.sentence_at(place[0]).text):
        frame = replace(frame, phase="ends")
    if value and value.form == "speaker" and known.inverse == slot.predicate:
        subject, value = value, subject  # "Ila broke up with me"
    timing = timing_of(frame, analysis, reading.message.said_at)
    phase, modality = frame.phase, frame.modality
    if phase == "holds" and (timing.is_start or previous) and modality == "asserted":
        phase = "begins"
    if modality == "planned" and timing.is_effective:
        modality = "asserted"
    elif modality == "asserted" and reading.is_ahead(timing.period) and not timing.is_effective:
        modality = "planned"
    tokens = analysis.tokens(place)
    sentence = analysis.sentence_at(place[0]).text
    if slot.predicate == "works_at" and phase != "ends" and cue("second_job").search(sentence):
        slot = Slot("also_works_at")
    fact = FactAssertion(
        subject=subject,
        object=value,
        previous=previous if previous != value else None,
        phase=phase,
        modality=modality,
        period=timing.period,
        until=timing.until if phase != "ends" else None,
        never=modality == "negated" and bool(tokens) and is_never(clause_of(tokens[0])),
        corrects=frame.corrects,
        subject_is=subject_is,
        reason=analysis[frame.reason],
        confidence=round(frame.confidence, 2),
        slot=frame.kind if is_general else "",
        **slot._asdict(),
        **reading.source(place[0]),
    )
    if (
        slot.predicate == "lives_in"
        and fact.period
        and fact.until
        and (fact.until.end - fact.period.start).days < _SHORTEST_STAY
    ):
        return
    is_switch = cue("switched").search(analysis.text[max(0, place[0] - 24) : place[0]])
    if is_switch and slot.predicate in _SERIAL and not previous and modality == "asserted":
        reading.assertions.append(fact.model_copy(update={"object": None, "phase": "ends"}))
    reading.assertions.append(fact)
    if slot.predicate in _OPPOSITES and (phase, modality) == ("begins", "asserted"):
        lapsed = {"predicate": _OPPOSITES[slot.predicate], "phase": "ends", "modality": "negated"}
        reading.assertions.append(fact.model_copy(update=lapsed))
    if (
        frame.kind == "date"
        and value
        and value.period
        and is_happening(subject.name, reading.ontology)
    ):
        is_over = value.period.last < reading.message.said_at.date()
        more = {"modality": "asserted"} if is_over else {"reschedules": phase == "begins"}
        if modality == "asserted":
            reading.assertions.append(
                planned(
                    subject,
                    fact,
                    subject=subject.owner or reading.speaker,
                    period=value.period,
                    **more,
                )
            )
    if frame.kind == "dose" and frame.words and modality == "asserted" and phase != "held":
        _read_drug(reading, frame.words, fact)


def _is_named(reading: Reading, frame: Frame, slot: Slot) -> bool:
    """Whether the words themselves say whose slot it is, as "their" and "our contact" do not."""
    if isinstance(frame.subject, str):
        return False
    said = reading.analysis[frame.subject].lower()
    is_ours = said == "our" and frame.kind == "role" and slot.attribute
    is_swap = said in ("i", "we") and frame.kind == "unknown"
    return said not in listed("pronouns") and not (is_ours or is_swap)


def _read_drug(reading: Reading, words: Span, dose: FactAssertion) -> None:
    """Whoever is on a dose of something takes it."""
    is_told = any(overlap(frame.value, words) for frame in reading.analysis.frames)
    name = reading.analysis[words]
    drug = Mention(name=name, form="thing", noun=name.lower())
    if (
        not is_told
        and drug.noun not in ("dose", "dosage")
        and dose.phase != "ends"
        and dose.subject_is != "unknown"
    ):
        taken = {"predicate": "takes_medication", "object": drug, "phase": "holds", "period": None}
        plain = {
            "previous": None,
            "attribute": False,
            "slot": "takes_medication",
            "corrects": False,
        }
        reading.assertions.append(dose.model_copy(update=taken | plain))


def _said_subject(reading: Reading, frame: Frame, wanted: str) -> Mention | None:
    if frame.subject == "earlier":
        return reading.mentions.last_subject(place_of(frame)[0])
    if frame.subject == "speaker":
        return reading.speaker
    return reading.mentions.at(frame.subject, wanted)


def _unsaid_subject(
    reading: Reading, frame: Frame, slot: Slot, previous: Mention | None
) -> tuple[Mention | None, Slot]:
    """Whatever this message is about, or else whatever was last said to have such a slot."""
    offset = place_of(frame)[0]
    if frame.kind == "role" and (place := reading.mentions.place_before(frame.words or (0, 0))):
        return place, slot
    if (
        frame.kind in ("uses", "takes_medication", "relation", "relative", "unknown")
        and frame.subject == "speaker"
    ):
        return reading.speaker, slot
    own = (a.subject for a in reversed(reading.assertions))
    topic = next(own, reading.speaker)
    is_note = not cue("first_person").search(reading.analysis.text)
    if topic.form == "name" and (frame.subject == "earlier" or slot.implied or is_note):
        return topic, slot
    holder = coreference.holder_of(slot.predicate, previous, reading.told())
    if holder and (frame.subject == "earlier" or not slot.implied or previous):
        named = Slot(holder.predicate, holder.attribute, holder.implied)
        return holder.subject, named if slot.implied else slot
    is_own = frame.words and slot.predicate in reading.ontology.predicates
    if (
        frame.subject == "earlier"
        and not is_own
        and (subject := reading.mentions.last_subject(offset))
    ):
        return subject, slot
    return (
        None
        if slot.implied and (frame.kind != "unknown" or frame.subject == "earlier")
        else reading.speaker
    ), slot


def _value(
    reading: Reading, frame: Frame, span: Span | None, slot: Slot, words: str
) -> Mention | None:
    if span is None:
        return None
    text, kind = reading.analysis[span], frame.kind
    if kind in ("price", "count", "dose"):
        text = re.split(r" (?:from|since|as of|until|though|now)\b", text)[0]
    if kind in ("price", "count", "dose") or (slot.attribute and starts_with_number(text)):
        noun = slot_words(words)[-1:] if kind == "count" else []
        is_counted = bool(noun) and singular(noun[0]) != noun[0] and noun[0] != "weighs"
        found = amount(text, money=kind == "price", unit=noun[0] if is_counted else "")
        if kind in ("price", "count", "dose") or not (
            kind in ("version", "date") or _date(reading, span)
        ):
            if found and is_counted and found.unit == noun[0] and noun[0] not in text.lower():
                return found.model_copy(update={"name": f"{text} {noun[0]}"})
            if found or kind in ("price", "count", "dose"):
                return found
    if slot.attribute and kind != "version" and (period := _date(reading, span)):
        return Mention(name=text, form="value", type="date", period=period)
    if kind in ("version", "date") or (kind == "setting" and _CODE.fullmatch(text)):
        return Mention(name=text, form="value", type="value")
    if kind == "status":
        return Mention(name=re.sub(r"^in ", "", text.lower()), form="thing", type="status")
    known = reading.ontology.predicates.get(slot.predicate)
    wanted = _VALUE_TYPES.get(known.object, "") if known else ""
    if not known and kind in ("role", "relative", "owner", "location"):
        wanted = "person" if "person" in kinds(words, reading.ontology) else "named"
    mention = reading.mentions.at(span, wanted)
    if mention and kind == "plan" and mention.form != "speaker":
        name = re.sub(r" (?:plan|tier|package)$", "", mention.name, flags=re.IGNORECASE)
        return Mention(name=name, form="name", type="plan")
    is_common = known and known.object in ("job", "hobby", "diet", "subject", "condition")
    if mention and is_common and mention.form != "speaker":
        name = mention.name.removesuffix(" diet")
        if (
            kind == "has_hobby"
            and lemmas(name).get("VERB") == name
            and reading.analysis.tokens(span)[0].pos_ == "VERB"
        ):
            name = inflected(name, "VBG")  # "I knit"
        return Mention(name=name, form="thing", noun=singular(name.split()[-1]))
    return mention


def _date(reading: Reading, span: Span) -> Period | None:
    dates = dates_in(reading.analysis.sentence_at(span[0]), reading.message.said_at, None)
    return next((date.whole for at, date in dates.items() if overlap(at, span)), None)


def _in_role(
    reading: Reading, frame: Frame, value: Mention, subject: Mention, words: str
) -> Mention:
    """A name that also answers to "my sister" or "our dog"."""
    noun = singular(" ".join(w for w in slot_words(words) if w not in listed("epithets")))
    if (
        value.form != "name"
        or not noun
        or frame.modality != "asserted"
        or (frame.phase != "holds" and frame.phase != "begins")
    ):
        return value
    found = type_of(kinds(noun, reading.ontology))
    kind = found if found in ("person", "animal") else value.type
    named = value.model_copy(update={"noun": noun, "owner": subject, "type": kind})
    made = reading.mentions.made
    made |= {span: named for span, mention in made.items() if mention == value}
    return named


def _is_chatter(reading: Reading, slot: Slot, value: Mention) -> bool:
    """A taste for "it", or a job at "my job", tells nothing."""
    if value.form in ("name", "value", "speaker"):
        return False
    known = reading.ontology.predicates.get(slot.predicate)
    is_empty = known and value.name in (*known.nouns, "work", "job") and slot.predicate in _PERSONAL
    return value.noun in listed("vague_nouns") or bool(is_empty)
