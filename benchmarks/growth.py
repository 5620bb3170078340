"""How cost grows from 100,000 tokens to a million, and to all of BEAM in one tenant.

docs/benchmarks.md has the method.
"""

import argparse
import json
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from itertools import islice
from pathlib import Path

import corpora
from graphmem import Memory
from metrics import evidence_recall
from speed import start_up
from systems import add_neo4j_option, test_server
from timing import compared, in_turns, p50, p95, peak_megabytes, report, seconds

SIZES = ("100k", "1m", "large")
ADDED = [
    "I moved to Porto last week, and I love it.",
    "Yesterday I fixed the login bug with my colleague Ingrid.",
    "Our budget is now ${n}00.",
    "Can you explain how the cache works?",
]


def chats(data: Path, size: str) -> Iterator[corpora.Conversation]:
    if size != "large":
        yield next(corpora.beam(data / f"beam-{size}"))
        return
    for folder in ("beam-100k", "beam-500k", "beam-1m"):
        for chat in corpora.beam(data / folder):
            for message in chat.messages:
                message["session_id"] = f"{folder}/{chat.name}/{message['session_id']}"
            yield chat


def build(memory: Memory, data: Path, size: str, work: Path) -> dict[str, float]:
    record, user_id = work / f"{size}.json", f"growth-{size}"
    if not record.exists():
        if user_id in memory.store.tenants():  # left by a run that was cut short
            memory.forget(user_id=user_id)
        taken = {"characters": 0.0, "seconds": 0.0}
        for chat in chats(data, size):
            taken["seconds"] += seconds(partial(memory.add, chat.messages, user_id=user_id))
            taken["characters"] += sum(len(message["content"]) for message in chat.messages)
        record.write_text(json.dumps({name: round(figure, 1) for name, figure in taken.items()}))
    return json.loads(record.read_text())


def measure_ingest(memories: dict[str, Memory], chat: corpora.Conversation) -> None:
    """The same text added to each tenant, since chats differ more in cost than tenants do."""
    *_, base, side = memories
    turns = [message | {"session_id": "added"} for message in chat.messages]
    parts = [turns[start : start + 50] for start in range(0, len(turns), 50)]
    sides = {
        size: [partial(memory.add, part, user_id=f"growth-{size}") for part in parts]
        for size, memory in memories.items()
    }
    taken = {size: sum(times) / 1000 for size, times in in_turns(sides).items()}
    report("ingesting one more chat, seconds", compared(taken, side, base))


def measure_questions(memories: dict[str, Memory], chat: corpora.Conversation) -> None:
    """The million-token chat's questions, put to each tenant."""
    *_, base, side = memories
    for verb in (Memory.recall, Memory.ask):
        sides = {
            size: [
                partial(verb, memory, question.text, user_id=f"growth-{size}", now=chat.now)
                for question in chat.questions
            ]
            for size, memory in memories.items()
        }
        in_turns({size: calls[:3] for size, calls in sides.items()})  # loads each tenant
        slowest = {size: p95(times) for size, times in in_turns(sides).items()}
        report(f"{verb.__name__} p95, ms", compared(slowest, side, base))


def measure_adding(memories: dict[str, Memory], chat: corpora.Conversation) -> None:
    sides = {
        size: [
            partial(
                memory.add,
                text.format(n=n),
                user_id=f"growth-{size}",
                at=chat.now + timedelta(days=400, hours=n),
                session_id="added singly",
            )
            for n, text in enumerate(ADDED * 10, 1)
        ]
        for size, memory in memories.items()
    }
    medians = {size: p50(times) for size, times in in_turns(sides).items()}
    report("adding one message p50, ms", compared(medians, [*memories][-1], "100k"))


def measure_evidence(memory: Memory, data: Path) -> None:
    found = [
        evidence_recall(memory.recall(q.text, user_id="growth-large", now=chat.now).text, q)
        for chat in corpora.beam(data / "beam-1m")
        for q in chat.questions
        if q.evidence
    ]
    figures = {"percent": round(100 * statistics.fmean(found), 1), "n": len(found)}
    report("evidence@2000 of the beam-1m questions in the large case", figures)


def measure(places: dict[str, str], data: Path, work: Path) -> None:
    *_, base, side = places
    with ExitStack() as stack:
        memories = {size: stack.enter_context(Memory(place)) for size, place in places.items()}
        memories["100k"].doctor(user_id="growth-100k")  # loads the models
        built = {size: build(memory, data, size, work) for size, memory in memories.items()}
        report("built", built)
        rates = {size: 1e6 * each["seconds"] / each["characters"] for size, each in built.items()}
        report("ingest, seconds a million characters", compared(rates, side, base))
        chat = next(chats(data, "1m"))
        measure_questions(memories, chat)
        if "large" in memories:
            measure_evidence(memories["large"], data)
    start_up(places["1m"], "growth-1m", [question.text for question in chat.questions[::2]])


def measure_writes(places: dict[str, str], data: Path) -> None:
    with ExitStack() as stack:
        memories = {size: stack.enter_context(Memory(place)) for size, place in places.items()}
        measure_adding(memories, next(chats(data, "1m")))
        measure_ingest(memories, next(islice(corpora.beam(data / "beam-100k"), 1, None)))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, default=Path("data"))
    options.add_argument("--work", type=Path, help="keep the built files here, and reuse them")
    options.add_argument("--up-to", choices=SIZES[1:], default="large")
    add_neo4j_option(options)
    args = options.parse_args()
    if args.neo4j and args.work:
        options.error("--work keeps files, so it does not go with --neo4j")
    sizes = SIZES[: SIZES.index(args.up_to) + 1]
    with tempfile.TemporaryDirectory() as scratch:
        work = args.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        places = {size: test_server() if args.neo4j else str(work / f"{size}.db") for size in sizes}
        measure(places, args.data, work)
        if args.work:  # written to as copies, so that the next run starts from the same files
            places = {size: shutil.copy(place, scratch) for size, place in places.items()}
        measure_writes(places, args.data)
    report("peak memory, MB", peak_megabytes())


if __name__ == "__main__":
    main()
