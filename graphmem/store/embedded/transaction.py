"""Writing one tenant's records, with the tags, graph elements, terms and vectors they bring."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from graphmem.errors import StoreError
from graphmem.model.message import Passage
from graphmem.model.record import Property, Record
from graphmem.store.embedded import keywords
from graphmem.store.embedded.graph_schema import check_properties
from graphmem.store.embedded.packing import pack, unpack
from graphmem.store.embedded.records import StoredRecords
from graphmem.store.embedded.tables import Tenant, find_tenant, to_blob
from graphmem.store.embedded.tags import INITIALS, split, tag_keys
from graphmem.store.embedded.vectors import STORED_TYPE
from graphmem.store.encoding import from_body, to_body
from graphmem.store.interface import R, Vector

_to_json = json.JSONEncoder(separators=(",", ":")).encode
_CHUNK = 20_000  # records that are written by one statement
_REMEMBERED = 50_000


class _Row(NamedTuple):
    key: int
    sort: bytes
    tags: bytes
    body: str | bytes


class EmbeddedTransaction(StoredRecords):
    def __init__(self, connection: sqlite3.Connection, user_id: str) -> None:
        self._connection = connection
        self._execute = connection.execute
        self._tenant = find_tenant(connection, user_id)
        self._is_new = not self._tenant.key
        if self._is_new:
            self._execute(
                "INSERT INTO tenants VALUES (NULL, ?, ?, 0, 0)",
                (to_blob(user_id), self._tenant.version.generation),
            )
            self._tenant = find_tenant(connection, user_id)
        self._key = self._tenant.key
        self._sequence = self._tenant.version.sequence + 1
        self._changes_at_start = connection.total_changes
        self._added: Counter[str] = Counter()
        self._added_terms = 0
        self._finished = False
        self._written: dict[str | bytes, Record] = {}  # by body, since most are soon read back

    def put(self, records: Iterable[Record]) -> None:
        self._check_active()
        remaining = iter(records)
        while chunk := list(islice(remaining, _CHUNK)):
            by_kind: dict[type[Record], dict[str, Record]] = defaultdict(dict)
            for record in chunk:
                by_kind[type(record)][record.id] = record
            for kind, own in by_kind.items():
                self._put(kind, own)

    def put_vectors(self, vectors: Mapping[str, Vector]) -> None:
        self._check_active()
        self._connection.executemany(
            """INSERT INTO vectors SELECT tenant, id, ?, ? FROM records
               WHERE tenant = ? AND kind = ? AND id = ?
               ON CONFLICT (tenant, id)
               DO UPDATE SET sequence = excluded.sequence, vector = excluded.vector""",
            (
                (
                    self._sequence,
                    np.asarray(vector, STORED_TYPE).tobytes(),
                    self._key,
                    Passage.table,
                    to_blob(passage_id),
                )
                for passage_id, vector in vectors.items()
            ),
        )

    def delete(self, kind: type[Record], ids: Iterable[str]) -> None:
        self._check_active()
        remaining = iter(ids)
        while chunk := list(islice(remaining, _CHUNK)):
            for record_id, old in self._stored(kind, chunk).items():
                self._unlink(record_id, old)
                self._execute("DELETE FROM records WHERE key = ?", (old.key,))
                self._added[kind.table] -= 1
                if kind.table == Passage.table:
                    self._unindex(old)
                    self._delete_vector(record_id)

    def count(self, kind: type[Record]) -> int:
        return super().count(kind) + self._added[kind.table]

    def commit(self, *, erase: bool) -> None:
        """Make the work durable. Work that changed nothing leaves no trace."""
        self._check_active()
        changed = self._connection.total_changes > self._changes_at_start
        if not changed and (self._is_new or not erase):
            return
        self._connection.executemany(
            """INSERT INTO counts VALUES (?, ?, ?)
               ON CONFLICT (tenant, kind) DO UPDATE SET records = records + excluded.records""",
            [(self._key, kind, added) for kind, added in self._added.items()],
        )
        self._execute(
            "UPDATE tenants SET sequence = ?, terms = terms + ? WHERE key = ?",
            (self._sequence, self._added_terms, self._key),
        )
        if erase:
            self._execute("UPDATE erasures SET generation = generation + 1")
            for statement in (
                "UPDATE tenants SET generation = (SELECT generation FROM erasures) WHERE key = ?",
                "DELETE FROM elements WHERE tenant = ? AND properties IS NULL",
                "DELETE FROM vectors WHERE tenant = ? AND vector IS NULL",
            ):
                self._execute(statement, (self._key,))
        self._connection.commit()

    def drop(self) -> None:
        """Remove the whole tenant, and commit."""
        if self._is_new:
            return
        for row in self._execute(
            "SELECT key, sort, tags, body FROM records WHERE tenant = ? AND kind = ?",
            (self._key, Passage.table),
        ):
            self._unindex(_Row(*row))
        for table in ("records", "tagged", "elements", "vectors", "counts"):
            self._execute(f"DELETE FROM {table} WHERE tenant = ?", (self._key,))
        self._execute("DELETE FROM tenants WHERE key = ?", (self._key,))
        self._execute("UPDATE erasures SET generation = generation + 1")
        self._connection.commit()

    def close(self) -> None:
        self._finished = True

    def _check_active(self) -> None:
        # After some failures SQLite rolls back by itself; later writes would then commit singly.
        if self._finished or not self._connection.in_transaction:
            raise StoreError("The transaction has ended, and cannot be used any more.")

    def _open(self) -> AbstractContextManager[tuple[sqlite3.Connection, Tenant]]:
        self._check_active()
        return nullcontext((self._connection, self._tenant))

    def _decode(self, kind: type[R], body: str | bytes) -> R:
        record = self._written.get(body)
        return record if type(record) is kind else super()._decode(kind, body)

    def _stored(self, kind: type[Record], ids: Iterable[str]) -> dict[bytes, _Row]:
        select = (
            "SELECT id, key, sort, tags, body FROM records WHERE tenant = ? AND kind = ? AND id"
        )
        rows = self._select_among(select, kind, [to_blob(each) for each in ids])
        return {record_id: _Row(*row) for record_id, *row in rows}

    def _put(self, kind: type[Record], records: Mapping[str, Record]) -> None:
        stored = self._stored(kind, records)
        (last_key,) = self._execute("SELECT coalesce(max(key), 0) FROM records").fetchone()
        own = self._key, kind.table
        rows, tag_rows, elements = [], [], []
        if len(self._written) > _REMEMBERED:
            self._written.clear()
        for record in records.values():
            record_id, sort = to_blob(record.id), to_blob(record.order())
            tags, body = tag_keys(kind.table, record.tags()), pack(kind.table, to_body(record))
            columns = sort, b"".join(tags), body
            self._written[body] = record
            old = stored.get(record_id)
            if old and old[1:] == columns:
                continue
            if old:
                self._unlink(record_id, old)
            else:
                self._added[kind.table] += 1
                last_key += 1
            key = old.key if old else last_key
            rows.append((key, *own, record_id, *columns))
            # sqlite3 binds a bytearray at once, but first looks for an adapter for bytes.
            place_in_tag = bytearray(sort), bytearray(record_id[:INITIALS]), key
            tag_rows += [(self._key, bytearray(tag), *place_in_tag) for tag in tags]
            for label, identity, properties in _elements(record):
                check_properties(label, properties)
                place = (self._key, label, *map(to_blob, identity))
                elements.append((*place, key, self._sequence, self._sequence, _to_json(properties)))
            if isinstance(record, Passage):
                if old and self._unindex(old).text != record.text:
                    self._delete_vector(record_id)  # it stands for words that are gone
                keywords.index(self._connection, self._key, key, record.terms)
                self._added_terms += len(record.terms)
        insert = self._connection.executemany
        insert("REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        insert("INSERT INTO tagged VALUES (?, ?, ?, ?, ?)", sorted(tag_rows, key=itemgetter(1)))
        insert(
            """INSERT INTO elements VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT (tenant, label, id, source, target) DO UPDATE SET
               record = excluded.record, sequence = excluded.sequence,
               properties = excluded.properties""",
            elements,
        )

    def _unlink(self, record_id: bytes, old: _Row) -> None:
        self._connection.executemany(
            "DELETE FROM tagged WHERE (tenant, tag, sort, initials, record) = (?, ?, ?, ?, ?)",
            [(self._key, tag, old.sort, record_id[:INITIALS], old.key) for tag in split(old.tags)],
        )
        self._execute(
            "UPDATE elements SET record = NULL, properties = NULL, sequence = ? WHERE record = ?",
            (self._sequence, old.key),
        )

    def _unindex(self, old: _Row) -> Passage:
        passage = from_body(Passage, unpack(old.body))
        keywords.unindex(self._connection, self._key, old.key, passage.terms)
        self._added_terms -= len(passage.terms)
        return passage

    def _delete_vector(self, passage_id: bytes) -> None:
        self._execute(
            "UPDATE vectors SET vector = NULL, sequence = ? WHERE tenant = ? AND id = ?",
            (self._sequence, self._key, passage_id),
        )


def _elements(record: Record) -> Iterator[tuple[str, tuple[str, str, str], dict[str, Property]]]:
    if node := record.node():
        yield node.label, (node.id, "", ""), node.properties
    for edge in record.edges():
        yield edge.type, (edge.id, edge.source, edge.target), edge.properties
