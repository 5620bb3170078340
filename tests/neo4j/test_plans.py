"""No query may read other tenants' data to find its own, or its cost would grow with theirs."""

from pathlib import Path

import pytest

from graphmem.model.message import Message
from graphmem.resources import shipped
from graphmem.store.neo4j.connection import statement
from graphmem.store.neo4j.keys import Keys, beyond
from graphmem.store.neo4j.search import SEARCH_CLAUSE_FROM
from graphmem.store.neo4j.transaction import SMALL_UP_TO
from tests.neo4j.samples import SCENARIOS, message, scans, steps

pytestmark = pytest.mark.neo4j
ON_PURPOSE = {"tenants", "indexes"}  # they list what every tenant has
NAMES = {"label": "Entity", "source": "Entity", "target": "Entity", "type": "FACT"}
OWN = sorted(p.stem for p in shipped("cypher").glob("neo4j/*.cypher") if p.stem not in ON_PURPOSE)
QUERIES = sorted(shipped("cypher").glob("queries/*.cypher"))
RECIPES = sorted((Path(__file__).parents[2] / "query").glob("*.cypher"))


@pytest.mark.parametrize("name", OWN)
def test_the_stores_own_statements_seek(neo4j_store, driver, name):
    if name == "nearest_search" and neo4j_store._connection.release < SEARCH_CLAUSE_FROM:
        name = "nearest_indexed"
    text = statement(name, direction="DESC", **NAMES)
    assert scans(driver.execute_query(f"EXPLAIN {text}").summary.plan) == []


@pytest.mark.parametrize("path", QUERIES + RECIPES, ids=lambda path: path.stem)
def test_the_planners_queries_and_the_recipes_seek(neo4j_store, driver, path):
    assert scans(driver.execute_query(f"EXPLAIN {path.read_text()}").summary.plan) == []


@pytest.mark.parametrize("direction", ["ASC", "DESC"])
def test_a_limited_range_reads_no_more_than_it_returns(neo4j_store, driver, direction):
    neo4j_store.transact("ann", lambda tx: tx.put(map(message, range(SMALL_UP_TO + 1))))
    prefix = Keys("ann").tag(Message.table, "all")
    text = statement("range", direction=direction)
    own = {"tenant": Keys("ann").tenant, "table": Keys("ann").table(Message.table), "limit": 3}
    result = driver.execute_query(f"PROFILE {text}", own, start=prefix, stop=beyond(prefix))
    assert len(result.records[0]["records"]) == 3
    assert sum(step["dbHits"] for step in steps(result.summary.profile)) < 40


def test_the_queries_that_answers_run_seek_among_many_tenants(served, driver):
    """A plan depends on the server's statistics, so this one is judged with data in place."""
    for scenario in SCENARIOS:
        served.add(scenario["messages"], user_id=scenario["id"])
    ran = {}
    for scenario in SCENARIOS:
        for question in scenario["questions"]:
            answer = served.ask(question["q"], user_id=scenario["id"], now=scenario["now"])
            ran |= {text: {**p, "user_id": scenario["id"]} for text, p in answer.plan.queries}
    driver.execute_query("CALL db.prepareForReplanning()")
    assert len(ran) > 3
    for text, params in ran.items():
        assert scans(driver.execute_query(f"PROFILE {text}", params).summary.profile) == [], text
