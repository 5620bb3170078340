"""What every part of an agent's memory is bound to: a Memory, one user and a clock."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Protocol, TypeVar

from graphmem.errors import InputError
from graphmem.language.embedder import Embedder
from graphmem.model.ontology import Ontology
from graphmem.model.record import Record
from graphmem.query.scope import Scope
from graphmem.store.interface import Reader, Store, Transaction

T = TypeVar("T")
R = TypeVar("R", bound=Record)
Clock = Callable[[], datetime]


class Host(Protocol):
    """As much of a `Memory` as notes need."""

    embedder: Embedder
    ontology: Ontology

    @property
    def store(self) -> Store: ...


class Tenant:
    def __init__(
        self, memory: Host, *, user_id: str = "default", clock: Clock | None = None
    ) -> None:
        self.memory = memory
        self.user_id = checked("user_id", user_id)
        self.clock = clock or (lambda: datetime.now().astimezone())

    def now(self) -> datetime:
        moment = self.clock()
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    @property
    def reader(self) -> Reader:
        return self.memory.store.reader(self.user_id)

    def scope(self) -> Scope:
        return Scope(self.reader, self.memory.ontology, self.memory.embedder, self.now())

    def fetch(self, kind: type[R], record_id: str) -> R | None:
        return self.reader.get(kind, [record_id]).get(record_id)

    def transact(self, work: Callable[[Transaction], T], *, erase: bool = False) -> T:
        return self.memory.store.transact(self.user_id, work, erase=erase)

    def put(self, *records: Record) -> None:
        self.transact(lambda writing: writing.put(records))


def checked(name: str, text: object, *, longest: int = 500, empty: bool = False) -> str:
    """An argument that must be text that a store can keep."""
    if not isinstance(text, str):
        raise InputError(f"{name} must be text, not {type(text).__name__}")
    if not empty and not text.strip():
        raise InputError(f"{name} is empty")
    if len(text) > longest:
        raise InputError(f"{name} has {len(text):,} characters, and may have {longest:,}")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{name} has a broken character at position {error.start}") from None
    return text


def one_line(text: str) -> str:
    return " ".join(text.split())
