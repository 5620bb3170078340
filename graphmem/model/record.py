"""What a store keeps: records, found by id or by tag, some of which show in the graph."""

import hashlib
import json
from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict

_encode = json.JSONEncoder(separators=(",", ":"), default=str).encode
_quoted = json.encoder.encode_basestring_ascii

Property = str | int | float | bool | list[str] | None


class Node(NamedTuple):
    label: str
    id: str
    properties: dict[str, Property]


class Edge(NamedTuple):
    """Its ends are nodes of the same tenant, which exist by the end of the transaction."""

    type: str
    id: str
    source: str
    target: str
    properties: dict[str, Property]


EDGE_ENDS = {
    "FACT": ("Entity", "Entity"),
    "TRANSITION": ("Entity", "Entity"),
    "INVOLVES": ("Event", "Entity"),
    "STATED_IN": ("Event", "Message"),
    "NEXT": ("Message", "Message"),
}


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Record(Frozen):
    """One row of a tenant, stored as its JSON."""

    table: ClassVar[str]
    # Log entries are the truth and are exported. Every other record can be derived from them.
    logged: ClassVar[bool] = False

    id: str

    def tags(self) -> Iterable[str]:
        """The keys, besides its id, that find this record."""
        return ()

    def order(self) -> str:
        """Text that sorts the records under one tag; the id breaks ties."""
        return ""

    def node(self) -> Node | None:
        return None

    def edges(self) -> Iterable[Edge]:
        return ()


def content_id(*parts: object) -> str:
    """An id that depends on content alone, and gives none of it away."""
    try:  # the same text as the encoder gives, several times sooner
        text = f"[{','.join(map(_quoted, parts))}]"  # type: ignore[arg-type]
    except TypeError:
        text = _encode(parts)
    return hashlib.blake2b(text.encode(), digest_size=10).hexdigest()


def tag(kind: str, value: str) -> str:
    """A tag of bounded length, whatever a user put into `value`."""
    return f"{kind}:{content_id(value)}"


def from_message(message_id: str) -> str:
    """The tag of every record that holds words of a message, and is erased with it."""
    return f"from:{message_id}"
