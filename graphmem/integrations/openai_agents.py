"""A session and tools for the OpenAI Agents SDK."""

import json
from asyncio import to_thread
from typing import Any, cast
from uuid import uuid4

from agents import FunctionTool, SessionSettings, TResponseInputItem
from agents.memory import SessionABC

from graphmem.agent.items import NewItem
from graphmem.integrations.backend import AnyMemory, BoundTool, User, bound_tools, connect, whose
from graphmem.model.items import Item
from graphmem.model.message import DEFAULT_SESSION


class GraphmemSession(SessionABC):
    """It gives back every item as it came, and remembers what the user and the agent say."""

    def __init__(
        self,
        session_id: str,
        memory: AnyMemory,
        *,
        user_id: str | None = None,
        agent_id: str | None = None,
        session_settings: SessionSettings | None = None,
    ) -> None:
        self.session_id, self.session_settings = session_id, session_settings
        self._backend, self._user, self._agent_id = connect(memory), whose(user_id), agent_id
        self._namespace = ("openai.agents", session_id)  # no namespace of LangGraph has a dot

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        if limit is None and self.session_settings:
            limit = self.session_settings.limit
        return [cast(TResponseInputItem, item.value) for item in reversed(await self._last(limit))]

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        await to_thread(
            self._backend.put_items,
            self._namespace,
            [_new(dict(item)) for item in items],
            session_id=self.session_id,
            agent_id=self._agent_id,
            **self._user,
        )

    async def pop_item(self) -> TResponseInputItem | None:
        await self._forget(last := await self._last(1))
        return cast(TResponseInputItem, last[0].value) if last else None

    async def clear_session(self) -> None:
        await self._forget(await self._last(None))

    async def _last(self, limit: int | None) -> list[Item]:
        limit = None if limit is None else max(limit, 0)
        return await to_thread(self._backend.find_items, self._namespace, limit=limit, **self._user)

    async def _forget(self, items: list[Item]) -> None:
        keys = [item.key for item in items]
        await to_thread(self._backend.forget_items, self._namespace, keys, **self._user)


def _new(item: dict[str, Any]) -> NewItem:
    if item.get("role") not in ("user", "assistant"):
        return NewItem(key=uuid4().hex, value=item)
    text = item.get("content") or ""
    if not isinstance(text, str):
        text = "\n".join(part["text"] for part in text if part.get("text"))
    return NewItem(key=uuid4().hex, value=item, text=text, role=item["role"])


def memory_tools(
    memory: AnyMemory, *, user_id: User = None, session_id: str = DEFAULT_SESSION
) -> list[FunctionTool]:
    """`user_id` may be a function of the run's context."""
    return [_tool(tool) for tool in bound_tools(memory, user_id, session_id)]


def _tool(tool: BoundTool) -> FunctionTool:
    async def invoke(context: Any, arguments: str) -> str:
        return json.dumps(await to_thread(tool.run, context, arguments), ensure_ascii=False)

    return FunctionTool(
        tool.name, tool.description, tool.parameters, invoke, strict_json_schema=False
    )
