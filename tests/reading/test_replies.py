"""What the assistant said earlier."""

import pytest

from graphmem import Memory

TURNS = {
    "Give me a list of side jobs for students.": (
        "Some ideas:\n\n1. Tutor\n2. Barista\n3. Library assistant\n4. Dog walker\n5. Courier"
    ),
    "How can I learn birdsong?": (
        "1. **Merlin**: This free app names the birds around you.\n"
        "2. **Larkwire**: This app is a game that uses spectrograms.\n"
        "3. **Local walks**: Most clubs run guided walks at dawn."
    ),
    "How do I make sourdough?": (
        "Fold the dough four times over 2 hours. Let the dough rest in the fridge for 12 hours."
    ),
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("replies") / "db") as memory:
        for day, (request, reply) in enumerate(TURNS.items(), 1):
            turns = [{"role": "user", "content": request}, {"role": "assistant", "content": reply}]
            memory.add(turns, at=f"2024-03-0{day}", session_id=str(day))
        yield memory.ask


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("You gave me a list of side jobs. What was the 4th job on it?", "Dog walker"),
        ("What was the last side job you listed for students?", "Courier"),
        ("You mentioned a birdsong app with spectrograms. Remind me of its name?", "Larkwire"),
        ("How long did you say the dough should rest in the fridge?", "12 hours"),
    ],
)
def test_a_part_of_the_reply_answers(ask, question, value):
    answer = ask(question)
    assert answer.values == [value]
    assert answer.evidence[0].speaker == "assistant"


@pytest.mark.parametrize(
    "question",
    [
        "You gave me a list of side jobs. What was the 9th job on it?",
        "What was the second hotel you recommended in Vienna?",
        "Which wine did you suggest for the risotto?",
    ],
)
def test_what_it_never_said_is_declined(ask, question):
    answer = ask(question)
    assert not answer.known, answer.text
