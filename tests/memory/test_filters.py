"""A filtered memory is the memory that the admitted messages alone would have made."""

import json
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem import InputError
from graphmem.agent import Notebook

A = {"project": "a"}
TENANTS = count()


def plan(value, **more):
    return {"subject": "Acme", "predicate": "plan", "object": value, "cardinality": "one"} | more


@st.composite
def told(draw):
    predicate, cardinality = draw(
        st.sampled_from([("plan", "one"), ("uses", "many"), ("owns", "one_subject")])
    )
    fact = {
        "subject": draw(st.sampled_from(["Acme", "Globex"])),
        "predicate": predicate,
        "object": draw(st.sampled_from(["X1", "X2", "X3"])),
        "cardinality": cardinality,
    }
    if edge := draw(st.sampled_from(["", "valid_from", "valid_to"])):
        fact[edge] = draw(st.integers(2018, 2022))
    return fact, f"2024-0{draw(st.integers(1, 6))}-01", draw(st.sampled_from("ab"))


@settings(max_examples=25)
@given(
    st.lists(told(), max_size=7, unique_by=lambda each: str(each[0])),
    st.sampled_from([A, {"since": "2024-03"}, {"until": "2024-03", **A}]),
)
def test_listings_are_those_of_the_admitted_alone(memory, story, filters):
    whole, part = f"whole {next(TENANTS)}", f"part {next(TENANTS)}"
    for fact, at, project in story:
        is_admitted = project == filters.get("project", project) and filters.get("since", "") <= at[
            :7
        ] <= filters.get("until", "9")
        for user_id in (whole, part)[: 1 + is_admitted]:
            memory.add_facts(fact, user_id=user_id, at=at, metadata={"project": project})

    def listed(**options):
        facts, timeline = memory.facts(everything=True, **options), memory.timeline(**options)
        own = memory.facts(subject="X1", predicate="^owns", everything=True, **options)
        return (
            memory.follow("Acme", ["plan"], **options).values,
            memory.paths("Acme", "Globex", **options),
            memory.changes(**options),
            facts,
            own,
            timeline.rows,
            memory.entities(**options),
            memory.predicates(**options),
            memory.sessions(**options),
        )

    assert listed(user_id=whole, filters=filters) == listed(user_id=part)


def test_what_a_filter_can_say(memory):
    memory.add_facts(
        plan("One"),
        at="2024-01-31T23:30-08:00",
        agent_id="billing",
        metadata={"tags": ["x", "y"], "n": 1, "since": "ever"},
    )
    memory.add_facts(plan("Two"), at="2024-02-02", source="crm", metadata={"n": True})
    for filters, expected in [
        ({}, "One Two"),
        ({"agent_id": "billing"}, "One"),
        ({"agent_id": None}, "Two"),
        ({"session_id": ["facts:crm", "other"]}, "Two"),
        ({"tags": "y"}, "One"),
        ({"n": 1}, "One"),
        ({"n": True}, "Two"),
        ({"n": 1, "tags": "z"}, ""),
        ({"n": []}, ""),
        ({"metadata": {"since": "ever"}}, "One"),
        ({"until": "2024-01"}, "One"),
        ({"since": "2024-02"}, "Two"),
        ({"since": "2024-02-01T07:00Z"}, "One Two"),
    ]:
        assert [
            fact.object for fact in memory.facts(filters=filters, everything=True)
        ] == expected.split(), filters
    for filters, cause in [
        ("a", "must map"),
        ({1: 2}, "must map"),
        ({"n": {"gt": 1}}, "filter on 'n'"),
        ({"since": "soon"}, "since is"),
        ({"metadata": 1}, "metadata in"),
    ]:
        with pytest.raises(InputError, match=cause):
            memory.facts(filters=filters)


def test_nothing_outside_shows(memory):
    def say(text, day, project, **more):
        memory.add(
            {"role": "user", "content": text, **more},
            at=f"2024-{day}",
            session_id=day,
            metadata={"project": project},
            me="Dana",
        )

    say("I live in Leeds. Sam lives in Oslo.", "01-10", "a", name="Dana")
    say(
        "My cousin Sam Okafor is a dentist. I moved to Zagreb last week.", "03-10", "b", name="Dana"
    )
    say("I live in Tromso.", "03-11", "b", name="Wendell")
    Notebook(memory).write("where I live", "Valparaiso")
    hidden = ("Okafor", "cousin", "dentist", "Zagreb", "Wendell", "Tromso", "Valparaiso")

    def shown(**options):
        results = [
            memory.facts(everything=True, **options),
            memory.entities(**options),
            memory.events(**options),
            memory.messages(**options),
        ]
        for question in (
            "Where do I live?",
            "Where does Sam live?",
            "Who is Sam?",
            "Where did I live before?",
        ):
            results += [memory.ask(question, **options), memory.recall(question, **options)]
        text = json.dumps(results, default=lambda result: result.model_dump(mode="json"))
        return [word for word in hidden if word in text]

    assert shown() == list(hidden)
    assert shown(filters=A) == []
    assert shown(filters={"until": "2024-02"}) == []
    assert memory.ask("Where do I live?", filters=A).values == ["Leeds"]
    assert memory.ask("Where does Sam live?", filters=A).values == ["Oslo"]
    assert not memory.facts(subject="Okafor", filters=A)
    assert "Valparaiso" not in memory.recall("Where do I live?", known_at="2024-06").text


def test_a_filter_applies_before_ranking(memory):
    memory.add_facts(
        [
            {"subject": f"Invoice {n}", "predicate": "printer", "object": "jammed printer"}
            for n in range(400)
        ],
        at="2024-01-01",
    )
    memory.add(
        "Nobody has looked at the old printer by the stairs for weeks, though it hums.",
        at="2023-01-01",
        metadata=A,
    )
    quotes = [item.text for item in memory.recall("jammed printer invoice", filters=A).items]
    assert quotes
    assert all("Invoice" not in quote for quote in quotes)
    assert any("stairs" in quote for quote in quotes)
    assert len(memory.messages(filters={"project": None}, limit=3)) == 3


def test_a_hidden_correction_does_not_count_and_a_retraction_does(memory):
    memory.add("I live in Leeds.", at="2024-01-10T10:00Z", metadata=A)
    memory.add(
        "Sorry, I was wrong. I live in York, not Leeds.",
        at="2024-01-10T10:01Z",
        metadata={"project": "b"},
    )
    assert ("Leeds", "corrected") in [(f.object, f.status) for f in memory.facts(everything=True)]
    assert [(fact.object, fact.status) for fact in memory.facts(filters=A, everything=True)] == [
        ("Leeds", "valid")
    ]
    memory.add_facts(plan("Pro"), at="2024-01-01", metadata=A)
    memory.retract(memory.facts(subject="Acme")[0].id)
    assert not memory.facts(subject="Acme", filters=A)
    assert memory.facts(subject="Acme", filters=A, known_at="2024-06")


def test_agents_and_metadata_come_back_with_each_side_of_a_conflict(memory):
    for agent, value in (("billing", "Pro"), ("support", "Starter")):
        memory.add_facts(
            plan(value),
            at="2024-05-03T10:00Z",
            agent_id=agent,
            metadata={"by": f"Zed at {agent}", "n": 1},
        )
    sides = {
        f.object: (f.status, f.evidence[0].speaker, f.evidence[0].metadata["by"])
        for f in memory.facts(everything=True)
    }
    assert sides == {
        "Pro": ("disputed", "billing", "Zed at billing"),
        "Starter": ("disputed", "support", "Zed at support"),
    }
    assert memory.follow("Acme", "plan", filters={"agent_id": "support"}).values == ["Starter"]
    assert "Pro (said by billing, 3 May 2024)" in memory.recall("Acme's plan").text
    assert {item.kind for item in memory.recall("Acme's plan", quotes_only=True).items} == {"quote"}
    memory.add("I live in Leeds.", agent_id="support", metadata={"by": "Zed"})
    [said] = memory.facts(subject="me")[0].evidence
    assert (said.speaker, said.agent_id) == ("user", "support")
    memory.forget(entity="Zed")
    assert [f.evidence[0].metadata for f in memory.facts(everything=True)] == [
        {"n": 1},
        {"n": 1},
        {},
    ]


def test_agents_stay_distinct(memory):
    for agent, text in (("billing", "I refunded Acme."), ("support", "I emailed Globex.")):
        memory.add({"role": "assistant", "content": text}, agent_id=agent, session_id=agent)
    assert {(event.subject, event.verb) for event in memory.events()} == {
        ("billing", "refund"),
        ("support", "email"),
    }
    assert memory.ask("Who refunded Acme?").values == ["billing"]


@pytest.mark.parametrize(
    ("agent", "second", "at", "status"),
    [
        ("support", {}, "2024-02-01T15:00Z", "disputed"),
        ("support", {}, "2024-02-03T15:00Z", "valid"),
        ("support", {"valid_from": "2024-02-01T14:00Z"}, "2024-02-01T15:00Z", "valid"),
        ("billing", {}, "2024-02-01T15:00Z", "valid"),
    ],
)
def test_two_agents_clash_within_a_day_unless_one_dates_a_change(memory, agent, second, at, status):
    terms = {"subject": "Globex", "predicate": "terms", "cardinality": "one"}
    memory.add_facts(terms | {"object": "Net 30"}, agent_id="billing", at="2024-02-01T10:00Z")
    memory.add_facts(terms | {"object": "Net 60"} | second, agent_id=agent, at=at)
    assert [fact.status for fact in memory.facts(everything=True)] == [status] * 2
