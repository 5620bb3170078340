"""Figures dropped in passing, in sentences that give the graph little to hold on to."""

import pytest

from graphmem import Memory

SAID = {
    "2023-03-04": [
        "Any tips for glazing? By the way, I just got back from a ceramics workshop at the arts centre and my hands are still grey.",
        "Speaking of the garden, the raised beds set me back $140, and then the compost was another $35, so I'm done shopping for now.",
        "I've been journaling every night, and I've filled three notebooks so far.",
    ],
    "2023-03-20": [
        "I'm a bit stressed because the grant report is due on April 14, and the board presentation is on April 27, so how should I plan?",
        "The printer I mentioned? I ordered it on 3/6 and it has been a saga.",
        "It finally showed up on March 15, and the printer works fine, thankfully.",
        "The train to the coast was $22, which felt like a bargain.",
        "I did a 6-mile hike at Fern Ridge with my dog, can you suggest some stretches?",
    ],
    "2023-04-15": [
        "I pushed my thesis defence from May 2 to May 23 so that my advisor can be there.",
        "A cab to the coast costs $70, which is why I avoid it.",
        "My hike up Mount Ansel was 9 miles, the longest I've done.",
        "I finished the quilt in 18 days, is that slow for a beginner?",
        "The journaling habit stuck, and that makes five notebooks now.",
        "It took me 12 hours to beat Hollow Depths, and Star Farm took about 30 hours.",
        "I've been taking Italian lessons for the past two months, and they're going well.",
        "I'm thinking of buying a kiln for $900, is that silly?",
    ],
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("arithmetic") / "db") as memory:
        for day, turns in SAID.items():
            memory.add(turns, at=day, session_id=day)
        yield lambda question: memory.ask(question, now="2023-04-15")


@pytest.mark.parametrize(
    ("question", "days"),
    [
        (
            "How many days are there between the grant report deadline and the board presentation?",
            13,
        ),
        ("How many days after I ordered the printer did it show up?", 9),
        ("How many weeks ago was I at the ceramics workshop?", 42),
        ("How many days have passed since I attended the ceramics workshop?", 42),
        ("How many days had passed since the ceramics workshop when the printer showed up?", 11),
        ("How many days before the board presentation is the grant report due?", 13),
    ],
)
def test_days(ask, question, days):
    answer = ask(question)
    assert answer.days == days
    assert answer.evidence


@pytest.mark.parametrize(
    ("question", "number"),
    [
        ("How much did I spend on the raised beds and the compost?", "$175"),
        ("What was the total cost of the compost and the raised beds?", "$175"),
        ("How much more is a cab to the coast than the train?", "$48"),
        ("How much do I save by taking the train to the coast instead of a cab?", "$48"),
        ("What is the total distance of my hikes at Fern Ridge and Mount Ansel?", "15 miles"),
        ("How many miles have I hiked in total?", "15 miles"),
        ("How many hours did I spend on Hollow Depths and Star Farm combined?", "42 hours"),
    ],
)
def test_amounts(ask, question, number):
    assert ask(question).values == [number]


def test_order(ask):
    answer = ask("Which came first, the ceramics workshop or the start of my Italian lessons?")
    assert ["Italian" in value for value in answer.values] == [True]


@pytest.mark.parametrize(
    "question",
    [
        "How many days are there between the grant report deadline and my dentist appointment?",
        "How many weeks ago did I go to the photography workshop?",
        "How much did I spend on the raised beds and the greenhouse?",
        "How much did I spend on the kiln and the compost in total?",
        "Which came first, the ceramics workshop or my trip to Naples?",
    ],
)
def test_a_missing_figure_is_declined(ask, question):
    answer = ask(question)
    assert not answer.known, answer.text
