"""Assertions written out directly, and folded through a real store, with no parser between."""

from datetime import UTC, date, datetime

from graphmem.ingest.derive import Deriver
from graphmem.model.assertion import Argument, EventAssertion, Extraction, FactAssertion, Mention
from graphmem.model.graph import Entity, Event, Fact, Transition
from graphmem.model.message import Message
from graphmem.model.ontology import default_ontology
from graphmem.model.record import content_id
from graphmem.model.tenant import Profile
from graphmem.model.time import Period

ME = Mention(name="me", form="speaker", type="person")


def name(text, type="place", noun="", owner=None):
    return Mention(name=text, form="name", type=type, noun=noun, owner=owner)


def person(text, role=""):
    return name(text, "person", role, ME if role else None)


def my(role, owner=ME):
    return Mention(name=role, form="role", type="person", noun=role.split()[-1], owner=owner)


def thing(text):
    return Mention(name=text, form="thing", noun=text.split()[-1])


def money(amount):
    return Mention(name=f"${amount}", form="value", type="quantity", number=amount, unit="$")


def days(first, last=None, precision="day"):
    first, last = date.fromisoformat(first), date.fromisoformat(last or first)
    return Period.of_days(first, last, UTC, precision)


def fact(predicate, value, phase="holds", subject=ME, **more):
    return FactAssertion(
        start=0, end=4, subject=subject, predicate=predicate, object=value, phase=phase, **more
    )


def home(city, phase="holds", **more):
    return fact("lives_in", name(city), phase, **more)


def event(text, verb, head, *mentions, **more):
    arguments = tuple(Argument(role="object", mention=mention) for mention in mentions)
    return EventAssertion(
        start=0, end=4, subject=ME, text=text, verb=verb, head=head, arguments=arguments, **more
    )


def said(when, *assertions):
    moment = datetime.fromisoformat(when).replace(tzinfo=UTC) if isinstance(when, str) else when
    message_id = content_id(moment, [assertion.model_dump_json() for assertion in assertions])
    message = Message(id=message_id, role="user", content="text", said_at=moment)
    return message, Extraction(id=message_id, assertions=assertions)


def tell(store, *turns, user_id="u"):
    def work(tx):
        tx.put(record for turn in turns for record in turn)
        Deriver(tx, default_ontology(), Profile()).update({turn[0].id: turn for turn in turns})

    store.transact(user_id, work)


def graph(store, user_id="u"):
    reader = store.reader(user_id)
    return {kind: list(reader.scan(kind)) for kind in (Entity, Fact, Transition, Event)}


def states(store, predicate="lives_in"):
    """Each interval as its subject, its value and its first and last day."""
    facts = [f for f in graph(store)[Fact] if f.is_state and f.predicate == predicate]
    return [
        (f.subject, f.object, str(f.valid_from.date()), f.valid_to and str(f.valid_to.date()))
        for f in sorted(facts, key=lambda f: (f.subject, f.valid_from, f.object))
    ]


def changes(store):
    found = sorted(graph(store)[Transition], key=lambda change: change.at)
    return [(change.from_value, change.to_value) for change in found]
