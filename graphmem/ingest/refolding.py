"""Folding again just the groups, or the cells or the tail of a group, whose claims have changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from graphmem.history.grouping import fold_all
from graphmem.history.tails import last_events, last_facts, tail_of
from graphmem.model.claim import Claim, cell_tag, spanning
from graphmem.model.graph import Entity, Event, Fact, Transition, in_group, leading_to
from graphmem.model.ontology import Ontology
from graphmem.model.record import Record, from_message
from graphmem.model.tail import Tail
from graphmem.store.interface import Records, Transaction

TAILS = (64, 256)  # how many of a long group's last claims are tried, before it is folded whole


class Refolder:
    """A group with no claim that spans it folds cell by cell, so a hub's edge costs as any does."""

    def __init__(self, tx: Transaction, ontology: Ontology) -> None:
        self.tx, self.ontology = tx, ontology
        self._clear()

    def _clear(self) -> None:
        self._groups: dict[str, list[Claim]] = defaultdict(list)  # the changed claims of each
        self._cells: dict[str, str] = {}  # the group of each
        self._messages: set[str] = set()  # those of the cells' claims, which may be gone
        self._rivalries: set[str] = set()

    def mark(self, claims: Iterable[Claim]) -> None:
        """Note claims as they were before a change, or are after it."""
        for claim in claims:
            if claim.cells:
                self._cells |= dict.fromkeys(claim.cells, claim.group)
                self._messages.add(claim.evidence.message_id)
            else:
                self._groups[claim.group].append(claim)
            if claim.rivalry:
                self._rivalries.add(claim.rivalry)

    def fold(self) -> None:
        tx = self.tx
        self.mark(tx.find(Claim, self._rivalries))
        divided = set(self._cells.values())
        tails = tx.get(Tail, {*self._groups, *divided})
        groups = {
            group
            for group, changed in self._groups.items()
            if group in divided or group not in tails or not self._fold_tail(tails[group], changed)
        }
        groups |= {claim.group for claim in tx.find(Claim, map(spanning, divided - groups))}
        cells = {cell for cell, group in self._cells.items() if group not in groups}
        group_tags = [in_group(group) for group in groups]
        claims = tx.find(Claim, [*group_tags, *cells])
        sources = self._messages | {c.evidence.message_id for c in claims if c.group not in groups}
        self._clear()
        self._replace(
            Tail,
            [tail for group, tail in tails.items() if group in groups],
            self._tails_among(claim for claim in claims if claim.group in groups),
        )

        def is_due(record: Fact | Event) -> bool:
            return record.group in groups or _cell_of(record) in cells

        derived = folded(tx, claims, self.ontology)
        tags = [*group_tags, *(map(from_message, sources) if cells else ())]
        facts = [fact for fact in tx.find(Fact, tags) if is_due(fact)]
        wanted = [each for each in derived if isinstance(each, Fact) and is_due(each)]
        fact_ids = {fact.id for fact in wanted}
        leading = [leading_to(fact.id) for fact in facts if fact.group not in groups]
        self._replace(
            Transition,
            tx.find(Transition, [*group_tags, *leading]),
            [each for each in derived if isinstance(each, Transition) and each.fact_id in fact_ids],
        )
        self._replace(Fact, facts, wanted)
        self._replace(
            Event,
            [event for event in tx.find(Event, tags) if is_due(event)],
            [each for each in derived if isinstance(each, Event)],
        )

    def _tails_among(self, claims: Iterable[Claim]) -> list[Tail]:
        groups: dict[str, list[Claim]] = defaultdict(list)
        for claim in claims:
            groups[claim.group].append(claim)
        long = (own for own in groups.values() if len(own) >= TAILS[0])
        return [tail for own in long if (tail := tail_of(own, self.ontology))]

    def _fold_tail(self, old: Tail, changed: list[Claim]) -> bool:
        """Say whether the group's last claims were enough."""
        tx, group = self.tx, old.id
        for size in TAILS:
            claims = tx.range(Claim, in_group(group), limit=size, reverse=True)[::-1]
            if len(claims) < size or not (tail := tail_of([*claims, *changed], self.ontology, old)):
                return False
            entities = tx.get(Entity, {e for claim in claims for e in claim.entities.values()})
            sources = {from_message(claim.evidence.message_id) for claim in (*claims, *changed)}
            if claims[0].assertion.kind == "event":
                told = [event for event in tx.find(Event, sources) if event.group == group]
                if events := last_events(claims, changed, told, entities):
                    self._replace(Event, *events)
                    return True
                continue
            stored = [fact for fact in tx.find(Fact, sources) if fact.group == group]
            if found := last_facts(claims, changed, stored, entities, self.ontology, tail):
                outdated, facts, transitions = found
                leading = tx.find(Transition, [leading_to(fact.id) for fact in outdated])
                self._replace(Transition, leading, transitions)
                self._replace(Fact, outdated, facts)
                self._replace(Tail, [old], [tail])
                return True
        return False

    def _replace(self, kind: type[Record], old: Sequence[Record], new: Sequence[Record]) -> None:
        stored = {record.id: record for record in old}
        self.tx.delete(kind, stored.keys() - {record.id for record in new})
        self.tx.put(record for record in new if record != stored.get(record.id))


def folded(
    records: Records, claims: list[Claim], ontology: Ontology
) -> list[Fact | Transition | Event]:
    """What stored claims fold into, with the entities and the rival claims that this needs."""
    rivals = records.find(Claim, {claim.rivalry for claim in claims} - {""})
    entity_ids = {each for claim in (*claims, *rivals) for each in claim.entities.values()}
    return fold_all(claims, records.get(Entity, entity_ids), ontology, rivals)


def _cell_of(record: Fact | Event) -> str:
    if isinstance(record, Fact):
        return cell_tag(record.group, record.predicate, record.object_id)
    return cell_tag(record.group, record.text.casefold(), record.period if record.dated else None)
