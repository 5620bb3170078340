"""Printing. What people wrote is shown as text, and never reaches a terminal as codes."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence

# Control characters, and the marks that reorder a line.
_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_URI_PASSWORD = re.compile(r"(://[^\s:/@]*:)\S*@")
_SHORTEST_PASSWORD = 8  # Neo4j's own minimum; a shorter one would match ordinary words
_WIDEST_COLUMN = 60


def prepare_streams() -> None:
    """A terminal that lacks a character shows its code, instead of ending the command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def inert(text: str) -> str:
    return _CODES.sub(lambda code: ascii(code[0])[1:-1], text)


def one_line(value: object) -> str:
    return inert(" ".join(str(value).split()))


def say(text: str = "") -> None:
    print(inert(text))


def say_json(result: object) -> None:
    from pydantic_core import to_jsonable_python

    plain = to_jsonable_python(result, fallback=str, inf_nan_mode="null", bytes_mode="base64")
    is_unicode = (sys.stdout.encoding or "").lower() == "utf-8"
    text = json.dumps(plain, indent=2, ensure_ascii=not is_unicode)
    print(_CODES.sub(lambda code: f"\\u{ord(code[0]):04x}", text))


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. Nothing is cut or wrapped, so that ids can be copied and lines searched."""
    from rich.cells import cell_len

    lines = [[one_line("" if cell is None else cell) for cell in row] for row in (header, *rows)]
    widths = [min(max(map(cell_len, cells)), _WIDEST_COLUMN) for cells in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        cells = zip(line, widths, strict=True)
        print("  ".join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def complain(kind: str, message: str) -> None:
    """One line on standard error, with no password in it."""
    message = _URI_PASSWORD.sub(r"\1***@", message)
    for variable in ("NEO4J_PASSWORD", "OPENAI_API_KEY", "GRAPHMEM_LLM_API_KEY"):
        if len(secret := os.environ.get(variable, "")) >= _SHORTEST_PASSWORD:
            message = message.replace(secret, "***")
    print(f"graphmem: {kind}: {one_line(message)}", file=sys.stderr)


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    complain("warning", str(message))
