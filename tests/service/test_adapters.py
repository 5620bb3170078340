"""Each adapter, through its real framework with a scripted model, on a memory and on the client."""

import asyncio
import json

import pytest

from graphmem import InputError
from graphmem.agent import Tools

SAID = "I moved to York in June."
CALLS = [
    ("mem_remember", {"text": SAID}),
    ("mem_ask", {"question": "Where do I live?"}),
    ("mem_read", {}),
]
NAMES = [schema["function"]["name"] for schema in Tools.schemas()]


@pytest.fixture(params=["memory", "client"])
def backend(request, memory, start):
    return memory if request.param == "memory" else start().client()


def check(results, memory):
    assert results[1]["values"] == ["York"]
    assert "key" in results[2]["error"]
    assert memory.store.tenants() == ["dana"]


def test_langgraph_tools_and_store_in_a_graph(backend, memory):
    from langchain_core.messages import AIMessage
    from langchain_core.utils.function_calling import convert_to_openai_tool
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    from graphmem.integrations.langgraph import GraphmemStore, memory_tools

    script = iter(
        [
            *(AIMessage("", tool_calls=[{"name": n, "args": a, "id": n}]) for n, a in CALLS),
            AIMessage("York."),
        ]
    )

    async def model(state, runtime):
        await runtime.store.aput(("dana", "turns"), "last", {"count": len(state["messages"])})
        return {"messages": [next(script)]}

    tools = memory_tools(backend, user_id=lambda config: config["configurable"]["user"])
    assert [convert_to_openai_tool(tool)["function"]["name"] for tool in tools] == NAMES
    store = GraphmemStore(backend, user_id=lambda namespace: namespace[0])
    graph = StateGraph(MessagesState).add_node(model).add_node("tools", ToolNode(tools))
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge(
        "tools", "model"
    )
    state = asyncio.run(
        graph.compile(store=store).ainvoke(
            {"messages": [("user", SAID)]}, {"configurable": {"user": "dana"}}
        )
    )
    check([json.loads(m.content) for m in state["messages"] if m.type == "tool"], memory)
    assert store.get(("dana", "turns"), "last").value == {"count": 7}


def test_the_langgraph_store_agrees_with_langgraphs_own(backend, memory):
    from langgraph.store.memory import InMemoryStore

    from graphmem.integrations.langgraph import GraphmemStore

    ours, theirs = GraphmemStore(backend, user_id="dana"), InMemoryStore()
    for store in (ours, theirs):
        store.put(("a", "b"), "home", {"text": "I live in Leeds.", "stars": 1})
        store.put(("a", "b"), "home", {"text": "I moved to York.", "stars": 2})
        store.put(
            ("a", "c"),
            "food",
            {"text": "Pasta is the best dinner.", "stars": 5, "by": {"name": None}},
        )
        store.put(("ab",), "raw", {"text": "I work at Globex.", "stars": 3}, index=False)
        store.put(("ab",), "gone", {"stars": 1})
        store.delete(("ab",), "gone")

    def seen(store):
        searches = [
            store.search(("a",)),
            store.search((), filter={"stars": {"$gte": 3}}),
            store.search(("a",), filter={"stars": 2}, limit=1),
        ]
        listings = [
            store.list_namespaces(),
            store.list_namespaces(prefix=("*", "c")),
            store.list_namespaces(max_depth=1, offset=1),
        ]
        return (
            [{i.key: (i.namespace, i.value) for i in found} for found in searches],
            listings,
            store.get(("a",), "home"),
        )

    assert seen(ours) == seen(theirs)
    home = ours.get(("a", "b"), "home")
    assert home.created_at < home.updated_at
    assert [item.key for item in ours.search((), query="What shall I eat?")] == [
        "food",
        "home",
        "raw",
    ]
    assert [item.key for item in ours.search((), query="What shall I eat?", offset=1, limit=1)] == [
        "home"
    ]
    assert [fact.object for fact in memory.history("me", "lives_in", user_id="dana").intervals] == [
        "Leeds",
        "York",
    ]
    assert not memory.facts(user_id="dana", predicate="works_at")
    ours.delete(("a", "b"), "home")
    assert not memory.history("me", "lives_in", user_id="dana").intervals
    memory.forget(user_id="dana", entity="Globex")
    assert [item.key for item in ours.search(())] == ["food"]
    with pytest.raises(InputError, match="user_id"):
        GraphmemStore(backend, user_id=lambda namespace: None).get(("a",), "b")


def test_an_openai_agent_with_a_session(backend, memory):
    from agents import Agent, Runner, SQLiteSession
    from agents.testing import ScriptedModel, assistant_message, function_call

    from graphmem.integrations.openai_agents import GraphmemSession, memory_tools

    async def talk():
        calls = [("mem_read", {"key": "k"}), *CALLS[1:]]
        model = ScriptedModel(
            [
                *([function_call(n, a, call_id=str(i))] for i, (n, a) in enumerate(calls)),
                [assistant_message("York.")],
            ]
        )
        agent = Agent(
            "Helper", model=model, tools=memory_tools(backend, user_id=lambda run: run.context)
        )
        session, theirs = GraphmemSession("s1", backend, user_id="dana"), SQLiteSession("s1")
        result = await Runner.run(agent, SAID, context="dana", session=session)
        items = await session.get_items()
        assert items == result.to_input_list()
        check([json.loads(item["output"]) for item in items if "output" in item], memory)
        await theirs.add_items(items)
        for each in (session, theirs):
            await each.add_items(
                [{"role": "user", "content": [{"type": "input_text", "text": "I work at Globex."}]}]
            )
        assert memory.facts(user_id="dana", predicate="works_at")
        for _ in range(3):
            assert await session.pop_item() == await theirs.pop_item()
        assert await session.get_items(2) == await theirs.get_items(2)
        assert [fact.object for fact in memory.facts(user_id="dana")] == ["York"]
        await session.clear_session()
        assert (
            await session.get_items(),
            await session.pop_item(),
            memory.facts(user_id="dana"),
        ) == ([], None, [])
        await session.add_items(items)
        memory.forget(user_id="dana", session_id="s1")
        assert await session.get_items() == []
        theirs.close()

    asyncio.run(talk())


def test_a_pydantic_ai_agent(backend, memory):
    from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    from graphmem.integrations.pydantic_ai import memory_toolset

    def model(messages, info):
        assert [tool.name for tool in info.function_tools] == NAMES
        if len(messages) == 1:
            return ModelResponse([ToolCallPart(name, arguments) for name, arguments in CALLS])
        return ModelResponse([TextPart(json.dumps([part.content for part in messages[-1].parts]))])

    agent = Agent(
        FunctionModel(model),
        deps_type=str,
        toolsets=[memory_toolset(backend, user_id=lambda run: run.deps)],
    )
    check(json.loads(asyncio.run(agent.run(SAID, deps="dana")).output), memory)
