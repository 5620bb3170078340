"""What the assistant recommends, arranges and gives a reference for."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graphmem.ingest.extract.events import arguments_in, planned
from graphmem.ingest.extract.lexicon import cue, is_happening, lemmas, listed
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import extent, overlap, span_of
from graphmem.ingest.extract.timing import dates_in
from graphmem.model.assertion import Argument, EventAssertion, FactAssertion, Mention
from graphmem.model.time import Period

if TYPE_CHECKING:
    from spacy.tokens import Doc

_WORD = r"(?:[A-Z][\w'’+-]*|\d+\w*)"
_TITLE = re.compile(rf"\b(?!I\b)[A-Z][\w'’+-]*(?: (?:(?:of|to|the|&|de|la) ){{0,2}}{_WORD})*")
_LISTING = re.compile(r"[\s*\"“”_:]*(?:,|,? ?\b(?:and|or|plus|then))[\s*\"“”_]*(?:the )?$")
_ASIDE = re.compile(r"\b(?:by|in|near|on|from|at|with|like|than|not|avoid|skip) (?:the )?$")
_REFERENCE = re.compile(
    r"\b((?:(?:booking|reservation|confirmation|order|tracking) )?(?:reference|number|code)|PNR)"
    r"(?: is|:)? #?((?=[A-Z-]*\d)[A-Z\d][A-Z\d-]{4,})\b"
)
_LONGEST_ADVICE = 16  # words


def read_reply(reading: Reading) -> None:
    today = Period.day_of(reading.message.said_at)
    for n, deed in enumerate(reading.assertions):
        is_own = isinstance(deed, EventAssertion) and deed.subject == reading.speaker
        if (
            is_own
            and deed.modality == "asserted"
            and (not deed.period or reading.is_ahead(deed.period))
        ):
            reading.assertions[n] = deed.model_copy(update={"period": today})
    user = reading.mentions.addressee or reading.speaker
    for sentence in reading.analysis.sentences:
        source = reading.source(extent(sentence)[0])
        for thing in _recommended(reading, sentence):
            advice = FactAssertion(
                subject=reading.speaker, predicate="recommends", object=thing, **source
            )
            reading.assertions.append(advice)
        for found in _REFERENCE.finditer(sentence.text):
            code = Mention(name=found[2], form="value", type="value")
            predicate = found[1].lower().replace(" ", "_")
            reading.assertions.append(
                FactAssertion(
                    subject=user, predicate=predicate, object=code, attribute=True, **source
                )
            )
        _read_arrangement(reading, sentence, user)


def _recommended(reading: Reading, sentence: "Doc") -> Iterator[Mention]:
    """The names after "I'd try", or those in a brief reply to "which apps are any good?"."""
    text, offset = sentence.text, extent(sentence)[0]
    advice = cue("advice").search(text)
    is_asked_for = cue("asks_advice").search(reading.request) and not reading.assertions
    if not (advice or is_asked_for) or (text.endswith("?") and not advice):
        return
    start = advice.end() if advice and _TITLE.search(text, advice.end()) else 0
    names: list[str] = []
    for title in _TITLE.finditer(text, start):
        place = offset + title.start(), offset + title.end()
        is_opener = (
            not title.start() and " " not in title[0] and (lemmas(title[0]) or sentence[0].is_stop)
        )
        is_known = title[0].lower() in reading.request.lower()
        is_date = any(overlap(place, date) for date in sentence.user_data["dates"])
        is_aside = _ASIDE.search(text, start, title.start()) and title.start() > start + 1
        is_listed = not names or _LISTING.search(text, 0, title.start())
        if is_listed and not (is_opener or is_known or is_date or is_aside):
            names.append(title[0])
    yield from (Mention(name=name, form="name") for name in names)
    if advice and not names and cue("recommending").search(advice[0]):
        words = re.split(r"[,.;:!]", text[advice.end() :])[0].split()[:_LONGEST_ADVICE]
        if words and not {*words[-2:]} & {"following", *listed("vague_nouns")}:
            yield Mention(name=" ".join(words), form="thing")


def _read_arrangement(reading: Reading, sentence: "Doc", user: Mention) -> None:
    """What the assistant says is set for a date to come, however it words that."""
    text, source = sentence.text, reading.source(extent(sentence)[0])
    dates = dates_in(sentence, reading.message.said_at, "future")
    ahead = [d.until or d.period if cue("moved").search(text) else d.period for d in dates.values()]
    ahead = [period for period in ahead if reading.is_ahead(period)]
    is_errand = cue("deed", "advice", "arranged").search(reading.message.content) or cue(
        "errand"
    ).search(reading.request)
    plans = [
        a
        for t in reversed(reading.earlier)
        for a in t.assertions
        if isinstance(a, EventAssertion) and a.modality == "planned"
    ]
    is_moved = plans and cue("moved").search(f"{reading.request} {reading.message.content}")
    if (
        not ahead
        or not (is_errand or is_moved)
        or text.endswith("?")
        or cue("called_off").search(text)
    ):
        return
    deeds = [
        a
        for a in reading.assertions
        if isinstance(a, EventAssertion) and a.subject == reading.speaker
    ]
    reading.assertions[:] = [
        a
        for a in reading.assertions
        if a.start != source["start"] or a.kind != "event" or a in deeds
    ]
    words = [word for word in sentence if not any(overlap(span_of(word), at) for at in dates)]
    things = [a for a in arguments_in(reading, words) if a.mention.form not in ("speaker", "value")]
    things = list(dict.fromkeys(things))
    like = EventAssertion(subject=user, text="", verb="", head="", **source)
    if is_moved:
        named = (p for p in plans if p.head in reading.message.content.lower())
        update = source | {"period": ahead[-1], "reschedules": True}
        reading.assertions.append(next(named, plans[0]).model_copy(update=update))
    elif cue("delivery").search(text) and deeds and deeds[0].arguments:
        parts = [a for a in deeds[0].arguments if a.mention.noun != "order"] or [
            *deeds[0].arguments
        ]
        goods, *parties = sorted(parts, key=lambda a: a.mention.form != "thing")
        told = " ".join(
            ["arrive", *(f"from {a.mention.name}" for a in parties if a.role in ("from", "with"))]
        )
        delivery = {"subject": goods.mention, "text": told, "verb": "arrive", "head": "delivery"}
        reading.assertions.append(
            planned(goods.mention, like, period=ahead[0], arguments=tuple(parties), **delivery)
        )
    elif things:
        happenings = (a for a in things if is_happening(a.mention.noun, reading.ontology))
        what = next(happenings, min(things, key=lambda a: a.mention.form == "name"))
        others = [a for a in things if a != what]
        arguments = (Argument(role="object", mention=what.mention), *others)
        reading.assertions.append(planned(what.mention, like, period=ahead[0], arguments=arguments))
