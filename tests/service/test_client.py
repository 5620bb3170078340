"""The client gives what `Memory` gives."""

import asyncio
import io
import socket
import subprocess
import sys
from datetime import date

import pytest

from graphmem import GraphmemWarning, InputError, Memory, Query, StoreError, TypedFact
from graphmem.client import AsyncClient, Client, ServiceError
from graphmem.routes import Routes

PLANS = [
    TypedFact(
        subject="Acme", predicate="plan", object="Starter", valid_from="2024-01", cardinality="one"
    ),
    {"subject": "Acme", "predicate": "plan", "object": "Pro", "valid_from": date(2024, 9, 2)},
]
READS = [
    ("ask", ["Where do I live?"], {"now": date(2025, 3, 1)}),
    ("recall", ["York"], {"now": "2025-03-01", "budget": 300}),
    ("facts", [], {"as_of": "2024-05-01"}),
    ("history", ["Acme", "plan"], {}),
    ("events", [], {}),
    ("follow", ["Acme", ["plan"]], {"as_of": "2024-05"}),
    (
        "query",
        [Query(op="history", select=[{"start": "Acme", "path": "plan"}])],
        {"now": "2025-03-01"},
    ),
    ("paths", ["Acme", "Pro"], {}),
    ("changes", [], {"since": "2024-08"}),
    ("sessions", [], {}),
    ("messages", [], {"filters": {"project": ["a"]}, "limit": 1, "offset": 1}),
    ("get", ["me"], {}),
    ("entities", [], {}),
    ("predicates", [], {}),
]


@pytest.fixture
def client(service):
    client = service.client("dana")
    client.add(("user", "I moved to York in June."), at="2024-07-01")
    client.add_facts(iter(PLANS), at="2025-02-01", metadata={"project": "a"})
    client.add_events({"subject": "Acme", "text": "renewed its contract", "when": 2024})
    return client


def test_results_are_those_of_the_memory(client, memory):
    assert client.ask("Where do I live?").values == ["York"]
    assert [str(f.began) for f in client.history("Acme", "plan").intervals] == [
        "January 2024",
        "2 September 2024",
    ]
    for name, args, kwargs in READS:
        remote = getattr(client, name)(*args, **kwargs)
        assert remote
        assert remote == getattr(memory, name)(*args, user_id="dana", **kwargs), name
    assert client.timeline().rows == memory.timeline(user_id="dana").rows
    assert client.graph().facts == memory.graph(user_id="dana").facts


def test_every_method_has_a_route_or_a_reason():
    local = {"close", "store", "planner", "cypher", "to_networkx", "doctor", "backup", "restore"}
    assert {name for name in dir(Memory) if name[0] != "_"} - local - {
        *vars(Routes),
        "export",
    } == set()


def test_edits_and_forgetting(client):
    pro = client.facts(subject="Acme")[0]
    assert client.get(pro.id) == pro
    assert client.get(pro.evidence[0].message_id).metadata == {"project": "a"}
    assert client.correct(pro.id, object=40).object == "40"
    client.undo()
    client.retract(pro.id)
    assert [fact.object for fact in client.facts(subject="Acme")] == ["Starter"]
    client.undo()
    assert client.facts(subject="Acme") == [pro]
    assert client.forget(entity="York").redacted == 1
    with pytest.warns(GraphmemWarning, match="nothing was erased"):
        client.forget(entity="York")
    with pytest.raises(InputError, match="erases a whole user"):
        client.forget(user_id="dana", session_id=None)
    assert client.rebuild() == 4
    assert client.forget_user("dana").removed == 4


def test_files_in_and_out(client, service, tmp_path):
    chat = tmp_path / "chat.json"
    chat.write_text(
        '[{"role": "user", "content": "I work at Globex.", "timestamp": "2025-01-01T10:00Z"}]'
    )
    assert client.ingest(chat, dry_run=True).facts[0].object == "Globex"
    assert client.ingest([chat]).added == 1
    assert (
        client.load(
            io.StringIO("account,seats\nInitech,40\n"),
            key="account",
            as_of=2024,
            metadata={"a": [1]},
        ).added
        == 1
    )
    assert client.export(tmp_path / "out.jsonl") == 6
    other = service.client("eli")
    assert other.import_(tmp_path / "out.jsonl").added == 6
    assert other.facts() == client.facts()
    with pytest.raises(InputError, match=r"^the upload is not a graphmem export|^the upload, line"):
        other.import_(chat)
    with pytest.raises(InputError, match="zip it"):
        other.ingest(tmp_path)


def test_errors_keep_their_kinds(service):
    client = service.client("dana")
    with pytest.raises(InputError, match="fact 1"):
        client.add_facts([{"subject": "Acme"}])
    with pytest.raises(InputError, match="count_tokens= is a function"):
        client.recall("x", count_tokens=len)
    with pytest.raises(ServiceError) as refused:
        client.facts(user_id="eli")
    assert refused.value.status == 403
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with (
            Client(f"http://127.0.0.1:{deaf.getsockname()[1]}", key="k") as lost,
            pytest.raises(StoreError, match="no answer"),
        ):
            lost.facts()


def test_the_async_client(service, tmp_path):
    async def use():
        async with AsyncClient(service.url, key=service.key("dana")) as client:
            await asyncio.gather(*map(client.add_facts, PLANS))
            return await client.facts(), await client.export(tmp_path / "out.jsonl")

    facts, exported = asyncio.run(use())
    assert ([fact.object for fact in facts], exported) == (["Pro"], 2)


def test_the_client_loads_no_model_or_engine(service):
    script = "import sys; from graphmem.client import Client; print(Client(sys.argv[1], key=sys.argv[2]).ask('Why?').known, *sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script, service.url, service.key()],
        capture_output=True,
        text=True,
        check=True,
    )
    known, *modules = run.stdout.split()
    assert known == "False"
    assert not {*modules} & {"spacy", "onnxruntime", "tokenizers", "ladybug", "neo4j", "fastapi"}
