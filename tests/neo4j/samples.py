"""Records, stories and readings that several test modules use."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from graphmem.model.assertion import Extraction
from graphmem.model.graph import Entity, Event, Fact, Transition
from graphmem.model.log import Edit
from graphmem.model.message import Message, Passage
from graphmem.model.record import EDGE_ENDS

START = datetime(2023, 1, 1, tzinfo=UTC)
_LINES = (Path(__file__).parents[1] / "data" / "scenarios.jsonl").read_text("utf-8").splitlines()
SCENARIOS = [json.loads(line) for line in _LINES]


def message(number: int, content: str = "Hello.") -> Message:
    said_at = START + timedelta(minutes=number)
    return Message(id=f"m{number}", role="user", content=content, said_at=said_at)


def passage(number: int, *terms: str) -> Passage:
    return Passage(
        id=f"p{number}",
        message_id=f"m{number}",
        session_id="s",
        role="user",
        speaker="user",
        said_at=START + timedelta(minutes=number),
        position=0,
        start=0,
        text=" ".join(terms),
        terms=terms,
    )


def unit(vector) -> np.ndarray:
    return (np.asarray(vector) / np.linalg.norm(vector)).astype(np.float32)


def steps(plan: dict) -> Iterator[dict]:
    yield plan
    for child in plan.get("children", ()):
        yield from steps(child)


def scans(plan: dict) -> list[str]:
    """The steps of a plan that read every tenant's nodes or edges."""
    return [step["operatorType"] for step in steps(plan) if "Scan" in step["operatorType"]]


CITIES = ["Leeds", "Porto", "Glasgow", "Utrecht", "Denver", "Osaka"]


def story(length: int, friend: str = "Noor") -> list[dict[str, str]]:
    """Turns a day apart, in which the same few entities keep coming back."""
    lines = [
        "I moved to {city} yesterday.",
        "My friend {friend} works at Norvale Labs.",
        "I went to a concert with {friend} last night.",
        "{friend} moved to {city} last week.",
        "She has a beagle called Biscuit.",
    ]
    return [
        {
            "role": "user",
            "content": lines[day % 5].format(city=CITIES[day % 6], friend=friend),
            "timestamp": (START + timedelta(days=day, hours=12)).isoformat(),
            "session_id": f"s{day // 10}",
        }
        for day in range(length)
    ]


def contents(memory, user_id: str) -> dict[str, list]:
    """All that a tenant holds, as records and as a graph, without the clock's marks."""
    reader = memory.store.reader(user_id)
    found: dict[str, list] = {
        kind.table: [record.model_dump(exclude={"recorded_at"}) for record in reader.scan(kind)]
        for kind in (Message, Passage, Extraction, Edit, Entity, Fact, Transition, Event)
    }
    ignored = {"recorded_at": None, "user_id": None}
    for label in ("Entity", "Event", "Message"):
        nodes = f"MATCH (n:{label} {{user_id: $user_id}}) RETURN n ORDER BY n.id"
        found[label] = [row["n"] | ignored for row in reader.query(nodes, {})]
    for kind, (source, target) in EDGE_ENDS.items():
        edges = f"""MATCH (a:{source} {{user_id: $user_id}})-[e:{kind}]->(b:{target})
                    RETURN a.id AS source, e, b.id AS target ORDER BY e.id"""
        found[kind] = [row | {"e": row["e"] | ignored} for row in reader.query(edges, {})]
    return found
