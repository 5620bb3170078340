"""Many ways of asking one thing get one answer."""

import re
from datetime import date
from pathlib import Path

import pytest

from graphmem import Memory

LINES = Path(__file__).with_name("questions.txt").read_text(encoding="utf-8").splitlines()


def cases():
    for line in LINES:
        if line.startswith("## "):
            expected = line[3:]
        elif line and line[0] not in "#>":
            yield pytest.param(line, expected, id=line)


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("questions") / "memory.db") as memory:
        for line in LINES:
            if line.startswith("> "):
                memory.add(line[13:], at=f"{line[2:12]}T12:00:00Z")
        yield memory


@pytest.mark.parametrize(("question", "expected"), list(cases()))
def test_question(told, question, expected):
    answer = told.ask(question, now="2025-03-01T12:00:00Z")
    assert answer.known == (expected != "unknown"), answer.text
    if expected in ("yes", "no"):
        assert answer.yes is (expected == "yes"), answer.text
    elif re.fullmatch(r"\d{4}-\d\d-\d\d", expected):
        assert answer.when == (date.fromisoformat(expected),) * 2, answer.text
    elif expected.endswith(" days"):
        assert answer.days == int(expected.split()[0]), answer.text
    elif expected.endswith(" times"):
        assert answer.count == int(expected.split()[0]), answer.text
    elif expected != "unknown":
        in_any_order = sorted if expected.islower() else list
        assert in_any_order(answer.values) == expected.split(", "), answer.text
