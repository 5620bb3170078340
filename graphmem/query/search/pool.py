"""Gathering the candidates for a question, in a fixed number of bounded reads."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime, timedelta
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from graphmem.language import markers
from graphmem.model.message import EVERY, Passage, Succession, time_order
from graphmem.query.search.keyword import Column, Keywords
from graphmem.query.search.query import FRAMING_WEIGHT, Query, binding_terms
from graphmem.store.interface import Reader, Vector

Groups = NDArray[np.intp]  # the number of each candidate's group
STANDING_CONSIDERED = 200
STANDING_KEPT = 12
OPENING_PASSAGES = 2  # of a neighbouring message
CITED_PASSAGES = 4  # of a message that the graph points at
TOLD_WITHIN = timedelta(days=10)  # people tell of a thing in the days after it


class Pool:
    """The candidates, in time order, and what the store knows about them."""

    def __init__(
        self, query: Query, keywords: Keywords, reader: Reader, *, width: int, cited: Sequence[str]
    ) -> None:
        """`width` is how many passages each index offers; `cited` messages come from the graph."""
        self.query = query
        self.keywords = keywords
        self.cited = frozenset(cited)
        self.previous: dict[str, str] = {}  # by message id
        self.following: dict[str, str] = {}
        self._reader = reader
        self._linked: set[str] = set()
        self._held: dict[str, Passage] = {}
        self._vectors: dict[str, Vector] = {}

        self._add_said_in_periods(width // 2)
        self._add([*self._indexed(width), *self._standing(), *_openings(cited, CITED_PASSAGES)])
        self._add_neighbours(width // 3)
        self._link({passage.message_id for passage in self._held.values()} - self._linked)
        self.passages = sorted(self._held.values(), key=spoken_order)

    @cached_property
    def sittings(self) -> Groups:
        """Each candidate's sitting, which is one day of one session. They are numbered in order."""
        numbers: dict[tuple[str, date], int] = {}
        keys = ((passage.session_id, passage.said_at.date()) for passage in self.passages)
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys])

    @cached_property
    def in_one_sitting(self) -> NDArray[np.bool_]:
        """A row for each candidate: which others share its sitting."""
        return np.asarray(self.sittings[:, None] == self.sittings)

    def ahead_in_sitting(self, values: Column) -> NDArray[np.bool_]:
        """A row for each candidate: which others of its sitting have a higher value."""
        return np.asarray(self.in_one_sitting & (values > values[:, None]))

    def vectors(self, passages: Sequence[Passage]) -> Vector:
        """A row for each passage, of zeros where it has no vector."""
        none = np.zeros_like(self.query.vector)
        rows = [self._vectors.get(passage.id, none) for passage in passages]
        return np.array(rows, dtype=np.float32).reshape(len(rows), len(none))

    def _indexed(self, width: int) -> list[str]:
        query = self.query
        strong = [term for term, weight in query.terms.items() if weight > FRAMING_WEIGHT]
        months = {markers.month_marker(p.first) for p in query.periods if p.days <= 31}
        bulk_width = width // (2 if "about_assistant" in query.intents else 6)
        return [
            *(hit.passage_id for hit in self._reader.nearest(query.vector, width)),
            *self._matching([*self._present(strong), *sorted(months)], width),
            *self._matching(query.related, width // 3),
            *self._matching(self._present(markers.in_bulk(strong)), bulk_width),
        ]

    def _present(self, terms: Iterable[str]) -> list[str]:
        return [term for term in terms if self.keywords.frequencies.get(term)]

    def _standing(self) -> list[str]:
        """The instructions and preferences nearest in meaning, however far, and in words."""
        kept: list[str] = []
        kinds = [markers.INSTRUCTION, markers.PREFERENCE]
        offered = [self._matching([kind], STANDING_CONSIDERED) for kind in kinds]
        if any(len(ids) > STANDING_KEPT for ids in offered):
            worded = markers.in_standing([*self.query.terms, *sorted(binding_terms(self.query))])
            kept += self._matching(worded, STANDING_KEPT)
        self._fetch_vectors(i for ids in offered for i in ids)
        for ids in offered:
            near = {i: self._vectors[i] @ self.query.vector for i in ids if i in self._vectors}
            kept += sorted(near, key=lambda i: (-near[i], i))[:STANDING_KEPT]
        return kept

    def _matching(self, terms: Sequence[str], limit: int) -> list[str]:
        return [hit.passage_id for hit in self._reader.match(terms, limit)] if terms else []

    def _add_said_in_periods(self, limit: int) -> None:
        for period in self.query.periods:
            start, stop = time_order(period.start), time_order(period.end + TOLD_WITHIN)
            said = self._reader.range(Passage, EVERY, start=start, stop=stop, limit=limit)
            self._held.update((passage.id, passage) for passage in said)

    def _add_neighbours(self, seeds: int) -> None:
        """An answer often shares no word with the question, but the turn before it does."""
        passages = sorted(self._held.values(), key=spoken_order)
        counts = self.keywords.counts([passage.terms for passage in passages])
        promise = self.keywords.coverage(counts) + self.vectors(passages) @ self.query.vector
        order = np.argsort(-promise, kind="stable")
        best = list(dict.fromkeys(passages[i].message_id for i in order))[:seeds]
        self._link(best)
        beside = self._beside(best[: seeds // 2])
        self._link(beside - set(best))
        reached = {*best, *self._beside(best), *self._beside(beside)}
        self._add(_openings(sorted(reached), OPENING_PASSAGES))

    def _link(self, message_ids: Collection[str]) -> None:
        self._linked.update(message_ids)
        if tags := [f"beside:{message_id}" for message_id in message_ids]:
            for link in self._reader.find(Succession, tags):
                self.previous[link.id] = link.previous_id
                self.following[link.previous_id] = link.id

    def _beside(self, message_ids: Iterable[str]) -> set[str]:
        links = self.previous, self.following
        return {side[i] for i in message_ids for side in links if i in side}

    def _add(self, passage_ids: Iterable[str]) -> None:
        if missing := set(passage_ids) - self._held.keys():
            self._held.update(self._reader.get(Passage, missing))
        self._fetch_vectors(i for i, passage in self._held.items() if not markers.is_bulk(passage))

    def _fetch_vectors(self, passage_ids: Iterable[str]) -> None:
        if missing := set(passage_ids) - self._vectors.keys():
            self._vectors.update(self._reader.vectors(missing))


def _openings(message_ids: Iterable[str], count: int) -> list[str]:
    return [markers.passage_id(i, index) for i in message_ids for index in range(count)]


def spoken_order(passage: Passage) -> tuple[datetime, str, int, str, int]:
    return passage.said_at, passage.session_id, passage.position, passage.message_id, passage.start
