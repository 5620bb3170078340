"""A tenant is erased in batches, and an interruption must not leave half of it in use."""

import pytest

from graphmem.model.message import Message, Succession
from graphmem.store.neo4j import transaction
from tests.neo4j.samples import message, passage, unit

pytestmark = pytest.mark.neo4j


@pytest.fixture
def filled(neo4j_store, monkeypatch):
    def work(tx):
        for number in range(12):
            tx.put([message(number), passage(number, f"word{number}")])
            tx.put_vectors({f"p{number}": unit([1, number])})
        tx.put(Succession(id=f"m{n + 1}", previous_id=f"m{n}") for n in range(11))

    monkeypatch.setattr(transaction, "BATCH", 5)
    neo4j_store.transact("secret name", work)
    return neo4j_store


def test_nothing_is_left_but_a_nameless_version(filled, driver):
    filled.drop("secret name")
    left = driver.execute_query("MATCH (n) RETURN labels(n)[0], properties(n)").records
    assert {row[0] for row in left} == {"GraphmemSchema", "GraphmemTenant"}
    assert "secret" not in str([row[1] for row in left])


def test_the_next_write_finishes_an_interrupted_drop(filled, monkeypatch):
    drop_some = transaction.Neo4jTransaction.drop_some

    def interrupted(self):
        if self.state.dropping:
            raise KeyboardInterrupt
        return drop_some(self)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(transaction.Neo4jTransaction, "drop_some", interrupted)
        filled.drop("secret name")
    assert "interrupted" in filled.check()[0]
    filled.transact("secret name", lambda tx: tx.put([message(50)]))
    reader = filled.reader("secret name")
    assert [found.id for found in reader.scan(Message)] == ["m50"]
    assert reader.term_statistics(["word9"]) == (0, 0, {"word9": 0})
    assert filled.check() == []


def test_another_applications_nodes_are_left_alone(filled, driver):
    driver.execute_query("CREATE (:Message {user_id: 'secret name', theirs: true})")
    filled.drop("secret name")
    summary = driver.execute_query("MATCH (m:Message {theirs: true}) DELETE m").summary
    assert summary.counters.nodes_deleted == 1
