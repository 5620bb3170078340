"""Meta's download of Messenger and Instagram chats, and DiscordChatExporter's JSON."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import (
    MEDIA,
    NOTICE,
    Conversation,
    Format,
    as_list,
    as_object,
    identifier,
    numbered,
    optional_list,
    optional_object,
)
from graphmem.ingest.turns import Turn, is_set, read_turn, spoken, text_of
from graphmem.model.message import DEFAULT_SESSION
from graphmem.resources import data

_META_SPEECH = ("generic", "share", "text", "link", "media")
_META_NOTICE = "|".join(data("inputs")["messenger_notices"])
_DISCORD_SPEECH = ("default", "reply", "0", "19")


def _is_messenger(document: Document) -> bool:
    return any(
        "participants" in record
        and "sendername" in (fields := optional_object(message))
        and ("timestampms" in fields or "threadname" in record)
        for record in document.samples
        for message in islice(optional_list(record.get("messages")), 5)
    )


def _messenger(document: Document) -> Iterator[Conversation]:
    for record, place in document.records():
        chat = as_object(record, place, "a chat")
        listed = numbered(as_list(chat.get("messages"), place, '"messages"'), place)
        turns = [meta_turn(as_object(item, where, "a message"), where) for item, where in listed]
        if "threadname" not in chat:  # the newest comes first, except in encrypted chats
            turns.reverse()
        thread = str(chat.get("threadpath") or chat.get("threadname") or "").rpartition("/")[2]
        yield Conversation(turns, identifier(thread and f"messenger-{thread}", place))


def meta_turn(message: dict[str, Any], place: str) -> Turn:
    sender = str(message.get("sendername") or "Unknown sender")
    content = text_of(message.get("content") or message.get("text"), place)
    name, text = _repaired(sender), _repaired(content)
    if is_set(message.get("isunsent")) or not text:
        return Turn(place, skip=MEDIA)
    actor = "|".join(map(re.escape, ("You", name, name.split(" ")[0])))
    if (
        str(message.get("type", "text")).lower() not in _META_SPEECH
        or {"callduration", "users"} & message.keys()
        or re.fullmatch(_META_NOTICE.replace("NAME", f"(?:{actor})"), text.strip())
    ):
        return Turn(place, skip=NOTICE)
    stamp = message.get("timestampms", message.get("timestamp"))
    former = spoken(place, content, name=sender, session=DEFAULT_SESSION)
    return replace(spoken(place, text, name=name, stamp=stamp), former=former)


def _repaired(text: str) -> str:
    """Meta writes each byte of UTF-8 as a character of its own."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _is_discord(document: Document) -> bool:
    return any({"guild", "channel", "messages"} <= record.keys() for record in document.samples)


def _discord(document: Document) -> Iterator[Conversation]:
    for record, place in document.records():
        chat = as_object(record, place, "a channel")
        listed = numbered(as_list(chat.get("messages"), place, '"messages"'), place)
        channel = identifier(optional_object(chat.get("channel")).get("id"), place)
        yield Conversation(
            (_discord_turn(*item) for item in listed), channel and f"discord-{channel}"
        )


def _discord_turn(message: object, place: str) -> Turn:
    fields = optional_object(message)
    is_speech = str(fields.get("type", "default")).lower() in _DISCORD_SPEECH
    is_reply = is_set(optional_object(fields.get("author")).get("isbot")) and fields.get(
        "interaction"
    )
    if not (is_speech or is_reply):
        return Turn(place, skip=NOTICE)
    turn = read_turn(message, place)
    return replace(turn, former=replace(turn, session=turn.session or DEFAULT_SESSION))


MESSENGER = Format(("messenger", "instagram"), _is_messenger, _messenger)
DISCORD = Format(("discord",), _is_discord, _discord)
