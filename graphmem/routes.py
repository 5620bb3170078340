"""The service's routes. The server and both clients are made from this one table.

A route's arguments and result are those of its function, so neither is written a second time.
"""

import inspect
from collections.abc import Awaitable, Callable
from functools import cached_property, partial, wraps
from typing import Any, Concatenate, Generic, Literal, ParamSpec, Self, TypeVar, overload

from pydantic import BaseModel, TypeAdapter

from graphmem.agent import Reflection, Tools, items
from graphmem.memory import DEFAULT_USER, Memory
from graphmem.model.message import DEFAULT_SESSION
from graphmem.model.results import Erasure
from graphmem.viz import Graph, Timeline

P = ParamSpec("P")
T = TypeVar("T")
WARNING_HEADER = "Graphmem-Warnings"  # a JSON list of texts
_IMPORTED_LATE = {"Reflection": Reflection, "Graph": Graph, "Timeline": Timeline}


class Problem(BaseModel):
    code: str
    message: str


class Failure(BaseModel):
    """The body of every response that is not a success."""

    error: Problem


class Caller:
    def _call(self, route: "Route[..., Any]", /, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError


class Blocking(Caller):
    """A caller whose methods return their results, where another's return awaitables."""


class Route(Generic[P, T]):
    """`POST /v1/{path}` on the server, and a method on a client."""

    def __init__(
        self,
        path: str,
        function: Callable[Concatenate[Memory, P], T],
        access: Literal["read", "write", "upload"],
    ) -> None:
        self.path, self.function, self.access = f"/v1/{path}", function, access

    def __set_name__(self, _: type, name: str) -> None:
        self.name = name

    @cached_property
    def signature(self) -> inspect.Signature:
        """Without the memory."""
        whole = inspect.signature(self.function, eval_str=True, locals=_IMPORTED_LATE)
        return whole.replace(parameters=list(whole.parameters.values())[1:])

    @cached_property
    def result(self) -> TypeAdapter[T]:
        return TypeAdapter(self.signature.return_annotation)

    @overload
    def __get__(self, caller: None, owner: type) -> Self: ...
    @overload
    def __get__(self, caller: Blocking, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(self, caller: Caller, owner: type) -> Callable[P, Awaitable[T]]: ...
    def __get__(self, caller: Caller | None, owner: type) -> Any:
        if caller is None:
            return self
        method = wraps(self.function)(partial(caller._call, self))
        method.__signature__ = self.signature  # type: ignore[attr-defined]
        return method


def forget_user(memory: Memory, user_id: str) -> Erasure:
    """Erase all that a user has."""
    return memory.forget(user_id=user_id)


def call_tool(
    memory: Memory,
    name: str,
    arguments: dict[str, Any] | str | None = None,
    *,
    user_id: str = DEFAULT_USER,
    session_id: str = DEFAULT_SESSION,
) -> dict[str, Any]:
    """Run a model's call of a memory tool. A mistake in it comes back as `{"error": text}`."""
    return Tools(memory, user_id=user_id, session_id=session_id).call(name, arguments)


class Routes(Caller):
    add = Route("messages", Memory.add, "write")
    add_facts = Route("facts", Memory.add_facts, "write")
    add_events = Route("events", Memory.add_events, "write")
    add_records = Route("records", Memory.add_records, "write")
    ingest = Route("messages/upload", Memory.ingest, "upload")
    load = Route("facts/upload", Memory.load, "upload")

    ask = Route("ask", Memory.ask, "read")
    recall = Route("recall", Memory.recall, "read")
    follow = Route("follow", Memory.follow, "read")
    query = Route("query", Memory.query, "read")
    paths = Route("paths", Memory.paths, "read")
    changes = Route("changes", Memory.changes, "read")

    users = Route("users/list", Memory.users, "read")
    sessions = Route("sessions/list", Memory.sessions, "read")
    messages = Route("messages/list", Memory.messages, "read")
    get = Route("get", Memory.get, "read")
    facts = Route("facts/list", Memory.facts, "read")
    events = Route("events/list", Memory.events, "read")
    entities = Route("entities/list", Memory.entities, "read")
    predicates = Route("predicates/list", Memory.predicates, "read")
    history = Route("history", Memory.history, "read")
    timeline = Route("timeline", Memory.timeline, "read")
    graph = Route("graph", Memory.graph, "read")

    merge = Route("entities/merge", Memory.merge, "write")
    split = Route("entities/split", Memory.split, "write")
    declare = Route("predicates/declare", Memory.declare, "write")
    merge_predicates = Route("predicates/merge", Memory.merge_predicates, "write")
    split_predicates = Route("predicates/split", Memory.split_predicates, "write")
    retract = Route("retract", Memory.retract, "write")
    correct = Route("correct", Memory.correct, "write")
    undo = Route("undo", Memory.undo, "write")

    forget = Route("forget", Memory.forget, "write")
    forget_user = Route("users/forget", forget_user, "write")
    reflect = Route("reflect", Memory.reflect, "write")
    rebuild = Route("rebuild", Memory.rebuild, "write")
    import_ = Route("import", Memory.import_, "upload")

    call_tool = Route("tools/call", call_tool, "read")  # the server checks each tool
    put_items = Route("items", items.put_items, "write")
    find_items = Route("items/list", items.find_items, "read")
    forget_items = Route("items/forget", items.forget_items, "write")


ROUTES = [route for route in vars(Routes).values() if isinstance(route, Route)]
EXPORT = Route("export", Memory.export, "read")  # its result is a file
EXPORT.name = "export"
