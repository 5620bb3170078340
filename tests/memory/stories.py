"""Conversations that several test files tell."""

from datetime import UTC, datetime, timedelta

from graphmem.model.graph import Entity, Event, Fact, Transition
from graphmem.model.message import Succession

CITIES = ["Lisbon", "Oslo", "Denver", "Nairobi", "Osaka", "Quito", "Perth"]
CHATTER = [
    "My sister Ingrid lives in {city}.",
    "I bought a red kayak yesterday.",
    "How long should bread cool before I slice it?",
    "I moved to {city} last week.",
    "She works at Halvard Marine.",
]


def turn(when, content, role="user", **more):
    return {"role": role, "content": content, "timestamp": f"{when}+00:00", **more}


MOVE = [
    turn("2023-01-10T09:00", "I live in New York. I work at Acme.", session_id="s1"),
    turn("2023-01-10T09:05", "My sister Ingrid lives in Bergen.", session_id="s1"),
    turn("2023-07-15T13:00", "I moved to San Francisco last week. I love ramen.", session_id="s2"),
    turn("2023-07-15T13:01", "Welcome to San Francisco! Enjoy.", "assistant", session_id="s2"),
]


def long_story(length):
    start = datetime(2020, 1, 1, tzinfo=UTC)
    return [
        {
            "role": "user",
            "content": CHATTER[n % len(CHATTER)].format(city=CITIES[n % len(CITIES)]),
            "timestamp": (start + timedelta(days=9 * (n // 3), minutes=n)).isoformat(),
            "session_id": f"s{n // 12}",
        }
        for n in range(length)
    ]


def homes(memory, **options):
    return [f.object for f in memory.facts(subject="me", predicate="lives_in", **options)]


def graph(memory, user_id="default"):
    reader = memory.store.reader(user_id)
    kinds = (Entity, Fact, Transition, Event, Succession)
    return {kind.table: list(reader.scan(kind)) for kind in kinds}
