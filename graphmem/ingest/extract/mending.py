"""Assertions with a date or a word put right."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from graphmem.dates import find_times
from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Phrase
from graphmem.model.assertion import (
    Assertion,
    EventAssertion,
    FactAssertion,
    Mention,
)
from graphmem.model.message import Message
from graphmem.model.time import Period

Mended = list[tuple[Assertion, dict[str, Any]]]
_ORDINAL = re.compile(r"(?:on |that )?(?:the )?(\d\d?)(?:st|nd|rd|th)")
_YEAR = re.compile(r"(?:in |that )?((?:19|20)\d\d)")


def is_date(phrase: Phrase) -> bool:
    return phrase.kind == "time" or any(p.fullmatch(phrase.lower) for p in (_ORDINAL, _YEAR))


def redated(
    reading: Reading, message: Message, said: Sequence[Assertion], new: Phrase, old: Phrase | None
) -> Mended:
    mended: Mended = []
    for assertion in said:
        value = assertion.object if isinstance(assertion, FactAssertion) else None
        period = (value.period if value else None) or assertion.period
        if period is None:
            continue
        tense = "future" if period.first > message.said_at.date() else "past"
        wrong = reading.period_of(old, tense) if old and old.kind == "time" else None
        right = reading.period_of(new, tense)
        if old and wrong is None and not (_stands_in(old, message) or _is_day_of(old, period)):
            continue
        if year := _YEAR.fullmatch(new.lower):
            right = _in_year(period, int(year[1]))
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
        is_other = wrong and old and not wrong.overlaps(period) and not _stands_in(old, message)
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


def _stands_in(phrase: Phrase, message: Message) -> bool:
    return phrase.words[-1].lower in message.content.lower()


def _is_day_of(phrase: Phrase, period: Period) -> bool:
    day = _ORDINAL.fullmatch(phrase.lower)
    return day is not None and int(day[1]) == period.first.day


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


def renamed(reading: Reading, said: Sequence[Assertion], new: Phrase, old: Phrase | None) -> Mended:
    right = reading.referents.of(new)
    mentions = [mention for assertion in said for mention in mentions_in(assertion)]
    if right is None:
        return []
    if old:
        words = {word.lower for word in old.core + old.name or old.words}
        wrong = next((m for m in mentions if words <= set(m.name.lower().split())), None)
    else:
        alike = [m for m in mentions if _alike(reading, m, right)]
        things = [m for m in mentions if m.form == "thing"]
        if right.form == "value" and right.number is not None and not alike:  # "make that 30"
            alike = [thing for thing in things if thing.number is not None]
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
        likeness = {m: (is_twin(m.name, right.name), m.type == right.type) for m in alike}
        wrong = next(iter(sorted(likeness, key=likeness.__getitem__, reverse=True)), None)
    if wrong is None or wrong.name == right.name:
        return []
    if wrong.form == "name":
        name = right.name if right.form == "name" else right.name.title()
        right = wrong.model_copy(update={"name": _within(wrong.name, name, old, reading)})
    elif (
        right.form == "value"
        and not right.unit
        and wrong.number is not None
        and right.number is not None
    ):
        name = re.sub(r"[\d,.]*\d|^[a-z-]+(?= )", right.name.replace("\\", ""), wrong.name, count=1)
        right = wrong.model_copy(update={"name": name, "number": right.number})
    elif (
        wrong.form == "thing"
        and old
        and old.is_name
        and wrong.name.startswith(f"{old.name[0].text} ")
    ):
        right = wrong.model_copy(update={"name": wrong.name.replace(old.name[0].text, right.name)})
    elif wrong.form == "role":
        right = wrong.model_copy(update={"name": right.name, "noun": right.noun})
    reading.referents.rename(wrong, right)
    return [
        (a, _with(a, wrong, right))
        for a in said
        if any(m.name == wrong.name for m in mentions_in(a))
    ]


def is_twin(name: str, other: str) -> bool:
    """Whether one name could be a slip for the other: they share a word, or start alike."""
    words, others = name.lower().split(), other.lower().split()
    if set(words) <= set(others) or set(others) <= set(words):
        return False
    is_titled = words[0].rstrip(".") in listed("titles")
    return any(word[:2] == each[:2] for word in words[is_titled:] for each in others[is_titled:])


def _within(name: str, right: str, old: Phrase | None, reading: Reading) -> str:
    """The name with one word mended, where only that word was given: "it's Prescott"."""
    words = name.split()
    if " " in right or len(words) == 1:
        return right
    wrong = [w for w in words if (old.text == w if old else w[:2].lower() == right[:2].lower())]
    if re.search(r"(?i)\b(?:sur|last )name\b", reading.message.content):
        wrong = words[-1:]
    return " ".join(right if word == wrong[0] else word for word in words) if wrong else right


def _alike(reading: Reading, wrong: Mention, right: Mention) -> bool:
    if wrong.form == "name" and right.form == "thing":
        return wrong.name[:2].lower() == right.name[:2]
    if wrong.form in ("name", "value") or right.form in ("name", "value"):
        return wrong.form == right.form and not wrong.period
    return bool(reading.referents.kinds(wrong) & reading.referents.kinds(right))


def mentions_in(assertion: Assertion) -> list[Mention]:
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
