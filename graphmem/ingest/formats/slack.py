"""Slack's workspace export: a file for each channel and day, and tables of users and channels."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import (
    NOTICE,
    Conversation,
    Format,
    as_object,
    identifier,
    optional_list,
    optional_object,
)
from graphmem.ingest.stamps import parse_stamp, zone_named
from graphmem.ingest.turns import Turn, is_set, spoken, text_of

BOT = "bot"

Table = dict[str, dict[str, Any]]

_SPEECH = (None, "", "thread_broadcast", "reply_broadcast", "me_message", "file_share")
_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


def _recognises(document: Document) -> bool:
    return any(
        "ts" in record and record.get("type") == "message" and "role" not in record
        for record in document.samples
    )


def _read(document: Document) -> Iterator[Conversation]:
    users = _table(document, "id", "users.json", "org_users.json")
    channels = _table(document, "name", "channels.json", "groups.json", "mpims.json")
    folder = document.path.parent.name if document.neighbours else ""
    channel = channels.get(folder, {}).get("id") or folder  # the id outlives a renaming
    turns = [
        _turn(as_object(record, place, "a message"), place, users)
        for record, place in document.records()
    ]
    turns.sort(key=lambda turn: turn.stamp.timestamp() if isinstance(turn.stamp, datetime) else 0)
    yield Conversation(turns, identifier(f"slack-{channel}".rstrip("-"), document.name))


def _table(document: Document, key: str, *names: str) -> Table:
    root = document.path.parent.parent
    if (root, names) not in document.shared:
        files = filter(None, (document.neighbour(root / name) for name in names))
        rows = (optional_object(row) for file in files for row, _ in file.records())
        document.shared[root, names] = {str(row.get(key)): row for row in rows}
    table: Table = document.shared[root, names]
    return table


def _turn(message: dict[str, Any], place: str, users: Table) -> Turn:
    author = str(message.get("user") or "")
    user = users.get(author) or optional_object(message.get("userprofile"))
    subtype = message.get("subtype")
    is_bot = is_set(user.get("isbot")) or author == "USLACKBOT" or subtype == "bot_message"
    if is_bot or (message.get("botid") and not user):
        return Turn(place, skip=BOT)
    if subtype not in _SPEECH or not author:
        return Turn(place, skip=NOTICE)
    flat = _plain(text_of(message.get("text"), place), users)
    rich = "".join(_rich_text(message.get("blocks"), users)).strip()
    text = rich if len(rich) > len(flat) else flat
    stamp = _local_time(message.get("ts"), user, place)
    return spoken(place, text, name=_name(user) or author, stamp=stamp)


def _local_time(ts: object, user: dict[str, Any], place: str) -> object:
    moment = parse_stamp(ts, place=place)
    if isinstance(moment, datetime) and moment.tzinfo and user.get("tz"):
        with suppress(InputError):
            return moment.astimezone(zone_named(user["tz"]))
    return moment


def _name(user: dict[str, Any]) -> str:
    known = optional_object(user.get("profile")) | user
    return str(known.get("realname") or known.get("displayname") or known.get("name") or "")


def _mention(user_id: object, users: Table) -> str:
    return _name(users.get(str(user_id), {}))


def _plain(text: str, users: Table) -> str:
    def spelled(match: re.Match[str]) -> str:
        target, shown = match[1], match[2]
        if target[0] == "@":
            return _mention(target[1:], users) or shown or target
        if target[0] == "#":
            return f"#{shown}" if shown else target
        return shown or (f"@{target[1:]}" if target[0] == "!" else target)

    text = _MARKUP.sub(spelled, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _rich_text(elements: object, users: Table) -> Iterator[str]:
    for element in map(optional_object, optional_list(elements)):
        text = element.get("text")
        if "elements" in element:
            inner = "".join(_rich_text(element["elements"], users))
            yield inner if inner.endswith("\n") else f"{inner}\n"
        elif isinstance(text, dict):
            yield _plain(str(text.get("text", "")), users) + "\n"
        elif element.get("type") == "user":
            yield _mention(element.get("userid"), users)
        elif element.get("type") == "emoji":
            yield f":{element.get('name')}:"
        else:
            yield str(text or element.get("url") or "")


FORMAT = Format(("slack",), _recognises, _read)
