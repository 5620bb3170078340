"""Invented files with the faults that users of chat parsers have reported."""

import json
from pathlib import Path

import pytest

from graphmem.errors import InputError

FOLDER = Path(__file__).parent / "faults"
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8"))
pytestmark = pytest.mark.filterwarnings("ignore::graphmem.errors.GraphmemWarning")


@pytest.mark.parametrize("name", [name for name in CASES if "turns" in CASES[name]])
def test_the_turns_are_read(read, name):
    found = read(FOLDER / name)
    for m, wanted in zip(found, CASES[name]["turns"], strict=True):
        turn = {"speaker": m.speaker, "text": m.content, "at": f"{m.said_at:%FT%R}"}
        assert wanted.items() <= turn.items()


def test_messenger_is_repaired_and_put_in_order(read):
    found = [(m.name, m.content) for m in read(FOLDER / "messenger.json")]
    assert found == [("Ben", "Where are you?"), ("Zoë", "I’m living in Málaga.")]


def test_a_journals_headings_do_not_speak(read):
    with pytest.raises(InputError, match=r"labels \(Evening, Morning\) look like headings"):
        read(FOLDER / "journal_headings.md")
