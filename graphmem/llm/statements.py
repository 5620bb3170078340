"""The form in which a model reports what messages say, and its reading as assertions."""

import re
from collections.abc import Set
from datetime import date, timedelta
from typing import Any, Literal

from pydantic import Field

from graphmem.errors import InputError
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
from graphmem.model.time import Period, parse_period

_FIRST_PERSON = {"i", "me", "myself", "we", "user", "the user", "speaker"}
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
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
    date: str = Field("", description="that time as YYYY, YYYY-MM, YYYY-Www or YYYY-MM-DD")
    until: str = Field("", description="its own words for an end that is told with the state")
    until_date: str = ""
    times: int = Field(1, description="how often the event happened: 2 for twice")
    again: bool = Field(False, description="another event than one that was told before")
    reschedules: bool = Field(False, description="a new date for an event that was planned")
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
    if statement.phase == "ends" and until:  # an ending has one time
        shared["period"], until = until, None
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
    return EventAssertion(
        **shared,
        text=text,
        verb=verb,
        head=head,
        arguments=tuple(arguments),
        times=max(1, statement.times),
        again=statement.again,
        reschedules=statement.reschedules,
    )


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
    from graphmem.ingest.extract.quantities import amount

    if kind.casefold() == "date":
        times = find_times(name, message.said_at)
        period = times[0].period if times else None
        return Mention(name=name, form="value", type="date", period=period)
    # A code such as "QX7" is no quantity.
    is_amount = len(_NUMBER.findall(name)) == 1 and not name[0].isalpha()
    return (amount(name) if is_amount else None) or Mention(name=name, form="value", type="value")


def _periods(statement: Statement, message: Message) -> tuple[Period | None, Period | None]:
    period, until = _time(statement.when, statement.date, statement, message)
    first, last = _time(statement.until, statement.until_date, statement, message)
    until = last or first or until
    return period, None if period and until and until.end <= period.start else until


def _time(
    words: str, given: str, statement: Statement, message: Message
) -> tuple[Period | None, Period | None]:
    """The date rules read the model's quote, since models are poor at calendar arithmetic.

    The model's date stands where they leave some of those words unread. A time that the message
    has no words for is the model's invention, and is left out.
    """
    from graphmem.dates import find_times

    if not locate(words, message.content):
        return None, None
    own = _partial_date(given.strip(), message)
    is_ahead = statement.modality == "planned" or (own and own.start > message.said_at)
    times = find_times(words, message.said_at, tense="future" if is_ahead else "past")
    if not times or (own and terms(f"{words[: times[0].start]} {words[times[0].end :]}")):
        return own, None
    return times[0].period, times[0].until


def _partial_date(text: str, message: Message) -> Period | None:
    zone = message.said_at.tzinfo
    try:
        if "W" in text:
            monday = date.fromisoformat(text[:8])
            return Period.of_days(monday, monday + timedelta(days=6), zone, "week")
        period = parse_period(text[:10], name="date")
    except (ValueError, OverflowError, InputError):
        return None
    return Period.of_days(period.first, period.last, zone, period.precision)
