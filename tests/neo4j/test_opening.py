"""Logging in, and the stored schema version."""

import traceback

import pytest

from graphmem.errors import StoreError
from graphmem.store.neo4j import Neo4jStore, schema
from tests.neo4j.samples import message

pytestmark = pytest.mark.neo4j
WRONG = "not-the-password"
SET_VERSION = "MATCH (s:GraphmemSchema) SET s.version = $version"


def test_a_wrong_password_is_named_as_the_cause_and_not_shown(uri):
    with pytest.raises(StoreError, match="wrong user name or password") as caught:
        Neo4jStore(uri.replace("://", f"://neo4j:{WRONG}@"))
    assert WRONG not in "".join(traceback.format_exception(caught.value))


def test_a_missing_password_says_how_to_give_one(uri, monkeypatch):
    monkeypatch.delenv("NEO4J_PASSWORD", raising=False)
    with pytest.raises(StoreError, match=r"needs a password.*NEO4J_PASSWORD"):
        Neo4jStore(uri)


def test_a_missing_database_is_named(uri, auth):
    with pytest.raises(StoreError, match="no database 'absent'"):
        Neo4jStore(uri, auth=auth, database="absent")


def test_a_routing_uri_and_the_environment_reach_the_same_data(neo4j_store, uri, auth, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", auth[1])
    monkeypatch.setenv("NEO4J_DATABASE", "neo4j")
    routed = Neo4jStore(uri.replace("bolt://", "neo4j://"))
    routed.transact("ann", lambda tx: tx.put([message(1)]))
    routed.close()
    assert neo4j_store.tenants() == ["ann"]
    assert auth[1] not in repr(routed)
    with pytest.raises(StoreError, match="closed"):
        routed.tenants()


def test_a_newer_schema_is_refused(neo4j_store, driver, uri, auth):
    driver.execute_query(SET_VERSION, version=schema.VERSION + 1)
    try:
        with pytest.raises(StoreError, match="upgrade graphmem"):
            Neo4jStore(uri, auth=auth)
    finally:
        driver.execute_query(SET_VERSION, version=schema.VERSION)


def test_an_older_schema_is_migrated_and_keeps_its_data(neo4j_store, driver, uri, auth):
    neo4j_store.transact("ann", lambda tx: tx.put([message(1)]))
    driver.execute_query("DROP INDEX graphmem_entity_name")
    driver.execute_query(SET_VERSION, version=0)
    (problem,) = neo4j_store.check()
    Neo4jStore(uri, auth=auth).close()
    assert "graphmem_entity_name is missing" in problem
    assert neo4j_store.check() == []
    assert neo4j_store.tenants() == ["ann"]
    version = driver.execute_query("MATCH (s:GraphmemSchema) RETURN s.version").records
    assert [row[0] for row in version] == [schema.VERSION]


def test_check_notices_a_node_deleted_behind_the_stores_back(neo4j_store, driver):
    neo4j_store.transact("ann", lambda tx: tx.put([message(1), message(2)]))
    driver.execute_query("MATCH (m:Message {id: 'm1'}) DELETE m")
    assert neo4j_store.check() == [
        "tenant 'ann': the graph has 1 of Message, but the records give 2"
    ]
