"""ChatGPT's data export: each conversation is a tree of edits, of which one branch is live."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import (
    DEAD_BRANCH,
    Conversation,
    Format,
    as_object,
    branch,
    dated,
    identifier,
    optional_object,
)
from graphmem.ingest.turns import TOOL, Turn, is_set, role_named, spoken, text_of

WITHHELD = "marked do not remember"
HIDDEN = "hidden or reasoning"

_DIALOGUE = ("text", "multimodal_text")
_CITATION = re.compile(r" ?(?:\ue200(?:file)?cite[^\ue200\ue201]*\ue201|【\d[^【】†]*†[^【】]*】)")
_ENTITY = re.compile(r'\ue200entity\ue202\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')


def _recognises(document: Document) -> bool:
    return any(
        isinstance(record.get("mapping"), dict) and {"currentnode", "createtime"} & record.keys()
        for record in document.samples
    )


def _read(document: Document) -> Iterator[Conversation]:
    for record, place in document.records():
        fields = as_object(record, place, "a conversation")
        session = identifier(fields.get("conversationid") or fields.get("id"), place)
        yield Conversation(dated(_turns(fields, place), fields.get("createtime")), session)


def _turns(conversation: dict[str, Any], place: str) -> Iterator[Turn]:
    mapping = conversation.get("mapping")
    if not isinstance(mapping, Mapping):
        raise InputError(f'{place}: a ChatGPT conversation needs a "mapping" of its messages')
    nodes = {key: as_object(node, place, "each node") for key, node in mapping.items()}
    messages = {key: optional_object(node.get("message")) for key, node in nodes.items()}
    parents = {key: identifier(node.get("parent"), place) for key, node in nodes.items()}
    leaf = identifier(conversation.get("currentnode"), place)
    live = branch(leaf if leaf in nodes else _newest_leaf(parents, messages), parents)
    for number, key in enumerate(filter(messages.get, live), 1):
        if is_set(conversation.get("isdonotremember")):
            yield Turn(place, skip=WITHHELD)
        else:
            yield _turn(messages[key], f"{place}, message {number}")
    for _ in filter(messages.get, nodes.keys() - live):
        yield Turn(place, skip=DEAD_BRANCH)


def _newest_leaf(parents: dict[str, str | None], messages: dict[str, dict[str, Any]]) -> str | None:
    def written(key: str) -> float:
        times = (messages[node].get("createtime") for node in branch(key, parents))
        return max((time for time in times if isinstance(time, int | float)), default=0)

    inner = set(parents.values())
    return max((key for key in reversed(parents) if key not in inner), key=written, default=None)


def _turn(message: dict[str, Any], place: str) -> Turn:
    role = role_named(optional_object(message.get("author")).get("role"))
    content = optional_object(message.get("content"))
    hidden = optional_object(message.get("metadata")).get("isvisuallyhiddenfromconversation")
    if role is None or role == "tool" or message.get("recipient") not in (None, "", "all"):
        return Turn(place, skip=TOOL)
    if is_set(hidden) or content.get("contenttype", "text") not in _DIALOGUE:
        return Turn(place, skip=HIDDEN)
    text = text_of(content.get("parts") or content.get("text"), place)
    text = _ENTITY.sub(r"\1", _CITATION.sub("", text))
    return spoken(place, text, role=role, stamp=message.get("createtime") or None)


FORMAT = Format(("chatgpt",), _recognises, _read)
