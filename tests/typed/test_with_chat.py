"""Typed facts and chat share one graph, whichever comes first."""

import pytest

from graphmem.ingest.derive import Deriver
from graphmem.ingest.pipeline import profile_of
from graphmem.model.assertion import Mention
from tests.history import told
from tests.history.told import name, person, said, thing
from tests.typed.given import fact, moves, now

ACME = name("Acme", "organization")


@pytest.fixture(params=["typed first", "chat first"])
def both(request, memory):
    """Gives the memory some typed facts, and assertions as chat made them in 2024."""

    def give(facts, *assertions, at="2023-01-01"):
        def chat(tx):
            turn = said("2024-06-01", *assertions)
            tx.put(turn)
            Deriver(tx, memory.ontology, profile_of(tx)).update({turn[0].id: turn})

        steps = [
            lambda: memory.add_facts(facts, at=at),
            lambda: memory.store.transact("default", chat),
        ]
        for step in steps if request.param == "typed first" else reversed(steps):
            step()

    return give


@pytest.mark.parametrize("attribute", [True, False])
@pytest.mark.parametrize("predicate", ["plan", "has_plan"])
def test_chat_ends_a_typed_fact(memory, both, predicate, attribute):
    both(
        [fact("Acme", "plan", "Starter", 2022, cardinality="one")],
        told.fact(predicate, thing("pro"), subject=thing("acme"), attribute=attribute),
    )
    assert moves(memory) == [("Acme", "plan", "Starter", "pro")]


def test_a_typed_fact_ends_an_attribute_but_not_another_typed_fact(memory, both):
    both(
        [fact("Acme", "region", region, 2025) for region in ("North", "West")],
        told.fact("region", name("South"), subject=ACME, attribute=True),
    )
    assert now(memory) == [("Acme", "North"), ("Acme", "West")]


@pytest.mark.parametrize(
    ("typed", "loose", "meant"),
    [
        (["Leeza Gibbons"], person("Gibbons"), "Leeza Gibbons"),
        (["Tom Baker", "Tom Diaz"], person("Tom"), "Tom"),
        (["Acme", "Acme Labs"], ACME, "Acme"),
        (["Acme"], name("Acme Corp", "organization"), "Acme"),
        (["Acme Inc."], thing("acme inc"), "Acme Inc."),
        (["José Núñez"], person("Jose"), "José Núñez"),
        (["Mr Smith", "Mrs Smith"], person("Mrs Smith"), "Mrs Smith"),
        (["NYC"], name("New York"), "NYC"),
        (["New York"], name("York"), "York"),
        (["Room 101"], name("Room", "thing"), "Room"),
        (["QX7-442"], Mention(name="qx7-442", form="value"), "QX7-442"),
    ],
)
def test_chat_may_name_a_typed_entity_loosely(memory, both, typed, loose, meant):
    both([fact("List", "item", each) for each in typed], told.fact("likes", loose))
    assert [f.object for f in memory.facts(predicate="likes")] == [meant]
    assert len(memory.entities()) == len({"List", "me", meant, *typed})


def test_a_message_ends_a_typed_fact_and_the_other_way_round(memory):
    memory.add_facts(fact("me", "lives_in", "Leeds", 2019), at="2020-01-01")
    memory.add("I moved to York in June 2022.", at="2022-07-01")
    memory.add_facts(fact("me", "lives_in", "Bath", 2024), at="2024-05-01")
    assert [move[2:] for move in moves(memory)] == [("Leeds", "York"), ("York", "Bath")]


def test_a_typed_name_is_the_speaker_who_bears_it(memory):
    memory.add_facts(fact("José", "team", "Red"))
    memory.add({"role": "user", "name": "José", "content": "Hello."})
    assert [f.subject_id for f in memory.facts()] == ["me"]
    memory.add({"role": "user", "name": "Kim", "content": "Hello."})
    assert [f.subject_id == "me" for f in memory.facts(subject="José")] == [False]


@pytest.mark.parametrize("is_declared_first", [True, False])
@pytest.mark.parametrize(
    ("declared", "spoken"), [("owner", "has_owner"), ("manager", "reports_to")]
)
def test_a_declaration_alone_reaches_chat(memory, declared, spoken, is_declared_first):
    def chat():
        for at, who in (("2023-01-01", "Kim"), ("2024-01-01", "Tom")):
            turn = said(at, told.fact(spoken, person(who), subject=ACME))
            told.tell(memory.store, turn, user_id="default")

    steps = [lambda: memory.declare(declared, "one"), chat]
    for step in steps if is_declared_first else reversed(steps):
        step()
    assert moves(memory) == [("Acme", declared, "Kim", "Tom")]
    assert [(use.name, use.aliases) for use in memory.predicates()] == [(declared, (spoken,))]
