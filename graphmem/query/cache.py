"""What questions have read of a tenant, kept until the tenant is next written to."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from graphmem.language.embedder import Embedder
from graphmem.model.record import Record
from graphmem.query.scope import Scope
from graphmem.store.interface import Hit, R, Reader, TermStatistics, Vector, Version

T = TypeVar("T")
MOST_TENANTS = 4
MOST_HELD = 30_000  # records and vectors of one tenant, past which its next question starts afresh


@dataclass
class Reads:
    version: Version
    by_id: dict[str, dict[str, Any]] = field(default_factory=dict)  # by table; None if absent
    lists: dict[Hashable, list[Any]] = field(default_factory=dict)
    size: int = 0

    def each(
        self, table: str, ids: Iterable[str], read: Callable[[list[str]], Mapping[str, T]]
    ) -> dict[str, T]:
        wanted, known = list(ids), self.by_id.setdefault(table, {})
        if missing := [id_ for id_ in wanted if id_ not in known]:
            known.update(dict.fromkeys(missing) | dict(read(missing)))
            self.size += len(missing)
        return {id_: found for id_ in wanted if (found := known[id_]) is not None}

    def listed(self, key: Hashable, read: Callable[[], list[T]]) -> list[T]:
        if key not in self.lists:
            self.lists[key] = found = read()
            self.size += 1 + len(found)
        return list(self.lists[key])


class ReadCache:
    """The reads of the tenants that were last asked something."""

    def __init__(self) -> None:
        self._tenants: OrderedDict[str, Reads] = OrderedDict()
        self._lock = threading.Lock()

    def over(self, scope: Scope) -> Scope:
        """The same scope, for one question."""
        held = scope.reader.held()
        version = held.version()
        with self._lock:
            reads = self._tenants.pop(held.user_id, None)
            if reads is None or reads.version != version or reads.size > MOST_HELD:
                reads = Reads(version)
            self._tenants[held.user_id] = reads
            if len(self._tenants) > MOST_TENANTS:
                self._tenants.popitem(last=False)
        embedder = CachedEmbedder(scope.embedder, reads)
        return Scope(CachedReader(held, reads), scope.ontology, embedder, scope.now)

    def clear(self) -> None:
        with self._lock:
            self._tenants.clear()


class CachedEmbedder:
    def __init__(self, embedder: Embedder, reads: Reads) -> None:
        self.name, self._embedder, self._reads = embedder.name, embedder, reads

    def embed(self, texts: Sequence[str]) -> Vector:
        found = self._reads.each("embedding", texts, self._embedded)
        return np.array([found[text] for text in texts]) if texts else self._embedder.embed(texts)

    def _embedded(self, texts: list[str]) -> dict[str, Vector]:
        return dict(zip(texts, self._embedder.embed(texts), strict=True))


class CachedReader:
    def __init__(self, stored: Reader, reads: Reads) -> None:
        self._stored, self._reads = stored, reads

    @property
    def user_id(self) -> str:
        return self._stored.user_id

    def held(self) -> "CachedReader":
        return self

    def version(self) -> Version:
        return self._reads.version

    def get(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        return self._reads.each(kind.table, ids, lambda missing: self._stored.get(kind, missing))

    def vectors(self, passage_ids: Iterable[str]) -> dict[str, Vector]:
        return self._reads.each("vector", passage_ids, self._stored.vectors)

    def find(self, kind: type[R], tags: Iterable[str]) -> list[R]:
        def read(missing: list[str]) -> dict[str, list[tuple[str, str, R]]]:
            tagged: dict[str, list[tuple[str, str, R]]] = {tag: [] for tag in missing}
            for record in self._stored.find(kind, missing):
                row = record.order(), record.id, record
                for tag in tagged.keys() & record.tags():
                    tagged[tag].append(row)
                self._reads.size += 1
            return tagged

        found = self._reads.each(f"{kind.table} by tag", tags, read).values()
        return [row[2] for row in sorted({row[1]: row for rows in found for row in rows}.values())]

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
        def read() -> list[R]:
            return self._stored.range(
                kind, tag, start=start, stop=stop, limit=limit, reverse=reverse
            )

        return self._reads.listed((kind, tag, start, stop, limit, reverse), read)

    def match(self, terms: Iterable[str], limit: int) -> list[Hit]:
        wanted = frozenset(terms)
        return self._reads.listed((wanted, limit), lambda: self._stored.match(wanted, limit))

    def scan(self, kind: type[R]) -> Iterator[R]:
        return self._stored.scan(kind)

    def count(self, kind: type[Record]) -> int:
        return self._stored.count(kind)

    def term_statistics(self, terms: Iterable[str]) -> TermStatistics:
        return self._stored.term_statistics(terms)

    def nearest(self, vector: Vector, limit: int) -> list[Hit]:
        return self._stored.nearest(vector, limit)

    def query(self, cypher: str, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        return self._stored.query(cypher, params)
