"""The memory as tools for a model: OpenAI schemas, and a dispatcher for the calls."""

import inspect
import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, ValidationError, create_model

from graphmem.agent.facts import add_quoted, entity_view, interval, listed, names_near
from graphmem.errors import GraphmemError, InputError
from graphmem.ingest.loading import checked
from graphmem.ingest.normalise import to_messages
from graphmem.llm.planning import OPERATIONS_GUIDE
from graphmem.memory import Memory
from graphmem.model.graph import Fact
from graphmem.model.message import DEFAULT_SESSION
from graphmem.model.notes import Kind
from graphmem.model.query import Query
from graphmem.model.record import from_message
from graphmem.model.results import Answer
from graphmem.model.typed import LONGEST_TEXT, TypedEvent, TypedFact
from graphmem.notes.blocks import Blocks
from graphmem.notes.journal import Journal
from graphmem.notes.notebook import Notebook
from graphmem.notes.tenant import Clock, Tenant
from graphmem.query.lookup import the_entity

Result = dict[str, Any]
Key = Annotated[str, Field(description="A short name, such as deploy_region")]
SaidAt = Annotated[str | None, Field(description="When it was said, in ISO 8601")]
EVIDENCE_SHOWN = 5
NAMES_SHOWN = 200  # of an answer's values, or of the predicates in use
_ANSWER_FIELDS = {"known", "text", "values", "when", "days", "count", "yes"}


class Tools(Tenant):
    """The host fixes the user here. No tool has an argument that could name another.

    Each `mem_` method is a tool: its signature is the schema, and its docstring is for the model.
    """

    memory: Memory

    def __init__(
        self,
        memory: Memory,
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
        """Erase a key of mem_write, and its history, for good. For a fact, use mem_retract."""
        if self._notebook.forget(key):
            return {"key": key, "forgotten": True}
        hint = (
            "That is not a saved key, and nothing was erased. mem_search finds keys. For a fact "
            "that is wrong, give mem_retract its id from mem_facts. To erase what was said, the "
            "user runs `graphmem forget`."
        )
        return {"key": key, "forgotten": False, "hint": hint}

    def mem_remember(
        self,
        text: Annotated[str, Field(description='In the user\'s words, where "I" is the user')],
        at: SaidAt = None,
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
        notes = [item.text for item in answer.context.items if item.kind == "note"]
        return _answer(answer) | ({"notes": notes} if notes else {})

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
        return {"history": [interval(fact, scope) for fact in intervals if fact.is_state]}

    def mem_add_facts(
        self,
        facts: SkipValidation[tuple[TypedFact, ...]] = (),
        events: SkipValidation[tuple[TypedEvent, ...]] = (),
        quote: Annotated[
            str, Field(max_length=LONGEST_TEXT, description="The user's exact words, as evidence")
        ] = "",
        at: SaidAt = None,
    ) -> Result:
        """Store facts and events about anyone or anything; "me" is the user. Reuse the names and
        predicates that mem_facts shows. Give cardinality "one" where a new value ends the last,
        or "one_subject" where an object has one holder. Times are ISO years, months or days, and
        only those that were told. valid_to alone ends a fact. An event's text starts with its
        verb. The result shows the facts as they now stand.
        """
        items: list[TypedFact | TypedEvent] = [
            *(checked(TypedFact, each, f"fact {n}") for n, each in enumerate(_list(facts), 1)),
            *(checked(TypedEvent, each, f"event {n}") for n, each in enumerate(_list(events), 1)),
        ]
        if not items:
            raise InputError("give facts or events")
        now = self.now()
        if quote.strip():
            said = to_messages(quote, at=at or now, session_id=self._session_id, clock=now)
            if not said:
                raise InputError("the quote holds nothing that the user said")
            ids = add_quoted(self.memory, self, said[0], items).message_ids
            added = len(items) * len(ids)
        else:
            call: dict[str, Any] = {"user_id": self.user_id, "at": at or now}
            ids = self.memory.add_facts(_list(facts), **call).message_ids
            ids += self.memory.add_events(_list(events), **call).message_ids
            added = len(ids)
        stored = self.reader.find(Fact, map(from_message, ids))
        return {"added": added} | listed(stored, self.scope())

    def mem_facts(
        self, entity: Annotated[str, Field(description="A name or an id")] = "me"
    ) -> Result:
        """See an entity's current facts and latest events, with their ids, the predicates in use,
        with their cardinality, and the names of other entities that are alike, linked or recent.
        """
        used = self.memory.predicates(user_id=self.user_id)
        found = the_entity(self.reader, self.memory.ontology, entity)
        view = entity_view(found, self.scope()) if found else {"entity": None, "facts": []}
        own = {fact["predicate"] for fact in view["facts"]}
        used.sort(key=lambda use: (use.name not in own, not use.typed))
        others = [n for n in names_near(entity, self.reader) if not found or n != found.name]
        predicates = {use.name: use.cardinality for use in used[:NAMES_SHOWN]}
        return view | {"predicates": predicates, "other_entities": others}

    def mem_query(
        self,
        plan: Annotated[SkipValidation[Query], Field(description=OPERATIONS_GUIDE)],
        as_of: Annotated[str | None, Field(description="When it was true, in ISO 8601")] = None,
        known_at: Annotated[str | None, Field(description="Go by what was said by then")] = None,
    ) -> Result:
        """Run a plan on the graph: follow predicates at any time, order, count, sum or compare.
        Use the names and predicates that mem_facts shows.
        """
        now = None if known_at else self.now()
        answer = self.memory.query(
            plan, user_id=self.user_id, as_of=as_of, known_at=known_at, now=now
        )
        scope = self.scope().as_known_at(known_at, is_now=True)
        return _answer(answer) | listed(answer.path, scope)

    def mem_recall(
        self, query: str, budget: Annotated[int, Field(le=8000, description="In tokens")] = 1000
    ) -> Result:
        """Get the facts, changes and dated quotes that bear on a request, as text to read."""
        found = self.memory.recall(query, user_id=self.user_id, budget=budget, now=self.now())
        return {"context": found.text}

    def mem_retract(
        self, fact_id: Annotated[str, Field(description="A fact's or an event's id")]
    ) -> Result:
        """Say that a fact or an event was never true. If it was true and has ended, give
        mem_add_facts its valid_to instead.
        """
        edit = self.memory.retract(fact_id, user_id=self.user_id)
        return {"retracted": fact_id, "edit_id": edit.id}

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


def _answer(answer: Answer) -> Result:
    result = answer.model_dump(mode="json", include=_ANSWER_FIELDS, exclude_none=True)
    if more := len(answer.values[NAMES_SHOWN:]):
        result |= {"values": answer.values[:NAMES_SHOWN], "values_left_out": more}
    evidence = [one.model_dump(mode="json") for one in answer.evidence[:EVIDENCE_SHOWN]]
    return result | {"evidence": evidence}


def _list(given: Any) -> list[Any]:
    """Models send a lone item for a list of one."""
    return list(given) if isinstance(given, list | tuple) else [given]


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
    """The schema without titles, references and unions, which cost tokens and trip some servers."""
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def plain(part: dict[str, Any]) -> dict[str, Any]:
        part = {k: v for k, v in part.items() if k != "title" and v is not None and v != []}
        if "anyOf" in part:
            return plain(part.pop("anyOf")[0] | part)
        if "$ref" in part:
            return plain(definitions[part.pop("$ref").rpartition("/")[2]] | part)
        if "items" in part:
            part["items"] = plain(part["items"])
        if "properties" in part:
            part["properties"] = {name: plain(each) for name, each in part["properties"].items()}
        if "enum" in part:
            part["enum"] = list(filter(None, part["enum"]))
        return part

    return plain(schema)
