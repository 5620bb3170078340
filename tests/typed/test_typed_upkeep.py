"""Typed facts are edited, erased, moved and rebuilt as messages are."""

import pytest

from graphmem import InputError
from tests.typed.given import AT, fact, moves, now

FACTS = [
    fact("Acme", "plan", "Starter", 2022, cardinality="one"),
    fact("Acme", "plan", "Pro", 2023),
    fact("Acme", "tier", "Max", 2024),
    fact("Acme Labs", "uses", "Jira", 2020),
    fact("Acme Labs", "uses", "Linear", 2023, replaces="Jira"),
]


@pytest.fixture
def memory(memory):
    memory.add_facts(FACTS, at=AT, source="crm")
    return memory


def the(memory, value):
    return next(f for f in memory.facts(everything=True) if f.object == value)


def exported(memory, folder):
    memory.export(folder / "log.jsonl")
    return (folder / "log.jsonl").read_text(encoding="utf-8")


@pytest.mark.parametrize("by", ["fact_id", "message_id", "entity"])
def test_forgetting_one_fact_leaves_the_others_and_their_cardinality(memory, tmp_path, by):
    starter = the(memory, "Starter")
    target = {"fact_id": starter.id, "message_id": starter.evidence[0].message_id}
    assert memory.forget(**{by: target.get(by, "Starter")}).removed == 1
    assert memory.add_facts(FACTS, source="crm").added == 0
    assert "Starter" not in exported(memory, tmp_path)
    memory.add_facts(fact("Acme", "plan", "Team", 2025))
    assert now(memory, predicate="plan") == [("Acme", "Team")]
    assert len(memory.facts(everything=True)) == len(FACTS)


@pytest.mark.parametrize("by", ["fact_id", "entity"])
def test_forgetting_what_was_replaced_keeps_its_successor(memory, tmp_path, by):
    memory.forget(**{by: the(memory, "Jira").id if by == "fact_id" else "Jira"})
    memory.add_facts(FACTS, at="2024-01-01", source="crm")
    assert the(memory, "Linear").evidence[0].quote == "Acme Labs, uses: Linear (from 2023)"
    assert "Jira" not in exported(memory, tmp_path)
    assert memory.doctor().problems == []


def test_forgetting_an_entity_reaches_running_text_but_no_other_exact_name(memory, tmp_path):
    memory.add_facts(fact("Tom", "note", "should call Acme"))
    memory.add_events({"subject": "Tom", "text": "visited Acme"})
    memory.add_facts(fact("Tom", "team", "Red"), metadata={"client": "Acme", "n": 1})
    memory.forget(entity="Acme")
    assert now(memory) == [("Acme Labs", "Linear"), ("Tom", "Red")]
    assert "Acme" not in exported(memory, tmp_path).replace("Acme Labs", "")
    assert [use.name for use in memory.predicates()] == ["team", "uses"]


def test_a_source_is_forgotten_as_a_session(memory):
    memory.add_facts(fact("Tom", "team", "Red"))
    assert memory.forget(session_id="facts:crm").removed == len(FACTS)
    assert now(memory) == [("Tom", "Red")]


def test_a_retraction_lasts_and_can_be_undone(memory):
    memory.retract(the(memory, "Pro").id)
    memory.add_facts(FACTS, source="crm")
    memory.rebuild()
    assert now(memory, predicate="plan") == [("Acme", "Starter")]
    memory.undo()
    assert now(memory, predicate="plan") == [("Acme", "Pro")]


@pytest.mark.parametrize("way_back", ["undo", "split"])
def test_predicates_are_merged_and_parted_again(memory, way_back):
    before = memory.facts(everything=True), memory.predicates()
    memory.merge_predicates("Tier", "plan")
    assert ("Acme", "plan", "Pro", "Max") in moves(memory)
    assert now(memory, predicate="tier") == [("Acme", "Max")]
    assert [(use.name, use.aliases) for use in memory.predicates()] == [
        ("plan", ("tier",)),
        ("uses", ()),
    ]
    memory.undo() if way_back == "undo" else memory.split_predicates("tier", "plan")
    assert (memory.facts(everything=True), memory.predicates()) == before


def test_an_unknown_predicate_is_not_merged(memory):
    with pytest.raises(InputError, match="no predicate is called 'teir'"):
        memory.merge_predicates("teir", "plan")


def test_typed_names_are_merged_and_split(memory):
    memory.add_facts(fact("Acme, Inc.", "plan", "Team", 2025))
    memory.merge("Acme, Inc.", "Acme")
    assert now(memory, predicate="plan") == [("Acme", "Team")]
    memory.split("Acme, Inc.", "Acme")
    assert now(memory, predicate="plan") == [("Acme", "Pro"), ("Acme, Inc.", "Team")]


def test_an_export_and_a_rebuild_give_the_same_graph(memory, tmp_path):
    memory.add_facts([fact("Hub", "member", f"Person {n}") for n in range(300)], at=AT)
    memory.merge_predicates("tier", "plan")
    before = memory.facts(everything=True), memory.predicates()
    exported(memory, tmp_path)
    memory.import_(tmp_path / "log.jsonl", user_id="copy")
    memory.rebuild(user_id="default")
    for user in ({"user_id": "default"}, {"user_id": "copy"}):
        assert (memory.facts(everything=True, **user), memory.predicates(**user)) == before
        assert "Person 77" in memory.recall("77", **user).text
