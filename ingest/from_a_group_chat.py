"""Ingest a Slack workspace, and say which of its speakers "I" stands for in questions."""

import tempfile
from pathlib import Path

from graphmem import Memory

with tempfile.TemporaryDirectory() as folder, Memory(Path(folder, "memory.db")) as memory:
    memory.ingest(Path(__file__).with_name("slack_export.zip"), me="Dana Reyes")
    for change in memory.history("me", "lives_in").transitions:
        print(change.from_value, "->", change.to_value, change.period)
