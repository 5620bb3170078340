"""Amounts told on different days, and worked into one answer."""

import pytest

WORKED_OUT = [
    (
        "What is the average age of me and my parents?",
        "52 years",
        "03-01 I just turned 34 and want a new hobby. Any ideas?",
        "04-01 My mum is 60 and my dad is 62, so which walks would suit them?",
    ),
    (
        "How old was I when I moved to Norway?",
        "27 years",
        "03-01 I'm a 33-year-old engineer looking at citizenship. What's the process?",
        "04-01 I've been living in Norway for the past six years. What documents do I need?",
    ),
    (
        "What percentage discount did I get on the blender?",
        "25%",
        "03-01 The blender was originally priced at $80. What smoothies can I make?",
        "04-01 I've been frugal, though I did get the blender for $60 in a sale.",
    ),
    (
        "What percentage of the board seats are held by women?",
        "25%",
        "03-01 I'm writing a report. Women hold 3 of the board seats at my company.",
        "04-01 We have a total of 12 board seats. How should I present that?",
    ),
    (
        "How many pages do I have left to read in Middlemarch?",
        "580",
        "03-01 I'm currently on page 300 of Middlemarch and loving it.",
        "04-01 Middlemarch is a long one, with 880 pages. How do I stay motivated?",
    ),
    (
        "How much did I spend on each candle?",
        "$9",
        "03-01 I spent $54 on candles for my neighbours. How should I wrap them?",
        "04-01 I bought 6 candles for my neighbours. What should the cards say?",
    ),
    (
        "How much did I earn in total at the markets?",
        "$295",
        "03-01 I sold jars of chutney at the farmers market, earning $135.",
        "04-01 I just sold 20 potted herbs at the spring market for $8 each.",
    ),
    (
        "How much earlier do I get up on Mondays compared to other weekdays?",
        "45 minutes",
        "03-01 On weekdays I usually get up at 7:15 AM. How do I stop snoozing?",
        "04-01 On Mondays I get up at 6:30 AM for a team call.",
    ),
    (
        "How many hours do I practise during exam season?",
        "9 hours",
        "03-01 I usually practise 6 hours, spread over the week.",
        "04-01 During exam season I increase my practice by 3 hours.",
    ),
    (
        "How many followers do I have on Mastodon now?",
        "870",
        "03-01 I've got 640 followers on Mastodon. How can I grow?",
        "04-01 I just checked, and I'm at 870 now on Mastodon.",
    ),
    (
        "How many postcards do I have in my collection?",
        "43",
        "03-01 I have 42 postcards in my collection. How should I store them?",
        "04-01 I just added a new postcard to my collection. How do I date it?",
    ),
    (
        "How often do I see my physio?",
        "every week",
        "03-01 I see my physio every two weeks. How do I prepare?",
        "04-01 I want to stretch more. I see my physio every week now, and she suggested it.",
    ),
    (
        "How long is my commute?",
        "40 minutes each way",
        "03-01 I listen to audiobooks on my commute, which takes 40 minutes each way.",
    ),
    (
        "How many days did it take me to finish Piranesi?",
        "16 days",
        "03-02 I started reading Piranesi today. What else has she written?",
        "03-18 I just finished Piranesi today and I need something similar.",
    ),
    (
        "How many days did I spend on hiking trips this year?",
        "9 days",
        "03-01 I just got back from a 4-day hiking trip and my boots fell apart.",
        "04-12 What's a good filter? I did a five-day hiking trip last month.",
        "05-20 We had a 7-day road trip in February, but didn't do any hiking.",
    ),
]


@pytest.mark.parametrize("case", WORKED_OUT, ids=lambda case: case[0])
def test_worked_out(told, case):
    question, value, *turns = case
    assert told(question, *turns).values == [value]


def test_a_comparison_is_answered_yes_or_no(told):
    turns = "03-01 The ferry cost me $40.", "04-01 I paid $95 for the flight."
    assert told("Did I pay more for the flight than for the ferry?", *turns).yes is True
    assert told("Did I pay more for the ferry than for the flight?", *turns).yes is False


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
