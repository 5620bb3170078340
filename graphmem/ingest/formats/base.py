"""What a format is, and the helpers that formats share."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from html.parser import HTMLParser
from typing import Any, NamedTuple

from graphmem.errors import InputError
from graphmem.ingest import limits
from graphmem.ingest.document import Document
from graphmem.ingest.spool import Spool
from graphmem.ingest.turns import Turn, fields_of, is_blank, kind_of, label, too_long

DEAD_BRANCH = "edited or regenerated"
MEDIA = "media or deleted message"
PREAMBLE = "line before the first speaker"
NOTICE = "notice from the app"
UNREADABLE = "message that cannot be read"
LISTS = (list, Spool)

_BLOCKS = {"p", "div", "br", "li", "pre", "tr", "h1", "h2", "h3", "h4", "blockquote"}


class Conversation(NamedTuple):
    turns: Iterable[Turn]
    session: str | None = None  # None: named after its opening


class Format(NamedTuple):
    names: tuple[str, ...]
    recognises: Callable[[Document], bool]
    read: Callable[[Document], Iterable[Conversation]]
    in_sequence: bool = False  # its dates never go back, which can tell days from months


class Lines:
    """A message that is gathered line by line, and refused as soon as it is too long."""

    def __init__(self, place: str, first: str) -> None:
        self.place = place
        self._lines = [first]
        self._length = len(first)

    def add(self, line: str) -> None:
        self._lines.append(line)
        self._length += len(line)
        if self._length > limits.MESSAGE_CHARACTERS:
            raise too_long(self.place)

    @property
    def text(self) -> str:
        return "\n".join(line.rstrip() for line in "".join(self._lines).split("\n"))


class PlainText(HTMLParser):
    def __init__(self, without: Container[str]) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._without, self._hidden = without, 0

    @classmethod
    def of(cls, markup: str, without: Container[str] = ()) -> str:
        parser = cls(without)
        parser.feed(markup.replace("<![", "&lt;!["))  # which HTMLParser can fail on
        parser.close()
        return re.sub(r"\n{3,}", "\n\n", "".join(parser._pieces))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._hidden += tag in self._without
        self.handle_data("\n" * (tag in _BLOCKS))

    def handle_endtag(self, tag: str) -> None:
        self._hidden = max(0, self._hidden - (tag in self._without))

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self._pieces.append(data)


def as_object(value: object, place: str, what: str) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{place}: expected {what} as an object, not {kind_of(value)}")
    return fields_of(value)


def optional_object(value: object) -> dict[str, Any]:
    return fields_of(value) if isinstance(value, Mapping) else {}


def as_list(value: object, place: str, what: str) -> Iterable[Any]:
    if not isinstance(value, LISTS):
        raise InputError(f"{place}: expected {what} as a list, not {kind_of(value)}")
    return value


def optional_list(value: object) -> Iterable[Any]:
    return value if isinstance(value, LISTS) else ()


def numbered(items: Iterable[Any], place: str) -> Iterator[tuple[Any, str]]:
    return ((item, f"{place}, message {n}") for n, item in enumerate(items, 1))


def identifier(value: object, place: str) -> str | None:
    return label(value, "id", place)


def dated(turns: Iterable[Turn], start: object) -> Iterator[Turn]:
    """A turn with no time takes that of the one before it, or of the conversation's start."""
    stamp = None if is_blank(start) else start
    for turn in turns:
        turn.stamp = stamp = stamp if turn.stamp is None else turn.stamp
        yield turn


def branch(leaf: str | None, parents: Mapping[str, str | None]) -> list[str]:
    """The ids from the root of a tree of edits down to `leaf`."""
    path: dict[str, None] = {}
    while leaf is not None and leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))
