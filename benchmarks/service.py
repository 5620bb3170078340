"""The service on loopback: a request beside the same call in process, and load while a worker dies.

python benchmarks/service.py [--db URI] [--seconds 120]

With `python tests/neo4j/server.py run --` before it, it runs on a private Neo4j server.
"""

import argparse
import os
import random
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import psutil

from graphmem import GraphmemError, Memory
from graphmem.client import Client
from graphmem.server.keys import create_key, revoke_key
from timing import compared, in_turns, p50, p95, report

CLIENTS, TENANTS, WORKERS, PAIRS = 32, 100, 2, 30
TOWNS = ["Oslo", "Lisbon", "Leeds", "Porto", "Riga", "Turin", "Ghent"]
QUESTIONS = ["Where do I live?", "Where did I live before Lisbon?", "When did I buy a kayak?"]
START = datetime(2020, 1, 1, tzinfo=UTC)
RUN = secrets.token_hex(4)  # so that its users are its own, in any memory


def call(memory: Any, kind: str, user_id: str, n: int) -> Any:
    at = START + timedelta(hours=6 * n)
    if kind == "add":
        text = f"I moved to {TOWNS[n % 7]} last week, and I bought kayak number {n} yesterday."
        return memory.add(text, user_id=user_id, at=at)
    if kind == "add_facts":
        fact = {"subject": f"Account {n % 10}", "predicate": "seats", "object": n}
        return memory.add_facts([fact | {"cardinality": "one"}], user_id=user_id, at=at)
    if kind == "add_facts of 10":
        facts = [{"subject": f"Firm {i}", "predicate": "seats", "object": n} for i in range(10)]
        return memory.add_facts(facts, user_id=f"{user_id} {n // 10}", at=at)
    return getattr(memory, kind)(QUESTIONS[n % 3], user_id=user_id)


def overhead(memory: Memory, client: Client) -> None:
    """Each side has a tenant of its own, with the same contents."""
    for kind in ("add", "add_facts", "add_facts of 10", "ask", "recall"):
        sides = {"service": client, "in process": memory}
        taken = in_turns(
            {
                name: [partial(call, side, kind, f"{RUN} {name}", n) for n in range(PAIRS)]
                for name, side in sides.items()
            }
        )
        medians = {name: p50(times) for name, times in taken.items()}
        report(f"{kind}, p50 ms", compared(medians, "service", "in process"))


def load(memory: Memory, url: str, key: str, server: psutil.Process, seconds: float) -> bool:
    """Whether all that was acknowledged is there."""
    taken, stored, failures = defaultdict(list), defaultdict(set), Counter[str]()
    numbers, began = count(), time.monotonic()

    def work(seed: int) -> None:
        choose = random.Random(seed).choice
        with Client(url, key=key) as client:
            while time.monotonic() < began + seconds:
                kind = choose(["add", "add_facts", "ask", "ask"])
                user_id, start = f"{RUN} {choose(range(TENANTS))}", time.perf_counter()
                try:
                    result = call(client, kind, user_id, next(numbers))
                except GraphmemError as error:
                    failures[str(error).rpartition(": ")[2]] += 1
                    continue
                taken[kind].append(1000 * (time.perf_counter() - start))
                stored[user_id].update(getattr(result, "message_ids", ()))

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = pool.map(work, range(CLIENTS))
        time.sleep(seconds / 2)
        max(workers(server), key=lambda worker: worker.cpu_times().user).kill()
        list(clients)
    done, elapsed = sum(map(len, taken.values())), time.monotonic() - began
    report("requests", {"answered": done, "a second": round(done / elapsed, 1), "failed": failures})
    for kind, times in sorted(taken.items()):
        report(f"{kind} under load, ms", {"p50": round(p50(times)), "p95": round(p95(times))})
    lost = sum(len(ids - {m.id for m in memory.messages(user_id=u)}) for u, ids in stored.items())
    report("writes", {"acknowledged": sum(map(len, stored.values())), "lost": lost})
    problems = memory.doctor().problems
    report("afterwards", {"workers": len(workers(server)), "problems": problems})
    return not lost and not problems


def workers(server: psutil.Process) -> list[psutil.Process]:
    return [child for child in server.children() if "--multiprocessing-fork" in child.cmdline()]


@contextmanager
def serving(db: str, log: Path) -> Iterator[tuple[str, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "graphmem", "serve", "--db", db, "--port", str(port)]
    command += ["--workers", str(WORKERS), "--rate", "1000000"]
    with log.open("w") as output, subprocess.Popen(command, stderr=output) as server:
        try:
            while log.read_text().count("startup complete") < WORKERS:
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}", psutil.Process(server.pid)
        finally:
            server.terminate()
    report("exit status on SIGTERM", server.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db", default=os.environ.get("GRAPHMEM_TEST_NEO4J_URI"))
    parser.add_argument("--seconds", type=float, default=120)
    options = parser.parse_args()
    if password := os.environ.get("GRAPHMEM_TEST_NEO4J_PASSWORD"):
        os.environ["NEO4J_PASSWORD"] = password
    with tempfile.TemporaryDirectory() as folder:
        db = options.db or f"{folder}/memory.db"
        with Memory(db) as memory, serving(db, Path(folder, "log")) as (url, server):
            key = create_key(memory.store, None)
            with Client(url, key=key) as client:
                overhead(memory, client)
            is_whole = load(memory, url, key, server, options.seconds)
            revoke_key(memory.store, key)
    report("load average", round(os.getloadavg()[0], 1))
    sys.exit(not is_whole)


if __name__ == "__main__":
    main()
