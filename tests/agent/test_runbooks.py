import pytest

from graphmem.agent import Runbooks
from graphmem.errors import InputError


def release(version, *extra):
    return [
        {"name": "test", "result": {"ok": True, "seconds": len(version) + int(version[-1])}},
        *extra,
        {"name": "build", "arguments": {"version": version}, "result": {"image": f"app:{version}"}},
        {"name": "deploy", "arguments": {"image": f"app:{version}", "to": "prod"}, "result": "up"},
    ]


@pytest.fixture
def runbooks(memory):
    runbooks = Runbooks(memory)
    runbooks.record("release", release("1.1"))
    runbooks.record("release", release("1.2", "read_logs"))
    runbooks.record("release", ["test", "panic"], succeeded=False)
    assert memory.reflect().runbooks == []
    runbooks.record("release", [{"name": "test", "result": {"ok": False}}, *release("1.3")])
    assert memory.reflect().runbooks == ["release"]
    return runbooks


@pytest.fixture
def functions():
    return {
        "test": lambda: {"ok": True, "seconds": 99},
        "build": lambda version: {"image": f"app:{version}"},
        "deploy": lambda image, to: "up" if (image, to) == ("app:2.0", "prod") else "wrong",
    }


def test_a_replay_carries_results_forward(runbooks, functions):
    assert [step.name for step in runbooks.get("release").steps] == ["test", "build", "deploy"]
    replay = runbooks.replay("release", functions, inputs={"version": "2.0"})
    assert replay.completed and replay.results[-1] == "up"


@pytest.mark.parametrize(
    ("changed", "inputs", "deviation", "remaining"),
    [
        ({"test": lambda: {"ok": False}}, {"version": "2.0"}, "ok was always True", 3),
        ({"build": lambda version: 1 / 0}, {"version": "2.0"}, "ZeroDivisionError", 2),
        ({}, {}, "argument 'version'", 2),
        ({"build": lambda version: {}}, {"version": "2.0"}, "argument 'image'", 1),
    ],
)
def test_control_comes_back_at_the_first_deviation(
    runbooks, functions, changed, inputs, deviation, remaining
):
    deployed = []
    functions |= {**changed, "deploy": lambda **arguments: deployed.append(arguments)}
    replay = runbooks.replay("release", functions, inputs=inputs)
    assert deviation in replay.deviation and len(replay.remaining) == remaining
    assert not replay.completed and not deployed


def test_runs_that_disagree_make_no_runbook(memory):
    runbooks = Runbooks(memory)
    for steps in ("abcd", "aefg", "ahij"):
        runbooks.record("chaos", list(steps))
    memory.reflect()
    with pytest.raises(InputError, match="no runbook"):
        runbooks.replay("chaos", {})
    with pytest.raises(InputError, match="step 2"):
        runbooks.record("chaos", ["a", {"name": "b", "result": object()}])
