"""How the cost of typed facts grows: `python benchmarks/typed_facts.py [--facts 100000]`."""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from graphmem import Memory

Fact = dict[str, object]


def account(n: int) -> Fact:
    predicate, value = [("plan", f"Plan {n % 7}"), ("owner", f"Person {n % 997}")][n % 2]
    fact = {"subject": f"Account {n // 6}", "predicate": predicate, "object": value}
    return {**fact, "valid_from": 2010 + n % 13, "cardinality": "one"}


def hub(n: int) -> Fact:
    return {"subject": "Club", "predicate": "member", "object": f"Person {n}", "valid_from": 2020}


def history(n: int) -> Fact:
    fact = {"subject": "Wheat", "predicate": "price", "object": n, "cardinality": "one"}
    return {**fact, "valid_from": f"{1200 + n // 12}-{1 + n % 12:02d}"}


def measure(shape: Callable[[int], Fact], size: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "memory.db")
        with Memory(path) as memory:
            start = time.process_time()
            memory.add_facts(map(shape, range(size)))
            loaded = time.process_time()
            for number in range(size, size + 10):
                memory.add_facts(shape(number))
            one_more = (time.process_time() - loaded) / 10
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(
            f"{shape.__name__:8}{size:>10,} facts {size / (loaded - start):6,.0f} a CPU second; "
            f"one more {one_more * 1000:4.0f} ms; {path.stat().st_size / size / 1000:.1f} kB each "
            f"on disk; peak memory {megabytes} MB",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--facts", type=int, default=100_000)
    most = parser.parse_args().facts
    for each, largest in ((history, 1000), (account, most), (hub, most)):
        measure(each, largest // 10)
        measure(each, largest)
