"""Listing and drawing what is stored."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from graphmem import arguments
from graphmem.errors import InputError
from graphmem.memory.core import DEFAULT_USER, Core
from graphmem.model.graph import Entity, Event, Fact
from graphmem.model.message import EVERY, Message, in_session
from graphmem.model.predicates import PredicateUse
from graphmem.model.results import History
from graphmem.model.sessions import Session
from graphmem.model.time import TimeLike
from graphmem.query import lookup, network
from graphmem.query.filters import Filter, Filters
from graphmem.query.view import narrowed
from graphmem.store.interface import Reader

if TYPE_CHECKING:
    import networkx

    from graphmem.viz import Graph, Timeline

_MOST = 10**9


class Browsing(Core):
    def users(self, *, limit: int | None = None, offset: int = 0) -> list[str]:
        """The ids of the users that hold anything, in order."""
        return self._users(None)[page(limit, offset)]

    def sessions(
        self,
        *,
        user_id: str = DEFAULT_USER,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Session]:
        """Sessions, in the order in which they began."""
        wanted = page(limit, offset)
        return lookup.sessions(self._view(user_id, filters, known_at))[wanted]

    def messages(
        self,
        *,
        user_id: str = DEFAULT_USER,
        session_id: str | None = None,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Message]:
        """Messages in time order, with those that word typed facts and events."""
        wanted, tag = page(limit, offset), EVERY
        if session_id is not None:
            tag = in_session(arguments.identifier(session_id, "session_id"))
        return self._view(user_id, filters, known_at).range(Message, tag, limit=wanted.stop)[wanted]

    def get(
        self, id: str, *, user_id: str = DEFAULT_USER
    ) -> Message | Fact | Event | Entity | None:
        """The message, fact, event or entity that has this id, if any has."""
        reader, ids = self._reader(user_id), [arguments.identifier(id, "id")]
        message, entity = reader.get(Message, ids).get(id), reader.get(Entity, ids).get(id)
        return message or entity or lookup.the_claim(reader, id)

    def facts(
        self,
        *,
        user_id: str = DEFAULT_USER,
        subject: str | None = None,
        predicate: str | None = None,
        as_of: TimeLike | None = None,
        everything: bool = False,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Fact]:
        """What is true now, or was at `as_of`, going by what had been said by `known_at`.

        `everything` lists all intervals instead, with plans, denials and corrected claims.
        """
        if everything and as_of is not None:
            raise InputError("give as_of= or everything=True, not both")
        said_by = Filter.of(None, known_at).known_at
        true_at = arguments.when(as_of, "as_of") or said_by or datetime.now(UTC)
        return lookup.facts(
            self._view(user_id, filters, known_at),
            self.ontology,
            subject=subject,
            predicate=predicate,
            as_of=None if everything else true_at,
        )[page(limit, offset)]

    def history(
        self,
        subject: str,
        predicate: str,
        *,
        user_id: str = DEFAULT_USER,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
    ) -> History:
        """Each interval of one subject's predicate, and the transitions between them."""
        reader, name = (
            self._view(user_id, filters, known_at),
            arguments.identifier(predicate, "predicate"),
        )
        return lookup.history(reader, self.ontology, subject, name)

    def events(
        self,
        *,
        user_id: str = DEFAULT_USER,
        entity: str | None = None,
        since: TimeLike | None = None,
        until: TimeLike | None = None,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Event]:
        """Events in time order, whatever their status."""
        first, last = arguments.when(since, "since"), arguments.when(until, "until")
        reader, wanted = self._view(user_id, filters, known_at), page(limit, offset)
        return lookup.events(reader, self.ontology, entity=entity, since=first, until=last)[wanted]

    def entities(
        self,
        *,
        user_id: str = DEFAULT_USER,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Entity]:
        """People, places, things and values, by name."""
        found = self._view(user_id, filters, known_at).scan(Entity)
        return sorted(found, key=lambda e: (e.name.casefold(), e.id))[page(limit, offset)]

    def predicates(
        self,
        *,
        user_id: str = DEFAULT_USER,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[PredicateUse]:
        """The predicates in use, by name."""
        found = self._view(user_id, filters, known_at).scan(PredicateUse)
        return sorted(found, key=lambda use: use.name)[page(limit, offset)]

    def timeline(
        self,
        *,
        user_id: str = DEFAULT_USER,
        entity: str | None = None,
        since: TimeLike | None = None,
        until: TimeLike | None = None,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
    ) -> "Timeline":
        """Intervals, transitions and events. It draws itself, and has `rows` for a data frame."""
        from graphmem.viz.timeline import read_timeline

        first, last = arguments.when(since, "since"), arguments.when(until, "until")
        reader = self._view(user_id, filters, known_at)
        return read_timeline(reader, self.ontology, entity=entity, since=first, until=last)

    def graph(
        self,
        *,
        user_id: str = DEFAULT_USER,
        as_of: TimeLike | None = None,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
    ) -> "Graph":
        """The entities, and the facts between them now or at `as_of`. It draws itself."""
        from graphmem.viz import Graph

        when = (
            arguments.when(as_of, "as_of")
            or Filter.of(None, known_at).known_at
            or datetime.now(UTC)
        )
        facts = self.facts(user_id=user_id, as_of=when, known_at=known_at, filters=filters)
        return Graph(facts=facts, as_of=when, predicates=self.ontology.predicates)

    def cypher(
        self, query: str, params: Mapping[str, Any] | None = None, *, user_id: str = DEFAULT_USER
    ) -> list[dict[str, Any]]:
        """Run one read-only statement, with `$user_id` bound, and within hard limits."""
        if not isinstance(params, Mapping | None):
            raise InputError(f"params must map names to values, not {params!r}")
        self._reader(user_id)  # checks the id, and extracts what is pending
        return self.store.cypher(user_id, arguments.identifier(query, "query"), params or {})

    def to_networkx(
        self, *, user_id: str = DEFAULT_USER, as_of: TimeLike | None = None, messages: bool = False
    ) -> "networkx.MultiDiGraph[str]":
        """Entities and events with their edges; with `as_of`, just the facts true then."""
        when = arguments.when(as_of, "as_of")
        return network.to_networkx(self._reader(user_id), as_of=when, messages=messages)

    def _view(self, user_id: str, filters: Filters | None, known_at: TimeLike | None) -> Reader:
        return narrowed(self._reader(user_id), self.ontology, Filter.of(filters, known_at))


def page(limit: int | None, offset: int) -> slice:
    start = arguments.whole_number(offset, "offset", 0, _MOST)
    return slice(
        start, None if limit is None else start + arguments.whole_number(limit, "limit", 0, _MOST)
    )
