"""JSON and JSON Lines of any size, in bounded memory, with errors that give the line.

The standard decoder reads each value that fits a window. Larger ones are walked, and their lists
become spools. Streaming parsers refuse the NaN and lone surrogates that real exports hold.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from graphmem.errors import InputError
from graphmem.ingest import limits
from graphmem.ingest.spool import Scratch, Spool

WINDOW = 1_000_000
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")
_FENCE_OR_COMMENT = re.compile(r"```\w*|//.*")


class JsonReader:
    def __init__(self, stream: TextIO, name: str, scratch: Scratch) -> None:
        self._stream, self._name, self._scratch = stream, name, scratch
        self._text = ""
        self._at = 0
        self._ended = False
        self._dropped = 0  # characters before `_text`
        self._spooled = 0  # characters that are in spools, and so not in memory
        self._line, self._line_start, self._counted = 1, 0, 0

    def values(self) -> Spool[tuple[Any, int]]:
        """Each top-level value, with the line that it starts on."""
        values: Spool[tuple[Any, int]] = Spool(self._scratch)
        while self._peek():
            if aside := _FENCE_OR_COMMENT.match(self._text, self._at):
                self._at = aside.end()
                continue
            line, start = self._line_here(), self._offset
            values.append((self._value(0), line), self._offset - start)
        return values

    @property
    def _offset(self) -> int:
        return self._dropped + self._at

    def _line_here(self) -> int:
        if breaks := self._text.count("\n", self._counted, self._at):
            self._line += breaks
            self._line_start = self._dropped + self._text.rindex("\n", 0, self._at) + 1
        self._counted = self._at
        return self._line

    def _fill(self, ahead: int) -> None:
        if not self._ended and len(self._text) - self._at < ahead:
            self._line_here()
            more = self._stream.read(ahead)
            self._ended = len(more) < ahead
            self._dropped += self._at
            self._text, self._at, self._counted = self._text[self._at :] + more, 0, 0

    def _peek(self) -> str:
        while True:
            self._fill(WINDOW)
            space = _SPACE.match(self._text, self._at)
            self._at = space.end() if space else self._at
            if self._ended or len(self._text) - self._at >= WINDOW:
                return self._text[self._at : self._at + 1]

    def _value(self, depth: int) -> Any:
        opening = self._peek()
        if depth > limits.NESTING:
            raise self._too_deep()
        try:
            return self._decoded(depth)
        except json.JSONDecodeError as error:
            if self._ended:
                raise self._malformed(error) from None
        if opening == "[":
            return self._list(depth)
        if opening == "{":
            return self._object(depth)
        self._fill(limits.LINE_CHARACTERS)
        try:
            return self._decoded(depth)
        except json.JSONDecodeError as error:
            if error.msg.startswith("Unterminated") and not self._ended:
                size = f"{limits.LINE_CHARACTERS:,} characters"
                raise self._error(f"a string is over the limit of {size}") from None
            raise self._malformed(error) from None

    def _decoded(self, depth: int) -> Any:
        try:
            value, end = _DECODER.raw_decode(self._text, self._at)
        except RecursionError:
            raise self._too_deep() from None
        except json.JSONDecodeError:
            raise
        except ValueError:
            raise self._error("a number is too long") from None
        brackets = self._text.count("[", self._at, end) + self._text.count("{", self._at, end)
        if depth + brackets > limits.NESTING and is_too_deep(value, depth):
            raise self._too_deep()
        self._at = end
        return value

    def _list(self, depth: int) -> Spool[Any]:
        items: Spool[Any] = Spool(self._scratch)
        held = self._offset - self._spooled
        for _ in self._members("]"):
            start = self._offset
            items.append(self._value(depth + 1), self._offset - start)
        items.flush()
        self._spooled = self._offset - held
        return items

    def _object(self, depth: int) -> dict[str, Any]:
        members = {}
        held = self._offset - self._spooled
        for _ in self._members("}"):
            if self._peek() != '"':
                raise self._expected("a key in double quotes")
            key = self._value(depth + 1)
            self._take(":")
            members[key] = self._value(depth + 1)
            if self._offset - self._spooled - held > limits.OBJECT_CHARACTERS:
                size = f"{limits.OBJECT_CHARACTERS:,} characters"
                raise self._error(f"an object is over the limit of {size}")
        return members

    def _members(self, closing: str) -> Iterator[None]:
        self._at += 1
        if self._peek() != closing:
            yield
            while self._peek() == ",":
                self._at += 1
                yield
        self._take(closing)

    def _take(self, mark: str) -> None:
        if self._peek() != mark:
            raise self._expected(repr(mark) if mark == ":" else f"',' or {mark!r}")
        self._at += 1

    def _malformed(self, error: json.JSONDecodeError) -> InputError:
        self._at = error.pos
        return self._invalid(error.msg.removesuffix(" at").removesuffix(" starting").lower())

    def _expected(self, what: str) -> InputError:
        return self._invalid(f"expecting {what}")

    def _invalid(self, problem: str) -> InputError:
        cut = self._ended and ("unterminated" in problem or not self._text[self._at :].strip())
        return self._error(f"not valid JSON ({problem}){'; the file is cut short' if cut else ''}")

    def _too_deep(self) -> InputError:
        return self._error(f"the JSON is nested over the limit of {limits.NESTING} levels")

    def _error(self, problem: str) -> InputError:
        line = self._line_here()
        column = self._offset - self._line_start + 1
        return InputError(f"{self._name}, line {line}, column {column}: {problem}")


def is_too_deep(value: object, depth: int = 0) -> bool:
    level: list[Any] = [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [
            child for item in level for child in (item.values() if isinstance(item, dict) else item)
        ]
    return depth > limits.NESTING
