"""The stretch of time that a walk is held to."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from graphmem.model.query import Relation
from graphmem.model.time import TICK, Period, iso

DAWN, DOOM = datetime(99, 1, 1, tzinfo=UTC), datetime(9001, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Window:
    """Half-open. A local one is read on the calendar of wherever each fact was told."""

    start: datetime = DAWN
    end: datetime = DOOM
    local: bool = False

    @classmethod
    def at(cls, moment: datetime) -> "Window":
        return cls(moment, moment + TICK)

    @classmethod
    def of(cls, period: Period, relation: Relation = "at") -> "Window":
        start, end = {
            "at": (period.start, period.end),
            "before": (DAWN, period.start),
            "after": (period.end, DOOM),
            "since": (period.start, DOOM),
            "until": (DAWN, period.end),
        }[relation]
        return cls(start, end, local=period.precision != "moment")

    @classmethod
    def as_of(cls, period: Period) -> "Window":
        """A day stands for its last moment, and a longer period for any moment of it."""
        whole = cls.of(period)
        return cls(period.end - TICK, period.end, whole.local) if period.days == 1 else whole

    @property
    def anywhere(self) -> dict[str, str]:
        """Bounds in UTC that take it in, whatever offset a fact was told in."""
        slack = timedelta(days=self.local)
        return {"since": iso(self.start - slack), "until": iso(self.end + slack)}

    def text(self, moment: datetime) -> str:
        """A moment as the graph's properties spell it, so that the two compare."""
        return moment.replace(tzinfo=None).isoformat() if self.local else iso(moment)

    def within(self, start: datetime, end: datetime | None) -> "Window | None":
        """The part of it from `start` to `end`, if there is any."""
        first = max(self.start, start, key=self.text)
        last = min(self.end, end or DOOM, key=self.text)
        return Window(first, last, self.local) if self.text(first) < self.text(last) else None
