import pytest

from tests.llm.scripted import ScriptedServer


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("GRAPHMEM_LLM_API_KEY", raising=False)
    monkeypatch.delenv("GRAPHMEM_LLM_BASE_URL", raising=False)
    with ScriptedServer() as running:
        yield running
