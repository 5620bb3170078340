"""What every source gives and every operation takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from graphmem.model.graph import Entity, Event, Fact
from graphmem.model.query import Edge
from graphmem.model.time import TICK, Period


@dataclass(frozen=True)
class Finding:
    """A fact, an event, or a sentence that stands in for an event."""

    record: Fact | Event
    value: Entity | None = None  # where the walk ended; it holds the quantity, if there is one
    path: tuple[Fact, ...] = ()  # the facts that led to it
    edge: Edge = "whole"
    assumed: bool = False  # it is taken to have held beyond the time that is known

    @property
    def is_state(self) -> bool:
        return isinstance(self.record, Fact) and self.edge == "whole"

    @property
    def is_actual(self) -> bool:
        record = self.record
        return record.is_state if isinstance(record, Fact) else record.status == "happened"

    @property
    def standing(self) -> str:
        """One word for both modality and status: "happened", "planned", "negated", "corrected"."""
        record = self.record
        if isinstance(record, Event) or record.status == "corrected":
            return record.status
        return "happened" if record.modality == "asserted" else record.modality

    @property
    def period(self) -> Period | None:
        """When it happened, if that was told. For a state, when it began."""
        record = self.record
        if self.edge == "told":
            return Period.day_of(record.said_at)
        if isinstance(record, Fact):
            return record.ended if self.edge == "end" else record.began
        if not record.dated:
            return None
        if record.until is None or self.edge == "start":
            return record.period
        if self.edge == "end":
            return record.until
        return Period(start=record.period.start, end=record.until.end, precision="days")

    @property
    def latest(self) -> Period:
        """Its period, or else the day by which it had happened."""
        record = self.record
        if isinstance(record, Event):
            return self.period or record.period
        moment = record.valid_to if self.edge == "end" else None
        return self.period or Period.day_of(moment or record.valid_from)

    @property
    def day(self) -> date:
        """The day that stands for it in arithmetic: the first, of an event that lasts."""
        record = self.record
        lasts = isinstance(record, Event) and record.until and self.edge == "whole"
        return middle(record.period if isinstance(record, Event) and lasts else self.latest)

    @property
    def history(self) -> tuple[str, ...]:
        """What the findings that follow one another share."""
        record = self.record
        if isinstance(record, Event):
            return ()
        is_backwards = self.value is not None and self.value.id != record.object_id
        return record.object_id if is_backwards else record.subject_id, record.predicate

    def extent(self, now: datetime) -> Period:
        """All the time that a state is known to have held, or else its own period."""
        fact = self.record
        if not isinstance(fact, Fact) or not self.is_state:
            return self.latest
        end = max(fact.valid_to or now, fact.valid_from + TICK)
        return Period(start=fact.valid_from, end=end, precision="years")


def middle(period: Period) -> date:
    """So that the error is at most half of the period."""
    return period.first + timedelta(days=(period.days - 1) // 2)


def in_time_order(findings: Iterable[Finding]) -> list[Finding]:
    def moment(finding: Finding) -> datetime:
        record = finding.record
        if isinstance(record, Event) or finding.edge == "told":
            return finding.latest.start
        return (finding.edge == "end" and record.valid_to) or record.valid_from

    return sorted(findings, key=lambda f: (moment(f), f.record.said_at, f.record.id))
