"""A change finds the slot that it changes, whatever the order in which the messages arrive."""

from itertools import permutations

import pytest

from graphmem.ingest.derive import Deriver
from graphmem.ingest.typed import Call, entry_of
from graphmem.model.assertion import Extraction, Mention
from graphmem.model.graph import Entity, Fact
from graphmem.model.ontology import default_ontology
from graphmem.model.predicates import Declaration
from graphmem.model.tenant import Profile
from graphmem.model.typed import TypedFact
from tests.history.told import ME, fact, graph, home, money, name, person, said, tell, thing

ACME, ATLAS = name("Acme", "thing"), name("Atlas", "thing")


def slot(kind, value, phase="begins", subject=ACME, words="", **more):
    value = name(value, "thing") if isinstance(value, str) else value
    named = {"slot": kind, "attribute": True, "implied": not words}
    named["senses"] = (words.rpartition("_")[2],) if words else ()  # as the tagger gives them
    return fact(words or kind, value, phase, subject, **named, **more)


def typed(**item):
    at = said("2023-01-01")[0].said_at
    return entry_of(TypedFact(**item), Call(at, at), default_ontology())


def current(store, user_id="u"):
    facts = graph(store, user_id)[Fact]
    return sorted((f.subject, f.predicate, f.object) for f in facts if f.valid_to is None)


def in_turn(*assertions):
    return [
        each if isinstance(each, tuple) else said(f"2024-0{month}-01", each)
        for month, each in enumerate(assertions, 1)
    ]


CASES = {
    "the slot that holds the previous value": (
        [fact("banks_with", name("Halifax", "thing")), slot("unknown", "Starling", subject=ME, previous=name("Halifax", "thing"))],
        [("me", "banks_with", "Starling")],
    ),
    "a value with no slot is no fact": (
        [home("York"), slot("unknown", "Linear", subject=ME, previous=name("Jira", "thing"))],
        [("me", "lives_in", "York")],
    ),
    "an end under another predicate": (
        [fact("drives", name("Vespa", "product")), fact("owns", name("Vespa", "product"), "ends")],
        [],
    ),
    "leaving a place does not unmake a birthplace": (
        [fact("born_in", name("York")), home("York", "ends")],
        [("me", "born_in", "York")],
    ),
    "the one slot of that sort": (
        [slot("price", money(48), "holds", words="retainer"), slot("price", money(65))],
        [("Acme", "retainer", "$65")],
    ),
    "the later of two slots of that sort": (
        [slot("price", money(48), words="retainer"), slot("price", money(50), words="deposit"), slot("price", money(65))],
        [("Acme", "deposit", "$65"), ("Acme", "retainer", "$48")],
    ),
    "a shorter name": (
        [slot("role", "Ann", words="has_executive_sponsor"), slot("role", "Bo", words="has_exec_sponsor")],
        [("Acme", "has_executive_sponsor", "Bo")],
    ),
    "a typed slot of another name": (
        [typed(subject="Acme", predicate="tier", object="Starter"), slot("plan", "Pro")],
        [("Acme", "tier", "Pro")],
    ),
    "a typed verb that runs the other way": (
        [typed(subject="Mira", predicate="owns", object="Atlas"), slot("owner", person("Teo"), subject=ATLAS)],
        [("Teo", "owns", "Atlas")],
    ),
    "the one subject that has such a slot": (
        [slot("price", money(240), "holds", words="sales_target"), slot("price", money(320), subject=ME, words="target", subject_is="guessed")],
        [("Acme", "sales_target", "$320")],
    ),
    "the later of two subjects that have such a slot": (
        [slot("price", money(240), words="target"), slot("price", money(250), subject=ATLAS, words="target"), slot("price", money(320), subject=ME, words="target", subject_is="guessed")],
        [("Acme", "target", "$240"), ("Atlas", "target", "$320")],
    ),
    "the one subject that holds the previous value": (
        [slot("owner", "Ashby", "holds"), slot("unknown", "Keystone", subject=ME, previous=name("Ashby", "thing"), subject_is="guessed")],
        [("Acme", "owner", "Keystone")],
    ),
    "a pronoun that fits no subject": (
        [slot("plan", "Pro", subject=ME, subject_is="unknown")],
        [],
    ),
    "a doubtful reading changes a slot, and opens none": (
        [slot("plan", "Team"), slot("plan", "Pro", confidence=0.4), slot("status", "red", confidence=0.4)],
        [("Acme", "plan", "Pro")],
    ),
    "the one thing of that sort": (
        [slot("status", "open", subject=thing("warehouse loan")), slot("status", "repaid", subject=Mention(name="loan", form="role", noun="loan"))],
        [("warehouse loan", "status", "repaid")],
    ),
}  # fmt: skip


@pytest.mark.parametrize(("told", "holds"), CASES.values(), ids=CASES)
def test_a_change_finds_its_slot_in_any_order(store, told, holds):
    turns = in_turn(*told)
    owns = Declaration(
        id="d", predicate="owns", cardinality="one_subject", said_at=turns[0][0].said_at
    )
    store.transact("u", lambda tx: tx.put([owns]))
    tell(store, *turns)
    assert current(store) == holds
    for n, order in enumerate(permutations(turns)):
        store.transact(f"order {n}", lambda tx: tx.put([owns]))
        for turn in order:
            tell(store, turn, user_id=f"order {n}")
        assert graph(store, f"order {n}") == graph(store)


def test_a_link_goes_with_the_message_that_it_rested_on(store):
    first, second = in_turn(*CASES["the one subject that has such a slot"][0])
    tell(store, first, second)

    def remove(tx):
        tx.delete(Extraction, [first[0].id])
        Deriver(tx, default_ontology(), Profile()).update({first[0].id: None})

    store.transact("u", remove)
    assert current(store) == [("me", "target", "$320")]


def test_a_friend_and_a_country_of_one_name_are_two(store):
    tell(store, *in_turn(fact("has_friend", person("Jordan", "friend")), home("Jordan", "begins")))
    types = [entity.type for entity in graph(store)[Entity] if entity.name == "Jordan"]
    assert sorted(types) == ["person", "place"]
