"""One attempt at a question: the queries it ran, the records it read, and how sure it is."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

from graphmem.model.graph import Entity, Event, Fact, called
from graphmem.model.message import Passage
from graphmem.model.record import Record
from graphmem.model.results import Plan
from graphmem.query.scope import Scope
from graphmem.resources import cypher
from graphmem.store.interface import Vector

if TYPE_CHECKING:
    from graphmem.query.binding.claims import Claim

R = TypeVar("R", bound=Record)
LONG_HISTORY = 30  # passages
SERIES = 500  # claims of one entity under the same predicate, verb or noun
NAMESAKES = 8  # how many entities one word may stand for


@dataclass
class Inquiry:
    scope: Scope
    trace: Plan = field(default_factory=Plan)
    confidence: float = 1.0  # that of its weakest binding
    # Whether some query met its limit, so that the graph was not seen whole.
    _partial: bool = False
    anchors: list[Fact | Event] = field(default_factory=list)  # what gave the question its time
    _rows: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    _records: dict[tuple[str, str], Any] = field(default_factory=dict)
    claims: "dict[tuple[str, str], Claim]" = field(default_factory=dict)
    _vectors: dict[str, Vector] = field(default_factory=dict)

    @property
    def is_capped(self) -> bool:
        """Whether a history was longer than one query brings back."""
        return any(len(rows) >= SERIES for rows in self._rows.values())

    @property
    def is_long(self) -> bool:
        """Whether so much was said that some of what is asked for is likely to have been missed."""
        return self._partial or self.scope.reader.count(Passage) > LONG_HISTORY

    def afresh(self, kind: str) -> "Inquiry":
        """A new attempt that need not read again what this one has."""
        return replace(self, trace=Plan(kind=kind), confidence=1.0, _partial=False, anchors=[])

    def step(self, text: str) -> None:
        if text not in self.trace.steps:
            self.trace.steps.append(text)

    def doubt(self, confidence: float) -> None:
        self.confidence = min(self.confidence, confidence)

    def rows(self, name: str, **params: Any) -> list[dict[str, Any]]:
        """Run cypher/queries/NAME.cypher, and keep it in the trace."""
        query = (cypher(f"queries/{name}"), params)
        if query not in self.trace.queries:
            self.trace.queries.append(query)
        key = repr((name, params))
        if key not in self._rows:
            self._rows[key] = self.scope.reader.query(*query)
        self._partial |= len(self._rows[key]) == params.get("limit")
        return self._rows[key]

    def facts(self, name: str, **params: Any) -> list[Fact]:
        return self.get(Fact, (row["id"] for row in self.rows(name, **params)))

    def events(self, name: str, **params: Any) -> list[Event]:
        return self.get(Event, (row["id"] for row in self.rows(name, **params)))

    def get(self, kind: type[R], ids: Iterable[str]) -> list[R]:
        """Those of the ids that exist, in the order given."""
        keys = [(kind.table, id_) for id_ in ids]
        if missing := {key[1] for key in keys if key not in self._records}:
            found = self.scope.reader.get(kind, sorted(missing))
            self._records.update({(kind.table, id_): found.get(id_) for id_ in missing})
        return [self._records[key] for key in keys if self._records[key] is not None]

    def vector(self, text: str) -> Vector:
        if text not in self._vectors:
            self._vectors[text] = self.scope.embedder.embed([text])[0]
        return self._vectors[text]

    def similarity(self, first: str, second: str) -> float:
        return float(self.vector(first) @ self.vector(second))

    def entities_called(self, name: str) -> list[Entity]:
        names = dict.fromkeys((name, self.scope.ontology.canonical_name(name)))
        reader = self.scope.reader
        found = [e for n in names for e in reader.range(Entity, called(n), limit=NAMESAKES)]
        return list({entity.id: entity for entity in found}.values())
