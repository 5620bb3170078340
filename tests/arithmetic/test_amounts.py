"""Amounts told on different days, and worked into one answer."""

import pytest

WORKED_OUT = [
    (
        "How often do I see my physio?",
        "every week",
        "03-01 I see my physio every two weeks. How do I prepare?",
        "04-01 I want to stretch more. I see my physio every week now, and she suggested it.",
    ),
    (
        "How many days did it take me to finish Piranesi?",
        "16 days",
        "03-02 I started reading Piranesi today. What else has she written?",
        "03-18 I just finished Piranesi today and I need something similar.",
    ),
    (
        "What did the jacket and the mudguards come to?",
        "£115",
        "03-02 I bought a waterproof jacket for £85 today.",
        "03-18 The mudguards were £30, and they rattle.",
    ),
    (
        "How much dearer was the opera than the jazz night?",
        "£56",
        "03-02 I went to the opera on Saturday, and it was £68.",
        "03-18 The jazz night was £12 on the door.",
    ),
]


@pytest.mark.parametrize("case", WORKED_OUT, ids=lambda case: case[0])
def test_worked_out(told, case):
    question, value, *turns = case
    assert told(question, *turns).values == [value]


@pytest.mark.parametrize(
    "turn",
    [
        "My brother spent $70 on a pottery workshop.",
        "If I spent $70 on a pottery workshop, would that be too much?",
        "I'm thinking of spending $70 on a pottery workshop.",
        'Fix this sentence: "I spent $70 on a pottery workshop and my hands hurt."',
        "I almost paid $70 for a pottery workshop.",
    ],
)
def test_only_my_own_real_spending_is_added(told, turn):
    answer = told(
        "How much did I spend on workshops in total?",
        "03-01 I paid $240 for a writing workshop.",
        "04-01 The juggling workshop cost me $100.",
        f"05-01 {turn}",
    )
    assert answer.values == ["$340"]


def test_the_length_of_something_else_is_declined(told):
    said = "03-01 I've been collecting vintage watches for four years."
    assert not told("How long have I been collecting vintage radios?", said).known


def test_a_count_of_something_else_is_declined(told):
    said = "03-01 I've taken six guitar lessons so far."
    assert told("How many guitar lessons have I taken?", said).count == 6
    assert not told("How many violin lessons have I taken?", said).known
