"""The keyword index: FTS5 holds the postings, and BM25 is worked out from a tenant's own figures.

FTS5's `bm25()` weighs a term against every tenant's passages, so one tenant's ranking would shift
with what the others store.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from graphmem.model.message import Passage
from graphmem.store import bm25
from graphmem.store.embedded.tables import Tenant, count_records, from_blob, to_blob
from graphmem.store.interface import Hit, TermStatistics

# An entry's rowid is its record's key followed by its length, so scoring reads postings alone.
LENGTH_BITS = 12
_LONGEST = (1 << LENGTH_BITS) - 1


def index(connection: sqlite3.Connection, tenant: int, record: int, terms: Sequence[str]) -> None:
    connection.execute(
        "INSERT INTO keywords (rowid, terms) VALUES (?, ?)", _entry(tenant, record, terms)
    )


def unindex(connection: sqlite3.Connection, tenant: int, record: int, terms: Sequence[str]) -> None:
    """The index keeps no copy of an entry, so it has to be told the same terms again."""
    connection.execute(
        "INSERT INTO keywords (keywords, rowid, terms) VALUES ('delete', ?, ?)",
        _entry(tenant, record, terms),
    )


def statistics(
    connection: sqlite3.Connection, tenant: Tenant, terms: Iterable[str]
) -> TermStatistics:
    holding = "SELECT coalesce(sum(doc), 0) FROM vocabulary WHERE term = ?"
    return TermStatistics(
        count_records(connection, tenant, Passage.table),
        tenant.terms,
        {t: connection.execute(holding, (_token(tenant.key, t),)).fetchone()[0] for t in terms},
    )


def match(
    connection: sqlite3.Connection, tenant: Tenant, terms: Iterable[str], limit: int
) -> list[Hit]:
    passages = count_records(connection, tenant, Passage.table)
    entries, weights = [], []
    for term in sorted(set(terms)):
        rowids, repeats = np.unique(_occurrences(connection, tenant, term), return_counts=True)
        if len(rowids):
            entries.append(rowids >> LENGTH_BITS)
            weights.append(bm25.weights(repeats, rowids & _LONGEST, passages, tenant.terms))
    if not entries or limit <= 0:
        return []
    records, places = np.unique(np.concatenate(entries), return_inverse=True)
    scores = np.bincount(places, np.concatenate(weights))
    # All that tie for the last place are kept, so that the id decides, not the order of arrival.
    kept = scores >= (np.partition(scores, -limit)[-limit] if limit < len(scores) else 0)
    best = dict(zip(records[kept].tolist(), scores[kept].tolist(), strict=True))
    ids = connection.execute(
        "SELECT r.key, r.id FROM json_each(?) j CROSS JOIN records r ON r.key = j.value",
        (json.dumps(list(best)),),
    )
    ranked = sorted((-best[key], passage_id) for key, passage_id in ids)
    return [Hit(from_blob(passage_id), -score) for score, passage_id in ranked[:limit]]


def _occurrences(connection: sqlite3.Connection, tenant: Tenant, term: str) -> NDArray[np.int64]:
    """The rowid of each use of a term. As one string, they cross into Python much faster."""
    (rowids,) = connection.execute(
        "SELECT group_concat(doc) FROM occurrences WHERE term = ?", (_token(tenant.key, term),)
    ).fetchone()
    return np.fromstring(rowids, np.int64, sep=",") if rowids else np.empty(0, np.int64)


def _entry(tenant: int, record: int, terms: Sequence[str]) -> tuple[int, str]:
    rowid = record << LENGTH_BITS | min(len(terms), _LONGEST)
    return rowid, " ".join(_token(tenant, term) for term in terms)


def _token(tenant: int, term: str) -> str:
    """A term as one FTS5 token of one tenant, so that a search reads no other tenant's entries."""
    if term.isalnum() and term == term.lower():
        return f"{tenant}x{term}"
    return f"{tenant}y{to_blob(term).hex()}"
