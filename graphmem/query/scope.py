"""What one question is answered from."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from graphmem.language.embedder import Embedder
from graphmem.model.ontology import Ontology
from graphmem.model.predicates import Cardinality, PredicateUse, snake_case
from graphmem.model.tenant import PROFILE_ID, Profile
from graphmem.model.time import TimeLike, latest_moment
from graphmem.query.filters import Filter, Filters
from graphmem.query.view import View, narrowed
from graphmem.store.interface import Reader


@dataclass
class Scope:
    reader: Reader
    ontology: Ontology
    embedder: Embedder
    now: datetime
    # What has been read, so that the plans that are tried share it.
    rows: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    records: dict[tuple[str, str], Any] = field(default_factory=dict)

    def as_known_at(
        self, known_at: TimeLike | None, *, is_now: bool, filters: Filters | None = None
    ) -> "Scope":
        """With only what had been said by then. With `is_now`, that time is the present too."""
        admitting, now = Filter.of(filters, known_at), self.now
        if is_now and admitting.known_at:
            now = min(now, latest_moment(admitting.known_at))
        reader = narrowed(self.reader.held(), self.ontology, admitting)
        return Scope(reader, self.ontology, self.embedder, now)

    @property
    def is_whole(self) -> bool:
        """Whether it is the tenant as stored, so that Cypher sees what its reader sees."""
        return not isinstance(self.reader, View)

    @cached_property
    def predicates(self) -> dict[str, PredicateUse]:
        """The tenant's predicates, under each of their names."""
        used = list(self.reader.scan(PredicateUse))
        return {name: use for use in used for name in use.aliases} | {u.name: u for u in used}

    def stored_as(self, predicate: str) -> tuple[str, bool]:
        """The name that the graph has for it, and whether that is from the other end."""
        name = snake_case(predicate)
        for spelling in (predicate, name, f"has_{name}"):
            if spelling in self.predicates:
                return self.predicates[spelling].name, False
        listed = self.ontology.predicates.items()
        inverses = (other for other, each in listed if each.inverse == name != other)
        return (inverse, True) if (inverse := next(inverses, "")) else (name, False)

    def cardinality(self, predicate: str) -> Cardinality:
        return self.predicates[predicate].cardinality if predicate in self.predicates else "many"

    @cached_property
    def profile(self) -> Profile:
        return self.reader.get(Profile, [PROFILE_ID]).get(PROFILE_ID, Profile())
