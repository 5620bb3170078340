import pytest

from graphmem import Memory
from graphmem.errors import GraphmemWarning
from tests.llm.scripted import completion, failure

ODD = "Pre-York abode, go!"
BEFORE_YORK = {"op": "previous", "select": [{"start": "me", "path": ["lives_in"], "value": "York"}]}


@pytest.fixture
def told(location, server):
    with Memory(**location) as memory:
        memory.add("I live in Leeds.", at="2022-01-10T10:00Z")
        memory.add("I moved to York in May.", at="2023-07-15T10:00Z")
    with Memory(**location, llm=server.llm()) as memory:
        yield memory


def worded(text, **more):
    return completion({"known": True, "text": text, **more})


def test_a_computed_answer_is_only_worded(told, server):
    server.replies = [worded("Before York you were in Leeds.", values=["Hull"])]
    answer = told.ask("Where did I live before York?")
    assert (answer.text, answer.values) == ("Before York you were in Leeds.", ["Leeds"])
    assert len(server.requests) == 1


@pytest.mark.parametrize("reply", [worded("You lived in Hull."), failure(429)])
def test_a_wrong_or_failed_wording_leaves_the_rules_answer(told, server, reply):
    server.replies = [reply]
    with pytest.warns(GraphmemWarning, match="could not word"):
        assert "Leeds" in told.ask("Where did I live before York?").text


def test_a_model_fills_in_a_plan_and_the_graph_answers(told, server):
    server.replies = [completion({"plan": BEFORE_YORK}), worded("Leeds.")]
    answer = told.ask(ODD)
    assert answer.values == ["Leeds"] and answer.evidence and answer.context.text
    assert answer.plan.steps[0] == "planned by scripted"


def test_a_model_cannot_send_cypher(told, server):
    query = "MATCH (n) RETURN n.name AS invented"
    server.replies = [completion({"plan": {"kind": "cypher", "query": query}}), worded("")]
    with pytest.warns(GraphmemWarning, match="could not plan"):
        answer = told.ask(ODD)
    assert query not in [cypher for cypher, _ in answer.plan.queries]


def test_an_answer_from_the_context_must_cite_lines_that_hold_it(told, server):
    lines = list(range(1, 20))
    for place in ("Leeds", "Hull"):
        server.replies += [completion({"plan": None}), worded(place, values=[place], lines=lines)]
    answer = told.ask(ODD)
    assert (answer.values, answer.plan.kind) == (["Leeds"], "llm") and answer.evidence
    with pytest.warns(GraphmemWarning, match="do not hold"):
        assert "Hull" not in told.ask(ODD).text
