"""Facts, events and numbers as plain sentences."""

import re
from collections.abc import Callable, Iterable, Mapping

from graphmem.language.inflection import participle, past, past_of, perfect
from graphmem.model.assertion import ASSISTANT, USER
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact
from graphmem.model.time import Period, spell_day
from graphmem.query.binding.claims import Claim
from graphmem.resources import words

_LONGEST_QUOTE = 200  # characters
_THEIRS = {
    "my": "their", "our": "their", "me": "them", "us": "them", "mine": "theirs", "ours": "theirs",
    "myself": "themselves", "ourselves": "themselves", "we": "they", "I": "they",
    "I am": "they are", "I'm": "they're", "I was": "they were",
}  # fmt: skip
_FIRST_PERSON = re.compile(rf"\b(?:{'|'.join(sorted(_THEIRS, key=len, reverse=True))})\b(?!-)")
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


def statement(claim: Claim) -> str:
    """A claim with its dates, as a clause."""
    record, subject = claim.record, _subject(claim)
    clause = Clause(_event(claim, record) if isinstance(record, Event) else _fact(claim, record))
    if clause.startswith(f"{subject} "):
        clause.subject = subject
    return clause


def _subject(claim: Claim) -> str:
    name = person(claim.record.subject)
    if name.startswith("my "):
        return f"the user's {name[3:]}"
    return name if claim.subject.entity.named or not name.islower() else _the(name)


def _fact(claim: Claim, record: Fact) -> str:
    if not record.is_state:
        status = "corrected" if record.status == "corrected" else record.modality
        return f"that {_state(claim, record, _unchanged)} was {_STATUS[status]}"
    if record.valid_to is not None:
        start = f" from {_named(record.began)}" if record.began else ""
        over = f"(over by {spell_day(record.valid_to.date())})"
        end = f"until {_named(record.ended)}" if record.ended else over
        return f"{_state(claim, record, past)}{start} {end}"
    present = _state(claim, record, _unchanged)
    if not record.began:
        return f"{present} (as of {spell_day(record.said_at.date())})"
    lasting = _state(claim, record, perfect)
    if lasting == present or record.valid_from > record.said_at:
        return f"{present} (from {record.began})"
    return f"{lasting} since {_named(record.began)}"


def _event(claim: Claim, event: Event) -> str:
    who, text = _subject(claim), event.text
    if not event.group:  # a sentence that stands in for an event
        return f'{who} said "{text}" (meaning {event.period})'
    when = during(event.period) if event.dated else f"by {spell_day(event.period.last)}"
    if event.until:
        when = f"from {event.period} to {event.until}"
    first = text.partition(" ")[0].casefold()
    if event.status == "planned":
        if first == event.verb:
            due = "were due" if who.endswith("s") else "was due"
            meant = "planned" if claim.subject.is_animate or event.subject == ASSISTANT else due
            return f"{who} {meant} to {_retold(event)}{f' {when}' * event.dated}"
        if event.verb != "have" or first in _HAVE:
            return f'"{text}" ({when}) was planned'
        day = f" for {event.period}" if not event.until else f" {when}"
        return f"{_the(_retold(event))} was planned{day * event.dated}"
    if event.status != "happened":
        said = event.evidence[-1] if event.evidence else None
        if said and event.status in ("denied", "imagined") and len(said.quote) < _LONGEST_QUOTE:
            quote = " ".join(said.quote.split()).rstrip(".")
            return f'{person(said.speaker)} said on {spell_day(said.said_at.date())}: "{quote}"'
        return f'"{text}" ({when}) was {_STATUS[event.status]}'
    if event.verb == "have" and first not in _HAVE:  # told by a noun
        return f"{who} had {_one(_retold(event))} {when}"
    helper = ""
    if first.endswith("ing") and first != event.verb:
        helper = "was "
    elif first == "been" or (first != past_of(event.verb) and first == participle(event.verb)):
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


def _state(claim: Claim, fact: Fact, tense: Callable[[str], str]) -> str:
    subject, value = _subject(claim), claim.parts[0].entity
    verb, *rest = (claim.predicate.phrase or _phrase(fact.predicate, value)).split()
    if rest[:1] != ["the"] or rest[-1] in words("binding", "prepositions"):
        return " ".join((subject, tense(verb), *rest, _object(fact, value)))
    # "has the dentist", "follows the diet": the phrase names what the value is to the subject.
    noun = " ".join(rest[1:])
    if fact.object.startswith("my "):
        return f"{subject} {tense('has')} {_one(fact.object[3:])}"
    if claim.predicate.cardinality == "many" and value.type in ("person", "animal"):
        return f"{fact.object} {tense('is')} {subject}'s {noun}"
    if claim.predicate.cardinality == "many" and claim.predicate.phrase and verb == "has":
        return f"{subject} {tense('has')} {fact.object} as {_one(noun)}"
    name = _one(fact.object) if verb == "uses" else fact.object  # "phone is a Pixel"
    return f"{subject}'s {noun} {tense('is')} {name}"


def _phrase(predicate: str, value: Entity) -> str:
    """How to say a predicate that the ontology does not list."""
    first, *rest = parts = predicate.split("_")
    is_literal = value.type in ("date", "quantity", "value")
    is_verb = parts[-1] in words("binding", "prepositions") or not (rest or is_literal)
    if first == "has" or not is_verb:
        return " ".join(("has the", *parts[first == "has" :]))
    ending = "" if first == "is" else "es" if first.endswith(("o", "s", "sh", "ch", "x")) else "s"
    return " ".join((first + ending, *rest))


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


def _unchanged(verb: str) -> str:
    return verb
