"""The first and the last time that a topic came up, among many times between."""

from datetime import UTC, datetime

import pytest

from graphmem import Memory
from graphmem.query.passages import from_sentences
from graphmem.query.scope import Scope

SAID = {
    "2024-01-08": ["Which flour suits a sourdough starter?", "The bus was late again."],
    "2024-02-12": ["The trade fair is on 9 May.", "How do I sharpen a chisel?"],
    **{
        f"2024-03-{day:02d}": [f"My sourdough starter is {state}. Help with my sourdough starter!"]
        for day, state in enumerate(["flat", "sour", "runny", "grey", "slow", "dry"] * 2, 1)
    },
    "2024-04-02": ["I moved the product launch from 6 June 2024 to 27 June 2024."],
    "2024-04-20": ["Can a sourdough starter be frozen? I leave on 30 April."],
    "2024-05-01": ["My savings plan starts on 1 July."],
}


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("threads") / "db") as memory:
        for day, turns in SAID.items():
            memory.add(turns, at=day, session_id=day)
        yield memory


@pytest.mark.parametrize(
    ("question", "quote"),
    [
        ("When did I first ask about my sourdough starter?", "Which flour"),
        ("When did we last talk about my sourdough starter?", "be frozen"),
    ],
)
def test_the_end_of_a_thread_is_quoted_first(told, question, quote):
    assert quote in told.recall(question, budget=30, now="2024-05-02", quotes_only=True).text


@pytest.mark.parametrize(
    ("question", "days"),
    [
        ("How many days after I first asked about my sourdough starter is the trade fair?", 122),
        ("How many days between when I last asked about sourdough and the trade fair?", 19),
        ("How many days did I move the launch from the original date to the new date?", 21),
    ],
)
def test_the_two_ends_of_a_day_count(told, question, days):
    now = datetime(2024, 5, 2, tzinfo=UTC)
    scope = Scope(told.store.reader("default"), told.ontology, told.embedder, now)
    answer = from_sentences(question, scope)
    assert answer.days == days
