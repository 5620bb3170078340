"""Many ways of telling one thing give one graph."""

from pathlib import Path

import pytest

from graphmem import Memory


def cases(path):
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            heading = [part.strip() for part in line[3:].split("|")]
        elif line and not line.startswith("#"):
            yield pytest.param(line, *heading, *[""] * (4 - len(heading)), id=line)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("statements") / "memory.db") as memory:
        yield memory


def outcome(memory, said, before, history, *, dated):
    """The values that hold afterwards, and where it is asked for the one day of the change."""
    user_id = f"{before} {said}"
    if before:
        memory.add(before, at="2023-06-12T12:00:00Z", user_id=user_id)
    memory.add(said, at="2024-06-12T12:00:00Z", user_id=user_id)
    intervals = memory.history(*history.split(), user_id=user_id).intervals
    held = [fact for fact in intervals if fact.valid_to is None]
    changed = held[-1].began if held else intervals and intervals[-1].ended
    day = str(changed.first) if dated and changed and changed.days == 1 else ""
    return ", ".join(fact.object for fact in held), day


CASES = list(cases(Path(__file__).with_name("statements.txt")))


@pytest.mark.parametrize(("said", "before", "history", "values", "day"), CASES)
def test_statement(shared, said, before, history, values, day):
    assert outcome(shared, said, before, history, dated=bool(day)) == (values, day)
