"""ChatGPT's data export: each conversation is a tree of edits, of which one branch is live."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest import limits
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import (
    DEAD_BRANCH,
    UNREADABLE,
    Conversation,
    Format,
    branch,
    dated,
    optional_list,
    optional_object,
)
from graphmem.ingest.stamps import parse_stamp
from graphmem.ingest.turns import TOOL, Turn, clean, is_set, role_named, spoken, text_of

WITHHELD = "marked do not remember"
EMPTY = "conversation with no messages"
HIDDEN = "hidden or reasoning"

_DIALOGUE = ("text", "multimodal_text")
_CITATION = re.compile(r" ?(?:\ue200(?:file)?cite[^\ue200\ue201]*\ue201|【\d[^【】†]*†[^【】]*】)")
_ENTITY = re.compile(r'\ue200entity\ue202\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')


def _recognises(document: Document) -> bool:
    return any(_is_conversation(optional_object(record)) for record, _ in _entries(document, 200))


def _is_conversation(fields: dict[str, Any]) -> bool:
    is_dated = {"currentnode", "createtime", "title"} & fields.keys()
    return bool(is_dated) and isinstance(fields.get("mapping"), dict)


def _entries(document: Document, most: int | None = None) -> Iterator[tuple[Any, str]]:
    return islice(document.records() if document.is_json else (), most)


def _read(document: Document) -> Iterator[Conversation]:
    """Nobody can mend an export, so what is odd in it is counted, and the rest is read."""
    found = False
    for record, place in _entries(document):
        fields = optional_object(record)
        if not isinstance(fields.get("mapping"), Mapping):
            yield Conversation([Turn(place, skip=EMPTY)])
            continue
        found = True
        start = _time(fields.get("createtime")) or _time(fields.get("updatetime"))
        session = _key(fields.get("conversationid") or fields.get("id"))
        yield Conversation(dated(_turns(fields, place), start), session)
    if not found:
        raise InputError(f'{document.name}: a ChatGPT conversation needs a "mapping" of messages')


def _key(value: object) -> str | None:
    return clean(str(value))[: limits.LABEL_CHARACTERS] if isinstance(value, str | int) else None


def _time(value: object) -> object:
    with suppress(InputError):
        return parse_stamp(value, place="") and value
    return None


def _turns(conversation: dict[str, Any], place: str) -> Iterator[Turn]:
    nodes = {key: optional_object(node) for key, node in conversation["mapping"].items()}
    messages = {key: optional_object(node.get("message")) for key, node in nodes.items()}
    parents = _parents(nodes)
    leaf = _key(conversation.get("currentnode"))
    live = branch(leaf if leaf in nodes else _newest_leaf(parents, messages), parents)
    if not any(map(messages.get, live)):
        live = branch(_newest_leaf(parents, messages), parents)
    for number, key in enumerate(filter(messages.get, live), 1):
        try:
            withheld = is_set(conversation.get("isdonotremember"))
            yield (
                Turn(place, skip=WITHHELD)
                if withheld
                else _turn(messages[key], f"{place}, message {number}")
            )
        except InputError:
            yield Turn(place, skip=UNREADABLE)
    for key in nodes.keys() - live:
        if messages[key]:
            yield Turn(place, skip=DEAD_BRANCH)


def _parents(nodes: dict[str, dict[str, Any]]) -> dict[str, str | None]:
    """Where a link is missing or broken, a list of children tells it, or else the order."""
    listed = {
        _key(c): key for key, node in nodes.items() for c in optional_list(node.get("children"))
    }
    stated = {key: _key(node.get("parent", "")) for key, node in nodes.items()}
    parents = {
        key: parent if parent in nodes else listed.get(key) for key, parent in stated.items()
    }
    for before, key in pairwise(nodes):
        if parents[key] is None and stated[key] is not None and key not in branch(before, parents):
            parents[key] = before
    return parents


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
    if role is None:
        return Turn(place, skip=UNREADABLE)
    if role == "tool" or message.get("recipient") not in (None, "", "all"):
        return Turn(place, skip=TOOL)
    if is_set(hidden) or content.get("contenttype", "text") not in _DIALOGUE:
        return Turn(place, skip=HIDDEN)
    said = content.get("parts") or content.get("text") if content else message.get("content")
    parts = [part for part in optional_list(said) if not isinstance(part, int | float)]
    text = text_of(parts or said or None, place)
    text = _ENTITY.sub(r"\1", _CITATION.sub("", text))
    return spoken(place, text, role=role, stamp=_time(message.get("createtime")))


FORMAT = Format(("chatgpt",), _recognises, _read)
