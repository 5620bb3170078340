"""One embedded memory, shared with other processes that come, go and are killed."""

import random
import subprocess
import sys
import textwrap
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from graphmem.model.graph import Entity
from graphmem.model.message import Passage
from graphmem.store.embedded import EmbeddedStore
from tests.store.samples import Card, entity, ids, passage, put, vector

PRELUDE = """
import os, sys
from graphmem.errors import StoreError
from graphmem.store.embedded import EmbeddedStore
from tests.store.samples import *
path = sys.argv[1]
"""
NAMES = "MATCH (e:Entity) RETURN e.name AS name ORDER BY name"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.db"


@contextmanager
def process(code, *arguments):
    with subprocess.Popen(
        [sys.executable, "-u", "-c", PRELUDE + textwrap.dedent(code), *map(str, arguments)],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as child:
        try:
            yield child
        finally:
            child.kill()


def ask(child):
    print(file=child.stdin, flush=True)
    return child.stdout.readline().strip()


def test_processes_create_one_memory_together_and_lose_no_update(path):
    code = """
        print("ready"), input()
        store = EmbeddedStore(path)
        for _ in range(20):
            store.transact("dana", lambda tx: tx.put([Card(id=str(tx.count(Card)))]))
    """
    with process(code, path) as a, process(code, path) as b, process(code, path) as c:
        assert [child.stdout.readline() for child in (a, b, c)] == ["ready\n"] * 3
        for child in (a, b, c):
            print(file=child.stdin, flush=True)
        assert [child.wait(120) for child in (a, b, c)] == [0, 0, 0]
    with closing(EmbeddedStore(path)) as store:
        assert len(list(store.reader("dana").scan(Card))) == 60
        assert store.check() == []


def test_an_open_process_sees_writes_and_erasures_and_keeps_no_words_on_disk(path):
    code = f"""
        reader = EmbeddedStore(path).reader("dana")
        for _ in sys.stdin:
            half_read = reader.scan(Entity)
            next(half_read, None)
            names = [row["name"] for row in reader.query({NAMES!r}, {{}})]
            hits = reader.nearest(vector(1), 5) + reader.match(["quetzal"], 5)
            print(*names, *ids(hits))
    """

    def forget(transaction):
        transaction.delete(Entity, ["quetzal"])
        transaction.delete(Passage, ["p"])

    with closing(EmbeddedStore(path)) as store, process(code, path) as other:
        put(store, entity("kept"))
        assert ask(other) == "kept"
        put(store, entity("quetzal"), passage("p", "quetzal"), vectors={"p": vector(1)})
        assert ask(other) == "kept quetzal p p"
        store.transact("dana", forget, erase=True)
        assert not any(b"quetzal" in file.read_bytes() for file in path.parent.iterdir())
        assert ask(other) == "kept"
        store.drop("dana")
        put(store, entity("again"))
        assert ask(other) == "again"


def test_a_forked_child_can_use_the_memory_after_its_parent_has_closed_it(path):
    code = f"""
        import signal
        store = EmbeddedStore(path)
        put(store, entity("parent"))
        store.reader("dana").query({NAMES!r}, {{}})
        closed, signal_closed = os.pipe()
        if os.fork():
            store.close()
            os.write(signal_closed, b"!")
            os.wait()
        else:
            signal.alarm(60)
            os.read(closed, 1)
            put(store, entity("child"))
            print(len(store.reader("dana").query({NAMES!r}, {{}})))
            os._exit(0)
    """
    with process(code, path) as parent:
        assert parent.stdout.read() == "2\n"
    with closing(EmbeddedStore(path)) as store:
        assert ids(store.reader("dana").scan(Entity)) == ["child", "parent"]


def test_a_killed_writer_loses_nothing_that_was_acknowledged(path):
    code = """
        store = EmbeddedStore(path)
        while True:
            n = store.reader("dana").count(Entity)
            records = entity(str(n)), passage(str(n), "word " * 300)
            put(store, *records, vectors={str(n): vector(1)}, erase=n % 4 == 3)
            print(n)
    """
    rng = random.Random(0)
    for _ in range(5):
        with process(code, path) as writer:
            first = writer.stdout.readline()
            time.sleep(rng.random() / 10)
            writer.kill()
            acknowledged = (first + writer.stdout.read()).split()
        with closing(EmbeddedStore(path)) as store:
            reader = store.reader("dana")
            assert list(reader.get(Entity, acknowledged)) == acknowledged != []
            assert len(reader.nearest(vector(1), 10_000)) == reader.count(Entity)
            assert store.check() == []


def test_a_disk_that_refuses_writes_damages_nothing(path):
    code = """
        import resource
        store = EmbeddedStore(path)
        put(store, Card(id="before"))
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))
        try:
            put(store, Card(id="lost"), Card(id="large", text="x" * 1_000_000))
        except StoreError as error:
            print(error)
        put(store, Card(id="after"))
    """
    with process(code, path) as child:
        assert "may be full" in child.stdout.read()
        assert child.wait(60) == 0
    with closing(EmbeddedStore(path)) as store:
        assert ids(store.reader("dana").scan(Card)) == ["after", "before"]
        assert store.check() == []


def test_an_unwritable_folder_is_named(path):
    code = """
        if os.geteuid() == 0:
            os.seteuid(65534)  # root may write anywhere
        try:
            EmbeddedStore(path)
        except StoreError as error:
            print(error)
    """
    path.parent.chmod(0o500)
    try:
        with process(code, path) as child:
            assert f"{path}': Permission denied" in child.stdout.read()
    finally:
        path.parent.chmod(0o700)


@pytest.mark.skipif(sys.platform != "linux", reason="needs locks that belong to a descriptor")
def test_copying_the_files_of_an_open_memory_does_it_no_harm(path):
    visitor = """
        store = EmbeddedStore(path)
        store.transact("dana", lambda tx: tx.put([Card(id=sys.argv[2])]))
        print(store.reader("dana").count(Card))
        store.close()
    """
    with closing(EmbeddedStore(path)) as store:
        for turn in range(3):
            store.transact("dana", lambda tx: tx.put([Card(id=str(tx.count(Card)))]))
            EmbeddedStore(path).close()
            for file in path.parent.iterdir():
                file.read_bytes()
            with process(visitor, path, f"visitor {turn}") as child:
                assert child.communicate()[0] == f"{2 * turn + 2}\n"
            assert store.reader("dana").count(Card) == 2 * turn + 2
        assert store.check() == []
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_a_process_that_never_closes_leaves_one_whole_file(path):
    code = """
        store = EmbeddedStore(path)
        store.transact("dana", lambda tx: tx.put([Card(id="a")]))
    """
    with process(code, path) as child:
        assert child.wait(120) == 0
    assert [file.name for file in path.parent.iterdir()] == [path.name]
