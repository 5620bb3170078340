"""The fold: claims about one subject and predicate in, intervals and transitions out.

It does no I/O, reads no clock, and gives the same result for the claims in any order.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import pairwise

from graphmem.history.claims import evidence_of, said_order
from graphmem.history.statements import (
    Statement,
    apply_corrections,
    moment_of_change,
    refers_to,
    statements,
    with_finest_periods,
)
from graphmem.model.assertion import FactAssertion, Modality
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity, Fact, FactStatus, Transition
from graphmem.model.ontology import Ontology
from graphmem.model.record import content_id
from graphmem.model.time import TICK, Period

# Two homes named within this time, with no word of a move, clash rather than follow each other.
_TOO_SOON_TO_CHANGE = timedelta(days=1)


@dataclass
class _Interval:
    value: Entity
    start: datetime
    claims: list[Claim]
    end: datetime | None = None
    began: Period | None = None
    ended: Period | None = None
    modality: Modality = "asserted"
    status: FactStatus = "valid"


def fold(
    claims: Sequence[Claim], entities: Mapping[str, Entity], ontology: Ontology
) -> tuple[list[Fact], list[Transition]]:
    facts: list[Fact] = []
    transitions: list[Transition] = []
    first = claims[0]
    attribute = isinstance(first.assertion, FactAssertion) and first.assertion.attribute
    subject = entities[first.entities["subject"]]
    for predicate, said in _lanes(statements(claims, entities)).items():
        single = attribute or ontology.is_single(predicate)
        apply_corrections(said, single=single, ontology=ontology)
        lane = _Lane(ontology, single, attribute, ontology.is_permanent(predicate))
        lane.walk(said)
        states = [_fact(first.group, subject, predicate, each) for each in lane.intervals]
        facts += states + [_fact(first.group, subject, predicate, each) for each in lane.asides]
        transitions += _transitions(states) if single else []
    return facts, transitions


def _lanes(said: list[Statement]) -> dict[str, list[Statement]]:
    """By predicate, with "the deadline" read as the last fuller name: "project_deadline"."""
    lanes: dict[str, list[Statement]] = {}
    latest: dict[str, Statement] = {}  # in the order last spoken of
    for statement in said:
        own = set(statement.predicate.split("_"))
        name = statement.predicate
        if name not in lanes:
            fuller = [
                other
                for other, last in latest.items()
                if own < set(other.split("_")) and _same_sort(last.value, statement.value)
            ]
            name = fuller[-1] if fuller else name
        lanes.setdefault(name, []).append(statement)
        latest.pop(name, None)
        latest[name] = statement
    return lanes


def _same_sort(one: Entity | None, other: Entity | None) -> bool:
    return one is None or other is None or (one.period is None) == (other.period is None)


@dataclass
class _Lane:
    ontology: Ontology
    single: bool
    attribute: bool
    permanent: bool
    intervals: list[_Interval] = field(default_factory=list)  # in time order
    current: dict[str, _Interval] = field(default_factory=dict)
    _asides: dict[tuple[str, Modality, FactStatus], _Interval] = field(default_factory=dict)
    _undated_past: list[tuple[Entity, Statement]] = field(default_factory=list)

    @property
    def asides(self) -> list[_Interval]:
        """Claims that are no state: plans, wishes, denials and what was corrected."""
        return list(self._asides.values())

    def walk(self, said: list[Statement]) -> None:
        for statement in said:
            if not _changes_state(statement):
                self._set_aside(statement)
        for at, statement in self._in_time_order([s for s in said if _changes_state(s)]):
            if statement.phase == "ends" or statement.modality == "negated":
                self._end(statement, at)
            elif statement.value and statement.phase == "held":
                self._recall(statement.value, statement, at)
            elif statement.value:
                self._hold(statement.value, statement, at)
        self._place_undated_past()
        self._dispute_denials(said)

    def _in_time_order(self, said: list[Statement]) -> list[tuple[datetime, Statement]]:
        said = with_finest_periods([step for statement in said for step in _steps(statement)])
        timed = [
            (moment_of_change(s, said, single=self.single) if s.phase != "holds" else s.at, s)
            for s in said
        ]
        return sorted(
            timed, key=lambda t: (t[0], _rank_at_one_moment(t[1]), said_order(t[1].claim))
        )

    def _hold(self, value: Entity, statement: Statement, at: datetime) -> None:
        began = statement.period if statement.phase == "begins" else None
        if statement.previous and statement.previous != value:
            self._hand_over(statement.previous, statement, at)
        interval = self.current.get(value.id) or self._vaguely_meant(value, statement)
        if interval:
            interval.claims.append(statement.claim)
            if began and not interval.began and began.start <= interval.start < began.end:
                interval.began = began
            return
        interval = _Interval(value, at, [statement.claim], began=began)
        if self.single:
            for old in list(self.current.values()):
                if self._clash(old, statement):
                    old.status = interval.status = "disputed"
                self._close(old, at, began)
        self._open(interval)

    def _vaguely_meant(self, value: Entity, statement: Statement) -> _Interval | None:
        """ "I drive a car" after "I drive a Skoda" tells nothing new."""
        if not self.single or value.named or statement.phase != "holds" or self.attribute:
            return None
        return next(iter(self._held(value)), None)

    def _clash(self, old: _Interval, new: Statement) -> bool:
        if self.permanent:
            return True
        last = max(old.claims, key=said_order)
        assert isinstance(last.assertion, FactAssertion)
        if new.phase != "holds" or last.assertion.phase != "holds" or new.period:
            return False
        gap = abs(new.said_at - last.evidence.said_at)
        return not gap if self.attribute else gap < _TOO_SOON_TO_CHANGE

    def _hand_over(self, previous: Entity, statement: Statement, at: datetime) -> None:
        """ "From X to Y" says that X held until then, whether or not that was known."""
        held = self._held(previous)
        if held and not self.single:
            self._close(held[0], at, statement.period)
        last = self.intervals[-1] if self.intervals else None
        if held or (statement.value and statement.value.id in self.current):
            return
        if last and refers_to(previous, last.value, self.ontology):
            return
        if previous.named or previous.number is not None or previous.period or not self.current:
            self._until(previous, statement, at)

    def _end(self, statement: Statement, at: datetime) -> None:
        value = statement.value
        everything = list(self.current.values())
        held = self._held(value) if value else everything[-1:]
        if value and not value.named and len(held) > 1 and statement.phase == "ends":
            held = []  # "sold the car", and there were two
        for interval in held:
            interval.claims.append(statement.claim)
            self._close(interval, at, statement.period)
        if held or value is None:
            return
        over = [i for i in self.intervals if refers_to(value, i.value, self.ontology)]
        if statement.phase != "ends":
            self._set_aside(statement)
        elif over:
            over[-1].claims.append(statement.claim)
        elif not (self.single and self.current) or (
            value.named and statement.period and value.type == everything[0].value.type
        ):
            self._until(value, statement, at)
        elif value.named:
            self._undated_past.append((value, statement))

    def _recall(self, value: Entity, statement: Statement, at: datetime) -> None:
        """ "I used to live in Leeds": over by now, and no more is known."""
        known = [i for i in self.intervals if i.value.id == value.id]
        if not known:
            self._undated_past.append((value, statement))
            return
        known[-1].claims.append(statement.claim)
        if known[-1].end is None:
            self._close(known[-1], at, None)

    def _place_undated_past(self) -> None:
        for value, statement in reversed(self._undated_past):
            known = [i for i in self.intervals if i.value.id == value.id]
            if known and known[0].start <= statement.said_at:
                known[0].claims.append(statement.claim)
                continue
            end = statement.said_at
            if self.intervals and self.single:
                end = min(end, self.intervals[0].start)
            self.intervals.insert(0, _Interval(value, end - TICK, [statement.claim], end))

    def _dispute_denials(self, said: list[Statement]) -> None:
        """ "I have never lived there" clashes with having lived there; neither side wins."""
        for s in said:
            denial = s.value and self._asides.get((s.value.id, "negated", "valid"))
            if denial and s.claim.assertion.never and not s.corrected:
                for interval in self.intervals:
                    if interval.value == s.value and interval.start <= s.said_at:
                        interval.status = denial.status = "disputed"

    def _until(self, value: Entity, statement: Statement, at: datetime) -> None:
        """Record a state of which only the end is known."""
        for old in list(self.current.values()) if self.single else []:
            self._close(old, at - TICK, None)
        interval = _Interval(value, at - TICK, [statement.claim])
        self._open(interval)
        self._close(interval, at, statement.period)

    def _held(self, value: Entity) -> list[_Interval]:
        if value.id in self.current:
            return [self.current[value.id]]
        return [i for i in self.current.values() if refers_to(value, i.value, self.ontology)]

    def _open(self, interval: _Interval) -> None:
        for last in reversed(self.intervals):
            if self.single or last.value.id == interval.value.id:
                interval.start = max(interval.start, last.end or last.start)
                break
        self.intervals.append(interval)
        self.current[interval.value.id] = interval

    def _close(self, interval: _Interval, at: datetime, period: Period | None) -> None:
        interval.end, interval.ended = max(at, interval.start + TICK), period
        del self.current[interval.value.id]

    def _set_aside(self, statement: Statement) -> None:
        if statement.value is None:
            return
        status: FactStatus = "corrected" if statement.corrected else "valid"
        key = statement.value.id, statement.modality, status
        earlier = self._asides.get(key)
        if earlier and not statement.period:
            earlier.claims.append(statement.claim)
            return
        claims = [*(earlier.claims if earlier else []), statement.claim]
        self._asides[key] = _Interval(
            statement.value,
            statement.at,
            claims,
            end=statement.at,
            began=statement.period,
            modality=statement.modality,
            status=status,
        )


def _rank_at_one_moment(statement: Statement) -> int:
    """ "I live in Oslo" and "I moved to Bergen", with one timestamp, end in Bergen."""
    if statement.phase == "ends":  # "I quit my job" is not about the new one beside it
        return 3 if statement.value and not statement.period else 1
    return {"held": 0, "holds": 2, "begins": 4}[statement.phase]


def _changes_state(statement: Statement) -> bool:
    if statement.modality == "negated" and not statement.corrected:
        # "I didn't move", "I didn't live there then" and "I never did" leave the present as it is.
        assertion = statement.claim.assertion
        return statement.phase in ("holds", "ends") and not (assertion.never or assertion.corrects)
    return statement.is_state


def _steps(statement: Statement) -> Iterator[Statement]:
    """A statement that tells both ends of a state, as its start and its end."""
    period, until = statement.period, statement.until
    if statement.modality != "asserted" or statement.phase == "ends":
        yield statement
    elif until and (statement.phase == "held" or until.start <= statement.said_at):
        if period:
            yield replace(statement, phase="begins")
        yield replace(statement, phase="ends", period=until, previous=None)
    elif statement.phase == "held" and period:
        yield replace(statement, phase="holds")
        over_by = max(min(period.end, statement.said_at), period.start + TICK)
        yield replace(statement, phase="ends", period=None, said_at=over_by, previous=None)
    else:
        yield statement


def _fact(group: str, subject: Entity, predicate: str, interval: _Interval) -> Fact:
    claims = sorted(interval.claims, key=said_order)
    evidence = evidence_of(claims)
    return Fact(
        id=content_id(
            group,
            predicate,
            interval.value.id,
            interval.start.timestamp(),
            interval.modality,
            interval.status == "corrected",
        ),
        group=group,
        subject_id=subject.id,
        subject=subject.name,
        predicate=predicate,
        object_id=interval.value.id,
        object=interval.value.name,
        valid_from=interval.start,
        valid_to=interval.end,
        began=interval.began,
        ended=interval.ended,
        modality=interval.modality,
        status=interval.status,
        reason=next((c.assertion.reason for c in claims if c.assertion.reason), ""),
        said_at=evidence[0].said_at,
        evidence=evidence,
        confidence=max(claim.assertion.confidence for claim in claims),
    )


def _transitions(states: list[Fact]) -> list[Transition]:
    return [
        Transition(
            id=content_id(old.id, new.id),
            group=new.group,
            subject_id=new.subject_id,
            subject=new.subject,
            predicate=new.predicate,
            from_id=old.object_id,
            from_value=old.object,
            to_id=new.object_id,
            to_value=new.object,
            at=new.valid_from,
            period=new.began,
            fact_id=new.id,
        )
        for old, new in pairwise(states)
        if old.object_id != new.object_id and not old.status == new.status == "disputed"
    ]
