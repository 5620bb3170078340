"""Finding records, in the same way inside a transaction and outside one."""

from collections.abc import Iterable, Iterator
from typing import Any

from graphmem.model.record import Record
from graphmem.store.encoding import from_body
from graphmem.store.interface import R
from graphmem.store.neo4j.connection import Run, statement
from graphmem.store.neo4j.keys import Keys, beyond, escape

_PAGE = 1000
_NO_LIMIT = 2**62


class StoredRecords:
    def __init__(self, run: Run, keys: Keys) -> None:
        self._run = run
        self._keys = keys

    def get(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        keys = [self._keys.record(kind.table, record_id) for record_id in dict.fromkeys(ids)]
        found = self._fetch(kind, statement("get"), keys=keys) if keys else []
        return {record.id: record for record in found}

    def find(self, kind: type[R], tags: Iterable[str]) -> list[R]:
        prefixes = [self._keys.tag(kind.table, tag) for tag in set(tags)]
        found = self._fetch(kind, statement("find"), prefixes=prefixes) if prefixes else []
        return sorted(found, key=place)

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
        prefix = self._keys.tag(kind.table, tag)
        found = self._fetch(
            kind,
            statement("range", direction="DESC" if reverse else "ASC"),
            start=prefix + escape(start or ""),
            stop=beyond(prefix) if stop is None else prefix + escape(stop),
            limit=_NO_LIMIT if limit is None else max(limit, 0),
        )
        return sorted(found, key=place, reverse=reverse)

    def scan(self, kind: type[R]) -> Iterator[R]:
        start = self._keys.table(kind.table)
        text, stop = statement("scan"), beyond(start)
        while page := self._fetch(kind, text, start=start, stop=stop, limit=_PAGE):
            page.sort(key=lambda record: record.id)
            yield from page
            start = self._keys.record(kind.table, page[-1].id) + "\x00"

    def _fetch(self, kind: type[R], text: str, **params: Any) -> list[R]:
        # One row that holds a list: the driver spends more on a row than on what is in it.
        table = self._keys.table(kind.table)
        (row,) = self._run(text, tenant=self._keys.tenant, table=table, **params)
        return [from_body(kind, stored) for stored in row["records"]]


def place(record: Record) -> tuple[str, str]:
    return record.order(), record.id
