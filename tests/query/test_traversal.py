"""`follow`, `paths` and `changes`, against a plain scan of the facts."""

import random
from datetime import UTC, date, datetime, timedelta
from itertools import product

import pytest

from graphmem import InputError
from graphmem.query.algebra import paths as path_search

NAMES = [f"Node {n}" for n in range(7)]


def generated(seed):
    """Dense enough for cycles, loops and facts that only touch in time."""
    rng = random.Random(seed)
    for _ in range(45):
        start = date(2020, 1, 1) + timedelta(days=30 * rng.randrange(20))
        end = start + timedelta(days=30 * rng.randrange(1, 9)) if rng.random() < 0.8 else None
        subject, value = rng.choices(NAMES, k=2)
        predicate = rng.choice("pq")
        yield {"subject": subject, "predicate": predicate, "object": value, "valid_from": start, "valid_to": end}  # fmt: skip


def together(facts, first, last):
    starts = [first, *(fact.valid_from for fact in facts)]
    return max(starts) < min([last, *(fact.valid_to for fact in facts if fact.valid_to)])


def scanned(facts, start, path, first, last):
    trails = [((), start)]
    for step in path:
        ends = ("object", "subject") if step.startswith("^") else ("subject", "object")
        trails = [
            ((*walked, fact), getattr(fact, ends[1]))
            for walked, at in trails
            for fact in facts
            if fact.predicate == step.lstrip("^") and getattr(fact, ends[0]) == at
        ]
    return {end for walked, end in trails if together(walked, first, last)}


TIMES = {
    "2020-07-29": (datetime(2020, 7, 29, 23, tzinfo=UTC), datetime(2020, 7, 30, tzinfo=UTC)),
    "2021-01": (datetime(2021, 1, 1, tzinfo=UTC), datetime(2021, 2, 1, tzinfo=UTC)),
    "2020": (datetime(2020, 1, 1, tzinfo=UTC), datetime(2021, 1, 1, tzinfo=UTC)),
}


@pytest.mark.parametrize("seed", range(3))
def test_a_path_is_one_query_that_agrees_with_a_scan(memory, seed):
    memory.add_facts(generated(seed), at="2023-01-01")
    facts, rng, found = memory.facts(everything=True), random.Random(seed), 0
    for (as_of, bounds), _ in product(TIMES.items(), range(15)):
        start, path = rng.choice(NAMES), rng.choices(["p", "q", "^p", "^q"], k=rng.randint(1, 4))
        expected, answer = (
            scanned(facts, start, path, *bounds),
            memory.follow(start, path, as_of=as_of),
        )
        assert set(answer.values) == expected, (start, path, as_of)
        ((cypher, params),) = answer.plan.queries
        assert {row[f"name{len(path)}"] for row in memory.cypher(cypher, params)} == expected
        assert set(memory.follow(start, path, as_of=as_of, known_at="2024").values) == expected
        found += bool(expected)
    assert found > 15


@pytest.mark.parametrize("seed", range(3))
def test_paths_are_all_those_whose_facts_held_together(memory, seed):
    memory.add_facts(generated(seed), at="2023-01-01")
    facts = memory.facts(everything=True)

    def routes(at, seen, walked):
        if at == NAMES[1]:
            yield walked
        for fact in facts if len(walked) < 3 and at != NAMES[1] else ():
            for other in (
                {fact.subject, fact.object} - seen if at in (fact.subject, fact.object) else ()
            ):
                yield from routes(other, seen | {other}, (*walked, fact))

    for (as_of, bounds), known_at in product(TIMES.items(), (None, "2024")):
        expected = {r for r in routes(NAMES[0], {NAMES[0]}, ()) if together(r, *bounds)}
        found = memory.paths(*NAMES[:2], as_of=as_of, known_at=known_at, max_hops=3, limit=1000)
        assert set(map(tuple, found)) == expected
        assert list(map(len, found)) == sorted(map(len, expected))
    assert expected


def test_follow_gives_the_facts_walked_in_order(crm):
    answer = crm.follow("Acme", ["owner", "reports_to", "office"], as_of="2024-07-01")
    assert [fact.object for fact in answer.path] == ["Tom", "Ada", "Oslo"]
    assert (answer.values, answer.confidence) == (["Oslo"], 1.0)
    assert not crm.follow("Acme", ["owner", "reports_to", "office"], as_of="2024-09").known


def test_a_day_ends_where_each_fact_was_told(memory):
    memory.add("I live in Leeds.", at="2023-01-10T10:00:00-08:00")
    memory.add("I moved to York today.", at="2023-03-02T10:00:00+09:00")
    for day in "2023-03-01", "2023-03-02":
        held = [fact.object for fact in memory.facts(predicate="lives_in", as_of=day)]
        assert memory.follow("me", "lives_in", as_of=day).values == held


def test_known_at_goes_by_what_had_been_said(crm):
    crm.add_facts({"subject": "Acme", "predicate": "owner", "object": "Bo", "valid_from": "2024-12"}, at="2025-04-01")  # fmt: skip
    then = {"as_of": "2025-01-15", "known_at": "2025-03"}
    assert crm.follow("Acme", ["owner", "office"], as_of="2025-01-15").values == ["Lima"]
    assert crm.follow("Acme", "owner", **then).values == ["Ines"]
    assert [len(path) for path in crm.paths("Acme", "Oslo", **then)] == [3]
    assert crm.changes(since="2024-12", known_at="2025-03") == []
    assert crm.ask("Who owns Acme?", known_at="2025-03").values == ["Ines"]
    assert not crm.follow("Acme", "owner", known_at="2024").known


def test_equal_numbers_connect_nothing(crm):
    assert crm.paths("Acme", "Birch", as_of="2024-02-01", max_hops=3) == []
    assert crm.paths("Acme", "Nobody") == []


@pytest.mark.parametrize(
    ("start", "end", "hops"),
    [("a1", "a2", 2), ("Hub A", "a1", 1), ("a1", "b1", 3), ("a1", "c1", 4), ("Hub A", "leaf", 3)],
)
def test_paths_cross_hubs_that_are_not_fanned_out_from(memory, monkeypatch, start, end, hops):
    monkeypatch.setattr(path_search, "HUB", 10)
    pairs = [(f"{hub}{n}", f"Hub {hub.upper()}") for hub in "abc" for n in range(15)]
    pairs += [("Hub A", "Hub B"), ("a9", "Hub C"), ("b3", "leaf")]
    memory.add_facts(
        {"subject": a, "predicate": "in", "object": b, "valid_from": 2020} for a, b in pairs
    )
    assert len(memory.paths(start, end)[0]) == hops


def test_changes_tell_what_began_ended_or_changed(crm):
    crm.add_facts(
        {"subject": "Birch", "predicate": "owner", "valid_to": "2024-12-31"}, at="2025-02-01"
    )
    assert [str(change) for change in crm.changes(since="2024-10", until="2024-12")] == [
        "Changed on 1 October 2024: Acme's owner is Ines, in place of Tom.",
        "Began on 1 November 2024: Bo's office is Lima.",
        "Ended on 31 December 2024: Birch's owner was Ines.",
    ]
    toms = crm.changes(entity="Tom", since="2024-08")
    assert [(c.kind, c.before.object, c.after.object) for c in toms] == [
        ("changed", "Ada", "Bo"),
        ("changed", "Tom", "Ines"),
    ]
    with pytest.raises(InputError, match="after"):
        crm.changes(since="2025", until="2024")


def test_a_hand_over_is_one_change(memory):
    owns = {"predicate": "owns", "object": "billing", "cardinality": "one_subject"}
    memory.add_facts([{"subject": "Tom", "valid_from": 2020, **owns}, {"subject": "Ann", "valid_from": 2022, **owns}])  # fmt: skip
    for entity in None, "Tom", "Ann":
        (change,) = memory.changes(since=2021, entity=entity)
        assert change.text == "Changed in 2022: Ann owns billing, in place of Tom."
