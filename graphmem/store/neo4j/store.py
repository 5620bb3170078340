"""The store: opening a database, and what concerns a whole tenant."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from graphmem.model.record import EDGE_ENDS
from graphmem.store.embedded import EmbeddedStore
from graphmem.store.erased import marking
from graphmem.store.interface import Records, T, Transaction
from graphmem.store.mirror import SERVICE, mirror
from graphmem.store.neo4j import schema
from graphmem.store.neo4j.address import parse_address
from graphmem.store.neo4j.connection import Connection, Run, statement
from graphmem.store.neo4j.keys import Keys, unescape
from graphmem.store.neo4j.reader import Neo4jReader
from graphmem.store.neo4j.tenant import TenantState
from graphmem.store.neo4j.transaction import Neo4jTransaction
from graphmem.store.sandbox import Sandbox


class Neo4jStore:
    def __init__(
        self, uri: str, *, auth: tuple[str, str] | None = None, database: str | None = None
    ) -> None:
        address = parse_address(uri, auth)
        self._connection = Connection(address, database)
        self._sandbox = Sandbox(
            partial(Neo4jStore, address.uri, auth=address.auth, database=self._connection.database)
        )
        try:
            schema.migrate(self._connection)
        except BaseException:
            self.close()
            raise

    def __repr__(self) -> str:
        return f"Neo4jStore({self._connection.address.shown!r})"

    def reader(self, user_id: str) -> Neo4jReader:
        return Neo4jReader(self._connection, Keys(user_id))

    def transact(self, user_id: str, work: Callable[[Transaction], T], *, erase: bool = False) -> T:
        def attempt(run: Run) -> list[T]:
            transaction = Neo4jTransaction(run, Keys(user_id))
            if transaction.state.dropping:
                transaction.drop_some()
                return []
            result = (marking(work) if erase else work)(transaction)
            transaction.finish(erase=erase)
            return [result]

        while not (results := self._connection.write(attempt)):
            pass
        return results[0]

    def snapshot(self, user_id: str, work: Callable[[Records], T]) -> T:
        """Neo4j has no snapshots, so this keeps the tenant's writers waiting."""
        if not self._connection.read(statement("tenant"), key=Keys(user_id).tenant):
            return work(self.reader(user_id))  # taking its lock would create it
        return self.transact(user_id, work)

    def cypher(self, user_id: str, cypher: str, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        return self._sandbox.query(user_id, cypher, params)

    def backup(self, path: Path) -> None:
        def copy(user_id: str, _: Records) -> None:
            file.transact(user_id, partial(mirror, self.reader(user_id)))

        with closing(EmbeddedStore(path)) as file:
            for user_id in (SERVICE, *self.tenants()):
                self.snapshot(user_id, partial(copy, user_id))

    def restore(self, path: Path) -> None:
        """A tenant at a time, each whole or not at all."""
        with closing(EmbeddedStore(path)) as file:
            for user_id in (SERVICE, *file.tenants()):
                self.transact(user_id, partial(mirror, file.reader(user_id)))
                self.transact(user_id, lambda _: None, erase=True)  # so that caches are dropped
            for user_id in set(self.tenants()) - set(file.tenants()):
                self.drop(user_id)

    def upgrade(self, work: Callable[[Transaction], None]) -> None:
        if schema.stored_version(self._connection) < schema.VERSION:
            for user_id in self.tenants():
                self.transact(user_id, work)
            schema.mark_current(self._connection)

    def drop(self, user_id: str) -> None:
        """In batches, since a transaction must fit in the server's heap.

        If it is interrupted, the tenant's next write finishes it first.
        """
        if not self._connection.read(statement("tenant"), key=Keys(user_id).tenant):
            return
        begun = False

        def attempt(run: Run) -> bool:
            transaction = Neo4jTransaction(run, Keys(user_id))
            finished_by_another = begun and not transaction.state.dropping
            return finished_by_another or transaction.drop_some()

        while not self._connection.write(attempt):
            begun = True

    def tenants(self) -> Sequence[str]:
        rows = self._connection.read(statement("tenants"))
        return sorted(unescape(row[0]) for row in rows if row[0])

    def check(self) -> list[str]:
        if problems := schema.index_problems(self._connection):
            return problems  # the other checks need the indexes
        return [
            f"tenant {user_id!r}: {problem}"
            for user_id in self.tenants()
            for problem in self._check_tenant(Keys(user_id))
        ]

    def close(self) -> None:
        self._sandbox.close()
        self._connection.close()

    def _check_tenant(self, keys: Keys) -> list[str]:
        def problems(run: Run) -> list[str]:
            state = Neo4jTransaction(run, keys).state  # the lock keeps the counts still
            return list(_miscounts(run, keys, state))

        return self._connection.write(problems)


def _miscounts(run: Run, keys: Keys, state: TenantState) -> Iterator[str]:
    if state.dropping:
        yield "erasing it was interrupted; forget it again"
        return
    rows = run(statement("count_records"), prefix=keys.tenant)
    expected = {row["name"]: row["count"] for row in rows}
    records, written = expected.get(None, 0), sum(state.counts.values())
    if records != written:
        yield f"{records} records are stored, but {written} were written"
    labels = sorted({label for ends in EDGE_ENDS.values() for label in ends})
    counting = {label: statement("count_nodes", label=label) for label in labels}
    for kind, (source, _) in EDGE_ENDS.items():
        counting[kind] = statement("count_edges", type=kind, source=source)
    for name, text in counting.items():
        found = run(text, user_id=keys.stored_user_id)[0]["count"]
        if found != expected.get(name, 0):
            yield f"the graph has {found} of {name}, but the records give {expected.get(name, 0)}"
