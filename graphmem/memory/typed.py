"""Storing facts and events that the caller already knows."""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, get_args

from pydantic import BaseModel

from graphmem import arguments
from graphmem.errors import InputError
from graphmem.ingest.loading import Item, Loader, Progress, checked
from graphmem.ingest.rows import row_of
from graphmem.ingest.typed import Call
from graphmem.memory.core import DEFAULT_USER, Core
from graphmem.model.predicates import Cardinality, snake_case
from graphmem.model.results import Receipt
from graphmem.model.time import TimeLike, parse_period
from graphmem.model.typed import LONGEST_LABEL, TypedEvent, TypedFact

Fields = Mapping[str, Any]


class Typed(Core):
    def add_facts(
        self,
        facts: Iterable[TypedFact | Fields] | TypedFact | Fields,
        *,
        user_id: str = DEFAULT_USER,
        at: TimeLike | None = None,
        source: str | None = None,
        agent_id: str | None = None,
        metadata: Fields | None = None,
        progress: Progress | None = None,
    ) -> Receipt:
        """Store facts, each a dict or a `TypedFact`. `at` is when they were said.

        All are checked before any is stored, and those already stored are left alone.
        """
        loader = self._loader(user_id, at, source, agent_id, metadata)
        return loader.load(_items(TypedFact, facts, "fact"), progress)

    def add_events(
        self,
        events: Iterable[TypedEvent | Fields] | TypedEvent | Fields,
        *,
        user_id: str = DEFAULT_USER,
        at: TimeLike | None = None,
        source: str | None = None,
        agent_id: str | None = None,
        metadata: Fields | None = None,
        progress: Progress | None = None,
    ) -> Receipt:
        """Store events, each a dict or a `TypedEvent`, as `add_facts` stores facts."""
        loader = self._loader(user_id, at, source, agent_id, metadata)
        return loader.load(_items(TypedEvent, events, "event"), progress)

    def add_records(
        self,
        records: Iterable[Fields],
        *,
        key: str,
        as_of: TimeLike | int | None = None,
        time: str | None = None,
        user_id: str = DEFAULT_USER,
        at: TimeLike | None = None,
        source: str | None = None,
        agent_id: str | None = None,
        metadata: Fields | None = None,
        progress: Progress | None = None,
    ) -> Receipt:
        """Store a snapshot: each field of a record is a one-valued fact about its `key`.

        It was true at `as_of`, or at the time in each record's field `time`.
        """
        from graphmem.ingest.records import Snapshot

        loader = self._loader(user_id, at, source, agent_id, metadata)
        loader.of_records = True
        snapshot = Snapshot.of(key, as_of, time)
        rows = (row_of(each, place) for each, place in _numbered(records, "record"))
        return loader.load(snapshot.facts(rows), progress)

    def load(
        self,
        files: Any,
        *,
        events: bool = False,
        key: str | None = None,
        as_of: TimeLike | int | None = None,
        time: str | None = None,
        date_order: str | None = None,
        user_id: str = DEFAULT_USER,
        at: TimeLike | None = None,
        source: str | None = None,
        agent_id: str | None = None,
        metadata: Fields | None = None,
        progress: Progress | None = None,
    ) -> Receipt:
        """Store the facts in a CSV, JSON or JSON Lines file or stream, or in a list of them.

        With `events` its rows are events, and with `key` they are records.
        """
        from graphmem.ingest.records import REQUIRED, TIMES, Snapshot, file_rows, items_of

        loader = self._loader(user_id, at, source, agent_id, metadata)
        files = files if isinstance(files, list | tuple) else [files]
        if key is None and (as_of is not None or time is not None):
            raise InputError("a time is for records; name their key with --key (key= in Python)")
        if key is None:
            kind: Any = TypedEvent if events else TypedFact
            rows = file_rows(files, REQUIRED[kind], TIMES, date_order)
            return loader.load(items_of(kind, rows), progress)
        if events:
            raise InputError("the rows are events, or records with a key, not both")
        loader.of_records = True
        snapshot = Snapshot.of(key, as_of, time)
        rows = file_rows(files, (snapshot.key, *snapshot.times), snapshot.times, date_order)
        return loader.load(snapshot.facts(rows), progress)

    def declare(
        self, predicate: str, cardinality: Cardinality, *, user_id: str = DEFAULT_USER
    ) -> None:
        """Set a predicate's cardinality, for the facts that are stored and those to come."""
        if cardinality not in get_args(Cardinality):
            choices = ", ".join(get_args(Cardinality))
            raise InputError(f"cardinality is {cardinality!r}; use one of {choices}")
        name = snake_case(arguments.identifier(predicate, "predicate"))
        declared = {arguments.identifier(name, "predicate"): cardinality}
        loader = self._loader(user_id, None)
        self.store.transact(user_id, lambda tx: loader.declare(tx, declared, news=True))

    def _loader(
        self,
        user_id: str,
        at: TimeLike | None,
        source: str | None = None,
        agent_id: str | None = None,
        metadata: Fields | None = None,
    ) -> Loader:
        now = datetime.now(UTC)
        if source is not None and len(arguments.identifier(source, "source")) > LONGEST_LABEL:
            raise InputError(f"source is longer than {LONGEST_LABEL} characters")
        call = Call(
            said_at=now if at is None else parse_period(at, name="at").start,
            recorded_at=now,
            source=source or "",
            agent_id=None if agent_id is None else arguments.identifier(agent_id, "agent_id"),
            metadata=_metadata(metadata),
        )
        return Loader(self.store, self.ontology, arguments.identifier(user_id, "user_id"), call)


def _items(kind: type[Item], given: Any, noun: str) -> Iterator[Item]:
    return (checked(kind, each, place) for each, place in _numbered(given, noun))


def _numbered(given: Any, noun: str) -> Iterator[tuple[Any, str]]:
    if isinstance(given, Mapping | BaseModel):
        given = [given]
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"{noun}s must be a list of dicts, not {type(given).__name__}")
    return ((each, f"{noun} {number}") for number, each in enumerate(given, 1))


def _metadata(metadata: Fields | None) -> dict[str, Any]:
    try:
        plain = json.loads(json.dumps(dict(metadata or {}), allow_nan=False, sort_keys=True))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"metadata must be a dict that JSON can hold: {error}") from None
    return dict(plain)
