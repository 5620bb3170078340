"""Recording a model's replies and replaying them. Requests that have none go out on sheets."""

import json
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from graphmem import LLM
from graphmem.language.tokens import count_tokens
from graphmem.llm.client import Client, Reply
from graphmem.model.record import content_id

_RESULT_FIELDS = ("known", "values", "when", "days", "count", "yes", "error")


class Unanswered(Exception):
    """A request has no reply, so its story cannot go on."""


class Request(NamedTuple):
    story: str
    instructions: str
    material: str


class Recording:
    """The replies for one file of stories, by key. `inbox` has new ones, by their request's id."""

    def __init__(self, path: Path | None, inbox: Mapping[str, Any]) -> None:
        self.path, self.inbox = path, inbox
        lines = path.read_text(encoding="utf-8").splitlines() if path and path.exists() else []
        self.records = {record["key"]: record for record in map(json.loads, lines)}
        self.pending: dict[str, Request] = {}
        self.changed: set[str] = set()  # the replies to a request that read otherwise then
        self._stored = len(self.records)

    def save(self) -> None:
        if self.path and len(self.records) > self._stored:
            records = sorted(self.records.values(), key=lambda r: (r["story"], r["step"], r["key"]))
            lines = (json.dumps(r, ensure_ascii=False, separators=(",", ":")) for r in records)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


class Replayer(Client):
    """A reply is found by its story, its step and the computed results that it speaks of.

    So it outlives a change in how the graph or the context is worded, but not one in a result.
    """

    def __init__(self, recording: Recording, live: LLM | None) -> None:
        llm = live or LLM("replayed")
        super().__init__(llm.model, llm.client.endpoint, {})
        self.recording, self.live = recording, live
        self.story = self.step = ""
        self.spent: Counter[str] = Counter()

    def reply(self, messages: Sequence[Mapping[str, Any]], **request: Any) -> Reply:
        instructions = messages[0]["content"]
        if "tools" in request:
            instructions += "\n\nTools:\n" + "\n".join(
                _json(t["function"]) for t in request["tools"]
            )
            material = "\n".join(map(_json, messages[1:]))
        else:
            material = messages[1]["content"]
        form = request.get("response_format", {}).get("json_schema", {}).get("name")
        key = content_id(self.story, self.step, form, _results_in(messages))[:10]
        digest, recording = content_id(instructions, material)[:6], self.recording
        if key not in recording.records:
            ids = (each for each in recording.inbox if each.startswith(key))
            if written := next(ids, None):
                digest, reply = written.removeprefix(key), recording.inbox[written]
            elif self.live:
                reply = _as_record(self.live.client.reply(messages, **request))
            else:
                recording.pending[key + digest] = Request(self.story, instructions, material)
                raise Unanswered
            place = {"story": self.story, "step": self.step, "key": key, "request": digest}
            recording.records[key] = place | {"reply": reply}
        record = recording.records[key]
        if record["request"] != digest:
            recording.changed.add(key)
        sent, got = count_tokens(instructions + material), count_tokens(_json(record["reply"]))
        self.spent.update(calls=1, sent=sent, got=got)
        return _as_reply(record["reply"])


def _results_in(messages: Sequence[Mapping[str, Any]]) -> list[Any]:
    results: list[Any] = []
    queries = set()
    for message in messages[1:]:
        calls = message.get("tool_calls") or []
        queries |= {call["id"] for call in calls if call["function"]["name"] == "mem_query"}
        lines = (message.get("content") or "").splitlines()
        results += [line for line in lines if line.startswith("Computed answer:")]
        results += ["call"] * len(calls)
        if message.get("tool_call_id") in queries:
            results += map(json.loads(message["content"]).get, _RESULT_FIELDS)
    return results


def _as_record(reply: Reply) -> Any:
    return {"tool_calls": [call["function"] for call in reply.calls]} if reply.calls else reply.text


def _as_reply(record: Any) -> Reply:
    if not (isinstance(record, dict) and record.get("tool_calls")):
        return Reply(_json(record), [], {"role": "assistant", "content": _json(record)})
    calls = [
        {
            "id": content_id(number, _json(record))[:6],
            "type": "function",
            "function": {"name": call.get("name"), "arguments": _json(call.get("arguments", {}))},
        }
        for number, call in enumerate(record["tool_calls"])
    ]
    return Reply("", calls, {"role": "assistant", "tool_calls": calls})


def _json(value: Any) -> str:
    is_text = isinstance(value, str)
    return value if is_text else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def read_inbox(folder: Path) -> dict[str, Any]:
    """A line that is not {"id": ..., "reply": ...} is named, and its request goes out again."""
    inbox = {}
    for path in sorted(folder.glob("*.replies.jsonl")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            try:
                written = json.loads(line)
                inbox[str(written["id"])] = written["reply"]
            except (ValueError, KeyError, TypeError):
                print(f"{path}, line {number}: not a reply", file=sys.stderr)
    return inbox


def write_sheets(pending: Mapping[str, Request], folder: Path) -> list[tuple[Path, int]]:
    """No sheet has two requests of one story, so whoever answers it sees each request alone."""
    sheets: list[dict[str, str]] = []
    for request_id, request in pending.items():
        sheet = next((each for each in sheets if request.story not in each), None)
        if sheet is None:
            sheets.append(sheet := {})
        sheet[request.story] = request_id
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.glob("sheet-*.txt"):
        old.unlink()
    taken = {path.name.partition(".")[0] for path in folder.glob("*.replies.jsonl")}
    names = (name for n in range(1, 1000) if (name := f"sheet-{n:02}") not in taken)
    written = []
    for sheet, name in zip(sheets, names, strict=False):
        parts, last = [], ""
        for request_id in sorted(sheet.values(), key=lambda each: pending[each].instructions):
            _, instructions, material = pending[request_id]
            if instructions != last:
                parts.append(f"======== SYSTEM MESSAGE of the requests below\n{instructions}")
            parts.append(f"-------- REQUEST {request_id}\n{material}")
            last = instructions
        (folder / f"{name}.txt").write_text("\n\n".join(parts) + "\n", encoding="utf-8")
        written.append((folder / f"{name}.txt", len(sheet)))
    return written
