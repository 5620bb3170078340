"""Corrections: "sorry, I meant Tuesday", "Charlotte, not Charleston"."""

import re
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from graphmem.ingest.extract.contrast import Offer, offers_in
from graphmem.ingest.extract.mending import (
    Mended,
    is_date,
    is_twin,
    mentions_in,
    redated,
    renamed,
)
from graphmem.ingest.extract.reading import Earlier, Reading
from graphmem.ingest.extract.syntax import Clause
from graphmem.language.terms import terms
from graphmem.model.assertion import (
    AliasAssertion,
    Assertion,
    EventAssertion,
    FactAssertion,
    assertion_id,
)
from graphmem.model.message import Message

_JUST_SAID = timedelta(hours=1)
_ADDING = re.compile(r"\b(?:also|too|as well|another|forgot|add)\b", re.IGNORECASE)


class _Said(NamedTuple):
    """What one earlier sentence asserted."""

    message: Message
    assertions: list[Assertion]


def mend(
    reading: Reading, clauses: list[Clause], rest: list[Clause], earlier: Earlier
) -> list[Clause]:
    """Applies the correction that a sentence makes, if any, and gives the clauses it used up.

    `rest` is the rest of the message, which may name the wrong word: "It was never chemistry".
    """
    own = offers_in(clauses)
    if not own:
        return []
    offered = [offer for offer in own if not offer.is_denied]
    denied = [offer for offer in (*own, *offers_in(rest)) if offer.is_denied]
    denied = [offer for offer in denied if reading.corrects or offer.is_contrast]
    if not (denied or reading.corrects or any(offer.is_bare for offer in offered)):
        return []
    sentences = _likeliest_first(reading, earlier)
    attempts = (
        *(_by_denial(reading, said, old, offered) for old in denied for said in sentences),
        *(_by_repetition(reading, said, offered, not n) for n, said in enumerate(sentences)),
    )
    for attempt in attempts:
        for said, mended, used in attempt:
            if mended:
                _apply(reading, said.message, mended)
                return _used_up(used, said)
    return []


_Attempt = Iterator[tuple[_Said, Mended, list[Offer]]]


def _by_denial(reading: Reading, said: _Said, old: Offer, offered: list[Offer]) -> _Attempt:
    """The wrong word is named, so the right one is whatever of its sort stands beside it."""
    told = {mention.name for a in said.assertions for mention in mentions_in(a)}
    alike = [new for new in offered if new.sort == old.sort and new.phrase.text not in told]
    if old.sort == "name":  # a writer in a hurry gives no capital
        alike += [
            new
            for new in offered
            if new.sort == "thing" and new.is_bare and new.phrase.head.is_lower_case
        ]
    nearest_first = sorted(
        alike, key=lambda new: (not new.is_bare, new.clause.verb is None, new.distance_to(old))
    )
    for new in nearest_first[:1]:
        if is_date(new.phrase):
            mended = redated(reading, said.message, said.assertions, new.phrase, old.phrase)
        else:
            mended = renamed(reading, said.assertions, new.phrase, old.phrase)
        yield said, mended, [new, old]


def _by_repetition(
    reading: Reading, said: _Said, offered: list[Offer], is_likeliest: bool
) -> _Attempt:
    """Only the right word is given: alone, or as the date of a deed that is told again."""
    names = [m.name for a in said.assertions for m in mentions_in(a) if m.form == "name"]
    is_recent = reading.message.said_at - said.message.said_at < _JUST_SAID
    for new in sorted(offered, key=lambda new: (not new.is_bare, new.sort == "thing")):
        if is_date(new.phrase):
            about = said.assertions if new.is_bare else _same_deed(new.clause, said.assertions)
            is_retry = (
                is_recent
                and is_likeliest
                and new.clause.verb is None
                and len(reading.message.content) < 25
                and "?" not in reading.message.content
                and not reading.request
            )
            if (reading.corrects or is_retry) and about:
                yield said, redated(reading, said.message, about, new.phrase, None), [new]
        elif new.is_bare and all(
            known.name != new.phrase.text for known in reading.referents.known
        ):
            resembles = any(is_twin(name, new.phrase.text) for name in names)
            is_meant = is_likeliest or resembles if reading.corrects else resembles and is_recent
            if is_meant and (resembles or not any(other.states_anew for other in offered)):
                yield said, renamed(reading, said.assertions, new.phrase, None), [new]


def _same_deed(clause: Clause, assertions: list[Assertion]) -> list[Assertion]:
    """The assertions that share their date with a deed under this clause's verb."""
    deeds = (a for a in assertions if isinstance(a, EventAssertion))
    periods = [
        deed.period for deed in deeds if deed.verb.split()[0] == clause.lemma and deed.period
    ]
    return [a for a in assertions if not isinstance(a, AliasAssertion) and a.period in periods]


def _likeliest_first(reading: Reading, earlier: Earlier) -> list[_Said]:
    """The speaker's own sentences: those just said, and those that share words with this one."""
    message = reading.message
    replaced = {a.replaces for _, extraction in earlier for a in extraction.assertions}
    replaced |= {a.replaces for a in reading.assertions}
    turns = [(message, [a for a in reading.assertions if not a.replaces])]
    turns += [
        (other, [a for key, a in extraction.by_id.items() if key not in replaced])
        for other, extraction in reversed(earlier)
        if other.speaker == message.speaker
    ]
    words = set(terms(message.content))
    ranked = []
    for other, assertions in turns:
        claims = [a for a in assertions if not isinstance(a, AliasAssertion)]
        for start, end in dict.fromkeys((a.start, a.end) for a in reversed(claims)):
            shared = 0 if other is message else len(words & set(terms(other.content[start:end])))
            nearness = 2 * (other is message) + 1.5 * (message.said_at - other.said_at < _JUST_SAID)
            ranked.append(
                (shared + nearness, _Said(other, [a for a in claims if a.start == start]))
            )
    return [said for _, said in sorted(ranked, key=lambda pair: -pair[0])]


def _apply(reading: Reading, message: Message, mended: Mended) -> None:
    for wrong, update in mended:
        if message is reading.message:
            reading.assertions[reading.assertions.index(wrong)] = wrong.model_copy(update=update)
            continue
        place = {"start": reading.span[0], "end": reading.span[1], "corrects": False}
        update |= place | {"replaces": assertion_id(message.id, wrong)}
        reading.assertions.append(wrong.model_copy(update=update))


def _used_up(used: list[Offer], said: _Said) -> list[Clause]:
    """A clause that says more than the correction is still worth reading."""
    verbs = {a.verb for a in said.assertions if isinstance(a, EventAssertion)}
    return [
        offer.clause
        for offer in used
        if offer.is_bare or offer.is_denied or offer.clause.phrasal in verbs
    ]


def name_what_was_wrong(reading: Reading) -> None:
    """After "I misspoke, she studies physics", the one subject told before was never true."""
    if _ADDING.search(reading.message.content):
        return
    for n, fact in enumerate(reading.assertions):
        if not isinstance(fact, FactAssertion) or not fact.corrects or fact.previous:
            continue
        rivals = {
            known.object.name: known.object
            for known in reading.known_facts
            if (known.subject.name, known.predicate) == (fact.subject.name, fact.predicate)
            if known.object and known.modality == "asserted"
        }
        is_single = reading.triggers.ontology.is_single(fact.predicate) or fact.attribute
        is_other = fact.object is not None and fact.object.name not in rivals
        if len(rivals) == 1 and is_other and fact.modality == "asserted" and not is_single:
            reading.assertions[n] = fact.model_copy(update={"previous": rivals.popitem()[1]})
