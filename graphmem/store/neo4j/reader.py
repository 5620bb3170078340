"""A tenant as last committed."""

from collections.abc import Mapping
from typing import Any

from graphmem.errors import QueryError
from graphmem.model.record import Record
from graphmem.store.encoding import bindable
from graphmem.store.guard import check_read_only
from graphmem.store.interface import Reader, Version
from graphmem.store.neo4j.connection import Connection, statement
from graphmem.store.neo4j.copies import Copies
from graphmem.store.neo4j.held import HeldReader
from graphmem.store.neo4j.keys import Keys
from graphmem.store.neo4j.records import StoredRecords
from graphmem.store.neo4j.search import Search
from graphmem.store.neo4j.tenant import TenantState


class Neo4jReader(StoredRecords, Search):
    def __init__(self, connection: Connection, keys: Keys, copies: Copies) -> None:
        super().__init__(connection.read, keys)
        self._connection = connection
        self._copies = copies

    @property
    def user_id(self) -> str:
        return self._keys.user_id

    def held(self) -> Reader:
        state = self._state()
        return HeldReader(self, state, self._copies.of(self._keys, state))

    def version(self) -> Version:
        state = self._state()
        return Version(state.generation, state.sequence)

    def count(self, kind: type[Record]) -> int:
        return self._state().counts.get(kind.table, 0)

    def query(
        self, cypher: str, params: Mapping[str, Any], *, most_rows: int | None = None
    ) -> list[dict[str, Any]]:
        checked = check_read_only(cypher)
        bound = {name: bindable(params[name]) for name in checked.parameters if name in params}
        bound["user_id"] = self._keys.stored_user_id
        if missing := checked.parameters - bound.keys():
            raise QueryError(f"The query uses the parameter ${min(missing)}, which was not given.")
        return self._connection.query(checked.text, bound, most_rows)

    def _state(self) -> TenantState:
        rows = self._run(statement("tenant"), key=self._keys.tenant)
        return TenantState.parse(rows[0]["state"] if rows else None)
