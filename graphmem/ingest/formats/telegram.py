"""Telegram Desktop's result.json, of one chat or of a whole account."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta, timezone
from itertools import islice
from typing import Any

from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import (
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
from graphmem.ingest.stamps import needs_order, parse_stamp
from graphmem.ingest.turns import Turn, is_blank, plain_key, spoken, text_of

FORWARDED = "forwarded"

_CHAT_LISTS = ("chats", "leftchats")
_OWN_KEYS = {"fromid", "actorid", "dateunixtime", "textentities"}
_QUARTER_HOUR = timedelta(minutes=15)


def _recognises(document: Document) -> bool:
    return any(
        any("list" in optional_object(record.get(key)) for key in _CHAT_LISTS)
        or any(
            _OWN_KEYS & optional_object(message).keys()
            for message in islice(optional_list(record.get("messages")), 20)
        )
        for record in document.samples
    )


def _read(document: Document) -> Iterator[Conversation]:
    for record, place in document.records():
        fields = as_object(record, place, "an export")
        lists = [optional_object(fields[key]).get("list") for key in _CHAT_LISTS if key in fields]
        chats = (chat for listed in lists for chat in optional_list(listed))
        for number, item in enumerate(chats if lists else [record], 1):
            where = f"{place}, chat {number}" if lists else place
            chat = as_object(item, where, "a chat")
            chat_id = identifier(chat.get("id"), where)
            yield Conversation(_turns(chat, where), chat_id and f"telegram-{chat_id}")


def _turns(chat: dict[str, Any], place: str) -> Iterator[Turn]:
    listed = as_list(chat.get("messages"), place, '"messages"')
    names = _names(listed)
    bot = f"user{chat.get('id')}" if chat.get("type") == "bot_chat" else None
    for item, where in numbered(listed, place):
        message = as_object(item, where, "a message")
        if plain_key(str(message.get("type"))) in ("service", "unsupported"):
            yield Turn(where, skip=NOTICE)
        elif "forwardedfrom" in message or "viabot" in message:  # null for a deleted account
            yield Turn(where, skip=FORWARDED)
        else:
            sender = str(message.get("fromid") or message.get("from") or "unknown")
            yield spoken(
                where,
                _text(message.get("text"), where),
                role="assistant" if sender == bot else "user",
                name=names.get(sender, sender),
                stamp=_time(message, where),
            )


def _names(messages: Iterable[Any]) -> dict[str, str]:
    """The name of each sender's id. Namesakes after the first get their id added."""
    names: dict[str, str] = {}
    taken = set()
    for message in map(optional_object, messages):
        sender, name = str(message.get("fromid") or ""), message.get("from")
        if sender and isinstance(name, str) and name and sender not in names:
            names[sender] = f"{name} ({sender})" if name in taken else name
            taken.add(name)
    return names


def _text(text: object, place: str) -> str:
    pieces = text if isinstance(text, list) else [text]
    return "".join(text_of(optional_object(p).get("text", p), place) for p in pieces)


def _time(message: dict[str, Any], place: str) -> object:
    """The local time and the epoch time together give the offset."""
    local, epoch = message.get("date"), message.get("dateunixtime")
    if is_blank(local) or is_blank(epoch) or needs_order(local):
        return local if is_blank(epoch) else epoch
    wall, moment = parse_stamp(local, place=place), parse_stamp(epoch, place=place)
    if isinstance(wall, datetime) and isinstance(moment, datetime) and moment.tzinfo:
        offset = wall.replace(tzinfo=UTC) - moment
        if abs(offset) <= timedelta(hours=14) and not offset % _QUARTER_HOUR:
            return moment.astimezone(timezone(offset))
    return moment


FORMAT = Format(("telegram",), _recognises, _read)
