"""What was believed on each earlier day: the fold again, over the claims said by then."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Self

from graphmem.history.grouping import fold_all
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity, Event, Fact, Transition, in_group
from graphmem.model.ontology import Ontology
from graphmem.store.interface import Records

Folded = Fact | Transition | Event
_MOST_CLAIMS_FOLDED = 40_000  # a history that is told day by day costs the square of its length


@dataclass
class Belief:
    """A fact or an event, as it stood from one day up to another."""

    record: Fact | Event
    change: Transition | None  # the one that leads to it
    since: date | None = None
    until: date | None = None  # None if it is still believed


def beliefs_in(records: Sequence[Folded], since: date | None = None) -> list[Belief]:
    changes = [record for record in records if isinstance(record, Transition)]
    changes.sort(key=lambda change: not change.predicate.startswith("^"))  # a subject's own wins
    leading = {change.fact_id: change for change in changes}
    return [Belief(r, leading.get(r.id), since) for r in records if not isinstance(r, Transition)]


@dataclass
class Past:
    """The claims behind a timeline. It folds on demand, and needs no open memory for that."""

    claims: dict[str, list[Claim]]  # by group
    rivals: dict[str, list[Claim]]  # by rivalry
    entities: dict[str, Entity]
    ontology: Ontology

    @classmethod
    def read(cls, records: Records, ontology: Ontology, groups: Iterable[str]) -> Self:
        past = cls(defaultdict(list), defaultdict(list), {}, ontology)
        claims = records.find(Claim, {in_group(group) for group in groups})
        rivals = records.find(Claim, {claim.rivalry for claim in claims} - {""})
        for claim in claims:
            past.claims[claim.group].append(claim)
        for claim in rivals:
            past.rivals[claim.rivalry].append(claim)
        named = {each for claim in (*claims, *rivals) for each in claim.entities.values()}
        past.entities = records.get(Entity, named)
        return past

    def days(self) -> list[date]:
        """Those on which something was said or retracted."""
        return sorted({day for group in self.claims for day in _days(self._bearing_on(group))})

    def affordable(self, days: list[date]) -> list[date]:
        """All of them, or an even spread if folding for each would take too long."""
        groups = [(len(c), _days(c)) for c in map(self._bearing_on, self.claims)]
        while sum(n * (len(_stops(own, days)) - 1) for n, own in groups) > _MOST_CLAIMS_FOLDED:
            days = days[::-2][::-1]
        return days

    def beliefs(self, today: Sequence[Folded], days: list[date]) -> Iterator[Belief]:
        """What `known_at` gives on each of the days. A belief that only gained quotes is one."""
        stored: dict[str, list[Folded]] = defaultdict(list)
        for record in today:
            stored[record.group].append(record)
        for group in self.claims | stored:
            *earlier, last = _stops(_days(self._bearing_on(group)), days) or days[-1:]
            held: dict[object, Belief] = {}
            for day in (*earlier, last):
                records = stored[group] if day == last else self._fold(group, day)
                before, held = held, {_gist(each): each for each in beliefs_in(records, day)}
                for gist, old in before.items():
                    if gist in held:
                        held[gist].since = old.since
                    else:
                        old.until = day
                        yield old
            yield from held.values()

    def _rivals_of(self, group: str) -> list[Claim]:
        rivalries = {claim.rivalry for claim in self.claims.get(group, ())}
        return [claim for rivalry in rivalries for claim in self.rivals.get(rivalry, ())]

    def _bearing_on(self, group: str) -> list[Claim]:
        return [*self.claims.get(group, ()), *self._rivals_of(group)]

    def _fold(self, group: str, day: date) -> list[Folded]:
        own, rivals = _said_by(self.claims[group], day), _said_by(self._rivals_of(group), day)
        return fold_all(own, self.entities, self.ontology, rivals)


def _days(claims: Iterable[Claim]) -> set[date]:
    return {at.date() for c in claims for at in (c.evidence.said_at, c.corrected_at) if at}


def _stops(own: set[date], days: list[date]) -> list[date]:
    """For each of one's own days, the first of `days` by which it has come."""
    return sorted({days[bisect_left(days, day)] for day in own})


def _said_by(claims: list[Claim], day: date) -> list[Claim]:
    return [
        claim.model_copy(update={"corrected_at": None})
        if claim.corrected_at and claim.corrected_at.date() > day
        else claim
        for claim in claims
        if claim.evidence.said_at.date() <= day
    ]


def _gist(belief: Belief) -> object:
    return belief.record.model_copy(update={"evidence": ()}), belief.change
