import os
from collections.abc import Iterator

import pytest

from graphmem.store.neo4j import Neo4jStore
from tests.neo4j.server import Server


@pytest.fixture(scope="session")
def uri() -> str:
    return os.environ.get("GRAPHMEM_TEST_NEO4J_URI") or pytest.skip("run `make test-neo4j`")


@pytest.fixture(scope="session")
def auth(uri: str) -> tuple[str, str]:
    return "neo4j", os.environ["GRAPHMEM_TEST_NEO4J_PASSWORD"]


@pytest.fixture
def neo4j_store(uri: str, auth: tuple[str, str]) -> Iterator[Neo4jStore]:
    """The shared server, emptied."""
    store = Neo4jStore(uri, auth=auth)
    for user_id in store.tenants():
        store.drop(user_id)
    yield store
    store.close()


@pytest.fixture(scope="session")
def driver(uri: str, auth: tuple[str, str]):
    """An operator's own connection to the shared server."""
    from neo4j import GraphDatabase

    with GraphDatabase.driver(uri, auth=auth, notifications_min_severity="OFF") as driver:
        yield driver


@pytest.fixture(scope="module")
def own_server(uri: str, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """A new server, for tests that need an untouched one or that stop it."""
    with Server(tmp_path_factory.mktemp("neo4j")) as server:
        yield server


@pytest.fixture
def served(neo4j_store: Neo4jStore, uri: str, auth: tuple[str, str]):
    """An empty memory on the shared server."""
    from graphmem import Memory

    with Memory(uri, auth=auth) as memory:
        yield memory


@pytest.fixture
def embedded(tmp_path):
    from graphmem import Memory

    with Memory(tmp_path / "memory.db") as memory:
        yield memory
