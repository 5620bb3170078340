"""What writing and keeping cost, each as a ratio in one run. docs/benchmarks.md has the method."""

import argparse
import random
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import chain, islice
from operator import methodcaller
from pathlib import Path
from unittest.mock import patch

import corpora
from company import CITIES, FAMILY, GIVEN
from graphmem import Memory
from graphmem.ingest.derive import BATCH, chunks
from graphmem.model.graph import Entity, Evidence, Fact
from graphmem.model.record import Record, content_id
from graphmem.model.time import parse_period
from graphmem.store.mirror import mirror
from graphmem.store.neo4j.connection import Connection
from systems import add_neo4j_option, test_server
from timing import (
    compared,
    in_all,
    in_turns,
    p50,
    p95,
    peak_megabytes,
    report,
    report_rates,
    seconds,
)

Fields = dict[str, object]
START = datetime(2000, 1, 1, 12, tzinfo=UTC)
DEMO = Path(__file__).parents[1] / "ingest" / "demo.json"
TURNS = 10  # the parts in which the sides of a long job alternate


@contextmanager
def scratch(neo4j: bool, kept: Path | None = None) -> Iterator[Memory]:
    """A memory that has been written to in both ways, so that all it needs is loaded."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Memory(test_server() if neo4j else kept or Path(folder, "memory.db")) as memory,
    ):
        memory.add("I moved to Porto last week.", user_id=new_user())
        memory.add_facts({"subject": "A", "predicate": "b", "object": "C"}, user_id=new_user())
        yield memory


def new_user() -> str:
    return f"bench-{uuid.uuid4().hex}"


def parts(items: list[Fields]) -> list[list[Fields]]:
    size = -(-len(items) // TURNS)
    return [items[start : start + size] for start in range(0, len(items), size)]


def moves(args: argparse.Namespace) -> None:
    """One more move of house, after ten times as many."""

    def move(n: int) -> Fields:
        said = f"I moved to {CITIES[n % len(CITIES)]} yesterday."
        return {"role": "user", "content": said, "timestamp": START + timedelta(days=7 * n)}

    most = args.size or 1000
    with scratch(args.neo4j) as memory:
        sides = {}
        for size in (most // 10, most):
            add = partial(memory.add, user_id=new_user())
            add([move(n) for n in range(size)])
            sides[f"after {size}"] = [partial(add, [move(size + n)]) for n in range(15)]
        medians = {name: p50(times) for name, times in in_turns(sides).items()}
    report("one more move p50, ms", compared(medians, *reversed(medians)))


def session(args: argparse.Namespace) -> None:
    """People's own chat as one session, beside ten sessions of a tenth each in other tenants."""
    chats = corpora.locomo(args.data / "realtalk")
    said = islice((message for chat in chats for message in chat.messages), args.size or 5000)
    turns: list[Fields] = [
        {**message, "session_id": "one", "timestamp": START + timedelta(minutes=n)}
        for n, message in enumerate(said)
    ]
    with scratch(args.neo4j) as memory:
        long = partial(memory.add, user_id=new_user())
        sides = {
            "long": [partial(long, part) for part in parts(turns)],
            "short": [partial(memory.add, part, user_id=new_user()) for part in parts(turns)],
        }
        for clock, spent in in_all(sides).items():
            spent["short"] /= TURNS
            report(f"{len(turns)} messages, seconds, {clock}", compared(spent, "long", "short"))


def size(args: argparse.Namespace) -> None:
    """Bytes of file for each character of people's own chat."""
    characters = 0
    with tempfile.TemporaryDirectory() as folder:
        with Memory(path := Path(folder, "memory.db")) as memory:
            for chat in islice(corpora.locomo(args.data / "realtalk"), args.size):
                memory.add(chat.messages, user_id=chat.name)
                characters += sum(len(message["content"]) for message in chat.messages)
        figures = {"bytes": path.stat().st_size, "characters": characters}
    report("file", compared(figures, "bytes", "characters"))


def facts(args: argparse.Namespace) -> None:
    """`add_facts` beside `add`, with the same facts as sentences."""
    typed: list[Fields] = []
    sentences: list[Fields] = []
    for n in range(args.size or 1000):
        person = f"{GIVEN[n % len(GIVEN)]} {FAMILY[n // len(GIVEN) % len(FAMILY)]}"
        city, day = CITIES[n // 7 % len(CITIES)], (START + timedelta(days=n)).date()
        typed += [{"subject": person, "predicate": "lives_in", "object": city, "valid_from": day}]
        said = f"{person} moved to {city} on {day.day} {day:%B %Y}."
        sentences += [{"role": "user", "content": said, "timestamp": START + timedelta(days=n)}]
    with scratch(args.neo4j) as memory:
        sides = {
            "typed": [partial(memory.add_facts, typed, user_id=new_user())],
            "sentences": [partial(memory.add, sentences, user_id=new_user())],
        }
        memory.add(sentences[:2], user_id=new_user())  # loads what reads such a sentence
        report_rates("facts", len(typed), sides)


def graph_of(typed: Callable[[], Iterable[Fields]]) -> Iterator[Record]:
    """Entities and then facts, like those that `add_facts` derives, with no log behind them."""
    for name in chain(CITIES, (str(each["subject"]) for each in typed())):
        yield Entity(id=content_id(name), name=name, type="thing")
    for each in typed():
        said = {part: str(each[part]) for part in ("subject", "predicate", "object")}
        began, own_id = parse_period(each["valid_from"], name="valid_from"), content_id(said)
        ends = {f"{end}_id": content_id(said[end]) for end in ("subject", "object")}
        quoted = Evidence(message_id=own_id, speaker="record", said_at=START, quote=str(said))
        times = {"valid_from": began.start, "began": began, "said_at": START}
        yield Fact(id=own_id, group=own_id, evidence=(quoted,), **said, **ends, **times)


def follow(args: argparse.Namespace) -> None:
    """Three hops among many facts, beside 10,000."""

    def company(accounts: int, first: int) -> Iterator[Fields]:
        for n in range(first, accounts):
            other, year = n * 7919 % accounts, 2010 + n % 9
            for subject, predicate, value in (
                (f"Account {n}", "owner", f"Person {other}"),
                (f"Person {n}", "office", f"Office {other}"),
                (f"Office {n}", "located_in", CITIES[n % len(CITIES)]),
            ):
                fact = {"subject": subject, "predicate": predicate, "object": value}
                yield {**fact, "valid_from": year}

    def walk(memory: Memory, user_id: str, account: int) -> None:
        path = ["owner", "office", "located_in"]
        assert memory.follow(f"Account {account}", path, as_of="2020", user_id=user_id).values

    with ExitStack() as stack:
        sides = {}
        for total in (10_000, args.size or 1_000_000):
            # A memory for each, or the larger graph would push the smaller out of the cache.
            memory = stack.enter_context(scratch(args.neo4j, args.db))
            user_id, accounts = f"follow-{total}", total // 3
            missing = partial(company, accounts, memory.store.reader(user_id).count(Fact) // 3)
            if args.graph_only:
                for batch in chunks(graph_of(missing), BATCH if args.neo4j else 20 * BATCH):
                    memory.store.transact(user_id, methodcaller("put", batch))
            else:
                memory.add_facts(missing(), user_id=user_id)
            first = seconds(partial(walk, memory, user_id, 0))  # loads the graph
            report(f"first follow among {total}, seconds", round(first, 1))
            chosen = random.Random(0).sample(range(accounts), 100)
            sides[f"among {total}"] = [partial(walk, memory, user_id, n) for n in chosen]
        slowest = {name: p95(times) for name, times in in_turns(sides).items()}
    report("three-hop follow p95, ms", compared(slowest, *reversed(slowest)))
    report("peak memory, MB", peak_megabytes())


def neo4j(args: argparse.Namespace) -> None:
    """`recall` on the server beside the embedded store, and the nodes that a tenant takes there."""
    chat, user_id = next(corpora.locomo(args.data / "realtalk")), new_user()
    with scratch(neo4j=False) as embedded, scratch(neo4j=True) as served:
        embedded.add(chat.messages, user_id=user_id)
        served.store.transact(user_id, partial(mirror, embedded.store.reader(user_id)))
        asked, send = [question.text for question in chat.questions[: args.size]], Connection._read
        sides = {
            name: [partial(memory.recall, text, user_id=user_id, now=chat.now) for text in asked]
            for name, memory in (("neo4j", served), ("embedded", embedded))
        }
        trips = []
        for call in sides["neo4j"]:  # this also fills the caches that the sides share
            with patch.object(Connection, "_read", autospec=True, side_effect=send) as read:
                call()
            trips.append(read.call_count)
        report("reads from the server", {"first": trips[0], "p50": p50(trips), "p95": p95(trips)})
        medians = {name: p50(times) for name, times in in_turns(sides).items()}
        report("recall p50, ms", compared(medians, "neo4j", "embedded"))
        served.ingest(DEMO, user_id=(demo := new_user()))
        for name, tenant in ("the demo", demo), ("the chat", user_id):
            counting = (
                "MATCH (n {user_id: $user_id}) RETURN count(n) AS nodes, count(n.role) AS messages"
            )
            (counts,) = served.store.reader(tenant).query(counting, {})
            report(name, compared(counts, "nodes", "messages"))


def main() -> None:
    benchmarks = {each.__name__: each for each in (moves, session, size, facts, follow, neo4j)}
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("benchmark", choices=benchmarks)
    options.add_argument("--data", type=Path, default=Path("data"))
    options.add_argument(
        "--size", type=int, help="how many moves, messages, chats, facts or questions"
    )
    options.add_argument("--db", type=Path, help="keep the facts of `follow` here, and reuse them")
    options.add_argument("--graph-only", action="store_true", help="`follow` writes no log")
    add_neo4j_option(options)
    args = options.parse_args()
    benchmarks[args.benchmark](args)


if __name__ == "__main__":
    main()
