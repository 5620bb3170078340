"""Typed facts and events as log entries: each is a message of one line, with its assertion."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from graphmem.errors import InputError
from graphmem.language.terms import stem, terms
from graphmem.model.assertion import (
    CALLER,
    USER,
    Argument,
    EventAssertion,
    Extraction,
    FactAssertion,
    Mention,
    Phase,
)
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology
from graphmem.model.record import content_id
from graphmem.model.time import Period, parse_period
from graphmem.model.typed import TypedEvent, TypedFact
from graphmem.model.words import exact_spelling
from graphmem.resources import data

SESSION = "facts"
_OWNER = Mention(name=USER, form="speaker", type="person")
_DATE = re.compile(r"\d{4}-\d\d(-\d\d([T ]\d\d:\d\d\S*)?)?")
# With a leading zero or more digits than a float holds, it is a code. "3 Doors Down" is a name.
_AMOUNT = re.compile(
    r"(?P<sign>-?)(?P<symbol>[$€£¥₹]?)"
    r"(?P<digits>(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:\.\d+)?)"
    r"(?: ?(?P<percent>%)| (?P<unit>[a-z]+|[A-Z]{2,3}))?",
    re.ASCII,
)


class Entry(NamedTuple):
    message: Message
    extraction: Extraction


@dataclass(frozen=True)
class Call:
    """What the items of one call share."""

    said_at: datetime
    recorded_at: datetime
    source: str = ""
    agent_id: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)


def entry_of(item: TypedFact | TypedEvent, call: Call, ontology: Ontology) -> Entry:
    """Its id leaves out when it was said, so that saying it again adds nothing."""
    said = _fact(item, ontology) if isinstance(item, TypedFact) else _event(item)
    text, assertion = said
    source = item.source or call.source
    spelt = assertion.model_dump_json(exclude_defaults=True, exclude={"end"})
    message_id = content_id(spelt, source, call.agent_id, sorted(call.metadata.items()))
    message = Message(
        id=message_id,
        role="user",
        content=text,
        said_at=call.said_at,
        session_id=f"{SESSION}:{source}" if source else SESSION,
        recorded_at=call.recorded_at,
        agent_id=call.agent_id,
        metadata=dict(call.metadata),
        typed=True,
        source=source,
    )
    return Entry(message, Extraction(id=message_id, assertions=(assertion,), model=CALLER))


def without_replaced(message: Message, extraction: Extraction) -> Entry:
    """A fact that no longer says what it replaced."""
    (said,) = extraction.assertions
    assert isinstance(said, FactAssertion)
    assert said.previous
    text = message.content[: -len(f"replacing {said.previous.name})")]
    text = text.removesuffix(" (") if text.endswith(" (") else f"{text.removesuffix(', ')})"
    trimmed = said.model_copy(update={"previous": None, "end": len(text)})
    kept = Extraction(id=message.id, assertions=(trimmed,), model=CALLER)
    return Entry(message.model_copy(update={"content": text}), kept)


def _fact(item: TypedFact, ontology: Ontology) -> tuple[str, FactAssertion]:
    phase: Phase = "holds"
    if item.valid_from or item.valid_to:
        phase = "begins" if item.valid_from else "ends"
    notes = [
        f"{word} {_spelt(detail)}"
        for word, detail in (
            ("as of", item.as_of),
            ("from", item.valid_from),
            ("until", item.valid_to),
            ("replacing", item.replaces),
        )
        if detail
    ]
    text = f"{item.subject}, {ontology.label(item.predicate)}"
    text += f": {item.object}" if item.object else ""
    text += f" ({', '.join(notes)})" if notes else ""
    listed = ontology.predicates.get(item.predicate)
    kind = item.object_type or (listed.object if listed else None)
    kind = kind if item.object_type or kind in ("person", "place", "organization") else None
    return text, FactAssertion(
        start=0,
        end=len(text),
        subject=mention_of(item.subject, item.subject_type),
        predicate=item.predicate,
        object=mention_of(item.object, kind) if item.object else None,
        previous=mention_of(item.replaces, kind) if item.replaces else None,
        phase=phase,
        period=item.valid_from or item.valid_to or item.as_of,
        until=item.valid_to if item.valid_from else None,
    )


def _event(item: TypedEvent) -> tuple[str, EventAssertion]:
    notes = [f"with {', '.join(item.participants)}"] if item.participants else []
    notes += [_spelt(item.when)] if item.when else []
    notes += [f"until {_spelt(item.until)}"] if item.until else []
    text = f"{item.subject} {item.text}" + (f" ({', '.join(notes)})" if notes else "")
    verb, head = _verb_and_head(item.text)
    return text, EventAssertion(
        start=0,
        end=len(text),
        subject=mention_of(item.subject, item.subject_type),
        text=item.text,
        verb=verb,
        head=head,
        arguments=tuple(
            Argument(role="with", mention=mention_of(name, None)) for name in item.participants
        ),
        period=item.when,
        until=item.until,
    )


def _spelt(detail: Period | str) -> str:
    if isinstance(detail, Period) and detail.precision == "moment":
        return f"{detail} {detail.start:%H:%M}"
    return str(detail)


def _verb_and_head(text: str) -> tuple[str, str]:
    """The first word, and the last of the phrase that follows it: "renewed its contract"."""
    first, *rest = re.findall(r"[^\W_]+", text.casefold()) or [text]
    phrase: list[str] = []
    for word in rest:
        if terms(word):
            phrase.append(word)
        elif phrase:
            break
    verb = _irregular_verbs().get(first) or _regular_lemma(first)
    return verb, phrase[-1] if phrase else verb


@cache
def _irregular_verbs() -> dict[str, str]:
    return {form: base for base, forms in data("terms")["irregular"].items() for form in forms}


def _regular_lemma(verb: str) -> str:
    """The stemmer knows where an "e" was dropped or a letter doubled: "hired", "shipped"."""
    if not verb.endswith("ed"):
        return verb
    if verb.endswith("ied"):
        return f"{verb[:-3]}y"
    bare, root = verb[:-2], stem(verb)
    if root in (f"{bare}e", bare[:-1]):
        return root
    return f"{bare}e" if re.search(r"(?:[cgvuz]|[^s]s|[^aeo]at|[^aeo][iu][dlnr])$", bare) else bare


@lru_cache(maxsize=10_000)
def mention_of(text: str, kind: str | None) -> Mention:
    """A name or a literal. One text is one entity, as a subject or as an object."""
    folded = exact_spelling(text)
    if folded == USER and text != "ME":  # in capitals it is a code
        return _OWNER
    if folded in ("true", "false"):
        return Mention(name=folded, form="value", type="boolean", exact=True)
    if amount := _AMOUNT.fullmatch(unicodedata.normalize("NFKC", text)):
        return Mention(
            name=text,
            form="value",
            type=kind or "quantity",
            number=float(amount["sign"] + amount["digits"].replace(",", "")),
            unit=amount["symbol"] or amount["percent"] or amount["unit"] or "",
            exact=True,
        )
    if period := _date(text):
        return Mention(name=text, form="value", type="date", period=period, exact=True)
    return Mention(name=text, form="name", type=(kind or "thing").casefold(), exact=True)


def _date(text: str) -> Period | None:
    try:
        return parse_period(text, name="object") if _DATE.fullmatch(text) else None
    except InputError:  # "2024-25" is a season's name
        return None
