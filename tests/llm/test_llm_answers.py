from datetime import date

import pytest

from graphmem import Memory
from graphmem.errors import GraphmemWarning
from graphmem.llm import ModelPlanner
from graphmem.model.query import Query
from graphmem.query.planning.planner import ScoredPlan
from tests.llm.scripted import completion, failure

ODD = "Pre-York abode, go!"
BEFORE_YORK = {"op": "previous", "select": [{"start": "me", "path": ["lives_in"], "value": "York"}]}


class Guess:
    """A local planner with one plan, as sure as it is told to be."""

    def __init__(self, plan, chance):
        self.plans = [ScoredPlan(Query.model_validate(plan), chance)]

    def plan(self, question, view):
        return self.plans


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
    told.planner = Guess(BEFORE_YORK, 0.95)
    server.replies = [worded("Before York you were in Leeds.", values=["Hull"])]
    answer = told.ask("Where did I live before York?")
    assert (answer.text, answer.values) == ("Before York you were in Leeds.", ["Leeds"])
    assert len(server.requests) == 1


@pytest.mark.parametrize("reply", [worded("You lived in Hull."), failure(429)])
def test_a_wrong_or_failed_wording_leaves_the_rules_answer(told, server, reply):
    told.planner = Guess(BEFORE_YORK, 0.95)
    server.replies = [reply]
    with pytest.warns(GraphmemWarning, match="could not word"):
        assert "Leeds" in told.ask("Where did I live before York?").text


def test_a_model_fills_in_a_plan_and_the_graph_answers(told, server):
    server.replies = [completion({"plan": BEFORE_YORK}), worded("Leeds.")]
    answer = told.ask(ODD)
    assert answer.values == ["Leeds"] and answer.evidence and answer.context.text
    assert answer.plan.steps[0] == "planned by scripted" and answer.confidence == 0.9


def test_a_doubtful_local_answer_does_not_pre_empt_the_model(told, server):
    told.planner = Guess({"select": {"path": "lives_in"}}, 0.7)
    server.replies = [completion({"plan": BEFORE_YORK}), worded("Leeds.")]
    answer = told.ask(ODD)
    assert answer.values == ["Leeds"] and "Computed" not in answer.context.text
    server.replies = [completion({"plan": None}), completion({"known": False, "text": ""})]
    assert not told.ask(ODD).known
    with pytest.warns(GraphmemWarning, match="could not"):
        assert told.ask(ODD).values == ["York"]


def test_a_model_may_overrule_what_was_computed_from_chat_and_not_from_records(told, server):
    told.planner = Guess({"select": {"path": "lives_in"}}, 0.95)
    server.replies = [worded("Leeds.", values=["Leeds"], lines=[99], computed_is_wrong=True)]
    answer = told.ask("Where did I live before York?")
    assert (answer.values, answer.plan.kind) == (["Leeds"], "llm")
    assert "Leeds" in answer.evidence[0].quote and "Computed" not in answer.context.text
    told.add_facts({"subject": "Acme", "predicate": "tier", "object": "Pro"})
    told.planner = Guess({"select": {"start": "Acme", "path": "tier"}}, 0.95)
    server.replies = [worded("Leeds.", values=["Leeds"], lines=[1], computed_is_wrong=True)]
    assert told.ask("Which tier is Acme on?").values == ["Pro"]


@pytest.mark.parametrize(
    "reply",
    [
        {"select": {"path": "lives_in", "time": "2022-06"}},
        {"plan": {"op": "first", "select": [{"start": "", "path": ["lives_in"], "time": {}}]}},
        {"plan": {"select": [{"path": ["lives_in"], "time": {"date": 2021, "of": {"path": []}}}]}},
    ],
)
def test_a_plan_is_read_as_models_write_it(told, server, reply):
    told.planner = Guess(BEFORE_YORK, 0)
    server.replies = [completion(reply), worded("Leeds.")]
    assert told.ask(ODD, budget=0).values == ["Leeds"]


def test_a_model_is_a_planner_of_the_public_contract(told, server, location):
    server.replies = [completion({"plan": BEFORE_YORK})]
    with Memory(**location, planner=ModelPlanner(server.llm())) as memory:
        assert memory.ask(ODD).values == ["Leeds"]


def test_the_model_plans_with_the_graph_in_view(told, server):
    crowd = [{"subject": f"Firm {n}", "predicate": f"a{n}", "object": n} for n in range(110)]
    told.add_facts([*crowd, {"subject": "Acme", "predicate": "tier", "object": "Pro"}])
    told.add_events({"subject": "Acme", "text": "renewed its contract", "when": "2024-03-31"})
    (event,) = told.events(entity="Acme")
    filled = {"value": "", "role": "", "said": [], "edge": "whole", "time": None, "path": []}
    select = {**filled, "start": event.subject_id, "events": [event.id]}
    plan = {"op": "when", "select": [select], "unit": None}
    server.replies = [completion({"plan": plan}), worded("El 31 de marzo de 2024.")]
    told.planner = Guess(BEFORE_YORK, 0)
    assert told.ask("¿Cuándo renovó Acme?").when[0] == date(2024, 3, 31)
    shown = server.requests[0]["messages"][1]["content"]
    assert all(part in shown for part in (event.id, event.subject_id, "tier (many)"))
    assert "a99 (many)" not in shown


def test_an_answer_from_the_context_fills_its_date_days_and_count(told, server):
    read = worded("In May.", values=["2023-05"], when="2023-05", days=500, count=2, lines=[1, 2])
    server.replies = [completion({"plan": None}), read]
    answer = told.ask(ODD)
    assert answer.when == (date(2023, 5, 1), date(2023, 5, 31))
    assert (answer.days, answer.count, answer.confidence) == (500, 2, 0.7)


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


def test_a_model_is_not_asked_for_less_than_the_confidence_wanted(told, server):
    told.planner = Guess(BEFORE_YORK, 0.7)
    assert not told.ask(ODD, min_confidence=0.95).known
    server.replies = [completion({"plan": None})]
    assert not told.ask(ODD, min_confidence=0.8).known
    assert len(server.requests) == 1
