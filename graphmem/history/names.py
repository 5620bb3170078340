"""The keys under which names, roles and values are compared."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from graphmem.language.terms import stem
from graphmem.model.assertion import Mention
from graphmem.model.log import Edit
from graphmem.model.ontology import Ontology
from graphmem.model.record import tag
from graphmem.resources import data, words

_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")  # people type "Jose" for José
_WORD = re.compile(r"[^\W_]+[+#]*")


@cache
def heads(table: str) -> dict[str, str]:
    """A table of identity.toml turned around, from each member to what it is listed under."""
    return {word: head for head, members in data("identity")[table].items() for word in members}


def role_of(mention: Mention) -> str:
    noun = (mention.noun or (mention.name if mention.form == "role" else "")).casefold()
    return heads("role_synonyms").get(noun, noun)


def name_words(name: str) -> list[str]:
    plain = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", name.casefold()))
    return _WORD.findall(unicodedata.normalize("NFC", plain).replace("’", "").replace("'", ""))


def shortenings(key: str) -> set[str]:
    """What a name can be cut down to: its beginnings, its endings and its initials."""
    parts = key.split()[:8]
    cuts = range(1, len(parts))
    found = {" ".join(part) for cut in cuts for part in (parts[:cut], parts[cut:])}
    return found | {initials(key)} - {""}


def initials(key: str) -> str:
    """ "ibm", of a name of three words or more."""
    parts = [part for part in key.split() if part not in ("of", "and", "the", "for")]
    return "".join(part[0] for part in parts) if 3 <= len(parts) <= 6 else ""


class Names:
    """Keys for mentions, under one ontology and the merges and splits in force."""

    def __init__(self, ontology: Ontology, edits: Iterable[Edit] = ()) -> None:
        self.ontology = ontology
        self._merged: dict[str, str] = {}
        self._split: set[frozenset[str]] = set()
        for edit in edits:
            if edit.action == "merge":
                source, target = map(self.after_merges, edit.targets)
                if source != target:
                    self._merged[source] = target
                self._split.discard(frozenset(edit.targets))
            elif edit.action == "split":
                self._split.add(frozenset(edit.targets))
                pair = set(edit.targets)
                self._merged = {a: b for a, b in self._merged.items() if {a, b} != pair}

    def after_merges(self, key: str) -> str:
        while key in self._merged:
            key = self._merged[key]
        return key

    def kept_apart(self, one: str, other: str) -> bool:
        return frozenset((one, other)) in self._split

    @staticmethod
    def plain_key(name: str) -> str:
        parts = name_words(name)
        while len(parts) > 1 and parts[0] in words("identity", "titles"):
            parts = parts[1:]
        return " ".join(parts) or name.casefold()

    def name_key(self, name: str) -> str:
        plain, canonical = self.plain_key(name), self.plain_key(self.ontology.canonical_name(name))
        return self.after_merges(plain if self.kept_apart(plain, canonical) else canonical)

    def key(self, mention: Mention) -> str:
        if mention.form == "role":
            return f"role:{role_of(mention)}"
        if mention.form != "value":
            return self.name_key(mention.name)
        if mention.period:
            return f"value:{mention.period.start.replace(tzinfo=None)}/{mention.period.last}"
        if mention.number is not None:
            return f"value:{mention.number!r} {stem(mention.unit.casefold())}"
        return f"value:{mention.name.casefold()}"

    def roles(self, mention: Mention) -> set[str]:
        """Every role that a named mention answers to: a beagle is also "my dog" and "my pet"."""
        if mention.form != "name" or not mention.owner or not mention.noun:
            return set()
        return {role_of(mention), *self.ontology.kinds_of(role_of(mention))}

    def links(self, mention: Mention, alias_of: Mention | None) -> tuple[set[str], set[str]]:
        """The tags that a mention offers and those that it looks for.

        Where one mention bears on another, each looks for a tag that the other offers.
        """
        if mention.form == "speaker":
            return set(), set()
        keys = {self.key(mention), *([self.key(alias_of)] if alias_of else [])}
        offers = {("is", key) for key in keys}
        wants = {(kind, key) for key in keys for kind in ("is", "owned_by")}
        if mention.form == "name":
            short = {part for key in keys for part in shortenings(key)}
            offers |= {("name", key) for key in keys} | {("holds", r) for r in self.roles(mention)}
            offers |= {("contains", part) for part in short}
            wants |= {("contains", key) for key in keys} | {("name", part) for part in short}
            wants |= {("is", f"role:{role}") for role in self.roles(mention)}
        if mention.form == "role":
            wants.add(("holds", role_of(mention)))
        if mention.owner and mention.owner.form != "speaker":
            offers.add(("owned_by", self.key(mention.owner)))
            wants.add(("is", self.key(mention.owner)))
        return {tag(*pair) for pair in offers}, {tag(*pair) for pair in wants}
