"""benchmarks/with_model.py: at an endpoint, from its recording, and by way of sheets."""

import json
import re
from pathlib import Path

import pytest

from tests.llm.scripted import completion, tool_call

TEXT = "Acme went Pro."
STORY = {
    "id": "tiny",
    "messages": [{"role": "user", "content": TEXT, "timestamp": "2024-01-01T10:00:00+00:00"}],
    "now": "2024-02-01T10:00:00+00:00",
    "questions": [
        {"q": "Acme's rung?", "expect": {"values": [["Pro"]]}},
        {"q": "Acme's level?", "expect": {"values": [["Lite"]]}},
    ],
}
FACT = {"subject": "Acme", "predicate": "tier", "object": "Pro"}
PLAN = {"select": {"start": "Acme", "path": "tier"}}


def reply_to(text):
    if "Messages:" in text:
        return {"statements": [FACT | {"quote": TEXT}]}
    return {"text": "Pro."} if "Computed answer" in text else {"plan": PLAN}


@pytest.fixture
def score(server, tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    monkeypatch.setenv("GRAPHMEM_LLM_BASE_URL", server.url)
    import with_model

    (tmp_path / "stories.jsonl").write_text(json.dumps(STORY))
    for name in with_model.SETS:
        taken = slice(None) if name in ("work", "tools") else slice(0)
        monkeypatch.setitem(with_model.SETS, name, (str(tmp_path / "stories.jsonl"), taken, ""))

    def score(*options):
        monkeypatch.setattr("sys.argv", ["", "--replies", str(tmp_path / "kept"), *options])
        with_model.main()
        return capsys.readouterr().out

    return score


def test_a_run_at_an_endpoint_is_recorded_and_replays_with_no_call(score, server):
    server.answer = lambda request: completion(reply_to(request["messages"][1]["content"]))
    live, calls = score("--llm", "scripted"), len(server.requests)
    assert "work: 2 questions: 50.0% right, 50.0% wrong" in live
    assert "graph, by the model's plan: 100.0% of the answers, 1 of 2 right" in live
    assert score() == live and len(server.requests) == calls


def test_sheets_hold_one_request_of_a_story_and_no_expected_answer(score, tmp_path):
    folder, sheets = tmp_path / "sheets", []
    while "\n0 requests have no reply" not in (printed := score("--sheets", str(folder))):
        assert "unanswered" in printed and len(sheets) < 9
        for sheet in folder.glob("*.txt"):
            sheets.append(sheet.read_text(encoding="utf-8"))
            ((request_id, text),) = re.findall(r"REQUEST (\w+)\n((?:(?!---).*\n)*)", sheets[-1])
            line = json.dumps({"id": request_id, "reply": reply_to(text)})
            sheet.with_suffix(".replies.jsonl").write_text(line)
    assert "work: 2 questions: 50.0% right" in printed and "Lite" not in "".join(sheets)


def test_an_agents_answer_is_replayed_only_while_its_query_gives_the_same(score, server, tmp_path):
    server.replies = [
        tool_call("mem_add_facts", facts=[FACT], quote=TEXT),
        tool_call("mem_query", plan=PLAN),
        completion({"answers": [{"values": ["Pro"]}, {"known": False}]}),
    ]
    assert "50.0% declined, 50.0% right" in score("--tools", "--llm", "scripted")
    assert "50.0% declined, 50.0% right" in score("--tools")
    kept = tmp_path / "kept" / "tools.jsonl"
    kept.write_text(kept.read_text().replace('\\"object\\": \\"Pro', '\\"object\\": \\"Max'))
    assert "100.0% unanswered" in score("--tools")
