"""`Memory` for asyncio. Each method is Memory's own, run on a worker thread."""

import asyncio
import functools
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from graphmem.memory import Memory

P = ParamSpec("P")
T = TypeVar("T")


def _threaded(
    method: Callable[Concatenate[Memory, P], T],
) -> "Callable[Concatenate[AsyncMemory, P], Coroutine[Any, Any, T]]":
    @functools.wraps(method)
    async def call(self: "AsyncMemory", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.to_thread(method, self.memory, *args, **kwargs)

    return call


class AsyncMemory:
    """Takes Memory's arguments, or an open Memory. `.memory` is for the modules that need one."""

    def __init__(self, db: Any = None, **options: Any) -> None:
        self.memory = db if isinstance(db, Memory) else Memory(db, **options)

    add = _threaded(Memory.add)
    ingest = _threaded(Memory.ingest)
    add_facts = _threaded(Memory.add_facts)
    add_events = _threaded(Memory.add_events)
    add_records = _threaded(Memory.add_records)
    load = _threaded(Memory.load)
    ask = _threaded(Memory.ask)
    recall = _threaded(Memory.recall)
    follow = _threaded(Memory.follow)
    query = _threaded(Memory.query)
    paths = _threaded(Memory.paths)
    changes = _threaded(Memory.changes)
    users = _threaded(Memory.users)
    sessions = _threaded(Memory.sessions)
    messages = _threaded(Memory.messages)
    get = _threaded(Memory.get)
    facts = _threaded(Memory.facts)
    history = _threaded(Memory.history)
    events = _threaded(Memory.events)
    entities = _threaded(Memory.entities)
    timeline = _threaded(Memory.timeline)
    graph = _threaded(Memory.graph)
    cypher = _threaded(Memory.cypher)
    to_networkx = _threaded(Memory.to_networkx)
    reflect = _threaded(Memory.reflect)
    forget = _threaded(Memory.forget)
    merge = _threaded(Memory.merge)
    split = _threaded(Memory.split)
    predicates = _threaded(Memory.predicates)
    declare = _threaded(Memory.declare)
    merge_predicates = _threaded(Memory.merge_predicates)
    split_predicates = _threaded(Memory.split_predicates)
    retract = _threaded(Memory.retract)
    correct = _threaded(Memory.correct)
    undo = _threaded(Memory.undo)
    rebuild = _threaded(Memory.rebuild)
    export = _threaded(Memory.export)
    import_ = _threaded(Memory.import_)
    backup = _threaded(Memory.backup)
    restore = _threaded(Memory.restore)
    doctor = _threaded(Memory.doctor)
    close = _threaded(Memory.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
