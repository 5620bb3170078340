"""Many ways of telling one thing give one graph."""

from datetime import date
from pathlib import Path

import pytest

from graphmem import Memory


def cases():
    for line in Path(__file__).with_name("statements.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            heading = [part.strip() for part in line[3:].split("|")]
        elif line and not line.startswith("#"):
            yield pytest.param(line, *heading, *[""] * (4 - len(heading)), id=line)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("statements") / "memory.db") as memory:
        yield memory


@pytest.mark.parametrize(("said", "before", "history", "values", "day"), list(cases()))
def test_statement(shared, said, before, history, values, day):
    user_id = f"{before} {said}"
    if before:
        shared.add(before, at="2023-06-12T12:00:00Z", user_id=user_id)
    shared.add(said, at="2024-06-12T12:00:00Z", user_id=user_id)
    intervals = shared.history(*history.split(), user_id=user_id).intervals
    held = [fact for fact in intervals if fact.valid_to is None]
    assert ", ".join(fact.object for fact in held) == values
    if day:
        changed = held[-1].began if held else intervals[-1].ended
        assert changed and changed.first == changed.last == date.fromisoformat(day)
