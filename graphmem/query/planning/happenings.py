"""The events and sentences that a question may be about, and the words that each accounts for."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from graphmem.language.terms import terms
from graphmem.language.traits import Trait
from graphmem.model.assertion import ASSISTANT
from graphmem.model.graph import Entity, Event, Fact
from graphmem.model.message import Passage
from graphmem.model.query import Walk
from graphmem.query.algebra.sentences import sentences_of
from graphmem.query.algebra.sources import participants
from graphmem.query.inquiry import Inquiry
from graphmem.query.planning.candidates import NEARBY, QUOTED, Candidate, Step
from graphmem.query.planning.linking import Link
from graphmem.query.planning.question import UNNAMED, Cover
from graphmem.query.planning.similarity import Similarity, highest
from graphmem.resources import data

MOST_COMPARED = 40  # events whose verbs and nouns are compared by meaning
SPOKEN = 0.8  # the cover of "my", or of a name, by the one who told of it


class Happenings:
    def __init__(self, similarity: Similarity, links: list[Link], inquiry: Inquiry) -> None:
        self.similarity, self.links, self.inquiry = similarity, links, inquiry
        self.question = similarity.question
        self._about = self.question.of(*UNNAMED, "light")

    def events(self, found: Iterable[Event]) -> Iterator[Candidate]:
        unique = {event.id: event for event in found if event.status != "corrected"}.values()
        worded = [(self.similarity.of_text(f"{e.subject} {e.text}"), e) for e in unique]
        worded.sort(key=lambda pair: (-(pair[0] * self._about).sum(), pair[1].id))
        self.inquiry.get(Entity, {id_ for _, e in worded for _, id_, _ in participants(e)})
        for rank, (cover, event) in enumerate(worded):
            owner = event.subject.removeprefix("my ").rpartition("'s ")[0]
            if (
                owner
                and self.question.of("self").any()
                and not self.similarity.of_text(owner).any()
            ):
                continue  # "my car" is not Tom's car
            if rank < MOST_COMPARED or (cover * self._about).any():
                yield self._event(event, cover, by_meaning=rank < MOST_COMPARED)

    def sentences(
        self, passages: Iterable[Passage], drawn: list[Fact | Event]
    ) -> Iterator[Candidate]:
        untrue = [said for record in drawn if _is_untrue(record) for said in record.evidence]
        for passage in passages:
            nearby = NEARBY * self.similarity.of_text(passage.text)
            for sentence in sentences_of(passage):
                own = self.similarity.of_text(sentence.text)
                quotes = [said.quote for said in untrue if said.message_id == passage.message_id]
                if (own * self._about).any():
                    is_untrue = any(q in sentence.text or sentence.text in q for q in quotes)
                    yield self._sentence(sentence, passage, own, nearby, is_untrue=is_untrue)

    def _event(self, event: Event, worded: Cover, *, by_meaning: bool) -> Candidate:
        of_text = self.similarity.of_text
        parts = [self.inquiry.entity(id_, name) for _, id_, name in participants(event)]
        head = Entity(id=f"noun:{event.head}", name="", type="thing", nouns=(event.head,))
        label = highest(
            [*map(self.similarity.of_kinds, (head, *parts[1:]))],
            np.maximum(worded, of_text(f"{event.verb} {event.head}", by_meaning=by_meaning)),
        )
        quoted = QUOTED * of_text(" ".join(said.quote for said in event.evidence[:3]))
        ids = {part.id for part in parts}
        named = highest((k.cover for k in self.links if k.entity.id in ids), self.similarity.none())
        is_someone = parts[0].type in ("person", "animal") and parts[0].id != ASSISTANT
        is_stranger = is_someone and all(link.entity.id != parts[0].id for link in self.links)
        speakers = [] if is_stranger else [self._speaker(said.speaker) for said in event.evidence]
        if parts[0].id == ASSISTANT:  # what it did, it did for the owner
            speakers.append(self._speaker("user"))
        features = {
            f"event:{event.status}": 1.0,
            "event:undated": float(not event.dated),
            "event:stranger": float(is_stranger),
            "event:doubt": 1 - event.confidence,
            "event:head": float((of_text(event.head) * self._about).max()),
            "event:verb": float((of_text(event.verb, by_meaning=by_meaning) * self._about).max()),
        }
        cover = highest([quoted, named, self.similarity.of_kinds(parts[0]), *speakers], label)
        walk = Walk(events=(event.id,))
        steps = [Step(label, quoted)]
        unasked = sum(not of_text(word).any() for word in event.text.split() if terms(word))
        return Candidate(
            "event", walk, [event], cover, named, steps, parts, unasked=unasked, features=features
        )

    def _sentence(
        self, sentence: Event, passage: Passage, own: Cover, nearby: Cover, *, is_untrue: bool
    ) -> Candidate:
        at = int(sentence.id.rpartition("@")[2])
        start, _, _, traits = next(
            s for s in reversed(passage.sentences) if s[0] <= at - sentence.dated
        )
        is_own = bool(traits & Trait.FIRST_PERSON.value)
        aliased = [link.cover for link in self.links if (link.cover * own).any()]
        speaker = self._speaker(passage.speaker) * (1.0 if is_own else 0.7)
        distance = np.ones(len(own))
        for word in re.finditer(r"[^\W_]+", sentence.text) if sentence.dated else ():
            far = min(1.0, abs(start + word.start() - at) / 100)
            distance = np.minimum(distance, np.where(self.similarity.of_text(word[0]), far, 1))
        features = {
            "sentence:undated": float(not sentence.dated),
            "sentence:untrue": float(is_untrue),
            "sentence:supposed": float(bool(_supposing().search(sentence.text))),
            "sentence:denial": float(bool(traits & Trait.DENIAL.value)),
            "sentence:ahead": float(sentence.period.first > sentence.said_at.date()),
            "sentence:assistant": float(passage.role == ASSISTANT),
            "sentence:length": float(np.log1p(len(sentence.text) / 100)),
        }
        return Candidate(
            "sentence",
            Walk(said=(sentence.id,)),
            [sentence],
            highest([nearby, speaker, *aliased], own),
            self.similarity.none(),
            [Step(own, nearby)],
            distance=distance if sentence.dated else None,
            features=features,
        )

    def _speaker(self, name: str) -> Cover:
        is_owner = name in ("user", self.inquiry.scope.profile.owner)
        pronouns = self.question.of("self") * is_owner + self.question.of("you") * (
            name == ASSISTANT
        )
        return SPOKEN * np.maximum(pronouns, self.similarity.of_text(name))


def _is_untrue(record: Fact | Event) -> bool:
    if isinstance(record, Fact):
        return not record.is_state
    return record.status not in ("happened", "planned")


@cache
def _supposing() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(data('lexicon')['supposing'])})\b", re.IGNORECASE)
