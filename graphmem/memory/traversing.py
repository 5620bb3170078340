"""Querying the graph with no English: a path, a plan, a connection, or what changed."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from graphmem import arguments
from graphmem.errors import InputError
from graphmem.memory.browsing import page
from graphmem.memory.core import DEFAULT_USER, Core
from graphmem.model.graph import Entity, Fact
from graphmem.model.query import MOST_HOPS, Query, Time
from graphmem.model.results import Answer, Change
from graphmem.model.time import Period, TimeLike, parse_period
from graphmem.query import lookup
from graphmem.query.algebra.changes import changes_within
from graphmem.query.algebra.paths import paths_between
from graphmem.query.algebra.running import run
from graphmem.query.algebra.windows import DAWN, DOOM, Window
from graphmem.query.filters import Filters
from graphmem.query.inquiry import Inquiry

MOST_PATHS = 1_000


class Traversing(Core):
    def follow(
        self,
        start: str,
        path: str | Sequence[str],
        *,
        user_id: str = DEFAULT_USER,
        as_of: TimeLike | None = None,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
    ) -> Answer:
        """Where predicates that held together lead from an entity. "^owner" goes backwards."""
        plan = {"select": {"start": arguments.identifier(start, "start"), "path": path}}
        return self.query(plan, user_id=user_id, as_of=as_of, known_at=known_at, filters=filters)

    def query(
        self,
        plan: Query | Mapping[str, Any] | str,
        *,
        user_id: str = DEFAULT_USER,
        as_of: TimeLike | None = None,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        now: TimeLike | None = None,
    ) -> Answer:
        """Run a `Query`, or its JSON. `as_of` is the time of each selection that names none."""
        query = _checked(plan)
        if as_of is not None:
            parse_period(as_of, name="as_of")
            # A history, or a count of times, as of a day is all of it up to that day.
            is_a_state = query.op in ("value", "check", "sum", "paths") or (
                query.op in ("count", "compare") and query.by == "default"
            )
            timed = []
            for select in query.select:
                is_at = is_a_state and not select.events
                time = Time(relation="at" if is_at else "until", date=str(as_of))
                timed.append(select.model_copy(update={"time": select.time or time}))
            query = query.model_copy(update={"select": tuple(timed)})
        return run(query, self._inquiry(user_id, now, known_at, filters))

    def paths(
        self,
        start: str,
        end: str,
        *,
        user_id: str = DEFAULT_USER,
        as_of: TimeLike | None = None,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        max_hops: int = 4,
        limit: int = 20,
    ) -> list[list[Fact]]:
        """Chains of facts from one entity to another, shortest first, that held at one time."""
        hops = arguments.whole_number(max_hops, "max_hops", 1, MOST_HOPS)
        most = arguments.whole_number(limit, "limit", 1, MOST_PATHS)
        inquiry = self._inquiry(user_id, None, known_at, filters)
        period = _period(as_of, "as_of")
        window = Window.as_of(period) if period else Window.at(inquiry.scope.now)
        one, other = _entity(start, inquiry), _entity(end, inquiry)
        if one is None or other is None:
            return []
        return paths_between(one, other, window, inquiry, max_hops=hops, limit=most)

    def changes(
        self,
        *,
        user_id: str = DEFAULT_USER,
        since: TimeLike | None = None,
        until: TimeLike | None = None,
        entity: str | None = None,
        as_of: TimeLike | None = None,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> list[Change]:
        """What began, ended or changed from the start of `since` to the end of `until`.

        `as_of` leaves out what came later, as `until` does.
        """
        first = _period(since, "since")
        lasts = [p for p in (_period(until, "until"), _period(as_of, "as_of")) if p]
        end = min((period.end for period in lasts), default=DOOM)
        if first and end <= first.start:
            raise InputError(f"since is {since}, which is after {until or as_of}")
        is_local = all(period.precision != "moment" for period in (first, *lasts) if period)
        inquiry = self._inquiry(user_id, None, known_at, filters)
        about = None if entity is None else _entity(entity, inquiry)
        if entity is not None and about is None:
            return []
        window = Window(first.start if first else DAWN, end, is_local)
        return changes_within(window, about, inquiry)[page(limit, offset)]

    def _inquiry(
        self, user_id: str, now: TimeLike | None, known_at: TimeLike | None, filters: Filters | None
    ) -> Inquiry:
        return Inquiry(
            self._scope(user_id, now).as_known_at(known_at, is_now=now is None, filters=filters)
        )


def _checked(plan: object) -> Query:
    try:
        return (
            Query.model_validate_json(plan) if isinstance(plan, str) else Query.model_validate(plan)
        )
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        cause = problem["msg"].removeprefix("Value error, ")
        raise InputError(f"the plan{f', at {place}' * bool(place)}: {cause}") from None


def _period(value: TimeLike | None, name: str) -> Period | None:
    return None if value is None else parse_period(value, name=name)


def _entity(name: str, inquiry: Inquiry) -> Entity | None:
    return lookup.the_entity(inquiry.scope.reader, inquiry.scope.ontology, name)
