"""Kill a process in the middle of each kind of write, and look for anything that was lost.

    python benchmarks/kills.py [--kills 300]

Each process is forked once the models are loaded, works on its own copy of a memory, and gets
SIGKILL at a random moment of its work. Only those that died before they finished are counted.
The memory is then opened again. It must hold all that was acknowledged, pass `doctor`'s checks of
the store and the graph, and end as an unbroken run leaves it once the work is run again.
"""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from itertools import chain
from pathlib import Path

from graphmem import GraphmemWarning, Memory
from graphmem.model.graph import Entity, Event, Fact, Transition
from graphmem.model.message import Message
from graphmem.upkeep.doctor import graph_faults

FIRST_FORMAT = Path(__file__).parents[1] / "tests" / "data" / "stores" / "format-1.db"
CITIES = ["Lisbon", "Oslo", "Denver", "Nairobi", "Osaka", "Quito"]
STEPS = 3


def chat(number):
    return {
        "role": "user",
        "content": f"I moved to {CITIES[number]} last week.",
        "timestamp": f"2020-{number + 1:02}-15T10:00:00+00:00",
    }


def facts(batch):
    return [
        {"subject": f"Firm {n}", "predicate": "plan", "object": f"Plan {batch}"}
        | {"valid_from": str(2010 + batch), "cardinality": "one"}
        for n in range(10)
    ]


# Each piece of work yields what a call has acknowledged: the ids that it stored, or that it erased.
def ingest(memory, folder):
    for number in range(STEPS, 2 * STEPS):
        yield "stored", memory.add(chat(number)).message_ids


def add_facts(memory, folder):
    for batch in range(1, 1 + STEPS):
        yield "stored", memory.add_facts(facts(batch), at="2021-01-01").message_ids


def import_(memory, folder):
    yield "stored", memory.import_(folder.parent / "export.jsonl").message_ids


def rebuild(memory, folder):
    memory.rebuild()
    yield "stored", []


def forget(memory, folder):
    for message_id in (folder.parent / "doomed").read_text().split():
        memory.forget(message_id=message_id)
        yield "erased", [message_id]


def backup(memory, folder):
    for number in range(STEPS):
        if not (folder / f"backup-{number}").exists():
            memory.backup(folder / f"backup-{number}")
        yield "backed-up", [f"backup-{number}"]


def restore(memory, folder):
    memory.restore(folder.parent / "later.db", replace=True)
    yield "stored", sorted(messages(memory))


def migration(memory, folder):
    yield "stored", []  # opening the memory was the work


WORK = [ingest, add_facts, import_, rebuild, forget, backup, restore, migration]


def messages(memory):
    return {
        m.id for user in memory.store.tenants() for m in memory.store.reader(user).scan(Message)
    }


def contents(memory):
    readers = [memory.store.reader(user) for user in memory.store.tenants()]
    kinds = (Entity, Fact, Transition, Event)
    graphs = [[record.id for kind in kinds for record in each.scan(kind)] for each in readers]
    return messages(memory), graphs


def prepare(root):
    with Memory(root / "start.db") as memory:
        added = memory.add([chat(number) for number in range(STEPS)]).message_ids
        memory.add_facts(facts(0), at="2021-01-01")
    (root / "doomed").write_text(" ".join(added[1:]))
    with Memory(shutil.copy(root / "start.db", root / "later.db")) as memory:
        list(ingest(memory, root)), list(add_facts(memory, root))
        memory.export(root / "export.jsonl")


def fresh_copy(root, work):
    folder = root / "trial"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shutil.copy(FIRST_FORMAT if work is migration else root / "start.db", folder / "memory.db")
    return folder


def run(work, folder, kill_after):
    """What was acknowledged, how long it ran, and whether the kill came before the end."""
    receive, acknowledge = os.pipe()
    child = os.fork()
    if not child:
        try:
            os.write(acknowledge, b"\n")
            with Memory(folder / "memory.db") as memory:
                for what, ids in work(memory, folder):
                    os.write(acknowledge, "".join(f"{what} {i}\n" for i in ids).encode())
            os.write(acknowledge, b"finished all\n")
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    os.close(acknowledge)
    with os.fdopen(receive) as pipe:
        pipe.readline()
        start = time.monotonic()
        if kill_after is not None:
            time.sleep(kill_after)
            os.kill(child, signal.SIGKILL)
        said = [tuple(line.split()) for line in pipe]
        seconds = time.monotonic() - start
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) > 0:
        sys.exit(f"{work.__name__} failed by itself")
    return said, seconds, ("finished", "all") not in said


def faults(work, folder, said, kept, expected):
    with Memory(folder / "memory.db") as memory:
        held = messages(memory)
        stored = kept | {i for what, i in said if what == "stored"}
        yield from ["lost"] * len(stored - held)
        yield from ["lost" for what, i in said if what == "erased" and i in held]
        yield from ["lost" for what, i in said if what == "backed-up" and not (folder / i).exists()]
        # As `doctor` does, less the models, which would take most of the time.
        graphs = [graph_faults(memory._pipeline, user) for user in memory.store.tenants()]
        for problem in chain(memory.store.check(), *graphs):
            print(f"{work.__name__}: {problem}", file=sys.stderr)
            yield "unsound"
        list(work(memory, folder))
        yield from ["different"] * (contents(memory) != expected)
    for path in sorted(folder.glob("backup-?")):
        with Memory(path) as copy:
            yield from ["different"] * (contents(copy) != expected)


def measure(root, work, kills, chance):
    folder = fresh_copy(root, work)
    with Memory(folder / "memory.db") as memory:
        before = messages(memory)
        list(work(memory, folder))
        expected = contents(memory)
    seconds = run(work, fresh_copy(root, work), None)[1]
    counts = Counter()
    while counts["kills"] < kills:
        folder = fresh_copy(root, work)
        said, _, was_cut_short = run(work, folder, chance.uniform(0, seconds))
        if was_cut_short:
            counts.update(["kills", *["after an acknowledgement"] * bool(said)])
            counts.update(faults(work, folder, said, before & expected[0], expected))
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=300)
    kills = parser.parse_args().kills
    warnings.simplefilter("ignore", GraphmemWarning)  # as when a message is forgotten twice
    columns = ("kills", "after an acknowledgement", "lost", "unsound", "different")
    print("| Work |", " | ".join(name.capitalize() for name in columns), "|")
    print("|---" * (1 + len(columns)) + "|")
    total, chance = Counter(), random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder))
        for place, work in enumerate(WORK):
            counts = measure(Path(folder), work, len(range(place, kills, len(WORK))), chance)
            total += counts
            cells = " | ".join(str(counts[name]) for name in columns)
            print(f"| {work.__name__.rstrip('_')} | {cells} |", flush=True)
    print("| All |", " | ".join(str(total[name]) for name in columns), "|")
    sys.exit(any(total[name] for name in columns[2:]))


if __name__ == "__main__":
    main()
