"""The embedded store's copies in memory: graphs and vector matrices."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from graphmem import Memory
from graphmem.errors import QueryError, StoreError
from graphmem.model.graph import Entity, Fact
from graphmem.model.message import Passage
from graphmem.model.record import Node
from graphmem.store.embedded import EmbeddedStore, engine, graph
from graphmem.store.embedded import store as store_module
from graphmem.store.embedded.graph_schema import tables_for
from tests.memory.stories import MOVE
from tests.store.samples import (
    Card,
    delete,
    entity,
    fact,
    graph_in,
    graph_of,
    ids,
    passage,
    put,
    vector,
)

NAMES = "MATCH (e:Entity) RETURN e.name AS name"


@pytest.fixture
def embedded(tmp_path):
    with closing(EmbeddedStore(tmp_path / "memory.db")) as store:
        yield store


@pytest.fixture
def engines(monkeypatch):
    """Every engine that gets made."""
    made = []

    class Counted(engine.Engine):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            made.append(self)

    monkeypatch.setattr(graph, "Engine", Counted)
    return made


def test_a_graph_loads_on_first_use_and_again_only_when_it_must(embedded, engines):
    reader = embedded.reader("dana")
    put(embedded, entity("a"))
    assert reader.count(Entity) == 1
    assert engines == []
    for change, loads, size in [
        (lambda: None, 1, 1),
        (lambda: put(embedded, entity("b")), 1, 2),
        (lambda: put(embedded, entity("x"), user="eve", erase=True), 1, 2),
        (lambda: delete(embedded, Entity, "b", erase=True), 2, 1),
        (lambda: put(embedded, *(entity(str(n)) for n in range(500))), 3, 501),
    ]:
        change()
        assert len(reader.query(NAMES, {})) == size
        assert len(engines) == loads


def test_a_large_graph_loads_in_batches_and_then_takes_changes(embedded, engines, monkeypatch):
    monkeypatch.setattr(graph, "_LOAD_BATCH", 2100)  # the engine works 2,048 rows at a time
    rng, reader = random.Random(0), embedded.reader("dana")
    entities = [entity(f"e{n}", aliases=("a",) * (n % 3)) for n in range(2500)]
    facts = [fact(f"f{n}", "e0", f"e{n}", days=n % 2 or None) for n in range(2500)]
    put(embedded, *entities, *facts)
    assert graph_in(reader) == graph_of(entities + facts)
    for n in rng.sample(range(2500), 15):
        entities[n] = entity(f"e{n}", "renamed", aliases=("b", "c"), number=n)
        facts[n] = fact(f"f{n}", "e0", f"e{n}", "likes", messages=["m"])
        put(embedded, entities[n], facts[n])
    delete(embedded, Fact, *ids(facts[:10]))
    delete(embedded, Entity, *ids(entities[1:10]))
    assert graph_in(reader) == graph_of(entities[:1] + entities[10:] + facts[10:])
    assert len(engines) == 1


def test_totals_are_current_after_changes(embedded):
    reader = embedded.reader("dana")
    totals = ["MATCH (e:Entity) RETURN count(*) AS n", "MATCH ()-[f:FACT]->() RETURN count(*) AS n"]
    for n in range(1, 4):
        put(embedded, entity(f"e{n}"), fact(f"f{n}", "e1", f"e{n}"))
        assert [reader.query(total, {}) for total in totals] == [[{"n": n}]] * 2
    delete(embedded, Fact, "f3")
    delete(embedded, Entity, "e3")
    assert [reader.query(total, {}) for total in totals] == [[{"n": 2}]] * 2


def test_the_least_recently_used_graph_is_dropped(tmp_path, engines, monkeypatch):
    monkeypatch.setattr(store_module, "GRAPH_BUDGET", graph._EMPTY_SIZE * 2.5)
    with closing(EmbeddedStore(tmp_path / "memory.db")) as store:
        for user in "abc":
            put(store, entity(user), user=user)

        def read(user):
            # No $user_id here: a tenant's engine holds nothing of any other.
            assert store.reader(user).query(NAMES, {}) == [{"name": user}]
            return len(engines)

        assert [read(user) for user in "abacab"] == [1, 2, 2, 3, 3, 4]
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(read, "abc" * 6))
        assert sum(not made._database.is_closed for made in engines) <= 2
    assert all(made._database.is_closed for made in engines)


def test_many_different_queries_do_not_pile_up(embedded, engines, monkeypatch):
    monkeypatch.setattr(engine, "_PREPARED_STATEMENTS", 3)
    for n in range(10):
        assert embedded.reader("dana").query(f"RETURN {n} AS n", {}) == [{"n": n}]
    assert len(engines[0]._prepared) <= 3


def test_the_engine_refuses_a_write_by_itself():
    with closing(engine.Engine(1 << 28, tables_for(NAMES))) as bare:
        with pytest.raises(RuntimeError, match="read-only"):
            bare.query("CREATE (:Entity {id: $id})", {"id": "a"})
        assert bare.query(NAMES, {}) == []


@pytest.mark.parametrize("value", [object(), 2**200, [1, "a", [2]], {1: 2, "a": 3}])
def test_a_parameter_that_cannot_be_bound_is_a_query_error(embedded, value):
    with pytest.raises(QueryError):
        embedded.reader("dana").query("RETURN $value + 1", {"value": value})


def test_maps_in_a_list_keep_their_fields_in_any_key_order(embedded):
    pairs = [{"a": "1", "b": "2"}, {"b": "4", "a": "3"}]
    cypher = "UNWIND $pairs AS p RETURN p.a AS a, p.b AS b"
    assert embedded.reader("dana").query(cypher, {"pairs": pairs}) == pairs


def test_a_property_that_the_schema_lacks_is_refused(embedded):
    class Coloured(Card):
        def node(self):
            return Node("Entity", self.id, {"colour": "red"})

    with pytest.raises(StoreError, match=r"Entity\.colour"):
        put(embedded, Coloured(id="a"))


def test_the_matrix_agrees_with_brute_force_through_any_changes(embedded):
    rng, held = np.random.default_rng(0), {}
    for _ in range(30):
        new = {f"p{n}": vector(*rng.normal(size=8)) for n in rng.integers(40, size=5)}
        put(embedded, *(passage(id, "") for id in new), vectors=new)
        gone = [f"p{n}" for n in rng.integers(40, size=4)]
        delete(embedded, Passage, *gone)
        held = {id: values for id, values in (held | new).items() if id not in gone}
        probe = vector(*rng.normal(size=8))
        best = sorted(held, key=lambda id: -held[id] @ probe)[:7]
        assert ids(embedded.reader("dana").nearest(probe, 7)) == best


def test_vectors_of_another_width_are_left_out(embedded):
    narrow = np.array([1, 0], np.float32)
    put(embedded, passage("a", ""), passage("b", ""), vectors={"a": vector(1), "b": narrow})
    assert ids(embedded.reader("dana").nearest(vector(1), 5)) == ["a"]
    assert ids(embedded.reader("dana").nearest(narrow, 5)) == ["b"]


def test_scores_depend_on_neither_other_tenants_nor_arrival_order(embedded):
    passages = [passage(id, "cat") for id in "abcd"] + [passage("e", "dog cat")]
    put(embedded, *passages)
    alone = embedded.reader("dana").match(["cat", "dog"], 3)
    put(embedded, *reversed(passages), user="eve")
    assert ids(alone) == list("eab")
    for user in ("dana", "eve"):
        assert embedded.reader(user).match(["cat", "dog"], 3) == alone


def test_messages_load_only_for_a_query_that_may_read_them(tmp_path, engines):
    with Memory(tmp_path / "memory.db") as memory:
        memory.add(MOVE[:2])
        assert memory.ask("Where do I live?").values == ["New York"]
        memory.add(MOVE[2:])
        assert memory.ask("Where do I live?").values == ["San Francisco"]
        with pytest.raises(RuntimeError, match="Message does not exist"):
            engines[0].query("MATCH (m:Message) RETURN count(m) AS n", {})
        unlabelled = "MATCH (a)-[]->(b) WHERE a.role = 'user' RETURN count(b) AS n"
        reader = memory.store.reader("default")
        assert reader.query(unlabelled, {}) == [{"n": 2}]
        memory.ask("Where do I live?")
        assert reader.query(unlabelled, {}) == [{"n": 2}]
        assert len(engines) == 2
