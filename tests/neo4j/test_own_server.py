"""The first start of a database, and a server that dies. In this order, on a server of our own."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphmem import Memory
from graphmem.errors import StoreError
from graphmem.ingest import pipeline
from graphmem.model.message import Message
from graphmem.store.neo4j import Neo4jStore
from graphmem.store.neo4j.transaction import Neo4jTransaction
from tests.neo4j.samples import contents, message, story

pytestmark = pytest.mark.neo4j


def test_many_clients_can_start_on_a_new_database_at_once(own_server):
    def start(number):
        store = Neo4jStore(own_server.uri, auth=own_server.auth)
        try:
            store.transact("first", lambda tx: tx.put([message(number)]))
            return store.check(), store.reader("first").count(Message)
        finally:
            store.close()

    with ThreadPoolExecutor(6) as pool:
        problems, counts = zip(*pool.map(start, range(6)), strict=True)
    assert problems == ([],) * 6
    assert max(counts) == 6


def test_an_ingest_cut_off_by_a_crash_can_be_run_again(own_server, embedded, tmp_path, monkeypatch):
    source = tmp_path / "chat.jsonl"
    source.write_text("\n".join(map(json.dumps, story(30))))
    monkeypatch.setattr(pipeline, "BATCH_MESSAGES", 10)
    finish = Neo4jTransaction.finish

    def crash_before_the_second_commit(self, *, erase):
        finish(self, erase=erase)
        if self.state.counts[Message.table] > 10:
            own_server.kill()

    with Memory(own_server.uri, auth=own_server.auth) as memory:
        with monkeypatch.context() as patch, pytest.raises(StoreError) as caught:
            patch.setattr(Neo4jTransaction, "finish", crash_before_the_second_commit)
            memory.ingest(source)
        assert str(caught.value).startswith(f"lost the connection to Neo4j at {own_server.uri}")
        with pytest.raises(StoreError, match="lost the connection"):
            memory.facts()

        own_server.start()
        receipt = memory.ingest(source)  # the same Memory reconnects
        embedded.ingest(source)
        assert (receipt.known, receipt.added) == (10, 20)
        assert contents(memory, "default") == contents(embedded, "default")
        assert len(memory.store.reader("default").match(["concert"], 100)) == 6
        assert memory.store.check() == []
