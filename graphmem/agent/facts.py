"""Facts as an agent's own model gives them, and as it is shown them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from graphmem.ingest.typed import Call, entry_of
from graphmem.llm.view import view_of
from graphmem.memory import Memory
from graphmem.model.assertion import Extraction
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact
from graphmem.model.message import Message
from graphmem.model.record import content_id
from graphmem.model.results import Receipt
from graphmem.model.typed import TypedEvent, TypedFact
from graphmem.notes.tenant import Tenant
from graphmem.query.scope import Scope
from graphmem.query.staleness import later_mention
from graphmem.store.interface import Reader

AGENT = "agent"  # the `model` of an extraction that came through a tool
FACTS_SHOWN = 40
EVENTS_SHOWN = 10


def add_quoted(
    memory: Memory, tenant: Tenant, said: Message, items: Sequence[TypedFact | TypedEvent]
) -> Receipt:
    """Store the words as a message, with the items in place of what would be drawn from it."""
    call = Call(said.said_at, tenant.now())
    assertions = tuple(
        assertion.model_copy(update={"end": len(said.content)})
        for item in items
        for assertion in entry_of(item, call, memory.ontology).extraction.assertions
    )
    # The same words may be stored already, or come again with more facts.
    message_id = content_id(said.id, *(each.model_dump_json() for each in assertions))
    extraction = Extraction(id=message_id, assertions=assertions, model=AGENT)
    pipeline = memory._pipeline

    def draw(messages: Sequence[Message], reader: Reader) -> Mapping[str, Extraction]:
        if messages[0].id == message_id:
            return {message_id: extraction}
        return pipeline.draw(messages, reader) if pipeline.draw else {}

    message = said.model_copy(update={"id": message_id, "origin": ""})
    receipt = replace(pipeline, draw=draw).add(tenant.user_id, [message], me=None)
    facts = [item for item in items if isinstance(item, TypedFact)]
    for fact in facts:
        if fact.cardinality:
            memory.declare(fact.predicate, fact.cardinality, user_id=tenant.user_id)
    # The fold does not take a message's word for a date that is still to come.
    if ahead := [fact for fact in facts if _is_ahead(fact, said)]:
        memory.add_facts(ahead, user_id=tenant.user_id, at=said.said_at)
    return receipt


def _is_ahead(fact: TypedFact, said: Message) -> bool:
    return any(time and time.start > said.said_at for time in (fact.valid_from, fact.valid_to))


def interval(fact: Fact, scope: Scope) -> dict[str, Any]:
    """A fact is not current past a later word on it that was not understood."""
    later = later_mention(fact, scope)
    return {
        "id": fact.id,
        "value": fact.object,
        "from": str(fact.began) if fact.began else None,
        "until": str(fact.ended) if fact.ended else None,
        "current": fact.holds_at(scope.now) and not later,
        "said": fact.said_at.date().isoformat(),
        **({"may_be_outdated_by": later.model_dump(mode="json")} if later else {}),
    }


def listed(facts: Sequence[Fact], scope: Scope) -> dict[str, Any]:
    """The last of the facts, and how many that leaves out."""
    shown = [
        {"subject": fact.subject, "predicate": fact.predicate, **interval(fact, scope)}
        for fact in facts[-FACTS_SHOWN:]
    ]
    more = len(facts) - len(shown)
    return {"facts": shown, **({"facts_left_out": more} if more else {})}


def names_near(name: str, reader: Reader) -> list[str]:
    """The entities that share a word with a name, and then those that were spoken of last."""
    entities = view_of(name, [], reader, FACTS_SHOWN).entities
    return [e.name for e in entities if e.id != OWNER_ID and e.number is None and not e.period]


def entity_view(entity: Entity, scope: Scope) -> dict[str, Any]:
    """What holds of it now, in either direction, and its latest events."""
    facts = scope.reader.find(Fact, [f"subject:{entity.id}", f"object:{entity.id}"])
    holding = [fact for fact in facts if fact.holds_at(scope.now)]
    holding.sort(key=lambda fact: fact.subject_id == entity.id)  # its own are the last left out
    events = scope.reader.range(Event, f"entity:{entity.id}", limit=EVENTS_SHOWN, reverse=True)
    return {
        "entity": entity.model_dump(include={"id", "name", "type"}),
        **listed(holding, scope),
        "latest_events": [
            event.model_dump(include={"id", "subject", "text", "status"})
            | {"when": str(event.period) if event.dated else None}
            for event in events
        ],
    }
