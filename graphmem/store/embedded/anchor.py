"""Locks that tell other processes that a memory is open here, whatever this process reads.

SQLite says so with POSIX locks, and a process loses all of those when it closes any descriptor of
the file, as a backup by `shutil.copy` does. The next process would then delete the write-ahead log
from under this one, which destroys the memory. Linux has locks that belong to one descriptor, so
the same two ranges are locked with those as well.
"""

import atexit
import os
import struct
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# Start and length of SQLite's locks: the file's shared range, and the log's "dead man switch".
_RANGES = {"": (2**30 + 2, 510), "-shm": (128, 1)}

_anchors: dict[tuple[int, int], "Anchor"] = {}
_lock = threading.RLock()


class Anchor:
    """One for each file in a process, since closing its descriptors drops SQLite's locks too."""

    def __init__(self, path: Path, key: tuple[int, int]) -> None:
        self._path, self._key = path, key
        self._descriptors: dict[str, int] = {}
        self._users = 0

    @staticmethod
    def join(path: Path) -> "Anchor":
        status = path.stat()
        key = status.st_dev, status.st_ino
        with _lock:
            anchor = _anchors.setdefault(key, Anchor(path, key))
            anchor._users += 1
            return anchor

    def hold(self) -> None:
        """Call it while a connection that has read the file is open."""
        with _lock, suppress(OSError):
            for suffix in _RANGES if sys.platform == "linux" else ():
                if suffix not in self._descriptors:
                    self._descriptors[suffix] = os.open(f"{self._path}{suffix}", os.O_RDONLY)
            self._set(held=True)

    def leave(self, disconnect: Callable[[], None]) -> None:
        """The last user unlocks before it disconnects, so that SQLite can fold in the log."""
        with _lock:
            self._users -= 1
            if not self._users:
                self._set(held=False)
            disconnect()
            if not self._users:
                self._close()

    def _set(self, *, held: bool) -> None:
        if sys.platform == "linux":
            import fcntl

            kind = fcntl.F_RDLCK if held else fcntl.F_UNLCK
            for suffix, descriptor in self._descriptors.items():
                request = struct.pack("hhqqi4x", kind, os.SEEK_SET, *_RANGES[suffix], 0)
                with suppress(OSError):  # not every file system has such locks
                    fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, request)

    def _close(self) -> None:
        while self._descriptors:
            os.close(self._descriptors.popitem()[1])
        if _anchors.get(self._key) is self:
            del _anchors[self._key]


@atexit.register
def _unlock_all() -> None:
    for anchor in list(_anchors.values()):
        anchor._set(held=False)


def _disown_all() -> None:
    """A forked child shares its parent's locks, and must not release them."""
    global _lock
    _lock = threading.RLock()
    for anchor in list(_anchors.values()):
        anchor._close()


if sys.platform == "linux":
    os.register_at_fork(after_in_child=_disown_all)
