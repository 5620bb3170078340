"""Cypher as it is written for Neo4j gives the same rows on the embedded engine."""

import re

import pytest

from graphmem import Memory

HOME = "MATCH (:Entity {user_id: $user_id})-[f:FACT {predicate: 'lives_in'}]->(o:Entity) "


@pytest.mark.parametrize(
    ("rest", "params", "row"),
    [
        ("RETURN count(*), max(o.name)", {}, {"count(*)": 1, "max(o.name)": "Leeds"}),
        ("RETURN DISTINCT type(f), o.name AS n LIMIT 1", {}, {"type(f)": "FACT", "n": "Leeds"}),
        ("WHERE o.name = $end RETURN $`a b` AS n", {"end": "Leeds", "a b": 1}, {"n": 1}),
        ("RETURN left(f.valid_from, 4) AS when ORDER BY when DESC", {}, {"when": "2023"}),
        (
            "WITH f.valid_to AS end RETURN end, CASE WHEN end IS NULL THEN 1 END AS open",
            {},
            {"end": None, "open": 1},
        ),
        ("RETURN '$end, type(f)' AS text", {}, {"text": "$end, type(f)"}),
    ],
)
def test_names_and_columns(memory, rest, params, row):
    memory.add("I live in Leeds.", at="2023-01-10")
    assert memory.cypher(HOME + rest, params) == [row]


@pytest.mark.parametrize("path", [["next"] * 2, ["next"] * 3, ["^next", "next", "next", "^next"]])
def test_a_walk_reads_only_what_it_reaches(tmp_path, path):
    with Memory(tmp_path / "memory.db") as memory:
        memory.add_facts(
            {"subject": f"Stop {n}", "predicate": "next", "object": f"Stop {n + 1}"}
            for n in range(40)
        )
        ((cypher, params),) = memory.follow("Stop 9", path).plan.queries
        ((plan,),) = map(dict.values, memory.store.reader("default").query(f"PROFILE {cypher}", params))  # fmt: skip
    assert max(map(int, re.findall(r"NumOutputTuples: (\d+)", plan))) == 1
