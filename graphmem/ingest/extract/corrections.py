"""Corrections: "sorry, I meant Tuesday", "Charlotte, not Charleston", "it's 56k, not 65k"."""

import re
from collections.abc import Iterator
from datetime import timedelta
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from graphmem.dates import find_times
from graphmem.ingest.extract.coreference import mentions_in
from graphmem.ingest.extract.lexicon import cue, listed
from graphmem.ingest.extract.quantities import amount
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import extent, noun_phrase, overlap
from graphmem.language.frames import Span
from graphmem.language.terms import terms
from graphmem.model.assertion import (
    Assertion,
    EventAssertion,
    FactAssertion,
    Mention,
    assertion_id,
)
from graphmem.model.message import Message
from graphmem.model.time import Period

_JUST_SAID = timedelta(hours=1)
_DENIED = re.compile(
    r"(?:\bnot|n['’]t|\bnever|\binstead of|\b(?:said|say|typed?|wrote))(?: \w+){0,2} $", re.I
)
_CONTRAST = re.compile(r", not |\bnot [^,.]{1,30}, (?:but )?\S+$|^\*\w|\w\*$")
_DISOWNED = re.compile(
    r"\bit['’]s [^.]{1,30}\. [^.]{0,12}\bnever\b", re.I
)  # "It's X. I never had Y"
_NUMBER = re.compile(r"[$£€]?\d[\d,.]*\d?(?: ?(?:k|%|mg|kg|m)\b)?")


class _Offer(NamedTuple):
    """A date, an amount or a name in a message that corrects."""

    span: Span
    sort: str
    is_denied: bool


class _Told(NamedTuple):
    message: Message
    assertion: Assertion


def correct(reading: Reading) -> None:
    """Puts the right date, amount or name in the place of a wrong one that was told before."""
    text = reading.analysis.text
    is_cued = bool(cue("correction").search(text)) or any(
        f.corrects for f in reading.analysis.frames
    )
    is_cued = is_cued or bool(_DISOWNED.search(text))
    if not (is_cued or _CONTRAST.search(text.strip())):
        return
    offers = list(_offers(reading))
    for wrong, right in _pairs(offers, is_cued):
        if _replace(reading, reading.analysis[wrong.span] if wrong else "", right):
            return
    if is_cued and _replace_last_name(reading, offers):
        return
    if is_cued and not cue("adding").search(text):
        reading.assertions[:] = [_as_correction(reading, a) for a in reading.assertions]


def _offers(reading: Reading) -> Iterator[_Offer]:
    text = reading.analysis.text
    for sentence in reading.analysis.sentences:
        found = dict.fromkeys(sentence.user_data["dates"], "date")
        numbers = [m.span() for m in _NUMBER.finditer(text, *extent(sentence))]
        nouns = [w for w in sentence if w.pos_ in ("NOUN", "PROPN") and w.dep_ != "compound"]
        nouns += [w for w in sentence if w.is_title and w.pos_ not in ("PRON", "DET") and w.i]
        phrases = [(noun_phrase(w), w) for w in nouns if w.lower_ not in listed("apologies")]
        for span in numbers:
            is_year = re.fullmatch(r"(?:19|20)\d\d", text[span[0] : span[1]].rstrip(".,"))
            if (
                not any(overlap(span, other) for other in found)
                and not text[span[0] - 2 : span[0]].isalpha()
            ):
                found[span[0], span[0] + len(text[span[0] : span[1]].rstrip(".,"))] = (
                    "date" if is_year else "amount"
                )
        for span, noun in phrases:
            if not any(overlap(span, other) for other in found):
                found[span] = (
                    "name" if noun.pos_ == "PROPN" or (noun.is_title and noun.i) else "thing"
                )
        for span, sort in sorted(found.items()):
            is_denied = bool(_DENIED.search(text, max(0, span[0] - 30), span[0]))
            yield _Offer(span, sort, is_denied and "meant" not in text[span[0] - 12 : span[0]])


def _pairs(offers: list[_Offer], is_cued: bool) -> Iterator[tuple[_Offer | None, _Offer]]:
    """The wrong words, where they are named, and the right ones: the nearest of their sort."""
    right = [offer for offer in offers if not offer.is_denied]
    for wrong in (offer for offer in offers if offer.is_denied):
        alike = [
            o for o in right if o.sort == wrong.sort or {o.sort, wrong.sort} == {"name", "thing"}
        ]
        if alike:
            yield (
                wrong,
                min(alike, key=lambda o: (o.sort != wrong.sort, abs(o.span[0] - wrong.span[0]))),
            )
    if is_cued:
        yield from ((None, offer) for offer in right if offer.sort != "thing")


def _replace(reading: Reading, wrong: str, right: _Offer) -> bool:
    for sentence in _likeliest_first(reading, right):
        mended = [(told, _mend(reading, told, wrong, right)) for told in sentence]
        mended = [(told, update) for told, update in mended if update]
        if not mended or (
            not wrong and _tells_more(reading, right, [told.assertion for told, _ in mended])
        ):
            continue
        # What the message seemed to say by itself was only the correction.
        source = reading.source(right.span[0])
        gone = [told.assertion for told in (each for each, _ in mended)]
        said = {words.casefold() for words in (wrong, reading.analysis[right.span]) if words}
        reading.assertions[:] = [
            a
            for a in reading.assertions
            if a not in gone
            and not _is_about(a, said, right.sort == "date" and a.start == source["start"])
        ]
        for told, update in mended:
            if told.message is not reading.message:
                replaces = assertion_id(told.message.id, told.assertion)
                update |= source | {"replaces": replaces, "corrects": False}
            reading.assertions.append(told.assertion.model_copy(update=update))
        return True
    return False


def _replace_last_name(reading: Reading, offers: list[_Offer]) -> bool:
    """After "sorry, I meant York", the one name that the speaker just gave was the wrong one."""
    message = reading.message
    last = next((t for t in reversed(reading.earlier) if t[0].speaker == message.speaker), None)
    if not last or message.said_at - last[0].said_at > _JUST_SAID:
        return False
    if not re.search(r"\bmeant\b(?! to (?!say|write|type))", message.content):
        return False
    told = [a for a in last[1] if isinstance(a, FactAssertion | EventAssertion)]
    given = {m.name for a in told for m in mentions_in(a)[1:] if m.form == "name"}
    repeated = {m.name for a in told for m in mentions_in(a)}
    new = [o for o in offers if o.sort == "name" and reading.analysis[o.span] not in repeated]
    if len(given) != 1 or len(new) != 1:
        return False
    return _replace(reading, given.pop(), new[0])


def _tells_more(reading: Reading, right: _Offer, mended: list[Assertion]) -> bool:
    """Whether the words belong to news of their own: "oops, also Ila moved on Friday"."""
    own = [a for a in reading.assertions if a.start <= right.span[0] < a.end and a not in mended]
    return (
        bool(own)
        and not {*map(_topic, own)} & {*map(_topic, mended)}
        and any(a.period for a in own)
    )


def _topic(assertion: Assertion) -> str:
    return (
        assertion.predicate
        if isinstance(assertion, FactAssertion)
        else getattr(assertion, "verb", "")
    )


def _is_about(assertion: Assertion, said: set[str], dated: bool) -> bool:
    names = {mention.name.casefold() for mention in mentions_in(assertion)[1:]}
    return any(name in words or words in name for name in names for words in said) or dated


def _likeliest_first(reading: Reading, right: _Offer) -> list[list[_Told]]:
    """The speaker's own sentences: those just said, and those that share words with this one."""
    message = reading.message
    replaced = {assertion.replaces for assertion in reading.told()}
    own = set(terms(message.content))
    before = [a for a in reading.assertions if a.end <= right.span[0]]
    turns = [(m, said) for m, said in reading.earlier if m.speaker == message.speaker]
    ranked = []
    for other, assertions in reversed([*turns, (message, before)]):
        live = [a for a in assertions if assertion_id(other.id, a) not in replaced]
        for start, end in dict.fromkeys((a.start, a.end) for a in reversed(live)):
            shared = 0 if other is message else len(own & set(terms(other.content[start:end])))
            score = (
                shared + 1.5 * (message.said_at - other.said_at < _JUST_SAID) + (other is message)
            )
            ranked.append((score, [_Told(other, a) for a in live if a.start == start]))
    return [told for score, told in sorted(ranked, key=lambda pair: -pair[0]) if score]


def _mend(reading: Reading, told: _Told, old: str, right: _Offer) -> dict[str, Any]:
    """The fields of an earlier assertion that the correction changes."""
    assertion = told.assertion
    if not isinstance(assertion, FactAssertion | EventAssertion):
        return {}
    new = reading.analysis[right.span]
    value = assertion.object if isinstance(assertion, FactAssertion) else None
    if right.sort == "date":
        was = value.period if value and value.period else assertion.period
        period, denied = (_period(words, told, was) for words in (new, old))
        if not (was and period) or period == was or (denied and not denied.overlaps(was)):
            return {}
        if value and value.period:
            return {"object": value.model_copy(update={"name": new, "period": period})}
        return {"period": period}
    meant = amount(new) if right.sort == "amount" else reading.mentions.at(right.span)
    mentions = mentions_in(assertion)
    if meant is None or any(m.name.casefold() == meant.name.casefold() for m in mentions):
        return {}
    mistaken = next((m for m in reversed(mentions) if _is_mistaken(m, old, meant)), None)
    if mistaken is None:
        return {}
    name = (
        f"{meant.name} {mistaken.unit}"
        if mistaken.name.endswith(f" {mistaken.unit}") and not meant.unit
        else meant.name
    )
    kept = {"name": name, "number": meant.number, "unit": meant.unit or mistaken.unit}
    fixed = mistaken.model_copy(update=kept) if mistaken.form != "thing" else meant
    if mistaken == assertion.subject:
        return {"subject": fixed}
    if isinstance(assertion, FactAssertion):
        return {"object": fixed}
    arguments = tuple(
        a.model_copy(update={"mention": fixed}) if a.mention == mistaken else a
        for a in assertion.arguments
    )
    return {"arguments": arguments, "text": assertion.text.replace(mistaken.name, fixed.name)}


def _is_mistaken(mention: Mention, old: str, meant: Mention) -> bool:
    if meant.number is not None:
        denied = amount(old) if old else None
        is_alike = mention.number is not None and meant.unit in ("", mention.unit)
        return mention.number == denied.number if denied else is_alike
    if mention.form not in ("name", "thing"):
        return False
    if old:
        return bool(terms(old)) and set(terms(old)) <= set(terms(mention.name))
    likeness = SequenceMatcher(None, mention.name.lower(), meant.name.lower()).ratio()
    is_part = set(terms(meant.name)) <= set(terms(mention.name))
    return mention.form == meant.form == "name" and likeness >= 0.6 and not is_part


def _period(words: str, told: _Told, was: Period | None) -> Period | None:
    """The date as it would have been read in the message that is corrected."""
    if not words or was is None:
        return None
    said_at = told.message.said_at
    lead = "in " if words.isdigit() else "on "
    found = find_times(lead + words, said_at, tense="future" if was.start > said_at else "past")
    return found[0].period if found else None


def _as_correction(reading: Reading, assertion: Assertion) -> Assertion:
    """After "I misspoke, she studies physics", the one subject told before was never true."""
    update: dict[str, Any] = {"corrects": assertion.kind != "alias"}
    if isinstance(assertion, FactAssertion) and assertion.object and not assertion.previous:
        rivals = {
            known.object.name: known.object
            for turn in reading.earlier
            for known in turn.assertions
            if isinstance(known, FactAssertion) and known.object and known.modality == "asserted"
            if (known.subject.name, known.predicate)
            == (assertion.subject.name, assertion.predicate)
        }
        if (
            len(rivals) == 1
            and assertion.object.name not in rivals
            and assertion.modality == "asserted"
        ):
            update["previous"] = rivals.popitem()[1]
    return assertion.model_copy(update=update)
