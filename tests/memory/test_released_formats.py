"""What each released format stored still opens, whole. tests/data/stores/make.py made the files."""

import json
import shutil
from pathlib import Path

import pytest

from graphmem import Memory
from graphmem.agent import Blocks, Notebook, Runbooks
from graphmem.model.tables import tables
from graphmem.store.embedded.tables import FORMAT_VERSION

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
        check_whole(memory, number, tmp_path)


@pytest.mark.parametrize("number", FORMATS)
def test_an_export_imports_whole(memory, number, tmp_path):
    memory.import_(FOLDER / f"format-{number}.jsonl")
    check_whole(memory, number, tmp_path)
