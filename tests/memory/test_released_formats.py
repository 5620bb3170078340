"""What each released format stored still opens, whole. tests/data/stores/make.py made the files."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from graphmem import Memory
from graphmem.agent import Blocks, Notebook, Runbooks
from graphmem.ingest.derive import derive_again
from graphmem.ingest.pipeline import profile_of
from graphmem.model.ontology import default_ontology
from graphmem.model.tables import tables
from graphmem.store.embedded.tables import FORMAT_VERSION
from graphmem.store.location import open_store
from tests.conftest import NEO4J_AUTH, NEO4J_URI

FOLDER = Path(__file__).parents[1] / "data" / "stores"
FORMATS = range(1, FORMAT_VERSION + 1)


def records(path):
    lines = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return {
        (x["user_id"], x["table"], x["record"]["id"]): x["record"] for x in lines if "table" in x
    }


def keeps(new, old):
    """A later version may add fields, but not lose or change one."""
    if isinstance(old, dict):
        return all(key in new and keeps(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(keeps, new, old))
    return new == old


def check_whole(memory, number, folder):
    memory.export(folder / "again.jsonl")
    then, now = records(FOLDER / f"format-{number}.jsonl"), records(folder / "again.jsonl")
    assert now.keys() == then.keys()
    assert [key for key in then if not keeps(now[key], then[key])] == []
    assert memory.store.check() == []
    check_answers(memory)
    memory.rebuild()
    check_answers(memory)
    assert memory.doctor().problems == []


def check_answers(memory):
    answer = memory.ask("Where did I live before San Francisco?", user_id="dana", now="2024-06-01")
    assert answer.values == ["New York"]
    assert "Olive Branch" in memory.recall("Olive Branch", user_id="dana", budget=100).text
    assert memory.facts(user_id="dana", predicate="allergic_to") == []
    assert [r.value for r in Notebook(memory, user_id="eli").history("region")] == [
        "eu-west-1",
        "eu-north-1",
    ]
    assert Blocks(memory, user_id="eli").get("persona").value == "You are terse."
    assert Runbooks(memory, user_id="eli").get("release")


@pytest.mark.parametrize("number", FORMATS)
def test_a_store_opens_whole(number, tmp_path):
    with Memory(shutil.copy(FOLDER / f"format-{number}.db", tmp_path)) as memory:
        for user_id in ("dana", "eli"):
            reader = memory.store.reader(user_id)
            for kind in tables().values():
                stored = list(reader.scan(kind))
                assert len(stored) == reader.count(kind)
                for record in stored:  # today's tags find what was stored under the old ones
                    assert all(record in reader.find(kind, [tag]) for tag in record.tags())
        assert memory.doctor().problems == []
        check_whole(memory, number, tmp_path)


def test_an_interrupted_upgrade_starts_again(tmp_path):
    path, begun = shutil.copy(FOLDER / "format-1.db", tmp_path), []

    def stop_at_the_second_tenant(tx):
        if begun:
            raise KeyboardInterrupt
        begun.append(derive_again(tx, default_ontology(), profile_of(tx)))

    with closing(open_store(path)) as store, pytest.raises(KeyboardInterrupt):
        store.upgrade(stop_at_the_second_tenant)
    with Memory(path) as memory:
        assert memory.doctor().problems == []
        memory.store.upgrade(stop_at_the_second_tenant)  # it is not run again


@pytest.mark.neo4j
def test_a_server_of_format_1_opens_whole(tmp_path):
    with closing(open_store(NEO4J_URI, auth=NEO4J_AUTH)) as server:
        for user_id in server.tenants():
            server.drop(user_id)
        with closing(open_store(shutil.copy(FOLDER / "format-1.db", tmp_path))) as old:
            for user_id in old.tenants():
                stored = [r for kind in tables().values() for r in old.reader(user_id).scan(kind)]
                server.transact(user_id, lambda tx, stored=stored: tx.put(stored))
        server._connection.write(lambda run: run("MATCH (s:GraphmemSchema) SET s.version = 1"))
    with Memory(NEO4J_URI, auth=NEO4J_AUTH) as memory:
        assert memory.doctor().problems == []
        check_whole(memory, 1, tmp_path)


@pytest.mark.parametrize("number", FORMATS)
def test_an_export_imports_whole(memory, number, tmp_path):
    memory.import_(FOLDER / f"format-{number}.jsonl")
    check_whole(memory, number, tmp_path)
