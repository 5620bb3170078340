"""Claude's data export, whose list of messages can mix the branches of an edit."""

import re
from collections.abc import Iterator
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import (
    DEAD_BRANCH,
    Conversation,
    Format,
    as_list,
    as_object,
    branch,
    dated,
    identifier,
    numbered,
)
from graphmem.ingest.turns import Turn, read_turn, text_of

_PLACEHOLDER = re.compile(r"(?:```\n)?This block is not supported on your [^\n]*(?:\n```)?\n?")


def _recognises(document: Document) -> bool:
    return any("chatmessages" in record for record in document.samples)


def _read(document: Document) -> Iterator[Conversation]:
    if not _recognises(document):
        raise InputError(f'{document.name}: a Claude conversation needs "chat_messages"')
    for record, place in document.records():
        fields = as_object(record, place, "a conversation")
        turns = dated(_turns(fields, place), fields.get("createdat"))
        yield Conversation(turns, identifier(fields.get("uuid"), place))


def _turns(conversation: dict[str, Any], place: str) -> Iterator[Turn]:
    turns: dict[str, Turn] = {}
    parents: dict[str, str | None] = {}
    last = None
    listed = as_list(conversation.get("chatmessages") or [], place, '"chat_messages"')
    for item, where in numbered(listed, place):
        message = as_object(item, where, "a message")
        key = identifier(message.get("uuid"), where) or where
        turns[key] = _turn(message, where)
        parents.setdefault(key, identifier(message.get("parentmessageuuid"), where) or last)
        last = key
    leaf = identifier(conversation.get("currentleafmessageuuid"), place)
    live = branch(leaf if leaf in turns else last, parents)
    yield from (turns[key] for key in live)
    yield from (Turn(place, skip=DEAD_BRANCH) for _ in turns.keys() - live)


def _turn(message: dict[str, Any], place: str) -> Turn:
    text = text_of(message.get("content"), place)
    text = text or _PLACEHOLDER.sub("", text_of(message.get("text"), place))
    return read_turn(message | {"content": text, "text": None}, place)


FORMAT = Format(("claude",), _recognises, _read)
