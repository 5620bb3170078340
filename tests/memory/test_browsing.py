"""Listing, paging, getting by id, and correcting a fact."""

import pytest

from graphmem import InputError, Memory


def spans(memory, subject="Acme", predicate="plan", **options):
    intervals = memory.history(subject, predicate, **options).intervals
    return [(f.object, str(f.began or ""), str(f.ended or "")) for f in intervals]


def test_every_listing_pages(memory):
    for n in range(3):
        memory.add_facts(
            {"subject": "Acme", "predicate": f"p{n}", "object": n, "valid_from": 2019},
            source=f"s{n}",
            at=f"202{n}",
        )
        memory.add_events(
            {"subject": "Acme", "text": f"opened shop {n}"}, source=f"s{n}", at="2023"
        )
        memory.add_facts({"subject": "Acme", "predicate": "p", "object": n}, user_id=f"u{n}")
    for name in (
        "users",
        "sessions",
        "messages",
        "facts",
        "events",
        "entities",
        "predicates",
        "changes",
    ):
        listing = getattr(memory, name)
        whole = listing()
        assert len(whole) >= 3
        assert [
            each for offset in range(0, 9, 2) for each in listing(limit=2, offset=offset)
        ] == whole
        assert listing(offset=2) == whole[2:]
        with pytest.raises(InputError, match="limit must be"):
            listing(limit=-1)
    assert [
        (s.id, s.messages, s.first_at.year, s.last_at.year) for s in memory.sessions(limit=1)
    ] == [("facts:s0", 2, 2020, 2023)]
    assert len(memory.messages(session_id="facts:s1")) == 2
    for record in (
        memory.messages()[0],
        memory.facts()[0],
        memory.events()[0],
        memory.entities()[0],
    ):
        assert memory.get(record.id) == record
        assert memory.get(record.id, user_id="nobody") is None


def test_a_correction_keeps_the_history_and_can_be_undone(memory, tmp_path):
    plans = [
        {"subject": "Acme", "predicate": "plan", "object": o, "valid_from": t, "cardinality": "one"}
        for o, t in (("Starter", "2024-01"), ("Pro", "2024-09"))
    ]
    memory.add_facts(plans, at="2025-02-01", metadata={"project": "a"})
    before = memory.facts(everything=True)
    basic = memory.correct(before[0].id, object="Basic")
    memory.correct(before[1].id, valid_from="2024-10", valid_to=2025)
    right = [("Basic", "January 2024", "October 2024"), ("Pro", "October 2024", "2025")]
    assert (basic.object, basic.evidence[0].speaker) == ("Basic", "correction")
    assert spans(memory) == spans(memory, filters={"project": "a"}) == right
    assert spans(memory, known_at="2025-03") == [
        ("Starter", "January 2024", "September 2024"),
        ("Pro", "September 2024", ""),
    ]
    assert {f.object for f in memory.facts(everything=True) if f.status == "corrected"} == {
        "Starter",
        "Pro",
    }
    memory.rebuild()
    memory.export(tmp_path / "out.jsonl")
    with Memory(tmp_path / "copy.db") as copy:
        copy.import_(tmp_path / "out.jsonl")
        assert spans(copy) == spans(memory) == right
    memory.correct(memory.facts(as_of="2024-02-01")[0].id, object="Starter")
    assert spans(memory)[0][0] == "Starter"
    for _ in range(3):
        memory.undo()
    assert memory.facts(everything=True) == before
    assert memory.doctor().ok


def test_correcting_what_chat_said(memory):
    memory.add("My sister lives in Leeds. Our wedding budget is $9,000.", at="2024-01-10")
    [home], [budget] = memory.facts(predicate="lives_in"), memory.facts(predicate="budget")
    york = memory.correct(home.id, object="York")
    assert (york.subject_id, york.valid_from, york.began) == (
        home.subject_id,
        home.valid_from,
        None,
    )
    assert str(memory.correct(york.id, valid_to="2024-06").ended) == "June 2024"
    assert not memory.facts(predicate="lives_in")
    memory.correct(budget.id, object="$8,000")
    memory.add("Our wedding budget is now $12,000.", at="2024-05-10")
    assert [each[0] for each in spans(memory, budget.subject_id, budget.predicate)] == [
        "$8,000",
        "$12,000",
    ]
    assert memory.doctor().ok


def test_a_correction_that_cannot_be_made_changes_nothing(memory):
    memory.add_facts({"subject": "Acme", "predicate": "plan", "object": "Pro"}, at="2024-05-01")
    [fact] = memory.facts()
    for fact_id, changes, cause in [
        ("x", {"object": "Y"}, "no fact"),
        (fact.id, {}, "give the right"),
        (fact.id, {"object": ""}, "give the right"),
        (fact.id, {"valid_to": 2020}, "give valid_from too"),
        (fact.id, {"valid_from": 2024, "valid_to": 2020}, "is before"),
    ]:
        with pytest.raises(InputError, match=cause):
            memory.correct(fact_id, **changes)
    assert memory.facts(everything=True) == [fact]
