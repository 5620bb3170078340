"""A list that moves to an unnamed temporary file as it grows, so that memory stays bounded."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, TypeVar

T = TypeVar("T")

_BATCH_CHARACTERS = 1_000_000
_ITEM_OVERHEAD = 200


class Scratch:
    """The file behind the spools of one reading. It holds only what this process pickled."""

    _open: ClassVar["weakref.WeakValueDictionary[int, Scratch]"] = weakref.WeakValueDictionary()

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(2**20)  # noqa: SIM115
        self._open[id(self)] = self

    def put(self, items: list[Any]) -> int:
        offset = self._file.seek(0, 2)
        self._file.write(pickle.dumps(items, pickle.HIGHEST_PROTOCOL))
        return offset

    def get(self, offset: int) -> list[Any]:
        self._file.seek(offset)
        items: list[Any] = pickle.load(self._file)
        return items

    def close(self) -> None:
        self._file.close()

    def __reduce__(self) -> tuple[Any, ...]:
        # A spool inside a spool is pickled as offsets into this same file.
        return _reopened, (id(self),)


def _reopened(key: int) -> Scratch:
    return Scratch._open[key]


class Spool(Generic[T]):
    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._offsets: list[int] = []
        self._batch: list[T] = []
        self._weight = 0
        self._length = 0

    def append(self, item: T, characters: int) -> None:
        self._batch.append(item)
        self._length += 1
        self._weight += characters + _ITEM_OVERHEAD
        if self._weight > _BATCH_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        if self._batch:
            self._offsets.append(self._scratch.put(self._batch))
            self._batch, self._weight = [], 0

    def __iter__(self) -> Iterator[T]:
        for offset in self._offsets:
            yield from self._scratch.get(offset)
        yield from self._batch

    def __len__(self) -> int:
        return self._length
