import pytest

from graphmem import GraphmemWarning, InputError, Memory
from graphmem.model.message import Message
from tests.memory.stories import MOVE, graph, homes, turn


def the_move(memory):
    return memory.facts(subject="me", predicate="lives_in")[0]


ERASURES = {
    "session": lambda memory: memory.forget(session_id="s2"),
    "fact": lambda memory: memory.forget(fact_id=the_move(memory).id),
    "entity": lambda memory: memory.forget(entity="San Francisco"),
}


def everything(memory, folder):
    memory.export(folder / "export.jsonl")
    return (folder / "export.jsonl").read_text() + repr(graph(memory))


@pytest.mark.parametrize("what", ERASURES)
def test_forgetting_the_move_makes_the_old_home_current_for_good(memory, location, tmp_path, what):
    memory.add(MOVE)
    with Memory(**location) as other:
        assert other.ask("Where do I live?").values == ["San Francisco"]
        ERASURES[what](memory)
        assert other.ask("Where do I live?").values == ["New York"]
        assert "Francisco" not in other.recall("moved to San Francisco").text
    memory.rebuild()
    assert memory.add([*MOVE, turn("2023-08-01T10:00", "Hello again.")]).added == 1
    assert homes(memory) == ["New York"]
    assert "Francisco" not in everything(memory, tmp_path)
    assert memory.doctor().problems == []


@pytest.mark.parametrize("what", [*ERASURES, "user"])
def test_the_words_are_in_no_file(tmp_path, what):
    def files():
        return b"".join(path.read_bytes() for path in tmp_path.iterdir()).lower()

    with Memory(tmp_path / "memory.db") as memory:
        memory.add(MOVE)
        memory.add("I keep bees.", user_id="neighbour")
        memory.ask("Where do I live?")
        assert b"francisco" in files()
        ERASURES.get(what, Memory.forget)(memory)
        assert b"francisco" not in files()
        assert b"bees" in files()


def test_forgetting_a_fact_keeps_the_rest_of_its_message(memory):
    memory.add(MOVE)
    assert memory.forget(fact_id=the_move(memory).id).redacted == 2
    assert "I love ramen." in memory.recall("ramen").text


def test_forgetting_a_message_relinks_its_session_and_drops_orphans(memory):
    last = turn("2023-01-10T09:06", "She works at Halvard Marine.", session_id="s1")
    ids = memory.add([*MOVE[:2], last]).message_ids
    assert [f.subject for f in memory.facts(predicate="works_at")] == ["me", "Ingrid"]
    assert memory.forget(message_id=ids[1]).removed == 1
    memory.add([MOVE[0], last], user_id="never told")
    assert graph(memory) == graph(memory, "never told")


def test_forgetting_a_person_takes_what_was_said_of_her_by_pronoun(memory, tmp_path):
    memory.add([*MOVE, turn("2023-01-10T09:06", "She works at Halvard Marine.", session_id="s1")])
    memory.forget(entity="Ingrid")
    left = everything(memory, tmp_path)
    assert not any(word in left for word in ("Ingrid", "Bergen", "Halvard"))
    assert homes(memory) == ["San Francisco"]


def test_forgetting_a_speaker_takes_their_messages_and_their_name(memory, tmp_path):
    memory.add(turn("2023-01-01T10:00", "I live in Oslo.", name="Ada"))
    memory.add(turn("2023-01-01T10:01", "I live in Quito.", name="Benedikt"))
    memory.forget(entity="Benedikt")
    assert "Benedikt" not in everything(memory, tmp_path)
    assert homes(memory) == ["Oslo"]


def test_forgetting_one_namesake_keeps_the_other(memory):
    memory.add("My cousin Alex Park lives in Oslo.", at="2023-01-01")
    memory.add("My colleague Alex Diaz lives in Quito.", at="2023-02-01")
    memory.forget(entity="Alex Park")
    assert [f.subject for f in memory.facts(predicate="lives_in")] == ["Alex Diaz"]


def test_the_owner_is_forgotten_only_as_a_whole(memory):
    memory.add(MOVE)
    with pytest.raises(InputError, match="whole user"):
        memory.forget(entity="me")
    assert memory.forget().removed == len(MOVE)
    assert memory.entities() == []


def said(memory):
    return " ".join(m.content for m in memory.store.reader("default").find(Message, ["all"]))


def test_forgetting_a_person_takes_her_surname_and_pronouns_and_spares_the_rest(memory):
    lines = [
        "My therapist Wilhelmina Park lives in Ghent. I like her a lot. I will walk in the park.",
        "Honestly, she thinks that I should rest.",
        "My brother Tomas rang. He was cheerful.",
        "Park was late again, ugh. wilhelmina never says sorry.",
    ]
    memory.add([turn(f"2023-01-10T09:0{n}", line) for n, line in enumerate(lines)])
    memory.forget(entity="Wilhelmina")
    left = said(memory).replace("[forgotten]", "").split()
    assert " ".join(left) == "I will walk in the park. My brother Tomas rang. He was cheerful."


def test_forgetting_a_place_takes_the_it_that_follows(memory):
    memory.add("I visited Ghent. It has a grim castle. I bought tea. It was dear.", at="2023-01-01")
    memory.forget(entity="Ghent")
    assert said(memory) == "[forgotten] [forgotten] I bought tea. It was dear."


@pytest.mark.parametrize("target", ["session_id", "message_id", "fact_id", "entity", "user_id"])
def test_a_target_that_matches_nothing_is_reported(memory, target):
    memory.add(MOVE)
    before = graph(memory)
    with pytest.warns(GraphmemWarning, match="nothing was erased.*'Ingird'"):
        assert memory.forget(**{target: "Ingird"}).removed == 0
    assert graph(memory) == before


def test_a_transition_can_be_forgotten_by_its_id(memory):
    memory.add(MOVE)
    memory.forget(fact_id=memory.history("me", "lives_in").transitions[0].id)
    assert the_move(memory).object == "New York"


@pytest.mark.parametrize("name", ["Inés Park", "ines park", "Dr Park"])
def test_a_person_is_forgotten_without_their_title_or_accents(memory, tmp_path, name):
    said = ["My therapist is Dr. Inés Park.", "Inés works in Soho.", "Call PARK.", "I like tea."]
    memory.add(said, at="2023-01-10")
    memory.forget(entity=name)
    left = everything(memory, tmp_path)
    assert "I like tea." in left
    assert not any(word in left for word in ("Park", "PARK", "Soho"))
