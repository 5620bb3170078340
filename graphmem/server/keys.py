"""The service's keys. They are kept in the memory's own store, so every worker sees each change."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import ClassVar

from pydantic import AwareDatetime

from graphmem import arguments
from graphmem.errors import InputError
from graphmem.model.record import Record
from graphmem.store.interface import Store

_NO_USER = ""  # no call on a Memory can name it, and `Store.tenants` leaves it out
_PREFIX = "gm_"
_ID_LENGTH = 12


class Key(Record):
    """Its id is the start of the key, and is no secret."""

    table: ClassVar[str] = "key"

    digest: str
    users: tuple[str, ...] | None  # None for all
    read_only: bool = False
    label: str = ""
    created_at: AwareDatetime

    def allows(self, user_id: str) -> bool:
        return self.users is None or user_id in self.users


def create_key(
    store: Store, users: Sequence[str] | None, *, read_only: bool = False, label: str = ""
) -> str:
    secret = _PREFIX + secrets.token_hex(_ID_LENGTH // 2 + 24)
    key = Key(
        id=_id_of(secret),
        digest=_digest(secret),
        users=None if users is None else (*{arguments.identifier(u, "user"): 0 for u in users},),
        read_only=read_only,
        label=label,
        created_at=datetime.now(UTC),
    )
    store.transact(_NO_USER, lambda tx: tx.put([key]))
    return secret


def list_keys(store: Store) -> list[Key]:
    return sorted(store.reader(_NO_USER).scan(Key), key=lambda key: key.created_at)


def revoke_key(store: Store, key_or_id: str) -> str:
    """Returns its id."""
    key_id = _id_of(key_or_id)
    if not store.reader(_NO_USER).get(Key, [key_id]):
        raise InputError(f"no key has the id {key_id!r}; `graphmem keys list` shows them")
    store.transact(_NO_USER, lambda tx: tx.delete(Key, [key_id]))
    return key_id


def find_key(store: Store, secret: str) -> Key | None:
    key = store.reader(_NO_USER).get(Key, [_id_of(secret)]).get(_id_of(secret))
    return key if key and secrets.compare_digest(key.digest, _digest(secret)) else None


def _id_of(secret: str) -> str:
    return secret.removeprefix(_PREFIX)[:_ID_LENGTH]


def _digest(secret: str) -> str:
    """A key holds 192 random bits, so it needs no slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()
