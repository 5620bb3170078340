"""Whole stories, model-written and model-labelled, and the answers that they must give."""

import json
from pathlib import Path

import pytest

from graphmem import Memory

ROOT = Path(__file__).parents[2]
STORIES = [
    json.loads(line)
    for name in ("scenarios.jsonl", "rewordings.jsonl")
    for line in (ROOT / "tests" / "data" / name).read_text(encoding="utf-8").splitlines()
]


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("stories") / "memory.db") as memory:
        yield memory


@pytest.fixture(scope="module")
def meets():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "benchmarks")
        import metrics

        return metrics.meets


@pytest.mark.parametrize("story", STORIES, ids=lambda story: story["id"])
def test_story(shared, meets, story):
    shared.add(story["messages"], user_id=story["id"])
    for question in story["questions"]:
        answer = shared.ask(question["q"], user_id=story["id"], now=story["now"])
        assert meets(answer, question["expect"]), (question, answer.text)
