"""Keyword scores from a tenant's own figures."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

_K1, _B = 1.2, 0.75


def rarity(holders: int, passages: int) -> float:
    """As Lucene has it. A commit between two reads can leave `passages` the smaller."""
    return math.log(1 + (max(passages - holders, 0) + 0.5) / (holders + 0.5))


def weights(
    repeats: NDArray[Any], lengths: NDArray[Any], passages: int, total_terms: int
) -> NDArray[Any]:
    """Of one term in each passage that holds it."""
    norm = 1 - _B + _B * (lengths * (passages / total_terms))
    weight = rarity(len(repeats), passages) * repeats * (_K1 + 1)
    return np.asarray(weight / (repeats + _K1 * norm))
