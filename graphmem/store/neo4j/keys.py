"""The keys of the store's own nodes.

Each is one string that begins with a digest of its tenant. A look-up is then one seek in one index,
a range of keys comes back in order, and nothing that a user typed reaches Lucene's parser.
"""

import hashlib
import re

from graphmem.model.record import Record

_SEPARATOR = "\x00"  # sorts before any character, so "a" comes before "a b" whatever their ids
# The separator and lone surrogates cannot be in a key. Each is written as a neighbouring character
# and its own number, which can be read back and leaves the order of any two texts as it was.
_AWKWARD = re.compile("[\x00\x01\ud7ff-\udfff]")
_ESCAPED = re.compile("[\x01\ud7ff]([0-9a-f]{4})")


class Keys:
    def __init__(self, user_id: str) -> None:
        self.user_id = user_id
        self.stored_user_id = escape(user_id)  # the `user_id` of its nodes and edges
        self.tenant = digest(user_id, 12)

    def table(self, table: str) -> str:
        return f"{self.tenant}{table}:"

    def record(self, table: str, record_id: str) -> str:
        return self.table(table) + escape(record_id)

    def split(self, record_key: str) -> tuple[str, str]:
        """The table and id of a record's key."""
        table, _, record_id = record_key.removeprefix(self.tenant).partition(":")
        return table, unescape(record_id)

    def tag(self, table: str, tag: str) -> str:
        return f"{self.tenant}{digest(f'{table}:{tag}', 10)}:"

    def tags(self, record: Record) -> list[str]:
        place = escape(record.order()) + _SEPARATOR + escape(record.id)
        return sorted({self.tag(record.table, tag) + place for tag in record.tags()})

    def term(self, term: str) -> str:
        return self.tenant + digest(term, 8)


def beyond(prefix: str) -> str:
    """The first text after all those that start with `prefix`."""
    return prefix[:-1] + chr(ord(prefix[-1]) + 1)


def escape(text: str) -> str:
    def spelt(match: re.Match[str]) -> str:
        return ("\x01" if match[0] <= "\x01" else "\ud7ff") + f"{ord(match[0]):04x}"

    return _AWKWARD.sub(spelt, text)


def unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)


def digest(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=size).hexdigest()
