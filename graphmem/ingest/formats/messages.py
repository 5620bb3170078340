"""Plain JSON or JSON Lines messages, OpenAI's and Anthropic's among them.

A record is a message, a list of messages, or an object that holds either at any depth.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import (
    LISTS,
    NOTICE,
    Conversation,
    Format,
    PlainText,
    dated,
    identifier,
    optional_object,
)
from graphmem.ingest.formats.social import meta_turn
from graphmem.ingest.turns import (
    Turn,
    exchange_keys,
    fields_of,
    first_of,
    is_pair,
    keys,
    label,
    plain_key,
    read_turns,
    role_named,
    spoken,
    stamp_of,
    text_of,
)
from graphmem.model.message import DEFAULT_SESSION
from graphmem.resources import data, words

Placed = tuple[Any, str]

_LOOKAHEAD = 5
_DISCORD_SPEECH = (0, 19, 20, 23)  # its API's types: a message, a reply, a bot's answers
_NOTICE_KINDS = re.compile("|".join(data("inputs")["notice_kinds"]))


def _recognises(document: Document) -> bool:
    records = islice(document.records(), _LOOKAHEAD) if document.is_json else ()
    return any(_holds_message(record) for record, _ in records)


def _read(document: Document) -> Iterator[Conversation]:
    if document.samples and document.samples[0].get("format") == "graphmem":
        raise InputError(f"{document.name}: this is a graphmem export; use `graphmem import`")
    for conversation in _conversations(document.records(), None, None):
        yield conversation if conversation.session else unnamed(conversation.turns)


def unnamed(turns: Iterable[Turn]) -> Conversation:
    """Timed messages need no session to tell them apart, so they get the one that `add` uses."""
    rest, opening = iter(turns), []
    for turn in rest:
        opening.append(turn)
        if not turn.skip:
            break
    timed = opening and opening[-1].stamp is not None
    return Conversation(chain(opening, rest), DEFAULT_SESSION if timed else None)


def session_of(fields: Mapping[str, Any], place: str) -> str | None:
    """A conversation's id. A plain number under "id" is a row number, which exports change."""
    for key in (*keys("session"), "id", "uuid"):
        value = fields.get(key)
        if isinstance(value, str | int) and not (key == "id" and str(value).isdigit()):
            return identifier(value, place)
    return None


def _conversations(
    items: Iterable[Placed], session: str | None, start: object, system: Iterable[Turn] = ()
) -> Iterator[Conversation]:
    for nested, run in groupby(items, key=lambda item: _is_container(item[0])):
        if nested:
            for item, place in run:
                yield from _inside(item, place)
        else:
            turns = chain(system, (turn for item in run for turn in _turns(*item)))
            yield Conversation(turns if start is None else dated(turns, start), session)


def _turns(item: object, place: str) -> list[Turn]:
    fields = optional_object(item)
    kinds = (plain_key(str(fields.get(key))) for key in ("type", "messagetype", "subtype"))
    if not first_of(fields, "role") and any(map(_NOTICE_KINDS.fullmatch, kinds)):
        return [Turn(place, skip=NOTICE)]
    if {"sendername", "timestampms"} <= fields.keys() and not first_of(fields, "role"):
        return [meta_turn(fields, place)]  # taken out of Messenger's download
    is_discord = {"channelid", "author"} <= fields.keys() and type(fields.get("type")) is int
    if is_discord and fields["type"] not in _DISCORD_SPEECH:
        return [Turn(place, skip=NOTICE)]
    if str(fields.get("messagetype")) == "RichText" and isinstance(fields.get("content"), str):
        plain = read_turns(fields | {"content": PlainText.of(fields["content"], ["quote"])}, place)
        return [replace(plain[0], former=read_turns(item, place)[0])]  # Skype writes markup
    if (body := optional_object(fields.get("body"))).get("contenttype") == "html":
        item = fields | {"body": PlainText.of(text_of(body.get("content"), place))}
    turns = read_turns(item, place)
    is_unattributed = len(turns) == 1 and (turns[0].role, turns[0].name) == ("user", None)
    if is_unattributed and not (turns[0].skip or first_of(fields, "role")):
        return [_attributed(turns[0], fields)]
    return turns


def _attributed(turn: Turn, fields: dict[str, Any]) -> Turn:
    """By an app's own way of saying who speaks. Otherwise all of it would be the owner's."""
    if plain_key(str(fields.get("type"))) in words("inputs", "assistant_names"):
        return replace(turn, role="assistant", former=turn)
    if any(role_named(fields.get(key)) for key in (*keys("kind"), *keys("speaker"))):
        return turn
    who = first_of(fields, "sender")
    who = first_of(fields_of(who), "speaker") if isinstance(who, Mapping) else who
    if type(who) not in (str, int):
        return turn
    return replace(turn, name=label(who, "speaker's name", turn.place), former=turn)


def _inside(container: Any, place: str) -> Iterator[Conversation]:
    if isinstance(container, LISTS):
        yield from _conversations(_placed(container, place), None, None)
        return
    fields = fields_of(container)
    prompt = fields.get("system")
    system = [spoken(place, text_of(prompt, place), role="system")] if prompt else []
    held = _held(container)
    for key, value in held.items():
        items = _placed(value, place) if isinstance(value, LISTS) else [(value, place)]
        session = session_of(fields, place) if len(held) == 1 else identifier(key, place)
        yield from _conversations(items, session, stamp_of(fields), system)


def _placed(items: Iterable[Any], place: str) -> Iterator[Placed]:
    for number, item in enumerate(items, 1):
        yield item, f"{place}, {'conversation' if _is_container(item) else 'message'} {number}"


def _is_container(item: object) -> bool:
    if isinstance(item, LISTS):
        return not is_pair(item)
    return isinstance(item, dict) and bool(_held(item))


def _held(record: dict[str, Any]) -> dict[str, Any]:
    """The members of an object that hold its messages; none if it is a message itself."""
    fields = fields_of(record)
    if _is_message(fields):
        return {}
    for key in keys("list"):
        if isinstance(fields.get(key), LISTS):
            return {key: fields[key]}
    return {key: value for key, value in record.items() if _holds_message(value)}


def _is_message(fields: Mapping[str, Any]) -> bool:
    if any(isinstance(fields.get(key), LISTS) for key in ("messages", "contents")):
        return False
    said = any(key in fields for key in keys("content")) or role_named(fields.get("type"))
    return bool(said and (first_of(fields, "role") or first_of(fields, "speaker"))) or (
        role_named(first_of(fields, "kind")) is not None
        or isinstance(fields.get("message"), dict)
        or any(isinstance(fields[key], str) for key in exchange_keys(fields) or ())
    )


def _holds_message(value: object) -> bool:
    if isinstance(value, LISTS):
        return is_pair(value) or any(map(_holds_message, islice(value, _LOOKAHEAD)))
    if not isinstance(value, dict):
        return False
    return _is_message(fields_of(value)) or any(map(_holds_message, value.values()))


FORMAT = Format(("messages", "json", "jsonl", "openai", "anthropic"), _recognises, _read)
