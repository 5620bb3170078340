"""Copying a whole memory file through SQLite, which takes in its write-ahead log."""

import sqlite3
from contextlib import closing
from pathlib import Path

from graphmem.errors import InputError
from graphmem.store.embedded.tables import APPLICATION_ID, FORMAT_VERSION

_LEAP = 1 << 20  # more erasures than can happen while a restore waits for its lock


def read_backup(backup: Path, copy: Path) -> None:
    """Copy it to a new file, without changing it."""
    if not backup.is_file():
        raise InputError(f"{backup}: no such file")
    backup = backup.resolve()
    # With no log to read, SQLite need write nothing beside it, so it may be on a read-only disk.
    mode = "mode=ro" if Path(f"{backup}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{backup.as_uri()}?{mode}", uri=True)) as source:
            if source.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise InputError(f"{backup} is not a backup of a memory")
            if source.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise InputError(f"{backup} was made by a newer graphmem; upgrade graphmem")
            with closing(sqlite3.connect(copy)) as target:
                source.backup(target)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise InputError(f"{backup} is not a backup; for an export, use import") from None
        raise InputError(f"cannot read the backup {backup}: {error}") from None


def overwrite(target: sqlite3.Connection, copy: Path) -> None:
    """Give `target` all that `copy` holds and nothing else, in one transaction.

    It counts as an erasure from every tenant, so that other processes drop what they have cached.
    """
    (before,) = target.execute("SELECT generation FROM erasures").fetchone()
    with closing(sqlite3.connect(copy)) as source:
        with source:
            source.execute(
                "UPDATE erasures SET generation = max(generation, ?) + ?", (before, _LEAP)
            )
            source.execute("UPDATE tenants SET generation = (SELECT generation FROM erasures)")
        source.backup(target)
