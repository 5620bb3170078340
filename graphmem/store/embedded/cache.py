"""Copies of tenants in memory, within a budget, dropped least recently used first."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from graphmem.store.embedded.tables import Tenant

_BYTES_PER_SLOT = 2_000


class Copy(Protocol):
    @property
    def size(self) -> int:
        """Roughly the bytes that it holds."""

    def close(self) -> None:
        """Release everything. The copy is then as new, and loads itself again if it is used."""


C = TypeVar("C", bound=Copy)


@dataclass
class Slot(Generic[C]):
    copy: C
    lock: threading.Lock = field(default_factory=threading.Lock)
    size: int = 0  # as last counted into the cache's total
    source: tuple[int, int] | None = None

    def copy_of(self, tenant: Tenant) -> C:
        """The copy, emptied first if the tenant was dropped or erased from since it was made."""
        source = (tenant.key, tenant.version.generation)
        if source != self.source:
            self.copy.close()
            self.source = source
        return self.copy


class TenantCache(Generic[C]):
    def __init__(self, make: Callable[[], C], *, budget: int) -> None:
        self._make = make
        self._budget = budget
        self._slots: OrderedDict[str, Slot[C]] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    @contextmanager
    def use(self, user_id: str) -> Iterator[Slot[C]]:
        """A tenant's slot, for this thread alone. Other tenants are not kept waiting."""
        with self._lock:
            slot = self._slots.get(user_id) or Slot(self._make())
            self._slots[user_id] = slot
            self._slots.move_to_end(user_id)
        try:
            with slot.lock:
                try:
                    yield slot
                finally:
                    self._account(user_id, slot)
        finally:
            self._evict()

    def discard(self, user_id: str) -> None:
        with self._lock:
            slot = self._slots.pop(user_id, None)
            if slot is None:
                return
            self._size -= slot.size
        with slot.lock:
            slot.copy.close()

    def clear(self) -> None:
        with self._lock:
            user_ids = list(self._slots)
        for user_id in user_ids:
            self.discard(user_id)

    def _account(self, user_id: str, slot: Slot[C]) -> None:
        with self._lock:
            if self._slots.get(user_id) is slot:
                size = slot.copy.size + _BYTES_PER_SLOT
                self._size += size - slot.size
                slot.size = size
                return
        slot.copy.close()  # it was discarded while in use

    def _evict(self) -> None:
        while True:
            with self._lock:
                # The latest stays whatever its size, or a large tenant would load for every query.
                if self._size <= self._budget or len(self._slots) < 2:
                    return
                _, slot = self._slots.popitem(last=False)
                self._size -= slot.size
            if slot.lock.acquire(blocking=False):  # else its user closes it
                try:
                    slot.copy.close()
                finally:
                    slot.lock.release()
