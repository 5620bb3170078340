"""BM25 from a tenant's own statistics, so that every store ranks alike."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from graphmem.language.markers import in_bulk
from graphmem.store.interface import Reader

Column = NDArray[np.float64]  # one value for each candidate
SATURATION = 0.9  # BM25's k1
LENGTH_PENALTY = 0.4  # BM25's b


class Keywords:
    """The terms of one question, each weighted by how rare it is."""

    def __init__(self, weights: Mapping[str, float], reader: Reader) -> None:
        self.terms = list(weights)
        bulk = in_bulk(self.terms)
        statistics = reader.term_statistics([*self.terms, *bulk])
        self.mean_length = max(1.0, statistics.total_terms / max(1, statistics.passages))
        self._columns = {term: i for form in (self.terms, bulk) for i, term in enumerate(form)}
        self.frequencies = statistics.frequencies
        self.passages = statistics.passages
        held = [
            (self.frequencies.get(term, 0), self.frequencies.get(twin, 0))
            for term, twin in zip(self.terms, bulk, strict=True)
        ]
        # A term that nothing holds says nothing about how well a passage covers the question.
        self.weights = np.array(
            [
                weights[term] * self._rarity(talk + in_prose) if talk + in_prose else 0.0
                for term, (talk, in_prose) in zip(self.terms, held, strict=True)
            ]
        )

    def counts(self, texts: Sequence[Sequence[str]]) -> Column:
        """A row for each text's terms: how often it holds each term of the question."""
        table = np.zeros((len(texts), len(self.terms)))
        for row, held in enumerate(texts):
            for term in self._columns.keys() & held:
                table[row, self._columns[term]] = held.count(term)
        return table

    def bm25(self, counts: Column, lengths: Column) -> Column:
        norm = 1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths / self.mean_length
        saturated = counts * (SATURATION + 1) / (counts + SATURATION * norm[:, None])
        return np.asarray(saturated @ self.weights)

    def coverage(self, counts: Column) -> Column:
        """The share of the question's weight that each row holds."""
        return np.asarray((counts > 0) @ self.weights / (self.weights.sum() or 1.0))

    def _rarity(self, holders: float) -> float:
        return math.log(1 + (max(0, self.passages - holders) + 0.5) / (holders + 0.5))
