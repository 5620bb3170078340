"""Slips that people make, and that must neither pass in silence nor cost anything."""

import io
import subprocess
import sys
from datetime import date, datetime

import pytest

from graphmem import GraphmemWarning, InputError, Memory
from graphmem.model.message import Message
from tests.memory.stories import graph, homes, turn

GROUP = [
    turn("2023-01-10T09:00", "I live in Oslo.", name="Dana Reyes"),
    turn("2023-01-10T09:01", "I live in Quito. My aunt Edda Lund lives in Bern.", name="Sam Oduya"),
]
UNDATED = "Dana: I live in New York.\nDana: I moved to Lisbon yesterday.\n"
DATED = (
    "[03/04/2023 09:00] Dana: I live in New York.\n[03/04/2023 10:00] Dana: I moved to Lisbon.\n"
)


@pytest.mark.parametrize(
    ("name", "home"), [("Dana", "Oslo"), ("reyes", "Oslo"), ("Sam", "Quito"), ("Lund", "Bern")]
)
def test_part_of_a_name_finds_the_person(memory, name, home):
    memory.add(GROUP, me="Dana Reyes")
    assert [fact.object for fact in memory.history(name, "lives_in").intervals] == [home]
    assert home in [fact.object for fact in memory.facts(subject=name)]


@pytest.mark.parametrize(("messages", "first"), [(GROUP, "Dana"), (GROUP[:1], None)])
def test_a_mistyped_owner_does_not_replace_the_real_one(memory, messages, first):
    memory.add(messages, me=first)
    with pytest.warns(GraphmemWarning, match="'Dnaa' picks out no speaker .*unchanged"):
        memory.add("I keep bees.", at="2023-02-01", me="Dnaa")
    assert homes(memory) == ["Oslo"]


def test_an_owner_who_has_not_spoken_is_accepted_with_a_warning_and_can_be_changed(memory):
    memory.add(GROUP[1])
    with pytest.warns(GraphmemWarning, match="none of them"):
        memory.add([], me="Dana")
    assert homes(memory) == []
    memory.add(GROUP)
    assert homes(memory) == ["Oslo"]
    memory.add(GROUP, me="sam")
    assert homes(memory) == ["Quito"]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        (UNDATED, {"at": "2023-01-01"}, {"at": "2023-06-01"}),
        (DATED, {}, {"timezone": "Asia/Tokyo"}),
        (DATED, {}, {"date_order": "mdy"}),
    ],
)
def test_a_file_is_not_stored_twice_under_other_options(memory, text, first, second):
    options = {"timezone": "UTC", "date_order": "dmy"}
    memory.ingest(io.StringIO(text), **options | first)
    before = graph(memory)
    for dry_run in (True, False):
        with pytest.warns(GraphmemWarning, match="2 messages were stored before"):
            receipt = memory.ingest(io.StringIO(text), **options | second, dry_run=dry_run)
        assert (receipt.added, receipt.known) == (0, 2)
    assert graph(memory) == before

    memory.forget(entity="Lisbon")
    longer = io.StringIO(text + text.splitlines()[-1].replace("moved to Lisbon", "keep bees"))
    with pytest.warns(GraphmemWarning, match="stored before"):
        assert memory.ingest(longer, **options | second).added == 1
    assert homes(memory) == ["New York"]


def test_one_line_said_on_two_days_is_stored_twice(memory):
    memory.ingest(io.StringIO("Dana: I swam today."), at="2023-01-01")
    with pytest.warns(GraphmemWarning, match="both times"):
        memory.ingest(io.StringIO("Dana: I swam today."), at="2023-01-02")
    assert memory.store.reader("default").count(Message) == 2


def test_reading_files_never_drops_the_locks_on_an_open_memory(tmp_path):
    path = tmp_path / "memory.json"
    (tmp_path / "chat.txt").write_text(UNDATED)
    # A process that closes the file deletes its write-ahead log, unless another holds a lock.
    visit = f"import sqlite3; c = sqlite3.connect({str(path)!r}); c.execute('SELECT * FROM tenants').fetchall(); c.close()"
    with Memory(path) as memory:
        assert memory.ingest(tmp_path, at="2023-01-01").added == 2
        for read in (memory.ingest, memory.import_):
            with pytest.raises(InputError, match="an open memory"):
                read(path)
        subprocess.run([sys.executable, "-c", visit], check=True)
        assert (tmp_path / "memory.json-wal").exists()


def test_a_predicate_in_any_spelling(memory):
    memory.add("I live in Leeds.", at="2023-01-10")
    for spelling in ("LIVES_IN", "Lives in"):
        assert [fact.object for fact in memory.facts(predicate=spelling)] == ["Leeds"]
    with pytest.raises(InputError, match="a predicate is text"):
        memory.facts(predicate=3)


def test_a_path_is_needed_to_export_or_import(memory):
    for call in (memory.export, memory.import_):
        with pytest.raises(InputError, match="the path of a file"):
            call(None)


@pytest.mark.parametrize(
    ("when", "found"),
    [(date(2023, 1, 10), 1), (date(2023, 1, 9), 0), (datetime(2023, 1, 10, 8), 0)],
)
def test_a_date_as_a_cypher_parameter(memory, when, found):
    memory.add("I live in Leeds.", at="2023-01-10T09:00Z")
    query = "MATCH (:Entity)-[f:FACT]->(o:Entity) WHERE f.valid_from <= $when RETURN o.name"
    assert len(memory.cypher(query, {"when": when})) == found


def test_one_role_and_text_pair_is_one_message(memory):
    assert memory.add(("assistant", "I live in Denver."), at="2023-01-10").added == 1
    assert memory.facts(subject="me") == []


def test_asking_about_me_with_no_owner_says_how_to_name_one(memory):
    chat = [{"name": "Ann", "content": "I live in Hull."}, {"name": "Bo", "content": "Nice."}]
    memory.add(chat, at="2023-01-10")
    assert "--me" in memory.ask("Where do I live?").text
    assert "--me" not in memory.ask("Where does Bo live?").text
