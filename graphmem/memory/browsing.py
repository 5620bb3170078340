"""Listing and drawing what is stored."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from graphmem import arguments
from graphmem.errors import InputError
from graphmem.memory.core import DEFAULT_USER, Core
from graphmem.model.graph import Entity, Event, Fact
from graphmem.model.results import History
from graphmem.model.time import TimeLike
from graphmem.query import lookup, network

if TYPE_CHECKING:
    import networkx

    from graphmem.viz import Graph, Timeline


class Browsing(Core):
    def facts(
        self,
        *,
        user_id: str = DEFAULT_USER,
        subject: str | None = None,
        predicate: str | None = None,
        as_of: TimeLike | None = None,
        known_at: TimeLike | None = None,
        everything: bool = False,
    ) -> list[Fact]:
        """What is true now, or was at `as_of`, going by what had been said by `known_at`.

        `everything` lists all intervals instead, with plans, denials and corrected claims.
        """
        if everything and as_of is not None:
            raise InputError("give as_of= or everything=True, not both")
        said_by = arguments.when(known_at, "known_at")
        true_at = arguments.when(as_of, "as_of") or said_by or datetime.now(UTC)
        return lookup.facts(
            self._reader(user_id),
            self.ontology,
            subject=subject,
            predicate=predicate,
            as_of=None if everything else true_at,
            known_at=said_by,
        )

    def history(
        self,
        subject: str,
        predicate: str,
        *,
        user_id: str = DEFAULT_USER,
        known_at: TimeLike | None = None,
    ) -> History:
        """Each interval of one subject's predicate, and the transitions between them."""
        return lookup.history(
            self._reader(user_id),
            self.ontology,
            subject,
            arguments.identifier(predicate, "predicate"),
            known_at=arguments.when(known_at, "known_at"),
        )

    def events(
        self,
        *,
        user_id: str = DEFAULT_USER,
        entity: str | None = None,
        since: TimeLike | None = None,
        until: TimeLike | None = None,
    ) -> list[Event]:
        """Events in time order, whatever their status."""
        first, last = arguments.when(since, "since"), arguments.when(until, "until")
        reader = self._reader(user_id)
        return lookup.events(reader, self.ontology, entity=entity, since=first, until=last)

    def entities(self, *, user_id: str = DEFAULT_USER) -> list[Entity]:
        return sorted(self._reader(user_id).scan(Entity), key=lambda e: (e.name.casefold(), e.id))

    def timeline(
        self,
        *,
        user_id: str = DEFAULT_USER,
        entity: str | None = None,
        since: TimeLike | None = None,
        until: TimeLike | None = None,
    ) -> "Timeline":
        """Intervals, transitions and events. It draws itself, and has `rows` for a data frame."""
        from graphmem.viz.timeline import read_timeline

        first, last = arguments.when(since, "since"), arguments.when(until, "until")
        reader = self._reader(user_id)
        return read_timeline(reader, self.ontology, entity=entity, since=first, until=last)

    def graph(self, *, user_id: str = DEFAULT_USER, as_of: TimeLike | None = None) -> "Graph":
        """The entities, and the facts between them now or at `as_of`. It draws itself."""
        from graphmem.viz import Graph

        when = arguments.when(as_of, "as_of") or datetime.now(UTC)
        facts = self.facts(user_id=user_id, as_of=when)
        return Graph(facts=facts, as_of=when, predicates=self.ontology.predicates)

    def cypher(
        self, query: str, params: Mapping[str, Any] | None = None, *, user_id: str = DEFAULT_USER
    ) -> list[dict[str, Any]]:
        """Run one read-only statement, with `$user_id` bound."""
        if not isinstance(params, Mapping | None):
            raise InputError(f"params must map names to values, not {params!r}")
        return self._reader(user_id).query(arguments.identifier(query, "query"), params or {})

    def to_networkx(
        self, *, user_id: str = DEFAULT_USER, as_of: TimeLike | None = None, messages: bool = False
    ) -> "networkx.MultiDiGraph[str]":
        """Entities and events with their edges; with `as_of`, just the facts true then."""
        when = arguments.when(as_of, "as_of")
        return network.to_networkx(self._reader(user_id), as_of=when, messages=messages)
