"""Fit what matters to a request into a token budget, ready for any model's prompt."""

from tempfile import TemporaryDirectory

from graphmem import Memory

with TemporaryDirectory() as folder, Memory(f"{folder}/memory.db") as memory:
    memory.add("I live in New York, and I love jazz.", at="2023-01-10T09:00:00-05:00")
    memory.add("I moved to San Francisco last week.", at="2023-07-15T13:00:00-07:00")

    context = memory.recall("Plan a weekend in my old city", budget=300, now="2023-09-01")
    print(context.text)
    print(f"({context.tokens} tokens)")
