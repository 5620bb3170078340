"""Writing a command's output to a file: whole or not at all, and never over a memory."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from graphmem.errors import InputError
from graphmem.store.live import is_live

_SQLITE = b"SQLite format 3\0"
_COMPANION = re.compile(r"-(?:wal|shm|journal)$")


def refuse_memory(path: Path) -> None:
    """Raise InputError if writing to `path` would destroy a memory, or a part of one."""
    own = Path(os.path.realpath(path))
    database = Path(_COMPANION.sub("", str(own)))
    # These are told by name, since opening a live SQLite file would drop this process's locks.
    if is_live(own) or os.path.lexists(f"{database}-wal"):
        raise InputError(f"{path} is an open memory; write to another file")
    if _is_database(own) or _is_database(database):
        raise InputError(f"{path} is a memory or another database; write to another file")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """An empty file, private to its owner, which becomes `path` if all goes well."""
    refuse_memory(path)
    try:
        with tempfile.TemporaryDirectory(prefix=".graphmem-", dir=path.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600)
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            refuse_memory(path)  # one may have been made there meanwhile
            draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _is_database(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_SQLITE)) == _SQLITE
    return False
