"""The form in which a model reports what messages say, and its reading as assertions."""

import calendar
import re
from collections.abc import Set
from datetime import date
from typing import Any, Literal

from pydantic import Field

from graphmem.language.terms import terms
from graphmem.llm.client import Form
from graphmem.model.assertion import (
    ASSISTANT,
    USER,
    AliasAssertion,
    Argument,
    Assertion,
    EventAssertion,
    FactAssertion,
    Mention,
    Modality,
    Phase,
)
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology
from graphmem.model.time import Period, Precision

_FIRST_PERSON = {"i", "me", "myself", "we", "user", "the user", "speaker"}
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_PARTIAL_DATE = re.compile(r"([12]\d{3})(?:-(\d\d)(?:-(\d\d))?)?")
_POSSESSED = re.compile(r"(?:my|our)\s+(.+)", re.IGNORECASE)


class Thing(Form):
    name: str = Field(description='"I" for the speaker, else a name, a noun phrase or a value')
    form: Literal["name", "role", "thing", "value"] = Field(
        "name", description='role: known only through an owner, as "sister"; value: a literal'
    )
    type: str = Field("thing", description="person, animal, place, organization, product, date...")
    noun: str = Field("", description='what it is said to be: "sister", "beagle"')
    owner: str = Field("", description='whose it is: "I", a name, or empty')


class Party(Form):
    role: str = Field(description='"object", "recipient", or a preposition such as "with"')
    thing: Thing


class Statement(Form):
    message: int = Field(description="the number of the message")
    quote: str = Field(description="the words of that message that say so, copied exactly")
    kind: Literal["fact", "event", "alias"]
    subject: Thing
    predicate: str = Field("", description="a fact's predicate, or an event's verb as a lemma")
    object: Thing | None = Field(None, description="for an alias, the other name")
    text: str = Field("", description='an event without subject or date: "donated blood"')
    others: list[Party] = Field(default_factory=list, description="who or what else took part")
    phase: Phase = "holds"
    modality: Modality = "asserted"
    when: str = Field("", description='the message\'s own words for the time: "last week"')
    date: str = Field("", description="that time as YYYY, YYYY-MM or YYYY-MM-DD; empty if untold")
    previous: Thing | None = Field(None, description="the value that this one took over from")
    attribute: bool = Field(False, description="a value such as wedding_budget, one at a time")
    corrects: bool = Field(False, description="the speaker says an earlier claim was a mistake")
    reason: str = Field("", description="the reason given, in the speaker's words")


class Statements(Form):
    statements: list[Statement]


def to_assertion(
    statement: Statement, message: Message, ontology: Ontology, heard: Set[str]
) -> Assertion | None:
    """None where the quote is not in the message, or a part is missing or made up.

    `heard` holds the terms of all that the model was shown.
    """
    span = locate(statement.quote, message.content)
    subject = _mention(statement.subject, message)
    if span is None or subject is None:
        return None
    target = _mention(statement.object, message)
    period, until = _periods(statement, message)
    if target and not _is_spoken_of(target, heard):
        return None
    shared: dict[str, Any] = {
        "start": span[0],
        "end": span[1],
        "subject": subject,
        "modality": statement.modality,
        "period": period,
        "corrects": statement.corrects,
        "reason": statement.reason if locate(statement.reason, message.content) else "",
    }
    if statement.kind == "alias":
        return AliasAssertion(**shared, alias=target) if target else None
    words = re.findall(r"[^\W_]+", statement.predicate.casefold())
    if not words:
        return None
    if statement.kind == "event":
        return _event(statement, " ".join(words), target, message, {**shared, "until": until})
    if target is None and statement.phase != "ends":
        return None
    predicate, phase = _canonical(words, statement.phase, ontology)
    return FactAssertion(
        **shared,
        predicate=predicate,
        object=target,
        phase=phase,
        until=until,
        previous=_mention(statement.previous, message),
        attribute=statement.attribute and predicate not in ontology.predicates,
    )


def locate(quote: str, content: str) -> tuple[int, int] | None:
    """Where a quote stands. Case, spacing and punctuation may differ, but no word may."""
    words = re.findall(r"\w+", quote)
    if not words:
        return None
    pattern = r"\W+".join(map(re.escape, words))
    # Scripts that are written without spaces have no word boundaries to ask for.
    if quote.isascii():
        pattern = rf"\b{pattern}\b"
    found = re.search(rf"{pattern}[.!?]?", content, re.IGNORECASE)
    return found.span() if found else None


def _is_spoken_of(mention: Mention, heard: Set[str]) -> bool:
    """A true quote does not make a name true. A common noun may be the model's own word."""
    named = terms(mention.name) if mention.form == "name" and mention.name[0].isupper() else []
    return not named or not heard.isdisjoint(named)


def _canonical(words: list[str], phase: Phase, ontology: Ontology) -> tuple[str, Phase]:
    """A model that writes "move_to" for `lives_in` must still end the old home."""
    name, trigger = "_".join(words), " ".join(words)
    if name not in ontology.predicates:
        for known, predicate in ontology.predicates.items():
            if trigger in predicate.holds:
                return known, phase
            if trigger in predicate.begins and len(words) > 1:
                return known, "begins"
    return name, phase


def _event(
    statement: Statement,
    verb: str,
    target: Mention | None,
    message: Message,
    shared: dict[str, Any],
) -> EventAssertion:
    arguments = [Argument(role="object", mention=target)] if target else []
    for party in statement.others:
        if mention := _mention(party.thing, message):
            arguments.append(Argument(role=party.role.casefold() or "with", mention=mention))
    head = (target.noun or target.name).split()[-1].casefold() if target else verb
    text = statement.text.strip() or (f"{verb} {target.name}" if target else verb)
    return EventAssertion(**shared, text=text, verb=verb, head=head, arguments=tuple(arguments))


def _mention(thing: Thing | None, message: Message) -> Mention | None:
    name = " ".join(thing.name.split()) if thing else ""
    if thing is None or not name:
        return None
    if speaker := _speaker(name, message):
        return speaker
    if thing.form == "value":
        return _value(name, thing.type, message)
    owner_name, form, noun = thing.owner.strip(), thing.form, thing.noun.strip().casefold()
    if possessed := _POSSESSED.fullmatch(name):
        name, owner_name, form = possessed[1], "I", "role"
    owner = None
    if owner_name:
        owner = _speaker(owner_name, message) or Mention(
            name=owner_name, form="name", type="person"
        )
    if form == "role" and owner is None:
        form = "thing"
    if form != "name":
        noun = noun or name.split()[-1].casefold()
    kind = thing.type.strip().casefold() or "thing"
    return Mention(name=name, form=form, type=kind, noun=noun, owner=owner)


def _speaker(name: str, message: Message) -> Mention | None:
    if name.casefold() in _FIRST_PERSON or name.casefold() == (message.name or "").casefold():
        unnamed = USER if message.role == "user" else ASSISTANT
        return Mention(name=message.name or unnamed, form="speaker", type="person")
    return None


def _value(name: str, kind: str, message: Message) -> Mention:
    from graphmem.dates import find_times

    if kind.casefold() == "date":
        times = find_times(name, message.said_at)
        period = times[0].period if times else None
        return Mention(name=name, form="value", type="date", period=period)
    numbers = _NUMBER.findall(name)
    if len(numbers) != 1 or name[0].isalpha():  # a code such as "QX7" is no quantity
        return Mention(name=name, form="value", type="value")
    unit = _NUMBER.sub("", name).strip()
    number = float(numbers[0].replace(",", ""))
    return Mention(name=name, form="value", type="quantity", number=number, unit=unit)


def _periods(statement: Statement, message: Message) -> tuple[Period | None, Period | None]:
    """The date rules read the model's quote, since models are poor at calendar arithmetic.

    A time that the message has no words for is the model's invention, and is left out.
    """
    from graphmem.dates import find_times

    if not locate(statement.when, message.content):
        return None, None
    planned = statement.modality == "planned"
    times = find_times(statement.when, message.said_at, tense="future" if planned else "past")
    if times:
        return times[0].period, times[0].until
    return _partial_date(statement.date, message), None


def _partial_date(text: str, message: Message) -> Period | None:
    found = _PARTIAL_DATE.fullmatch(text.strip())
    if not found:
        return None
    year, month, day = (int(part or 0) for part in found.groups())
    precision: Precision = "day" if day else "month" if month else "year"
    try:
        first = date(year, month or 1, day or 1)
        last = date(year, month or 12, day or calendar.monthrange(year, month or 12)[1])
    except ValueError:
        return None
    return Period.of_days(first, last, message.said_at.tzinfo, precision)
