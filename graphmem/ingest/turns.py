"""One turn of a conversation, however its keys, role and content are spelled."""

import json
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from typing import Any
from uuid import UUID

from graphmem.errors import InputError
from graphmem.ingest import limits
from graphmem.ingest.json_reader import is_too_deep
from graphmem.ingest.spool import Spool
from graphmem.model.assertion import USER
from graphmem.resources import data, words

NO_TEXT = "no text"
SYSTEM = "system prompt"
TOOL = "tool call or result"
# The name of "Me" in a chat with others. With no name, "Me" and the only other would be one person.
OWNER = USER
CORRESPONDENT = "Contact"  # the sender of a received message that names none

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_NO_VALUE = frozenset({"", "null", "none", "nan", "nat", "n/a", "#n/a", "\\n", "-"})

# Keys beside the usual ones, by what they tell.
_ASIDES = ("metadata", "meta", "additionalkwargs")
_BOXED_TIME = ("date", "seconds", "numberlong")  # as MongoDB and Firestore write one
_MEDIA = ("attachments", "photos", "videos", "gifs", "sticker", "files", "audiofiles", "share")
_BY_HUMAN = ("isuser", "ishuman", "fromuser")
_BY_MACHINE = ("isbot", "isai", "isassistant", "frombot")
_BY_OWNER = ("isfromme", "fromme", "isme", "isoutgoing")
_DIRECTION = ("direction", "type", "messagetype")
WHOSE_KEYS = (*_BY_HUMAN, *_BY_MACHINE, *_BY_OWNER, *_DIRECTION)
_OTHER_END = ("contact", "contactname", "address", "phone", "number")


@dataclass(slots=True)
class Turn:
    """A message as its source gives it. With `skip`, it is counted but not stored."""

    place: str  # for errors: "chat.json, message 3"
    role: str = "user"
    content: str = ""
    name: str | None = None
    stamp: object = None  # its time, not yet parsed
    session: str | None = None
    skip: str = ""  # the reason
    conversation: int = 0  # its number in the source
    agent_id: str | None = None
    metadata: dict[str, Any] | None = None
    # What the readers of format 1 made of it, if that differed, so that it is not stored twice.
    former: "Turn | None" = None


@lru_cache(maxsize=4096)
def plain_key(key: str) -> str:
    """The one spelling of "Created At", "created_at" and "createdAt"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", key[:100]).casefold()))


def fields_of(record: Mapping[Any, Any]) -> dict[str, Any]:
    return {plain_key(str(key)): value for key, value in record.items()}


def keys(kind: str) -> list[str]:
    names: list[str] = data("inputs")[f"{kind}_keys"]
    return names


def first_of(fields: Mapping[str, Any], kind: str) -> Any:
    """The first value that is given under any spelling of a key."""
    return _first(fields, keys(kind))


def _first(fields: Mapping[str, Any], names: Iterable[str]) -> Any:
    return next((fields[key] for key in names if key in fields and not is_blank(fields[key])), None)


def is_blank(value: object) -> bool:
    if isinstance(value, str):
        return value.strip().casefold() in _NO_VALUE
    return value is None or (isinstance(value, float) and value != value)


def role_named(word: object) -> str | None:
    """Which of user, assistant, system and tool `word` stands for, if any."""
    return _roles().get(plain_key(word)) if isinstance(word, str) else None


@cache
def _roles() -> dict[str, str]:
    return {word: role for role, names in data("inputs")["roles"].items() for word in names}


def clean(text: str) -> str:
    """Text that every store can hold, and that is the same whichever system saved it."""
    if _UNSTORABLE.search(text):
        paired = text.replace("\x00", "").encode("utf-16", "surrogatepass")
        text = paired.decode("utf-16", "replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text).strip()


def label(value: object, what: str, place: str) -> str | None:
    """A speaker's name or a session id."""
    if value is None:
        return None
    if isinstance(value, bool | bytes | Mapping | list | tuple | Spool):
        raise InputError(f"{place}: the {what} must be text, not {kind_of(value)}")
    whole = isinstance(value, float) and value.is_integer()  # a table library made 12 into 12.0
    text = clean(f"{value:.0f}" if whole else str(value))
    if len(text) > limits.LABEL_CHARACTERS:
        raise InputError(f"{place}: the {what} is over {limits.LABEL_CHARACTERS} characters long")
    return text or None


def checked_metadata(value: object, place: str) -> dict[str, Any]:
    """A copy of it as plain JSON, in which dates and UUIDs are text and NaN is null."""
    if is_blank(value):
        return {}
    if not isinstance(value, Mapping):
        raise InputError(f"{place}: the metadata must be a JSON object, not {kind_of(value)}")
    try:
        text = json.dumps(dict(value), ensure_ascii=False, default=_as_json)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{place}: the metadata is not JSON ({error})") from None
    if len(text) > limits.METADATA_CHARACTERS:
        size = f"{limits.METADATA_CHARACTERS:,} characters"
        raise InputError(f"{place}: the metadata is over the limit of {size}")
    copy: dict[str, Any] = json.loads(text.encode(errors="replace"), parse_constant=lambda _: None)
    if is_too_deep(copy):
        raise InputError(f"{place}: the metadata is nested over {limits.NESTING} levels deep")
    return copy


def _as_json(value: object) -> str:
    if not isinstance(value, date | UUID):
        raise TypeError(f"it holds a value of type {type(value).__name__}")
    return value.isoformat() if isinstance(value, date) else str(value)


def kind_of(value: object) -> str:
    if isinstance(value, Mapping):
        return "an object"
    kinds = {type(None): "null", int: "a number", float: "a number", list: "a list", str: "text"}
    return kinds.get(type(value), type(value).__name__)


def spoken(
    place: str,
    content: str,
    *,
    role: str = "user",
    name: object = None,
    stamp: object = None,
    session: object = None,
) -> Turn:
    """A checked and cleaned turn."""
    if role == "tool":
        return Turn(place, role, skip=TOOL)
    if len(content) > limits.MESSAGE_CHARACTERS:
        raise too_long(place)
    text, speaker = clean(content), label(name, "speaker's name", place)
    return Turn(
        place,
        role,
        text,
        name=" ".join(speaker.split()) if speaker else None,
        stamp=None if is_blank(stamp) else stamp,
        session=label(session, "session id", place),
        skip=SYSTEM if role == "system" else "" if text else NO_TEXT,
    )


def too_long(place: str) -> InputError:
    return InputError(
        f"{place}: the message is over the limit of {limits.MESSAGE_CHARACTERS:,} characters; "
        "split it"
    )


def exchange_keys(names: Container[str]) -> tuple[str, str] | None:
    """The keys of a question and its reply, where one record holds both."""
    if any(key in names for key in keys("content")):
        return None
    pairs = data("inputs")["exchanges"]
    return next(((ask, reply) for ask, reply in pairs if ask in names and reply in names), None)


def is_pair(item: object) -> bool:
    """Whether it is ["user", "Hi"], as JSON keeps a (role, text) pair."""
    return isinstance(item, list) and len(item) == 2 and role_named(item[0]) is not None


def read_turns(item: object, place: str) -> list[Turn]:
    fields = fields_of(item) if isinstance(item, Mapping) else {}
    if pair := exchange_keys(fields):
        ask, reply = fields.pop(pair[0]), fields.pop(pair[1])
        timing = {"timestamp": stamp_of(fields), "session": first_of(fields, "session")}
        timing |= {key: fields.get(key) for key in ("agentid", "metadata")}
        return [
            read_turn(fields | {"role": "user", "content": ask}, place),
            read_turn(timing | {"role": "assistant", "content": reply}, place),
        ]
    return [read_turn(item, place)]


def read_turn(item: object, place: str) -> Turn:
    """The turn in a mapping, a string, a (role, text) pair or an SDK's message object."""
    item = _unwrapped(item)
    if isinstance(item, str):
        return spoken(place, item)
    if isinstance(item, list) and is_pair(item):
        item = tuple(item)
    if isinstance(item, tuple) and len(item) == 2:
        item = {"role": item[0], "content": item[1]}
    if not isinstance(item, Mapping):
        raise InputError(
            f'{place}: expected a message such as {{"role": "user", "content": "..."}}, '
            f"not {kind_of(item)}"
        )
    fields = _flattened(fields_of(item))
    role, name = _by_direction(fields, *_speaker(fields, place))
    if role == "tool":
        return Turn(place, role, skip=TOOL)
    calls = any(fields.get(key) for key in (*keys("call"), *_MEDIA))
    given = [fields[key] for key in keys("content") if key in fields]
    if not given and not calls:
        found = ", ".join(repr(str(key)[:30]) for key in list(item)[:8]) or "none"
        raise InputError(f'{place}: the message has no "content" or "text" (its keys: {found})')
    content = next((value for value in given if value is not None and value != ""), None)
    text = text_of(content, place)
    if not text and (fields.get("toolcalls") or _holds_tool_part(content)):
        return Turn(place, role, skip=TOOL)
    session = first_of(fields, "session")
    if isinstance(session, Mapping):
        session = session.get("id")
    turn = spoken(place, text, role=role, name=name, stamp=stamp_of(fields), session=session)
    turn.agent_id = label(_first(fields, ["agentid"]), "agent id", place)
    turn.metadata = checked_metadata(fields.get("metadata"), place)
    return turn


def stamp_of(fields: Mapping[str, Any]) -> object:
    """The time of a record, which a table may split into a date and a time of day."""
    stamp, clock = first_of(fields, "time"), fields.get("time")
    for _ in range(2):  # {"$date": {"$numberLong": "1689426000000"}}
        if isinstance(stamp, Mapping):
            stamp = _first(fields_of(stamp), _BOXED_TIME) or stamp
    if isinstance(stamp, str) and isinstance(clock, str) and stamp is not clock:
        return stamp if ":" in stamp or ":" not in clock else f"{stamp} {clock}"
    return stamp


def text_of(content: object, place: str) -> str:
    """The words in a string or in typed parts, without images, thinking and tool traffic."""
    return "\n".join(text for text in _texts(content, place, 0) if text)


def _texts(content: object, place: str, depth: int) -> Iterator[str]:
    if depth > limits.NESTING:
        raise InputError(f"{place}: the content is nested over {limits.NESTING} levels deep")
    content = _unwrapped(content)
    if isinstance(content, str):
        yield content
    elif isinstance(content, list | tuple | Spool):
        for part in content:
            yield from _texts(part, place, depth + 1)
    elif isinstance(content, Mapping):
        part = fields_of(content)
        kind = part.get("type") or part.get("contenttype")
        inner = next((part[key] for key in keys("content") if key in part), None)
        if kind is None and inner is None and depth == 0:
            raise InputError(f"{place}: the content is an object with no text in it")
        if plain_key(str(kind or "text")) in words("inputs", "text_parts") and not part.get(
            "thought"
        ):
            yield from _texts(inner, place, depth + 1)
    elif content is not None and not is_blank(content):
        raise InputError(
            f"{place}: the content must be text or a list of parts, not {kind_of(content)}"
        )


def _holds_tool_part(content: object) -> bool:
    parts = content if isinstance(content, list) else []
    return any(isinstance(p, Mapping) and role_named(p.get("type")) == "tool" for p in parts)


def _unwrapped(item: object) -> object:
    dump = getattr(item, "model_dump", None)
    return dump() if callable(dump) else item


def _flattened(fields: dict[str, Any]) -> dict[str, Any]:
    """Logs wrap a message as {"timestamp": ..., "message": {"role": ..., "content": ...}}."""
    for key in ("message", "data"):
        if isinstance(fields.get(key), Mapping) and "content" not in fields:
            inner = fields_of(fields.pop(key))
            fields |= {name: value for name, value in inner.items() if value is not None}
    if isinstance(aside := _first(fields, _ASIDES), Mapping):
        inner = fields_of(aside)
        for kind in ("time", "session"):
            if first_of(fields, kind) is None:
                fields[keys(kind)[0]] = first_of(inner, kind)
    return fields


def is_set(flag: object) -> bool:
    return str(flag).strip().lower() in ("true", "1", "yes")


def _flagged_role(fields: Mapping[str, Any]) -> str | None:
    human, machine = _first(fields, _BY_HUMAN), _first(fields, _BY_MACHINE)
    return "assistant" if is_set(machine) or (human is not None and not is_set(human)) else None


def _by_direction(fields: Mapping[str, Any], role: str, name: object) -> tuple[str, object]:
    """In a phone's export, what was sent is the owner's and what was received is not."""
    own, way = _first(fields, _BY_OWNER), _first(fields, _DIRECTION)
    if role != "user" or (own is None and way is None) or first_of(fields, "role"):
        return role, name
    way = plain_key(str(way))
    if is_set(own) or (name is None and way in ("sent", "outgoing")):
        return role, OWNER
    if name is None and (own is not None or way in ("received", "incoming")):
        return role, _first(fields, _OTHER_END) or CORRESPONDENT
    return role, name


def _speaker(fields: Mapping[str, Any], place: str) -> tuple[str, object]:
    stated = first_of(fields, "role")
    role = role_named(stated) or _flagged_role(fields)
    if isinstance(stated, str) and plain_key(stated) in words("inputs", "assistant_names"):
        role = "assistant"
    if stated is not None and role is None:
        shown = repr(stated[:40]) if isinstance(stated, str) else kind_of(stated)
        raise InputError(
            f"{place}: the role is {shown}; use user, assistant, system or tool, and give a "
            'person\'s name as "name"'
        )
    role = role or next(filter(None, (role_named(fields.get(k)) for k in keys("kind"))), None)
    for key in keys("speaker"):
        who = fields.get(key)
        if isinstance(who, Mapping) and key != "name":
            author = fields_of(who)
            role = role or role_named(author.get("role"))
            role = role or ("assistant" if author.get("isbot") or author.get("bot") else None)
            who = first_of(author, "speaker")
            who = first_of(fields_of(who), "speaker") if isinstance(who, Mapping) else who
        if is_blank(who) or (role == "assistant" and key.startswith("user")):
            continue
        implied = role_named(who)
        if implied and plain_key(who) == "me" and role in (None, "user"):
            return "user", OWNER
        if implied is None or role not in (None, implied):
            return role or "user", who
        role = implied
    return role or "user", None
