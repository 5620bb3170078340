"""How cost grows from 100,000 tokens to a million, and to all of BEAM in one tenant.

The three tenants are built once, and kept in --work with the time that building took.
"""

import argparse
import json
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from pathlib import Path

import corpora
from graphmem import Memory
from metrics import evidence_recall
from speed import start_up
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
    record = work / f"{size}.json"
    if not record.exists():
        if f"growth-{size}" in memory.store.tenants():  # left by a run that was cut short
            memory.forget(user_id=f"growth-{size}")
        taken = {"characters": 0.0, "seconds": 0.0, "cpu seconds": 0.0}
        for chat in chats(data, size):
            cpu = time.process_time()
            taken["seconds"] += seconds(
                partial(memory.add, chat.messages, user_id=f"growth-{size}")
            )
            taken["cpu seconds"] += time.process_time() - cpu
            taken["characters"] += sum(len(message["content"]) for message in chat.messages)
        record.write_text(json.dumps(taken | {"peak MB": peak_megabytes()}))
    return json.loads(record.read_text())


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
    session = f"added-{time.time_ns()}"
    sides = {
        size: [
            partial(
                memory.add,
                text.format(n=n),
                user_id=f"growth-{size}",
                at=chat.now + timedelta(days=400, hours=n),
                session_id=session,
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


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--work", type=Path, required=True)
    options.add_argument("--db", help="a Neo4j URI; the default is a file for each size in --work")
    options.add_argument("--up-to", choices=SIZES[1:], default="large")
    args = options.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    sizes = SIZES[: SIZES.index(args.up_to) + 1]
    places = {size: args.db or str(args.work / f"{size}.db") for size in sizes}
    with ExitStack() as stack:
        memories = {size: stack.enter_context(Memory(place)) for size, place in places.items()}
        memories["100k"].doctor(user_id="growth-100k")  # loads the models
        built = {size: build(memories[size], args.data, size, args.work) for size in sizes}
        report("built", built)
        for clock in ("seconds", "cpu seconds"):
            rates = {size: 1e6 * each[clock] / each["characters"] for size, each in built.items()}
            report(f"ingest {clock} a million characters", compared(rates, sizes[-1], sizes[-2]))
        chat = next(chats(args.data, "1m"))
        measure_questions(memories, chat)
        if "large" in memories:
            measure_evidence(memories["large"], args.data)
        measure_adding(memories, chat)
    report("peak memory, MB", peak_megabytes())
    start_up(places["1m"], "growth-1m", [question.text for question in chat.questions[::3]])


if __name__ == "__main__":
    main()
