"""The embedded store's file: opening it, failing to write it, and erasing from it."""

import os
import random
import sqlite3
import stat
import tempfile
from contextlib import closing

import pytest

from graphmem.errors import StoreError
from graphmem.model.assertion import Mention
from graphmem.model.claim import Naming
from graphmem.model.graph import Entity
from graphmem.model.message import Message, Passage
from graphmem.store.embedded import EmbeddedStore, file
from tests.store.samples import Card, delete, entity, fact, ids, message, passage, put, vector


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.db"


@pytest.fixture
def embedded(path):
    with closing(EmbeddedStore(path)) as store:
        yield store


def contents(folder):
    return {entry.name: entry.read_bytes() for entry in folder.iterdir()}


def on_disk(folder):
    return b"".join(contents(folder).values())


def sql(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [connection.execute(statement).fetchone() for statement in statements]


@pytest.mark.parametrize("name", ["a/b/memory.db", "what? #1 100%.db", "記憶"])
def test_a_memory_is_private_durable_and_marked(tmp_path, name):
    path = tmp_path / name
    with closing(EmbeddedStore(str(path))) as store:
        put(store, Card(id="a"))
        modes = [stat.S_IMODE(entry.stat().st_mode) for entry in path.parent.iterdir()]
        assert modes == [0o600] * 3
    assert list(path.parent.iterdir()) == [path]
    marks = sql(path, "PRAGMA application_id", "PRAGMA user_version", "PRAGMA journal_mode")
    assert marks == [(0x474D454D,), (2,), ("wal",)]
    with closing(EmbeddedStore(path)) as store:
        assert store.reader("dana").count(Card) == 1


def test_an_empty_file_becomes_a_private_memory(path):
    path.touch(0o644)
    EmbeddedStore(path).close()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_text("My notes.\n" * 500),
        lambda path: path.write_text("x"),
        lambda path: sql(path, "CREATE TABLE recipes (name)"),
        lambda path: sql(path, "PRAGMA journal_mode = WAL", "CREATE TABLE recipes (name)"),
    ],
    ids=["text", "one byte", "sqlite", "sqlite with a log"],
)
def test_a_foreign_file_is_refused_untouched(path, make):
    make(path)
    before = contents(path.parent), path.stat().st_mode
    with pytest.raises(StoreError, match=r"memory\.db.*not a graphmem memory"):
        EmbeddedStore(path)
    assert (contents(path.parent), path.stat().st_mode) == before


def test_a_newer_format_is_refused_untouched(path):
    EmbeddedStore(path).close()
    sql(path, "PRAGMA user_version = 3")
    before = contents(path.parent)
    with pytest.raises(StoreError, match=r"format 3.*upgrade graphmem"):
        EmbeddedStore(path)
    assert contents(path.parent) == before


def test_a_cut_off_file_is_called_damaged(path):
    EmbeddedStore(path).close()
    os.truncate(path, 6000)
    with pytest.raises(StoreError, match="damaged"):
        EmbeddedStore(path)


def test_paths_that_cannot_be_a_memory(tmp_path):
    (tmp_path / "notes").write_text("notes")
    os.mkfifo(tmp_path / "pipe")
    for path, cause in [
        (tmp_path, "is a folder"),
        (tmp_path / "notes" / "memory.db", "part of its path is a file"),
        (tmp_path / "pipe", "not an ordinary file"),
        (tmp_path / ("x" * 300), "too long"),
        (tmp_path / "a\0b", "null"),
        (":memory:", "path of a file"),
        ("", "path of a file"),
    ]:
        with pytest.raises(StoreError, match=cause):
            EmbeddedStore(path)


def test_a_full_disk_damages_nothing(path, monkeypatch):
    monkeypatch.setattr(file, "_PRAGMAS", (*file._PRAGMAS, "PRAGMA max_page_count = 60"))
    with closing(EmbeddedStore(path)) as store:
        put(store, Card(id="before"))
        with pytest.raises(StoreError, match="the disk is full"):
            put(store, Card(id="lost"), Card(id="large", text="x" * 1_000_000))
        put(store, Card(id="after"))
        assert ids(store.reader("dana").scan(Card)) == ["after", "before"]
        assert store.check() == []


def test_misuse_is_an_error_not_a_hang_or_a_stray_write(embedded):
    with pytest.raises(StoreError, match="inside another"):
        embedded.transact("dana", lambda _: put(embedded, Card(id="a")))
    kept = embedded.transact("dana", lambda transaction: transaction)
    with pytest.raises(StoreError, match="has ended"):
        kept.put([Card(id="a")])
    embedded.close()
    with pytest.raises(StoreError, match="closed"):
        embedded.reader("dana").count(Card)


def test_check_finds_what_is_wrong(embedded, path):
    put(embedded, entity("me"), fact("f", "me", "nobody"), passage("p", "cat"))
    assert embedded.reader("dana").query("MATCH ()-[f:FACT]->() RETURN f", {}) == []
    assert embedded.check() == ["1 FACT edges lack a node at one end."]
    sql(path, "DELETE FROM records WHERE kind = 'passage'")
    found = " ".join(embedded.check())
    assert "tags point at no record" in found
    assert "keyword entries belong to no passage" in found
    assert "counts are wrong" in found


def everywhere(word, id):
    """Records that put a word into every table."""
    return [
        message(id, f"About {word}. " * (1 + 400 * id.endswith("7"))),
        passage(id, f"about {word}"),
        entity(id, word, aliases=(word,)),
        Card(id=f"{id} {word}", labels=(word, "all"), rank=word),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_erased_words_are_in_no_file(embedded, tmp_path, seed):
    rng = random.Random(seed)
    # FTS5 shares the prefixes of neighbouring terms, so it is their ends that are looked for.
    words = {f"r{n}": "".join(rng.choices("bcdfghjklmnpqrstvwxz", k=16)) for n in range(300)}
    vectors = {id: vector(rng.random(), rng.random(), rng.random()) for id in words}
    order = rng.sample(sorted(words), len(words))
    for start in range(0, len(order), 20):
        batch = order[start : start + 20]
        records = [record for id in batch for record in everywhere(words[id], id)]
        put(embedded, *records, vectors={id: vectors[id] for id in batch})
    secret, redacted, kept = order[:100], order[100:120], order[120:]

    def forget(transaction):
        for kind in (Message, Passage, Entity):
            transaction.delete(kind, secret)
        transaction.delete(Card, [f"{id} {words[id]}" for id in secret + redacted])
        transaction.put(record for id in redacted for record in everywhere("redacted", id))

    embedded.transact("dana", forget, erase=True)
    disk = on_disk(tmp_path)
    assert [id for id in secret + redacted if words[id][6:].encode() in disk] == []
    assert [id for id in secret + redacted if vectors[id][:3].tobytes() in disk] == []
    assert all(words[id].encode() in disk for id in kept[:5])
    assert ids(embedded.reader("dana").match([words[kept[0]]], 5)) == [kept[0]]
    assert embedded.check() == []


def test_words_that_came_and_went_earlier_are_erased_too(embedded, tmp_path):
    def come_and_go(transaction):
        transaction.put([passage("p", "quetzal"), entity("quetzal")])
        transaction.delete(Passage, ["p"])
        transaction.delete(Entity, ["quetzal"])

    embedded.transact("dana", come_and_go)
    delete(embedded, Card, "nothing", erase=True)
    assert b"quetzal" not in on_disk(tmp_path)


def test_a_dropped_tenant_leaves_not_even_its_id(embedded, tmp_path):
    put(embedded, *everywhere("quetzal", "a"), user="zebedee")
    put(embedded, *everywhere("sparrow", "a"))
    embedded.drop("zebedee")
    disk = on_disk(tmp_path)
    assert b"quetzal" not in disk
    assert b"zebedee" not in disk
    assert b"sparrow" in disk


def test_an_erasure_that_is_held_up_says_so_and_finishes_on_opening(embedded, path, monkeypatch):
    put(embedded, *everywhere("quetzal", "a"))
    monkeypatch.setattr(file, "LOCK_TIMEOUT", 0.05)
    with closing(sqlite3.connect(path, isolation_level=None)) as browser:
        browser.execute("BEGIN")
        browser.execute("SELECT count(*) FROM records").fetchall()
        with pytest.raises(StoreError, match="can no longer be found"):
            embedded.drop("dana")
        assert "erasure is unfinished" in embedded.check()[0]
    assert embedded.reader("dana").count(Message) == 0
    with closing(EmbeddedStore(path)) as again:
        assert again.check() == []
        assert b"quetzal" not in on_disk(path.parent)


def test_loading_a_graph_writes_no_file(embedded, tmp_path, monkeypatch):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    monkeypatch.chdir(elsewhere)
    monkeypatch.setenv("TMPDIR", str(elsewhere))
    monkeypatch.setattr(tempfile, "tempdir", None)
    put(embedded, *everywhere("quetzal", "a"))
    assert embedded.reader("dana").query("MATCH (n) RETURN count(n) AS n", {}) == [{"n": 2}]
    assert list(elsewhere.iterdir()) == []


def test_a_deflated_record_is_read_retagged_and_called_damaged(embedded, path):
    def naming(entity_id):
        mention = Mention(name='Zoë\n"\ud800', form="name")
        return Naming(id="n", mention=mention, entity_id=entity_id)

    put(embedded, naming("first"))
    put(embedded, naming("second"))
    assert embedded.reader("dana").find(Naming, ["entity:first"]) == []
    assert embedded.reader("dana").find(Naming, ["entity:second"]) == [naming("second")]
    assert sql(path, "SELECT length(body) < 150 FROM records") == [(1,)]
    sql(path, "UPDATE records SET body = x'ffff'")
    with pytest.raises(StoreError, match="restore the memory"):
        embedded.reader("dana").get(Naming, ["n"])
