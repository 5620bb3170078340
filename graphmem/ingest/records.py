"""Rows become typed facts and events. A record gives a one-valued fact for each of its fields."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from graphmem.arguments import identifier
from graphmem.errors import GraphmemWarning, InputError
from graphmem.ingest import limits
from graphmem.ingest.cells import Spelling, is_blank
from graphmem.ingest.loading import Item, checked
from graphmem.ingest.rows import Row, rows_of
from graphmem.ingest.sources import Source, Sources, name_of, reading
from graphmem.ingest.spool import Scratch, Spool
from graphmem.model.predicates import snake_case
from graphmem.model.time import Period, TimeLike, parse_period
from graphmem.model.typed import TypedEvent, TypedFact
from graphmem.model.words import exact_spelling

REQUIRED = {TypedFact: ("subject", "predicate"), TypedEvent: ("subject", "text")}
TIMES = ("valid_from", "valid_to", "as_of", "when", "until")
_NEARLY = 0.7  # "valid_form" is 0.9 like "valid_from"


def file_rows(
    sources: Iterable[Source],
    required: tuple[str, ...],
    times: Iterable[str],
    date_order: str | None,
) -> Iterator[Row]:
    for source in sources:
        with ExitStack() as stack:
            scratch, count = stack.enter_context(closing(Scratch())), 0
            for document in Sources(stack, scratch, Counter()).documents(source):
                with reading(document.name):
                    spelling = Spelling(rows_of(document, required), times, date_order)
                    for row in rows_of(document, required):
                        count += 1
                        yield spelling.plain(row)
            if not count:
                warnings.warn(f"{name_of(source)} has no rows", GraphmemWarning, stacklevel=2)


def items_of(kind: type[Item], rows: Iterable[Row]) -> Iterator[Item]:
    """A column that is no field is left out with a warning, unless it looks like a slip."""
    fields, ignored = list(kind.model_fields), set[str]()
    for cells, place, _ in rows:
        for column in cells.keys() - fields - ignored:
            if meant := get_close_matches(
                column, [f for f in fields if f not in cells], 1, _NEARLY
            ):
                raise InputError(f"{place}: {column!r} is not a field; is it {meant[0]!r}?")
            ignored.add(column)
        given = {name: cells[name] for name in fields if cells.get(name) is not None}
        if isinstance(names := given.get("participants"), str):
            given["participants"] = [name for name in names.split(";") if name.strip()]
        yield checked(kind, given, place)
    if ignored:
        names = ", ".join(repr(column[:40]) for column in sorted(ignored)[:10])
        message = f"left out {names}, since the fields are {', '.join(fields)}"
        warnings.warn(message, GraphmemWarning, stacklevel=2)


@dataclass
class Snapshot:
    """How to read records: the column that names each, and when they were true."""

    key: str
    as_of: Period | None
    time: str | None  # the column that stands in for `as_of`

    @classmethod
    def of(cls, key: str, as_of: TimeLike | int | None, time: str | None) -> "Snapshot":
        if (as_of is None) == (time is None):
            raise InputError(
                "say when the records were true with one of --as-of TIME and --time COLUMN "
                "(as_of= or time= in Python)"
            )
        key, time = identifier(key, "key"), None if time is None else identifier(time, "time")
        period = None if as_of is None else parse_period(as_of, name="as_of")
        return cls(snake_case(key), period, time and snake_case(time))

    @property
    def times(self) -> tuple[str, ...]:
        return (self.time,) if self.time else ()

    def facts(self, rows: Iterable[Row]) -> Iterator[TypedFact]:
        seen: dict[int, int] = {}  # hashes, so that a large file fits
        for cells, place, _ in rows:
            for column in (self.key, *self.times):
                if is_blank(cells.get(column)):
                    raise InputError(f"{place}: {column} is missing")
            fields = dict(cells)
            subject = fields.pop(self.key)
            when = fields.pop(self.time) if self.time else self.as_of
            flat = dict(_flattened(fields, "", place, 0))
            if not flat:
                raise InputError(f"{place}: the record has no field besides {self.key}")
            identity, content = hash((exact_spelling(str(subject)), str(when))), hash(str(flat))
            if seen.setdefault(identity, content) != content:
                raise InputError(
                    f"{place}: an earlier record gives {str(subject)[:60]!r} other values for "
                    "the same time"
                )
            for predicate, value in flat.items():
                said = {"valid_to": when} if is_blank(value) else {"object": value, "as_of": when}
                fact = {"subject": subject, "predicate": predicate, "cardinality": "one", **said}
                yield checked(TypedFact, fact, f"{place}, {predicate[:60]}")


def _flattened(
    fields: Mapping[Any, Any], prefix: str, place: str, depth: int
) -> Iterator[tuple[str, Any]]:
    """A nested field is named by its path, and a list is one value."""
    if depth > limits.NESTING:
        raise InputError(f"{place}: the record is nested over {limits.NESTING} levels deep")
    for name, value in fields.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}_", place, depth + 1)
        elif not isinstance(value, list | tuple | set | Spool):
            yield f"{prefix}{name}", value
        elif any(isinstance(each, Mapping | list) for each in value):
            raise InputError(f"{place}: {prefix}{name} is a list of records; load it by itself")
        else:
            yield f"{prefix}{name}", ", ".join(sorted(map(str, value)))
