"""Add messages as an agent has them, and see that adding them again changes nothing."""

import tempfile
from pathlib import Path

from graphmem import Memory

conversation = [
    {"role": "system", "content": "Keep replies short."},
    {"role": "user", "content": "I live in New York.", "timestamp": "2023-01-10T10:00:00-05:00"},
    {"role": "assistant", "content": "Noted.", "timestamp": "2023-01-10T10:00:02-05:00"},
]

with tempfile.TemporaryDirectory() as folder, Memory(Path(folder, "memory.db")) as memory:
    print("added:", memory.add(conversation, user_id="dana").added)
    print("added again:", memory.add(conversation, user_id="dana").added)

    memory.add("I moved to San Francisco last week.", user_id="dana", at="2023-07-15")
    for fact in memory.facts(user_id="dana"):
        print(fact.predicate, fact.object, "since", fact.began)
