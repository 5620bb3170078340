"""Backups, snapshots, and output that must never land on a memory."""

import json
import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest

from graphmem import InputError, Memory
from graphmem.agent import Blocks, Notebook
from graphmem.model.message import Message
from graphmem.server.keys import create_key, find_key, revoke_key
from tests.memory.stories import MOVE, graph, homes
from tests.memory.test_released_formats import FOLDER


def plan(name, number=0):
    return [{"subject": f"Firm {number}", "predicate": "plan", "object": name}]


def plans(memory, user_id="default"):
    rows = memory.store.reader(user_id).query(
        "MATCH (:Entity {user_id: $user_id})-[:FACT]->(o) RETURN o.name AS name", {}
    )
    return sorted(row["name"] for row in rows)


@contextmanager
def written_meanwhile(location):
    stop = threading.Event()

    def write():
        with Memory(**location) as other:
            number = 0
            while number < 100 and not stop.wait(0.02):
                other.add_facts(plan("Pro", number := number + 1))

    writer = threading.Thread(target=write)
    writer.start()
    try:
        yield
    finally:
        stop.set()
        writer.join()


def test_a_restore_gives_back_chat_typed_facts_notes_vectors_and_keys(memory, location, tmp_path):
    memory.add(MOVE)
    memory.add_facts(plan("Starter"), user_id="crm")
    Notebook(memory).write("editor", "vim")
    key = create_key(memory.store, ["crm"])
    before = graph(memory), graph(memory, "crm")
    probe = memory.embedder.embed(["noodles"])[0]
    nearest = memory.store.reader("default").nearest(probe, 1)[0].passage_id
    assert memory.backup(tmp_path / "backup.db") == 5
    memory.export(tmp_path / "export.jsonl")
    assert "digest" not in (tmp_path / "export.jsonl").read_text()

    memory.forget()
    memory.add_facts(plan("Pro", 1), user_id="crm")
    memory.add_facts(plan("Pro"), user_id="later")
    revoke_key(memory.store, key)
    with Memory(**location) as other:
        assert plans(other, "crm") == ["Pro", "Starter"]
        with pytest.raises(InputError, match="not empty"):
            memory.restore(tmp_path / "backup.db")
        assert memory.restore(tmp_path / "backup.db", replace=True) == 5
        other.add_facts(plan("Gold", 2), user_id="new")
        assert plans(other, "crm") == ["Starter"]
        assert other.store.tenants() == ["crm", "default", "new"]
    assert (graph(memory), graph(memory, "crm")) == before
    assert memory.store.reader("default").nearest(probe, 1)[0].passage_id == nearest
    assert Notebook(memory).read("editor") == "vim"
    assert find_key(memory.store, key).users == ("crm",)
    assert memory.store.check() == []
    revoke_key(memory.store, key)


def test_backups_exports_and_checkups_are_consistent_while_another_writes(
    memory, location, tmp_path
):
    memory.add_facts(plan("Starter"))
    with written_meanwhile(location):
        for number in range(3):
            messages = memory.backup(tmp_path / f"{number}.db")
            with Memory(tmp_path / f"{number}.db") as copy:
                assert len(copy.facts()) == messages
                assert copy.store.check() == []
            assert memory.doctor().problems == []


def test_an_export_is_one_moment(tmp_path, monkeypatch):
    with Memory(tmp_path / "db") as memory, Memory(tmp_path / "db") as other:
        memory.add_facts(plan("Starter"))
        dump = Message.model_dump

        def interrupted(message, **options):
            monkeypatch.undo()
            other.add_facts(plan("Pro", 1))
            Blocks(other).set("late", "text")
            return dump(message, **options)

        monkeypatch.setattr(Message, "model_dump", interrupted)
        assert memory.export(tmp_path / "out") == 1
        assert len(memory.facts()) == 2
    assert "block" not in {json.loads(x).get("table") for x in (tmp_path / "out").open()}


@pytest.fixture
def crashed(tmp_path):
    """A memory as a kill leaves it, with its one fact in the write-ahead log alone."""
    with Memory(tmp_path / "running.db") as memory:
        memory.add_facts(plan("Starter"))
        for suffix in ("", "-wal"):
            shutil.copy(f"{tmp_path}/running.db{suffix}", f"{tmp_path}/crashed.db{suffix}")
    assert b"Starter" not in (tmp_path / "crashed.db").read_bytes()
    return tmp_path / "crashed.db"


def test_a_leftover_log_is_part_of_what_is_restored(memory, crashed):
    assert memory.restore(crashed) == 1
    assert plans(memory) == ["Starter"]


@pytest.mark.parametrize("is_lost", [False, True])
def test_a_leftover_log_does_not_leak_into_a_restored_memory(crashed, tmp_path, is_lost):
    with Memory(tmp_path / "other.db") as other:
        other.add_facts(plan("Pro"))
        other.backup(tmp_path / "backup.db")
    if is_lost:
        crashed.unlink()
    with Memory(crashed) as memory:
        memory.restore(tmp_path / "backup.db", replace=not is_lost)
    with Memory(crashed) as memory:
        assert (plans(memory), memory.store.check()) == (["Pro"], [])
    assert b"Starter" not in crashed.read_bytes()


def test_a_backup_in_the_first_format_is_restored_and_left_as_it_was(memory, tmp_path):
    old = shutil.copy(FOLDER / "format-1.db", tmp_path / "old.db")
    assert memory.restore(old) > 0
    assert memory.doctor().problems == []
    assert old.read_bytes() == (FOLDER / "format-1.db").read_bytes()


def lose_tags(path):
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("DELETE FROM records WHERE kind = 'fact'")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "cannot read the backup"),
        (lambda path: path.write_text('{"format": "graphmem"}\n' * 9), "use import"),
        (lambda path: path.write_bytes(b""), "not a backup"),
        (lambda path: path.unlink(), "no such file"),
        (lose_tags, "nothing changed"),
    ],
)
def test_a_damaged_backup_changes_nothing(memory, tmp_path, damage, cause):
    memory.add_facts(plan("Starter"))
    memory.backup(tmp_path / "backup.db")
    memory.add_facts(plan("Pro", 1))
    damage(tmp_path / "backup.db")
    with pytest.raises(InputError, match=cause):
        memory.restore(tmp_path / "backup.db", replace=True)
    assert plans(memory) == ["Pro", "Starter"]


@pytest.mark.parametrize("write", [Memory.export, Memory.backup])
@pytest.mark.parametrize("name", ["work.db", "work.db-wal", "link", "crashed.db-wal"])
def test_no_output_lands_on_a_memory(memory, tmp_path, crashed, write, name):
    with Memory(tmp_path / "work.db") as work:
        work.add_facts([{"subject": "me", "predicate": "lives_in", "object": "Oslo"}])
    (tmp_path / "link").symlink_to("work.db")
    with pytest.raises(InputError, match="memory"):
        write(memory, tmp_path / name)
    with Memory(tmp_path / "work.db") as work, Memory(crashed) as other:
        assert (homes(work), plans(other)) == (["Oslo"], ["Starter"])
