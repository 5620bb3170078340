"""Copies of a tenant's smaller tables in this process, so that a question makes few round trips."""

import threading
from bisect import bisect_left
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from graphmem.model.message import Passage
from graphmem.model.record import Record
from graphmem.store import bm25
from graphmem.store.encoding import from_body
from graphmem.store.interface import Hit, Vector
from graphmem.store.neo4j.connection import Run, statement
from graphmem.store.neo4j.keys import Keys, unescape
from graphmem.store.neo4j.tenant import TenantState

MOST_RECORDS = 5_000  # of one table
_BUDGET = 80_000  # records of all tenants, at about 4 kB each
_RECORDS_PER_READ = 500  # looking through so many costs the server about as much as one read


class _Row(NamedTuple):
    order: str
    id: str
    record: Any
    tags: frozenset[str]
    written: int
    vector: Vector | None


class Table:
    """It never changes, so threads can share it."""

    def __init__(self, rows: Mapping[str, _Row]) -> None:
        self.rows = rows
        self.stamp = len(rows), sum(row.written for row in rows.values())

    def find(self, tags: Iterable[str]) -> list[Any]:
        found = {row[:2]: row.record for tag in tags for row in self._tagged.get(tag, ())}
        return [found[place] for place in sorted(found)]

    def between(self, tag: str, start: str, stop: str | None) -> list[Any]:
        rows = self._tagged.get(tag, [])
        last = None if stop is None else bisect_left(rows, (stop,))
        return [row.record for row in rows[bisect_left(rows, (start,)) : last]]

    def holding(self, term: str) -> list[Any]:
        return self._holders.get(term, [])

    def match(self, terms: Iterable[str], limit: int, total_terms: int) -> list[Hit]:
        scores: dict[str, float] = defaultdict(float)
        for term in sorted(set(terms)):
            if held := self.holding(term):
                repeats, lengths = np.array([(p.terms.count(term), len(p.terms)) for p in held]).T
                weights = bm25.weights(repeats, lengths, len(self.rows), total_terms)
                for passage, weight in zip(held, weights.tolist(), strict=True):
                    scores[passage.id] += weight
        return _best(scores.items(), limit)

    def nearest(self, vector: Vector, limit: int) -> list[Hit]:
        """Another embedder's vectors cannot be compared with it."""
        rows = self.rows.values()
        alike = {
            r.id: r.vector for r in rows if r.vector is not None and len(r.vector) == len(vector)
        }
        cosines = (np.array([*alike.values()]) @ vector).tolist() if alike else []
        return _best(zip(alike, cosines, strict=True), limit)

    @cached_property
    def _tagged(self) -> dict[str, list[_Row]]:
        tagged = defaultdict(list)
        for row in sorted(self.rows.values()):
            for tag in row.tags:
                tagged[tag].append(row)
        return tagged

    @cached_property
    def _holders(self) -> dict[str, list[Any]]:
        holders = defaultdict(list)
        for row in self.rows.values():
            for term in set(row.record.terms):
                holders[term].append(row.record)
        return holders


class TenantCopy:
    def __init__(self, run: Run, keys: Keys, generation: int) -> None:
        self._run, self._keys, self.generation = run, keys, generation
        self._tables: dict[type[Record], tuple[Table, int]] = {}  # each with its sequence
        self._reads: Counter[type[Record]] = Counter()  # that it has sent on since it was current

    def __len__(self) -> int:
        return 1 + sum(len(table.rows) for table, _ in list(self._tables.values()))

    def is_worthwhile(self, kind: type[Record], state: TenantState) -> bool:
        """Whether the reads sent to the server have by now cost as much as a copy would.

        Passages are copied at once, since the server's search may rank a little otherwise.
        """
        count, _ = stamp = state.stamp(kind.table)
        if kind in self._tables and self._tables[kind][0].stamp == stamp:
            return True
        self._reads[kind] += 1
        is_due = kind is Passage or self._reads[kind] > count // _RECORDS_PER_READ
        return is_due and count <= MOST_RECORDS

    def table(self, kind: type[Record], state: TenantState) -> Table | None:
        """As it was in that state, or None if it has been written since."""
        table, since = self._tables.get(kind) or (Table({}), -1)
        if table.stamp == (stamp := state.stamp(kind.table)):
            return table
        prefix = self._keys.table(kind.table)
        (found,) = self._run(statement("written_since"), table=prefix, since=since)
        rows = {
            id_: table.rows[id_] for id_ in map(unescape, found["unchanged"]) if id_ in table.rows
        }
        for _, written, body, packed in found["changed"]:
            record = from_body(kind, body)
            vector = None if packed is None else np.frombuffer(packed, "<f4")
            tags = frozenset(record.tags())
            rows[record.id] = _Row(record.order(), record.id, record, tags, written, vector)
        table = Table(rows)
        self._reads[kind] = 0
        if table.stamp != stamp:  # it saw a later commit, or part of one
            return None
        self._tables[kind] = table, state.sequence
        return table


class Copies:
    """The tenants that were last asked something."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._copies: OrderedDict[str, TenantCopy] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, keys: Keys, state: TenantState) -> TenantCopy:
        with self._lock:
            copy = self._copies.pop(keys.user_id, None)
            if copy is None or copy.generation != state.generation:
                copy = TenantCopy(self._run, keys, state.generation)
            size = sum(map(len, self._copies.values()))
            while size > _BUDGET:
                size -= len(self._copies.pop(next(iter(self._copies))))
            self._copies[keys.user_id] = copy
            return copy

    def discard(self, user_id: str) -> None:
        with self._lock:
            self._copies.pop(user_id, None)


def _best(scores: Iterable[tuple[str, float]], limit: int) -> list[Hit]:
    ranked = sorted((-score, passage_id) for passage_id, score in scores)
    return [Hit(passage_id, -score) for score, passage_id in ranked[: max(limit, 0)]]
