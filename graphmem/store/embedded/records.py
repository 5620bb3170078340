"""Reading one tenant's records, in a snapshot or inside a transaction."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from graphmem.model.record import Record
from graphmem.store.embedded.packing import unpack
from graphmem.store.embedded.tables import (
    BATCH,
    Tenant,
    batches,
    count_records,
    find_tenant,
    to_blob,
)
from graphmem.store.embedded.tags import tag_key, tag_keys
from graphmem.store.encoding import from_body
from graphmem.store.interface import R

_TAGGED = """SELECT t.sort, r.id, r.body FROM tagged t CROSS JOIN records r ON r.key = t.record
             WHERE t.tenant = ? AND r.kind = ?"""
_AFTER_ALL_TEXT = b"\xff"  # no UTF-8 holds this byte


class StoredRecords(ABC):
    @abstractmethod
    def _open(self) -> AbstractContextManager[tuple[sqlite3.Connection, Tenant]]: ...

    def get(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        wanted = list(ids)
        rows = self._select_among(
            "SELECT body FROM records WHERE tenant = ? AND kind = ? AND id",
            kind,
            map(to_blob, wanted),
        )
        found = {record.id: record for record in (self._decode(kind, body) for (body,) in rows)}
        return {record_id: found[record_id] for record_id in wanted if record_id in found}

    def find(self, kind: type[R], tags: Iterable[str]) -> list[R]:
        rows = self._select_among(f"{_TAGGED} AND t.tag", kind, tag_keys(kind.table, tags))
        return [self._decode(kind, body) for _, _, body in sorted(set(rows))]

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
        direction = "DESC" if reverse else "ASC"
        rows = self._select(
            f"""{_TAGGED} AND t.tag = ? AND t.sort >= ? AND t.sort < ?
                ORDER BY t.sort {direction}, t.initials {direction}, r.id {direction} LIMIT ?""",
            kind.table,
            tag_key(kind.table, tag),
            to_blob(start or ""),
            _AFTER_ALL_TEXT if stop is None else to_blob(stop),
            -1 if limit is None else max(limit, 0),
        )
        return [self._decode(kind, body) for _, _, body in rows]

    def scan(self, kind: type[R]) -> Iterator[R]:
        # No snapshot stays open between pages, so a slow consumer never holds up an erasure.
        start = b""
        while rows := self._select(
            """SELECT id, body FROM records WHERE tenant = ? AND kind = ? AND id >= ?
               ORDER BY id LIMIT ?""",
            kind.table,
            start,
            BATCH,
        ):
            yield from (self._decode(kind, body) for _, body in rows)
            start = rows[-1][0] + b"\0"

    def count(self, kind: type[Record]) -> int:
        with self._open() as (connection, tenant):
            return count_records(connection, tenant, kind.table)

    def _decode(self, kind: type[R], body: str | bytes) -> R:
        return from_body(kind, unpack(body))

    def _select(self, sql: str, *values: object) -> list[Any]:
        """The rows of a statement whose first placeholder is the tenant."""
        with self._open() as (connection, tenant):
            return connection.execute(sql, (tenant.key, *values)).fetchall()

    def _select_among(self, sql: str, kind: type[Record], keys: Iterable[bytes]) -> list[Any]:
        with self._open() as (connection, tenant):
            return [
                row
                for marks, batch in batches(keys)
                for row in connection.execute(
                    f"{sql} IN ({marks})", (tenant.key, kind.table, *batch)
                ).fetchall()
            ]


class Snapshot(StoredRecords):
    """A tenant as one open transaction sees it."""

    def __init__(self, connection: sqlite3.Connection, user_id: str) -> None:
        self._opened = connection, find_tenant(connection, user_id)

    def _open(self) -> AbstractContextManager[tuple[sqlite3.Connection, Tenant]]:
        return nullcontext(self._opened)
