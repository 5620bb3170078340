"""Marks that a log entry was erased, by which an import tells that its copy is from before.

A mark is a tombstone, and so only a hash. An entry that is written and erased again gets another.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count
from typing import Any, cast

from graphmem.model.assertion import Extraction
from graphmem.model.log import Tombstone
from graphmem.model.message import Message
from graphmem.model.record import Record, content_id
from graphmem.store.interface import T, Transaction


def mark(tx: Transaction, kind: type[Record], ids: Iterable[str]) -> None:
    series = [_marks(kind, record_id) for record_id in set(ids)]
    while series:
        candidates = {next(each): each for each in series}
        taken = tx.get(Tombstone, candidates)
        tx.put(Tombstone(id=each) for each in candidates if each not in taken)
        series = [candidates[each] for each in taken]


def erased_since(
    kind: type[Record], record_id: str, *, then: Collection[str], now: Collection[str]
) -> bool:
    """Whether it was erased between two times, given the ids of the tombstones at each."""
    return next(each for each in _marks(kind, record_id) if each not in then) in now


def marking(work: Callable[[Transaction], T]) -> Callable[[Transaction], T]:
    """`work`, leaving a mark for each log entry that it deletes."""
    return lambda tx: work(cast(Transaction, _Marking(tx)))


class _Marking:
    def __init__(self, tx: Transaction) -> None:
        self._tx = tx

    def delete(self, kind: type[Record], ids: Iterable[str]) -> None:
        ids = list(ids)
        # A message leaves a tombstone with its own id, which stands for its extraction too.
        if kind.logged and kind not in (Message, Extraction, Tombstone):
            mark(self._tx, kind, self._tx.get(kind, ids))
        self._tx.delete(kind, ids)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._tx, name)


def _marks(kind: type[Record], record_id: str) -> Iterator[str]:
    return (content_id("erased", kind.table, record_id, str(times)) for times in count())
