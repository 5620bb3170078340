"""Keeping the graph equal to what the log implies, by redoing only what a change can reach."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from itertools import islice
from operator import methodcaller
from typing import TypeVar

from graphmem.history.claims import bound, claims_of
from graphmem.history.names import Names
from graphmem.history.predicates import Predicates, predicate_id
from graphmem.history.resolve import describe, resolve
from graphmem.ingest.linking import relinked
from graphmem.ingest.refolding import Refolder
from graphmem.model.assertion import Extraction, FactAssertion
from graphmem.model.claim import LOOSE, USAGES, Claim, Naming, using
from graphmem.model.graph import Entity, Event, Fact, Transition
from graphmem.model.log import Edit, in_force
from graphmem.model.message import EVERY, Message
from graphmem.model.ontology import Ontology
from graphmem.model.predicates import TYPED, Declaration, PredicateUse
from graphmem.model.record import from_message
from graphmem.model.tail import Tail
from graphmem.model.tenant import Profile
from graphmem.store.interface import Records, Transaction

T = TypeVar("T")
Extracted = Mapping[str, tuple[Message, Extraction] | None]  # None: the message is gone
DERIVED = (Tail, Transition, Fact, Event, Entity, Claim, Naming, PredicateUse)
BATCH = 2000  # messages or claims that are held in memory at once
_MOST_NAMESAKES = 20  # a short name that fits more exact names than this picks none of them


class Deriver:
    """One change to one tenant's graph, inside a transaction."""

    def __init__(self, tx: Transaction, ontology: Ontology, profile: Profile) -> None:
        self.tx, self.ontology, self.profile = tx, ontology, profile
        self.edits = in_force(tx.find(Edit, [EVERY]))
        self.names = Names(ontology, self.edits)
        self.retracted = {
            signature: edit.made_at
            for edit in self.edits
            if edit.action == "retract"
            for signature in edit.targets
        }
        self.predicates = self._predicates(
            {name for use in tx.find(PredicateUse, [TYPED]) for name in use.typed}
        )
        self.refolder = Refolder(tx, ontology)
        self._moved: list[Claim] = []  # those that came, went or changed since slots were linked

    def update(self, extracted: Extracted, *, speakers_changed: bool = False) -> None:
        """Follow new, changed and removed messages."""
        old = {c.id: c for c in self.tx.find(Claim, map(from_message, extracted))}
        new: dict[str, Claim] = {}
        used: dict[str, Naming] = {}
        for message, extraction in filter(None, extracted.values()):
            new |= {c.id: c for c in claims_of(message, extraction, self.names, used)}
        kept = {i: c for i, c in old.items() if i in new and new[i].namings == c.namings}
        gone = [claim for claim in old.values() if claim.id not in kept]
        self.tx.delete(Claim, [claim.id for claim in gone])
        self.refolder.mark(gone)
        self._moved += gone
        retyped = self._retype(new.values(), gone)

        stored = self.tx.get(Naming, used)
        seeds = [naming for naming in used.values() if naming.id not in stored]
        orphans = self._drop_unused_namings(gone, used)
        if speakers_changed:
            speakers = [*self.profile.speakers, *filter(None, [self.profile.owner])]
            seeds += self.tx.find(Naming, [LOOSE, *map(self.names.exact_tag, speakers)])
        moved, touched = self._resolve(seeds, orphans)
        if speakers_changed:
            touched |= {naming.entity_id for naming in seeds if naming.entity_id}

        revised = self._rebind(retyped)
        replaced = {c.assertion.replaces for c in (*gone, *new.values())} - {""}
        affected = self.tx.find(Claim, [f"naming:{naming_id}" for naming_id in moved])
        self._bind({c.id: c for c in affected} | self.tx.get(Claim, replaced) | new, kept)
        said = (claim.assertion for claim in (*gone, *new.values()))
        self._finish(touched, {a.predicate for a in said if isinstance(a, FactAssertion)} | revised)

    def follow_claims(self, claims: Iterable[Claim]) -> None:
        """After a retraction of these claims, or its undoing."""
        self._bind({claim.id: claim for claim in claims}, {})
        self.refolder.fold()

    def follow_predicates(self, names: Iterable[str]) -> None:
        """After a declaration, merge or split that bears on these names."""
        self._finish(set(), self._rebind(names))

    def follow_namings(self, namings: Iterable[Naming]) -> None:
        """After a merge or split of entities, given the namings whose keys it may have changed."""
        seeds = [
            naming.model_copy(update={"offers": self.names.offers(naming.mention, naming.alias_of)})
            for naming in namings
        ]
        self.tx.put(seeds)
        moved, touched = self._resolve(seeds, [])
        affected = self.tx.find(Claim, [f"naming:{naming_id}" for naming_id in moved])
        self._bind({claim.id: claim for claim in affected}, {})
        self._finish(touched | {naming.entity_id for naming in seeds}, set())

    def _finish(self, entity_ids: set[str], predicates: set[str]) -> None:
        emptied = self._describe(entity_ids)
        self._link()
        self.refolder.fold()
        self._describe_predicates(predicates)
        self.tx.delete(Entity, emptied)

    def _link(self) -> None:
        linked = {claim.id: claim for claim in relinked(self.tx, self._moved, self.predicates)}
        self._bind(linked, self.tx.get(Claim, linked))
        self._moved = []

    def _predicates(self, typed: set[str]) -> Predicates:
        return Predicates(self.ontology, self.edits, self.tx.find(Declaration, [EVERY]), typed)

    def _retype(self, new: Iterable[Claim], gone: Iterable[Claim]) -> set[str]:
        """The names that typed facts have just begun or ceased to use."""
        before, now = self.predicates.typed, _typed_names(new)
        doubtful = _typed_names(gone) - now
        now |= before - {name for name in doubtful if not self._first(name, "typed")}
        if now != before:
            self.predicates = self._predicates(now)
        return now ^ before

    def _first(self, name: str, usage: str) -> list[Claim]:
        return self.tx.range(Claim, using(name, usage), limit=1)

    def _rebind(self, revised: Iterable[str]) -> set[str]:
        """Move the claims that these names bear on to their slots, and give all of their names."""
        names = {other for name in revised for other in self.predicates.related(name)}
        for tag in (using(name, usage) for name in sorted(names) for usage in USAGES):
            start = ""
            while page := self.tx.range(Claim, tag, start=start, limit=BATCH):
                self._bind({claim.id: claim for claim in page}, {})
                start = page[-1].order() + " "
        return names

    def _describe_predicates(self, names: set[str]) -> None:
        wanted: list[PredicateUse] = []
        for predicate in {self.predicates.resolve(name) for name in names}:
            uses = {
                (name, usage)
                for name in self.predicates.names_of(predicate)
                for usage in USAGES
                if self._first(name, usage)
            }
            if uses:
                attribute = any(usage == "attribute" for _, usage in uses)
                used = {name for name, _ in uses}
                wanted.append(self.predicates.describe(predicate, used, attribute=attribute))
        doubtful = {*names, *map(self.predicates.resolve, names)}
        self.tx.delete(PredicateUse, {*map(predicate_id, doubtful)} - {use.id for use in wanted})
        self.tx.put(wanted)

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
            wanted = {tag for n in frontier for tag in self.names.wants(n.mention, n.alias_of)}
            fuller = {tag for n in frontier for tag in self.names.wants_few(n.mention)}
            found = self.tx.find(Naming, wanted - asked)
            for tag in fuller - asked:
                found += self.tx.range(Naming, tag, limit=_MOST_NAMESAKES)
            found = [naming for naming in found if naming.id not in related]
            related |= {naming.id: naming for naming in found}
            asked |= wanted | fuller
            # What an exact name means depends on no other, so the search ends there.
            frontier = [naming for naming in found if not naming.mention.exact]
        resolved = resolve(list(related.values()), self.names, self.profile)
        changed = [n for n in resolved if n.identity != related[n.id].identity]
        self.tx.put(changed)
        before = [related[naming.id] for naming in changed]
        touched = {naming.entity_id for naming in (*changed, *before, *orphans)} - {""}
        return {naming.id for naming in before if naming.entity_id}, touched

    def _bind(self, claims: Mapping[str, Claim], stored: Mapping[str, Claim]) -> None:
        namings = self.tx.get(Naming, {n for c in claims.values() for n in c.namings.values()})
        replaceable = [f"replaces:{claim.id}" for claim in claims.values() if not claim.is_typed]
        corrected: dict[str, list[datetime]] = defaultdict(list)
        for correction in (*self.tx.find(Claim, replaceable), *claims.values()):
            corrected[correction.assertion.replaces].append(correction.evidence.said_at)
        changed = []
        for claim in claims.values():
            corrected_at = min(corrected[claim.id], default=self.retracted.get(claim.signature))
            before = stored.get(claim.id, claim)
            after = bound(claim, namings, self.predicates, corrected_at)
            if not before.group or after != before:
                changed.append(after)
                self.refolder.mark([before, after] if before.group else [after])
                self._moved += [before, after]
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
        revised = [
            f"entity:{entity.id}"
            for entity in changed
            if (old := stored.get(entity.id))
            and entity != old.model_copy(update={"aliases": entity.aliases})  # no fold reads those
        ]
        self.refolder.mark(self.tx.find(Claim, revised))
        return entity_ids - namings.keys()


def _typed_names(claims: Iterable[Claim]) -> set[str]:
    said = (claim.assertion for claim in claims if claim.is_typed)
    return {each.predicate for each in said if isinstance(each, FactAssertion)}


def chunks(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def derive_again(tx: Transaction, ontology: Ontology, profile: Profile) -> None:
    """Make the whole graph anew from the logged extractions."""
    for step in derivation(tx, ontology, profile):
        step(tx)


def derivation(
    records: Records, ontology: Ontology, profile: Profile
) -> Iterator[Callable[[Transaction], None]]:
    """The same, in steps of a bounded size."""

    def derive(extractions: list[Extraction], tx: Transaction) -> None:
        messages = tx.get(Message, [extraction.id for extraction in extractions])
        extracted = {e.id: (messages[e.id], e) for e in extractions if e.id in messages}
        Deriver(tx, ontology, profile).update(extracted)

    for kind in DERIVED:
        for ids in chunks(record.id for record in records.scan(kind)):
            yield methodcaller("delete", kind, ids)
    for chunk in chunks(each for each in records.scan(Extraction) if each.assertions):
        yield partial(derive, chunk)
