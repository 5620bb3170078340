"""Reflection on a background thread, whenever a memory has changed and then gone quiet."""

import threading
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Self

from graphmem.errors import GraphmemWarning, InputError
from graphmem.memory import Memory
from graphmem.notes.reflection.run import Reflection, reflect
from graphmem.store.interface import Version


class Reflector:
    """Reflects for a user once `idle` seconds have passed with no write, by any process.

    It starts when it is made. Close it before the memory. With no `user_ids` it serves everyone.
    """

    def __init__(
        self,
        memory: Memory,
        *,
        user_ids: Iterable[str] | None = None,
        idle: float = 60.0,
        skills_dir: str | Path | None = None,
        on_reflection: Callable[[str, Reflection], None] | None = None,
    ) -> None:
        if not idle > 0:
            raise InputError(f"idle must be a positive number of seconds, not {idle!r}")
        if isinstance(user_ids, str):
            user_ids = [user_ids]
        self._memory = memory
        self._user_ids = None if user_ids is None else list(user_ids)
        self._idle = idle
        self._skills_dir = skills_dir
        self._on_reflection = on_reflection
        self._seen: dict[str, Version] = {}
        self._reflected: dict[str, Version] = {}
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="graphmem-reflector", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Stop, after the reflection that is under way."""
        self._closing.set()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _watch(self) -> None:
        while not self._closing.is_set():
            try:
                everyone = self._user_ids is None
                for user_id in self._memory.store.tenants() if everyone else self._user_ids or ():
                    if not self._closing.is_set():
                        self._visit(user_id)
            except Exception as error:  # a thread has no caller to raise to
                warnings.warn(f"background reflection failed: {error}", GraphmemWarning, 1)
            self._closing.wait(self._idle)

    def _visit(self, user_id: str) -> None:
        version = self._memory.store.reader(user_id).version()
        quiet, self._seen[user_id] = self._seen.get(user_id) == version, version
        if not quiet or self._reflected.get(user_id) == version:
            return
        # The version from before: a write that lands during the reflection earns another.
        self._reflected[user_id] = version
        reflection = reflect(self._memory, user_id=user_id, skills_dir=self._skills_dir)
        if self._on_reflection and reflection != Reflection():
            self._on_reflection(user_id, reflection)
