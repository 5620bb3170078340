"""Cypher as it is written for Neo4j gives the same rows on the embedded engine."""

import pytest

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
