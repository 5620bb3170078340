"""The rows of a CSV, JSON or JSON Lines file of facts, events or records."""

import csv
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from graphmem.errors import InputError
from graphmem.ingest import limits
from graphmem.ingest.document import Document
from graphmem.ingest.spool import Spool
from graphmem.model.predicates import snake_case

_DELIMITERS = ",;\t|"
_TITLE_LINES = 30


class Row(NamedTuple):
    cells: dict[str, Any]  # by the column's name, in snake case
    place: str  # for errors
    delimiter: str = ""  # where a spreadsheet may have spelt its cells in its own way


def row_of(given: object, place: str) -> Row:
    if not isinstance(given, Mapping):
        raise InputError(f"{place}: a row must be an object with named fields")
    return Row(dict(zip(_columns(list(given), place), given.values(), strict=True)), place)


def rows_of(document: Document, required: tuple[str, ...]) -> Iterator[Row]:
    """`required` holds the columns by which the header is known."""
    if not document.is_json:
        yield from _csv_rows(document, required)
        return
    for record, place in document.records():
        row = row_of(record, place)
        lists = [cell for cell in row.cells.values() if isinstance(cell, list | Spool)]
        if len(lists) == 1 and row.cells.keys().isdisjoint(required):  # {"accounts": [...]}
            yield from (row_of(each, f"{place}, item {n}") for n, each in enumerate(lists[0], 1))
        else:
            yield row


def _columns(names: list[Any], place: str) -> list[str]:
    columns = [snake_case(str(name)) for name in names]
    if len(set(filter(None, columns))) < len(list(filter(None, columns))):
        twice = next(column for column in columns if column and columns.count(column) > 1)
        raise InputError(f"{place}: two columns are called {twice[:60]!r}")
    return columns


def _header(document: Document, required: tuple[str, ...]) -> tuple[int, str]:
    """Its line number and its delimiter. A title may stand above it."""
    lines = document.head.split("\n")[:_TITLE_LINES]
    for number, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if len(list(filter(str.strip, cells))) > 1 and {*required} <= {*map(snake_case, cells)}:
                return number, delimiter
    first = next(filter(None, map(str.strip, lines)), "")
    found = f"its first line is {first[:80]!r}" if first else "it is empty"
    raise InputError(f"{document.name}: no header row names {' and '.join(required)}; {found}")


def _csv_rows(document: Document, required: tuple[str, ...]) -> Iterator[Row]:
    line, delimiter = _header(document, required)
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    lines = islice(document.lines(), line - 1, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = line
    try:
        names = [cell.strip() for cell in next(reader)]
        columns = _columns(names, document.at_line(line))
        start = line + reader.line_num
        for padded in reader:
            cells, place = [cell.strip() for cell in padded], document.at_line(start)
            start = line + reader.line_num
            if "".join(cells).strip("`-: ") and cells != names:
                yield Row(_named(cells, columns, place, delimiter), place, delimiter)
    except csv.Error as error:
        raise InputError(
            f"{document.at_line(start)}: not valid CSV ({error}); close each quoted cell, and "
            "double the quote marks inside it"
        ) from None


def _named(cells: list[str], columns: list[str], place: str, delimiter: str) -> dict[str, str]:
    if any(cells[len(columns) :]):
        raise InputError(
            f"{place}: {len(cells)} cells under {len(columns)} columns; put text that holds "
            f"{delimiter!r} in double quotes"
        )
    pairs = list(zip(columns, cells, strict=False))
    for index, (column, cell) in enumerate(pairs):
        if cell and not column and not (index == 0 and cell.isdigit()):  # a data frame's index
            raise InputError(f"{place}: column {index + 1} holds {cell[:40]!r} but has no name")
    return {column: cell for column, cell in pairs if column}
