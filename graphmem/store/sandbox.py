"""Running a user's Cypher in another process, which is killed if it outgrows its limits.

No engine's own limits cover all of a query: planning, building a list and turning rows into
Python objects each escape them. Run as a program, this module is that other process.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, Protocol

import psutil

from graphmem.errors import GraphmemError, QueryError, StoreError
from graphmem.store.encoding import bindable
from graphmem.store.guard import check_read_only

SECONDS = 60
MOST_ROWS = 100_000
MOST_BYTES = 100_000_000  # of a result
MEMORY = 1_700_000_000  # which leaves room under 2 GB for what is taken between two looks
_LOOK_EVERY = 0.01  # seconds
_AT_ONCE = 2

Rows = list[dict[str, Any]]


class Queried(Protocol):
    def query(
        self, cypher: str, params: Mapping[str, Any], *, most_rows: int | None = None
    ) -> Rows: ...


class Source(Protocol):
    def reader(self, user_id: str) -> Queried: ...


def too_many_rows(most: int) -> QueryError:
    return QueryError(f"The query gives more than {most:,} rows; page it with SKIP and LIMIT.")


class Sandbox:
    """Its processes start on first use, and stay so that a graph is loaded only once."""

    def __init__(self, open_store: Callable[[], Source]) -> None:
        """`open_store` is pickled, and called in the other process."""
        self._open_store = open_store
        self._idle: list[_Worker] = []
        self._turns = threading.Semaphore(_AT_ONCE)
        self._closed = False

    def query(self, user_id: str, cypher: str, params: Mapping[str, Any]) -> Rows:
        if self._closed:
            raise StoreError("The memory has been closed.")
        statement = check_read_only(cypher)
        try:
            used = {name: bindable(params[name]) for name in statement.parameters if name in params}
            request = pickle.dumps((self._open_store, user_id, statement.text, used, MOST_ROWS))
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise QueryError(f"A parameter cannot be used: {error}") from None
        with self._turns:
            worker = self._take()
            reply = worker.ask(request)
            if worker.resident() > MEMORY // 2 or self._closed:
                worker.stop()
            else:
                self._idle.append(worker)
        if isinstance(reply, GraphmemError):
            raise reply
        return reply

    def close(self) -> None:
        self._closed = True
        while self._idle:
            self._idle.pop().stop()

    def _take(self) -> "_Worker":
        with suppress(IndexError):
            while not (worker := self._idle.pop()).is_ready():
                worker.stop()
            return worker
        return _Worker()


class _Worker:
    def __init__(self) -> None:
        self._process = psutil.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self._parent = os.getpid()
        self.stop = weakref.finalize(self, _stop, self._process, self._parent)

    def is_ready(self) -> bool:
        return self._parent == os.getpid() and self._process.poll() is None

    def resident(self) -> int:
        # In a virtual environment on Windows, the interpreter is the child of a launcher.
        with suppress(psutil.Error):
            children = self._process.children() if os.name == "nt" else []
            return sum(int(each.memory_info().rss) for each in (self._process, *children))
        return 0

    def ask(self, request: bytes) -> Rows | GraphmemError:
        deadline = time.monotonic() + SECONDS
        with ThreadPoolExecutor(1) as beside:
            try:
                reply = beside.submit(self._exchange, request)
                while not wait([reply], _LOOK_EVERY).done:
                    if time.monotonic() > deadline:
                        raise QueryError(f"The query was stopped after {SECONDS} s.")
                    if self.resident() > MEMORY:
                        raise _out_of_memory()
                return reply.result()
            except BaseException:
                self.stop()
                raise

    def _exchange(self, request: bytes) -> Rows | GraphmemError:
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
            reply: Rows | GraphmemError = pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise QueryError("The query crashed its process, or ran it out of memory.") from None
        return reply


def _stop(process: psutil.Popen, parent: int) -> None:
    if parent == os.getpid():  # a forked child leaves its parent's workers alone
        with suppress(psutil.Error):
            process.kill()
            process.wait()
        for pipe in (process.stdin, process.stdout):
            with suppress(OSError):
                pipe.close()


def _out_of_memory() -> QueryError:
    return QueryError("The query was stopped, since it needs more memory than the limit of 2 GB.")


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    waiting: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                waiting.put(pickle.load(requests))
        finally:
            os._exit(0)  # the parent has gone, and no query may outlive it

    threading.Thread(target=listen, daemon=True).start()
    store = None
    while True:
        open_store, user_id, cypher, params, most_rows = waiting.get()
        try:
            store = store or open_store()
            reply = pickle.dumps(store.reader(user_id).query(cypher, params, most_rows=most_rows))
            if len(reply) > MOST_BYTES:
                raise QueryError(f"The query's result is over {MOST_BYTES // 10**6} MB.")
        except GraphmemError as error:
            reply = pickle.dumps(error)
        except MemoryError:
            reply = pickle.dumps(_out_of_memory())
        replies.write(reply)
        replies.flush()


if __name__ == "__main__":
    _replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must stay out of the replies
    _serve(sys.stdin.buffer, _replies)
