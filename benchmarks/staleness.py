"""Measure both kinds of error of `later_mention`. docs/recall.md has the method."""

import argparse
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from graphmem import Memory
from graphmem.ingest.passages import passages_of
from graphmem.model.graph import OWNER_ID, Entity, Evidence, Fact
from graphmem.model.message import Message
from graphmem.query.scope import Scope
from graphmem.query.staleness import later_mention

CASES = Path(__file__).with_name("unread_changes.txt")
START = datetime(2024, 3, 1, tzinfo=UTC)


def cases(path: Path) -> Iterator[tuple[list[str], str, bool]]:
    fact: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith(("+", "-")):
            yield fact, line[2:], line[0] == "+"
        elif not line.startswith("#"):
            fact = line.split(" | ")


def is_doubted(memory: Memory, user_id: str, told: list[str], later: str) -> bool:
    """The records are stored directly, so that no extractor can understand the later turns."""
    subject, predicate, value, words = told
    messages = [
        Message(id=f"m{n}", role="user", content=text, said_at=START + timedelta(minutes=n))
        for n, text in enumerate([words, *later.split(" // ")])
    ]
    entity = Entity(id=OWNER_ID if subject == "me" else "subject", name=subject, type="thing")
    fact = Fact(
        id="fact",
        group="group",
        subject_id=entity.id,
        subject=subject,
        predicate=predicate,
        object_id="value",
        object=value,
        valid_from=START,
        said_at=START,
        evidence=(Evidence.of(messages[0], words),),
    )
    passages = [passage for message in messages for passage in passages_of(message)]
    records = [*messages, *passages, entity, Entity(id="value", name=value, type="thing"), fact]
    memory.store.transact(user_id, lambda writing: writing.put(records))
    now = START + timedelta(days=1)
    scope = Scope(memory.store.reader(user_id), memory.ontology, memory.embedder, now)
    return later_mention(fact, scope) is not None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="list those of the tuned-on half")
    arguments = parser.parse_args()
    tally: dict[tuple[str, bool], list[bool]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, Memory(f"{folder}/memory") as memory:
        for number, (told, later, outdates) in enumerate(cases(CASES)):
            half = "held out" if zlib.crc32(later.encode()) % 2 else "tuned on"
            doubted = is_doubted(memory, str(number), told, later)
            tally[half, outdates].append(doubted)
            if arguments.misses and half == "tuned on" and doubted != outdates:
                print("missed" if outdates else "false alarm", told[:3], later)
    for (half, outdates), doubted in sorted(tally.items()):
        kind = "changes noticed" if outdates else "other messages taken for changes"
        print(f"{half}: {sum(doubted)} of {len(doubted)} {kind}")


if __name__ == "__main__":
    main()
