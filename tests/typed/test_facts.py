"""What `add_facts` and `add_events` make of their input."""

import subprocess
import sys
from datetime import date

import pytest

from graphmem import InputError
from graphmem.model.message import Message
from graphmem.model.typed import TypedEvent, TypedFact
from tests.typed.given import AT, fact, moves, now, spans

STARTER = fact("Acme", "plan", "Starter", "2024-01-10", cardinality="one")
PRO = fact("Acme", "plan", "Pro", "2024-09")


def test_a_fact_keeps_its_dates_and_cites_its_source(memory):
    given = [STARTER, TypedFact(**PRO), fact("Acme", "Account Owner", "Tom", 2023, "2025")]
    receipt = memory.add_facts(given, at=AT, source="crm", agent_id="sync", metadata={"a": 1})
    assert spans(memory) == [
        ("Acme", "Tom", "2023-01-01", "2025-01-01"),
        ("Acme", "Starter", "2024-01-10", "2024-09-01"),
        ("Acme", "Pro", "2024-09-01", None),
    ]
    owner, _, pro = memory.facts(everything=True)
    assert (owner.predicate, owner.began.precision) == ("account_owner", "year")
    assert [(e.speaker, e.quote) for e in pro.evidence] == [
        ("crm", "Acme, plan: Pro (from September 2024)")
    ]
    assert moves(memory) == [("Acme", "plan", "Starter", "Pro")]
    stored = memory.store.reader("default").get(Message, receipt.message_ids).values()
    assert [(m.agent_id, m.metadata) for m in stored] == [("sync", {"a": 1})] * 3
    assert "Tom" in memory.recall("account owner").text


@pytest.mark.parametrize("again", [None, AT, "2026-01-01"])
def test_the_same_facts_again_change_nothing(memory, again):
    given = [STARTER, PRO, fact("Acme", "plan", "Free"), fact("Acme", "size", 40)]
    memory.add_facts(given, at=AT)
    before = memory.facts(everything=True)
    receipt = memory.add_facts(given, at=again)
    assert (receipt.added, receipt.known) == (0, 4)
    assert memory.facts(everything=True) == before


def test_a_fact_is_known_from_the_earliest_time_it_was_said(memory):
    memory.add_facts(PRO, at=AT)
    assert now(memory, known_at="2024-12-01") == []
    memory.add_facts(PRO, at="2024-10-01")
    assert now(memory, known_at="2024-12-01") == [("Acme", "Pro")]


def test_a_value_with_no_date_can_come_back(memory):
    for status in ("open", "closed", "open"):
        assert memory.add_facts(fact("T-1", "status", status, cardinality="one")).added == 1
    assert [f.object for f in memory.history("T-1", "status").intervals] == [
        "open",
        "closed",
        "open",
    ]
    assert memory.doctor().problems == []


def test_a_dated_change_overrules_what_was_loaded_before_with_no_date(memory):
    memory.add_facts([fact("Acme", "plan", "Free", cardinality="one"), fact("Acme", "tag", "new")])
    memory.add_facts([PRO, fact("Acme", "tag", "new", end="2024-06")])
    assert now(memory) == [("Acme", "Pro")]


def test_intervals_are_kept_however_they_overlap(memory):
    given = [("A", 1601, 1610), ("B", 1605, 1607), ("A", 1608, 1620), ("A", 1620, 2031)]
    memory.add_facts([fact("Ann", "works_at", *each) for each in given], at=AT)
    assert spans(memory) == [("Ann", o, f"{a}-01-01", f"{b}-01-01") for o, a, b in given]
    memory.declare("works_at", "one")
    assert spans(memory)[0] == ("Ann", "A", "1601-01-01", "1605-01-01")
    assert memory.doctor().problems == []


@pytest.mark.parametrize("when", ["1990", "1990-06", "1990-06-15"])
def test_a_fact_that_ends_when_it_begins_lasts_through_that_period(memory, when):
    memory.add_facts(fact("Ann", "rank", "Major", when, when))
    assert now(memory, as_of="1990-06-15") == [("Ann", "Major")]
    assert now(memory, as_of="1991-01-01") == []


def test_an_ending_told_later_closes_the_same_interval(memory):
    memory.add_facts([fact("Ann", "team", "Red", 2020), fact("Bo", "team", "Red", 2020, 2030)])
    memory.add_facts(
        [fact("Ann", "team", "Red", 2020, 2022), fact("Bo", "team", "Red", 2020, 2023)]
    )
    assert spans(memory) == [
        ("Ann", "Red", "2020-01-01", "2022-01-01"),
        ("Bo", "Red", "2020-01-01", "2023-01-01"),
    ]


def test_the_ontology_gives_the_cardinality_unless_told_otherwise(memory):
    memory.add_facts([fact("me", "lives in", "Leeds", 2020), fact("me", "livesIn", "York", 2022)])
    assert [(f.subject_id, f.object) for f in memory.facts()] == [("me", "York")]
    memory.declare("lives_in", "many")
    assert now(memory) == [("me", "Leeds"), ("me", "York")]
    assert [(use.name, use.cardinality) for use in memory.predicates()] == [("lives_in", "many")]
    assert memory.doctor().problems == []


def test_two_values_with_nothing_to_order_them_are_disputed(memory):
    memory.add_facts([fact("Acme", "plan", plan, cardinality="one") for plan in "AB"])
    assert [f.status for f in memory.facts(everything=True)] == ["disputed"] * 2


def test_one_subject_hands_over_and_known_at_respects_it(memory):
    owns = [fact("Tom", "owns", "billing", 2020), fact("Tom", "owns", "search", 2020)]
    memory.add_facts(owns, at="2021-01-01")
    memory.add_facts(fact("Ann", "owns", "billing", 2022, cardinality="one_subject"), at=AT)
    assert now(memory) == [("Ann", "billing"), ("Tom", "search")]
    assert moves(memory) == [("billing", "^owns", "Tom", "Ann")]
    assert now(memory, subject="Tom", known_at="2024-01-01") == [
        (f["subject"], f["object"]) for f in owns
    ]
    assert now(memory, subject="Tom", known_at=AT) == [("Tom", "search")]
    history = memory.history("billing", "^owns")
    assert [f.subject for f in history.intervals] == ["Tom", "Ann"]
    assert [t.to_value for t in history.transitions] == ["Ann"]
    memory.retract(history.intervals[1].id)
    assert now(memory) == [("Tom", "billing"), ("Tom", "search")]


def test_one_to_one_excludes_both_ways(memory):
    desks = [("Tom", "D1", 2020), ("Ann", "D2", 2020), ("Tom", "D2", 2022)]
    memory.add_facts([fact(s, "desk", o, t, cardinality="one_to_one") for s, o, t in desks])
    assert now(memory) == [("Tom", "D2")]


def test_naming_what_is_replaced_makes_a_transition_on_any_predicate(memory):
    memory.add_facts([fact("Acme", "uses", tool, 2020) for tool in ("Jira", "Slack")])
    memory.add_facts(fact("Acme", "uses", "Linear", 2023, replaces="Jira"))
    assert now(memory) == [("Acme", "Linear"), ("Acme", "Slack")]
    assert moves(memory) == [("Acme", "uses", "Jira", "Linear")]


def test_names_are_exact(memory):
    names = ["Person 1", "Person 11", "Acme", "Acme Labs", "Mr Smith", "Mrs Smith", "Smith"]
    names += ["NYC", "New York", "A-1", "A 1", "3.1", "3.10", "007", "7", "ME", "me", "C", "C++"]
    memory.add_facts([fact("List", "item", name) for name in [*names, "ACME"]])
    assert sorted(f.object.casefold() for f in memory.facts()) == sorted(map(str.casefold, names))


def test_literals_become_values(memory):
    given = [
        40,
        19.9,
        True,
        date(2024, 3, 1),
        "$1,200",
        "5%",
        "12 seats",
        "3 Doors Down",
        "2024-25",
    ]
    memory.add_facts([fact("Acme", "detail", each) for each in given])
    found = {
        e.name: (e.type, e.number, e.unit, e.period and str(e.period)) for e in memory.entities()
    }
    assert found == {
        "40": ("quantity", 40, "", None),
        "19.9": ("quantity", 19.9, "", None),
        "true": ("boolean", None, "", None),
        "2024-03-01": ("date", None, "", "1 March 2024"),
        "$1,200": ("quantity", 1200, "$", None),
        "5%": ("quantity", 5, "%", None),
        "12 seats": ("quantity", 12, "seats", None),
    } | dict.fromkeys(["3 Doors Down", "2024-25", "Acme"], ("thing", None, "", None))


def test_events_are_one_only_where_words_and_time_agree(memory):
    renewal = {"subject": "Acme", "text": "renewed its contract", "participants": ["Tom"]}
    memory.add_events([renewal | {"when": when} for when in ("2024", "2024-03-31")])
    memory.add_events(TypedEvent(**renewal, when="2024-03-31"), source="billing")
    events = memory.events(entity="Tom")
    assert [(e.verb, e.head, str(e.period), len(e.evidence)) for e in events] == [
        ("renew", "contract", "2024", 1),
        ("renew", "contract", "31 March 2024", 2),
    ]


def test_an_event_after_the_time_it_was_said_is_a_plan(memory):
    memory.add_events({"subject": "Acme", "text": "renews", "when": "2025-06"}, at=AT)
    assert [event.status for event in memory.events()] == ["planned"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"subject": " "}, "fact 2: subject is empty"),
        ({"object": None, "valid_from": None}, "object is missing"),
        ({"object": ["a"]}, "object must be text"),
        ({"object": float("nan")}, "not a number"),
        ({"object": "x" * 2001}, "the limit is 2,000"),
        ({"predicate": "^owner"}, "give a name"),
        ({"valid_from": "soon"}, "valid_from is 'soon'"),
        ({"valid_to": "2020"}, r"valid_to \(2020\) is before"),
        ({"valid_form": "2020"}, "'valid_form' is not one of the fields"),
        ({"cardinality": "few"}, "cardinality"),
        ({"cardinality": "many"}, "'one' and also 'many'"),
    ],
)
def test_a_bad_fact_is_named_and_nothing_is_stored(memory, bad, cause):
    with pytest.raises(InputError, match=cause):
        memory.add_facts(iter([STARTER, PRO | bad]))
    assert memory.store.tenants() == []


def test_typed_facts_load_no_language_model(tmp_path):
    program = f"""
import sys, graphmem
graphmem.Memory(sys.argv[1]).add_facts({PRO})
assert not {{"spacy", "onnxruntime"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program, tmp_path / "m.db"], check=True)
