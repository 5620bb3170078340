"""Signals from what a text shows of itself: a date, a number, a name, news."""

from collections.abc import Sequence

import numpy as np

from graphmem.language.traits import Trait
from graphmem.query.search.keyword import Column
from graphmem.query.search.query import Query

# A trait counts for more when the question asks for its kind of thing.
_WANTED_BY = {
    "date": "asks_when",
    "number": "asks_amount",
    "name": "asks_name",
    "instruction": "request",
    "preference": "request",
}


def trait_signals(bits: Sequence[int], lengths: Sequence[int], query: Query) -> dict[str, Column]:
    """They serve for passages and for sentences alike."""
    held = np.array(bits, dtype=np.int64)
    signals = {
        name.lower(): ((held & trait.value) > 0).astype(np.float64)
        for name, trait in Trait.__members__.items()
        if trait is not Trait.DENIAL  # it tells nothing of relevance
    }
    for name, intent in _WANTED_BY.items():
        signals[f"{name}_wanted"] = signals[name] * (intent in query.intents)
    signals["length"] = np.log(np.array(lengths) + 10.0) - 5
    return signals
