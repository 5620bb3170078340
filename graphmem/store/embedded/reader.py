"""A tenant as last committed: its records, its keyword and vector search, and its graph."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from graphmem.errors import QueryError
from graphmem.store.embedded import keywords
from graphmem.store.embedded.cache import TenantCache
from graphmem.store.embedded.file import MemoryFile
from graphmem.store.embedded.graph import Outgrown, TenantGraph
from graphmem.store.embedded.records import StoredRecords
from graphmem.store.embedded.tables import Tenant, batches, find_tenant, from_blob, to_blob
from graphmem.store.embedded.vectors import STORED_TYPE, VectorMatrix
from graphmem.store.guard import check_read_only
from graphmem.store.interface import Hit, TermStatistics, Vector, Version


class EmbeddedReader(StoredRecords):
    def __init__(
        self,
        user_id: str,
        file: MemoryFile,
        graphs: TenantCache[TenantGraph],
        matrices: TenantCache[VectorMatrix],
    ) -> None:
        self._user_id = user_id
        self._file = file
        self._graphs = graphs
        self._matrices = matrices

    @property
    def user_id(self) -> str:
        return self._user_id

    def held(self) -> "EmbeddedReader":
        return self

    def version(self) -> Version:
        with self._open() as (_, tenant):
            return tenant.version

    def match(self, terms: Iterable[str], limit: int) -> list[Hit]:
        with self._open() as (connection, tenant):
            return keywords.match(connection, tenant, terms, limit)

    def term_statistics(self, terms: Iterable[str]) -> TermStatistics:
        with self._open() as (connection, tenant):
            return keywords.statistics(connection, tenant, terms)

    def nearest(self, vector: Vector, limit: int) -> list[Hit]:
        if limit <= 0:
            return []
        with self._matrices.use(self._user_id) as slot:
            # The snapshot is taken under the slot's lock, so a copy never goes back in time.
            with self._open() as (connection, tenant):
                matrix = slot.copy_of(tenant)
                matrix.catch_up(connection, tenant, len(vector))
            return matrix.nearest(vector, limit)

    def vectors(self, passage_ids: Iterable[str]) -> dict[str, Vector]:
        wanted = list(batches(map(to_blob, passage_ids)))
        with self._open() as (connection, tenant):
            return {
                from_blob(passage_id): np.frombuffer(blob, STORED_TYPE).astype(np.float32)
                for marks, batch in wanted
                for passage_id, blob in connection.execute(
                    f"""SELECT id, vector FROM vectors
                        WHERE tenant = ? AND id IN ({marks}) AND vector IS NOT NULL""",
                    (tenant.key, *batch),
                )
            }

    def query(
        self, cypher: str, params: Mapping[str, Any], *, most_rows: int | None = None
    ) -> list[dict[str, Any]]:
        statement = check_read_only(cypher)
        bound = {name: params[name] for name in statement.parameters if name in params}
        bound["user_id"] = self._user_id
        if missing := statement.parameters - bound.keys():
            raise QueryError(f"The query uses the parameter ${min(missing)}, which was not given.")
        with self._graphs.use(self._user_id) as slot:
            while True:
                with suppress(Outgrown):
                    with self._open() as (connection, tenant):
                        graph = slot.copy_of(tenant)
                        graph.catch_up(connection, tenant, self._user_id, cypher)
                    return graph.query(statement.text, bound, most_rows)

    @contextmanager
    def _open(self) -> Iterator[tuple[sqlite3.Connection, Tenant]]:
        with self._file.reading() as connection:
            yield connection, find_tenant(connection, self._user_id)
