"""A tenant's vectors as one matrix in memory, kept current by sequence number."""

import sqlite3

import numpy as np

from graphmem.store.embedded.tables import Tenant, from_blob
from graphmem.store.interface import Hit, Vector

STORED_TYPE = np.dtype("<f4")
_BYTES_PER_ID = 200


class VectorMatrix:
    """Holds the vectors of one width; those of another embedder cannot be compared with them."""

    def __init__(self) -> None:
        self.close()

    @property
    def size(self) -> int:
        return self._matrix.nbytes + _BYTES_PER_ID * len(self._ids)

    def close(self) -> None:
        self._matrix: Vector = np.empty((0, 0), np.float32)
        self._ids: list[bytes] = []
        self._rows: dict[bytes, int] = {}
        self._sequence = 0

    def catch_up(self, connection: sqlite3.Connection, tenant: Tenant, width: int) -> None:
        if width != self._matrix.shape[1]:
            self.close()
            self._matrix = np.empty((0, width), np.float32)
        if tenant.version.sequence == self._sequence:
            return
        changed = "FROM vectors WHERE tenant = ? AND sequence > ?"
        since = (tenant.key, self._sequence)
        self._reserve(connection.execute(f"SELECT count(*) {changed}", since).fetchone()[0])
        for passage_id, blob in connection.execute(f"SELECT id, vector {changed}", since):
            if blob is None or len(blob) != width * STORED_TYPE.itemsize:
                self._remove(passage_id)
                continue
            row = self._rows.setdefault(passage_id, len(self._ids))
            if row == len(self._ids):
                self._ids.append(passage_id)
            self._matrix[row] = np.frombuffer(blob, STORED_TYPE)
        self._sequence = tenant.version.sequence

    def nearest(self, vector: Vector, limit: int) -> list[Hit]:
        scores = self._matrix[: len(self._ids)] @ np.asarray(vector, np.float32)
        cutoff = np.partition(scores, -limit)[-limit] if limit < len(scores) else -np.inf
        rows = np.flatnonzero(scores >= cutoff)
        best = sorted(zip((-scores[rows]).tolist(), (self._ids[row] for row in rows), strict=True))
        return [Hit(from_blob(passage_id), -score) for score, passage_id in best[:limit]]

    def _reserve(self, more: int) -> None:
        used = len(self._ids)
        if used + more > len(self._matrix):
            # Spare rows spread the cost of copying over many additions.
            grown = np.empty(((used + more) * 5 // 4, self._matrix.shape[1]), np.float32)
            grown[:used] = self._matrix[:used]
            self._matrix = grown

    def _remove(self, passage_id: bytes) -> None:
        row = self._rows.pop(passage_id, None)
        if row is None:
            return
        last = self._ids.pop()
        if last != passage_id:
            self._matrix[row] = self._matrix[len(self._ids)]
            self._ids[row] = last
            self._rows[last] = row
