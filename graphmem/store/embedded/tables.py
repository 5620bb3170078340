"""The layout of a memory file, and how values are written into it."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphmem.store.interface import Version

APPLICATION_ID = int.from_bytes(b"GMEM")
FORMAT_VERSION = 2
BATCH = 500  # values in one statement, and rows in one page of a scan

TAGGED = """CREATE TABLE tagged (
    tenant INTEGER, tag BLOB, sort BLOB, initials BLOB, record INTEGER,
    PRIMARY KEY (tenant, tag, sort, initials, record)) WITHOUT ROWID"""
# Ids and sort keys are BLOBs, which hold any Python string and sort as Python sorts it.
SCHEMA = (
    # `generation` counts erasures; the files may hold erased words until `purged` has caught up.
    "CREATE TABLE erasures (generation INTEGER NOT NULL, purged INTEGER NOT NULL)",
    "INSERT INTO erasures VALUES (0, 0)",
    """CREATE TABLE tenants (
        key INTEGER PRIMARY KEY AUTOINCREMENT, name BLOB NOT NULL UNIQUE,
        generation INTEGER NOT NULL, sequence INTEGER NOT NULL, terms INTEGER NOT NULL)""",
    """CREATE TABLE counts (
        tenant INTEGER, kind TEXT, records INTEGER NOT NULL,
        PRIMARY KEY (tenant, kind)) WITHOUT ROWID""",
    """CREATE TABLE records (
        key INTEGER PRIMARY KEY, tenant INTEGER NOT NULL, kind TEXT NOT NULL, id BLOB NOT NULL,
        sort BLOB NOT NULL, tags BLOB NOT NULL, body TEXT NOT NULL, UNIQUE (tenant, kind, id))""",
    TAGGED,
    # Nodes (which have empty ends) and edges. Here and in `vectors`, a deleted row stays with a
    # null value until the next erasure, so that copies in memory learn of it by its `sequence`.
    """CREATE TABLE elements (
        tenant INTEGER NOT NULL, label TEXT NOT NULL,
        id BLOB NOT NULL, source BLOB NOT NULL, target BLOB NOT NULL,
        record INTEGER, created INTEGER NOT NULL, sequence INTEGER NOT NULL, properties TEXT,
        UNIQUE (tenant, label, id, source, target))""",
    "CREATE INDEX elements_by_record ON elements (record)",
    "CREATE INDEX elements_by_sequence ON elements (tenant, sequence)",
    """CREATE TABLE vectors (
        tenant INTEGER NOT NULL, id BLOB NOT NULL, sequence INTEGER NOT NULL, vector BLOB,
        UNIQUE (tenant, id))""",
    "CREATE INDEX vectors_by_sequence ON vectors (tenant, sequence)",
    "CREATE VIRTUAL TABLE keywords USING fts5 (terms, content='', tokenize='ascii')",
    "CREATE VIRTUAL TABLE vocabulary USING fts5vocab (keywords, 'row')",
    "CREATE VIRTUAL TABLE occurrences USING fts5vocab (keywords, 'instance')",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class Tenant(NamedTuple):
    key: int  # never used again once its tenant is dropped; 0 for one that holds nothing
    version: Version
    terms: int


def find_tenant(connection: sqlite3.Connection, user_id: str) -> Tenant:
    # An absent tenant takes the file's generation, so a version cannot repeat after a drop.
    key, generation, sequence, terms = connection.execute(
        """SELECT t.key, coalesce(t.generation, e.generation), t.sequence, t.terms
           FROM erasures e LEFT JOIN tenants t ON t.name = ?""",
        (to_blob(user_id),),
    ).fetchone()
    return Tenant(key or 0, Version(generation, sequence or 0), terms or 0)


def count_records(connection: sqlite3.Connection, tenant: Tenant, kind: str) -> int:
    counted = "SELECT coalesce(sum(records), 0) FROM counts WHERE tenant = ? AND kind = ?"
    return int(connection.execute(counted, (tenant.key, kind)).fetchone()[0])


def to_blob(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def from_blob(blob: bytes) -> str:
    return blob.decode("utf-8", "surrogatepass")


def batches(keys: Iterable[bytes]) -> Iterator[tuple[str, list[bytes]]]:
    """Distinct keys, a statement's worth at a time, each with its placeholders."""
    blobs = list(dict.fromkeys(keys))
    for start in range(0, len(blobs), BATCH):
        batch = blobs[start : start + BATCH]
        yield ",".join("?" * len(batch)), batch
