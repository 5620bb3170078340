"""The session logs of Claude Code and Codex, where the tool also writes in the person's name."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import (
    NOTICE,
    UNREADABLE,
    Conversation,
    Format,
    identifier,
    optional_list,
    optional_object,
)
from graphmem.ingest.turns import NO_TEXT, TOOL, Turn, is_set, role_named, spoken, text_of

SUBAGENT = "turn of a subagent"

_CLAUDE_KEYS = {"issidechain", "parentuuid", "leafuuid", "issnapshotupdate", "parenttooluseid"}
_CLAUDE_FLAGS = ("ismeta", "iscompactsummary", "isvisibleintranscriptonly", "isapierrormessage")
_CODEX_TYPES = ("session_meta", "response_item", "event_msg", "turn_context")
_CODEX_EVENTS = {"user_message": "user", "agent_message": "assistant"}
_ELEMENT = (
    r"(?:local-)?command-\w+|bash-\w+|ide_\w+|(?:task|subagent)[-_]notification|teammate-message"
    r"|user-prompt-submit-hook|session-start-hook|user_(?:instructions|shell_command|action)"
    r"|environment_context|in-app-browser-context|turn_aborted|skill|INSTRUCTIONS"
)
_INJECTED = re.compile(rf"^\s?<({_ELEMENT})(?: [^<>\n]*)?>.*?</\1>", re.S | re.M)
_REMINDER = re.compile(r"<system-reminder>.*?</system-reminder>", re.S)
_STOCK = re.compile(
    r"\[Request interrupted by user|# AGENTS\.md instructions|Caveat: The messages below"
    r"|This session is being continued from a previous|</?image\b[^<>]*>$|Tool loaded\.$"
    r"|Another language model started to solve|Warning: apply_patch was requested"
    r"|[A-Z][\w:]+ hook (?:feedback|blocking error)|\[Image: (?:source|original)[^\n]*\]$"
    # Each release adds elements of its own, and fills a whole turn with one.
    r"|<([a-z]+[-_ ][a-z_ -]+)>(?s:.*)</\1>$"
)
_AFTER_CONTEXT = re.compile(r"^## My request(?: for Codex)?:", re.M)


def _records(document: Document) -> Iterator[tuple[dict[str, Any], str]]:
    """A log that is still being written, or whose program died, has a line that is cut short."""
    try:
        yield from ((optional_object(record), place) for record, place in document.records())
    except InputError:
        for number, line in enumerate(document.lines(), 1):
            if line.strip():
                yield _record_in(line), document.at_line(number)


def _record_in(line: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        return optional_object(json.loads(line, strict=False))
    return {}


def _opening(document: Document) -> Iterator[dict[str, Any]]:
    """Its lines come first, since `samples` refuses a file with one that is cut short."""
    if document.is_json:
        lines = [*filter(None, map(_record_in, document.head.split("\n")))]
        yield from lines or document.samples


def _is_claude_code(document: Document) -> bool:
    return any("type" in record and _CLAUDE_KEYS & record.keys() for record in _opening(document))


def _claude_code(document: Document) -> Iterator[Conversation]:
    yield Conversation(_claude_turn(*each) for each in _records(document))


def _claude_turn(record: dict[str, Any], place: str) -> Turn:
    if not record:
        return Turn(place, skip=UNREADABLE)
    message = optional_object(record.get("message")) or record
    role, content = record.get("type"), message.get("content")
    attached = optional_object(record.get("attachment"))
    if attached.get("type") == "queued_command":  # typed while the assistant was at work
        role, content, record = "user", attached.get("prompt"), record | attached
    if is_set(record.get("issidechain")) or record.get("parenttooluseid"):
        return Turn(place, skip=SUBAGENT)
    if (
        any(is_set(record.get(flag)) for flag in _CLAUDE_FLAGS)
        or optional_object(record.get("origin")).get("kind", "human") != "human"
        or message.get("model") == "<synthetic>"
    ):
        return Turn(place, skip=NOTICE)
    return _turn(place, role, content, record.get("timestamp"), record.get("sessionid"))


def _is_codex(document: Document) -> bool:
    return any(
        (record.get("type") in _CODEX_TYPES and "payload" in record)
        or record.get("recordtype") == "state"
        for record in _opening(document)
    )


def _codex(document: Document) -> Iterator[Conversation]:
    first, _ = next(_records(document), ({}, ""))
    about = optional_object(first.get("payload")) if first.get("type") == "session_meta" else first
    turns = _codex_turns(document, about.get("timestamp"))
    if "subagent" in optional_object(about.get("source")):
        turns = (Turn(turn.place, skip=SUBAGENT) for turn in turns)
    yield Conversation(turns, identifier(about.get("id"), document.name))


def _codex_turns(document: Document, start: object) -> Iterator[Turn]:
    def items() -> Iterator[tuple[dict[str, Any], object, str]]:
        for fields, place in _records(document):  # early logs have no wrapper, and one time
            item = optional_object(fields.get("payload")) or fields
            yield item, fields.get("timestamp", start), place

    # Events repeat the messages, so they count only in a log that has nothing else.
    has_messages = any(item.get("type") == "message" for item, _, _ in items())
    for item, stamp, place in items():
        kind = str(item.get("type"))
        if kind == "message":
            yield _turn(place, item.get("role"), item.get("content"), stamp)
        elif kind in _CODEX_EVENTS and not has_messages:
            yield _turn(place, _CODEX_EVENTS[kind], item.get("message"), stamp)
        else:
            yield Turn(place, skip=TOOL if "_call" in kind else NOTICE if item else UNREADABLE)


def _turn(
    place: str, speaker: object, content: object, stamp: object, session: object = None
) -> Turn:
    role = role_named(speaker)
    if role not in ("user", "assistant"):
        return Turn(place, skip=NOTICE)
    parts = list(optional_list(content)) or [content]
    texts = [text_of([part], place) for part in parts]
    if not any(texts):
        is_tool = any("tool" in str(optional_object(part).get("type")) for part in parts)
        return Turn(place, skip=TOOL if is_tool else NO_TEXT)
    text = "\n".join(filter(None, map(_as_typed, texts) if role == "user" else texts))
    if not text:
        return Turn(place, skip=NOTICE)
    return spoken(place, text, role=role, stamp=stamp, session=session)


def _as_typed(text: str) -> str:
    text = _AFTER_CONTEXT.split(_REMINDER.sub("", text))[-1]
    text = re.sub(r"(?<=>)[ \t\n]{0,40}(?=<(?:command|bash|local)-)", "\n", text.strip())
    text = _INJECTED.sub("", text).strip()
    return "" if _STOCK.match(text) else text


CLAUDE_CODE = Format(("claude-code",), _is_claude_code, _claude_code)
CODEX = Format(("codex",), _is_codex, _codex)
