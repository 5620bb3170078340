"""Sentences that stand in for events, so that what was not extracted can still be dated."""

from collections.abc import Iterable, Iterator

from graphmem.language.terms import terms
from graphmem.language.traits import Trait
from graphmem.model.graph import Event, Evidence
from graphmem.model.message import Passage
from graphmem.model.time import Period
from graphmem.query.inquiry import Inquiry

_PASSAGES = 200


def sentences_of(passage: Passage) -> Iterator[Event]:
    """One for each date of each sentence that is no question, or one undated. It has no group."""
    for start, end, _, traits in passage.sentences:
        dates = [(at, period) for at, period in passage.dates if start < at <= end]
        if traits & Trait.QUESTION.value and not dates and len(passage.sentences) > 1:
            continue
        text = passage.text[start:end].strip()
        for at, period in dates or [(start, Period.day_of(passage.said_at))]:
            yield Event(
                id=f"{passage.id}@{at}",
                group="",
                text=text,
                verb="",
                head="",
                subject_id="",
                subject=passage.speaker,
                period=period,
                dated=bool(dates),
                said_at=passage.said_at,
                evidence=(Evidence.of(passage, text),),
            )


def sentences_said(given: Iterable[str], inquiry: Inquiry) -> list[Event]:
    """Each is given by its id, or by words that a person's sentence must all hold."""
    found: dict[str, Event] = {}
    for each in given:
        if passages := inquiry.get(Passage, [each.rpartition("@")[0]] if "@" in each else []):
            found |= {s.id: s for p in passages.values() for s in sentences_of(p) if s.id == each}
            continue
        asked = set(terms(each))
        hits = inquiry.scope.reader.match(sorted(asked), _PASSAGES) if asked else []
        for passage in inquiry.get(Passage, (hit.passage_id for hit in hits)).values():
            said = (s for s in sentences_of(passage) if asked <= set(terms(s.text)))
            found |= {f"{passage.id} {s.text}": s for s in said if passage.role == "user"}
    inquiry.step("take the sentences that speak of it")
    return list(found.values())
