"""What graphmem/store/interface.py promises of the graph, on every engine."""

import random

import pytest

from graphmem.errors import QueryError
from graphmem.model.graph import Entity, Event, Fact
from graphmem.model.message import Message, Succession
from graphmem.model.record import EDGE_ENDS
from tests.store.samples import (
    entity,
    event,
    fact,
    graph_in,
    graph_of,
    message,
    names,
    one_of_everything,
    put,
)


class TestGraph:
    def test_every_node_and_edge_shows_with_all_its_properties(self, store):
        put(store, *reversed(one_of_everything()))  # edges before their ends
        assert graph_in(store.reader("dana")) == graph_of(one_of_everything())

    def test_a_node_that_is_deleted_and_put_back_keeps_its_edges(self, store):
        put(store, *one_of_everything())
        before = graph_in(store.reader("dana"))
        store.transact("dana", lambda tx: (tx.delete(Entity, ["ny"]), tx.put([entity("ny")])))
        assert graph_in(store.reader("dana")) == before

    @pytest.mark.parametrize("seed", range(3))
    def test_the_graph_follows_any_series_of_changes(self, store, seed):
        rng, held = random.Random(seed), {}
        for _ in range(25):
            wanted = _changed(held, rng)

            def work(transaction, old=held, new=wanted):
                for kind, id in old.keys() - new.keys():
                    transaction.delete(kind, [id])
                transaction.put(record for key, record in new.items() if old.get(key) != record)

            store.transact("dana", work, erase=rng.random() < 0.05)
            held = wanted
            if rng.random() < 0.7:
                assert graph_in(store.reader("dana")) == graph_of(held.values())
                _check_hops(store.reader("dana"), held.values())
        assert store.check() == []

    def test_results_are_plain_values(self, store):
        put(store, *one_of_everything())
        (row,) = store.reader("dana").query(
            """MATCH p = (:Entity {user_id: $user_id})-[f:FACT {id: 'f2'}]->(o:Entity)
               RETURN p, f.valid_to AS open, collect(o) AS nodes, sum(2) AS total""",
            {},
        )
        graph = graph_of(one_of_everything())
        me, sf, edge = graph["Entity", "me"], graph["Entity", "sf"], graph["FACT", "f2", "me", "sf"]
        path = {"nodes": [me, sf], "edges": [edge]}
        assert row == {"p": path, "open": None, "nodes": [sf], "total": 2}
        assert type(row["total"]) is int

    def test_a_statement_can_run_again_with_other_values(self, store):
        put(store, *(entity(name) for name in "abcd"))
        cypher = """UNWIND $ids AS id MATCH (e:Entity {id: id}) WHERE e.user_id = $user_id
                    RETURN e.name AS name ORDER BY name LIMIT $limit"""
        for wanted, limit in [("abc", 2), ("dc", 3), ("", 1), ("abcd", 3), ("bcd", 1), ("a", 999)]:
            rows = store.reader("dana").query(cypher, {"ids": list(wanted), "limit": limit})
            assert [row["name"] for row in rows] == sorted(wanted)[:limit]

    def test_parameters_may_go_unused_and_user_id_cannot_be_overridden(self, store):
        reader = store.reader("dana")
        assert reader.query("RETURN 1 AS one; // done", {"unused": []}) == [{"one": 1}]
        assert reader.query("RETURN $user_id AS id", {"user_id": "eve"}) == [{"id": "dana"}]

    @pytest.mark.parametrize(
        "cypher",
        [
            "MATCH (e:Entity) DETACH DELETE e",
            "MATCH (e:Entity) SET e.name = 'x'",
            "RETURN 1; MATCH (e:Entity) DETACH DELETE e",
            "MATCH (e:Entity RETURN e",
            "RETURN nothing",
            "RETURN no_such_function(1)",
            "MATCH (e:Entity) WHERE e.id = $missing RETURN e",
            "",
        ],
    )
    def test_a_bad_query_gets_one_line_and_changes_nothing(self, store, cypher):
        put(store, entity("kept"))
        with pytest.raises(QueryError) as error:
            store.reader("dana").query(cypher, {})
        assert "\n" not in str(error.value)
        assert names(store.reader("dana")) == ["kept"]


def _changed(held, rng):
    """The records after a few random additions, replacements and deletions."""

    def some(prefix):
        return f"{prefix}{rng.randrange(6)}"

    wanted = {key: record for key, record in held.items() if rng.random() > 0.08}
    for record in [
        *(entity(some("e"), some("name"), number=rng.choice([None, 1.5])) for _ in range(2)),
        entity(some("e"), aliases=tuple(some("alias") for _ in range(rng.randrange(3)))),
        message(some("m"), some("text")),
        Succession(id=some("m"), previous_id=some("m")),
        event(some("v"), some("e"), [some("e")], [some("m")], some("text")),
        *(fact(some("f"), some("e"), some("e"), days=rng.choice([None, 3])) for _ in range(3)),
    ]:
        wanted[type(record), record.id] = record
    kinds = {"Entity": Entity, "Message": Message, "Event": Event}
    return {
        key: record
        for key, record in wanted.items()
        if all(
            (kinds[label], id) in wanted
            for edge in record.edges()
            for label, id in zip(EDGE_ENDS[edge.type], (edge.source, edge.target), strict=True)
        )
    }


def _check_hops(reader, records):
    """Lookups by id, in both directions, take other paths through an engine than scans do."""
    facts = [record for record in records if isinstance(record, Fact)]
    node = "(:Entity {id: $id, user_id: $user_id})"
    for id in ("e0", "e1", "e2"):
        rows = reader.query(f"MATCH {node}-[f:FACT]->(:Entity) RETURN f.id AS id", {"id": id})
        assert sorted(r["id"] for r in rows) == sorted(f.id for f in facts if f.subject_id == id)
        rows = reader.query(f"MATCH {node}<-[f:FACT]-(:Entity) RETURN count(*) AS n", {"id": id})
        assert rows == [{"n": sum(f.object_id == id for f in facts)}]
