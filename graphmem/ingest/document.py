"""One file of a source, as the formats see it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from io import TextIOWrapper
from itertools import islice
from pathlib import PurePosixPath
from typing import IO, Any

from graphmem.errors import InputError
from graphmem.ingest import limits
from graphmem.ingest.decoding import as_text
from graphmem.ingest.json_reader import JsonReader
from graphmem.ingest.spool import Scratch, Spool
from graphmem.ingest.turns import fields_of

Opener = Callable[[], IO[bytes]]

_HEAD_CHARACTERS = 65_536
_SAMPLE_RECORDS = 20
# "[10/01/2023, ..." opens a chat log, not a list.
_JSON_OPENING = re.compile(r'\s*(?:```\w*\s*|//.*\s*)?(?:\{|\[\s*(?:[\[\]{"]|null\b|$))')
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\ufeff\x00]")


@dataclass
class Document:
    name: str  # for errors
    path: PurePosixPath  # within its folder or zip
    open: Opener
    scratch: Scratch
    named: bool = True  # asked for by name, not found in a folder or zip
    # The other files of its folder or zip, and what a format has worked out from them.
    neighbours: Mapping[PurePosixPath, Opener] = field(default_factory=dict)
    shared: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def head(self) -> str:
        with self._text() as text:
            return _as_typed(text.read(_HEAD_CHARACTERS))

    @property
    def is_json(self) -> bool:
        return bool(_JSON_OPENING.match(self.head))

    def lines(self) -> Iterator[str]:
        """Each line, with its line break."""
        number = 0
        with self._text() as text:
            while line := text.readline(limits.LINE_CHARACTERS + 1):
                number += 1
                if len(line) > limits.LINE_CHARACTERS:
                    raise InputError(
                        f"{self.at_line(number)}: the line is over the limit of "
                        f"{limits.LINE_CHARACTERS:,} characters"
                    )
                yield _as_typed(line)

    def byte_lines(self) -> Iterator[bytes]:
        """For a file whose parts each have an encoding of their own."""
        with self._text() as text:
            if text.encoding.startswith("utf-8"):
                text.reconfigure(errors="surrogateescape")
            while line := text.readline(limits.LINE_CHARACTERS):
                yield line.encode(errors="surrogateescape")

    def at_line(self, number: int) -> str:
        return f"{self.name}, line {number}"

    def records(self) -> Iterator[tuple[Any, str]]:
        """Each item of a lone JSON list, or else each top-level value, with its place."""
        for value, line in self._values:
            if len(self._values) > 1:
                yield value, self.at_line(line)
            elif isinstance(value, list | Spool):
                yield from ((item, f"{self.name}, item {n}") for n, item in enumerate(value, 1))
            else:
                yield value, self.name

    @cached_property
    def _values(self) -> Spool[tuple[Any, int]]:
        with self._text() as text:
            return JsonReader(text, self.name, self.scratch).values()

    @contextmanager
    def _text(self) -> Iterator[TextIOWrapper]:
        with self.open() as stream, as_text(stream, self.name) as text:
            yield text

    @cached_property
    def samples(self) -> list[dict[str, Any]]:
        """The fields of the first JSON objects, by which a format knows its files."""
        first = islice(self.records(), _SAMPLE_RECORDS) if self.is_json else ()
        return [fields_of(record) for record, _ in first if isinstance(record, dict)]

    def neighbour(self, path: PurePosixPath) -> "Document | None":
        if path not in self.neighbours:
            return None
        name = self.name.removesuffix(str(self.path)) + str(path)
        return Document(name, path, self.neighbours[path], self.scratch)


def _as_typed(text: str) -> str:
    """Without what a terminal, a web page or joining two files leaves in it."""
    return _INVISIBLE.sub("", text).replace("\xa0", " ")
