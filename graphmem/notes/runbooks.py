"""Traces of a workflow, the runbook of their stable steps, and its replay."""

import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue, ValidationError

from graphmem.errors import InputError
from graphmem.model.message import EVERY
from graphmem.model.notes import Runbook, StableStep, Step, Trace, about, note_id
from graphmem.notes.tenant import Tenant, checked

LEAST_RUNS = 3
LATEST_RUNS = 10  # older ones drop out, so that a runbook follows a workflow that changes
STABLE_SHARE = 0.8
_ABSENT: Any = object()


@dataclass
class Replay:
    """How far a replay came. Where it stopped, `remaining` begins with the step that deviated."""

    results: list[Any] = field(default_factory=list)  # of every step that returned
    remaining: list[StableStep] = field(default_factory=list)
    deviation: str | None = None
    error: Exception | None = None

    @property
    def completed(self) -> bool:
        return self.deviation is None


class Runbooks(Tenant):
    def record(
        self,
        workflow: str,
        steps: Iterable[str | Mapping[str, Any] | Step],
        *,
        succeeded: bool = True,
    ) -> None:
        """Keep one run. A step is a name, or `{"name": ..., "arguments": {...}, "result": ...}`."""
        if isinstance(steps, str):
            raise InputError("steps must be a list of steps, not one text")
        trace = Trace(
            id=uuid.uuid4().hex,
            workflow=checked("workflow", workflow),
            steps=tuple(_step(number, step) for number, step in enumerate(steps, start=1)),
            succeeded=succeeded,
            at=self.now(),
        )
        self.put(trace)

    def get(self, workflow: str) -> Runbook | None:
        """None until reflection has seen enough successful runs that agree."""
        return self.fetch(Runbook, note_id("runbook", workflow))

    def all(self) -> list[Runbook]:
        return self.reader.find(Runbook, [EVERY])

    def replay(
        self,
        workflow: str,
        functions: Mapping[str, Callable[..., Any]],
        *,
        inputs: Mapping[str, Any] | None = None,
    ) -> Replay:
        """Call each step's function in turn, and stop at the first thing that the runs never saw.

        `inputs` gives the arguments that varied between runs, by name or as "step.name".
        """
        runbook = self.get(workflow)
        if runbook is None:
            known = ", ".join(one.workflow for one in self.all()) or "none"
            raise InputError(
                f"there is no runbook for {workflow!r} (known: {known}); record {LEAST_RUNS} "
                "successful runs and reflect"
            )
        replay = Replay()
        for index, step in enumerate(runbook.steps):
            if deviation := _run(step, functions, inputs or {}, replay):
                replay.deviation = f"step {index + 1}, {step.name}: {deviation}"
                replay.remaining = list(runbook.steps[index:])
                break
        return replay


def refresh_runbooks(tenant: Tenant) -> list[Runbook]:
    """Bring every runbook up to date with the traces, and return those that changed."""
    reader = tenant.reader
    old = {runbook.id: runbook for runbook in reader.scan(Runbook)}
    new = {}
    for workflow in sorted({trace.workflow for trace in reader.scan(Trace)}):
        runs = [t.steps for t in reader.find(Trace, [about(workflow)]) if t.succeeded]
        if steps := stable_steps(runs[-LATEST_RUNS:]):
            runbook_id = note_id("runbook", workflow)
            new[runbook_id] = Runbook(id=runbook_id, workflow=workflow, steps=steps, runs=len(runs))
    changed = [runbook for runbook in new.values() if runbook != old.get(runbook.id)]
    if changed:
        tenant.put(*changed)
    if stale := old.keys() - new.keys():
        tenant.transact(lambda writing: writing.delete(Runbook, stale))
    return changed


def stable_steps(runs: Sequence[Sequence[Step]]) -> tuple[StableStep, ...]:
    """The steps that nearly every run took in the same order, or none where the runs disagree."""
    if len(runs) < LEAST_RUNS:
        return ()
    names = [[step.name for step in run] for run in runs]
    typical = max(names, key=lambda one: sum(len(_align(one, other)) for other in names))
    alignments = [_align(typical, other) for other in names]
    support = Counter(index for alignment in alignments for index in alignment)
    stable = [i for i in range(len(typical)) if support[i] >= STABLE_SHARE * len(runs)]
    # A few steps in common between runs that are mostly different are not the workflow.
    if 2 * len(stable) < len(typical):
        return ()
    rows = [
        [run[alignment[index]] for index in stable]
        for run, alignment in zip(runs, alignments, strict=True)
        if all(index in alignment for index in stable)
    ]
    if len(rows) < LEAST_RUNS:
        return ()
    return tuple(_generalise(rows, column) for column in range(len(stable)))


def _align(one: Sequence[str], other: Sequence[str]) -> dict[int, int]:
    """A longest common subsequence, as positions in `one` to positions in `other`.

    Of a step that was retried, the last try is taken, since that is the one that worked.
    """
    longest = [[0] * (len(other) + 1) for _ in range(len(one) + 1)]
    for i, mine in enumerate(one):
        for j, theirs in enumerate(other):
            skipping = max(longest[i][j + 1], longest[i + 1][j])
            longest[i + 1][j + 1] = longest[i][j] + 1 if mine == theirs else skipping
    pairs, i, j = {}, len(one), len(other)
    while i and j:
        if one[i - 1] == other[j - 1]:
            i, j = i - 1, j - 1
            pairs[i] = j
        elif longest[i - 1][j] >= longest[i][j - 1]:
            i -= 1
        else:
            j -= 1
    return pairs


def _generalise(rows: Sequence[Sequence[Step]], column: int) -> StableStep:
    steps = [row[column] for row in rows]
    constants, inputs, carried = {}, [], {}
    for name in dict.fromkeys(name for step in steps for name in step.arguments):
        values = [step.arguments.get(name, _ABSENT) for step in steps]
        if any(value is _ABSENT for value in values):
            continue
        if all(value == values[0] for value in values):
            constants[name] = values[0]
        elif source := _source(values, rows, column):
            carried[name] = source
        else:
            inputs.append(name)
    results = [step.result for step in steps]
    expected = {
        part: value
        for part, value in _parts(results[0]).items()
        if all(_parts(result).get(part, _ABSENT) == value for result in results)
    }
    return StableStep(
        name=steps[0].name,
        constants=constants,
        inputs=tuple(inputs),
        carried=carried,
        expected=expected,
    )


def _source(
    values: Sequence[JsonValue], rows: Sequence[Sequence[Step]], column: int
) -> tuple[int, str | None] | None:
    for earlier in reversed(range(column)):
        results = [row[earlier].result for row in rows]
        if results == list(values):
            return earlier, None
        for part in _parts(results[0]):
            if [_parts(result).get(part, _ABSENT) for result in results] == list(values):
                return earlier, part
    return None


def _parts(result: Any) -> Mapping[str, Any]:
    if isinstance(result, Mapping):
        return result
    return {} if result is None else {"": list(result) if isinstance(result, tuple) else result}


def _run(
    step: StableStep,
    functions: Mapping[str, Callable[..., Any]],
    inputs: Mapping[str, Any],
    replay: Replay,
) -> str | None:
    """Take one step, and say how it deviated if it did."""
    if step.name not in functions:
        return "no function was given for it"
    arguments: dict[str, Any] = dict(step.constants)
    for name, (earlier, part) in step.carried.items():
        result = replay.results[earlier]
        arguments[name] = result if part is None else _parts(result).get(part, _ABSENT)
    for name in (*arguments, *step.inputs):
        given = inputs.get(f"{step.name}.{name}", inputs.get(name, _ABSENT))
        arguments[name] = arguments.get(name, _ABSENT) if given is _ABSENT else given
        if arguments[name] is _ABSENT:
            return f"nothing gives its argument {name!r}"
    try:
        result = functions[step.name](**arguments)
    except Exception as error:  # the caller's own code: hand it back to them
        replay.error = error
        return f"it raised {type(error).__name__}: {error}"
    replay.results.append(result)
    for part, expected in step.expected.items():
        if _parts(result).get(part, _ABSENT) != expected:
            return f"it returned {result!r}, where {part or 'the result'} was always {expected!r}"
    return None


def _step(number: int, step: str | Mapping[str, Any] | Step) -> Step:
    if isinstance(step, Mapping) and (unknown := step.keys() - Step.model_fields.keys()):
        raise InputError(f"step {number} has {min(unknown)!r}; use name, arguments and result")
    try:
        return Step(name=step) if isinstance(step, str) else Step.model_validate(step)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"][:2]))
        raise InputError(f"step {number}, {place}: {problem['msg']}") from None
