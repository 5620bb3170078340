"""Turning signals into the chance that each candidate is the one wanted."""

from collections.abc import Mapping

import numpy as np

from graphmem.query.search.keyword import Column
from graphmem.query.search.pool import Pool
from graphmem.resources import data


def setting_of(pool: Pool) -> Column:
    """Which of a signal's three weights count: among people, with an assistant, over time."""
    with_assistant = any(passage.role == "assistant" for passage in pool.passages)
    return np.array([not with_assistant, with_assistant, "survey" in pool.query.intents], float)


def weigh(table: str, signals: Mapping[str, Column], setting: Column) -> Column:
    """The weighted sum of the signals, by one table of recall_weights.toml."""
    weights = data("recall_weights")[table]
    applied = np.array([weights[name] for name in signals]) @ setting
    return np.asarray(applied @ np.array(list(signals.values())))


def chances(scores: Column) -> Column:
    """Softmax."""
    odds = np.exp(scores - scores.max())
    return np.asarray(odds / odds.sum())
