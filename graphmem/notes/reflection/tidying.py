"""Clearing expired entries, and merging those that say the same."""

import re
from collections import defaultdict
from functools import cache

from graphmem.language.terms import stem
from graphmem.model.notes import EXPIRING, Note, Revision, of_form
from graphmem.notes.notebook import erase_note
from graphmem.notes.tenant import Tenant
from graphmem.resources import data, words
from graphmem.store.interface import Transaction

LEAST_WORDS = 3  # "true" under two keys is two facts
MOST_MERGED = 8  # the survivor names every key that it stands for
_WORD = re.compile(r"[-+$€£]?\w+(?:[-./:@']\w+)*%?|[<>=]+")
_EMPTY = {"a", "an", "the", "is", "are", "that", "their", "his", "her"}


def clear_expired(tenant: Tenant) -> int:
    now = tenant.now()
    expiring: list[Note | Revision] = [
        *tenant.reader.find(Note, [EXPIRING]),
        *tenant.reader.find(Revision, [EXPIRING]),
    ]
    if not any(record.expires_at and record.expires_at <= now for record in expiring):
        return 0

    def work(writing: Transaction) -> int:
        expired = [note for note in writing.find(Note, [EXPIRING]) if not note.is_live(now)]
        for note in expired:
            erase_note(writing, note.id)
        revisions = writing.find(Revision, [EXPIRING])
        writing.delete(Revision, [r.id for r in revisions if r.expires_at and r.expires_at <= now])
        return len(expired)

    return tenant.transact(work, erase=True)


def merge_duplicates(tenant: Tenant) -> int:
    """Search then shows the newest of each group, under all their keys. Each key still reads."""
    if not _merges(tenant.reader.find(Note, [of_form("entry")])):
        return 0

    def work(writing: Transaction) -> int:
        changed = _merges(writing.find(Note, [of_form("entry")]))
        writing.put(changed)
        return sum(bool(note.merged_into) for note in changed)

    return tenant.transact(work)


def _merges(entries: list[Note]) -> list[Note]:
    """The entries whose merging must change, as they should be."""
    alike: dict[tuple[str, ...], list[Note]] = defaultdict(list)
    wanted = {entry.id: ("", tuple[str, ...]()) for entry in entries}
    for entry in reversed(entries):
        if entry.expires_at is None and len(gist := _gist(entry.text)) >= LEAST_WORDS:
            alike[entry.kind, *gist].append(entry)
    for group in alike.values():
        survivor, *others = group[:MOST_MERGED]
        wanted[survivor.id] = "", tuple(sorted(other.key for other in others))
        wanted.update({other.id: (survivor.id, ()) for other in others})
    return [
        entry.model_copy(update={"merged_into": into, "merged_keys": keys})
        for entry in entries
        for into, keys in [wanted[entry.id]]
        if (entry.merged_into, entry.merged_keys) != (into, keys)
    ]


def _gist(text: str) -> list[str]:
    """The words that matter, in order.

    Closeness of vectors will not do: "port 5432" and "port 5433" are nearly the same vector.
    """
    kept = [
        w for w in _WORD.findall(text.casefold()) if w not in _EMPTY | words("remarks", "fillers")
    ]
    return [_synonyms().get(stem(w), stem(w)) if w.isalpha() else w for w in kept]


@cache
def _synonyms() -> dict[str, str]:
    return {stem(word): stem(group[0]) for group in data("remarks")["synonyms"] for word in group}
