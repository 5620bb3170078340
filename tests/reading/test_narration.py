import pytest

from graphmem.query.reading.narration import narrate, rename


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("I've got my keys, Sam!", "Ana has got Ana's keys!"),
        ("Thanks, Sam! You're kind to me.", "Samuel is kind to Ana."),
        ("How many do I have?", "How many does Ana have?"),
        ('I read "All My Sons".', 'Ana read "All My Sons".'),
        ("The I/O is slow, i.e. bad.", "The I/O is slow, i.e. bad."),
    ],
)
def test_pronouns_become_names(said, told):
    assert narrate(said, "Ana", "Samuel") == told


def test_you_stays_where_the_listener_is_unclear():
    assert narrate("I like your hat", "Ana", None) == "Ana like your hat"


def test_names_are_swapped_at_once():
    assert rename("Al met Alma's cat", [("Al", "Alma"), ("Alma", "Al")]) == "Alma met Al's cat"
