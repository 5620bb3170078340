"""An answer's text reads as a person would say it."""

import pytest

from graphmem.language.inflection import past, perfect


@pytest.mark.parametrize(
    ("said", "question", "text"),
    [
        ("My sister Mina is a vet.", "Who is my sister?", "Mina is Dana's sister (as of"),
        ("My dentist is Dr. Shah.", "Who is my dentist?", "Dana's dentist is Dr. Shah (as of"),
        ("I use a Pixel 6.", "What phone do I use?", "Dana's phone is a Pixel 6 (as of"),
        ("I play the cello.", "What are my hobbies?", "Dana has cello as a hobby (as of"),
        ("The boiler broke yesterday.", "When did the boiler break?", "The boiler broke on 9 May"),
        ("The trip to Naples was in April.", "When was the trip?", "Dana had a trip to Naples in"),
        ("I drive a Honda Jazz.", "What do I drive?", "Dana drives a Honda Jazz (as of"),
        ("I moved to Bath in March.", "Where do I live?", "Dana has lived in Bath since March"),
        ("I moved to Bath last week.", "When did I move?", "Dana moved to Bath in the week of 1"),
        (
            "Another nosebleed this morning.",
            "When was my last nosebleed?",
            "Dana had another nosebleed on 10 May 2023.",
        ),
        (
            "Mina gave me her laptop yesterday.",
            "When did Mina give me her laptop?",
            "Mina gave Dana her laptop on 9 May 2023.",
        ),
        (
            "I'm planning to run the Bath Half in October.",
            "When is the Bath Half?",
            "Dana planned to run the Bath Half in October 2023.",
        ),
        (
            "Dentist appointment on Friday.",
            "When is my dentist appointment?",
            "The dentist appointment was planned for 12 May 2023.",
        ),
        (
            "I've never been to Japan.",
            "Have I been to Japan?",
            'No. Dana said on 10 May 2023: "I\'ve never been to Japan".',
        ),
    ],
)
def test_answers_are_sentences(memory, said, question, text):
    memory.add({"name": "Dana", "content": said}, at="2023-05-10")
    assert memory.ask(question, now="2023-05-11").text.startswith(text)


def test_a_series_names_its_subject_once(memory):
    memory.add("I live in Leeds.", at="2022-05-10")
    memory.add("I moved to Bath last week.", at="2023-05-10")
    assert memory.ask("Which cities have I lived in?").text == (
        "The user lived in Leeds until the week of 1 to 7 May 2023, "
        "and has lived in Bath since the week of 1 to 7 May 2023."
    )


@pytest.mark.parametrize(
    "forms",
    [
        ("is", "was", "has been"),
        ("teaches", "taught", "has taught"),
        ("studies", "studied", "has studied"),
        ("plays", "played", "has played"),
        ("uses", "used", "has used"),
        ("prefers", "preferred", "has preferred"),
        ("goes", "went", "has gone"),
        ("runs", "ran", "has run"),
        ("recommended", "recommended", "recommended"),
    ],
)
def test_tenses(forms):
    assert (past(forms[0]), perfect(forms[0])) == forms[1:]
