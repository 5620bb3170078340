"""One tenant's writes, gathered in memory and sent in batches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from graphmem.model.message import Passage
from graphmem.model.record import Record
from graphmem.store.encoding import to_body
from graphmem.store.interface import R, Vector
from graphmem.store.neo4j import search
from graphmem.store.neo4j.connection import Run, statement
from graphmem.store.neo4j.graph import BATCH, GraphChanges, batches
from graphmem.store.neo4j.keys import Keys, digest
from graphmem.store.neo4j.records import StoredRecords, place
from graphmem.store.neo4j.tenant import TenantState

# A tenant with no more records than this is read through, and has no nodes for tags and terms.
SMALL_UP_TO = 2000


class Stored(NamedTuple):
    """What the database holds for a record, besides its JSON."""

    key: str
    tags: list[str]
    shows: list[str]
    terms: str | None
    has_vector: bool
    digest: str
    text_digest: str | None
    written: int


class Neo4jTransaction:
    """Making one takes the tenant's lock."""

    def __init__(self, run: Run, keys: Keys) -> None:
        self._run = run
        self._keys = keys
        self._stored = StoredRecords(run, keys)
        (row,) = run(statement("lock_tenant"), key=keys.tenant)
        self.state = TenantState.parse(row["state"])
        self._is_small: bool = row["small"]
        self._sequence = self.state.sequence + 1
        self._graph = GraphChanges()
        self._unsent: dict[str, Record | None] = {}  # by key; None is a deletion
        self._deleted: set[str] = set()  # since the last batch was sent
        self._unsent_vectors: dict[str, Vector] = {}
        self._term_changes: Counter[str] = Counter()
        self._written = False

    def get(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        keys = {record_id: self._keys.record(kind.table, record_id) for record_id in ids}
        found = self._stored.get(kind, [i for i, key in keys.items() if key not in self._unsent])
        for record_id, key in keys.items():
            if isinstance(record := self._unsent.get(key), kind):
                found[record_id] = record
        return {record_id: found[record_id] for record_id in keys if record_id in found}

    def find(self, kind: type[R], tags: Iterable[str]) -> list[R]:
        wanted = set(tags)
        found = self._unchanged(self._stored.find(kind, wanted))
        found += [r for r in self._unsent_of(kind) if not wanted.isdisjoint(r.tags())]
        return sorted(found, key=place)

    def range(
        self,
        kind: type[R],
        tag: str,
        *,
        start: str | None = None,
        stop: str | None = None,
        limit: int | None = None,
        reverse: bool = False,
    ) -> list[R]:
        self._send_changes_to(kind)
        return self._stored.range(kind, tag, start=start, stop=stop, limit=limit, reverse=reverse)

    def scan(self, kind: type[R]) -> Iterator[R]:
        self._send_changes_to(kind)
        return self._stored.scan(kind)

    def count(self, kind: type[Record]) -> int:
        self._send_changes_to(kind)
        return self.state.counts.get(kind.table, 0)

    def put(self, records: Iterable[Record]) -> None:
        for record in records:
            key = self._keys.record(record.table, record.id)
            if key in self._unsent_vectors:
                self._send()  # the vector belongs to the passage as it was
            self._change(key, record)

    def put_vectors(self, vectors: Mapping[str, Vector]) -> None:
        for passage_id, vector in vectors.items():
            self._unsent_vectors[self._keys.record(Passage.table, passage_id)] = vector
        if len(self._unsent_vectors) >= BATCH:
            self._send()

    def delete(self, kind: type[Record], ids: Iterable[str]) -> None:
        for record_id in ids:
            key = self._keys.record(kind.table, record_id)
            self._unsent_vectors.pop(key, None)
            self._deleted.add(key)
            self._change(key, None)

    def drop_some(self) -> bool:
        """Delete one batch of the tenant's records, and say whether that was the last."""
        rows = self._run(statement("some_stored"), prefix=self._keys.tenant, limit=BATCH)
        stored = {row["key"]: Stored(*row) for row in rows}
        self._write_records(dict.fromkeys(stored), stored)
        self._write_derived()
        finished = len(rows) < BATCH
        if finished:
            self.state = TenantState(generation=self.state.generation, sequence=self.state.sequence)
            self._set_small(True)
        self.state.dropping, self.state.stepping = not finished, ""
        self._save(user_id="" if finished else self._keys.stored_user_id, erase=True)
        return finished

    def finish(self, *, erase: bool) -> None:
        """Send all that is left. The driver then commits."""
        self._send()
        if self._written or (erase and self.state.counts):
            self._write_derived()
            self._save(user_id=self._keys.stored_user_id, erase=erase)

    def reserve(self, token: str) -> None:
        """Keep the tenant for the work in steps that has this token, or with "" release it."""
        self.state.stepping, self._written = token, True

    def _change(self, key: str, record: Record | None) -> None:
        self._unsent[key] = record
        if len(self._unsent) >= BATCH:
            self._send()

    def _unchanged(self, records: list[R]) -> list[R]:
        return [r for r in records if self._keys.record(r.table, r.id) not in self._unsent]

    def _unsent_of(self, kind: type[R]) -> list[R]:
        return [record for record in self._unsent.values() if isinstance(record, kind)]

    def _send_changes_to(self, kind: type[Record]) -> None:
        table = self._keys.table(kind.table)
        if any(key.startswith(table) for key in self._unsent):
            self._send()

    def _send(self) -> None:
        if self._unsent:
            rows = self._run(statement("stored"), keys=list(self._unsent))
            self._write_records(self._unsent, {row["key"]: Stored(*row) for row in rows})
            self._unsent, self._deleted = {}, set()
        if self._is_small and sum(self.state.counts.values()) > SMALL_UP_TO:
            user_id = self._keys.stored_user_id
            self._run(statement("index_tenant"), tenant=self._keys.tenant, user_id=user_id)
            self._set_small(False)
        for keys in batches(list(self._unsent_vectors)):
            self._write_vectors({key: self._unsent_vectors.pop(key) for key in keys})

    def _set_small(self, small: bool) -> None:
        self._run(statement("set_small"), key=self._keys.tenant, small=small)
        self._is_small = small

    def _write_records(
        self, changes: Mapping[str, Record | None], stored: Mapping[str, Stored]
    ) -> None:
        rows = {key: self._row(key, record) for key, record in changes.items() if record}
        same = {k for k, old in stored.items() if k in rows and rows[k]["digest"] == old.digest}
        same -= self._deleted  # one that was deleted and put back is written afresh
        rows = {key: row for key, row in rows.items() if key not in same}
        outgoing = [old for old in stored.values() if old.key not in same]
        if not rows and not outgoing:
            return
        stale_vectors = [old.key for old in outgoing if self._loses_vector(old, rows.get(old.key))]
        self.state.vectors -= len(stale_vectors)
        for old in outgoing:
            self._graph.hide(old.shows)
            self._count(old.key, old.terms, old.written, -1)
        for key, record in changes.items():
            if record and key in rows:
                rows[key]["shows"] = self._graph.show(record)
                self._count(key, rows[key].get("terms"), self._sequence, 1)
        old_tags = {tag for old in outgoing for tag in old.tags}
        new_tags = {tag: key for key, row in rows.items() for tag in row["tags"]}
        if self._is_small:
            old_tags, new_tags = set(), {}
        self._run(
            statement("write_records"),
            user_id=self._keys.stored_user_id,
            old_tags=sorted(old_tags - new_tags.keys()),
            new_tags=[[tag, key] for tag, key in new_tags.items() if tag not in old_tags],
            deleted=[old.key for old in outgoing if old.key not in rows],
            stale_vectors=[key for key in stale_vectors if key in rows],
            changed=[row for key, row in rows.items() if key in stored],
            added=[row for key, row in rows.items() if key not in stored],
        )
        self._written = True

    def _row(self, key: str, record: Record) -> dict[str, Any]:
        body, tags = to_body(record), self._keys.tags(record)
        row = {"key": key, "json": body, "tags": tags, "written": self._sequence}
        row["digest"] = digest(body + "".join(tags), 12)
        if isinstance(record, Passage):
            row["terms"] = " ".join(map(self._keys.term, record.terms))
            row["text_digest"] = digest(record.text, 12)
        return row

    def _loses_vector(self, old: Stored, row: Mapping[str, Any] | None) -> bool:
        """A vector stands for its passage's words, and goes when they do."""
        return old.has_vector and (
            row is None or old.key in self._deleted or row["text_digest"] != old.text_digest
        )

    def _count(self, key: str, terms: str | None, written: int, sign: int) -> None:
        table = self._keys.split(key)[0]
        self.state.counts[table] = self.state.counts.get(table, 0) + sign
        self.state.written[table] = self.state.written.get(table, 0) + sign * written
        keys = terms.split() if terms else []
        self.state.total_terms += sign * len(keys)
        if not self._is_small:
            self._term_changes.update(dict.fromkeys(keys, sign))

    def _write_vectors(self, vectors: Mapping[str, Vector]) -> None:
        rows = [
            {"key": key, "vector": vector.tolist(), "packed": np.asarray(vector, "<f4").tobytes()}
            for key, vector in vectors.items()
        ]
        text = statement("put_vectors")
        (row,) = self._run(text, rows=rows, indexed=self.state.indexed, written=self._sequence)
        self.state.written[Passage.table] = self.state.written.get(Passage.table, 0) + row["later"]
        self.state.vectors += row["added"]
        self._written |= row["found"] > 0
        if not self.state.indexed and self.state.vectors > search.EXACT_UP_TO:
            self._run(statement("index_vectors"), prefix=self._keys.table(Passage.table))
            self.state.indexed = True

    def _write_derived(self) -> None:
        changes = [[key, change] for key, change in self._term_changes.items() if change]
        for batch in batches(changes):
            self._run(statement("count_terms"), user_id=self._keys.stored_user_id, changes=batch)
        self._graph.write(self._run, self._keys.stored_user_id)

    def _save(self, *, user_id: str, erase: bool) -> None:
        self.state.sequence = self._sequence
        self.state.generation += erase
        state = self.state.model_dump_json()
        self._run(statement("save_tenant"), key=self._keys.tenant, state=state, user_id=user_id)
