"""A tenant's graph in memory: bulk-loaded on first use, then kept current by sequence number."""

import json
import sqlite3
from collections.abc import Mapping
from typing import Any

from graphmem.errors import QueryError, StoreError
from graphmem.store.embedded.engine import QUERY_TIMEOUT, Engine, Row
from graphmem.store.embedded.graph_schema import Table, tables_for
from graphmem.store.embedded.tables import Tenant, from_blob

_EMPTY_SIZE = 28 << 20  # measured: the resident bytes of an engine with a few dozen elements
_BYTES_PER_CHARACTER = 4
# An engine maps its whole pool at once, so it starts with the least and grows when it must.
_LEAST_POOL = 256 << 20
_MOST_POOL = 4 << 30  # for one tenant's graph and the query that runs on it
_POOL_PER_RECORD = 1_000
_LOAD_BATCH = 10_000
# One change costs about as much as loading 50 elements, and an empty graph as much as 100 changes.
_ELEMENTS_PER_CHANGE = 50
_FEW_CHANGES = 100


class Outgrown(Exception):
    """The engine ran out of room. The next one will have more."""


class TenantGraph:
    def __init__(self) -> None:
        self._engine: Engine | None = None
        self._sequence = 0
        self._elements = 0
        self._changes = 0
        self._tables: list[Table] = []
        self._pool = _LEAST_POOL
        self.size = 0

    def close(self) -> None:
        engine, self._engine = self._engine, None
        self._sequence = self._elements = self._changes = self.size = 0
        if engine:
            engine.close()

    def catch_up(
        self, connection: sqlite3.Connection, tenant: Tenant, user_id: str, cypher: str
    ) -> None:
        """Become current in all that the query `cypher` may read."""
        if len(wanted := tables_for(cypher)) > len(self._tables):
            self.close()
            self._tables = wanted
        if self._engine and tenant.version.sequence == self._sequence:
            return
        try:
            if not (self._engine and self._update(self._engine, connection, tenant, user_id)):
                self.close()
                self._load(connection, tenant, user_id)
        except BaseException as error:
            self.close()  # half a change must never answer a query
            if isinstance(error, RuntimeError):
                self._grow_if_full(error)
                raise StoreError(f"The graph cannot be loaded: {_one_line(error)}") from error
            raise
        self._sequence = tenant.version.sequence

    def query(
        self, cypher: str, params: Mapping[str, Any], most_rows: int | None
    ) -> list[dict[str, Any]]:
        assert self._engine, "catch_up comes first"
        try:
            return self._engine.query(cypher, params, most_rows)
        except (RuntimeError, TypeError, ValueError, IndexError, OverflowError) as error:
            self._grow_if_full(error)
            if str(error).startswith("Interrupted"):
                raise QueryError(f"The query was stopped after {QUERY_TIMEOUT} s.") from error
            raise QueryError(f"The query failed: {_one_line(error)}") from error

    def _grow_if_full(self, error: BaseException) -> None:
        if "Buffer manager exception" in str(error) and self._pool < _MOST_POOL:
            self.close()
            self._pool = min(self._pool * 4, _MOST_POOL)
            raise Outgrown from error

    def _load(self, connection: sqlite3.Connection, tenant: Tenant, user_id: str) -> None:
        counted = "SELECT total(records) FROM counts WHERE tenant = ?"
        (records,) = connection.execute(counted, (tenant.key,)).fetchone()
        while self._pool < min(records * _POOL_PER_RECORD, _MOST_POOL):
            self._pool *= 2
        self._engine = engine = Engine(self._pool, self._tables)
        self.size = _EMPTY_SIZE
        nodes: dict[str, set[bytes]] = {}
        for table in self._tables:
            cursor = connection.execute(
                """SELECT id, source, target, properties FROM elements
                   WHERE tenant = ? AND label = ? AND properties IS NOT NULL""",
                (tenant.key, table.label),
            )
            ids = nodes.setdefault(table.label, set())
            while batch := cursor.fetchmany(_LOAD_BATCH):
                if table.ends:  # an edge without its ends would fail the load; `check` reports it
                    sources, targets = (nodes[label] for label in table.ends)
                    batch = [row for row in batch if row[1] in sources and row[2] in targets]
                else:
                    ids.update(row[0] for row in batch)
                if batch:
                    engine.load(table, self._rows(table, batch, user_id))
                    self._elements += len(batch)

    def _update(
        self, engine: Engine, connection: sqlite3.Connection, tenant: Tenant, user_id: str
    ) -> bool:
        """Apply what changed, unless loading afresh is better."""
        most = _FEW_CHANGES + self._elements // _ELEMENTS_PER_CHANGE
        changes = connection.execute(
            """SELECT id, source, target, properties, label, created FROM elements
               WHERE tenant = ? AND sequence > ? LIMIT ?""",
            (tenant.key, self._sequence, most + 1),
        ).fetchall()
        self._changes += len(changes)
        # The engine never gives back the memory of what it replaced.
        if len(changes) > most or self._changes > most * _ELEMENTS_PER_CHANGE:
            return False
        for table in self._tables:
            batch = [change for change in changes if change[4] == table.label]
            for change, row in zip(batch, self._rows(table, batch, user_id), strict=True):
                is_new = change[5] > self._sequence
                if change[3] is not None:
                    engine.put(table, row, is_new=is_new)
                elif not is_new:
                    engine.remove(table, row)
        return True

    def _rows(self, table: Table, batch: list[Any], user_id: str) -> list[Row]:
        text = ",".join([element[3] or "{}" for element in batch])
        self.size += len(text) * _BYTES_PER_CHARACTER
        rows = json.loads(f"[{text}]")
        for row, element in zip(rows, batch, strict=True):
            row["id"], row["user_id"] = from_blob(element[0]), user_id
            if table.ends:
                row["_from"], row["_to"] = from_blob(element[1]), from_blob(element[2])
        return list(rows)


def _one_line(error: BaseException) -> str:
    """A parser error goes on to repeat the query, with a line of carets under it."""
    return " ".join(str(error).split('\n"')[0].split())[:500]
