"""Entries by key, and one search over entries, reflections and messages."""

import math
from collections.abc import Callable, Hashable
from datetime import datetime, timedelta
from typing import Any, TypeVar, cast, get_args

from graphmem.errors import InputError
from graphmem.model.message import EVERY
from graphmem.model.notes import Kind, Note, Outcome, Revision, Standing, about, note_id
from graphmem.notes.search import Found, search_everything
from graphmem.notes.tenant import Clock, Host, Tenant, checked
from graphmem.query.notes import indexed
from graphmem.store.interface import Transaction, Version

T = TypeVar("T")
LONGEST_VALUE = 100_000
LONGEST_TTL = timedelta(days=365_000)
CACHED_READS = 1024


class Notebook(Tenant):
    """One user's entries. A write is durable when it returns."""

    def __init__(
        self, memory: Host, *, user_id: str = "default", clock: Clock | None = None
    ) -> None:
        super().__init__(memory, user_id=user_id, clock=clock)
        self._cache: tuple[Version | None, dict[Hashable, Any]] = (None, {})

    def write(
        self, key: str, value: str, *, ttl: float | timedelta | None = None, kind: Kind = "world"
    ) -> None:
        """Set a key, for `ttl` seconds or for good. Its earlier values stay in its history."""
        now = self.now()
        entry = Note(
            id=_entry_id(key),
            form="entry",
            kind=_checked_kind(kind),
            key=key.strip(),
            text=checked("value", value, longest=LONGEST_VALUE, empty=True),
            written_at=now,
            expires_at=_expiry(now, ttl),
        )
        entry = indexed(entry, self.memory.embedder)

        def work(writing: Transaction) -> None:
            unmerge(writing, entry.id)
            writing.put([entry])
            revise(writing, entry.id, entry.key, value, now, expires_at=entry.expires_at)

        self.transact(work)

    def read(self, key: str) -> str | None:
        """The key's value, or None where it has none or it has expired."""
        entry_id = _entry_id(key)
        entry = self._cached(entry_id, lambda: self.fetch(Note, entry_id))
        return entry.text if entry and entry.is_live(self.now()) else None

    def history(self, key: str) -> list[Revision]:
        """The values that a key has had, oldest first, less those that have expired."""
        now = self.now()
        revisions = self.reader.find(Revision, [about(_entry_id(key))])
        return [r for r in revisions if r.expires_at is None or now < r.expires_at]

    def forget(self, key: str) -> bool:
        """Erase a key with its history and outcomes. False where there was nothing to erase."""
        entry_id = _entry_id(key)
        if not self.fetch(Note, entry_id) and not self.reader.find(Revision, [about(entry_id)]):
            return False

        def work(writing: Transaction) -> None:
            unmerge(writing, entry_id)
            writing.delete(Revision, [r.id for r in writing.find(Revision, [about(entry_id)])])
            erase_note(writing, entry_id)

        self.transact(work, erase=True)
        return True

    def search(self, query: str, *, top_k: int = 5, kind: Kind | None = None) -> list[Found]:
        """Entries, reflections and messages, best first, of one kind or of all four."""
        checked("query", query, longest=LONGEST_VALUE)
        if not isinstance(top_k, int) or top_k < 1:
            raise InputError(f"top_k must be a whole number of at least 1, not {top_k!r}")
        if kind is not None:
            _checked_kind(kind)

        def search() -> list[Found]:
            return search_everything(query, self.scope(), limit=top_k, kind=kind)

        found, now = self._cached((query, top_k, kind), search), self.now()
        if any(one.expires_at and one.expires_at <= now for one in found):
            return search()
        return list(found)

    def notes(self, *, kind: Kind | None = None) -> list[Note]:
        """Every live entry, observation, opinion, decision and contact note, oldest first."""
        if kind is not None:
            _checked_kind(kind)
        now = self.now()
        notes = self.reader.find(Note, [EVERY])
        return [note for note in notes if note.is_live(now) and kind in (None, note.kind)]

    def _cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The store's version changes with a write by any process, and so empties the cache."""
        version = self.reader.version()
        seen, results = self._cache
        if seen != version or len(results) >= CACHED_READS:
            results = {}
            self._cache = (version, results)
        if key not in results:
            results[key] = compute()
        return cast(T, results[key])


def revise(
    writing: Transaction,
    subject_id: str,
    key: str,
    value: str,
    at: datetime,
    *,
    expires_at: datetime | None = None,
    message_ids: tuple[str, ...] = (),
) -> None:
    """Add a value to a history, unless it is the last one again."""
    last = writing.range(Revision, about(subject_id), limit=1, reverse=True)
    if last and (last[0].value, last[0].expires_at) == (value, expires_at):
        return
    number = last[0].number + 1 if last else 1
    revision = Revision(
        id=f"{subject_id}-{number}",
        subject_id=subject_id,
        key=key,
        number=number,
        value=value,
        written_at=at,
        expires_at=expires_at,
        message_ids=message_ids,
    )
    writing.put([revision])


def unmerge(writing: Transaction, entry_id: str) -> None:
    """Part the entries that were merged with one that is about to change."""
    entry = writing.get(Note, [entry_id]).get(entry_id)
    if entry is None or not (entry.merged_into or entry.merged_keys):
        return
    survivor = entry.merged_into or entry.id
    group = [*writing.get(Note, [survivor]).values(), *writing.find(Note, [about(survivor)])]
    writing.put(note.model_copy(update={"merged_into": "", "merged_keys": ()}) for note in group)


def erase_note(writing: Transaction, erased_id: str) -> None:
    writing.delete(Outcome, [outcome.id for outcome in writing.find(Outcome, [about(erased_id)])])
    writing.delete(Standing, [erased_id])
    writing.delete(Note, [erased_id])


def _entry_id(key: str) -> str:
    return note_id("entry", checked("key", key).strip())


def _checked_kind(kind: Kind) -> Kind:
    if kind not in get_args(Kind):
        raise InputError(f"kind is {kind!r}; use one of {', '.join(get_args(Kind))}")
    return kind


def _expiry(now: datetime, ttl: float | timedelta | None) -> datetime | None:
    if ttl is None:
        return None
    seconds = ttl.total_seconds() if isinstance(ttl, timedelta) else ttl
    if not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
        raise InputError(f"ttl must be a positive number of seconds, not {ttl!r}")
    return now + timedelta(seconds=min(seconds, LONGEST_TTL.total_seconds()))
