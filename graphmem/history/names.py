"""The keys under which names, roles and values are compared."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from graphmem.language.terms import stem
from graphmem.model.assertion import Mention
from graphmem.model.graph import OWNER_ID
from graphmem.model.log import Edit
from graphmem.model.ontology import Ontology
from graphmem.model.record import tag
from graphmem.model.words import exact_spelling
from graphmem.model.words import name_words as name_words
from graphmem.resources import data, words

_PADDED = re.compile(r"\.\d*[1-9]0+$")


@cache
def heads(table: str) -> dict[str, str]:
    """A table of identity.toml turned around, from each member to what it is listed under."""
    return {word: head for head, members in data("identity")[table].items() for word in members}


def role_of(mention: Mention) -> str:
    noun = (mention.noun or (mention.name if mention.form == "role" else "")).casefold()
    return heads("role_synonyms").get(noun, noun)


def sort_of(mention: Mention) -> str:
    """The noun by which alone it may be called: "the loan", of the warehouse loan."""
    noun = mention.noun or mention.name.casefold().rpartition(" ")[2]
    is_fuller = mention.form in ("thing", "name") and mention.name.casefold() != noun
    is_sorted = is_fuller and not mention.exact and mention.type not in ("person", "animal")
    return noun if is_sorted else ""


def shortenings(key: str) -> set[str]:
    """What a name can be cut down to: its beginnings, its endings and its initials."""
    parts = key.split()[:8]
    cuts = range(1, len(parts))
    found = {" ".join(part) for cut in cuts for part in (parts[:cut], parts[cut:])}
    return found | {initials(key)} - {""}


def exact_shortenings(key: str) -> set[str]:
    """A numbered thing has none: "Room 101" is not "Room"."""
    return set() if any(map(str.isdigit, key)) else shortenings(key)


def bare_company(key: str) -> str:
    """ "acme", of "acme corp"."""
    parts = key.split()
    while len(parts) > 1 and parts[-1] in words("identity", "company_words"):
        parts.pop()
    return " ".join(parts)


def initials(key: str) -> str:
    """ "ibm", of a name of three words or more."""
    parts = [part for part in key.split() if part not in ("of", "and", "the", "for")]
    return "".join(part[0] for part in parts) if 3 <= len(parts) <= 6 else ""


class Merges:
    """The merges and splits in force, of the keys of entities or of the names of predicates."""

    def __init__(self, edits: Iterable[Edit], merge: str, split: str) -> None:
        self._merged: dict[str, str] = {}
        self._split: set[frozenset[str]] = set()
        for edit in edits:
            if edit.action == merge:
                source, target = map(self.after, edit.targets)
                if source != target:
                    self._merged[source] = target
                self._split.discard(frozenset(edit.targets))
            elif edit.action == split:
                self._split.add(frozenset(edit.targets))
                pair = set(edit.targets)
                self._merged = {a: b for a, b in self._merged.items() if {a, b} != pair}
        self.joined = {*self._merged, *self._merged.values()}
        self.edited = self.joined.union(*self._split)

    def after(self, key: str) -> str:
        while key in self._merged:
            key = self._merged[key]
        return key

    def kept_apart(self, one: str, other: str) -> bool:
        return frozenset((one, other)) in self._split

    def apart_from(self, key: str) -> tuple[str, ...]:
        return tuple(sorted(other for pair in self._split if key in pair for other in pair - {key}))


class Names:
    """Keys for mentions, under one ontology and the merges and splits in force."""

    def __init__(self, ontology: Ontology, edits: Iterable[Edit] = ()) -> None:
        self.ontology = ontology
        merges = Merges(edits, "merge", "split")
        self.after_merges, self.kept_apart = merges.after, merges.kept_apart
        self.name_key = lru_cache(maxsize=20_000)(self._name_key)

    @staticmethod
    def plain_key(name: str) -> str:
        parts = name_words(name)
        while len(parts) > 1 and parts[0] in words("identity", "titles"):
            parts = parts[1:]
        return " ".join(parts) or name.casefold()

    def _name_key(self, name: str) -> str:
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

    def exact_key(self, mention: Mention) -> str:
        """The identity of a typed name or literal, which no other mention can change."""
        spelling = exact_spelling(mention.name)
        if mention.form == "value":
            # Versions 3.1 and 3.10 are two, though 12 and 12.0 are one.
            is_padded = not mention.unit and bool(_PADDED.search(spelling)) and not mention.period
            return self.after_merges(self.key(mention) + f"|={spelling}" * is_padded)
        plain = self.plain_key(spelling)
        own = plain if plain == spelling != OWNER_ID else f"{plain}|={spelling}"
        if self.after_merges(own) == own and self.after_merges(plain) != plain:
            return own if self.kept_apart(own, plain) else self.after_merges(plain)
        return self.after_merges(own)

    def exact_tag(self, name: str) -> str:
        return tag("exact", self.name_key(name))

    def roles(self, mention: Mention) -> set[str]:
        """Every role that a named mention answers to: a beagle is also "my dog" and "my pet"."""
        if mention.form != "name" or not mention.owner or not mention.noun:
            return set()
        role = role_of(mention)
        return {role, *self.ontology.kinds_of(role), role.rpartition(" ")[2]}

    def offers(self, mention: Mention, alias_of: Mention | None) -> tuple[str, ...]:
        """The tags by which a mention is found by those that it bears on."""
        if mention.form == "speaker" or (mention.exact and mention.form == "value"):
            return ()
        keys = self._keys(mention, alias_of)
        if mention.exact:
            offers = {("exact", key) for key in keys}
            offers |= {("part", part) for key in keys for part in exact_shortenings(key)}
        else:
            offers = {("is", key) for key in keys}
        if mention.form == "name" and not mention.exact:
            offers |= {("name", key) for key in keys} | {("holds", r) for r in self.roles(mention)}
            offers |= {("contains", part) for key in keys for part in shortenings(key)}
        if sort := sort_of(mention):
            offers.add(("sort", sort))
        if mention.owner and mention.owner.form != "speaker":
            offers |= {("owned_by", key) for key in self._keys(mention.owner, None)}
        return tuple(sorted(tag(*pair) for pair in offers))

    def wants(self, mention: Mention, alias_of: Mention | None) -> set[str]:
        """The tags that it looks for. Where one mention bears on another, each finds the other."""
        if mention.form == "speaker" or (mention.exact and mention.form == "value"):
            return set()
        keys = self._keys(mention, alias_of)
        wants = {(kind, key) for key in keys for kind in ("is", "owned_by")}
        if mention.form == "name":
            cut = exact_shortenings if mention.exact else shortenings
            wants |= {("contains", key) for key in keys}
            wants |= {("name", part) for key in keys for part in cut(key)}
            wants |= {("is", f"role:{role}") for role in self.roles(mention)}
        if mention.exact:
            wants.add(("is", f"value:{mention.name.casefold()}"))
        elif mention.form == "value":
            wants.add(("exact", self.name_key(mention.name)))
        else:
            wants |= {("exact", form) for key in keys for form in (key, bare_company(key))}
        if sort := sort_of(mention):
            wants.add(("is", f"the:{sort}"))
        if mention.form == "role":
            wants.add(("holds", role_of(mention)) if mention.owner else ("sort", mention.noun))
        if mention.owner and mention.owner.form != "speaker":
            wants |= {("is", key) for key in self._keys(mention.owner, None)}
        return {tag(*pair) for pair in wants}

    def wants_few(self, mention: Mention) -> set[str]:
        """The tag of the exact names that it may be short for, of which there can be very many."""
        is_loose = mention.form == "name" and not mention.exact
        return {tag("part", self.key(mention))} if is_loose else set()

    def _keys(self, mention: Mention, alias_of: Mention | None) -> set[str]:
        if mention.form == "role" and not mention.owner:
            return {f"the:{mention.noun}", self.name_key(mention.name)}
        return {self.key(mention), *([self.key(alias_of)] if alias_of else [])}
