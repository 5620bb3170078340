"""Canonical predicates, kinds of thing and well-known aliases."""

import tomllib
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from graphmem.errors import InputError
from graphmem.resources import data


class Predicate(BaseModel):
    """Triggers are lemmas: a verb with its particle, object or preposition, as "move to"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    cardinality: Literal["one", "many"] = "many"
    permanent: bool = False  # it cannot change, so a second value is a contradiction
    inverse: str = ""
    phrase: str = ""  # how a sentence says it: "lives in"
    object: str = ""  # the type of entity that it points at
    holds: tuple[str, ...] = ()
    begins: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()
    nouns: tuple[str, ...] = ()  # what its object is called: "my home", "which city"


_UNLISTED = Predicate()


class Ontology(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    predicates: dict[str, Predicate] = Field(default_factory=dict)
    kinds: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # "dog": ("beagle", ...)
    aliases: dict[str, str] = Field(default_factory=dict)  # "NYC": "New York"

    def describe(self, predicate: str) -> Predicate:
        """An unlisted one is many-valued, unless it names a trade: one has one agent at a time."""
        if known := self.predicates.get(predicate):
            return known
        noun = predicate.removeprefix("has_").replace("_", " ")
        kinds = self.kinds_of(noun) | self.kinds_of(noun.rpartition(" ")[2])
        if predicate.startswith("has_") and "job" in kinds and "follower" not in kinds:
            return Predicate(cardinality="one", object="person", nouns=(noun,))
        return _UNLISTED

    def is_single(self, predicate: str) -> bool:
        return self.describe(predicate).cardinality == "one"

    def is_permanent(self, predicate: str) -> bool:
        known = self.predicates.get(predicate)
        return known is not None and known.permanent

    def phrase(self, predicate: str) -> str:
        known = self.predicates.get(predicate)
        return known.phrase if known and known.phrase else predicate.replace("_", " ")

    def label(self, predicate: str) -> str:
        """As it stands before a colon in a list: "lives in", "sister"."""
        phrase = self.phrase(predicate)
        return phrase.removeprefix("has the ") if predicate in self.predicates else phrase

    def kinds_of(self, word: str) -> frozenset[str]:
        """The word in lower case and every kind above it: beagle, dog, pet, animal."""
        return self._remembered_kinds(word)

    def _kinds(self, word: str) -> frozenset[str]:
        found = {word.casefold()}
        if word not in self._parents:
            found |= {kind for ending, kind in self._endings if word.endswith(ending)}
        frontier = set(found)
        while frontier:
            frontier = {kind for w in frontier for kind in self._parents.get(w, ())} - found
            found |= frontier
        return frozenset(found)

    def canonical_name(self, name: str) -> str:
        return self._folded_aliases.get(name.casefold(), name)

    @cached_property
    def _remembered_kinds(self) -> Callable[[str], frozenset[str]]:
        return lru_cache(maxsize=20_000)(self._kinds)  # extraction asks about each word many times

    @cached_property
    def _parents(self) -> dict[str, list[str]]:
        parents: dict[str, list[str]] = {}
        for kind, members in self.kinds.items():
            for member in members:
                parents.setdefault(member.casefold(), []).append(kind.casefold())
        return parents

    @cached_property
    def _endings(self) -> list[tuple[str, str]]:
        """A member written "-pril" stands for every word that ends so."""
        listed = ((member, kind) for kind, members in self.kinds.items() for member in members)
        return [(member[1:], kind) for member, kind in listed if member.startswith("-")]

    @cached_property
    def _folded_aliases(self) -> dict[str, str]:
        return {alias.casefold(): name for alias, name in self.aliases.items()}


@cache
def default_ontology() -> Ontology:
    return Ontology.model_validate(_merged(data(name) for name in ("ontology", "kinds")))


def load_ontology(path: str | Path | None) -> Ontology:
    """The built-in ontology, extended by a user's TOML file."""
    if path is None:
        return default_ontology()
    try:
        extension = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
        Ontology.model_validate(extension)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise InputError(f"ontology {path}, at {place}: {problem['msg']}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the ontology {path}: {error}") from None
    return Ontology.model_validate(_merged([default_ontology().model_dump(), extension]))


def _merged(tables: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """Tables are merged, lists are joined, and any other later value wins."""
    merged: dict[str, Any] = {}
    for table in tables:
        for key, value in table.items():
            if isinstance(value, dict):
                merged[key] = _merged([merged.get(key, {}), value])
            elif isinstance(value, list | tuple):
                merged[key] = [*merged.get(key, ()), *value]
            else:
                merged[key] = value
    return merged
