import pytest

from graphmem.language.rephrasing import _compiled, _rules, rephrased


@pytest.mark.parametrize("name", ["plain_statements", "plain_questions"])
def test_every_rule_is_well_formed(name):
    """Rules are compiled on first use, so a slip in a rare one would otherwise reach a user."""
    for cues, pattern, plain in _rules(name):
        assert all(cue and cue == cue.lower() for cue in cues), pattern
        assert _compiled(name, pattern, False).sub(plain, "") == "", pattern


@pytest.mark.parametrize(
    ("name", "said", "plain"),
    [
        ("plain_statements", "The course came to an end.", "The course ended."),
        ("plain_statements", "I moved to Leeds.", "I moved to Leeds."),
        ("plain_questions", "When did we tie the knot?", "When did we get married?"),
    ],
)
def test_an_idiom_gives_way_to_plain_words(name, said, plain):
    assert rephrased(said, name) == plain
