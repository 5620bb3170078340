"""CSV and TSV with a header row, as spreadsheets save them."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from graphmem.errors import InputError
from graphmem.ingest import limits
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import NOTICE, Conversation, Format
from graphmem.ingest.formats.messages import unnamed
from graphmem.ingest.turns import (
    NO_TEXT,
    WHOSE_KEYS,
    Turn,
    exchange_keys,
    keys,
    plain_key,
    read_turns,
)

_DELIMITERS = ",;\t|"
_TITLE_LINES = 30
_DISCORD_NOTICE = re.compile(  # DiscordChatExporter's CSV gives no type
    r"(Pinned a message|Joined the server|Left the group|Started a (thread|call that lasted .*)"
    r"|(Added .+ to|Removed .+ from) the group|Changed the channel icon)\."
    r"|Changed the channel name: .*"
)


class _Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def _header(document: Document) -> _Header | None:
    """The first row that names a column of text, and who said it or when."""
    others = {key for kind in ("role", "kind", "speaker", "time", "session") for key in keys(kind)}
    others.update(WHOSE_KEYS)
    is_table = {".csv", ".tsv"} & {suffix.lower() for suffix in document.path.suffixes}
    for number, line in enumerate(document.head.split("\n")[:_TITLE_LINES], 1):
        for delimiter in _DELIMITERS:
            columns = _columns(next(csv.reader([line], delimiter=delimiter), []))
            has_text = any(column in keys("content") for column in columns)
            if (has_text and others.intersection(columns)) or exchange_keys(columns):
                return _Header(number, delimiter, columns)
        if is_table and document.named and number == 1 and plain_key(line) in keys("content"):
            return _Header(number, ",", [plain_key(line)])
    return None


def columns_of(document: Document) -> list[str]:
    header = _header(document)
    return header.columns if header else []


def _columns(cells: list[str]) -> list[str]:
    return [plain_key(cell.partition("(")[0]) for cell in cells]  # "Time (local)"


def _recognises(document: Document) -> bool:
    return not document.is_json and _header(document) is not None


def _read(document: Document) -> Iterator[Conversation]:
    header = _header(document)
    if header is None:
        raise InputError(
            f"{document.name}: no header row names the columns; add one such as "
            "timestamp,speaker,text"
        )
    for kind in ("content", "role", "speaker", "time"):
        used = next((key for key in keys(kind) if key in header.columns), None)
        if used and header.columns.count(used) > 1:
            raise InputError(f"{document.at_line(header.line)}: two columns are called {used!r}")
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    yield unnamed(_turns(document, header))


def _turns(document: Document, header: _Header) -> Iterator[Turn]:
    columns = header.columns
    for cells, place in _rows(document, header):
        if not "".join(cells).strip("`-: \t") or _columns(cells) == columns:
            continue
        if any(map(str.strip, cells[len(columns) :])):
            if columns[-1] not in keys("content"):
                raise InputError(
                    f"{place}: {len(cells)} cells under {len(columns)} columns; put text that "
                    f"holds {header.delimiter!r} in double quotes"
                )
            cells[len(columns) - 1 :] = [header.delimiter.join(cells[len(columns) - 1 :])]
        row = dict.fromkeys(columns, "") | dict(zip(columns, cells, strict=False))
        if "authorid" in row and _DISCORD_NOTICE.fullmatch(row.get("content", "")):
            yield Turn(place, skip=NOTICE)
        elif exchange_keys(columns) or any(row.get(key, "").strip() for key in keys("content")):
            yield from read_turns(row | {"metadata": _object_in(row.get("metadata", ""))}, place)
        else:
            yield Turn(place, skip=NO_TEXT)


def _object_in(cell: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(cell) if cell.lstrip().startswith("{") else None
    return None


def _rows(document: Document, header: _Header) -> Iterator[tuple[list[str], str]]:
    try:
        for _ in _parsed(document, header, quoted=True):
            pass
    except InputError:
        if header.delimiter != "\t":
            raise
        # Many programs write tab-separated text with no quoting, so a quote mark is just text.
        return _parsed(document, header, quoted=False)
    return _parsed(document, header, quoted=True)


def _parsed(
    document: Document, header: _Header, *, quoted: bool
) -> Iterator[tuple[list[str], str]]:
    rows = csv.reader(
        islice(document.lines(), header.line, None),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=_is_padded(document, header),
        strict=True,
    )
    start = header.line + 1
    try:
        for cells in rows:
            yield cells, document.at_line(start)
            start = header.line + rows.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{document.at_line(start)}: not valid CSV ({error}); close each quoted cell, and "
            "double the quote marks inside it"
        ) from None


def _is_padded(document: Document, header: _Header) -> bool:
    return f"{header.delimiter} " in document.head.split("\n")[header.line - 1]


FORMAT = Format(("csv", "tsv"), _recognises, _read)
