from pathlib import Path

import pytest

from graphmem import Memory
from tests.llm.scripted import completion
from tests.llm.test_llm_extraction import home
from tests.test_docs import examples

PAGE = Path(__file__).parents[2] / "docs" / "llm.md"


def reply(request):
    if "input" not in request:
        return completion({"statements": [home("Leeds", "I live in Leeds.")]})
    rows = [{"index": n, "embedding": [0.6, 0.8]} for n, _ in enumerate(request["input"])]
    return 200, {"data": rows, "usage": {"prompt_tokens": 1, "total_tokens": 1}}


@pytest.mark.filterwarnings("ignore::graphmem.errors.GraphmemWarning")
def test_the_examples_of_the_llm_page_run(server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    server.answer = reply
    exec("\n".join(examples(PAGE)).replace("http://localhost:8080/v1", server.url), {})
    assert "Leeds" in capsys.readouterr().out
    asked = {request["model"] for request in server.requests}
    assert asked == {"gpt-4o-mini", "qwen3", "text-embedding-3-small"}
    with Memory("other.db") as memory:
        assert memory.facts()
