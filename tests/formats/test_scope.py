"""What a write keeps beside the words, and what it counts as left out."""

from datetime import UTC, date, datetime

import pytest

from graphmem.errors import InputError
from graphmem.ingest.normalise import to_messages
from graphmem.model.message import Message

CLOCK = datetime(2030, 1, 1, tzinfo=UTC)
DAY = "2023-01-10"


def test_agents_and_metadata_are_stored_and_the_rest_is_counted(memory, save):
    own = {
        "content": "Yes",
        "agent_id": "billing",
        "metadata": {"team": "b", "on": date(2023, 1, 2)},
    }
    chat = {"system": "Be brief", "messages": ["Hi", own, ("tool", "3"), ("system", "Go"), " "]}
    receipt = memory.add(chat, at=DAY, agent_id="support", metadata={"team": "a", "n": 1})
    assert receipt.skipped == {"system prompt": 2, "tool call or result": 1, "no text": 1}
    table = save('role,text,metadata\nuser,One,"{""n"": 2}"\nuser,Two,other\n', "chat.csv")
    for agent in ("a", "b"):
        assert memory.ingest(table, at=DAY, agent_id=agent, metadata={"n": 0}).added == 2
    stored = memory._pipeline.store.reader("default").scan(Message)
    assert {(m.content, m.agent_id): m.metadata for m in stored} == {
        ("Hi", "support"): {"team": "a", "n": 1},
        ("Yes", "billing"): {"team": "b", "n": 1, "on": "2023-01-02"},
        **{("One", agent): {"n": 2} for agent in "ab"},
        **{("Two", agent): {"n": 0} for agent in "ab"},
    }


def test_only_an_agent_changes_an_id():
    def one(**options):
        return to_messages("Hi", at=DAY, clock=CLOCK, **options)[0].id

    assert one() == one(metadata={"a": 1}) == "e7c39fdf8aaa0ac65ead"
    assert len({one(), one(agent_id="a"), one(agent_id="b")}) == 3


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"metadata": ["a"]}, "must be a JSON object, not a list"),
        ({"metadata": {"a": {1}}}, "holds a value of type set"),
        ({"metadata": {"a": "x" * 70_000}}, "over the limit of 65,536"),
        ({"metadata": nested(101)}, "nested over 100"),
        ({"agent_id": ["a"]}, "agent id must be text"),
    ],
)
def test_bad_agents_and_metadata(bad, cause):
    with pytest.raises(InputError, match=cause):
        to_messages("Hi", clock=CLOCK, **bad)
    with pytest.raises(InputError, match=f"message 1: .*{cause}"):
        to_messages({"content": "Hi"} | bad, clock=CLOCK)
