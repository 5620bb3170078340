"""The results of tool calls among a conversation's messages, as turns for a model to read."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest.turns import fields_of, first_of, role_named, stamp_of, text_of

SPEAKER = "tool"
LONGEST_RESULT = 8_000  # characters; a longer one is a document, and is skipped
_LONGEST_CALL = 300
_OWN_TOOLS = "mem_"  # what the memory returned must not become evidence for itself
_RESULT_TYPES = ("tool", "tool_result", "function_call_output")


def with_tool_results(raw: Any) -> Any:
    """What `add` takes, with each result as an assistant's turn. It leaves all else as it is."""
    if isinstance(raw, Mapping) and isinstance(raw.get("messages"), list):
        return {**raw, "messages": with_tool_results(raw["messages"])}
    if isinstance(raw, Mapping) or hasattr(raw, "model_dump"):
        return next(_turns([raw])) if _is_result(_fields(raw)) else raw
    is_list = isinstance(raw, Iterable) and not isinstance(raw, str | bytes | bytearray)
    is_pair = isinstance(raw, tuple) and len(raw) == 2 and role_named(raw[0])
    return list(_turns(raw)) if is_list and not is_pair else raw


def _turns(items: Iterable[Any]) -> Iterator[Any]:
    calls: dict[str, str] = {}
    for item in items:
        fields = _fields(item)
        parts = _each(fields.get("content"))
        for call in (fields, *parts, *_each(fields.get("toolcalls"))):
            named = _fields(call.get("function")) or call
            given = named.get("arguments", named.get("input", named.get("args")))
            if named.get("name") and given is not None:
                spelt = f"{named['name']}({_as_text(given)})"[:_LONGEST_CALL]
                calls[str(call.get("callid") or call.get("id"))] = spelt
        results = list(filter(_is_result, (fields, *parts)))
        turns = [turn for result in results if (turn := _turn(result, fields, calls))]
        yield from turns
        has_words = not _is_result(fields) and any(part.get("type") == "text" for part in parts)
        if has_words or not turns:
            yield item


def _turn(
    result: Mapping[str, Any], message: Mapping[str, Any], calls: Mapping[str, str]
) -> dict[str, Any] | None:
    call_id = result.get("toolcallid") or result.get("tooluseid") or result.get("callid")
    call = calls.get(str(call_id)) or str(result.get("name") or "A tool")
    text = _as_text(result.get("content", result.get("output"))).strip()
    if not text or len(text) > LONGEST_RESULT or _OWN_TOOLS in call.partition("(")[0]:
        return None
    return {
        "role": "assistant",
        "name": SPEAKER,
        "content": f"{call} returned: {text}",
        "timestamp": stamp_of(message),
        "session_id": first_of(message, "session"),
        "agent_id": message.get("agentid"),
        "metadata": message.get("metadata"),
    }


def _is_result(fields: Mapping[str, Any]) -> bool:
    return role_named(fields.get("role")) == "tool" or fields.get("type") in _RESULT_TYPES


def _fields(item: Any) -> dict[str, Any]:
    item = item.model_dump() if hasattr(item, "model_dump") else item
    return fields_of(item) if isinstance(item, Mapping) else {}


def _each(items: Any) -> list[dict[str, Any]]:
    return list(map(_fields, items)) if isinstance(items, list) else []


def _as_text(content: Any) -> str:
    """Text, typed parts, or the JSON of anything else."""
    is_typed = isinstance(content, list) and all("type" in part for part in _each(content))
    if content is None or isinstance(content, str) or is_typed:
        try:
            return text_of(content, "a tool's result")
        except InputError:
            return ""
    return json.dumps(content, ensure_ascii=False, default=str)
