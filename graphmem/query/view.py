"""A tenant with only the messages that a filter admits: a reader that folds as it reads."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any, TypeVar, cast

from graphmem.errors import QueryError
from graphmem.history.grouping import fold_all
from graphmem.history.names import Names
from graphmem.history.resolve import describe
from graphmem.model.assertion import Extraction
from graphmem.model.claim import USAGES, Claim, Naming, using
from graphmem.model.graph import Entity, Event, Fact, Transition, in_group
from graphmem.model.log import Edit, in_force
from graphmem.model.message import EVERY, Message, Passage, Succession
from graphmem.model.notes import Note, Standing
from graphmem.model.ontology import Ontology
from graphmem.model.predicates import PredicateUse
from graphmem.model.record import Record
from graphmem.model.tenant import PROFILE_ID, Profile
from graphmem.query.filters import Filter, is_by
from graphmem.store.interface import Hit, R, Reader, TermStatistics, Vector, Version

T = TypeVar("T")
Folded = Fact | Transition | Event
_FOLDED = (Fact, Transition, Event)
_WORDLESS = (Succession, Standing)


def narrowed(whole: Reader, ontology: Ontology, admitting: Filter) -> Reader:
    return whole if admitting == Filter() else View(whole, ontology, admitting)


class View:
    """It lasts for one question. A kind of record that it does not know is hidden."""

    def __init__(self, whole: Reader, ontology: Ontology, admitting: Filter) -> None:
        self.whole, self._ontology, self._filter = whole, ontology, admitting
        self._groups: dict[str, list[Folded]] = {}
        self._by_id: dict[str, Folded] = {}
        self._admitted: dict[str, bool] = {}  # by a message's id, going by its labels
        self._entities: dict[str, Entity | None] = {}
        self._is_claimed = cache(self._has_claim)

    @property
    def user_id(self) -> str:
        return self.whole.user_id

    def get(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        wanted = dict.fromkeys(ids)
        found = self._seen(kind, self.whole.get(kind, wanted).values())
        found += [r for id_ in wanted if isinstance(r := self._by_id.get(id_), kind)]
        return {record.id: record for record in found if record.id in wanted}

    def standing_for(self, kind: type[R], ids: Iterable[str]) -> dict[str, R]:
        """All that is believed of the histories that these stored records are part of."""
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
        if limit is not None and kind not in _FOLDED:
            read = partial(self.whole.range, kind, tag, start=start, stop=stop, reverse=reverse)
            return _enough(
                lambda most: read(limit=most),
                lambda stored: [r for r in self._seen(kind, stored) if tag in r.tags()],
                limit,
            )
        found = [
            record
            for record in self.find(kind, [tag])
            if (start or "") <= record.order() and (stop is None or record.order() < stop)
        ]
        return (found[::-1] if reverse else found)[:limit]

    def scan(self, kind: type[R]) -> Iterator[R]:
        return iter(self._seen(kind, self.whole.scan(kind)))

    def count(self, kind: type[Record]) -> int:
        return sum(1 for _ in self.scan(kind))

    def held(self) -> "View":
        return self

    def version(self) -> Version:
        return self.whole.version()

    def match(self, terms: Iterable[str], limit: int) -> list[Hit]:
        return _enough(partial(self.whole.match, list(terms)), self._hits, limit)

    def term_statistics(self, terms: Iterable[str]) -> TermStatistics:
        """How rare a word is goes by the whole tenant, but one that only others hold is absent."""
        whole = self.whole.term_statistics(terms)
        held = {t: n if n and self.match([t], 1) else 0 for t, n in whole.frequencies.items()}
        return whole._replace(frequencies=held)

    def nearest(self, vector: Vector, limit: int) -> list[Hit]:
        return _enough(partial(self.whole.nearest, vector), self._hits, limit)

    def vectors(self, passage_ids: Iterable[str]) -> dict[str, Vector]:
        return self.whole.vectors(passage_ids)

    def query(self, cypher: str, params: Mapping[str, Any]) -> list[dict[str, Any]]:
        raise QueryError("Cypher sees only the whole graph, as it is known now.")

    def _hits(self, hits: Sequence[Hit]) -> list[Hit]:
        """A passage's id starts with its message's, which saves reading most of those outside."""
        sources = {hit.passage_id: hit.passage_id.rpartition("-")[0] for hit in hits}
        admitted = self._labelled(sources.values())
        seen = self.get(Passage, (id_ for id_, source in sources.items() if source in admitted))
        return [hit for hit in hits if hit.passage_id in seen]

    def _seen(self, kind: type[R], records: Iterable[R]) -> list[R]:
        """What stands in the place of these stored records."""
        stored: list[Any] = list(records)
        if kind in _WORDLESS or (kind in _NAMES and not self._filter.hides_names):
            return stored
        if kind in _FOLDED:
            return [r for r in self._folded(stored) if isinstance(r, kind)]
        return cast(list[R], _SEEN[kind](self, stored)) if kind in _SEEN else []

    def _labelled(self, message_ids: Iterable[str]) -> set[str]:
        """Those of the messages that have the filter's labels."""
        ids = set(message_ids)
        if not self._filter.reads_labels:
            return ids
        unread = ids - self._admitted.keys()
        self._admitted |= dict.fromkeys(unread, False)
        for message in self.whole.get(Message, unread).values() if unread else ():
            self._admitted[message.id] = self._filter.admits(message)
        return {message_id for message_id in ids if self._admitted[message_id]}

    def _said(self, things: Sequence[T], source: Callable[[T], Any]) -> list[T]:
        """`source` gives what has a thing's `message_id` and `said_at`."""
        timely = [thing for thing in things if self._filter.covers(source(thing).said_at)]
        admitted = self._labelled(source(thing).message_id for thing in timely)
        return [thing for thing in timely if source(thing).message_id in admitted]

    def _messages(self, stored: list[Message]) -> list[Message]:
        return [m for m in stored if self._filter.admits(m) and self._filter.covers(m.said_at)]

    def _passages(self, stored: list[Passage]) -> list[Passage]:
        return self._said(stored, lambda passage: passage)

    def _extractions(self, stored: list[Extraction]) -> list[Extraction]:
        seen = self.get(Message, (extraction.id for extraction in stored))
        return [extraction for extraction in stored if extraction.id in seen]

    def _notes(self, stored: list[Note]) -> list[Note]:
        """One with no evidence has no labels, and goes by when it was written."""
        seen = set(self._said([e for note in stored for e in note.evidence], lambda e: e))
        return [
            note
            for note in stored
            if seen.issuperset(note.evidence)
            and (
                note.evidence
                or (not self._filter.reads_labels and self._filter.covers(note.written_at))
            )
        ]

    def _claims(self, stored: list[Claim]) -> list[Claim]:
        """Less any that was tied to an entity which only a hidden message names."""
        claims = self._said(stored, lambda claim: claim.evidence)
        if self._filter.hides_names:
            named = self.get(Entity, {each for claim in claims for each in claim.entities.values()})
            claims = [claim for claim in claims if named.keys() >= set(claim.entities.values())]
        return [self._corrected(claim) if claim.corrected_at else claim for claim in claims]

    def _corrected(self, claim: Claim) -> Claim:
        """A hidden correction does not count. A retraction does, from when it was made."""
        later = self._said(self.whole.find(Claim, [f"replaces:{claim.id}"]), lambda c: c.evidence)
        times = [correction.evidence.said_at for correction in later] or [
            edit.made_at
            for edit in self._edits
            if edit.action == "retract"
            and claim.signature in edit.targets
            and is_by(edit.made_at, self._filter.known_at)
        ]
        return claim.model_copy(update={"corrected_at": min(times, default=None)})

    def _folded(self, stored: list[Folded]) -> list[Folded]:
        groups = dict.fromkeys(record.group for record in stored)
        if missing := groups.keys() - self._groups.keys():
            claims = self._claims(self.whole.find(Claim, map(in_group, missing)))
            rivals = self._claims(self.whole.find(Claim, {c.rivalry for c in claims} - {""}))
            entities = self.get(
                Entity, {e for c in (*claims, *rivals) for e in c.entities.values()}
            )
            self._groups |= {group: [] for group in missing}
            for record in fold_all(claims, entities, self._ontology, rivals):
                self._groups[record.group].append(record)
                self._by_id[record.id] = record
        return [record for group in groups for record in self._groups[group]]

    def _has_claim(self, tag: str) -> bool:
        said = partial(self._said, source=lambda claim: claim.evidence)
        return bool(_enough(lambda most: self.whole.range(Claim, tag, limit=most), said, 1))

    def _namings(self, stored: list[Naming]) -> list[Naming]:
        return [naming for naming in stored if self._is_claimed(f"naming:{naming.id}")]

    def _described(self, stored: list[Entity]) -> list[Entity]:
        """Each with only the names and nouns that admitted messages give it."""
        unread = {entity.id: list[Naming]() for entity in stored if entity.id not in self._entities}
        for naming in self.find(Naming, [f"entity:{each}" for each in unread]) if unread else ():
            unread[naming.entity_id].append(naming)
        for entity_id, own in unread.items():
            self._entities[entity_id] = describe(own, self._names, self._profile) if own else None
        return [seen for entity in stored if (seen := self._entities[entity.id])]

    def _predicates(self, stored: list[PredicateUse]) -> list[PredicateUse]:
        seen = []
        for use in stored:
            names = (use.name, *use.aliases)
            used = {n for n in names if any(self._is_claimed(using(n, how)) for how in USAGES)}
            update = {"aliases": tuple(sorted(used - {use.name})), "typed": (*used & {*use.typed},)}
            seen += [use.model_copy(update=update)] if used else []
        return seen

    @cached_property
    def _profile(self) -> Profile:
        profile = self.whole.get(Profile, [PROFILE_ID]).get(PROFILE_ID, Profile())
        silent = set(profile.speakers)
        for message in self.whole.scan(Message) if silent else ():
            if message.name in silent and self._messages([message]):
                silent.remove(message.name)
                if not silent:
                    break
        speakers = tuple(name for name in profile.speakers if name not in silent)
        return profile.model_copy(update={"speakers": speakers})

    @cached_property
    def _edits(self) -> list[Edit]:
        return in_force(self.whole.find(Edit, [EVERY]))

    @cached_property
    def _names(self) -> Names:
        return Names(self._ontology, self._edits)


_Readings = dict[type[Record], Callable[[View, list[Any]], list[Any]]]
_NAMES: _Readings = {
    Entity: View._described,
    Naming: View._namings,
    PredicateUse: View._predicates,
    Profile: lambda view, stored: [view._profile] if stored else [],
}
_SEEN: _Readings = _NAMES | {
    Message: View._messages,
    Passage: View._passages,
    Extraction: View._extractions,
    Note: View._notes,
    Claim: View._claims,
}


def _enough(
    read: Callable[[int], list[T]], keep: Callable[[list[T]], list[T]], limit: int
) -> list[T]:
    """The first `limit` that are kept, however far down they are."""
    most = max(limit, 1) * 2
    while len(kept := keep(offered := read(most))) < limit and len(offered) == most:
        most *= 8
    return kept[:limit]
