"""The same memory, on either store, gives the same answers."""

import pytest

from tests.neo4j.samples import SCENARIOS, contents, story

pytestmark = pytest.mark.neo4j
TYPED = {"known", "text", "values", "when", "days", "count", "yes", "evidence"}


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["id"])
def test_a_scenario_gives_the_same_graph_and_answers(served, embedded, scenario):
    for memory in (served, embedded):
        memory.add(scenario["messages"])
    assert contents(served, "default") == contents(embedded, "default")
    for question in scenario["questions"]:
        ours, theirs = (m.ask(question["q"], now=scenario["now"]) for m in (served, embedded))
        assert ours.model_dump(include=TYPED) == theirs.model_dump(include=TYPED), question["q"]
        assert ours.context.text == theirs.context.text, question["q"]


@pytest.mark.parametrize("direction", [1, -1], ids=["from neo4j", "to neo4j"])
def test_export_and_import_move_a_memory_whole(served, embedded, tmp_path, direction):
    source, target = (served, embedded)[::direction]
    receipt = source.add(story(15), user_id="dana", me="Dana")
    source.add(story(5, "Amara"), user_id="eli")
    source.merge("Porto", "Leeds", user_id="dana")
    source.forget(user_id="dana", message_id=receipt.message_ids[7])
    for user_id in ("dana", "eli"):
        source.export(tmp_path / f"{user_id}.jsonl", user_id=user_id)
        target.import_(tmp_path / f"{user_id}.jsonl")

    assert target.store.tenants() == source.store.tenants()
    for user_id in ("dana", "eli"):
        assert contents(target, user_id) == contents(source, user_id)
        asked = [m.recall("concerts", user_id=user_id, now="2024-01-01") for m in (source, target)]
        assert "concert" in asked[0].text
        assert asked[0].text == asked[1].text
    assert target.add(story(15), user_id="dana").added == 0  # what was forgotten stays so


@pytest.mark.parametrize("user_id", ['a" OR *:*', "x/y\\z (1) [2] {3} ~^ && || !+-", "AND"])
def test_lucenes_characters_in_a_question_or_a_tenant_stay_text(served, user_id):
    served.add("My locker code is QX7-442.", user_id="someone else", at="2023-01-01T00:00:00Z")
    served.add("I write C++ (mostly) for AT&T.", user_id=user_id, at="2023-01-01T00:00:00Z")
    for question in ('C++ AND (mostly OR "locker', "*:* code~2 /.*/ write^9 [a TO z] \\"):
        text = served.recall(question, user_id=user_id).text
        assert "C++ (mostly)" in text
        assert "QX7" not in text
