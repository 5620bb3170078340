"""Fixtures that run a test on the embedded store, and on Neo4j where a test server is named."""

import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from graphmem.store.location import open_store

NEO4J_URI = os.environ.get("GRAPHMEM_TEST_NEO4J_URI")
NEO4J_AUTH = ("neo4j", os.environ.get("GRAPHMEM_TEST_NEO4J_PASSWORD", ""))
ENGINES = ["embedded", *([pytest.param("neo4j", marks=pytest.mark.neo4j)] if NEO4J_URI else [])]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    """Without a server the Neo4j tests are left out, so that a skip is never a normal outcome."""
    if not NEO4J_URI:
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("neo4j")])
        items[:] = [item for item in items if not item.get_closest_marker("neo4j")]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats.get("skipped") and (NEO4J_URI or os.environ.get("CI")):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch):
    """A developer's own memory and keys must be out of the tests' reach."""
    for name in list(os.environ):
        if name.startswith(("NEO4J_", "OPENAI_", "GRAPHMEM_DB", "GRAPHMEM_USER", "GRAPHMEM_EMBED")):
            monkeypatch.delenv(name)


@pytest.fixture(params=ENGINES)
def location(request, tmp_path):
    """The keyword arguments that open an empty memory: `Memory(**location)`."""
    if request.param == "embedded":
        return {"db": str(tmp_path / "memory.db")}
    with closing(open_store(NEO4J_URI, auth=NEO4J_AUTH)) as store:
        for user_id in store.tenants():
            store.drop(user_id)
    return {"db": NEO4J_URI, "auth": NEO4J_AUTH}


@pytest.fixture
def store(location):
    with closing(open_store(location["db"], auth=location.get("auth"))) as opened:
        yield opened


@pytest.fixture
def memory(location):
    from graphmem import Memory

    with Memory(**location) as opened:
        yield opened
