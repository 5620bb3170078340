"""A frame's value as a mention: an amount, a date, a code, a name or a thing."""

import re

from graphmem.ingest.extract.lexicon import (
    kinds,
    lemmas,
    listed,
    singular,
    type_of,
)
from graphmem.ingest.extract.predicates import Slot, called, slot_words
from graphmem.ingest.extract.quantities import amount, starts_with_number
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.subjects import PERSONAL
from graphmem.ingest.extract.syntax import overlap
from graphmem.ingest.extract.timing import Tense, dates_in
from graphmem.language.frames import Frame, Span
from graphmem.language.inflection import inflected
from graphmem.model.assertion import Mention
from graphmem.model.time import Period

_VALUE_TYPES = {"car": "product", "phone": "product", "computer": "product", "pet": "animal"}
_VALUE_TYPES |= {"school": "organization", "group": "organization"}
_VALUE_TYPES |= {kind: kind for kind in ("person", "place", "organization")}
_CODE = re.compile(r"\S*[\d@/]\S*")


def value_of(
    reading: Reading, frame: Frame, span: Span | None, slot: Slot, words: str
) -> Mention | None:
    if span is None:
        return None
    text, kind, period = reading.analysis[span], frame.kind, _date(reading, frame, span)
    if kind in ("price", "count", "dose"):
        text = re.split(r" (?:from|since|as of|until|though|now)\b", text)[0]
    if kind in ("price", "count", "dose") or (slot.attribute and starts_with_number(text)):
        noun = slot_words(words)[-1:] if kind == "count" else []
        is_counted = bool(noun) and singular(noun[0]) != noun[0] and noun[0] != "weighs"
        found = amount(text, money=kind == "price", unit=noun[0] if is_counted else "")
        if kind in ("price", "count", "dose") or not (kind in ("version", "date") or period):
            if found and is_counted and found.unit == noun[0] and noun[0] not in text.lower():
                return found.model_copy(update={"name": f"{text} {noun[0]}"})
            if found or kind in ("price", "count", "dose"):
                return found
    if slot.attribute and kind != "version" and period:
        return Mention(name=text, form="value", type="date", period=period)
    if kind in ("version", "date") or (kind == "setting" and _CODE.fullmatch(text)):
        return Mention(name=text, form="value", type="value")
    if kind == "status":
        return Mention(name=re.sub(r"^in ", "", text.lower()), form="thing", type="status")
    known = reading.ontology.predicates.get(slot.predicate)
    wanted = _VALUE_TYPES.get(known.object, "") if known else ""
    if not known and kind in ("role", "relative", "owner", "location"):
        wanted = "person" if "person" in kinds(words, reading.ontology) else "named"
    mention = None if " to the " in text else reading.mentions.at(span, wanted)
    if (
        mention
        and mention.owner
        and mention.form == "role"
        and kind in ("owns", "takes_medication", "allergic_to")
    ):
        return mention.model_copy(update={"form": "thing", "owner": None})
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


def _date(reading: Reading, frame: Frame, span: Span) -> Period | None:
    """A date that something is set for lies ahead, and one that it replaces is the nearest."""
    sentence, said_at = reading.analysis.sentence_at(span[0]), reading.message.said_at
    is_recalled = frame.phase == "holds" and any(w.lower_ in ("was", "were") for w in sentence)
    tenses: tuple[Tense, ...] = (None,)
    if frame.kind == "date" and not is_recalled:
        is_set = span == frame.value and frame.phase != "held"
        tenses = ("future",) if is_set else ("future", "past")
    readings = (dates_in(sentence, said_at, tense).items() for tense in tenses)
    periods = (date.whole for dates in readings for at, date in dates if overlap(at, span))
    return min(periods, key=lambda period: abs(period.start - said_at), default=None)


def in_role(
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


def is_chatter(reading: Reading, slot: Slot, value: Mention) -> bool:
    """A taste for "it", or a job at "my job", tells nothing."""
    if value.name in listed("fillers"):  # "staying on its current plan"
        return True
    if value.form in ("name", "value", "speaker"):
        return False
    if slot.predicate == "has_pet" and value.owner:  # "my tomato", but a breed may be unknown
        return "animal" not in kinds(value.noun, reading.ontology)
    known = reading.ontology.predicates.get(slot.predicate)
    is_empty = known and value.name in (*known.nouns, "work", "job") and slot.predicate in PERSONAL
    is_a_slot = slot.implied and called(singular(value.name), reading.ontology)
    return value.noun in listed("vague_nouns") or bool(is_empty or is_a_slot)
