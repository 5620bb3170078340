"""Keeping a framework's items. An item's text is also a message, so the graph learns from it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from graphmem.memory import DEFAULT_USER, Memory
from graphmem.model.items import Item, under
from graphmem.model.message import Message, Passage, Role, in_session
from graphmem.model.record import content_id, from_message
from graphmem.model.time import TICK
from graphmem.store.interface import Reader


class NewItem(BaseModel):
    model_config = ConfigDict(extra="forbid")

    key: str
    value: dict[str, Any]
    text: str = ""  # what it says
    role: Role = "user"


def put_items(
    memory: Memory,
    namespace: Annotated[Sequence[str], Field(max_length=32)],
    items: Sequence[NewItem],
    *,
    user_id: str = DEFAULT_USER,
    session_id: str | None = None,
    agent_id: str | None = None,
) -> None:
    """Add or replace items. With `session_id`, they are the next turns of that conversation."""
    reader, now = memory.store.reader(user_id), datetime.now(UTC)
    records = []
    for number, new in enumerate(items):
        item_id, at = content_id(*namespace, new.key), now + number * TICK
        old = reader.get(Item, [item_id]).get(item_id)
        said, follows = list(old.message_ids if old else ()), []
        if new.text.strip() and not (old and said and old.value == new.value):
            said += memory.add(
                {"role": new.role, "content": new.text},
                user_id=user_id,
                at=at,
                session_id=session_id or f"item-{item_id}",
                agent_id=agent_id,
            ).message_ids
        elif session_id:
            follows = reader.range(Message, in_session(session_id), limit=1, reverse=True)
        records.append(
            Item(
                id=item_id,
                namespace=tuple(namespace),
                key=new.key,
                value=new.value,
                created_at=old.created_at if old else at,
                updated_at=at,
                message_ids=tuple(said),
                follows=tuple(message.id for message in follows),
            )
        )
    memory.store.transact(user_id, lambda tx: tx.put(records))


def find_items(
    memory: Memory,
    namespace: Sequence[str],
    *,
    user_id: str = DEFAULT_USER,
    key: str | None = None,
    query: str | None = None,
    limit: Annotated[int | None, Field(ge=0, le=10**9)] = None,
) -> list[Item]:
    """The item with a key, or all under a namespace: newest first, or nearest to `query` first."""
    reader = memory.store.reader(user_id)
    if key is not None:
        return list(reader.get(Item, [content_id(*namespace, key)]).values())
    items = reader.range(Item, under(namespace), limit=None if query else limit, reverse=True)
    return _ranked(items, query, memory, reader)[:limit] if query else items


def forget_items(
    memory: Memory, namespace: Sequence[str], keys: Sequence[str], *, user_id: str = DEFAULT_USER
) -> None:
    """Erase items, with all that was learnt from them."""
    ids = [content_id(*namespace, key) for key in keys]
    reader = memory.store.reader(user_id)
    for item in reader.get(Item, ids).values():
        for message_id in item.message_ids:
            memory.forget(user_id=user_id, message_id=message_id)
    if left := reader.get(Item, ids):
        memory.store.transact(user_id, lambda tx: tx.delete(Item, left), erase=True)


def _ranked(items: list[Item], query: str, memory: Memory, reader: Reader) -> list[Item]:
    """By the cosine of each one's nearest passage. Those with no text come last."""
    passages = reader.find(
        Passage, [from_message(i.message_ids[-1]) for i in items if i.message_ids]
    )
    vectors, asked = reader.vectors(p.id for p in passages), memory.embedder.embed([query])[0]
    cosines = sorted(
        (float(vectors[p.id] @ asked), p.message_id) for p in passages if p.id in vectors
    )
    best: dict[tuple[str, ...], float] = {(message_id,): cosine for cosine, message_id in cosines}
    scored = [item.model_copy(update={"score": best.get(item.message_ids[-1:])}) for item in items]
    return sorted(scored, key=lambda item: 1 if item.score is None else -item.score)
