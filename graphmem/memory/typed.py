"""Storing facts and events that the caller already knows."""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel

from graphmem import arguments
from graphmem.errors import InputError
from graphmem.ingest.loading import Item, Loader, Progress, checked
from graphmem.ingest.typed import Call
from graphmem.memory.core import DEFAULT_USER, Core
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
    if isinstance(given, Mapping | BaseModel):
        given = [given]
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(f"{noun}s must be a list of dicts, not {type(given).__name__}")
    return (checked(kind, each, f"{noun} {number}") for number, each in enumerate(given, 1))


def _metadata(metadata: Fields | None) -> dict[str, Any]:
    try:
        plain = json.loads(json.dumps(dict(metadata or {}), allow_nan=False, sort_keys=True))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"metadata must be a dict that JSON can hold: {error}") from None
    return dict(plain)
