"""A tenant is read and rebuilt in other ways as it grows, and none of them changes a result."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from graphmem.errors import StoreError
from graphmem.ingest import derive
from graphmem.model.message import EVERY, Message
from graphmem.store.neo4j import Neo4jStore, transaction
from graphmem.store.neo4j import store as neo4j_module
from graphmem.store.neo4j.connection import Connection
from tests.neo4j.samples import contents, message, story
from tests.store.test_conformance import TestRecords, TestSearch, TestTenants  # noqa: F401

pytestmark = pytest.mark.neo4j


class HeldEachTime:
    def __init__(self, reader):
        self.reader = reader

    def __getattr__(self, name):
        return getattr(self.reader.held(), name)


@pytest.fixture(params=["with nodes for tags", "from a copy"])
def store(request, neo4j_store, monkeypatch):
    """The contract's tests, imported above, run on this."""
    if request.param == "from a copy":
        reader = neo4j_store.reader
        monkeypatch.setattr(neo4j_store, "reader", lambda user_id: HeldEachTime(reader(user_id)))
    else:
        monkeypatch.setattr(transaction, "SMALL_UP_TO", 2)
    return neo4j_store


def test_a_second_question_asks_the_server_only_whether_anything_changed(served, monkeypatch):
    served.add(story(10))
    first, sent, read = served.recall("the concert with Noor").text, [], Connection._read
    monkeypatch.setattr(Connection, "_read", lambda *given: sent.append(given) or read(*given))
    assert served.recall("the concert with Noor").text == first
    assert len(sent) == 2


def test_a_copy_follows_another_process(neo4j_store, uri, auth):
    other = Neo4jStore(uri, auth=auth)
    other.transact("ann", lambda tx: tx.put([message(1), message(2)]))
    early = neo4j_store.reader("ann").held()
    assert neo4j_store.reader("ann").held().find(Message, [EVERY]) == [message(1), message(2)]
    other.transact("ann", lambda tx: (tx.delete(Message, ["m1"]), tx.put([message(3)])))
    late = neo4j_store.reader("ann").held()
    other.transact("ann", lambda tx: tx.put([message(2, "Changed.")]))
    now = [message(2, "Changed."), message(3)]
    for reader in late, neo4j_store.reader("ann").held(), early:
        assert reader.find(Message, [EVERY]) == now
    other.close()


def test_a_tenant_as_format_1_wrote_it_is_copied_and_written(neo4j_store, driver, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(transaction, "SMALL_UP_TO", 0)
        neo4j_store.transact("ann", lambda tx: tx.put([message(1), message(2)]))
    older = """MATCH (n {user_id: 'ann'}) REMOVE n.written, n.small
               WITH n WHERE n:GraphmemTenant SET n.state = $state"""
    driver.execute_query(older, state='{"sequence": 1, "counts": {"message": 2}}')
    reader = neo4j_store.reader("ann")
    assert reader.held().find(Message, [EVERY]) == [message(1), message(2)]
    now = [message(1), message(2, "Changed."), message(3)]
    neo4j_store.transact("ann", lambda tx: tx.put(now))
    assert reader.held().find(Message, [EVERY]) == reader.find(Message, [EVERY]) == now


@pytest.fixture
def large(served, monkeypatch):
    served.add(story(6))
    monkeypatch.setattr(neo4j_module, "ONE_TRANSACTION_UP_TO", 10)
    monkeypatch.setattr(derive, "chunks", partial(derive.chunks, size=4))
    return served


def test_an_interrupted_rebuild_keeps_writers_out_until_it_is_run_again(large, monkeypatch):
    before = contents(large, "default")
    monkeypatch.setattr(neo4j_module, "PATIENCE", 0)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(derive.Deriver, "update", lambda *_: 1 / 0)
        large.rebuild()
    assert large.facts() == []  # so its steps were committed one by one
    assert "run rebuild again" in large.store.check()[0]
    with pytest.raises(StoreError, match="run rebuild again"):
        large.add("I moved to Lima.")
    assert large.rebuild() == 6
    assert contents(large, "default") == before
    assert large.doctor().problems == []


def test_a_writer_waits_for_the_last_step(large):
    store, counts = large.store, []
    with ThreadPoolExecutor(1) as pool:

        def steps(records):
            writing = pool.submit(store.transact, "default", lambda tx: tx.put([message(1)]))
            with pytest.raises(TimeoutError):
                writing.result(1)
            yield lambda tx: counts.append(tx.count(Message))

        store.transact_in_steps("default", steps)
    assert [*counts, store.reader("default").count(Message)] == [6, 7]
