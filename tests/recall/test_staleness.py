"""A later message that was not understood casts doubt on a fact, wherever the fact is shown."""

from datetime import UTC, datetime, timedelta

import pytest

from graphmem import Memory
from graphmem.model.graph import Fact
from graphmem.query.scope import Scope
from graphmem.query.staleness import LATEST, later_mention

NOW = datetime(2024, 9, 1, tzinfo=UTC)
PLAN = {"subject": "Fernhill", "predicate": "plan", "object": "Basic", "cardinality": "one"}


@pytest.fixture
def crm(tmp_path):
    with Memory(tmp_path / "memory.db") as memory:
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


def test_a_pronoun_is_followed_under_much_later_talk(memory):
    memory.add_facts([PLAN], at="2024-01-10")
    memory.add(["Any word from Fernhill?", "they've gone up a tier"], at="2024-05-01")
    hours = (datetime(2024, 6, 1, tzinfo=UTC) + timedelta(hours=n) for n in range(LATEST))
    memory.add([{"role": "user", "content": "Thanks.", "timestamp": at} for at in hours])
    assert doubt(memory, "Basic") == "they've gone up a tier"
