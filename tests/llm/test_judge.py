"""benchmarks/score.py with a judge, through the real client."""

import json
from pathlib import Path

import pytest

from graphmem import ModelError
from tests.llm.scripted import completion, failure

TURNS = [
    {"speaker": "Ada", "dia_id": "D1:1", "text": "I keep bees on my roof."},
    {"speaker": "Bo", "dia_id": "D1:2", "text": "I play the cello."},
]
QUESTIONS = [
    {"question": "What does Ada keep?", "answer": "bees", "evidence": ["D1:1"], "category": 4},
    {"question": "What does Bo play?", "answer": "cello", "evidence": ["D1:2"], "category": 1},
    {"question": "What does Bo keep?", "evidence": [], "category": 5},
]


@pytest.fixture
def score(server, tmp_path, monkeypatch, capsys):
    conversation = {"session_1": TURNS, "session_1_date_time": "1:00 pm on 8 May, 2023"}
    sample = {"sample_id": "tiny", "conversation": conversation, "qa": QUESTIONS}
    (tmp_path / "locomo").mkdir()
    (tmp_path / "locomo" / "tiny.json").write_text(json.dumps(sample))
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    monkeypatch.setenv("GRAPHMEM_LLM_BASE_URL", server.url)

    def run(*options):
        import score

        monkeypatch.setattr("sys.argv", ["score.py", "locomo", "--data", str(tmp_path), *options])
        score.main(score.SYSTEMS)
        return json.loads(capsys.readouterr().out)

    return run


def test_one_model_answers_from_the_context_and_another_marks(server, score):
    for response, right in (("Bees.", True), ("The tuba.", False), ("I do not know.", True)):
        server.replies += [completion(response), completion({"right": right})]
    report = score("--answerer", "small", "--judge", "large")
    assert report["judged right"] == {"percent": 66.7, "n": 3}
    assert report["judged right multi_hop"] == {"percent": 0.0, "n": 1}
    assert [request["model"] for request in server.requests] == ["small", "large"] * 3
    sent = [request["messages"][-1]["content"] for request in server.requests]
    assert "I keep bees on my roof." in sent[0] and "Reference" not in sent[0]
    assert "Reference: cello\nResponse: The tuba." in sent[3]
    assert "does not say" in sent[5]


def test_a_failed_call_stops_the_run_and_is_not_marked_wrong(server, score):
    server.answer = lambda request: failure(401, "bad key")
    with pytest.raises(ModelError):
        score("--answerer", "small")


def test_no_model_is_called_unless_one_is_named(server, score):
    assert score("--evidence-only")["evidence@2000"] == {"percent": 100.0, "n": 2}
    assert server.requests == []
