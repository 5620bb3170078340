import asyncio
import json
import threading
from pathlib import Path

import pytest
from mcp import Client

from graphmem.agent import Tools
from graphmem.agent import server as mcp_server
from graphmem.cli import main

PLAN = {"select": [{"start": "Acme", "path": ["plan"]}]}


def plan(value, **more):
    return {"subject": "Acme", "predicate": "plan", "object": value, **more}


def add(tools, quote, at, *facts, **more):
    result = tools.call("mem_add_facts", {"facts": facts, "quote": quote, "at": at, **more})
    assert "error" not in result, result
    return result


@pytest.mark.parametrize("quoted", [True, False])
def test_a_model_keeps_a_history_through_the_tools(memory, quoted):
    tools = Tools(memory, user_id="crm")
    first, second = ("Acme empezó con Starter.", "Ya pasaron a Pro.") if quoted else ("", "")
    add(tools, first, "2024-02-01", plan("Starter", valid_from="2024-01", cardinality="one"))
    renewal = {"subject": "Acme", "text": "renewed its contract", "when": "2024-09-02"}
    result = add(tools, second, "2024-10-01", plan("Pro", valid_from="2024-09"), events=[renewal])
    assert result["added"] == 2
    assert add(tools, second, "2024-10-01", plan("Pro", valid_from="2024-09"), events=[renewal])[
        "added"
    ] == 0  # fmt: skip
    memory.rebuild(user_id="crm")

    answer = tools.call("mem_query", {"plan": PLAN})
    assert answer["values"] == ["Pro"]
    assert answer["evidence"][0]["quote"] == (second or "Acme, plan: Pro (from September 2024)")
    for time in ("as_of", "known_at"):
        assert tools.call("mem_query", {"plan": PLAN, time: "2024-06-01"})["values"] == ["Starter"]
    assert "Pro" in tools.call("mem_recall", {"query": "Acme plan"})["context"]

    view = tools.call("mem_facts", {"entity": "acme"})
    (fact,) = view["facts"]
    assert (fact["value"], fact["current"], view["predicates"]) == ("Pro", True, {"plan": "one"})
    assert [event["text"] for event in view["latest_events"]] == ["renewed its contract"]
    assert tools.call("mem_facts", {"entity": "Pro"})["facts"] == [fact]
    assert Tools(memory).call("mem_facts", {"entity": "Acme"})["entity"] is None

    assert "mem_retract" in tools.call("mem_forget", {"key": fact["id"]})["hint"]
    assert "no fact" in Tools(memory).call("mem_retract", {"fact_id": fact["id"]})["error"]
    tools.call("mem_retract", {"fact_id": fact["id"]})
    assert tools.call("mem_query", {"plan": json.dumps(PLAN)})["values"] == ["Starter"]


def test_quoted_facts_hand_over_end_and_are_forgotten(memory):
    tools = Tools(memory)
    owns = {"predicate": "owns", "object": "billing", "cardinality": "one_subject"}
    add(tools, "Billing is Tom's baby.", "2024-01-05", {"subject": "Tom", **owns})
    add(tools, "Ann has the keys now.", "2024-05-05", {"subject": "Ann", **owns})
    add(tools, "Ann has the keys now.", "2024-05-05", plan("Pro"))
    assert {fact.subject for fact in memory.facts()} == {"Ann", "Acme"}
    add(tools, "They churned.", "2024-08-05", plan(None, valid_to="2024-07"))
    assert [fact.subject for fact in memory.facts()] == ["Ann"]
    memory.forget(entity="Tom")
    assert "Tom" not in memory.recall("Whose baby is billing?").text


def test_a_quoted_fact_keeps_dates_that_are_still_to_come(memory):
    tools = Tools(memory)
    add(tools, "We use Starter.", "2024-01-05", plan("Starter", cardinality="one"))
    add(tools, "Pro from June.", "2024-02-05", plan("Pro", valid_from="2024-06"))
    add(tools, "It lapses in 2026.", "2024-07-05", plan("Pro", valid_to="2026"))
    lease = plan("Dock 4", predicate="lease", valid_from="2024-01", valid_to="2025")
    add(tools, "The dock is ours until 2025.", "2024-02-06", lease)
    days = ("2024-03-01", "2024-08-01", "2025-06-01", "2026-06-01")
    held = [sorted(fact.object for fact in memory.facts(as_of=day)) for day in days]
    assert held == [["Dock 4", "Starter"], ["Dock 4", "Pro"], ["Pro"], []]


def test_a_fact_is_not_current_past_a_later_word(memory):
    tools = Tools(memory)
    home = {"subject": "me", "predicate": "lives_in", "object": "Leeds"}
    add(tools, "I live in Leeds.", "2023-01-01", home)
    event = {"subject": "Ann", "text": "called"}  # a model that missed the point
    add(tools, "I no longer live in Leeds.", "2024-01-01", events=[event])
    memory.add_facts(plan("Pro"), at="2024-02-01")
    for shown in (
        tools.call("mem_history", {"key": "lives_in"})["history"],
        tools.call("mem_facts")["facts"],
        tools.call("mem_query", {"plan": {"select": {"path": "lives_in"}}})["facts"],
    ):
        (fact,) = shown
        assert not fact["current"]
        assert fact["may_be_outdated_by"]["quote"] == "I no longer live in Leeds."


def test_a_bad_call_is_named_and_stores_nothing(memory):
    for name, arguments, error in [
        ("mem_add_facts", {}, "give facts"),
        ("mem_add_facts", {"facts": "Acme is on Pro"}, "fact 1 must be"),
        ("mem_add_facts", {"facts": [plan("Pro"), plan("Max", since=1)]}, "fact 2: 'since'"),
        ("mem_add_facts", {"facts": [plan("Pro")], "events": [{"text": "x"}]}, "event 1"),
        ("mem_add_facts", {"facts": [plan("Pro")], "quote": "Pro", "at": "soon"}, "soon"),
        ("mem_query", {"plan": {"op": "guess", **PLAN}}, "at op"),
        ("mem_recall", {"query": "x", "budget": -1}, "budget"),
    ]:
        assert error in Tools(memory).call(name, arguments)["error"]
    assert memory.facts() == []


def test_the_schemas_have_no_references_or_unions():
    text = json.dumps(Tools.schemas())
    assert "valid_from" in text and "previous" in text
    assert not any(word in text for word in ('"$ref"', '"anyOf"', '"title"', "null"))


def test_mcp_marks_its_tools_and_waits_on_no_download(memory, monkeypatch):
    monkeypatch.setattr(mcp_server, "DOWNLOAD_WAIT", 0)
    fetched, writing = threading.Event(), {"facts": [plan("Pro")]}

    async def session():
        async with Client(mcp_server.build_server(Tools(memory), fetched)) as client:
            marks = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
            assert marks["mem_facts"].read_only_hint and marks["mem_retract"].destructive_hint
            early = await client.call_tool("mem_add_facts", writing)
            assert early.is_error and "downloading" in early.content[0].text
            fetched.set()
            assert (await client.call_tool("mem_add_facts", writing)).structured_content["added"]
        async with Client(mcp_server.build_server(lambda _: (Tools(memory), True))) as reader:
            (fact,) = (await reader.call_tool("mem_facts", {"entity": "Acme"})).structured_content[
                "facts"
            ]
            assert (await reader.call_tool("mem_retract", {"fact_id": fact["id"]})).is_error
            assert (await reader.call_tool("mem_add_facts", {"facts": [plan("Max")]})).is_error

    asyncio.run(session())
    assert [fact.object for fact in memory.facts()] == ["Pro"]


def test_a_hosts_configuration_has_absolute_paths(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["graphmem", "mcp", "--db", "m.db", "--print-config"])
    with pytest.raises(SystemExit):
        main()
    server = json.loads(capsys.readouterr().out)["mcpServers"]["memory"]
    assert Path(server["command"]).is_absolute()
    assert server["args"][:5] == ["-m", "graphmem", "mcp", "--db", str(tmp_path / "m.db")]
    assert not (tmp_path / "m.db").exists()
