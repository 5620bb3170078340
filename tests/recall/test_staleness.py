"""A later message that was not understood casts doubt on a fact, wherever the fact is shown."""

from datetime import UTC, datetime, timedelta

import pytest

from graphmem import Memory
from graphmem.agent import Blocks, Notebook, Tools, WorkingContext
from graphmem.model.graph import Fact
from graphmem.query.context import build_context
from graphmem.query.scope import Scope
from graphmem.query.staleness import LATEST, later_mention

NOW = datetime(2024, 9, 1, tzinfo=UTC)
PLAN = {"subject": "Fernhill", "predicate": "plan", "object": "Basic", "cardinality": "one"}


class Deaf:
    def extract(self, message, background):
        return []


@pytest.fixture
def crm(tmp_path):
    with Memory(tmp_path / "memory.db", extractor=Deaf()) as memory:
        memory.add_facts([PLAN | {"valid_from": "2024-01-10"}], at="2024-01-10")
        yield memory


def doubt(memory, value, now=NOW):
    reader = memory.store.reader("default")
    (fact,) = (fact for fact in reader.scan(Fact) if fact.object == value and fact.is_state)
    found = later_mention(fact, Scope(reader, memory.ontology, memory.embedder, now))
    return found and found.quote


@pytest.mark.parametrize(
    "later",
    [
        "Fernhill have gone up a tier.",
        "Fernhill se pasó a otra tarifa la semana pasada.",
        "Fernhill hat jetzt einen anderen Tarif.",
        "Fernhill 已经换套餐了",
    ],
)
def test_an_unread_change_is_found(crm, later):
    crm.add(later, at="2024-05-01")
    assert doubt(crm, "Basic") == later
    assert doubt(crm, "Basic", now=datetime(2024, 4, 1, tzinfo=UTC)) is None


@pytest.mark.parametrize(
    "later",
    [
        "Has Fernhill gone up a tier?",
        "Fernhill might go up a tier.",
        "Fernhill moved their call to Friday.",
        "Oakhurst have gone up a tier.",
        "Fernhill sigue en el plan Basic.",
    ],
)
def test_a_mention_is_no_change(crm, later):
    crm.add(later, at="2024-05-01")
    assert doubt(crm, "Basic") is None


def test_a_later_confirmation_settles_it(crm):
    crm.add("Fernhill have gone up a tier.", at="2024-05-01")
    crm.add_facts([PLAN | {"valid_from": "2024-06-01"}], at="2024-06-01")
    assert doubt(crm, "Basic") is None


def test_another_typed_fact_is_no_change(crm):
    crm.add_facts([PLAN | {"predicate": "new plan owner", "object": "Ravi"}], at="2024-05-01")
    assert doubt(crm, "Basic") is None


def test_a_pronoun_is_followed_under_much_later_talk(crm):
    crm.add(["Any word from Fernhill?", "they've gone up a tier"], at="2024-05-01")
    hours = (datetime(2024, 6, 1, tzinfo=UTC) + timedelta(hours=n) for n in range(LATEST))
    crm.add([{"role": "user", "content": "Thanks.", "timestamp": at} for at in hours])
    assert doubt(crm, "Basic") == "they've gone up a tier"


def test_a_context_warns_of_the_change_and_quotes_it(crm):
    crm.add_facts([PLAN | {"object": "Scale", "valid_from": "2024-03-01"}], at="2024-03-01")
    assert "now Scale (since 1 March 2024)" in crm.recall("Fernhill's plan", now=NOW).text
    crm.add(["Any word from Fernhill?", "they've gone up a tier"], at="2024-05-01")
    context = crm.recall("Fernhill's plan", now=NOW)
    assert [item.text for item in context.items if item.kind == "transition"] == [
        "Fernhill's plan: formerly Basic (from 10 January 2024), then Scale (from 1 March 2024; "
        'may be out of date, as on 1 May 2024 user said "they\'ve gone up a tier").'
    ]


def test_quotes_alone_never_give_the_old_value_without_the_later_words(crm):
    crm.add(["Any word from Fernhill?", "they've gone up a tier"], at="2024-05-01")
    scope = Scope(crm.store.reader("default"), crm.ontology, crm.embedder, NOW)
    for budget in range(40, 200, 20):
        context = build_context(
            "Basic plan", scope, budget=budget, count_tokens=len, answer=None, quotes_only=True
        )
        assert {item.kind for item in context.items} <= {"quote"}
        assert "gone up a tier" in context.text or "Basic" not in context.text
    assert "Basic" in context.text


def test_the_profile_the_prompt_and_search_warn_of_a_change_in_another_language(memory):
    memory.add("I live in Leeds.", at="2024-01-10", session_id="a")
    memory.add("我上个月搬到上海了。", at="2024-05-01", session_id="b")
    line = (
        "- lives in: Leeds (as of 10 January 2024; may be out of date, as on 1 May 2024 user said "
        '"我上个月搬到上海了。")'
    )
    assert line in WorkingContext(memory).prompt("Hello").sections["known"]
    memory.reflect()
    assert Blocks(memory).get("profile").value == line
    assert Notebook(memory).search("Leeds")[0].may_be_outdated_by.quote == "我上个月搬到上海了。"
    (interval,) = Tools(memory).call("mem_history", {"key": "lives_in"})["history"]
    assert not interval["current"] and "上海" in interval["may_be_outdated_by"]["quote"]
    memory.forget(session_id="b")
    assert Blocks(memory).get("profile") is None
