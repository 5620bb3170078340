"""The store itself: one file, and the copies of its tenants that are in memory."""

import os
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from graphmem.errors import StoreError
from graphmem.store.embedded.cache import TenantCache
from graphmem.store.embedded.checks import problems
from graphmem.store.embedded.file import MemoryFile
from graphmem.store.embedded.graph import TenantGraph
from graphmem.store.embedded.reader import EmbeddedReader
from graphmem.store.embedded.records import Snapshot
from graphmem.store.embedded.tables import FORMAT_VERSION, from_blob
from graphmem.store.embedded.transaction import EmbeddedTransaction
from graphmem.store.embedded.vectors import VectorMatrix
from graphmem.store.erased import marking
from graphmem.store.interface import Records, Steps, T, Transaction
from graphmem.store.sandbox import Sandbox

# With the language models, these keep a process under 2 GB however many tenants it serves.
GRAPH_BUDGET = 560 << 20
VECTOR_BUDGET = 400 << 20
_ADDRESSES_PER_BYTE = 45  # a small graph maps 12 times its size, and graphs get a quarter


class EmbeddedStore:
    """A memory in one file, which any number of threads and processes can share."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._file = MemoryFile(path)
        self._graphs = TenantCache(TenantGraph, budget=_graph_budget())
        self._matrices = TenantCache(VectorMatrix, budget=VECTOR_BUDGET)
        self.path = self._file.path
        self._sandbox = Sandbox(partial(EmbeddedStore, self.path))
        _stores.add(self)
        with suppress(StoreError):  # the memory can still be read, and `check` reports it
            self._purge()

    def reader(self, user_id: str) -> EmbeddedReader:
        return EmbeddedReader(user_id, self._file, self._graphs, self._matrices)

    def transact(self, user_id: str, work: Callable[[Transaction], T], *, erase: bool = False) -> T:
        with (
            self._file.writing() as connection,
            closing(EmbeddedTransaction(connection, user_id)) as transaction,
        ):
            result = (marking(work) if erase else work)(transaction)
            transaction.commit(erase=erase)
        if erase:
            self._finish_erasure(user_id)
        return result

    def transact_in_steps(self, user_id: str, steps: Steps) -> None:
        self.transact(user_id, lambda tx: [step(tx) for step in steps(tx)])

    def snapshot(self, user_id: str, work: Callable[[Records], T]) -> T:
        with self._file.reading() as connection:
            return work(Snapshot(connection, user_id))

    def cypher(self, user_id: str, cypher: str, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        return self._sandbox.query(user_id, cypher, params)

    def backup(self, path: Path) -> None:
        self._file.copy_to(path)

    def restore(self, path: Path) -> None:
        self._file.replace_with(path)
        self._graphs.clear()
        self._matrices.clear()
        self._purge()

    def upgrade(self, work: Callable[[Transaction], None]) -> None:
        with self._file.reading() as connection:
            if connection.execute("PRAGMA user_version").fetchone()[0] == FORMAT_VERSION:
                return
        for user_id in self.tenants():
            self.transact(user_id, work)
        with self._file.writing() as connection:
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            connection.commit()

    def drop(self, user_id: str) -> None:
        with self._file.writing() as connection:
            EmbeddedTransaction(connection, user_id).drop()
        self._finish_erasure(user_id)

    def tenants(self) -> Sequence[str]:
        with self._file.reading() as connection:
            rows = connection.execute("SELECT name FROM tenants ORDER BY name").fetchall()
        return [from_blob(name) for (name,) in rows if name]

    def check(self) -> list[str]:
        found: list[str] = []
        try:
            with self._file.reading() as connection:
                found.extend(problems(connection))
        except StoreError as error:
            return [*found, str(error)]
        try:
            self._purge()  # one that another process is in the middle of is no fault
        except StoreError:
            found.append("An erasure is unfinished; open the memory again with disk to spare.")
        return found

    def close(self) -> None:
        self._sandbox.close()
        self._file.close()
        self._graphs.clear()
        self._matrices.clear()

    def _prepare_for_fork(self) -> None:
        """A child would inherit connections without their locks, and engines without their threads.

        It could then write to a log that its parent has deleted, or wait for ever on a query.
        """
        self._file.disconnect()
        self._graphs.clear()

    def _finish_erasure(self, user_id: str) -> None:
        self._graphs.discard(user_id)
        self._matrices.discard(user_id)
        try:
            self._purge()
        except StoreError as error:
            raise StoreError(
                f"{error} What was erased can no longer be found, but stays in the file "
                "until the memory is next opened."
            ) from error

    def _purge(self) -> None:
        """Also finishes an erasure that a crash or a full disk cut short."""
        if self._file.purge_is_due():
            self._file.purge()


def _graph_budget() -> int:
    """Less under `ulimit -v`, which counts what an engine maps and not what it uses."""
    if sys.platform != "win32":
        import resource

        if (addresses := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            return min(GRAPH_BUDGET, addresses // _ADDRESSES_PER_BYTE)
    return GRAPH_BUDGET


def _before_fork() -> None:
    for store in list(_stores):
        store._prepare_for_fork()


_stores: weakref.WeakSet[EmbeddedStore] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork)
