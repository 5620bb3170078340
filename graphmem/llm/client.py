"""Chat calls that return text, a filled-in form or tool calls, or else raise ModelError."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from graphmem.errors import ModelError
from graphmem.llm.endpoint import Endpoint, RejectedError, TooLargeError

# From the strictest way to ask for JSON to the one that every server takes.
JSON_MODES = ("json_schema", "json_object", "prompt")
_NULL = {"type": "null"}
_OPENING = re.compile(r"\{|\[\s*[{\]]")
_THINKING = re.compile(r"<think>.*?</think>", re.DOTALL)


class Form(BaseModel):
    """What a model fills in. It is asked for strictly, and read leniently."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_means_default(cls, given: object) -> object:
        if isinstance(given, dict):
            return {name: value for name, value in given.items() if value is not None}
        return given


F = TypeVar("F", bound=Form)


class Reply(NamedTuple):
    text: str
    calls: list[dict[str, Any]]
    message: dict[str, Any]  # whole: a server may want its signatures or its reasoning back


class Client:
    def __init__(self, model: str, endpoint: Endpoint, options: Mapping[str, Any]) -> None:
        self.model = model
        self.endpoint = endpoint
        self._options = dict(options)
        self._modes: dict[type[Form], tuple[str, ...]] = {}  # a server may refuse just one schema

    def reply(self, messages: Sequence[Mapping[str, Any]], **request: Any) -> Reply:
        body: dict[str, Any] = {"model": self.model, "messages": list(messages), **request}
        options = self._options
        try:
            completion = self.endpoint.call(
                lambda client: client.chat.completions.create(**body, extra_body=options)
            )
        except RejectedError as error:
            if "max_tokens" not in options or "max_completion_tokens" not in str(error):
                raise
            renamed = {"max_tokens": "max_completion_tokens"}  # as reasoning models call it
            self._options = {renamed.get(name, name): value for name, value in options.items()}
            return self.reply(messages, **request)
        try:
            choice = completion.choices[0]
            message = choice.message
            whole: dict[str, Any] = {**message.to_dict(warnings=False), "role": "assistant"}
            calls = whole.get("tool_calls") or []
            for call in calls:
                call["id"] = str(call.get("id") or "")
                call["function"]["arguments"] = _as_json(call["function"].get("arguments"))
            text = _THINKING.sub("", message.content or "").strip()
        except (AttributeError, IndexError, KeyError, TypeError):
            raise ModelError("the reply is not a chat completion") from None
        if message.refusal or choice.finish_reason == "content_filter":
            raise ModelError("it refused")
        if choice.finish_reason == "length":
            raise TooLargeError("its reply was cut off")
        if not text and not calls:
            raise ModelError("its reply was empty")
        return Reply(text.encode(errors="replace").decode(), calls, whole)

    def write(self, instructions: str, material: str) -> str:
        return self.reply(_turns(instructions, material)).text

    def fill(self, form: type[F], instructions: str, material: str) -> F:
        schema = strict_schema(form)
        messages = _turns(with_schema(instructions, form), material)
        modes = self._modes.get(form, JSON_MODES)
        while True:
            try:
                reply = self.reply(messages, **_json_request(modes[0], form.__name__, schema))
            except RejectedError as error:
                modes = modes[1:]
                if not modes or isinstance(error, TooLargeError):
                    raise
            else:
                self._modes[form] = modes
                return read_form(form, reply.text)


def with_schema(instructions: str, form: type[Form]) -> str:
    """Servers that enforce a schema by a grammar do not show it to the model."""
    schema = json.dumps(strict_schema(form), separators=(",", ":"))
    return f"{instructions}\n\nReply with one JSON object that follows this schema:\n{schema}"


@cache
def strict_schema(form: type[Form]) -> dict[str, Any]:
    """The schema as OpenAI's strict mode wants it: every property required, and no others.

    Bounds on lengths and numbers are left out, since Anthropic refuses them.
    """
    return _strict(form.model_json_schema())


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    if "" in schema.get("enum", ()):  # Gemini refuses an empty choice
        return {"anyOf": [{"enum": list(filter(None, schema["enum"])), "type": "string"}, _NULL]}
    strict: dict[str, Any] = {}
    for key, value in schema.items():
        if key in ("properties", "$defs"):
            strict[key] = {name: _strict(part) for name, part in value.items()}
        elif key in ("anyOf", "oneOf"):
            strict["anyOf"] = [_strict(part) for part in value]
        elif key in ("type", "enum", "const", "items", "description"):
            strict[key] = _strict(value) if key == "items" else value
    if "properties" in strict:
        strict.update(required=list(strict["properties"]), additionalProperties=False)
    return strict


def _turns(instructions: str, material: str) -> list[dict[str, str]]:
    return [{"role": "system", "content": instructions}, {"role": "user", "content": material}]


def _as_json(arguments: object) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments or {})


def _json_request(mode: str, name: str, schema: dict[str, Any]) -> dict[str, Any]:
    if mode == "json_schema":
        described = {"name": name, "schema": schema, "strict": True}
        return {"response_format": {"type": mode, "json_schema": described}}
    return {"response_format": {"type": mode}} if mode == "json_object" else {}


def read_form(form: type[F], text: str) -> F:
    """The first JSON of a reply, which may stand in a code fence or after some prose."""
    opening = _OPENING.search(text)
    try:
        found, _ = json.JSONDecoder().raw_decode(text, opening.start() if opening else 0)
    except (ValueError, RecursionError):
        raise ModelError("its reply was not valid JSON") from None
    if isinstance(found, dict) and ("properties" in found or "$defs" in found):
        raise ModelError("it sent the schema back")
    try:
        return form.model_validate_json(json.dumps(found))
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise ModelError(f"its reply does not fit the schema ({place}: {problem['msg']})") from None
