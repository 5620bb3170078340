"""Small records for the store tests."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import ClassVar

import numpy as np

from graphmem.model.graph import Entity, Event, Evidence, Fact, Participant, Transition
from graphmem.model.message import Message, Passage, Succession
from graphmem.model.record import EDGE_ENDS, Record
from graphmem.model.time import Period

START = datetime(2023, 1, 1, tzinfo=UTC)
WIDTH = 384


class Card(Record):
    """A kind that no store has heard of."""

    table: ClassVar[str] = "card"

    labels: tuple[str, ...] = ()
    rank: str = ""
    text: str = ""

    def tags(self) -> Iterable[str]:
        return self.labels

    def order(self) -> str:
        return self.rank


def entity(id, name=None, **fields):
    return Entity(id=id, name=id if name is None else name, type="thing", **fields)


def message(id, content="Hello."):
    return Message(id=id, role="user", content=content, said_at=START)


def passage(id, text, terms=None):
    return Passage(
        id=id,
        message_id="m",
        session_id="s",
        role="user",
        speaker="user",
        said_at=START,
        position=0,
        start=0,
        text=text,
        terms=tuple(text.split() if terms is None else terms),
    )


def evidence(message_id):
    return Evidence(message_id=message_id, speaker="user", said_at=START, quote="")


def fact(id, subject, object, predicate="knows", *, days=None, messages=()):
    return Fact(
        id=id,
        group="g",
        subject_id=subject,
        subject=subject,
        predicate=predicate,
        object_id=object,
        object=object,
        valid_from=START,
        valid_to=None if days is None else START + timedelta(days),
        said_at=START,
        evidence=tuple(map(evidence, messages)),
    )


def event(id, subject, others=(), messages=(), text="met"):
    return Event(
        id=id,
        group="g",
        text=text,
        verb="meet",
        head="",
        subject_id=subject,
        subject=subject,
        participants=tuple(Participant(role="with", entity_id=e, name=e) for e in others),
        period=Period.day_of(START),
        dated=True,
        said_at=START,
        evidence=tuple(map(evidence, messages)),
    )


def one_of_everything():
    """Records that show every label and edge type."""
    return [
        *(entity("me", aliases=("Dana", "D")), entity("ny"), entity("sf", number=2.5)),
        *(message("m1"), message("m2"), Succession(id="m2", previous_id="m1")),
        fact("f1", "me", "ny", "lives_in", days=30, messages=["m1"]),
        fact("f2", "me", "sf", "lives_in", messages=["m1", "m2"]),
        event("e1", "me", ["sf"], ["m2"]),
        Transition(
            id="t1",
            group="g",
            subject_id="me",
            subject="me",
            predicate="lives_in",
            from_id="ny",
            from_value="ny",
            to_id="sf",
            to_value="sf",
            at=START,
            fact_id="f2",
        ),
    ]


def vector(*leading):
    values = np.zeros(WIDTH, np.float32)
    values[: len(leading)] = leading
    return values / np.linalg.norm(values)


def put(store, *records, user="dana", vectors=None, erase=False):
    def work(transaction):
        transaction.put(records)
        transaction.put_vectors(vectors or {})

    store.transact(user, work, erase=erase)


def delete(store, kind, *ids, user="dana", erase=False):
    store.transact(user, lambda transaction: transaction.delete(kind, ids), erase=erase)


def ids(found):
    return [item.id if isinstance(item, Record) else item.passage_id for item in found]


def graph_in(reader):
    """Every node and edge as Cypher sees them, keyed as `graph_of` keys them."""
    mine = "WHERE x.user_id = $user_id"
    found = []
    for label in sorted({label for ends in EDGE_ENDS.values() for label in ends}):
        rows = reader.query(f"MATCH (x:{label}) {mine} RETURN x", {})
        found += [((label, row["x"]["id"]), row["x"]) for row in rows]
    for kind, (source, target) in EDGE_ENDS.items():
        pattern = f"(a:{source})-[x:{kind}]->(b:{target})"
        rows = reader.query(f"MATCH {pattern} {mine} RETURN x, a.id AS a, b.id AS b", {})
        found += [((kind, row["x"]["id"], row["a"], row["b"]), row["x"]) for row in rows]
    assert len(found) == len(dict(found)), "a node or edge is there twice"
    return dict(found)


def graph_of(records, user="dana"):
    def shown(element):
        properties = {**element.properties, "id": element.id, "user_id": user}
        return {name: value for name, value in properties.items() if value is not None}

    nodes = [node for record in records if (node := record.node())]
    edges = [edge for record in records for edge in record.edges()]
    return {(n.label, n.id): shown(n) for n in nodes} | {
        (e.type, e.id, e.source, e.target): shown(e) for e in edges
    }


def names(reader):
    query = "MATCH (e:Entity) WHERE e.user_id = $user_id RETURN e.name AS name ORDER BY name"
    return [row["name"] for row in reader.query(query, {})]
