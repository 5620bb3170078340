import pytest

from benchmarks import long_task
from graphmem import Memory
from graphmem.agent import Chat, Notebook, WorkingContext
from graphmem.errors import GraphmemWarning, InputError
from graphmem.language.tokens import count_tokens
from tests.llm.scripted import completion, failure, tool_call

SECRET = "The locker code at Northgate is 7731."


def chatter(context, turns):
    for n in range(turns):
        context.add("assistant" if n % 2 else "user", f"Some more talk about the weather, {n}.")


def no_statements(request):
    return "response_format" in request and completion({"statements": []})


def test_a_full_buffer_loses_about_seventy_percent_and_they_stay_searchable(location, clock):
    with Memory(**location) as memory:
        context = WorkingContext(memory, budget=1000, clock=clock)
        context.add("user", SECRET)
        while not context.summary:
            before = len(context.buffer) + 1
            context.add("assistant", "All right then, that is fine.")
        assert 0.2 <= len(context.buffer) / before <= 0.35
        chatter(context, 30)
        assert "7731" in context.summary
        buffer = context.buffer
    with Memory(**location) as memory:
        context = WorkingContext(memory, budget=1000, clock=clock)
        assert context.buffer == buffer
        assert "7731" in context.prompt("How do I open my locker?").sections["recalled"]
        memory.forget(entity="Northgate")
        assert "7731" not in context.prompt("How do I open my locker?").text


@pytest.mark.parametrize("counter", [count_tokens, len])
def test_no_prompt_is_over_its_budget(memory, clock, counter):
    writer = WorkingContext(memory, budget=600, clock=clock)
    writer.blocks.set("persona", "Be brief.")
    writer.add("user", "I live in Leeds. 東京が好きです 🎌")
    chatter(writer, 14)
    writer.add("assistant", "A very long reply. " * 400)
    for budget in (130, 157, 300, 999, 4000):
        context = WorkingContext(memory, budget=budget, count_tokens=counter, clock=clock)
        prompt = context.prompt("Where do I live?")
        assert prompt.tokens == sum(counter(m["content"]) + 4 for m in prompt.messages) <= budget
        assert "Be brief." in prompt.text
        assert prompt.messages[-1] == {"role": "user", "content": "Where do I live?"}
    assert "lives in: Leeds" in prompt.sections["known"]


def test_what_cannot_fit_is_reported(memory):
    context = WorkingContext(memory, budget=100)
    context.blocks.set("persona", "word " * 300)
    with pytest.warns(GraphmemWarning, match="no room for the block persona"):
        assert context.prompt("Hello").tokens <= 100
    with pytest.raises(InputError, match="budget is 100"):
        context.prompt("word " * 300)


def test_a_model_summarises_from_the_last_summary(server, tmp_path, clock):
    server.answer = no_statements
    server.replies = [completion("They spoke of rain."), failure(429)]
    with Memory(tmp_path / "m.db", llm=server.llm()) as memory:
        context = WorkingContext(memory, budget=400, clock=clock)
        chatter(context, 10)
        assert context.summary == "They spoke of rain."
        with pytest.warns(GraphmemWarning, match="could not summarise"):
            chatter(context, 8)
    summaries = [r["messages"][1]["content"] for r in server.requests if not no_statements(r)]
    assert "They spoke of rain." in summaries[1]


def test_chat_works_with_no_model(memory, clock):
    chat = Chat(memory, clock=clock)
    assert chat.send("I live in Leeds.") == "Noted."
    clock.advance(days=90)
    assert "Leeds" in chat.send("I moved to York last week. Where did I live before York?")
    assert "York" in chat.send("where do I live")
    assert chat.send("when I was five I broke my arm") == "Noted."
    assert [message.role for message in chat.context.buffer] == ["user"] * 4


def test_chat_lets_a_model_use_the_tools_and_survives_its_failure(server, tmp_path):
    server.answer = no_statements
    server.replies = [tool_call("mem_write", key="editor", value="vim"), completion("Saved.")]
    with Memory(tmp_path / "m.db", llm=server.llm()) as memory:
        chat = Chat(memory, user_id="dana")
        assert chat.send("I live in Leeds. Save vim as my editor.") == "Saved."
        assert Notebook(memory, user_id="dana").read("editor") == "vim"
        sent = server.requests[-2]["messages"]  # the last request reads the reply
        assert [m["role"] for m in sent] == ["system", "user", "assistant", "tool"]
        server.replies = [failure(400, "no tools here"), completion("Hello.")]
        with pytest.warns(GraphmemWarning, match="refused the tools"):
            assert chat.send("Hi.") == "Hello."
        with pytest.warns(GraphmemWarning):
            assert "Leeds" in chat.send("Where do I live?")


def test_the_long_task_needs_its_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(long_task, "RESTART_EVERY", 30)
    systems = long_task.run(tmp_path / "m.db", steps=60, seed=0, budget=700)["systems"]
    shares = {name: figures["facts_in_prompt"] for name, figures in systems.items()}
    assert shares["everything"] == 1 and shares["graphmem"] > shares["sliding window"]


def test_a_follow_up_is_recalled_with_the_turn_before_it(memory, clock):
    Notebook(memory, clock=clock).write("boiler_installer", "Hartley and Sons")
    context = WorkingContext(memory, clock=clock)
    assert "Hartley" not in context.prompt("Who put it in?").text
    context.add("user", "The boiler is leaking.")
    assert "Hartley" in context.prompt("Who put it in?").text
