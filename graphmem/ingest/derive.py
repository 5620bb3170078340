"""Keeping the graph equal to what the log implies, by redoing only what a change can reach."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from graphmem.history.claims import bound, claims_of
from graphmem.history.grouping import fold_all
from graphmem.history.names import Names
from graphmem.history.resolve import describe, resolve
from graphmem.model.assertion import Extraction
from graphmem.model.claim import Claim, Naming
from graphmem.model.graph import Entity, Event, Fact, Transition, in_group
from graphmem.model.log import Edit, in_force
from graphmem.model.message import EVERY, Message
from graphmem.model.ontology import Ontology
from graphmem.model.record import Record, from_message
from graphmem.model.tenant import Profile
from graphmem.store.interface import Transaction

Extracted = Mapping[str, tuple[Message, Extraction] | None]  # None: the message is gone
DERIVED: tuple[type[Record], ...] = (Transition, Fact, Event, Entity, Claim, Naming)


class Deriver:
    """One change to one tenant's graph, inside a transaction."""

    def __init__(self, tx: Transaction, ontology: Ontology, profile: Profile) -> None:
        edits = in_force(tx.find(Edit, [EVERY]))
        self.tx, self.ontology, self.profile = tx, ontology, profile
        self.names = Names(ontology, edits)
        self.retracted = {
            signature: edit.made_at
            for edit in edits
            if edit.action == "retract"
            for signature in edit.targets
        }
        self.groups: set[str] = set()  # those to fold again

    def update(self, extracted: Extracted, *, speakers_changed: bool = False) -> None:
        old = {c.id: c for c in self.tx.find(Claim, map(from_message, extracted))}
        new: dict[str, Claim] = {}
        used: dict[str, Naming] = {}
        for message, extraction in filter(None, extracted.values()):
            claims, namings = claims_of(message, extraction, self.names)
            new |= {claim.id: claim for claim in claims}
            used |= namings
        kept = {i: c for i, c in old.items() if i in new and new[i].namings == c.namings}
        gone = [claim for claim in old.values() if claim.id not in kept]
        self.tx.delete(Claim, [claim.id for claim in gone])
        self.groups |= {claim.group for claim in gone}

        stored = self.tx.get(Naming, used)
        fresh = [naming for naming in used.values() if naming.id not in stored]
        orphans = self._drop_unused_namings(gone, used)
        seeds = [*fresh, *(self.tx.scan(Naming) if speakers_changed else ())]
        moved, touched = self._resolve(seeds, orphans)
        if speakers_changed:
            touched |= {naming.entity_id for naming in seeds if naming.entity_id}

        replaced = {c.assertion.replaces for c in (*gone, *new.values())} - {""}
        affected = self.tx.find(Claim, [f"naming:{naming_id}" for naming_id in moved])
        self._bind({c.id: c for c in affected} | self.tx.get(Claim, replaced) | new, kept)
        emptied = self._describe(touched)
        self._fold_groups()
        self.tx.delete(Entity, emptied)

    def _drop_unused_namings(self, gone: list[Claim], used: Mapping[str, Naming]) -> list[Naming]:
        doubtful = {naming_id for claim in gone for naming_id in claim.namings.values()}
        unused = [
            naming_id
            for naming_id in sorted(doubtful - used.keys())
            if not self.tx.range(Claim, f"naming:{naming_id}", limit=1)
        ]
        orphans = list(self.tx.get(Naming, unused).values())
        self.tx.delete(Naming, unused)
        return orphans

    def _resolve(self, seeds: list[Naming], orphans: list[Naming]) -> tuple[set[str], set[str]]:
        """The stored namings that now mean another entity, and the entities that are affected."""
        related = {naming.id: naming for naming in seeds}
        frontier, asked = [*seeds, *orphans], set[str]()
        while frontier:
            wanted = {tag for n in frontier for tag in self.names.links(n.mention, n.alias_of)[1]}
            frontier = [n for n in self.tx.find(Naming, wanted - asked) if n.id not in related]
            related |= {naming.id: naming for naming in frontier}
            asked |= wanted
        resolved = resolve(list(related.values()), self.names, self.profile)
        changed = [n for n in resolved if n.entity_id != related[n.id].entity_id]
        self.tx.put(changed)
        before = [related[naming.id] for naming in changed]
        touched = {naming.entity_id for naming in (*changed, *before, *orphans)} - {""}
        return {naming.id for naming in before if naming.entity_id}, touched

    def _bind(self, claims: Mapping[str, Claim], stored: Mapping[str, Claim]) -> None:
        namings = self.tx.get(Naming, {n for c in claims.values() for n in c.namings.values()})
        corrections = self.tx.find(Claim, [f"replaces:{claim_id}" for claim_id in claims])
        corrected: dict[str, list[datetime]] = defaultdict(list)
        for correction in (*corrections, *claims.values()):
            corrected[correction.assertion.replaces].append(correction.evidence.said_at)
        changed = []
        for claim in claims.values():
            corrected_at = min(corrected[claim.id], default=self.retracted.get(claim.signature))
            before, after = stored.get(claim.id, claim), bound(claim, namings, corrected_at)
            if after != before:
                changed.append(after)
                self.groups |= {before.group, after.group} - {""}
        self.tx.put(changed)

    def _describe(self, entity_ids: set[str]) -> set[str]:
        """Bring entities up to date, and return those that nothing mentions any more."""
        namings: dict[str, list[Naming]] = defaultdict(list)
        for naming in self.tx.find(Naming, [f"entity:{each}" for each in entity_ids]):
            namings[naming.entity_id].append(naming)
        stored = self.tx.get(Entity, entity_ids)
        entities = [describe(own, self.names, self.profile) for own in namings.values()]
        changed = [entity for entity in entities if entity != stored.get(entity.id)]
        self.tx.put(changed)
        revised = [f"entity:{entity.id}" for entity in changed if entity.id in stored]
        self.groups |= {claim.group for claim in self.tx.find(Claim, revised)}
        return entity_ids - namings.keys()

    def _fold_groups(self) -> None:
        tags = [in_group(group) for group in self.groups]
        claims = self.tx.find(Claim, tags)
        entities = self.tx.get(Entity, {e for claim in claims for e in claim.entities.values()})
        derived = fold_all(claims, entities, self.ontology)
        for kind in (Transition, Fact, Event):
            stored: dict[str, Record] = {r.id: r for r in self.tx.find(kind, tags)}
            wanted = {record.id: record for record in derived if isinstance(record, kind)}
            self.tx.delete(kind, stored.keys() - wanted.keys())
            self.tx.put(record for record in wanted.values() if record != stored.get(record.id))


def derive_again(tx: Transaction, ontology: Ontology, profile: Profile) -> None:
    """Make the whole graph anew from the logged extractions."""
    for kind in DERIVED:
        tx.delete(kind, [record.id for record in tx.scan(kind)])
    extractions = {e.id: e for e in tx.scan(Extraction) if e.assertions}
    messages = tx.get(Message, extractions)
    Deriver(tx, ontology, profile).update({i: (m, extractions[i]) for i, m in messages.items()})
