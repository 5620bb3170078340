import asyncio
import inspect
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from graphmem import InputError, Memory
from graphmem.agent import AsyncMemory, Blocks, Notebook, Tools


def test_tools_remember_ask_and_show_a_history(memory):
    tools = Tools(memory, user_id="dana")
    tools.call("mem_remember", {"text": "I live in Leeds.", "at": "2022-01-10T09:00Z"})
    tools.call("mem_remember", {"text": "I moved to York in May.", "at": "2023-07-15T09:00Z"})
    answer = tools.call("mem_ask", '{"question": "Where did I live before York?"}')
    assert answer["values"] == ["Leeds"] and answer["evidence"]
    history = tools.call("mem_history", {"key": "lives_in"})["history"]
    assert [(h["value"], h["current"]) for h in history] == [("Leeds", False), ("York", True)]
    assert memory.facts() == []


def test_a_tool_call_becomes_the_message_that_answers_it(memory):
    function = {"name": "mem_write", "arguments": '{"key": "port", "value": 5432, "ttl": null}'}
    message = Tools(memory).dispatch({"id": "c1", "function": function})
    assert (message["role"], message["tool_call_id"]) == ("tool", "c1")
    assert json.loads(message["content"])["written"]
    assert Notebook(memory).read("port") == "5432"


@pytest.mark.parametrize(
    ("name", "arguments", "error"),
    [
        ("mem_read", {"key": "k", "user_id": "someone"}, "user_id"),
        ("mem_read", "{not json", "JSON"),
        ("mem_read", "[]", "object"),
        ("mem_write", {"key": "k"}, "value"),
        ("mem_write", {"key": "k", "value": "v", "ttl": -1}, "ttl"),
        ("mem_search", {"query": "q", "top_k": 0}, "top_k"),
        ("mem_remember", {"text": "Hi", "at": "someday"}, "someday"),
        ("mem_outcome", {"target": "x", "result": "meh"}, "ignored"),
        ("mem_edit_block", {"label": "rules", "new": "None."}, "read-only"),
        ("transact", {}, "no tool"),
    ],
)
def test_a_models_mistake_comes_back_as_an_error(memory, name, arguments, error):
    Blocks(memory).set("rules", "Be kind.", read_only=True)
    assert error in Tools(memory).call(name, arguments)["error"]


def test_no_schema_lets_a_model_choose_the_tenant():
    for schema in Tools.schemas():
        parameters = schema["function"]["parameters"]
        assert schema["function"]["description"]
        assert parameters["additionalProperties"] is False
        assert not any("user" in name for name in parameters["properties"])


def test_the_mcp_server_serves_the_sdks_client_over_stdio(tmp_path):
    db = str(tmp_path / "m.db")
    command = ["-c", "from graphmem.cli import main; main()", "mcp", "--db", db, "--user", "dana"]
    parameters = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))

    async def session():
        async with Client(parameters) as client:
            listed = await client.list_tools()
            assert [t.name for t in listed.tools] == [
                s["function"]["name"] for s in Tools.schemas()
            ]
            await client.call_tool("mem_write", {"key": "editor", "value": "vim ✓"})
            with Memory(db) as beside:
                assert Notebook(beside, user_id="dana").read("editor") == "vim ✓"
            found = await client.call_tool("mem_search", {"query": "which editor?"})
            assert found.structured_content["results"][0]["key"] == "editor"
            assert (await client.call_tool("mem_read", {"key": "k", "user_id": "x"})).is_error
            await client.call_tool("mem_forget", {"key": "editor"})
            read = await client.call_tool("mem_read", {"key": "editor"})
            assert json.loads(read.content[0].text)["found"] is False

    asyncio.run(session())


def test_async_memory_has_every_method_and_serves_many_tasks(location):
    methods = {n for n, _ in inspect.getmembers(Memory, inspect.isfunction) if n[0] != "_"}
    assert {
        n for n in methods if not inspect.iscoroutinefunction(getattr(AsyncMemory, n, 0))
    } == set()

    async def session():
        async with AsyncMemory(**location) as memory:
            cities = ["Leeds", "Paris", "Berlin"]
            await asyncio.gather(
                *(memory.add(f"I live in {c}.", user_id=c, at="2023-01-01T00:00Z") for c in cities)
            )
            assert [(await memory.facts(user_id=c))[0].object for c in cities] == cities

    asyncio.run(session())


def test_a_malformed_tool_call_is_named(memory):
    for call in ({}, None, "mem_read"):
        with pytest.raises(InputError, match="a tool call is"):
            Tools(memory).dispatch(call)
    assert "no tool" in Tools(memory).dispatch({"id": "c1"})["content"]


def test_nulls_are_left_out_and_json_values_are_kept_as_text(memory):
    tools = Tools(memory)
    arguments = '{"key": "ports", "value": [80, 443], "ttl": null, "kind": null}'
    assert tools.call("mem_write", arguments)["written"]
    assert tools.call("mem_read", {"key": "ports"})["value"] == "[80, 443]"
    assert "key" in tools.call("mem_read", {"key": None})["error"]
