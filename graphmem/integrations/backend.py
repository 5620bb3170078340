"""What the adapters share: one interface to a memory here or behind a service, and its tools."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from graphmem.agent import AsyncMemory, Tools
from graphmem.client import AsyncClient, Client
from graphmem.errors import InputError
from graphmem.memory import Memory
from graphmem.routes import Blocking, Route, Routes

AnyMemory = Memory | AsyncMemory | Client | AsyncClient
# An id, or a function that finds it for each call. None is the memory's or the key's default.
User = str | Callable[[Any], str] | None


class _Local(Routes, Blocking):
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def _call(self, route: Route[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        return route.function(self._memory, *args, **kwargs)


def connect(memory: AnyMemory) -> _Local | Client:
    match memory:
        case Memory():
            return _Local(memory)
        case AsyncMemory():
            return _Local(memory.memory)
        case Client():
            return memory
        case AsyncClient():
            return memory.blocking
    raise InputError(f"an adapter takes a Memory or a Client, not {type(memory).__name__}")


def whose(user: User, context: object = None) -> dict[str, Any]:
    """As keyword arguments. A function that finds no user must not reach the default one."""
    if user is None:
        return {}
    user_id = user(context) if callable(user) else user
    if not isinstance(user_id, str) or not user_id:
        raise InputError(f"user_id must be text that is not empty, not {user_id!r}")
    return {"user_id": user_id}


class BoundTool(NamedTuple):
    name: str
    description: str
    parameters: dict[str, Any]
    run: Callable[[Any, Any], dict[str, Any]]  # of the framework's context and the arguments


def bound_tools(memory: AnyMemory, user: User, session_id: str) -> Iterator[BoundTool]:
    backend = connect(memory)
    for tool in (schema["function"] for schema in Tools.schemas()):

        def run(context: Any, arguments: Any, name: str = tool["name"]) -> dict[str, Any]:
            return backend.call_tool(name, arguments, session_id=session_id, **whose(user, context))

        yield BoundTool(tool["name"], tool["description"], tool["parameters"], run)
