"""The store: opening a database, and what concerns a whole tenant."""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from graphmem.errors import StoreError
from graphmem.model.record import EDGE_ENDS
from graphmem.store.embedded import EmbeddedStore
from graphmem.store.erased import marking
from graphmem.store.interface import Records, Steps, T, Transaction
from graphmem.store.mirror import SERVICE, mirror
from graphmem.store.neo4j import schema
from graphmem.store.neo4j.address import parse_address
from graphmem.store.neo4j.connection import Connection, Run, statement
from graphmem.store.neo4j.copies import Copies
from graphmem.store.neo4j.keys import Keys, unescape
from graphmem.store.neo4j.reader import Neo4jReader
from graphmem.store.neo4j.tenant import TenantState
from graphmem.store.neo4j.transaction import Neo4jTransaction
from graphmem.store.sandbox import Sandbox

ONE_TRANSACTION_UP_TO = 20_000  # records of a tenant; work in steps on more commits each step
PATIENCE = 120  # seconds without a step, after which that work is taken to have been interrupted
_UNFINISHED = "a rebuild was interrupted; run rebuild again"


class Neo4jStore:
    def __init__(
        self, uri: str, *, auth: tuple[str, str] | None = None, database: str | None = None
    ) -> None:
        address = parse_address(uri, auth)
        self._connection = Connection(address, database)
        self._copies = Copies(self._connection.read)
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
        return Neo4jReader(self._connection, Keys(user_id), self._copies)

    def transact(self, user_id: str, work: Callable[[Transaction], T], *, erase: bool = False) -> T:
        def unless_reserved(tx: Neo4jTransaction) -> list[T]:
            return [] if tx.state.stepping else [(marking(work) if erase else work)(tx)]

        seen, deadline = None, 0.0
        while not (results := self._write(user_id, unless_reserved, erase=erase)):
            if (version := self.reader(user_id).version()) != seen:
                seen, deadline = version, time.monotonic() + PATIENCE
            if time.monotonic() >= deadline:
                raise StoreError(f"tenant {user_id!r}: {_UNFINISHED}")
            time.sleep(0.5)
        if erase:
            self._copies.discard(user_id)
        return results[0]

    def transact_in_steps(self, user_id: str, steps: Steps) -> None:
        """Each step of a large tenant is a transaction, which must fit in the server's heap."""
        token = secrets.token_hex(8)

        def begin(tx: Neo4jTransaction) -> bool:
            if tx.state.stepping or sum(tx.state.counts.values()) > ONE_TRANSACTION_UP_TO:
                tx.reserve(token)
                return True
            for step in steps(tx):
                step(tx)
            return False

        def take(step: Callable[[Neo4jTransaction], object], tx: Neo4jTransaction) -> None:
            if tx.state.stepping != token:
                raise StoreError(f"tenant {user_id!r} was erased, or another rebuild took over")
            tx.reserve(token)  # so that waiting writers see progress
            step(tx)

        if self._write(user_id, begin):
            for step in steps(self.reader(user_id)):
                self._write(user_id, partial(take, step))
            self._write(user_id, partial(take, lambda tx: tx.reserve("")))

    def _write(
        self, user_id: str, work: Callable[[Neo4jTransaction], T], *, erase: bool = False
    ) -> T:
        def attempt(run: Run) -> list[T]:
            transaction = Neo4jTransaction(run, Keys(user_id))
            if transaction.state.dropping:
                transaction.drop_some()
                return []
            is_free = not transaction.state.stepping
            result = work(transaction)
            transaction.finish(erase=erase and is_free)
            return [result]

        while not (results := self._connection.write(attempt)):
            pass
        return results[0]

    def snapshot(self, user_id: str, work: Callable[[Records], T]) -> T:
        """Neo4j has no snapshots, so this keeps the tenant's writers waiting."""
        if not self._connection.read(statement("tenant"), key=Keys(user_id).tenant):
            return work(self.reader(user_id))  # taking its lock would create it
        return self._write(user_id, work)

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
        self._copies.discard(user_id)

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
    if state.stepping:
        yield f"it is being rebuilt, or {_UNFINISHED}"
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
