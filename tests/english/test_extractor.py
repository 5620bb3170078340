"""The `Extractor` contract, and the local extractor on text that no rule was written for."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphmem import InputError, Memory
from graphmem.ingest.extract.contract import Background, Turn
from graphmem.ingest.extract.local import LocalExtractor
from graphmem.ingest.extract.quantities import amount
from graphmem.model.assertion import FactAssertion, Mention
from graphmem.model.message import Message


class Arrows:
    """Reads "Acme -> Pro"."""

    def __init__(self):
        self.seen = []

    def extract(self, message, background):
        self.seen.append(background)
        subject, value = (Mention(name=n, form="name") for n in message.content.split(" -> "))
        place = {"start": 0, "end": len(message.content)}
        return [
            FactAssertion(subject=subject, predicate="plan", object=value, attribute=True, **place)
        ]


def test_a_users_extractor_is_given_the_earlier_turns_and_the_facts_that_bear(location):
    arrows = Arrows()
    with Memory(**location, extractor=arrows) as memory:
        memory.add(["Acme -> Starter", "Globex -> Team"], at="2024-01-01")
        memory.add("Acme -> Pro", at="2024-06-01")
        assert [f.object for f in memory.history("Acme", "plan").intervals] == ["Starter", "Pro"]
    second, last = arrows.seen[1:]
    assert [turn.message.content for turn in second.earlier] == ["Acme -> Starter"]
    assert [turn.assertions[0].object.name for turn in last.earlier] == ["Starter", "Team"]
    assert [(fact.subject, fact.object) for fact in last.facts] == [("Acme", "Starter")]
    with Memory(**location) as memory:
        memory.rebuild()
        assert sorted(fact.object for fact in memory.facts()) == ["Pro", "Team"]


def test_what_is_no_extractor_is_refused(location):
    class Wordy:
        def extract(self, message, background):
            return ["Acme is on Pro"]

    with pytest.raises(InputError, match="must have a method extract"):
        Memory(**location, extractor="spacy")
    refusal = pytest.raises(InputError, match=r"Wordy\.extract must return a list of assertions")
    with Memory(**location, extractor=Wordy()) as memory, refusal:
        memory.add("Hello.", at="2024-01-01")


@pytest.mark.parametrize(
    ("text", "number", "unit"),
    [
        ("$56k", 56_000, "$"),
        ("1,870 a month", 1870, ""),
        ("about 2.125 kg", 2.125, "kg"),
        ("5.3%", 5.3, "%"),
        ("£1.2m", 1_200_000, "£"),
        ("400 m", 400, "m"),
        ("twenty-five minutes", 25, "minutes"),
        ("20mg", 20, "mg"),
    ],
)
def test_amounts(text, number, unit):
    found = amount(text)
    assert (found.name, found.number, found.unit) == (text, number, unit)


PIECES = [
    "I",
    "my",
    "we",
    "she",
    "it",
    "the",
    "a",
    "not",
    "never",
    ",",
    ".",
    "!",
    "?",
    "(",
    ")",
    "-",
    "'",
    "'s",
    '"',
    ":",
    "\n",
    "moved",
    "to",
    "from",
    "for",
    "since",
    "is",
    "was",
    "had",
    "another",
    "one",
    "Leeds",
    "Dr.",
    "sister",
    "dog",
    "called",
    "sorry",
    "meant",
    "3",
    "$5",
    "20mg",
    "May",
    "Tuesday",
    "yesterday",
    "1999",
    "é",
    "你",
    "plan",
    "owns",
    "booked",
    "recommend",
    "your",
    "instead",
    "of",
    "and",
]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map(" ".join)


@settings(max_examples=100)
@given(st.lists(st.tuples(st.sampled_from(["user", "assistant"]), TEXTS), max_size=3))
def test_any_words_give_assertions_that_point_into_their_message(turns):
    extractor, earlier = LocalExtractor(), []
    for role, text in turns:
        message = Message(
            id=text, role=role, content=text, said_at=datetime(2024, 6, 12, tzinfo=UTC)
        )
        found = extractor.extract(message, Background(earlier))
        assert all(0 <= each.start < each.end <= len(text) for each in found)
        earlier.append(Turn(message, found))
