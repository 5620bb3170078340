"""Logistic regression, by Newton's method."""

import numpy as np

STEPS = 7


def logistic(
    table: np.ndarray, right: np.ndarray, penalty: np.ndarray, signs: np.ndarray
) -> np.ndarray:
    """A weight for each column, under a quadratic penalty.

    A weight whose entry in `signs` is 1 or -1 is held at zero rather than take the other sign.
    """
    weights = np.zeros(table.shape[1])
    for _ in range(STEPS):
        chance = 1 / (1 + np.exp(-table @ weights))
        slope = table.T @ (chance - right) + penalty @ weights
        curve = table.T * (chance * (1 - chance)) @ table + penalty
        free = (weights != 0) | (slope * signs <= 0)
        while True:
            moved = np.zeros_like(weights)
            pull = (curve @ weights - slope)[free]
            moved[free] = np.linalg.solve(curve[np.ix_(free, free)], pull)
            if (moved * signs >= 0).all():
                break
            free &= moved * signs >= 0
        weights = moved
    return weights
