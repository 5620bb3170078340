"""Walking through one subject's statements about one predicate, in time order."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from graphmem.history.claims import said_order
from graphmem.history.statements import Statement, refers_to
from graphmem.history.takeovers import Tenure
from graphmem.history.timing import in_time_order
from graphmem.model.assertion import FactAssertion, Modality
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity, FactStatus
from graphmem.model.ontology import Ontology
from graphmem.model.time import TICK, Period

# Two homes named within this time, with no word of a move, clash rather than follow each other.
_TOO_SOON_TO_CHANGE = timedelta(days=1)

# Why a predicate has one value at a time, which decides what a new value ends:
#   declared   every other value
#   listed     every other, but for a typed fact that gave both of its ends
#   attribute  the same, but typed facts do not end one another
Exclusion = Literal["declared", "listed", "attribute"]


@dataclass(eq=False)
class Interval:
    value: Entity
    start: datetime
    claims: list[Claim]
    end: datetime | None = None
    began: Period | None = None
    ended: Period | None = None
    modality: Modality = "asserted"
    status: FactStatus = "valid"
    opener: Statement | None = None
    span: Statement | None = None  # the typed fact that gave both of its ends
    replaced: Entity | None = None  # the value that it was said to take over from
    overlaps: bool = False  # it began while another interval of its value was open


@dataclass
class Lane:
    ontology: Ontology
    exclusion: Exclusion | None
    attribute: bool
    permanent: bool
    tenures: Mapping[str, Tenure]
    intervals: list[Interval] = field(default_factory=list)  # in time order
    current: dict[str, list[Interval]] = field(default_factory=dict)  # the open ones, by value
    _of_value: dict[str, list[Interval]] = field(default_factory=lambda: defaultdict(list))
    _of_span: dict[str, Interval] = field(default_factory=dict)  # by claim id
    # The open intervals that a new value ends, and those that only one from chat ends.
    _exposed: dict[Interval, None] = field(default_factory=dict)
    _exposed_to_chat: dict[Interval, None] = field(default_factory=dict)
    _asides: dict[tuple[str, Modality, FactStatus], Interval] = field(default_factory=dict)
    _undated_past: list[tuple[Entity, Statement]] = field(default_factory=list)

    @property
    def single(self) -> bool:
        return self.exclusion is not None

    @property
    def asides(self) -> list[Interval]:
        """Claims that are no state: plans, wishes, denials and what was corrected."""
        return list(self._asides.values())

    def walk(self, said: list[Statement]) -> None:
        for statement in said:
            if not _changes_state(statement):
                self._set_aside(statement)
        states = [statement for statement in said if _changes_state(statement)]
        for at, statement in in_time_order(states, self.tenures, single=self.single):
            if statement.taken_over and statement.value:
                for interval in list(self.current.get(statement.value.id, ())):
                    self._close(interval, at, statement.period)
            elif statement.is_span and statement.phase == "ends":
                self._end_span(statement, at)
            elif statement.phase == "ends" or statement.modality == "negated":
                self._end(statement, at)
            elif statement.value and statement.phase == "held":
                self._recall(statement.value, statement, at)
            elif statement.value:
                self._hold(statement.value, statement, at)
        self._place_undated_past()
        self._dispute_denials(said)

    def _hold(self, value: Entity, statement: Statement, at: datetime) -> None:
        began = statement.period if statement.phase == "begins" else None
        replaced = None
        if statement.previous and statement.previous != value:
            replaced = self._hand_over(statement.previous, statement, at)
        interval = self._continued(value, statement) or self._vaguely_meant(value, statement)
        if interval:
            interval.claims.append(statement.claim)
            if began and not interval.began and began.start <= interval.start < began.end:
                interval.began = began
        else:
            interval = Interval(value, at, [statement.claim], began=began, opener=statement)
            for old in self._ended_by(statement):
                if self._clash(old, statement):
                    old.status = interval.status = "disputed"
                self._close(old, at, began)
            self._open(interval, statement)
        interval.replaced = interval.replaced or replaced
        if (tenure := self.tenures.get(statement.claim.id)) and tenure.disputed:
            interval.status = "disputed"
        if statement.is_span:
            self._bound(interval, statement)

    def _continued(self, value: Entity, new: Statement) -> Interval | None:
        """The open interval that a statement is about. A typed span is no part of another."""
        for old in self.current.get(value.id, [])[-1:]:
            if not (old.span or new.is_span) or new.phase != "begins" or not new.period:
                return old
            if old.span and new.is_span:  # the same one again, perhaps with its end amended
                agrees = old.span.until == new.until or old.span.said_at != new.said_at
                return old if agrees and old.span.period == new.period else None
            start = old.began or Period.instant(old.start)
            return old if start.overlaps(new.period) else None
        return None

    def _vaguely_meant(self, value: Entity, statement: Statement) -> Interval | None:
        """ "I drive a car" after "I drive a Skoda" tells nothing new."""
        if not self.single or value.named or statement.phase != "holds" or self.attribute:
            return None
        return next(iter(self._held(value, statement)), None)

    def _ended_by(self, new: Statement) -> list[Interval]:
        return [*self._exposed, *(() if new.is_typed else self._exposed_to_chat)]

    def _clash(self, old: Interval, new: Statement) -> bool:
        if self.permanent:
            return True
        if new.is_typed and old.opener and old.opener.is_typed and new.ties_with(old.opener):
            return True
        last = max(old.claims, key=said_order)
        assert isinstance(last.assertion, FactAssertion)
        agents = {_agent(last), _agent(new.claim)}
        are_rivals = len(agents) == 2 and None not in agents
        if new.is_typed and old.opener and old.opener.is_typed and not are_rivals:
            return False
        if new.phase != "holds" or last.assertion.phase != "holds" or new.period:
            return False
        gap = abs(new.said_at - last.evidence.said_at)
        is_precise = self.attribute or new.is_typed or last.is_typed
        return not gap if is_precise and not are_rivals else gap < _TOO_SOON_TO_CHANGE

    def _hand_over(self, previous: Entity, statement: Statement, at: datetime) -> Entity | None:
        """ "From X to Y" says that X held until then, whether or not that was known."""
        if held := self._held(previous, statement):
            if statement.is_typed or held[0] not in self._ended_by(statement):
                self._close(held[0], at, statement.period)
            return held[0].value
        if statement.is_typed:
            if not self._of_value[previous.id]:
                self._until(previous, statement, at)
            return previous
        if statement.value and statement.value.id in self.current:
            return None
        if self.intervals and refers_to(previous, self.intervals[-1].value, self.ontology):
            return self.intervals[-1].value
        if previous.named or previous.number is not None or previous.period or not self.current:
            self._until(previous, statement, at)
            return previous
        return None

    def _end(self, statement: Statement, at: datetime) -> None:
        value = statement.value
        held = self._held(value, statement) if value else self._all_open()
        if not value and not statement.is_typed:
            held = held[-1:]
        is_vague = value and not value.named and not statement.is_typed
        if is_vague and len(held) > 1 and statement.phase == "ends":
            held = []  # "sold the car", and there were two
        for interval in held:
            interval.claims.append(statement.claim)
            self._close(interval, at, statement.period)
        if held or value is None:
            return
        if statement.phase != "ends":
            self._set_aside(statement)
        elif over := self._last_meant(value, statement):
            over.claims.append(statement.claim)
        elif not (self.single and self.current):
            self._until(value, statement, at)
        elif statement.is_typed:  # it says nothing of the value that holds
            self._until(value, statement, at, alone=False)
        elif value.named and statement.period and value.type == self._all_open()[0].value.type:
            self._until(value, statement, at)
        elif value.named:
            self._undated_past.append((value, statement))

    def _bound(self, interval: Interval, span: Statement) -> None:
        self._of_span[span.claim.id] = interval
        if not interval.span or said_order(interval.span.claim) < said_order(span.claim):
            interval.span = span
        if self.exclusion != "declared":
            self._exposed.pop(interval, None)
            self._exposed_to_chat.pop(interval, None)

    def _end_span(self, span: Statement, at: datetime) -> None:
        interval = self._of_span[span.claim.id]
        if interval.end is None and interval.span and interval.span.claim is span.claim:
            self._close(interval, at, span.period)

    def _recall(self, value: Entity, statement: Statement, at: datetime) -> None:
        """ "I used to live in Leeds": over by now, and no more is known."""
        known = self._of_value[value.id]
        if not known:
            self._undated_past.append((value, statement))
            return
        known[-1].claims.append(statement.claim)
        if known[-1].end is None:
            self._close(known[-1], at, None)

    def _place_undated_past(self) -> None:
        for value, statement in reversed(self._undated_past):
            known = self._of_value[value.id]
            if known and known[0].start <= statement.said_at:
                known[0].claims.append(statement.claim)
                continue
            end = statement.said_at
            if self.intervals and self.single:
                end = min(end, self.intervals[0].start)
            known.insert(0, Interval(value, end - TICK, [statement.claim], end))
            self.intervals.insert(0, known[0])

    def _dispute_denials(self, said: list[Statement]) -> None:
        """ "I have never lived there" clashes with having lived there; neither side wins."""
        for s in said:
            denial = s.value and self._asides.get((s.value.id, "negated", "valid"))
            if denial and s.claim.assertion.never and not s.corrected:
                for interval in self._of_value[denial.value.id]:
                    if interval.start <= s.said_at:
                        interval.status = denial.status = "disputed"

    def _until(
        self, value: Entity, statement: Statement, at: datetime, *, alone: bool = True
    ) -> None:
        """Record a state of which only the end is known."""
        for old in self._ended_by(statement) if alone else []:
            self._close(old, at - TICK, None)
        interval = Interval(value, at - TICK, [statement.claim])
        self._open(interval, statement)
        self._close(interval, at, statement.period)
        if not alone:  # the one that holds on is still the latest
            self.intervals.insert(-1, self.intervals.pop())

    def _all_open(self) -> list[Interval]:
        return [interval for intervals in self.current.values() for interval in intervals]

    def _held(self, value: Entity, statement: Statement) -> list[Interval]:
        if value.id in self.current or statement.is_typed:
            return list(self.current.get(value.id, ()))
        return [i for i in self._all_open() if refers_to(value, i.value, self.ontology)]

    def _last_meant(self, value: Entity, statement: Statement) -> Interval | None:
        known = self._of_value[value.id] if statement.is_typed else self.intervals
        return next((i for i in reversed(known) if refers_to(value, i.value, self.ontology)), None)

    def _open(self, interval: Interval, statement: Statement) -> None:
        same = self._of_value[interval.value.id]
        for last in (self.intervals if self.single else same)[-1:]:
            interval.start = max(interval.start, last.end or last.start)
        interval.overlaps = interval.value.id in self.current
        self.intervals.append(interval)
        same.append(interval)
        self.current.setdefault(interval.value.id, []).append(interval)
        if self.exclusion == "attribute" and statement.is_typed:
            self._exposed_to_chat[interval] = None
        elif self.single:
            self._exposed[interval] = None

    def _close(self, interval: Interval, at: datetime, period: Period | None) -> None:
        interval.end, interval.ended = max(at, interval.start + TICK), period
        self._exposed.pop(interval, None)
        self._exposed_to_chat.pop(interval, None)
        self.current[interval.value.id].remove(interval)
        if not self.current[interval.value.id]:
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
        self._asides[key] = Interval(
            statement.value,
            statement.at,
            claims,
            end=statement.at,
            began=statement.period,
            modality=statement.modality,
            status=status,
        )


def _agent(claim: Claim) -> str | None:
    """The agent whose own claim it is. What a user says to an agent is the user's."""
    source = claim.evidence
    return source.agent_id if claim.is_typed or source.speaker == source.agent_id else None


def _changes_state(statement: Statement) -> bool:
    if statement.modality == "negated" and not statement.corrected:
        # "I didn't move", "I didn't live there then" and "I never did" leave the present as it is.
        assertion = statement.claim.assertion
        return statement.phase in ("holds", "ends") and not (assertion.never or assertion.corrects)
    return statement.is_state
