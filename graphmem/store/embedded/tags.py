"""The index that finds records by tag. It has more rows than all other tables together."""

import json
import sqlite3
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

from graphmem.store.embedded.packing import pack, unpack
from graphmem.store.embedded.tables import TAGGED, from_blob, to_blob

INITIALS = 4  # bytes of an id that its rows hold: enough to leave few ties in their order
_KEY_LENGTH = 12


def tag_key(kind: str, tag: str) -> bytes:
    """What follows the colon comes first, so the tags that name one id are written to one page."""
    colon = tag.find(":") + 1
    return blake2b(to_blob(tag[colon:]), digest_size=8).digest() + _purpose(kind, tag[:colon])


@lru_cache(maxsize=256)
def _purpose(kind: str, prefix: str) -> bytes:
    return blake2b(to_blob(f"{kind} {prefix}"), digest_size=4).digest()


def tag_keys(kind: str, tags: Iterable[str]) -> list[bytes]:
    return sorted({tag_key(kind, tag) for tag in tags})


def split(joined: bytes) -> list[bytes]:
    """The keys in a record's column `tags`."""
    return [joined[start : start + _KEY_LENGTH] for start in range(0, len(joined), _KEY_LENGTH)]


def is_spelt_out(connection: sqlite3.Connection) -> bool:
    """Whether the file has the earlier table, whose rows held whole tags and ids."""
    return bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'tags'").fetchall())


def shorten(connection: sqlite3.Connection) -> None:
    """Replace that table. A record listed its tags in JSON, deflated with its body if that was."""

    def keys(kind: str, tags: str, body: str | bytes) -> bytes:
        return b"".join(tag_keys(kind, json.loads(tags or unpack(body).partition("\n")[2])))

    connection.create_function("tag_keys", 3, keys)
    connection.create_function("tag_key", 2, lambda kind, tag: tag_key(kind, from_blob(tag)))
    connection.create_function(
        "bare", 2, lambda kind, body: pack(kind, unpack(body).partition("\n")[0])
    )
    for statement in (
        "UPDATE records SET tags = tag_keys(kind, tags, body), body = bare(kind, body)",
        TAGGED,
        f"""INSERT INTO tagged
            SELECT tenant, tag_key(kind, tag), sort, substr(id, 1, {INITIALS}), record FROM tags""",
        "DROP TABLE tags",
    ):
        connection.execute(statement)
