"""Facts, events and numbers as plain sentences."""

import re
from collections.abc import Iterable

from graphmem.model.assertion import ASSISTANT, USER
from graphmem.model.graph import OWNER_ID, Event, Fact
from graphmem.model.time import Period, spell_day
from graphmem.query.binding.claims import Claim
from graphmem.resources import data, words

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


def person(name: str) -> str:
    return {USER: "the user", "user": "the user", ASSISTANT: "the assistant"}.get(name, name)


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '?', '!')) else '.'}"


def series(items: Iterable[str], last: str = " and ") -> str:
    *rest, final = list(items) or [""]
    return f"{', '.join(rest)}{last}{final}" if rest else final


def during(period: Period) -> str:
    if period.approximate:
        return f"around {period}"
    if period.days == 1:
        return f"on {period}"
    return f"in the period {period}" if " to " in str(period) else f"in {period}"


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
    record = claim.record
    if isinstance(record, Event):
        when = during(record.period) if record.dated else f"by {spell_day(record.period.last)}"
        if record.until:
            when = f"from {record.period} to {record.until}"
        if not record.group:  # a sentence that stands in for an event
            return f'{person(record.subject)} said "{record.text}" (meaning {record.period})'
        if record.status == "happened":
            is_own = record.subject_id == OWNER_ID
            return (
                f"{person(record.subject)} {_retold(record.text) if is_own else record.text} {when}"
            )
        return f'"{record.text}" ({when}) was {_STATUS[record.status]}'
    if record.is_state:
        return f"{_state(claim, record, past=record.valid_to is not None)}{interval(record)}"
    status = "corrected" if record.status == "corrected" else record.modality
    return f"that {_state(claim, record, past=False)} was {_STATUS[status]}"


def _retold(text: str) -> str:
    """An event's own words, in the third person: "the user sold their car"."""
    return re.sub(r"\b(?:my|our|me)\b", lambda word: "them" if word[0] == "me" else "their", text)


def interval(fact: Fact) -> str:
    if fact.valid_to is None:
        return (
            f" (since {fact.began})" if fact.began else f" (as of {spell_day(fact.said_at.date())})"
        )
    start = f"from {fact.began} " if fact.began else ""
    end = f"until {fact.ended}" if fact.ended else f"over by {spell_day(fact.valid_to.date())}"
    return f" ({start}{end})"


def _state(claim: Claim, fact: Fact, *, past: bool) -> str:
    subject = person(fact.subject)
    parts = fact.predicate.split("_")
    if phrase := claim.predicate.phrase:
        verb, _, rest = phrase.partition(" ")
        return " ".join(filter(None, (subject, _past(verb) if past else verb, rest, fact.object)))
    is_literal = claim.parts[0].entity.type in ("date", "quantity", "value")
    is_verb = parts[-1] in words("binding", "prepositions") or (len(parts) == 1 and not is_literal)
    if parts[0] == "has" or not is_verb:
        noun = " ".join(parts[parts[0] == "has" :])
        return f"{subject}'s {noun} {'was' if past else 'is'} {fact.object}"
    verb = parts[0] if parts[0] == "is" else parts[0] + ("es" if parts[0][-1:] in "osh" else "s")
    return " ".join((subject, _past(verb) if past else verb, *parts[1:], fact.object))


def _past(verb: str) -> str:
    """The past tense of a verb in the third person."""
    if special := {"is": "was", "has": "had", "does": "did", "goes": "went"}.get(verb):
        return special
    if not verb.endswith("s") or verb == "was":
        return verb
    if forms := data("terms")["irregular"].get(verb[:-1]):
        return str(forms[0])
    return f"{verb[:-1].removesuffix('e')}{'r' * verb.endswith('fers')}ed"
