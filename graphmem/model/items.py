"""What an agent framework keeps in a memory and must get back exactly as it was."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from pydantic import AwareDatetime

from graphmem.model.record import Record, content_id, from_message
from graphmem.model.time import iso


def under(namespace: Sequence[str]) -> str:
    return f"under:{content_id(*namespace)}"


class Item(Record):
    """A JSON object under a namespace and a key. It is erased with any of its messages."""

    table: ClassVar[str] = "item"
    logged: ClassVar[bool] = True

    namespace: tuple[str, ...]
    key: str
    value: dict[str, Any]
    created_at: AwareDatetime
    updated_at: AwareDatetime
    message_ids: tuple[str, ...] = ()  # those that hold its text, the present one last
    follows: tuple[str, ...] = ()  # for a tool's call or result, the turn that led to it
    score: float | None = None  # in a search

    def tags(self) -> Iterable[str]:
        prefixes = (self.namespace[:depth] for depth in range(len(self.namespace) + 1))
        return {*map(under, prefixes), *map(from_message, (*self.message_ids, *self.follows))}

    def order(self) -> str:
        return iso(self.created_at)
