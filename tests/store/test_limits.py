"""The hard limits on a user's Cypher, and the address space that graphs take."""

import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from graphmem import Memory
from graphmem.errors import GraphmemWarning, QueryError, StoreError
from graphmem.resources import FACTS_ONLY
from graphmem.store import sandbox
from graphmem.store.embedded import EmbeddedStore, graph
from tests.store.samples import entity, fact, put

NAMES = "MATCH (e:Entity {user_id: $user_id}) RETURN e.name AS name"
FOUR = ", ".join(f"({name}:Entity {{user_id: $user_id}})" for name in "abcd")


def workers():
    return [p for p in psutil.Process().children() if sandbox.__name__ in p.cmdline()]


def test_a_users_query_sees_each_write_and_its_process_ends_with_the_store(store):
    before = workers()
    put(store, entity("a"))
    assert store.cypher("dana", NAMES, {}) == [{"name": "a"}]
    put(store, entity("a", "renamed"))
    assert store.cypher("dana", NAMES, {}) == [{"name": "renamed"}]
    with pytest.raises(QueryError, match="failed"):
        store.cypher("dana", "RETURN nothing(1)", {})
    with pytest.raises(QueryError, match="parameter"):
        store.cypher("dana", "RETURN $f", {"f": lambda: 1})
    assert len(workers()) == len(before) + 1
    store.close()
    assert workers() == before


@pytest.mark.parametrize("opening", ["", FACTS_ONLY])
def test_rows_time_and_memory_are_bounded_however_a_query_opens(store, monkeypatch, opening):
    put(store, *(entity(f"e{n}") for n in range(200)))
    with pytest.raises(QueryError, match="more than 100,000 rows"):
        store.cypher("dana", opening + "UNWIND range(0, 100000) AS x RETURN x", {})
    with monkeypatch.context() as patch, pytest.raises(QueryError, match="stopped after"):
        patch.setattr(sandbox, "SECONDS", 0.3)
        slow = f"MATCH {FOUR} WHERE a.name + b.name < c.name + d.name RETURN count(*)"
        store.cypher("dana", opening + slow, {})
    with monkeypatch.context() as patch, pytest.raises(QueryError, match="memory"):
        # Neo4j sends a long list so slowly that the time would run out before 200 MB had come.
        patch.setattr(sandbox, "MEMORY", (200 if isinstance(store, EmbeddedStore) else 10) * 10**6)
        store.cypher("dana", opening + "RETURN range(1, 100000000) AS x", {})
    assert len(store.cypher("dana", NAMES, {})) == 200


def test_a_memorys_cypher_is_bounded(memory):
    with pytest.raises(QueryError, match="100,000 rows"):
        memory.cypher(FACTS_ONLY + "UNWIND range(0, 100000) AS x RETURN x")


def test_without_the_engine_doctor_gives_the_fix_and_recall_works(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ladybug", None)
    with Memory(tmp_path / "memory.db") as memory:
        assert "brew install openssl@3" in memory.doctor().problems[0]
        memory.add("I live in Leeds.", at="2023-01-01")
        with pytest.raises(StoreError, match="OpenSSL 3"):
            memory.ask("Where do I live?")
        with pytest.warns(GraphmemWarning, match="OpenSSL 3"):
            assert "Leeds" in memory.recall("Where do I live?").text


def test_graphmems_own_queries_start_no_process(store):
    before = workers()
    put(store, entity("a"))
    assert store.reader("dana").query(FACTS_ONLY + NAMES, {}) == [{"name": "a"}]
    assert workers() == before


def test_an_engine_that_runs_out_of_room_grows(tmp_path, monkeypatch):
    monkeypatch.setattr(graph, "_LEAST_POOL", 32 << 20)
    with closing(EmbeddedStore(tmp_path / "memory.db")) as store:
        put(store, *(entity(f"e{n}") for n in range(900)), fact("f", "e0", "e1"))
        pairs = (
            "MATCH (a:Entity), (b:Entity) RETURN count(DISTINCT a.id + ' and then ' + b.id) AS n"
        )
        assert store.reader("dana").query(pairs, {}) == [{"n": 810_000}]
        with store._graphs.use("dana") as slot:
            assert slot.copy._pool > 32 << 20


MANY_TENANTS = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
from graphmem.store.embedded import EmbeddedStore
store = EmbeddedStore(sys.argv[1])
print(sum(store.reader(str(n)).query("RETURN 1 AS n", {})[0]["n"] for n in range(16)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_many_tenants_fit_under_a_limit_on_address_space(tmp_path):
    command = [sys.executable, "-c", MANY_TENANTS, tmp_path / "memory.db"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "16\n", done.stderr
