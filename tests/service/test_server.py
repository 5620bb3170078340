"""Keys, limits, errors and MCP, over plain HTTP."""

import asyncio
import json
import logging
from contextlib import asynccontextmanager

import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client

from graphmem import StoreError
from graphmem.agent import Tools
from graphmem.routes import EXPORT, ROUTES
from graphmem.server.gate import Limits
from graphmem.server.keys import revoke_key

FACT = {"subject": "Acme", "predicate": "plan", "object": "Zanzibar"}
# A value for each argument that some route requires.
REQUIRED = {
    "messages": "Hello", "facts": [FACT], "events": [{"subject": "Acme", "text": "renewed"}], "records": [{"id": "Acme", "seats": 1}],
    "key": "id", "question": "What is Acme's plan?", "query": "Acme plan", "subject": "Acme", "predicate": "plan", "name": "mem_write",
    "into": "Acme", "other": "Acme", "cardinality": "one", "fact_id": "x", "namespace": [], "items": [], "keys": [], "id": "x",
    "start": "Acme", "end": "Acme", "path": ["plan"], "plan": {"select": [{"start": "Acme", "path": ["plan"]}]},
}  # fmt: skip


def send(http, route, **given):
    if route.access == "upload":
        return http.post(route.path, data=given, files={"file": ("chat.txt", b"User: Hello")})
    parameters = route.signature.parameters.values()
    needed = [
        p.name
        for p in parameters
        if p.default is p.empty and p.name != "user_id" and route is not EXPORT
    ]
    return http.post(route.path, json={name: REQUIRED[name] for name in needed} | given)


def refusal(response):
    assert response.json().keys() == {"error"}
    assert response.json()["error"].keys() == {"code", "message"}
    return response.status_code, response.json()["error"]["code"]


def test_no_route_reaches_another_user(service, memory):
    memory.add_facts([FACT], user_id="eli")
    memory.add_facts([FACT], user_id="default")
    before = [memory.store.reader(user).version().sequence for user in ("eli", "default")]
    dana, pair, nobody = (
        service.http(service.key("dana")),
        service.http(service.key("dana", "kim")),
        service.http(),
    )
    assert dana.post("/v1/users/list", json={}).json() == []
    assert service.client().users(offset=1) == ["eli"]
    for route in (route for route in (*ROUTES, EXPORT) if route.name != "users"):
        assert refusal(send(nobody, route, user_id="eli")) == (401, "bad_key")
        assert refusal(send(dana, route, user_id="eli")) == (403, "forbidden"), route.path
        for http in (dana, pair) if route.access == "read" or route.name == "forget" else (pair,):
            assert "Zanzibar" not in send(http, route).text, route.path
    assert refusal(dana.get("/v1/timeline.html?user_id=eli"))[0] == 403
    assert refusal(dana.post("/mcp?user_id=eli", json={}))[0] == 403
    assert [memory.store.reader(user).version().sequence for user in ("eli", "default")] == before
    covered = {route.path for route in (*ROUTES, EXPORT)} | {"/v1/timeline.html"}
    assert nobody.get("/openapi.json").json()["paths"].keys() - covered == {
        "/health",
        "/metrics",
        "/v1/tools",
    }


def test_a_read_only_key_changes_nothing(service, memory):
    memory.add_facts([FACT], user_id="dana")
    before, http = (
        memory.store.reader("dana").version(),
        service.http(service.key("dana", read_only=True)),
    )
    for route in (*ROUTES, EXPORT):
        writes = route.access != "read" or route.name == "call_tool"
        assert (send(http, route, user_id="dana").status_code == 403) == writes, route.path
    assert (
        http.post("/v1/tools/call", json={"name": "mem_read", "arguments": {"key": "k"}}).json()[
            "found"
        ]
        is False
    )
    assert memory.store.reader("dana").version() == before


def test_keys_are_checked_and_never_shown(service, memory, tmp_path):
    key = service.key()
    http = service.http(key)
    assert http.post("/v1/facts", json={"facts": [FACT]}).json()["added"] == 1
    assert refusal(http.post("/v1/export", json={"user_id": ""})) == (422, "bad_input")
    assert refusal(service.http(key[:-1] + "x").get("/metrics")) == (401, "bad_key")
    memory.export(tmp_path / "all.jsonl")
    assert key[3:15] not in (tmp_path / "all.jsonl").read_text()
    assert memory.store.tenants() == ["default"]
    assert not any(key[15:].encode() in file.read_bytes() for file in tmp_path.glob("*-wal"))
    revoke_key(memory.store, key)
    assert refusal(http.post("/v1/facts/list", json={})) == (401, "bad_key")
    assert http.get("/health").json() == {"status": "ok"}


def test_only_the_page_takes_a_password(service, memory):
    memory.add_facts([FACT], user_id="dana")
    http, auth = service.http(), ("", service.key("dana"))
    assert http.get("/v1/timeline.html").headers["www-authenticate"].startswith("Basic")
    assert "Zanzibar" in http.get("/v1/timeline.html", auth=auth).text
    assert http.post("/v1/facts/list", json={}, auth=auth).status_code == 401


def test_bad_requests_get_one_shape_of_error(service, memory, tmp_path):
    http = service.http(service.key("dana"))
    memory.add_facts([FACT], user_id="dana")
    for path, body, cause in [
        ("ask", "{", "not valid JSON"),
        ("ask", "[]", "a JSON object"),
        ("ask", "{}", "question: Field required"),
        ("ask", '{"question": "Why?", "now": "soon"}', "not an ISO date"),
        ("ask", '{"question": "Why?", "userid": "eli"}', "userid"),
        ("ask", '{"question": "Why?", "\\ud800": 1}', ""),
        ("ask", "[" * 100_000, ""),
        ("messages", '{"messages": 7}', "messages must be"),
        ("forget", '{"user_id": "dana"}', "/v1/users/forget"),
        ("users/forget", "{}", "user_id: Field required"),
        ("export", json.dumps({"path": str(tmp_path / "out")}), "path"),
        ("reflect", json.dumps({"skills_dir": str(tmp_path / "out")}), "skills_dir"),
        ("messages/upload", '{"source": "chat.json"}', "file"),
    ]:
        response = http.post(
            f"/v1/{path}", content=body, headers={"Content-Type": "application/json"}
        )
        assert refusal(response) == (422, "bad_input"), body
        assert cause in response.json()["error"]["message"]
    assert refusal(http.post("/v1/cypher", json={})) == (404, "not_found")
    assert refusal(http.get("/v1/ask")) == (405, "bad_method")
    assert memory.facts(user_id="dana")


def test_half_an_emoji_is_no_failure(service):
    http = service.http(service.key())
    for path, body in [
        ("messages", {"messages": "I live in York \ud83d", "session_id": "s\ud83d"}),
        (
            "facts",
            {
                "facts": [FACT | {"object": "\ud83d"}],
                "metadata": {"a": "\ud83d"},
                "agent_id": "\ud83d",
            },
        ),
        ("ask", {"question": "Where do I live \ud83d?"}),
        ("history", {"subject": "\ud83d", "predicate": "\ud83d"}),
        ("tools/call", {"name": "mem_history", "arguments": {"key": "\ud83d"}}),
        ("export", {}),
    ]:
        assert (
            http.post(
                f"/v1/{path}",
                content=json.dumps(body),
                headers={"Content-Type": "application/json"},
            ).status_code
            == 200
        ), path


def test_limits(start, memory):
    service = start(Limits(megabytes=1, rate=3))
    http, body = service.http(service.key()), json.dumps({"messages": "a" * 2**20}).encode()
    for content in (body, iter([body[:9], body[9:]])):
        assert refusal(
            http.post("/v1/messages", content=content, headers={"Content-Type": "application/json"})
        ) == (413, "too_large")
    assert http.get("/v1/tools").json() == Tools.schemas()
    assert refusal(limited := http.get("/v1/tools")) == (429, "rate_limit")
    assert 1 <= int(limited.headers["retry-after"]) <= 60
    assert service.http(service.key()).get("/v1/tools").status_code == 200
    assert not memory.store.tenants()


def test_the_log_and_metrics_hold_no_text_or_key(service, memory, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "uvicorn.error")
    http = service.http(key := service.key("dana"))
    http.post("/v1/facts", json={"facts": [FACT]})
    assert (
        "Zanzibar"
        in http.post("/v1/forget", json={"session_id": "Zanzibar"}).headers["graphmem-warnings"]
    )
    http.get("/Zanzibar?Zanzibar")
    for error, expected in [(KeyError, (500, "internal")), (StoreError, (503, "store"))]:

        def fail(*_, error=error):
            raise error(FACT["object"])

        monkeypatch.setattr(memory, "_scope", fail)
        assert refusal(http.post("/v1/ask", json={"question": "Zanzibar?"})) == expected
    metrics = http.get("/metrics").text
    assert 'graphmem_request_seconds_count{route="/v1/facts",status="200"} 1.0' in metrics
    assert "/v1/facts 200" in caplog.text
    assert "unexpected KeyError" in caplog.text
    assert not any(secret in caplog.text + metrics for secret in ("Zanzibar", key[15:]))


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_mcp_acts_for_the_keys_user(service, memory, mode):
    @asynccontextmanager
    async def connected(key, query=""):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=120) as http,
            mcp.Client(
                streamable_http_client(f"{service.url}/mcp{query}", http_client=http), mode=mode
            ) as client,
        ):
            yield client

    async def use():
        async with (
            connected(service.key("dana")) as dana,
            connected(service.key(read_only=True), "?user_id=dana") as reader,
            connected(service.key("eli")) as eli,
        ):
            assert len((await dana.list_tools()).tools) == len(Tools.schemas())
            assert "mem_write" not in {tool.name for tool in (await reader.list_tools()).tools}
            await dana.call_tool("mem_write", {"key": "region", "value": "north"})
            assert (
                await reader.call_tool("mem_write", {"key": "region", "value": "south"})
            ).is_error
            return [
                (await each.call_tool("mem_read", {"key": "region"})).structured_content["value"]
                for each in (dana, reader, eli)
            ]

    assert asyncio.run(use()) == ["north", "north", None]
    assert refusal(service.http().post("/mcp", json={})) == (401, "bad_key")
