"""A tenant for the length of one question, read from this process's copy where it can be."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from graphmem.model.message import Passage
from graphmem.model.record import Record
from graphmem.store.interface import Hit, R, Reader, TermStatistics, Vector, Version
from graphmem.store.neo4j.copies import Table, TenantCopy
from graphmem.store.neo4j.tenant import TenantState


class HeldReader:
    def __init__(self, server: Reader, state: TenantState, copy: TenantCopy) -> None:
        self._server, self._state, self._copy = server, state, copy
        self._tables: dict[type[Record], Table | None] = {}

    @property
    def user_id(self) -> str:
        return self._server.user_id

    def held(self) -> Reader:
        return self

    def version(self) -> Version:
        return Version(self._state.generation, self._state.sequence)

    def count(self, kind: type[Record]) -> int:
        return self._state.counts.get(kind.table, 0)

    def get(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        if table := self._table(kind):
            return {id_: table.rows[id_].record for id_ in ids if id_ in table.rows}
        return self._server.get(kind, ids)

    def find(self, kind: type[R], tags: Iterable[str]) -> list[R]:
        return table.find(tags) if (table := self._table(kind)) else self._server.find(kind, tags)

    def range(
        self,
        kind: type[R],
        tag: str,
        *,
        start: str | None = None,
        stop: str | None = None,
        limit: int | None = None,
        reverse: bool = False,
    ) -> list[R]:
        if table := self._table(kind):
            found = table.between(tag, start or "", stop)
            return (found[::-1] if reverse else found)[: limit and max(limit, 0)]
        return self._server.range(kind, tag, start=start, stop=stop, limit=limit, reverse=reverse)

    def scan(self, kind: type[R]) -> Iterator[R]:
        if table := self._table(kind):
            return (table.rows[id_].record for id_ in sorted(table.rows))
        return self._server.scan(kind)

    def match(self, terms: Iterable[str], limit: int) -> list[Hit]:
        if table := self._table(Passage):
            return table.match(terms, limit, self._state.total_terms)
        return self._server.match(terms, limit)

    def term_statistics(self, terms: Iterable[str]) -> TermStatistics:
        if table := self._table(Passage):
            frequencies = {term: len(table.holding(term)) for term in terms}
            return TermStatistics(len(table.rows), self._state.total_terms, frequencies)
        return self._server.term_statistics(terms)

    def nearest(self, vector: Vector, limit: int) -> list[Hit]:
        return (self._table(Passage) or self._server).nearest(vector, limit)

    def vectors(self, passage_ids: Iterable[str]) -> dict[str, Vector]:
        if table := self._table(Passage):
            rows = filter(None, map(table.rows.get, passage_ids))
            return {row.id: row.vector for row in rows if row.vector is not None}
        return self._server.vectors(passage_ids)

    def query(self, cypher: str, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        return self._server.query(cypher, params)

    def _table(self, kind: type[Record]) -> Table | None:
        if kind not in self._tables and self._copy.is_worthwhile(kind, self._state):
            self._tables[kind] = self._copy.table(kind, self._state)
        return self._tables.get(kind)
