"""A possible answer, and the chance that it is right."""

import math
from dataclasses import dataclass
from typing import Literal

from graphmem.model.time import Period
from graphmem.query.reading.excerpts import Excerpt, Line
from graphmem.resources import data


@dataclass(frozen=True)
class Candidate:
    excerpt: Excerpt
    line: Line  # the sentence that gives it
    value: str
    signals: dict[str, float]
    period: Period | None = None
    items: tuple[str, ...] = ()  # the value's parts, where it is a list
    # Questions about the owner pass stricter checks first, so the model's word counts for more.
    is_owners: bool = False

    @property
    def table(self) -> Literal["value", "when"]:
        return "value" if self.period is None else "when"

    @property
    def chance(self) -> float:
        """A logistic model over the signals, with the weights of data/reading.toml."""
        weights = data("reading")["weights"][self.table]
        score = sum(weights.get(name, 0) * value for name, value in self.signals.items())
        return 1 / (1 + math.exp(-score - weights["bias"]))

    @property
    def confidence(self) -> float:
        """The fit counts unanswerable questions extra, so its chances are too low as they stand."""
        gain = data("reading")["gains"]["owners" if self.is_owners else self.table]
        return float(gain * self.chance / (gain * self.chance + 1 - self.chance))

    @property
    def is_likely(self) -> bool:
        thresholds = data("reading")["thresholds"]
        is_plain = self.is_owners and self.signals.get("margin", 0) >= thresholds["margin"]
        return bool(self.chance >= thresholds[self.table] * (0.5 if is_plain else 1))
