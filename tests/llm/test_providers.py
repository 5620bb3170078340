"""What real servers do: rate limits, small contexts, refused schemas and options, and echoes."""

import json
import threading

import pytest

from graphmem import InputError, Memory
from graphmem.agent import Chat
from graphmem.cli import main
from graphmem.errors import GraphmemWarning
from graphmem.language.tokens import count_tokens
from graphmem.llm import reread
from graphmem.llm.answering import Wording
from graphmem.llm.planning import Planning
from tests.llm.scripted import HANG, TOKENS, completion, failure, tool_call
from tests.llm.test_llm_extraction import AT, PLAIN, SLANG, home, homes, stating

NOTES = [{"role": "user", "content": f"Note {n}."} for n in range(12)]


def numbered(request):
    return request["messages"][1]["content"].count('{"message": ')


def add_notes(tmp_path, llm):
    with Memory(tmp_path / "m.db", llm=llm) as memory:
        memory.add(NOTES, at=AT)
        return reread(memory, dry_run=True).unread


def test_an_import_waits_out_a_rate_limit(server, tmp_path):
    server.replies = [failure(429)] * 9 + [stating()] * 3
    assert add_notes(tmp_path, server.llm(batch_size=4)) == 0
    assert len(server.requests) == 12


def test_a_rate_limit_with_no_end_is_given_up_on(server, tmp_path):
    server.answer = lambda request: failure(429)
    with pytest.warns(GraphmemWarning, match="could not read"):
        assert add_notes(tmp_path, server.llm(batch_size=4)) == 12


def test_calls_run_side_by_side_up_to_the_limit(server, tmp_path):
    pair, seats = threading.Barrier(2, timeout=20), threading.Semaphore(2)

    def answer(request):
        if not seats.acquire(blocking=False):
            return failure(500, "too many at once")
        if 1 < len(server.requests) < 6:  # the first goes alone, and the last is left over
            pair.wait()
        seats.release()
        return stating()

    server.answer = answer
    assert add_notes(tmp_path, server.llm(batch_size=2, concurrency=2)) == 0
    assert len(server.requests) == 6


@pytest.mark.parametrize(
    "refusal",
    [
        failure(400, "This model's maximum context length is 4096 tokens."),
        failure(400, "prompt is too long: 5000 tokens > 4096 maximum"),
        failure(413),
        HANG,
    ],
)
def test_a_batch_that_is_too_much_is_halved(server, tmp_path, refusal):
    server.answer = lambda request: refusal if numbered(request) > 3 else stating()
    llm = server.llm(timeout=2 if refusal is HANG else 60, concurrency=1)
    assert add_notes(tmp_path, llm) == 0
    assert list(map(numbered, server.requests)) == [12, 6, 3, 3, 3, 3]
    assert all(r["response_format"]["type"] == "json_schema" for r in server.requests)


def test_a_batch_fits_a_small_context_when_asked_to(server, tmp_path):
    server.answer = lambda request: stating()
    assert add_notes(tmp_path, server.llm(context_window=4096)) == 0
    for request in server.requests:
        sent = sum(count_tokens(message["content"]) for message in request["messages"])
        assert sent + 250 * numbered(request) <= 4096
    with pytest.raises(InputError, match="batch_size"):
        server.llm(batch_size=0)


def test_one_refused_schema_leaves_the_others_strict(server):
    client = server.llm().client
    server.replies = [failure(400), completion({}), completion({"known": False, "text": ""})]
    client.fill(Planning, "Plan.", "It.")
    client.fill(Wording, "Word.", "It.")
    asked = [request["response_format"]["type"] for request in server.requests]
    assert asked == ["json_schema", "json_object", "json_schema"]


def test_max_tokens_is_renamed_for_a_reasoning_model(server):
    refusal = failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
    server.answer = lambda request: refusal if "max_tokens" in request else completion({})
    client = server.llm(options={"max_tokens": 99}).client
    for _ in range(2):
        client.fill(Planning, "Plan.", "It.")
    assert [request.get("max_completion_tokens") for request in server.requests] == [None, 99, 99]
    assert server.requests[-1]["response_format"]["type"] == "json_schema"


def test_chat_sends_the_servers_message_back_whole(server, tmp_path):
    calling = tool_call("mem_read", key="editor")
    message = calling[1]["choices"][0]["message"]
    message["reasoning_content"] = "I had better look."
    message["tool_calls"][0]["extra_content"] = {"google": {"thought_signature": "c2ln"}}
    server.replies = [stating(), calling, completion("None is saved."), stating()]
    with Memory(tmp_path / "m.db", llm=server.llm()) as memory:
        assert Chat(memory).send("Which editor?") == "None is saved."
    assert server.requests[-2]["messages"][-2] == message


def test_what_fell_back_is_sent_later_and_only_once(server, location):
    with Memory(**location) as memory:
        memory.add(PLAIN, at="2022-01-01T00:00Z")
        memory.retract(memory.facts()[0].id)
        memory.add("I live in Hull.", at="2022-02-01T00:00Z")
        memory.add_facts({"subject": "Acme", "predicate": "plan", "object": "Pro"})
    with Memory(**location, llm=server.llm()) as memory:
        with pytest.warns(GraphmemWarning, match="could not read 1 message"):
            memory.add(SLANG, at=AT)
        estimate = reread(memory, dry_run=True)
        assert estimate.unread == 2 and estimate.tokens > 1000 and len(server.requests) == 1
        server.replies = [stating(home("Porto", SLANG, message=2))]
        assert reread(memory) == (2, 2, TOKENS)
        assert reread(memory) == (0, 0, 0)
        assert [fact.object for fact in memory.history("me", "lives_in").intervals] == ["Porto"]
        assert memory.doctor().ok


def test_one_command_sends_an_older_memory(server, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GRAPHMEM_LLM_BASE_URL", server.url)
    with Memory(tmp_path / "m.db") as memory:
        memory.add(SLANG, at=AT)
    server.replies = [stating(home("Porto", SLANG))]
    with pytest.raises(SystemExit):
        main(["reread", "--db", str(tmp_path / "m.db"), "--llm", "scripted", "--json"])
    assert json.loads(capsys.readouterr().out) == {"unread": 1, "read": 1, "tokens": TOKENS}
    with Memory(tmp_path / "m.db") as memory:
        assert homes(memory) == ["Porto"]


def test_a_dry_run_estimates_the_tokens_and_calls_nothing(server, tmp_path):
    (tmp_path / "notes.json").write_text(json.dumps(NOTES))
    with Memory(tmp_path / "m.db", llm=server.llm()) as memory:
        estimate = memory.ingest(tmp_path / "notes.json", at=AT, dry_run=True).llm_tokens
        assert server.requests == []
        server.replies = [stating()]
        memory.ingest(tmp_path / "notes.json", at=AT)
    sent = sum(count_tokens(message["content"]) for message in server.requests[0]["messages"])
    assert estimate == pytest.approx(sent + 250 * len(NOTES), abs=10)
