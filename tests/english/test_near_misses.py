"""Tellings that look like one thing and are two, or look like two and are one."""

from datetime import date

import pytest

NOW = "2025-01-01T00:00:00Z"


def tell(memory, *said):
    for when, text in said:
        memory.add(text, at=when if "T" in when else f"{when}T12:00:00Z")


@pytest.mark.parametrize(
    ("first", "second", "question", "values"),
    [
        ("My friend José lives in Lima.", "Jose moved to Quito last week.", "Where does José live?", ["Quito"]),
        ("I live in Paris, Texas.", "I moved to Paris, France last week.", "Where did I live before?", ["Paris, Texas"]),
        ("I weigh 80 kg.", "I'm down to 76 kg.", "How much do I weigh?", ["76 kg"]),
    ],
)  # fmt: skip
def test_a_later_value(memory, first, second, question, values):
    tell(memory, ("2023-01-01", first), ("2024-01-10", second))
    assert memory.ask(question, now=NOW).values == values


@pytest.mark.parametrize(
    ("first", "second", "question"),
    [
        ("I love sushi.", "I hate sushi now.", "Do I like sushi?"),
        ("I work at International Business Machines.", "I left IBM last week.", "Do I still work at IBM?"),
    ],
)  # fmt: skip
def test_an_end_in_other_words(memory, first, second, question):
    tell(memory, ("2023-01-01", first), ("2024-01-10", second))
    assert memory.ask(question, now=NOW).yes is False


def test_a_move_told_in_the_same_moment_as_the_old_home(memory):
    tell(memory, ("2024-01-01", "I live in Oslo."), ("2024-01-01", "I moved to Bergen."))
    assert memory.ask("Where do I live?", now=NOW).values == ["Bergen"]


def test_the_same_undated_words_on_three_days_are_three_occasions(memory):
    tell(memory, *((f"2024-03-{day}", "I ordered pad thai.") for day in ("01", "15", "29")))
    assert memory.ask("How many times did I order pad thai?", now=NOW).count == 3


def test_a_day_asked_about_is_the_speakers_day(memory):
    tell(
        memory,
        ("2023-01-01", "I live in Auckland."),
        ("2024-01-10T08:00:00+13:00", "I moved to Wellington today."),
    )
    homes = [memory.ask(f"Where did I live on {day} January 2024?", now=NOW) for day in (9, 10)]
    assert [answer.values for answer in homes] == [["Auckland"], ["Wellington"]]


def test_a_second_birthplace_is_a_dispute(memory):
    tell(memory, ("2023-01-01", "I was born in Leeds."), ("2024-01-10", "I was born in York."))
    text = memory.ask("Where was I born?", now=NOW).text
    assert all(word in text for word in ("conflict", "Leeds", "York"))


@pytest.mark.parametrize("whose", ["My wife's", "Tom's"])
def test_someone_elses_car_is_not_mine(memory, whose):
    tell(
        memory,
        ("2024-01-01", "My car is a Kia."),
        ("2024-02-02", f"{whose} car broke down yesterday."),
        ("2024-05-02", "My car broke down yesterday."),
    )
    assert memory.ask("When did my car break down?", now=NOW).when[0] == date(2024, 5, 1)
