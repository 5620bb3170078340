"""The memory files that this process has open.

Closing any descriptor of a file drops all of a process's POSIX locks on it, so nothing but SQLite
and the embedded store's anchor may open one of these, even to read it.
"""

import weakref
from contextlib import suppress
from pathlib import Path
from typing import Protocol


class Owner(Protocol):
    def close(self) -> None: ...


_paths: "weakref.WeakKeyDictionary[Owner, Path]" = weakref.WeakKeyDictionary()


def hold(owner: Owner, path: Path) -> None:
    _paths[owner] = path


def release(owner: Owner) -> None:
    _paths.pop(owner, None)


def close_all() -> None:
    for owner in list(_paths):
        owner.close()


def is_live(path: Path) -> bool:
    """Whether it is an open memory or one of the files beside it, under any name."""
    for memory in list(_paths.values()):
        for suffix in ("", "-wal", "-shm"):
            with suppress(OSError):
                if path.samefile(f"{memory}{suffix}"):
                    return True
    return False
