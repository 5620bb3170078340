import errno
from contextlib import suppress
from datetime import date
from pathlib import Path

import pytest

from graphmem.agent import Journal, Notebook, sync_workspace
from graphmem.errors import InputError


class Folder:
    def __init__(self, memory, path):
        self.memory, self.path = memory, path

    def sync(self, **options):
        return sync_workspace(self.memory, self.path, **options)

    def text(self, page):
        return (self.path / f"{page}.md").read_text(encoding="utf-8")

    def save(self, page, text):
        (self.path / f"{page}.md").write_text(text, encoding="utf-8")

    def edit(self, page, old, new):
        assert old in self.text(page)
        self.save(page, self.text(page).replace(old, new))

    def add(self, page, *lines):
        self.save(page, self.text(page) + "\n".join(lines) + "\n")

    def delete(self, page, word):
        assert word in self.text(page)
        self.save(page, "".join(x for x in self.text(page).splitlines(True) if word not in x))


@pytest.fixture
def folder(memory, tmp_path):
    memory.add("I live in Leeds. I work at Acme. I love jazz.", at="2022-01-10T10:00Z")
    memory.add("I moved to York in May.", at="2023-07-15T10:00Z")
    memory.add("I donated blood yesterday.", at="2023-08-02T10:00Z", session_id="blood")
    Journal(memory).contact("Priya", cares_about="latency")
    Notebook(memory).write("editor", "vim\nwith no plugins")
    memory.reflect()
    made = Folder(memory, tmp_path / "workspace")
    made.sync()
    return made


def objects(memory, predicate, **options):
    return [fact.object for fact in memory.facts(predicate=predicate, **options)]


def test_an_unchanged_memory_gives_unchanged_files_and_a_new_fact_one_line(memory, folder):
    before = folder.text("identity").splitlines()
    memory.rebuild()
    folder.save("identity", "\r\n".join(reversed(before)))
    synced = folder.sync()
    assert synced.added == synced.corrected == synced.retracted == []
    assert folder.text("identity").splitlines() == before
    assert str(folder.sync()) == "Up to date."
    memory.add("I speak Polish.", at="2024-01-01T10:00Z")
    assert [path.name for path in folder.sync().written] == ["identity.md"]
    assert len(set(folder.text("identity").splitlines()) ^ set(before)) == 1


def test_an_edit_is_a_correction_and_not_a_move(memory, folder):
    folder.edit("identity", "York", "Bath")
    assert folder.sync(dry_run=True).corrected and objects(memory, "lives_in") == ["York"]
    folder.sync()
    memory.rebuild()
    (change,) = memory.history("me", "lives_in").transitions
    assert (change.from_value, change.to_value, str(change.period)) == ("Leeds", "Bath", "May 2023")
    assert str(folder.sync()) == "Up to date."


def test_dates_can_be_corrected(memory, folder):
    folder.edit("identity", "May 2023", "March 2023")
    folder.edit("timeline", "2023-08-01", "2023-07-30")
    folder.sync()
    assert objects(memory, "lives_in", as_of="2023-04-01") == ["York"]
    given = [e for e in memory.events() if "blood" in e.text and e.status == "happened"]
    assert [event.period.first for event in given] == [date(2023, 7, 30)]


def test_added_lines_become_facts_events_and_notes(memory, folder):
    folder.add("identity", "- shoe size: 42", "I have a dog called Rex.", "* Night owl")
    folder.add("timeline", "- 2021-10: ran a marathon")
    folder.add("decisions", "- use Postgres because it has JSON columns")
    folder.add("contacts", "- objected to the price", "## Tom", "- works at: Initech")
    folder.edit("notes", "vim", "emacs")
    folder.sync()
    assert objects(memory, "shoe_size") == ["42"] and objects(memory, "has_pet") == ["Rex"]
    assert objects(memory, "works_at", subject="Tom") == ["Initech"]
    assert "- Night owl" in folder.text("identity")
    assert "- 2021-10: I ran a marathon" in folder.text("timeline")
    assert "Reason: it has JSON columns" in folder.text("decisions")
    assert len(Journal(memory).contact("Priya")) == 2
    assert len(Notebook(memory).history("editor")) == 2
    assert str(folder.sync()) == "Up to date."


def test_a_deleted_line_is_retracted_and_reflection_does_not_bring_it_back(memory, folder):
    folder.delete("identity", "Acme")
    folder.delete("preferences", "thinks well")
    (folder.path / "timeline.md").unlink()
    assert len(folder.sync().retracted) == 2
    memory.reflect()
    assert objects(memory, "works_at") == Notebook(memory).notes(kind="opinion") == []
    assert "blood" in folder.text("timeline")


def test_what_was_forgotten_is_not_read_back(memory, folder):
    stale = folder.text("timeline")
    memory.forget(session_id="blood")
    folder.sync()
    folder.save("timeline", stale)
    assert folder.sync().added == []
    assert not any("blood" in path.read_text() for path in folder.path.iterdir())


@pytest.mark.parametrize(
    ("page", "line"),
    [("timeline", "- 2023-13-45: I swam"), ("notes", "- no key"), ("identity", "<<<<<<< HEAD")],
)
def test_one_bad_line_stops_every_change(memory, folder, page, line):
    folder.delete("identity", "Acme")
    folder.add(page, line)
    with pytest.raises(InputError, match=rf"{page}\.md, line \d+"):
        folder.sync()
    assert objects(memory, "works_at") == ["Acme"] and line in folder.text(page)


def test_a_folder_of_someone_elses_is_refused(folder):
    with pytest.raises(InputError, match="another user"):
        folder.sync(user_id="other")
    (folder.path / ".graphmem.json").unlink()
    with pytest.raises(InputError, match="not a workspace"):
        folder.sync()


def test_a_relation_is_listed_and_read_by_its_noun(memory, folder):
    folder.add("identity", "- sister: Mina")
    folder.sync()
    assert objects(memory, "has_sister") == ["Mina"]
    folder.edit("identity", "- sister: Mina <!--", "- sister: Nina <!--")
    folder.sync()
    assert objects(memory, "has_sister") == ["Nina"]


@pytest.mark.parametrize("writes", range(6))
def test_a_sync_that_fails_part_of_the_way_loses_nothing(folder, memory, monkeypatch, writes):
    memory.add_facts([{"subject": "Tom", "predicate": "plan", "object": "Pro"}])
    Notebook(memory).write("shell", "fish")
    Notebook(memory).write("editor", "emacs")
    Notebook(memory).write("gone", "soon")
    folder.sync()
    Notebook(memory).forget("gone")
    Notebook(memory).write("editor", "ed")
    Notebook(memory).write("font", "mono")
    memory.add_facts([{"subject": "Ann", "predicate": "plan", "object": "Gold"}])
    folder.add("decisions", "- use Postgres because it has JSON columns")
    folder.delete("notes", "fish")
    left, replace = iter(range(writes)), Path.replace

    def until_the_disk_is_full(draft, path):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(draft, path)

    with monkeypatch.context() as patch, suppress(InputError):
        patch.setattr(Path, "replace", until_the_disk_is_full)
        folder.sync()
    assert folder.sync().retracted == []
    assert sorted(objects(memory, "plan")) == ["Gold", "Pro"]
    entries = {n.key: n.text for n in Notebook(memory).notes() if n.form == "entry"}
    assert entries == {"editor": "ed", "font": "mono"}
    assert folder.text("decisions").count("\n- ") == 1
    assert str(folder.sync()) == "Up to date."
    assert not list(folder.path.glob("*.new"))


def test_a_fact_that_may_be_outdated_has_a_warning_which_is_not_read_back(memory, tmp_path):
    plan = {"subject": "Fernhill", "predicate": "plan", "object": "Basic", "cardinality": "one"}
    memory.add_facts(plan, at="2024-01-10")
    memory.add("Fernhill hat jetzt einen anderen Tarif.", at="2024-05-01")
    folder = Folder(memory, tmp_path / "workspace")
    folder.sync()
    assert 'may be out of date, as on 1 May 2024 user said "Fernhill hat' in folder.text("contacts")
    assert str(folder.sync()) == "Up to date."
    folder.delete("contacts", "Warning")
    synced = folder.sync()
    assert synced.added == synced.corrected == synced.retracted == []
    memory.add_facts(plan | {"object": "Pro"}, at="2024-06-01")
    assert folder.sync().added == []
    assert "Warning" not in folder.text("contacts")
