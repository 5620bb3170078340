"""Corrections: "sorry, I meant Tuesday", "Charlotte, not Charleston"."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from graphmem.dates import find_times
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.model.assertion import (
    AliasAssertion,
    Assertion,
    EventAssertion,
    Extraction,
    FactAssertion,
    Mention,
    assertion_id,
)
from graphmem.model.message import Message
from graphmem.model.time import Period

Earlier = Sequence[tuple[Message, Extraction]]

_ACTUALLY = re.compile(r"\b(?:actually|sorry|wait|in fact)\b", re.IGNORECASE)
_CONTRAST = re.compile(
    r"[\w,] not (?!sure|really|yet|too|so|that|very|just|only|to|a )\w", re.IGNORECASE
)
_ORDINAL = re.compile(r"(?:on )?(?:the )?(\d\d?)(?:st|nd|rd|th)")
_CARRIERS = frozenset(("be", "mean", "make", "say", "type", "write", "read", "spell"))


@cache
def _cue() -> re.Pattern[str]:
    return re.compile("|".join(sorted(listed("correction_cues"))), re.IGNORECASE)


def has_cue(sentence: str) -> bool:
    text = sentence.replace("’", "'")
    if len(text.split()) <= 5 and re.match(
        r"(?i)(?:sorry|actually|wait|no wait|er+|i mean)\b[,.]? \S", text
    ):
        return True
    return bool(_cue().search(text) or (_ACTUALLY.search(text) and _CONTRAST.search(text)))


def mend(reading: Reading, clauses: list[Clause], earlier: Earlier, *, is_cued: bool) -> bool:
    """Reads a correction that repeats only the changed word. Gives whether it was one."""
    new, old = _contrast(clauses)
    if old is None:
        instead_of, old = _set_against(clauses)
        new = new or instead_of
    if new is None or not (is_cued or old):
        return False
    has_statement = any(
        c.verb and c.subjects and c.subjects[0].lower in ("he", "she") and c.first("object")
        for c in clauses
    )
    if old is None and (
        has_statement or any(known.name == new.text for known in reading.referents.known)
    ):
        return False  # it names what is being corrected, and not the correction
    turns = [(message, said) for message, said in _own_statements(reading, earlier) if said]
    if old is None and new.kind != "time":  # further back, only a near spelling shows what is meant
        turns = [turn for n, turn in enumerate(turns) if not n or new.text[:4] in turn[0].content]
    for message, assertions in turns:
        for span in dict.fromkeys((a.start, a.end) for a in reversed(assertions)):
            said = [
                a
                for a in assertions
                if (a.start, a.end) == span and not isinstance(a, AliasAssertion)
            ]
            mended = (
                _redated(reading, message, said, new, old)
                if new.kind == "time" or _ORDINAL.fullmatch(new.lower) or _is_year(new, said)
                else _renamed(reading, said, new, old)
            )
            for wrong, update in mended:
                if message is reading.message:
                    reading.assertions[reading.assertions.index(wrong)] = wrong.model_copy(
                        update=update
                    )
                    continue
                place = {"start": reading.span[0], "end": reading.span[1], "corrects": False}
                update |= place | {"replaces": assertion_id(message.id, wrong)}
                reading.assertions.append(wrong.model_copy(update=update))
            if mended:
                return True
    return False


def _own_statements(
    reading: Reading, earlier: Earlier
) -> Iterator[tuple[Message, list[Assertion]]]:
    yield reading.message, list(reading.assertions)
    replaced = {a.replaces for _, extraction in earlier for a in extraction.assertions}
    for message, extraction in reversed(earlier):
        if message.speaker == reading.message.speaker:
            yield message, [a for key, a in extraction.by_id.items() if key not in replaced]


def _contrast(clauses: list[Clause]) -> tuple[Phrase | None, Phrase | None]:
    """The right word and the wrong one, if the sentence holds nothing more."""
    new = old = None
    for clause in clauses:
        is_dummy = all(
            s.is_pronoun or s.head.lemma in ("name", "date", "day", "number")
            for s in clause.subjects
        )
        is_personal = (
            any(s.lower in ("he", "she", "i", "we") for s in clause.subjects)
            and clause.lemma == "be"
            and not clause.first("in", "at", "from")
        )
        if clause.is_asked or (
            clause.verb and not (clause.lemma in _CARRIERS and is_dummy and not is_personal)
        ):
            continue
        is_denied = any(phrase.lower in ("not", "n't") for phrase in clause.lead) or (
            clause.lemma in ("say", "type", "write") and not (clause.governor or clause.auxiliaries)
        )
        is_topic = clause.verb is None and any(
            p.lower in ("on", "about", "re", "regarding") and p.kind != "time" for p in clause.tail
        )
        for phrase in () if is_topic else clause.tail:
            if phrase.lower in ("not", "n't", "instead", "rather"):
                is_denied = True
            elif _is_candidate(phrase):
                if is_denied:
                    old, is_denied = old or phrase, False
                elif new is None or (not _is_exact(new) and _is_exact(phrase)):
                    new = phrase
    return new, old


def _set_against(clauses: list[Clause]) -> tuple[Phrase | None, Phrase | None]:
    """The two sides of "X, not Y" in a full clause: "we closed on the 3rd, not the 4th"."""
    phrases = [phrase for clause in clauses if not clause.is_asked for phrase in clause.tail]
    for at, phrase in enumerate(phrases):
        after = [p for p in phrases[at + 1 : at + 3] if p.kind != "preposition"]
        if (
            phrase.lower == "not"
            and at
            and after
            and _is_candidate(after[0])
            and phrases[at - 1].kind == "comma"
        ):
            alike = (
                p
                for p in reversed(phrases[:at])
                if _is_candidate(p)
                and (p.kind == after[0].kind or _ORDINAL.fullmatch(after[0].lower))
            )
            return next(alike, None), after[0]
    return None, None


def _is_exact(phrase: Phrase) -> bool:
    return (
        phrase.kind == "time" or bool(phrase.name) or any(word.tag == "CD" for word in phrase.words)
    )


def _is_candidate(phrase: Phrase) -> bool:
    if (
        phrase.kind not in ("noun", "time", "adjective")
        or phrase.is_pronoun
        or _cue().search(phrase.text)
    ):
        return False
    return phrase.head.lower not in (
        "disregard",
        "ignore",
        "joke",
        "update",
        "blur",
        "sorry",
        "wrong",
        "name",
        "mistake",
        "apologies",
        "bad",
        "earlier",
    )


def _redated(
    reading: Reading, message: Message, said: Sequence[Assertion], new: Phrase, old: Phrase | None
) -> list[tuple[Assertion, dict[str, Any]]]:
    mended: list[tuple[Assertion, dict[str, Any]]] = []
    for assertion in said:
        value = assertion.object if isinstance(assertion, FactAssertion) else None
        period = (value.period if value else None) or assertion.period
        if period is None:
            continue
        tense = "future" if period.first > message.said_at.date() else "past"
        wrong = reading.period_of(old, tense) if old and old.kind == "time" else None
        right = reading.period_of(new, tense)
        if _is_year(new, [assertion]):
            right = _in_year(period, int(new.text))
        elif (day := _ORDINAL.fullmatch(new.lower)) and period.days == 1:
            with suppress(ValueError):
                moved = period.first.replace(day=int(day[1]))
                right = Period.of_days(moved, moved, period.start.tzinfo, "day")
        elif right and right.days == 1 == period.days and new.when and new.when.guessed:
            # A bare weekday or ordinal lies beside the date that it corrects.
            text = new.when.guessed.text
            if re.fullmatch(r"(?i)(?:mon|tues|wednes|thurs|fri|satur|sun)day", text):
                near = [
                    t.period
                    for way in ("past", "future")
                    for t in find_times(f"on {text}", period.start, tense=way)
                ]
                near = [
                    p for p in near if (p.first > message.said_at.date()) == (tense == "future")
                ]
                right = min(near, key=lambda p: abs(p.first - period.first), default=right)
        is_other = (
            wrong
            and not wrong.overlaps(period)
            and old
            and old.words[-1].lower not in message.content.lower()
        )
        if right is None or right == period or is_other:
            continue
        if value and value.period:
            mended.append(
                (
                    assertion,
                    {"object": value.model_copy(update={"name": str(right), "period": right})},
                )
            )
        else:
            mended.append((assertion, {"period": right}))
    return mended


def _is_year(phrase: Phrase, said: Sequence[Assertion]) -> bool:
    is_dated = any(not isinstance(each, AliasAssertion) and each.period for each in said)
    return is_dated and re.fullmatch(r"(?:19|20)\d\d", phrase.text) is not None


def _in_year(period: Period, year: int) -> Period | None:
    with suppress(ValueError):
        first, last = (
            period.first.replace(year=year),
            period.last.replace(year=year + period.last.year - period.first.year),
        )
        return Period.of_days(
            first, last, period.start.tzinfo, "day" if period.days == 1 else period.precision
        )
    return None


def _renamed(
    reading: Reading, said: Sequence[Assertion], new: Phrase, old: Phrase | None
) -> list[tuple[Assertion, dict[str, Any]]]:
    right = reading.referents.of(new)
    mentions = [mention for assertion in said for mention in _mentions(assertion)]
    if right is None:
        return []
    if old:
        words = {word.lower for word in old.core + old.name or old.words}
        wrong = next((m for m in mentions if words <= set(m.name.lower().split())), None)
    else:
        alike = [m for m in mentions if _alike(reading, m, right)]
        things = [m for m in mentions if m.form == "thing"]
        if (
            not alike
            and right.form == "thing"
            and new.kind == "noun"
            and not new.determiner
            and len({m.name for m in things}) == 1
            and right.number is None
        ):
            alike = things if "mean" in reading.message.content else []  # "I mean physics"
        if right.number is not None and right.form == "thing" and not alike:  # "three brothers"
            right = Mention(
                name=f"{right.number:g}", form="value", type="quantity", number=right.number
            )
            alike = [m for m in mentions if m.form == "value" and not m.unit and not m.period]
        likeness = {m: (m.name[:2] == right.name[:2], m.type == right.type) for m in alike}
        wrong = next(iter(sorted(likeness, key=likeness.__getitem__, reverse=True)), None)
    if wrong is None or wrong.name == right.name:
        return []
    if wrong.form == "name":
        name = right.name if right.form == "name" else right.name.title()
        right = wrong.model_copy(update={"name": name})
    elif (
        wrong.form == "value"
        and not right.unit
        and wrong.number is not None
        and right.number is not None
    ):
        name = re.sub(r"[\d,.]*\d", right.name.replace("\\", ""), wrong.name, count=1)
        right = wrong.model_copy(update={"name": name, "number": right.number})
    elif wrong.form == "role":
        right = wrong.model_copy(update={"name": right.name, "noun": right.noun})
    reading.referents.rename(wrong, right)
    return [
        (a, _with(a, wrong, right)) for a in said if any(m.name == wrong.name for m in _mentions(a))
    ]


def _alike(reading: Reading, wrong: Mention, right: Mention) -> bool:
    if wrong.form == "name" and right.form == "thing":
        return wrong.name[:2].lower() == right.name[:2]
    if wrong.form in ("name", "value") or right.form in ("name", "value"):
        return wrong.form == right.form and not wrong.period
    return bool(reading.referents.kinds(wrong) & reading.referents.kinds(right))


def _mentions(assertion: Assertion) -> list[Mention]:
    found: list[Mention | None] = []
    if isinstance(assertion, EventAssertion):
        found = [argument.mention for argument in assertion.arguments]
    elif isinstance(assertion, FactAssertion):
        found = [assertion.object, assertion.previous]
    return [m for m in (*found, assertion.subject) if m and m.form != "speaker"]


def _with(assertion: Assertion, wrong: Mention, right: Mention) -> dict[str, Any]:
    def swap(mention: Mention | None) -> Mention | None:
        return right if mention and mention.name == wrong.name else mention

    update: dict[str, Any] = {"subject": swap(assertion.subject)}
    if isinstance(assertion, FactAssertion):
        update |= {"object": swap(assertion.object), "previous": swap(assertion.previous)}
    elif isinstance(assertion, EventAssertion):
        update["text"] = re.sub(
            re.escape(wrong.name), lambda _: right.name, assertion.text, flags=re.IGNORECASE
        )
        update["arguments"] = tuple(
            a.model_copy(update={"mention": swap(a.mention)}) for a in assertion.arguments
        )
        if assertion.head == wrong.noun and right.noun:
            update["head"] = right.noun
    return update
