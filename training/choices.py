"""Fitting the weights by which one of several options is chosen."""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from graphmem import resources

DATA = Path(resources.__file__).with_name("data")
RAREST = 3  # a feature gets a weight only if this many stories show it


class Choice(NamedTuple):
    story: str
    options: list[dict[str, float]]  # the features of each
    right: list[float]  # how far each is right


def fitted(choices, decay, prior, bounds=lambda name: (-np.inf, np.inf)):
    """Weights that make the right options, taken together, as likely as can be."""
    shown = {(name, c.story) for c in choices for features in c.options for name in features}
    stories = Counter(name for name, _ in shown)
    names = sorted({name for name, count in stories.items() if count >= RAREST} | prior.keys())
    column = {name: index for index, name in enumerate(names)}
    options = [features for choice in choices for features in choice.options]
    cells = [(r, column[k], v) for r, f in enumerate(options) for k, v in f.items() if k in column]
    rows, columns, values = zip(*cells, strict=True)
    table = csr_array((values, (rows, columns)), shape=(len(options), len(names)))
    owner = np.repeat(np.arange(len(choices)), [len(choice.options) for choice in choices])
    right = np.concatenate([choice.right for choice in choices])
    start = np.array([prior.get(name, 0.0) for name in names])
    # A feature that joins several conditions is seen less, and so is held nearer to nothing.
    decays = decay * np.array([1 + name.count(":") * (name not in prior) for name in names])

    def loss(weights):
        odds = np.exp((table @ weights).clip(-40, 40))
        every, good = np.bincount(owner, odds), np.bincount(owner, odds * right)
        error, moved = odds / every[owner] - odds * right / good[owner], weights - start
        return np.log(every / good).sum() + decays @ moved**2 / 2, error @ table + decays * moved

    limits = {"bounds": [*map(bounds, names)], "options": {"maxiter": 200}}
    weights = minimize(loss, start, jac=True, **limits).x
    return {n: round(float(w), 2) for n, w in zip(names, weights, strict=True) if abs(w) > 0.02}


def chances(options, weights):
    odds = np.exp([sum(weights.get(k, 0) * v for k, v in each.items()) for each in options])
    return odds / odds.sum()


def save(name, weights):
    (DATA / f"{name}.json").write_text(json.dumps(weights, indent=0) + "\n")
    resources.weights.cache_clear()
