"""The SQLite file: opening it safely, sharing it, and purging it of what was erased."""

import os
import sqlite3
import stat
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from graphmem.errors import StoreError
from graphmem.store import live
from graphmem.store.embedded import tags
from graphmem.store.embedded.anchor import Anchor
from graphmem.store.embedded.copying import overwrite
from graphmem.store.embedded.tables import APPLICATION_ID, FORMAT_VERSION, SCHEMA

LOCK_TIMEOUT = 600.0  # seconds: another process may be rebuilding a large tenant
_IDLE_CONNECTIONS = 8
_PRAGMAS = (
    "PRAGMA synchronous = FULL",
    "PRAGMA fullfsync = ON",  # on macOS a plain fsync does not reach the disk
    "PRAGMA secure_delete = ON",
    "PRAGMA temp_store = MEMORY",
    "PRAGMA cache_size = -32000",
    "PRAGMA journal_size_limit = 67108864",
)
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full; free some space and try again",
    sqlite3.SQLITE_IOERR: "the disk refused a read or write; it may be full or over a quota",
    sqlite3.SQLITE_READONLY: "it or its folder is not writable",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; check that it and its folder are writable",
    sqlite3.SQLITE_BUSY: "another process has kept it locked for too long",
    sqlite3.SQLITE_CORRUPT: "it is damaged; move it aside, and restore a backup or an export",
    sqlite3.SQLITE_NOTADB: "it is not a graphmem memory; choose another path",
}
# Closing any descriptor of a file drops all of a process's locks on it, so no thread may connect
# while another still holds the descriptor that created the file.
_creating = threading.Lock()


class MemoryFile:
    """Lends connections to any thread, and turns SQLite's errors into StoreError."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if os.fspath(path) in ("", ":memory:"):
            raise StoreError(f"A memory needs the path of a file, not {os.fspath(path)!r}.")
        self.path = Path(path)
        self._idle: list[sqlite3.Connection] = []
        self._pool_lock = threading.Lock()
        self._write_lock = threading.RLock()
        self._writing = False
        self._closed = False
        self._is_memory = False
        try:
            self.path = self.path.expanduser().resolve()
            size = self._create()
            self._anchor = Anchor.join(self.path)
        except (OSError, ValueError, RuntimeError) as error:
            blocked = isinstance(error, FileExistsError | NotADirectoryError)
            cause = getattr(error, "strerror", None) or str(error)
            raise self._error("part of its path is a file" if blocked else cause) from error
        live.hold(self, self.path)
        disconnect = partial(_disconnect, self._idle, self._pool_lock)
        self._leave = weakref.finalize(self, self._anchor.leave, disconnect)
        self._leave.atexit = False  # other exit handlers may still write
        try:
            if size:
                self._inspect()
            self._initialise()
            self._is_memory = True
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent snapshot. Keep it short: an erasure waits for it to end."""
        with self._connection() as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """The file's only write transaction, rolled back unless the caller commits it."""
        with self._write_lock:
            if self._writing:
                raise self._error("a transaction cannot start inside another")
            self._writing = True
            try:
                with self._connection() as connection:
                    _when_free(connection, "BEGIN IMMEDIATE")
                    yield connection
            finally:
                self._writing = False

    def purge_is_due(self) -> bool:
        with self.reading() as connection:
            return bool(
                connection.execute("SELECT purged < generation FROM erasures").fetchone()[0]
            )

    def purge(self) -> None:
        """Leave nothing that was deleted in the file or its write-ahead log."""
        with self.writing() as connection:
            (generation,) = connection.execute("SELECT generation FROM erasures").fetchone()
            # FTS5 only marks a term as deleted until its segments are merged.
            connection.execute("INSERT INTO keywords (keywords) VALUES ('optimize')")
            connection.commit()
            # secure_delete misses the stale copies that moving rows between pages leaves behind.
            # VACUUM's scratch copy is as large as the file, so it goes to disk, already unlinked.
            connection.execute("PRAGMA temp_store = FILE")
            try:
                _when_free(connection, "VACUUM")
            finally:
                connection.execute("PRAGMA temp_store = MEMORY")
            deadline = time.monotonic() + LOCK_TIMEOUT
            while _when_free(connection, "PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
                if time.monotonic() > deadline:
                    raise self._error("another program is in the middle of reading it")
                time.sleep(0.01)
            _when_free(connection, f"UPDATE erasures SET purged = max(purged, {generation})")

    def copy_to(self, path: Path) -> None:
        """Write one snapshot into an empty file, with no stale copy of any row."""
        with self._connection() as connection:
            try:
                connection.execute("VACUUM INTO ?", (str(path),))
            except sqlite3.Error as error:
                cause = _CAUSES.get(_code(error), error)
                raise StoreError(f"Cannot copy the memory {str(self.path)!r}: {cause}.") from error

    def replace_with(self, path: Path) -> None:
        with self._write_lock, self._connection() as connection:
            overwrite(connection, path)

    def close(self) -> None:
        if self._is_memory:
            # SQLite does this by itself only when the last connection of any process closes.
            with suppress(StoreError), self._connection() as connection:
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
        self._closed = True
        self._leave()
        live.release(self)

    def disconnect(self) -> None:
        """Close the connections that are not in use. More are made when they are needed."""
        _disconnect(self._idle, self._pool_lock)

    def _create(self) -> int:
        """Make sure that there is a file, private if it is new, and give its size."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with _creating, suppress(FileExistsError):
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        status = self.path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise self._error("it is a folder; name a file, such as memory.db inside it")
        if not stat.S_ISREG(status.st_mode):
            raise self._error("it is not an ordinary file")
        if not status.st_size:
            self.path.chmod(0o600)  # SQLite gives its -wal and -shm files the same mode
        return status.st_size

    def _inspect(self) -> None:
        """Refuse a foreign or newer file without locking it, recovering it or writing beside it."""
        try:
            with closing(sqlite3.connect(f"{self.path.as_uri()}?immutable=1", uri=True)) as probe:
                # Lets the header be read while a checkpoint elsewhere is still growing the file.
                probe.execute("PRAGMA writable_schema = ON")
                self._check_format(probe)
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def _check_format(self, connection: sqlite3.Connection) -> None:
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise self._error(_CAUSES[sqlite3.SQLITE_NOTADB])
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise self._error(
                f"it has format {version}, newer than this graphmem's {FORMAT_VERSION}; "
                "upgrade graphmem"
            )

    def _initialise(self) -> None:
        is_empty = "SELECT count(*) = 0 FROM sqlite_master"
        with self._connection() as connection:
            if _when_free(connection, is_empty)[0][0]:
                _when_free(connection, "BEGIN EXCLUSIVE")
                if connection.execute(is_empty).fetchone()[0]:
                    for statement in SCHEMA:
                        connection.execute(statement)
                connection.commit()
            self._check_format(connection)
            # Only now, so that the format is in the file's own header, where `_inspect` looks.
            _when_free(connection, "PRAGMA journal_mode = WAL")
            _when_free(connection, is_empty)  # a read opens the log
            self._anchor.hold()
            if tags.is_spelt_out(connection):
                _when_free(connection, "BEGIN IMMEDIATE")
                if tags.is_spelt_out(connection):
                    tags.shorten(connection)
                connection.commit()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._pool_lock:
            if self._closed:
                raise self._error("it has been closed")
            connection = self._idle.pop() if self._idle else None
        try:
            connection = connection or self._connect()
            try:
                yield connection
            finally:
                self._give_back(connection)
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            f"{self.path.as_uri()}?mode=rw",
            uri=True,
            timeout=30,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=256,
        )
        try:
            for pragma in _PRAGMAS:
                connection.execute(pragma)
        except BaseException:
            connection.close()
            raise
        return connection

    def _give_back(self, connection: sqlite3.Connection) -> None:
        connection.rollback()
        with self._pool_lock:
            if not self._closed and len(self._idle) < _IDLE_CONNECTIONS:
                self._idle.append(connection)
                return
        connection.close()

    def _explained(self, error: sqlite3.Error) -> StoreError:
        return self._error(_CAUSES.get(_code(error), f"SQLite reported: {error}"))

    def _error(self, cause: str) -> StoreError:
        return StoreError(f"Cannot use the memory {str(self.path)!r}: {cause}.")


def _disconnect(pool: list[sqlite3.Connection], lock: threading.Lock) -> None:
    with lock:
        idle, pool[:] = pool[:], []
    for connection in idle:
        connection.close()


def _when_free(connection: sqlite3.Connection, statement: str) -> list[tuple[int, ...]]:
    """Run a statement that needs a lock.

    SQLite's own wait ignores Ctrl-C, and backs off so far that a busy writer starves the others.
    """
    deadline = time.monotonic() + LOCK_TIMEOUT
    connection.execute("PRAGMA busy_timeout = 10")
    try:
        while True:
            try:
                return connection.execute(statement).fetchall()
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.001)
    finally:
        connection.execute("PRAGMA busy_timeout = 30000")


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
