"""Preview a ChatGPT export, then ingest it. Give the path of your own, or none for the sample."""

import sys
import tempfile
from pathlib import Path

from graphmem import Memory

export = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("chatgpt_export.zip")

with tempfile.TemporaryDirectory() as folder, Memory(Path(folder, "memory.db")) as memory:
    for fact in memory.ingest(export, dry_run=True).facts:
        print("would store:", fact.predicate, fact.object)

    # The export's times are in UTC. The zone decides which day "yesterday" was.
    receipt = memory.ingest(export, timezone="America/New_York")
    print("added:", receipt.added, "skipped:", receipt.skipped)
    print(memory.ask("Where do I live?").text)
