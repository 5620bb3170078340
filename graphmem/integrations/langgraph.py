"""A store and tools for LangGraph."""

import asyncio
from collections.abc import Iterable, Iterator
from typing import Any

from langchain_core.runnables import ensure_config
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
)
from langgraph.store.memory import InMemoryStore

from graphmem.agent.items import NewItem
from graphmem.integrations.backend import AnyMemory, BoundTool, User, bound_tools, connect, whose
from graphmem.model import items
from graphmem.model.message import DEFAULT_SESSION

_FIELDS = {"namespace", "key", "value", "created_at", "updated_at"}


class GraphmemStore(BaseStore):
    """The text in a value is remembered as the user's, unless it is put with `index=False`.

    `user_id` may be a function of the namespace.
    """

    def __init__(self, memory: AnyMemory, *, user_id: User = None) -> None:
        self._backend, self._user = connect(memory), user_id

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: Op) -> Result:
        match op:
            case GetOp():
                found = self._find(op.namespace, key=op.key)
                return Item(**found[0].model_dump(include=_FIELDS)) if found else None
            case SearchOp():
                return self._search(op)
            case ListNamespacesOp():
                prefix = next(
                    (c.path for c in op.match_conditions or () if c.match_type == "prefix"), ()
                )
                fixed = prefix[: prefix.index("*")] if "*" in prefix else prefix
                return _copied(self._find(fixed)).batch([op])[0]
        self._put(op)
        return None

    def _put(self, op: PutOp) -> None:
        user = whose(self._user, op.namespace)
        if op.value is None:
            return self._backend.forget_items(op.namespace, [op.key], **user)
        value = dict(op.value)
        texts = (
            _texts(value)
            if op.index is None
            else (text for path in op.index or () for text in get_text_at_path(value, path))
        )
        item = NewItem(key=op.key, value=value, text="\n".join(texts))
        return self._backend.put_items(op.namespace, [item], **user)

    def _search(self, op: SearchOp) -> list[SearchItem]:
        end = op.offset + op.limit
        found = self._find(op.namespace_prefix, query=op.query, limit=None if op.filter else end)
        if op.filter:
            fitting = _copied(found).search((), filter=op.filter, limit=len(found))
            kept = {(item.namespace, item.key) for item in fitting}
            found = [item for item in found if (item.namespace, item.key) in kept]
        return [
            SearchItem(**i.model_dump(include={*_FIELDS, "score"})) for i in found[op.offset : end]
        ]

    def _find(self, namespace: tuple[str, ...], **options: Any) -> list[items.Item]:
        return self._backend.find_items(namespace, **options, **whose(self._user, namespace))


def _copied(found: list[items.Item]) -> InMemoryStore:
    """So that filters and patterns of namespaces mean just what they mean to LangGraph."""
    copy = InMemoryStore()
    copy.batch([PutOp(item.namespace, item.key, item.value) for item in found])
    return copy


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def memory_tools(
    memory: AnyMemory, *, user_id: User = None, session_id: str = DEFAULT_SESSION
) -> list[BaseTool]:
    """`user_id` may be a function of the run's config."""
    return [_tool(tool) for tool in bound_tools(memory, user_id, session_id)]


def _tool(tool: BoundTool) -> BaseTool:
    return StructuredTool(
        name=tool.name,
        description=tool.description,
        args_schema=tool.parameters,
        func=lambda **arguments: tool.run(ensure_config(), arguments),
    )
