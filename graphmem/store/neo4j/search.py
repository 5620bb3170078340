"""Keyword and vector search in indexes that tenants share, with each getting its own best."""

from collections.abc import Iterable

import numpy as np

from graphmem.model.message import Passage
from graphmem.store.bm25 import rarity
from graphmem.store.interface import Hit, TermStatistics, Vector
from graphmem.store.neo4j.connection import Connection, Run, statement
from graphmem.store.neo4j.keys import Keys
from graphmem.store.neo4j.tenant import TenantState

# A tenant with no more vectors than this is searched exactly, and stays out of the vector index.
EXACT_UP_TO = 2000
SEARCH_CLAUSE_FROM = (2026, 4)
_MOST_TERMS = 1000  # Lucene refuses a query of more than 1,024
_LEAST_CANDIDATES = 200  # the index's search is only as wide as the number it is asked for
_MOST_HITS = 2**31 - 1


class Search:
    _run: Run
    _keys: Keys
    _connection: Connection

    def term_statistics(self, terms: Iterable[str]) -> TermStatistics:
        return self._statistics(terms)[0]

    def match(self, terms: Iterable[str], limit: int) -> list[Hit]:
        statistics, everyones = self._statistics(terms)
        held = sorted((count, term) for term, count in statistics.frequencies.items() if count)
        if not held or limit <= 0:
            return []
        # Lucene weighs a term against every tenant's passages, among which all of a small tenant's
        # terms look rare. The boost swaps that weight for the tenant's own.
        query = " ".join(
            f"{self._keys.term(term)}^{rarity(n, statistics.passages) / rarity(n, everyones):.8f}"
            for n, term in held[:_MOST_TERMS]
        )
        (row,) = self._run(statement("match"), query=query, limit=min(limit, _MOST_HITS))
        return self._hits(row["hits"])

    def nearest(self, vector: Vector, limit: int) -> list[Hit]:
        (row,) = self._run(statement("vector_counts"), tenant=self._keys.tenant)
        state = TenantState.parse(row["state"])
        if not state.vectors or limit <= 0:
            return []
        if state.indexed:
            # The index knows no tenants, so ask for more until enough of its answer is ours.
            candidates = max(2 * limit * row["indexed"] // state.vectors, _LEAST_CANDIDATES)
            is_new = self._connection.release >= SEARCH_CLAUSE_FROM
            name = "nearest_search" if is_new else "nearest_indexed"
            while candidates < state.vectors:
                hits = self._nearest(name, vector, limit, candidates)
                if len(hits) == limit:
                    return hits
                candidates *= 4
        return self._nearest("nearest_exact", vector, limit)

    def vectors(self, passage_ids: Iterable[str]) -> dict[str, Vector]:
        keys = [self._keys.record(Passage.table, passage_id) for passage_id in set(passage_ids)]
        (row,) = self._run(statement("vectors"), keys=keys)
        return {
            self._keys.split(key)[1]: np.frombuffer(packed, "<f4").astype(np.float32)
            for key, packed in row["vectors"]
            if packed is not None
        }

    def _nearest(self, name: str, vector: Vector, limit: int, candidates: int = 0) -> list[Hit]:
        (row,) = self._run(
            statement(name),
            prefix=self._keys.table(Passage.table),
            vector=vector.tolist(),
            limit=limit,
            candidates=candidates,
        )
        return self._hits((key, 2 * score - 1) for key, score in row["hits"])  # from 0..1

    def _statistics(self, terms: Iterable[str]) -> tuple[TermStatistics, int]:
        """The tenant's figures, and the number of passages in the whole index."""
        keys = {term: self._keys.term(term) for term in terms}
        text, table = statement("term_frequencies"), self._keys.table(Passage.table)
        (row,) = self._run(text, tenant=self._keys.tenant, table=table, keys=list(keys.values()))
        state, counts = TenantState.parse(row["state"]), dict(row["frequencies"])
        frequencies = {term: counts.get(key) or 0 for term, key in keys.items()}
        passages = state.counts.get(Passage.table, 0)
        return TermStatistics(passages, state.total_terms, frequencies), row["everyones_passages"]

    def _hits(self, scored: Iterable[tuple[str | None, float]]) -> list[Hit]:
        hits = [Hit(self._keys.split(key)[1], score) for key, score in scored if key]
        return sorted(hits, key=lambda hit: (-hit.score, hit.passage_id))
