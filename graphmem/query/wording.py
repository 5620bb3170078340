"""Facts, events and numbers as plain sentences."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from graphmem.language.inflection import inflected, is_plural, past, perfect
from graphmem.language.predicates import phrasing
from graphmem.model.assertion import ASSISTANT, USER
from graphmem.model.graph import OWNER_ID, Entity, Event, Evidence, Fact
from graphmem.model.time import Period, spell_day
from graphmem.query.inquiry import Inquiry

MOST_TOLD = 6  # claims that a sentence spells out
_LONGEST_QUOTE = 200  # characters
_THEIRS = {
    "my": "their", "our": "their", "me": "them", "us": "them", "mine": "theirs", "ours": "theirs",
    "myself": "themselves", "ourselves": "themselves", "we": "they", "I": "they",
    "I am": "they are", "I'm": "they're", "I was": "they were",
}  # fmt: skip
_FIRST_PERSON = re.compile(rf"\b(?:{'|'.join(sorted(_THEIRS, key=len, reverse=True))})\b(?!-)")
_LITERALS = ("value", "boolean")
_HAVE = ("had", "has", "have", "having")
_DETERMINED = re.compile(r"(?i)(?:an?|the|another|some|no|my|our|his|her|their|\d+|\w+'s) ")
_UNIT_DAYS = {"week": 7.0, "month": 30.4375, "year": 365.25}
_STATUS = {
    "planned": "planned",
    "cancelled": "cancelled",
    "denied": "said not to have happened",
    "imagined": "only imagined",
    "corrected": "later corrected",
    "negated": "denied",
    "hypothetical": "only supposed",
    "wished": "only a wish",
}


class Clause(str):
    """A clause that knows its subject, so that a series need name it only once."""

    subject = ""


def person(name: str) -> str:
    return {USER: "the user", "user": "the user", ASSISTANT: "the assistant"}.get(name, name)


def sentence(text: str) -> str:
    is_closed = text.endswith((".", "?", "!", '."', '?"', '!"'))
    return f"{text[:1].upper()}{text[1:]}{'' if is_closed else '.'}"


def series(items: Iterable[str], last: str = " and ") -> str:
    told = list(items)
    subjects = {item.subject for item in told if isinstance(item, Clause)}
    if len(subjects) == 1 and (subject := subjects.pop()):
        told[1:] = [item.removeprefix(f"{subject} ") for item in told[1:]]
    *rest, final = told or [""]
    return f"{', '.join(rest)}{last}{final}" if rest else final


def during(period: Period) -> str:
    if period.approximate:
        return f"around {period}"
    if period.days == 1:
        return f"on {period}"
    return f"in {_named(period)}"


def _named(period: Period) -> str:
    """After a preposition, where a bare "3 to 9 July" would be hard to read."""
    if " to " not in str(period):
        return str(period)
    return f"the week of {period}" if period.days == 7 else f"the period {period}"


def amount(number: float, unit: str) -> str:
    return f"{number:g} {unit}{'' if number == 1 else 's'}"


def in_unit(days: int, unit: str) -> int:
    """A number of days in the unit that was asked for, to the nearest whole."""
    return round(days / _UNIT_DAYS.get(unit, 1))


def length(days: int, unit: str = "") -> str:
    if unit not in ("day", "night", *_UNIT_DAYS):
        unit = "year" if days >= 730 else "month" if days >= 60 else "day"
    if unit not in _UNIT_DAYS:
        return amount(days, unit)
    return f"about {amount(in_unit(days, unit), unit)} ({amount(days, 'day')})"


def quoted(said: Evidence) -> str:
    quote = " ".join(said.quote.split()).rstrip(".")
    return f'{person(said.speaker)} said on {spell_day(said.said_at.date())}: "{quote}"'


def conflict(sides: Iterable[Fact | Event]) -> str:
    said = sorted({e for side in sides for e in side.evidence[:2]}, key=lambda e: e.said_at)
    by = {e.speaker: f"{person(e.speaker)}, " for e in said}
    by = by if len(by) > 1 else dict.fromkeys(by, "")
    quotes = [
        f'"{e.quote}" ({by[e.speaker]}{spell_day(e.said_at.date())})' for e in said[:MOST_TOLD]
    ]
    return f"These conflict, and neither was withdrawn: {series(quotes, ' against ')}."


def told(records: Sequence[Fact | Event], inquiry: Inquiry) -> str:
    unique = list({record.id: record for record in records}.values())
    more = [f"{len(unique) - MOST_TOLD:,} more"] if len(unique) > MOST_TOLD else []
    return series([*(statement(r, inquiry) for r in unique[:MOST_TOLD]), *more], ", and ")


def statement(record: Fact | Event, inquiry: Inquiry) -> str:
    """A fact or an event with its dates, as a clause."""
    subject = inquiry.entity(record.subject_id, record.subject)
    clause = Clause(
        _event(record, subject) if isinstance(record, Event) else _fact(record, inquiry)
    )
    if clause.startswith(f"{_subject(subject)} "):
        clause.subject = _subject(subject)
    return clause


def _subject(entity: Entity) -> str:
    name = person(entity.name)
    if name.startswith("my "):
        return f"the user's {name[3:]}"
    return name if entity.named or not name.islower() else _the(name)


def _fact(fact: Fact, inquiry: Inquiry) -> str:
    if not fact.is_state:
        status = "corrected" if fact.status == "corrected" else fact.modality
        return f"that {state(fact, inquiry)} was {_STATUS[status]}"
    if fact.valid_to is not None:
        start = f" from {_named(fact.began)}" if fact.began else ""
        over = f"(over by {spell_day(fact.valid_to.date())})"
        end = f"until {_named(fact.ended)}" if fact.ended else over
        tense = past if fact.valid_to <= inquiry.scope.now else str
        return f"{state(fact, inquiry, tense)}{start} {end}"
    present = state(fact, inquiry)
    if not fact.began:
        return f"{present} (as of {spell_day(fact.valid_from.date())})"
    lasting = state(fact, inquiry, perfect)
    if lasting == present or fact.valid_from > inquiry.scope.now:
        return f"{present} (from {fact.began})"
    return f"{lasting} since {_named(fact.began)}"


def _event(event: Event, subject: Entity) -> str:
    who, text = _subject(subject), event.text
    if not event.group:  # a sentence that stands in for an event
        meaning = f" (meaning {event.period})" * event.dated
        return f"{quoted(event.evidence[0])}{meaning}"
    when = during(event.period) if event.dated else f"by {spell_day(event.period.last)}"
    if event.until:
        when = f"from {event.period} to {event.until}"
    first = text.partition(" ")[0].casefold()
    if event.status == "planned":
        if first == event.verb:
            due = "were due" if who.endswith("s") else "was due"
            meant = "planned" if subject.type == "person" or event.subject == ASSISTANT else due
            return f"{who} {meant} to {_retold(event)}{f' {when}' * event.dated}"
        if event.verb != "have" or first in _HAVE:
            return f'"{text}" ({when}) was planned'
        day = f" for {event.period}" if not event.until else f" {when}"
        return f"{_the(_retold(event))} was planned{day * event.dated}"
    if event.status != "happened":
        said = event.evidence[-1] if event.evidence else None
        if said and event.status in ("denied", "imagined") and len(said.quote) < _LONGEST_QUOTE:
            return quoted(said)
        return f'"{text}" ({when}) was {_STATUS[event.status]}'
    if event.verb == "have" and first not in _HAVE:  # told by a noun
        return f"{who} had {_one(_retold(event))} {when}"
    helper = ""
    if first.endswith("ing") and first != event.verb:
        helper = "was "
    elif first != inflected(event.verb, "VBD") and first == inflected(event.verb, "VBN"):
        helper = "had "
    return f"{who} {helper}{_retold(event)} {when}"


def _retold(event: Event) -> str:
    """An event's own words, in the third person: "sold their car", "gave Dana her laptop"."""
    speaker = person(event.evidence[0].speaker) if event.evidence else person(event.subject)
    is_own = speaker == person(event.subject) or event.subject_id == OWNER_ID
    owned = dict.fromkeys(("my", "our", "mine"), f"{speaker}'s")
    theirs = _THEIRS if is_own else {"me": speaker, **owned}
    return _FIRST_PERSON.sub(lambda word: _other(word, theirs), event.text)


def _other(word: re.Match[str], theirs: Mapping[str, str]) -> str:
    before = word.string[: word.start()].split()[-1:]
    is_numeral = word[0] == "I" and before and before[0][0].isupper()  # "Part I"
    is_noun = word[0] == "mine" and _DETERMINED.match(f"{''.join(before)} ")
    return word[0] if is_numeral or is_noun else theirs.get(word[0], word[0])


def state(fact: Fact, inquiry: Inquiry, tense: Callable[[str], str] = str) -> str:
    """A fact with no dates: "Acme's plan is Pro", "Tom reports to Ana"."""
    subject = _subject(inquiry.entity(fact.subject_id, fact.subject))
    value, ontology = inquiry.entity(fact.object_id, fact.object), inquiry.scope.ontology
    is_literal = value.number is not None or value.period is not None or value.type in _LITERALS
    phrase, noun = phrasing(fact.predicate, ontology, literal=is_literal)
    if phrase:
        verb, *rest = phrase.split()
        if fact.object in ("true", "false") and verb == "is":
            return " ".join((subject, tense(verb), *["not"] * (fact.object == "false"), *rest))
        return " ".join((subject, tense(verb), *rest, _object(fact, value)))
    if fact.object in ("true", "false") and fact.predicate.startswith("has_"):
        return " ".join((subject, tense("has"), *["no"] * (fact.object == "false"), noun))
    if fact.object.startswith("my "):
        return f"{subject} {tense('has')} {_one(fact.object[3:])}"
    listed = ontology.predicates.get(fact.predicate)
    if listed and listed.cardinality == "many":
        if value.type in ("person", "animal"):
            return f"{fact.object} {tense('is')} {subject}'s {noun}"
        return f"{subject} {tense('has')} {fact.object} as {_one(noun)}"
    if is_plural(noun):
        if value.number is not None:
            return f"{subject} {tense('has')} {fact.object.removesuffix(f' {noun}')} {noun}"
        return f"{fact.object} {tense('is')} among {subject}'s {noun}"
    name = _one(fact.object) if fact.predicate in ("uses_phone", "uses_computer") else fact.object
    return f"{subject}'s {noun} {tense('is')} {name}"


def _object(fact: Fact, value: Entity) -> str:
    name = fact.object
    if name.startswith("my "):
        return f"their {name[3:]}" if fact.subject_id == OWNER_ID else name
    is_one_of_many = not value.named or value.type == "product"
    is_counted = fact.predicate in ("works_as", "owns") and is_one_of_many
    return _one(name) if is_counted or fact.predicate == "drives" else name


def _the(noun: str) -> str:
    return noun if _DETERMINED.match(noun) else f"the {noun}"


def _one(noun: str) -> str:
    head = re.split(r" (?:to|with|at|in|for|of|from|on) ", noun)[0]
    if _DETERMINED.match(noun) or re.search(r"[a-z](?<![su])s$", head):
        return noun
    return f"{'an' if re.match('(?i)[aeio]|um|un[^i]', noun) else 'a'} {noun}"
