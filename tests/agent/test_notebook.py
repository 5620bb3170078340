from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from graphmem import Memory
from graphmem.agent import Blocks, Journal, Notebook
from graphmem.errors import InputError
from graphmem.language.embedder import MiniLM
from graphmem.query import notes


@pytest.fixture
def notebook(memory, clock):
    return Notebook(memory, clock=clock)


def test_a_rewritten_key_keeps_its_history_across_a_restart(location):
    with Memory(**location) as memory:
        for value in ("us-east-1", "us-east-1", "eu-west-2"):
            Notebook(memory).write("deploy_region", value)
    with Memory(**location) as memory:
        notebook = Notebook(memory)
        assert notebook.read("deploy_region") == "eu-west-2"
        assert [r.value for r in notebook.history("deploy_region")] == ["us-east-1", "eu-west-2"]
        context = memory.recall("Which region do we deploy to?").text
        assert "eu-west-2" in context and "us-east-1" not in context
        assert Notebook(memory, user_id="other").read("deploy_region") is None


def test_an_expired_entry_is_never_returned_even_from_the_cache(memory, notebook, clock):
    notebook.write("door_code", "4471", ttl=60)
    assert notebook.read("door_code") == "4471"
    assert notebook.search("door code")[0].text == "4471"
    clock.advance(seconds=60)
    assert notebook.read("door_code") is None
    assert notebook.search("door code") == notebook.history("door_code") == notebook.notes() == []
    assert "4471" not in memory.recall("door code", now=clock()).text
    assert memory.reflect(now=clock()).expired == 1


def test_reads_are_cached_until_anyone_writes(location, memory, notebook, monkeypatch):
    notebook.write("colour", "red")
    embed, calls = memory.embedder.embed, []
    monkeypatch.setattr(memory.embedder, "embed", lambda t: calls.append(t) or embed(t))
    notebook.search("colour"), notebook.read("colour")
    calls.clear()
    assert notebook.search("colour")[0].text == "red"
    assert calls == []
    with Memory(**location) as other:
        Notebook(other).write("colour", "blue")
    assert notebook.read("colour") == notebook.search("colour")[0].text == "blue"


def test_forgetting_a_key_leaves_nothing_in_the_files(tmp_path):
    with Memory(tmp_path / "m.db") as memory:
        notebook = Notebook(memory)
        notebook.write("vault", "zanzibarquux")
        notebook.write("vault", "zanzibarquuy")
        assert notebook.forget("vault") and not notebook.forget("vault")
        assert notebook.history("vault") == []
        assert not any(b"zanzibar" in path.read_bytes() for path in Path(tmp_path).iterdir())


def test_entries_are_exported_and_go_with_a_forgotten_entity(memory, notebook, tmp_path):
    notebook.write("reviewer", "Ask Priya first")
    notebook.write("editor", "vim")
    Blocks(memory).set("persona", "Be brief.")
    memory.export(tmp_path / "log.jsonl")
    with Memory(tmp_path / "copy.db") as copy:
        copy.import_(tmp_path / "log.jsonl")
        assert Notebook(copy).notes() == notebook.notes()
        assert Blocks(copy).get("persona").value == "Be brief."
    memory.forget(entity="Priya")
    assert [note.key for note in notebook.notes()] == ["editor"]
    assert notebook.history("reviewer") == []


def test_search_tells_lookalikes_apart_and_filters_by_kind(memory, notebook):
    notebook.write("staging.dbPort", "5433")
    notebook.write("production.dbPort", "5432")
    notebook.write("db_verdict", "The staging database is too slow", kind="opinion")
    memory.add("I restored the staging database yesterday.", at="2024-02-01T10:00Z")
    assert notebook.search("which port does the staging database use?")[0].text == "5433"
    assert [f.key for f in notebook.search("staging database", kind="opinion")] == ["db_verdict"]
    assert "restored" in notebook.search("staging database", kind="experience")[0].text
    assert notebook.search("banana bread recipe") == []


def test_an_old_entry_is_still_found_by_its_words(notebook, clock, monkeypatch):
    monkeypatch.setattr(notes, "NEWEST", 3)
    for key in ("boiler_serial", "a1", "b2", "c3", "d4"):
        notebook.write(key, "X9")
        clock.advance(seconds=1)
    assert notebook.search("the boiler")[0].key == "boiler_serial"


def test_concurrent_writes_all_reach_the_history(notebook):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: notebook.write("counter", str(n)), range(12)))
    history = notebook.history("counter")
    assert sorted(int(r.value) for r in history) == list(range(12))
    assert notebook.read("counter") == history[-1].value


def test_outcomes_move_the_rank(memory, notebook):
    notebook.write("opener_a", "Open the sales email with a question")
    notebook.write("opener_b", "Open the sales email with a compliment")
    first, second = (found.key for found in notebook.search("how to open a sales email"))
    assert Journal(memory).outcome(first, "overridden") < 0.5
    assert Journal(memory).outcome(second, "replied to") > 0.5
    assert [f.key for f in notebook.search("how to open a sales email")] == [second, first]


@pytest.mark.parametrize(
    "arguments",
    [{"key": " "}, {"value": 3}, {"value": "\ud800"}, {"ttl": 0}, {"ttl": "1h"}, {"kind": "fact"}],
)
def test_bad_arguments_are_named(notebook, arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        notebook.write(**{"key": "k", "value": "v", **arguments})


def test_a_block_keeps_its_limit_and_every_edit(memory):
    blocks = Blocks(memory)
    blocks.set("user", "Likes tea.", description="About the user", limit=30)
    blocks.append("user", "Has a cat.")
    assert blocks.replace("user", "tea", "coffee").description == "About the user"
    with pytest.raises(InputError, match="limit is 30"):
        blocks.append("user", "Plays the bassoon.")
    with pytest.raises(InputError, match="0 times"):
        blocks.replace("user", "tea", "milk")
    assert [r.value for r in blocks.history("user")] == [
        "Likes tea.",
        "Likes tea.\nHas a cat.",
        "Likes coffee.\nHas a cat.",
    ]
    blocks.forget("user")
    assert blocks.all() == blocks.history("user") == []


def test_entries_survive_a_change_of_embedder(location):
    class Shorter(MiniLM):
        name = "shorter"

        def embed(self, texts):
            vectors = super().embed(texts)[:, :200]
            return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    with Memory(**location) as memory:
        Notebook(memory).write("editor", "vim")
    with Memory(**location, embedder=Shorter()) as memory:
        notebook = Notebook(memory)
        notebook.write("shell", "fish")
        assert notebook.search("my editor")[0].text == "vim"
        memory.reflect()
        assert {note.embedder for note in notebook.notes()} == {"shorter"}
