"""The contract that both stores meet. Every call sees one tenant, and nothing of any other."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from graphmem.errors import StoreError
from graphmem.model.record import Record

R = TypeVar("R", bound=Record)
T = TypeVar("T")
Vector = NDArray[np.float32]  # of unit length


class NoEngine(StoreError):
    """Cypher cannot be run on this machine. All else in a store still works."""


class Hit(NamedTuple):
    passage_id: str
    score: float


class Version(NamedTuple):
    """Changes with every write to a tenant and never repeats, so it can key a cache."""

    generation: int  # raised by an erasure: drop everything cached before it
    sequence: int


class TermStatistics(NamedTuple):
    passages: int
    total_terms: int
    frequencies: dict[str, int]  # how many passages hold each term that was asked about


class Records(Protocol):
    """Reading one tenant's records."""

    def get(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        """Those of the ids that exist."""

    def find(self, kind: type[R], tags: Iterable[str]) -> list[R]:
        """Each record that has any of the tags, once, sorted by `order()` and then id."""

    def range(
        self,
        kind: type[R],
        tag: str,
        *,
        start: str | None = None,
        stop: str | None = None,
        limit: int | None = None,
        reverse: bool = False,
    ) -> list[R]:
        """Records with the tag and `start <= order() < stop`, sorted as `find` sorts or reversed.

        With a limit, the cost does not grow with the number of records under the tag.
        """

    def scan(self, kind: type[R]) -> Iterator[R]:
        """Every record of a kind by id, in bounded memory."""

    def count(self, kind: type[Record]) -> int: ...


class Transaction(Records, Protocol):
    """The only writer of a tenant while it lasts. It reads its own writes."""

    def put(self, records: Iterable[Record]) -> None:
        """Add or replace records, with their tags, nodes, edges and a passage's terms."""

    def put_vectors(self, vectors: Mapping[str, Vector]) -> None:
        """Give stored passages their vectors. A passage may have none."""

    def delete(self, kind: type[Record], ids: Iterable[str]) -> None:
        """Remove records and all that `put` and `put_vectors` kept for them."""


# Reads a tenant, and yields the next piece of work on it once the last has been done.
Steps = Callable[[Records], Iterator[Callable[[Transaction], object]]]


class Reader(Records, Protocol):
    """A tenant as last committed by any process. Cheap to make, and safe in any thread."""

    @property
    def user_id(self) -> str: ...

    def held(self) -> "Reader":
        """A reader for one question, which need not see what is written after this call."""

    def version(self) -> Version: ...

    def match(self, terms: Iterable[str], limit: int) -> list[Hit]:
        """The passages that best match any of the terms, by the engine's BM25, best first."""

    def term_statistics(self, terms: Iterable[str]) -> TermStatistics:
        """This tenant's own figures, so that scores can be the same on every store."""

    def nearest(self, vector: Vector, limit: int) -> list[Hit]:
        """The passages closest to a vector, best first. The score is the cosine."""

    def vectors(self, passage_ids: Iterable[str]) -> dict[str, Vector]: ...

    def query(self, cypher: str, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        """Run one read-only Cypher statement with `$user_id` bound, or raise QueryError.

        Nodes and edges in the result are plain dicts of their properties. It runs in this process,
        so it is for graphmem's own statements; a user's go to `Store.cypher`.
        """


class Store(Protocol):
    def reader(self, user_id: str) -> Reader: ...

    def transact(self, user_id: str, work: Callable[[Transaction], T], *, erase: bool = False) -> T:
        """Run `work` atomically and durably. It may be run again, so it has no other effects.

        With `erase`, the generation is raised, and what was deleted or replaced is purged from
        the store's files as far as the engine allows. A log entry that is deleted leaves a mark.
        """

    def transact_in_steps(self, user_id: str, steps: Steps) -> None:
        """As `transact`, for work that may be too large for a server to do atomically.

        No other write comes between its steps, or after an interruption until it is run again.
        """

    def snapshot(self, user_id: str, work: Callable[[Records], T]) -> T:
        """Run `work` on a tenant as it is at one moment, whoever writes. It may be run again."""

    def cypher(self, user_id: str, cypher: str, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        """As `Reader.query`, within hard limits of time, rows and memory."""

    def backup(self, path: Path) -> None:
        """Make an empty file a memory file that holds every tenant, and the service's keys."""

    def restore(self, path: Path) -> None:
        """Hold just what a memory file of today's format holds. That file may be changed."""

    def upgrade(self, work: Callable[[Transaction], None]) -> None:
        """If an earlier format is stored, run `work` on each tenant, and then record today's.

        An upgrade that was interrupted starts again the next time.
        """

    def drop(self, user_id: str) -> None:
        """Erase a tenant altogether."""

    def tenants(self) -> Sequence[str]:
        """The user ids that hold anything, but for "", which holds the service's keys."""

    def check(self) -> list[str]:
        """What is wrong with the store itself, a line each."""

    def close(self) -> None: ...
