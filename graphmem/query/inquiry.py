"""One attempt at a question: the queries it ran, the records it read, and what is in doubt."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from graphmem.model.graph import Entity, Event, Fact
from graphmem.model.record import Record
from graphmem.model.results import Plan
from graphmem.query.scope import Scope

R = TypeVar("R", bound=Record)
Doubt = Literal["ambiguous", "assumed", "undated", "overlapping", "incomplete", "inferred"]


@dataclass
class Inquiry:
    scope: Scope
    is_trial: bool = False  # whether it is one of many plans, of which few will be shown
    trace: Plan = field(default_factory=Plan)
    doubts: set[Doubt] = field(default_factory=set)
    anchors: list[Fact | Event] = field(default_factory=list)  # what gave the question its time

    def step(self, text: str) -> None:
        if text not in self.trace.steps:
            self.trace.steps.append(text)

    def rows(self, cypher: str, params: dict[str, Any]) -> list[dict[str, Any]]:
        """Run a query, and keep it in the trace."""
        if (cypher, params) not in self.trace.queries:
            self.trace.queries.append((cypher, params))
        key = repr((cypher, params))
        if key not in self.scope.rows:
            self.scope.rows[key] = self.scope.reader.query(cypher, params)
        return self.scope.rows[key]

    def get(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        """Those of the ids that exist, in the order given."""
        keys = [(kind.table, id_) for id_ in ids]
        if missing := {key[1] for key in keys if key not in self.scope.records}:
            found = self.scope.reader.get(kind, sorted(missing))
            self.scope.records.update({(kind.table, id_): found.get(id_) for id_ in missing})
        return {
            key[1]: self.scope.records[key] for key in keys if self.scope.records[key] is not None
        }

    def keep(self, records: Iterable[R]) -> list[R]:
        """Remember records that were read in another way."""
        kept = list(records)
        self.scope.records.update({(record.table, record.id): record for record in kept})
        return kept

    def entity(self, id_: str, name: str = "") -> Entity:
        return self.get(Entity, [id_]).get(id_) or Entity(id=id_, name=name, type="thing")
