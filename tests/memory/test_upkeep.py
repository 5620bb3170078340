import numpy as np
import pytest

from graphmem import InputError, Memory
from graphmem.model.graph import Fact
from tests.memory.stories import MOVE, graph, homes, long_story, turn


def test_a_merge_joins_two_histories_and_can_be_undone(memory):
    memory.add("My friend Robert lives in Oslo.", at="2023-01-01")
    memory.add("Bobby moved to Quito yesterday.", at="2023-05-01")
    before = graph(memory)
    edit = memory.merge("Bobby", "Robert")
    memory.rebuild()
    assert [f.object for f in memory.history("Robert", "lives_in").intervals] == ["Oslo", "Quito"]
    memory.add("Bobby moved to Perth yesterday.", at="2023-09-01", session_id="later")
    assert [f.object for f in memory.facts(subject="Robert", predicate="lives_in")] == ["Perth"]
    memory.forget(session_id="later")
    memory.undo(edit.id)
    assert graph(memory) == before


@pytest.mark.parametrize("names", [("Bobby", "Robert"), ("Robert", "Bobby")])
def test_a_merge_wins_over_two_roles(memory, names):
    def people():
        return len({fact.subject_id for fact in memory.facts(predicate="lives_in")})

    memory.add("My friend Bobby lives in Oslo.", at="2023-01-01")
    memory.add("My colleague Robert lives in Quito.", at="2023-05-01")
    assert people() == 2
    memory.merge(*names)
    assert people() == 1
    memory.add("My friend Robert moved to Perth yesterday.", at="2023-09-01")
    memory.rebuild()
    assert people() == 1
    memory.undo()
    assert people() > 1


def test_a_split_parts_a_short_name_from_a_long_one(memory):
    memory.add("My friend Maria Lopez lives in Oslo.", at="2023-01-01")
    memory.add("Maria moved to Quito yesterday.", at="2023-05-01")
    assert len(memory.facts(predicate="lives_in")) == 1
    memory.split("Maria", "Maria Lopez")
    assert len(memory.facts(predicate="lives_in")) == 2
    memory.undo()
    assert len(memory.facts(predicate="lives_in")) == 1


def test_a_retraction_lasts_through_a_rebuild_and_can_be_undone(memory):
    memory.add(MOVE)
    memory.retract(memory.facts(subject="me", predicate="lives_in")[0].id)
    memory.rebuild()
    assert homes(memory) == ["New York"]
    assert homes(memory, known_at="2023-08-01") == ["San Francisco"]
    memory.undo()
    assert homes(memory) == ["San Francisco"]
    with pytest.raises(InputError, match="no edit"):
        memory.undo()


def test_export_and_import_carry_everything(memory, tmp_path):
    with Memory(tmp_path / "source.db") as source:
        source.add(MOVE, user_id="dana")
        source.forget(user_id="dana", session_id="s2")
        source.add([turn("2023-01-01T10:00", "I live in Oslo.", name=n) for n in "AB"], me="B")
        source.add(long_story(20), user_id="long")
        source.retract(source.facts(user_id="long", predicate="lives_in")[0].id, user_id="long")
        assert source.export(tmp_path / "first.jsonl") == 24
        assert memory.import_(tmp_path / "first.jsonl").added == 24
        for user_id in ("dana", "default", "long"):
            assert graph(memory, user_id) == graph(source, user_id)
    memory.export(tmp_path / "second.jsonl")
    assert (tmp_path / "second.jsonl").read_text() == (tmp_path / "first.jsonl").read_text()
    assert memory.import_(tmp_path / "first.jsonl").added == 0
    assert memory.add(MOVE, user_id="dana").added == 0
    assert "Ingrid" in memory.recall("Where is my sister?", user_id="dana").text


def test_an_export_does_not_overwrite_the_memory(tmp_path):
    with Memory(tmp_path / "db") as memory:
        memory.add(MOVE)
        with pytest.raises(InputError, match="open memory"):
            memory.export(tmp_path / "db")
        assert homes(memory) == ["San Francisco"]


def test_an_export_holds_messages_that_share_one_moment(tmp_path):
    crowd = [turn("2023-01-01T10:00", "ok", "assistant", session_id=str(n)) for n in range(300)]
    with Memory(tmp_path / "db") as memory:
        memory.add(crowd)
        assert memory.export(tmp_path / "out.jsonl") == len(crowd)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-2], "cut short"),
        (lambda lines: [*lines[:3], "{oops", *lines[3:]], "line 4"),
        (lambda lines: lines[:2] + lines[3:], "taken out"),
        (lambda lines: [lines[0].replace("2", "3"), *lines[1:]], "upgrade"),
        (lambda lines: lines[1:], "not a graphmem export"),
    ],
)
def test_a_damaged_export_is_refused_whole(memory, tmp_path, damage, cause):
    path = tmp_path / "export.jsonl"
    memory.add(MOVE)
    memory.export(path)
    path.write_text("\n".join(damage(path.read_text().splitlines())))
    with pytest.raises(InputError, match=cause):
        memory.import_(path, user_id="copy")
    assert memory.entities(user_id="copy") == []


def test_rebuild_applies_a_changed_ontology(location, tmp_path):
    with Memory(**location) as memory:
        memory.add("I bank with Monzo.", at="2023-01-01")
        memory.add("I bank with Barclays.", at="2023-06-01")
    extension = tmp_path / "ontology.toml"
    extension.write_text('[predicates.client_of]\ncardinality = "one"\nholds = ["bank with"]\n')
    with Memory(**location, ontology=extension) as memory:
        assert memory.history("me", "client_of").intervals == []
        memory.rebuild()
        change = memory.history("me", "client_of").transitions[0]
        assert (change.from_value, change.to_value) == ("Monzo", "Barclays")


class Letters:
    name = "letters"

    def embed(self, texts):
        counts = np.array([[text.count(c) + 1 for c in "aeiou"] for text in texts], np.float32)
        return counts / np.linalg.norm(counts, axis=1, keepdims=True)


def test_another_embedder_is_refused_until_a_rebuild(location):
    with Memory(**location) as memory:
        memory.add(MOVE)
    with Memory(**location, embedder=Letters()) as memory:
        with pytest.raises(InputError, match="rebuild"):
            memory.recall("ramen")
        memory.rebuild()
        assert "ramen" in memory.recall("ramen").text


def test_doctor_finds_a_lost_fact_and_rebuild_mends_it(memory):
    memory.add(MOVE)
    assert memory.doctor().ok
    lost = memory.facts()[0].id
    memory.store.transact("default", lambda tx: tx.delete(Fact, [lost]))
    assert "differ from the log" in memory.doctor().problems[0]
    memory.rebuild()
    assert memory.doctor().ok
