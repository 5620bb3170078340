from datetime import UTC, date, datetime

import pytest

from graphmem.ingest.passages import embedding_text, passages_of
from graphmem.language.markers import INSTRUCTION, PREFERENCE
from graphmem.model.message import Message

PROSE = " ".join(f"Step {n} is to water the garden well." for n in range(60))


def cut(content, role="user"):
    said_at = datetime(2023, 7, 15, tzinfo=UTC)
    return passages_of(Message(id="m", role=role, content=content, said_at=said_at))


@pytest.mark.parametrize("role", ["user", "assistant"])
def test_passages_are_whole_sentences_that_cover_the_message(role):
    passages = cut(PROSE, role)
    assert len({passage.id for passage in passages}) == len(passages) > 2
    assert " ".join(passage.text for passage in passages) == PROSE
    assert all(PROSE.startswith(p.text, p.start) and p.text.endswith(".") for p in passages)


def test_talk_is_embedded_but_long_replies_and_code_are_not():
    assert all(map(embedding_text, cut(PROSE)))
    assert all(map(embedding_text, cut("I've booked your flight.", "assistant")))
    assert not any(map(embedding_text, cut(PROSE, "assistant")))
    mixed = cut("It fails here:\n```python\nprint(total)\n```\nWhy?")
    assert [embedding_text(passage) for passage in mixed] == ["It fails here:", None, "Why?"]


def test_a_pasted_book_is_embedded_only_at_its_start():
    passages = cut(" ".join([PROSE] * 30))
    assert 0 < sum(bool(embedding_text(passage)) for passage in passages) < len(passages) / 5


def test_dates_are_resolved_against_the_message():
    [passage] = cut("Hi! I moved yesterday.")
    [(end, period)] = passage.dates
    assert passage.text[:end].endswith("yesterday")
    assert period.first == date(2023, 7, 14)


@pytest.mark.parametrize(
    ("text", "markers"),
    [
        ("Always give distances in kilometres.", {INSTRUCTION}),
        ("Thanks. From now on, keep it short.", {INSTRUCTION}),
        ("Please don’t use emoji.", {INSTRUCTION}),
        ("I'd much rather take the train.", {PREFERENCE}),
        ("I'm severely allergic to shellfish.", {PREFERENCE}),
        ("I always walk to work.", set()),
        ("Never been to Rome.", set()),
        ("Always wanted a dog!", set()),
    ],
)
def test_what_is_meant_to_last_is_marked(text, markers):
    assert {INSTRUCTION, PREFERENCE} & set(cut(text)[0].terms) == markers


def test_blank_text_has_no_passages():
    assert cut(" \n ") == []
