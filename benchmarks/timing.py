"""Timing for ratios: the sides take turns, so that a busy machine slows them alike."""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import zip_longest
from typing import Any

Call = Callable[[], object]


def seconds(call: Call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def in_turns(sides: Mapping[str, Sequence[Call]]) -> dict[str, list[float]]:
    """The milliseconds that each call took, by side."""
    taken: dict[str, list[float]] = {name: [] for name in sides}
    for calls in zip_longest(*sides.values()):
        for name, call in zip(sides, calls, strict=True):
            if call:
                taken[name].append(1000 * seconds(call))
    return taken


def in_all(sides: Mapping[str, Sequence[Call]]) -> dict[str, dict[str, float]]:
    """The seconds that each side took, by two clocks. The processor's adds up all threads."""
    spent = dict.fromkeys(sides, 0.0)

    def counted(name: str, call: Call) -> None:
        start = time.process_time()
        call()
        spent[name] += time.process_time() - start

    taken = in_turns({name: [partial(counted, name, c) for c in sides[name]] for name in sides})
    return {"wall clock": {name: sum(ms) / 1000 for name, ms in taken.items()}, "processor": spent}


def report_rates(name: str, amount: int, sides: Mapping[str, Sequence[Call]]) -> None:
    for clock, spent in in_all(sides).items():
        rates = {side: amount / taken for side, taken in spent.items()}
        report(f"{name} a second, {clock}", compared(rates, *sides))


def p50(values: Sequence[float]) -> float:
    return statistics.median(values)


def p95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def compared(figures: Mapping[str, float], side: str, base: str) -> dict[str, float]:
    rounded = {name: round(figure, 1) for name, figure in figures.items()}
    return rounded | {f"{side} / {base}": round(figures[side] / figures[base], 2)}


def peak_megabytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)


def report(name: str, figures: Any) -> None:
    print(f"{name}: {json.dumps(figures)}", flush=True)
