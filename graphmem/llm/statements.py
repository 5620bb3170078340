"""The form in which a model reports what messages say, and its reading as assertions."""

import re
from collections.abc import Set
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator, model_validator

from graphmem.language.terms import terms
from graphmem.llm.client import Form
from graphmem.llm.mentions import Mentions, Thing
from graphmem.llm.prompts import Prompt
from graphmem.llm.times import period_of, resolved
from graphmem.model.assertion import (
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
from graphmem.model.predicates import ONE_OBJECT, snake_case
from graphmem.model.time import Period

_CHOICES = ("kind", "phase", "modality", "cardinality")


class Party(Form):
    role: str = Field("with", description='"recipient", or a preposition such as "with" or "at"')
    thing: Thing


class Statement(Form):
    message: int = Field(0, description="the number of the message")
    quote: str = Field("", description="the words of that message that say so, copied exactly")
    kind: Literal["fact", "event", "alias"] = "fact"
    subject: Thing | None = None
    predicate: str = Field("", description="a fact's predicate, or an event's verb as a lemma")
    object: Thing | None = Field(None, description="for an alias, the other name")
    cardinality: Literal["one", "many"] = "many"
    phase: Phase = "holds"
    previous: Thing | None = Field(None, description="the value that this one took over from")
    modality: Modality = "asserted"
    when: str = Field("", description='the message\'s own words for the time: "last week"')
    date: str = Field("", description="that time as YYYY, YYYY-MM, YYYY-Www or YYYY-MM-DD")
    until: str = Field("", description="its own words for an end that is told with the start")
    until_date: str = ""
    corrects: bool = False
    never: bool = Field(False, description="negated for all of the past")
    reason: str = Field("", description="the reason given, copied exactly")
    text: str = Field("", description='an event without subject or date: "donated blood"')
    others: list[Party] = Field(default_factory=list, description="who or what else took part")
    times: int = Field(1, description="how often the event happened: 2 for twice")
    again: bool = Field(False, description="another event than a like one that was told before")
    updates: str = Field("", description="the id of the listed event that it is about")
    reschedules: bool = Field(False, description="a new date for an event that was planned")

    @model_validator(mode="before")
    @classmethod
    def _as_models_write_it(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = {name: value for name, value in given.items() if value != ""}
        given |= {name: given[name].lower() for name in _CHOICES if type(given.get(name)) is str}
        is_one = given.get("attribute") or given.get("cardinality") in ONE_OBJECT
        return given | {"cardinality": "one" if is_one else "many"}


class Statements(Form):
    statements: list[Statement]

    @model_validator(mode="before")
    @classmethod
    def _from_a_bare_list(cls, given: Any) -> Any:
        return {"statements": given} if isinstance(given, list) else given

    @field_validator("statements", mode="before")
    @classmethod
    def _one_at_a_time(cls, given: Any) -> Any:
        """A malformed statement is emptied, to be dropped and counted. The others stand."""
        return list(map(_or_empty, given)) if isinstance(given, list) else given


def _or_empty(given: Any) -> Statement:
    try:
        return Statement.model_validate(given)
    except ValidationError:
        number = given.get("message") if isinstance(given, dict) else None
        return Statement(message=number if isinstance(number, int) else 0)


def assertions_in(
    reply: Statements, prompt: Prompt, ontology: Ontology
) -> tuple[dict[str, list[Assertion]], int]:
    """By message id, and how many statements were dropped.

    A message is left out where all that was said of it was dropped: that was not "nothing".
    """
    material = prompt.material
    heard = set(terms(material.replace("\\n", " ")))
    heard |= {t for a, name in ontology.aliases.items() if a in material for t in terms(name)}
    # A predicate keeps one cardinality, or its old and new values would not meet in the fold.
    single = {_predicate(s, ontology)[0] for s in reply.statements if s.cardinality == "one"}
    for name, use in prompt.view.predicates.items():
        if not use.typed:
            single = single | {name} if use.cardinality in ONE_OBJECT else single - {name}
    numbered = dict(enumerate(prompt.messages, 1))
    found: dict[int, list[Assertion]] = {number: [] for number in numbered}
    dropped = []
    for statement in reply.statements:
        quoting = (n for n, each in numbered.items() if locate(statement.quote, each.content))
        number = statement.message or next(quoting, 0)
        message = numbered.get(number)
        if message and (made := _assertion(statement, message, prompt, ontology, heard, single)):
            found[number].append(made)
        else:
            dropped.append(number)
    return {
        numbered[number].id: list(dict.fromkeys(assertions))
        for number, assertions in found.items()
        if assertions or all(n != number and n in numbered for n in dropped)
    }, len(dropped)


def locate(quote: str, content: str) -> tuple[int, int] | None:
    """Where a quote stands. Case, spacing and punctuation may differ, but no word may."""
    parts = [re.findall(r"\w+", part) for part in re.split(r"\.\.\.|…", quote)]
    pattern = r".*?".join(r"\W*".join(map(re.escape, words)) for words in parts if words)
    if not pattern:
        return None
    # Scripts that are written without spaces have no word boundaries to ask for.
    if quote.isascii():
        pattern = rf"(?<![a-z0-9]){pattern}(?![a-z0-9])"
    found = re.search(rf"{pattern}[.!?。]?", content, re.IGNORECASE | re.DOTALL)
    return found.span() if found else None


def _assertion(
    statement: Statement,
    message: Message,
    prompt: Prompt,
    ontology: Ontology,
    heard: Set[str],
    single: Set[str],
) -> Assertion | None:
    """None where the quote is not in the message, or a part is missing or made up."""
    mentions = Mentions(message, prompt.view)
    span, subject = locate(statement.quote, message.content), mentions.of(statement.subject)
    is_end = statement.phase == "ends"
    target = mentions.of_old_value(statement.object) if is_end else mentions.of(statement.object)
    if span is None or subject is None or (target and not _is_spoken_of(target, heard)):
        return None
    period, until = _periods(statement, message, prompt)
    shared: dict[str, Any] = {
        "start": span[0],
        "end": span[1],
        "subject": subject,
        "modality": "negated" if statement.never else statement.modality,
        "period": period,
        "corrects": statement.corrects,
        "never": statement.never,
        "reason": statement.reason if locate(statement.reason, message.content) else "",
    }
    if statement.kind == "alias":
        return AliasAssertion(**shared, alias=target) if target else None
    if statement.kind == "event":
        return _event(statement, target, mentions, prompt, {**shared, "until": until})
    predicate, phase = _predicate(statement, ontology)
    if not predicate or (target is None and not is_end):
        return None
    if is_end and until:  # an ending has one time
        shared["period"], until = until, None
    is_listed = predicate in ontology.predicates or ontology.is_single(predicate)
    return FactAssertion(
        **shared,
        predicate=predicate,
        object=target,
        phase=phase,
        until=until,
        previous=mentions.of_old_value(statement.previous),
        attribute=predicate in single and not is_listed,
    )


def _is_spoken_of(mention: Mention, heard: Set[str]) -> bool:
    """A true quote does not make a name true. A common noun may be the model's own word."""
    named = terms(mention.name) if mention.form == "name" and mention.name[0].isupper() else []
    return not named or not heard.isdisjoint(named)


def _predicate(statement: Statement, ontology: Ontology) -> tuple[str, Phase]:
    """A model that writes "move_to" for `lives_in` must still end the old home."""
    words = re.findall(r"[^\W_]+", snake_case(statement.predicate))
    name, trigger = "_".join(words), " ".join(words)
    if name not in ontology.predicates:
        for known, predicate in ontology.predicates.items():
            if trigger in predicate.holds and (words[1:] or statement.cardinality == "many"):
                return known, statement.phase
            if trigger in predicate.begins and words[1:]:
                return known, "begins"
    return name, statement.phase


def _event(
    statement: Statement,
    target: Mention | None,
    mentions: Mentions,
    prompt: Prompt,
    shared: dict[str, Any],
) -> EventAssertion | None:
    verb = " ".join(re.findall(r"[^\W_]+", statement.predicate.casefold()))
    text = statement.text.strip() or (f"{verb} {target.name}" if target else verb)
    if not text:
        return None
    verb = verb or text.split()[0].casefold()
    head = (target.noun or target.name).split()[-1].casefold() if target else verb
    arguments = [Argument(role="object", mention=target)] if target else []
    for party in statement.others:
        if mention := mentions.of(party.thing):
            arguments.append(Argument(role=party.role.casefold() or "with", mention=mention))
    if old := next((e for e in prompt.view.events if e.id == statement.updates.strip()), None):
        # The fold knows an event again by its subject, verb and head.
        subject = mentions.of_entity(old.subject_id) or shared["subject"]
        shared, verb, head = {**shared, "subject": subject}, old.verb, old.head
        if statement.reschedules or shared["modality"] == "negated":
            text, arguments = old.text, []
    return EventAssertion(
        **shared,
        text=text,
        verb=verb,
        head=head,
        arguments=tuple(arguments),
        times=max(1, statement.times),
        again=statement.again and not old,
        reschedules=statement.reschedules,
    )


def _periods(
    statement: Statement, message: Message, prompt: Prompt
) -> tuple[Period | None, Period | None]:
    def time(words: str, given: str) -> tuple[Period | None, Period | None]:
        """A time that nobody had words for is the model's invention, and is left out."""
        if locate(words or given, message.content):
            is_planned = statement.modality == "planned"
            return resolved(words or given, given, message.said_at, is_planned=is_planned)
        is_told = any(locate(words, turn.content) for turn in prompt.turns)
        return period_of(given, message.said_at) if is_told else None, None

    period, until = time(statement.when, statement.date)
    first, last = time(statement.until, statement.until_date)
    until = last or first or until
    return period, None if period and until and until.end <= period.start else until
