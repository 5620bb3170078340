"""A tenant as it was known at an earlier time: a reader that folds the graph again as it reads."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from typing import Any, cast

from graphmem.errors import QueryError
from graphmem.model.graph import Event, Fact, Transition
from graphmem.model.message import Message, Passage
from graphmem.model.ontology import Ontology
from graphmem.model.record import Record
from graphmem.model.time import latest_moment
from graphmem.query.lookup import as_believed
from graphmem.store.interface import Hit, R, Reader, TermStatistics, Vector, Version

Folded = Fact | Transition | Event


class View:
    """Entities and predicates are today's. It lasts for one question."""

    def __init__(self, whole: Reader, ontology: Ontology, known_at: datetime | date) -> None:
        self.whole, self._ontology, self._known_at = whole, ontology, known_at
        self._groups: dict[str, list[Folded]] = {}
        self._by_id: dict[str, Folded] = {}

    @property
    def user_id(self) -> str:
        return self.whole.user_id

    def get(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        wanted = dict.fromkeys(ids)
        found = self._seen(kind, self.whole.get(kind, wanted).values())
        found += [r for id_ in wanted if isinstance(r := self._by_id.get(id_), kind)]
        return {record.id: record for record in found if record.id in wanted}

    def standing_for(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        """All that was believed of the histories that these stored records are part of."""
        return {r.id: r for r in self._seen(kind, self.whole.get(kind, ids).values())}

    def find(self, kind: type[R], tags: Iterable[str]) -> list[R]:
        wanted = set(tags)
        found = self._seen(kind, self.whole.find(kind, wanted))
        tagged = (record for record in found if not wanted.isdisjoint(record.tags()))
        return sorted(tagged, key=lambda record: (record.order(), record.id))

    def range(
        self,
        kind: type[R],
        tag: str,
        *,
        start: str | None = None,
        stop: str | None = None,
        limit: int | None = None,
        reverse: bool = False,
    ) -> list[R]:
        if kind not in (Fact, Transition, Event, Message, Passage):
            return self.whole.range(kind, tag, start=start, stop=stop, limit=limit, reverse=reverse)
        found = [
            record
            for record in self.find(kind, [tag])
            if (start or "") <= record.order() and (stop is None or record.order() < stop)
        ]
        return (found[::-1] if reverse else found)[:limit]

    def scan(self, kind: type[R]) -> Iterator[R]:
        return iter(self._seen(kind, self.whole.scan(kind)))

    def count(self, kind: type[Record]) -> int:
        return self.whole.count(kind)

    def version(self) -> Version:
        return self.whole.version()

    def match(self, terms: Iterable[str], limit: int) -> list[Hit]:
        return self._admitted(self.whole.match(terms, limit))

    def term_statistics(self, terms: Iterable[str]) -> TermStatistics:
        return self.whole.term_statistics(terms)

    def nearest(self, vector: Vector, limit: int) -> list[Hit]:
        return self._admitted(self.whole.nearest(vector, limit))

    def vectors(self, passage_ids: Iterable[str]) -> dict[str, Vector]:
        return self.whole.vectors(passage_ids)

    def query(self, cypher: str, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        raise QueryError("Cypher sees only the graph as it is known now.")

    def _admitted(self, hits: list[Hit]) -> list[Hit]:
        seen = self.get(Passage, (hit.passage_id for hit in hits))
        return [hit for hit in hits if hit.passage_id in seen]

    def _seen(self, kind: type[R], stored: Iterable[R]) -> list[R]:
        """What stood in the place of these records."""
        if not issubclass(kind, Folded):
            return [r for r in stored if not isinstance(r, Message | Passage) or self._was_said(r)]
        groups = dict.fromkeys(cast(Folded, record).group for record in stored)
        missing = groups.keys() - self._groups.keys()
        self._groups |= {group: [] for group in missing}
        for record in as_believed(self.whole, self._ontology, missing, self._known_at):
            self._groups[record.group].append(record)
            self._by_id[record.id] = record
        return [r for group in groups for r in self._groups[group] if isinstance(r, kind)]

    def _was_said(self, record: Message | Passage) -> bool:
        return record.said_at <= latest_moment(self._known_at, record.said_at.tzinfo)
