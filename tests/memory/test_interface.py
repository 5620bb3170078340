import random
import subprocess
import sys
from datetime import date

import pytest

from graphmem import GraphmemWarning, InputError, Memory, QueryError, StoreError
from graphmem.model.log import Pending
from tests.memory.stories import MOVE, graph, homes, long_story, turn


def test_a_move_is_two_facts_and_a_transition(memory):
    memory.add(MOVE)
    rows = memory.cypher(
        "MATCH (:Entity {user_id: $user_id, id: 'me'})-[f:FACT {predicate: 'lives_in'}]->(o:Entity)"
        " RETURN o.name AS city, f.valid_to AS until ORDER BY f.valid_from"
    )
    assert rows == [
        {"city": "New York", "until": "2023-07-03T00:00:00+00:00"},
        {"city": "San Francisco", "until": None},
    ]
    history = memory.history("me", "lives_in")
    assert [(t.from_value, t.to_value) for t in history.transitions] == [
        ("New York", "San Francisco")
    ]
    assert history.intervals[1].began.last == date(2023, 7, 9)


def test_as_of_is_when_it_was_true_and_known_at_when_it_was_said(memory):
    memory.add(MOVE)
    assert homes(memory) == ["San Francisco"]
    assert homes(memory, as_of="2022-01-01") == []
    assert homes(memory, as_of="2023-03-01") == ["New York"]
    assert homes(memory, as_of="2023-07-12") == ["San Francisco"]
    assert homes(memory, known_at="2023-07-12") == ["New York"]
    assert homes(memory, as_of="2023-07-12", known_at="2023-07-15") == ["San Francisco"]
    assert memory.history("me", "lives_in", known_at="2023-07-12").transitions == []


def test_a_day_is_read_in_the_speakers_zone(memory):
    memory.add("I live in Oslo.", at="2023-01-01")
    memory.add("I moved to Tokyo today.", at="2023-06-10T08:00:00+09:00")
    assert homes(memory, as_of="2023-06-09") == ["Oslo"]
    assert homes(memory, as_of="2023-06-10") == ["Tokyo"]


def test_an_inverse_predicate_reads_the_fact_from_its_other_end(memory):
    memory.add(MOVE)
    inverse = memory.ontology.predicates["works_at"].inverse
    assert [f.subject_id for f in memory.facts(subject="Acme", predicate=inverse)] == ["me"]


def test_adding_again_changes_nothing_but_another_time_is_new(memory):
    memory.add(MOVE)
    before = graph(memory)
    again = memory.add(MOVE)
    assert (again.added, again.known) == (0, len(MOVE))
    assert graph(memory) == before
    assert memory.add("I live in New York. I work at Acme.", at="2024-01-01").added == 1
    assert [memory.add("Good morning").added for _ in range(2)] == [1, 0]


def test_any_order_and_a_rebuild_give_one_graph(memory):
    story = long_story(24)
    memory.add(story, user_id="whole")
    for message in random.Random(1).sample(story, len(story)):
        memory.add(message, user_id="shuffled")
    assert len(graph(memory, "whole")["transition"]) > 3
    assert graph(memory, "shuffled") == graph(memory, "whole")
    assert memory.rebuild(user_id="shuffled") == len(story)
    assert graph(memory, "shuffled") == graph(memory, "whole")
    assert memory.doctor().problems == []


def test_messages_given_the_same_time_keep_the_order_they_came_in(memory):
    for text in ("one", "two", "three", "four"):
        memory.add(text, at="2023-01-01")
    rows = memory.cypher(
        "MATCH (a:Message {user_id: $user_id})-[:NEXT]->(b:Message)"
        " RETURN b.content AS next ORDER BY a.position"
    )
    assert [row["next"] for row in rows] == ["two", "three", "four"]


def test_the_owner_is_the_only_named_human_or_whoever_me_names(memory):
    memory.add(turn("2023-01-01T10:00", "I live in Oslo.", name="Ada"))
    assert homes(memory) == ["Oslo"]
    memory.add(turn("2023-01-01T10:01", "I live in Quito.", name="Ben"))
    assert homes(memory) == []
    assert [f.object for f in memory.facts(subject="Ada")] == ["Oslo"]
    memory.add([], me="Ben")
    memory.add(turn("2023-01-01T10:02", "I live in Perth.", name="Cy"))
    assert homes(memory) == ["Quito"]


def test_me_may_be_part_of_a_speakers_name(memory):
    turns = [
        turn("2023-01-01T10:00", f"I live in {c}.", name=n)
        for n, c in [("Ada Ray", "Oslo"), ("Ben", "Quito")]
    ]
    memory.add(turns, me="ada")
    assert homes(memory) == ["Oslo"]


def test_a_time_with_no_zone_warns(memory):
    with pytest.warns(GraphmemWarning, match="zone"):
        memory.add("Hello there.", at="2023-01-01T10:00")


def test_without_waiting_the_message_is_durable_and_extracted_by_close(location):
    with Memory(**location) as memory:
        memory.add(MOVE, wait=False)
        assert memory.add(MOVE, wait=False).known == len(MOVE)
    with Memory(**location) as memory:
        assert memory.store.reader("default").count(Pending) == 0
        assert homes(memory) == ["San Francisco"]


def test_networkx_has_the_same_edges(memory):
    memory.add(MOVE)
    whole = memory.to_networkx()
    name = dict(whole.nodes(data="name"))
    changes = [
        (name[a], name[b]) for a, b, kind in whole.edges(data="label") if kind == "TRANSITION"
    ]
    assert changes == [("New York", "San Francisco")]
    then = {name[node] for node in memory.to_networkx(as_of="2023-03-01")}
    assert "New York" in then
    assert "San Francisco" not in then


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (
            lambda m: m.add([MOVE[0], {"role": "user", "content": "x", "timestamp": "?"}]),
            "message 2",
        ),
        (lambda m: m.add("x", user_id=""), "user_id"),
        (lambda m: m.ask("   "), "question"),
        (lambda m: m.ask("Where?", now="soon"), "now"),
        (lambda m: m.recall("Where?", budget=-1), "budget"),
        (lambda m: m.facts(as_of="March"), "as_of"),
        (lambda m: m.forget(session_id=""), "session_id"),
        (lambda m: m.forget(session_id="a", message_id="b"), "one of"),
        (lambda m: m.merge("Nobody", "No one"), "Nobody"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(memory, call, cause):
    with pytest.raises(InputError, match=cause):
        call(memory)
    assert memory.entities() == []


def test_cypher_only_reads(memory):
    memory.add(MOVE)
    with pytest.raises(QueryError):
        memory.cypher("MATCH (n) DETACH DELETE n")
    assert homes(memory) == ["San Francisco"]


def test_a_closed_memory_says_so(location):
    memory = Memory(**location)
    memory.close()
    memory.close()
    with pytest.raises(StoreError, match="closed"):
        memory.add("Hello")


def test_importing_loads_no_model_and_no_engine():
    heavy = "{'spacy', 'ladybug', 'neo4j', 'onnxruntime', 'openai', 'dateparser', 'networkx'}"
    code = f"import sys; from graphmem import Memory; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
