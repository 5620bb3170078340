"""The memory as tools for a model: OpenAI schemas, and a dispatcher for the calls."""

import inspect
import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from graphmem.agent.blocks import Blocks
from graphmem.agent.journal import Journal
from graphmem.agent.notebook import Notebook
from graphmem.agent.tenant import Clock, Tenant
from graphmem.errors import GraphmemError, InputError
from graphmem.model.graph import Fact
from graphmem.model.message import DEFAULT_SESSION
from graphmem.model.notes import Kind
from graphmem.query.scope import Scope
from graphmem.query.staleness import later_mention

if TYPE_CHECKING:
    from graphmem.memory import Memory

Result = dict[str, Any]
Key = Annotated[str, Field(description="A short name, such as deploy_region")]
EVIDENCE_SHOWN = 5
_ANSWER_FIELDS = {"known", "text", "values", "when", "days", "count", "yes"}


class Tools(Tenant):
    """The host fixes the user here. No tool has an argument that could name another.

    Each `mem_` method is a tool: its signature is the schema, and its docstring is for the model.
    """

    def __init__(
        self,
        memory: "Memory",
        *,
        user_id: str = "default",
        session_id: str = DEFAULT_SESSION,
        clock: Clock | None = None,
    ) -> None:
        super().__init__(memory, user_id=user_id, clock=clock)
        self._session_id = session_id
        self._notebook = Notebook(memory, user_id=user_id, clock=clock)
        self._blocks = Blocks(memory, user_id=user_id, clock=clock)
        self._journal = Journal(memory, user_id=user_id, clock=clock)

    @staticmethod
    def schemas() -> list[dict[str, Any]]:
        """For the `tools=` of a chat completion."""
        return [
            {
                "type": "function",
                "function": {
                    "name": name,
                    "description": " ".join((getattr(Tools, name).__doc__ or "").split()),
                    "parameters": _parameters(arguments),
                },
            }
            for name, arguments in _argument_models().items()
        ]

    def call(self, name: str, arguments: str | Mapping[str, Any] | None = None) -> Result:
        """Run one call by a model. A mistake comes back as `{"error": ...}` for it to read."""
        model = _argument_models().get(name)
        if model is None:
            return {"error": f"there is no tool {name!r}; use {', '.join(_argument_models())}"}
        tool: Callable[..., Result] = getattr(self, name)
        try:
            return tool(**dict(model.model_validate(_given(arguments))))
        except ValidationError as error:
            problem = error.errors()[0]
            place = problem["loc"][0] if problem["loc"] else "the arguments"
            return {"error": f"{name}: {place}: {problem['msg']}"}
        except GraphmemError as error:
            return {"error": f"{name}: {error}"}

    def dispatch(self, tool_call: Any) -> dict[str, str]:
        """One of a reply's `tool_calls`, as an object or a dict, to the message that answers it."""
        call = tool_call.model_dump() if hasattr(tool_call, "model_dump") else tool_call
        if not isinstance(call, Mapping) or not isinstance(call.get("id"), str):
            raise InputError(
                'a tool call is {"id": ..., "function": {"name": ..., "arguments": ...}}'
            )
        function = call["function"] if isinstance(call.get("function"), Mapping) else {}
        result = self.call(str(function.get("name", "")), function.get("arguments"))
        content = json.dumps(result, ensure_ascii=False)
        return {"role": "tool", "tool_call_id": call["id"], "content": content}

    def mem_write(
        self,
        key: Key,
        value: str,
        ttl: Annotated[float | None, Field(description="Seconds until it expires")] = None,
        kind: Kind = "world",
    ) -> Result:
        """Save a value under a key. Writing a key again replaces its value and keeps history."""
        self._notebook.write(key, value, ttl=ttl, kind=kind)
        return {"key": key, "written": True}

    def mem_read(self, key: Key) -> Result:
        """Read the present value of a key. If you do not know the exact key, use mem_search."""
        value = self._notebook.read(key)
        return {"key": key, "found": value is not None, "value": value}

    def mem_search(
        self, query: str, top_k: Annotated[int, Field(ge=1, le=50)] = 5, kind: Kind | None = None
    ) -> Result:
        """Search saved values, observations and past messages by meaning and by words."""
        found = self._notebook.search(query, top_k=top_k, kind=kind)
        return {"results": [one.model_dump(mode="json", exclude_none=True) for one in found]}

    def mem_forget(self, key: Key) -> Result:
        """Erase a key and its history for good."""
        return {"key": key, "forgotten": self._notebook.forget(key)}

    def mem_remember(
        self,
        text: Annotated[str, Field(description='In the user\'s words, where "I" is the user')],
        at: Annotated[str | None, Field(description="When it was said, in ISO 8601")] = None,
    ) -> Result:
        """Remember something that the user said. Its facts, events and dates are worked out."""
        if not text.strip():
            raise InputError("text is empty")
        receipt = self.memory.add(
            text, user_id=self.user_id, at=at or self.now(), session_id=self._session_id
        )
        return {"added": receipt.added, "message_ids": receipt.message_ids}

    def mem_ask(self, question: str) -> Result:
        """Ask about the user's past, with "I" for the user: when, how long, how many, in what
        order, what came before. The answer is computed from dates and comes with evidence.
        """
        answer = self.memory.ask(question, user_id=self.user_id, now=self.now())
        evidence = [one.model_dump(mode="json") for one in answer.evidence[:EVIDENCE_SHOWN]]
        result = answer.model_dump(mode="json", include=_ANSWER_FIELDS, exclude_none=True)
        notes = [item.text for item in answer.context.items if item.kind == "note"]
        return {**result, "evidence": evidence, **({"notes": notes} if notes else {})}

    def mem_history(
        self,
        key: Annotated[str, Field(description="A key, a block, or a predicate such as lives_in")],
        subject: Annotated[str, Field(description="Whose predicate it is")] = "me",
    ) -> Result:
        """See how a saved key, a block or a fact changed over time, oldest first."""
        if revisions := self._notebook.history(key) or self._blocks.history(key):
            values = [{"value": r.value, "from": r.written_at.isoformat()} for r in revisions]
            return {"history": values}
        intervals = self.memory.history(subject, key, user_id=self.user_id).intervals
        scope = self.scope()
        return {"history": [_interval(fact, scope) for fact in intervals if fact.is_state]}

    def mem_edit_block(
        self,
        label: Annotated[str, Field(description="Such as persona or user")],
        new: str,
        old: Annotated[str, Field(description="The exact text to replace; omit to append")] = "",
    ) -> Result:
        """Edit a block that is pinned into every prompt. A new label makes a new block."""
        if (block := self._blocks.get(label)) and block.read_only:
            raise InputError(f"the block {label!r} is read-only")
        block = self._blocks.replace(label, old, new) if old else self._blocks.append(label, new)
        return {"label": block.label, "value": block.value, "limit": block.limit}

    def mem_outcome(
        self,
        target: Annotated[str, Field(description="A key, a search result's id, or an action")],
        result: Annotated[
            str, Field(description="succeeded, replied, ignored, overridden, failed")
        ],
    ) -> Result:
        """Record how a memory or an action fared, so that what works ranks higher."""
        return {"score": round(self._journal.outcome(target, result), 3)}


def _given(arguments: object) -> object:
    """Models send null for what they leave out, and JSON where a value should be text."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments.strip() or "{}")
        except (ValueError, RecursionError) as error:
            raise InputError(f"the arguments are not valid JSON: {error}") from None
    if arguments is None:
        return {}
    if not isinstance(arguments, Mapping):
        raise InputError("the arguments must be a JSON object")
    given = {name: value for name, value in arguments.items() if value is not None}
    if isinstance(given.get("value"), bool | list | dict):
        given["value"] = json.dumps(given["value"], ensure_ascii=False, default=str)
    return given


@cache
def _argument_models() -> dict[str, type[BaseModel]]:
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    models = {}
    for name, tool in vars(Tools).items():
        if name.startswith("mem_"):
            fields: dict[str, Any] = {
                p.name: (p.annotation, ... if p.default is p.empty else p.default)
                for p in list(inspect.signature(tool).parameters.values())[1:]
            }
            models[name] = create_model(name, __config__=config, **fields)
    return models


def _parameters(model: type[BaseModel]) -> dict[str, Any]:
    """The schema without titles and nullable unions, which cost tokens and trip some servers."""
    schema = model.model_json_schema()
    del schema["title"]
    for field in schema["properties"].values():
        del field["title"]
        if "anyOf" in field:
            field.update(field.pop("anyOf")[0])
            del field["default"]
    return schema


def _interval(fact: Fact, scope: Scope) -> Result:
    later = later_mention(fact, scope)
    return {
        "value": fact.object,
        "from": str(fact.began) if fact.began else None,
        "until": str(fact.ended) if fact.ended else None,
        "current": fact.holds_at(scope.now) and not later,
        "said": fact.said_at.date().isoformat(),
        **({"may_be_outdated_by": later.model_dump(mode="json")} if later else {}),
    }
