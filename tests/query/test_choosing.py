"""How the answers of several plans are pooled, and put to the reading model."""

import pytest

from graphmem import Answer
from graphmem.model.graph import Evidence
from graphmem.query.choosing import Option, pooled
from graphmem.query.verifying import verified


def option(value, quote, message_id="1"):
    said = Evidence(message_id=message_id, speaker="user", said_at="2024-01-10T00:00Z", quote=quote)
    return Option(Answer(known=True, text=quote, values=[value], evidence=[said]), 0.3)


@pytest.mark.parametrize(
    ("short", "long", "message_id", "chances"),
    [
        ("Tom", "Tom Reyes", "2", [0.6]),
        ("12", "12 seats", "2", [0.6]),
        ("York", "New York", "2", [0.3, 0.3]),
        ("Reyes", "Tom Reyes", "1", [0.6]),
    ],
)
def test_only_one_value_in_other_words_is_pooled(short, long, message_id, chances):
    found = pooled([option(short, short), option(long, long, message_id)])
    assert [each.chance for each in found] == chances


def test_the_model_tells_a_sentence_that_answers_from_one_that_is_only_alike(memory):
    options = [
        option("Ms Okoro", "My chemistry teacher is Ms Okoro."),
        option("Mr Bell", "My driving instructor is Mr Bell.", "2"),
    ]
    scope = memory._scope("default", None)
    right, alike = verified("Who is my chemistry teacher?", options, scope)
    assert right.verified["pointed at:values"] > 0 > alike.verified["pointed at:values"]
