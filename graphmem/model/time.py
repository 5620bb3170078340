"""Periods, and the one text form of a time that is stored."""

import calendar
import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Literal, Self, cast

from pydantic import AwareDatetime, BaseModel, ConfigDict

from graphmem.errors import InputError

Precision = Literal["moment", "day", "days", "week", "month", "season", "year", "years"]
TimeLike = datetime | date | str
TICK = timedelta(microseconds=1)
_YEAR_OR_MONTH = re.compile(r"(\d{3,4})(?:-(0?[1-9]|1[0-2]))?")


class Period(BaseModel):
    """A half-open stretch of time, in the speaker's offset. "In 2019" is all of 2019."""

    model_config = ConfigDict(frozen=True)

    start: AwareDatetime
    end: AwareDatetime
    precision: Precision
    approximate: bool = False  # "a few weeks ago", "recently"

    @classmethod
    def of_days(
        cls,
        first: date,
        last: date,
        zone: tzinfo | None,
        precision: Precision,
        *,
        approximate: bool = False,
    ) -> Self:
        """The period from the start of `first` to the end of `last`."""
        return cls(
            start=datetime.combine(first, time(), zone or UTC),
            end=datetime.combine(last + timedelta(days=1), time(), zone or UTC),
            precision=precision,
            approximate=approximate,
        )

    @classmethod
    def day_of(cls, moment: datetime) -> Self:
        return cls.of_days(moment.date(), moment.date(), moment.tzinfo, "day")

    @classmethod
    def instant(cls, moment: datetime) -> Self:
        return cls(start=moment, end=moment + TICK, precision="moment")

    @property
    def first(self) -> date:
        return self.start.date()

    @property
    def last(self) -> date:
        return (self.end - TICK).date()

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def overlaps(self, other: "Period") -> bool:
        """Whether they share a calendar day, each read in its own offset."""
        return self.first <= other.last and other.first <= self.last

    def __str__(self) -> str:
        first, last = self.first, self.last
        if first == last:
            return spell_day(first)
        if first.day == 1 and (last + timedelta(days=1)).day == 1 and first.year == last.year:
            if first.month == last.month:
                return f"{first:%B} {first.year}"
            if (first.month, last.month) == (1, 12):
                return str(first.year)
            return f"{first:%B} to {last:%B} {last.year}"
        if (first.year, first.month) == (last.year, last.month):
            return f"{first.day} to {spell_day(last)}"
        return f"{spell_day(first)} to {spell_day(last)}"


def spell_day(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def iso(moment: datetime) -> str:
    """ISO 8601 in UTC. With "+00:00" rather than "Z", fractions of a second sort as text too."""
    return moment.astimezone(UTC).isoformat()


def parse_time(value: TimeLike, *, name: str) -> datetime | date:
    """An argument such as `now=` as a day, or as a moment (in UTC where it has no zone)."""
    if isinstance(value, str):
        text = value.strip()
        try:
            value = date.fromisoformat(text) if len(text) <= 10 else datetime.fromisoformat(text)
        except ValueError:
            raise InputError(
                f"{name} is {text[:60]!r}, which is not an ISO date or time such as 2023-07-15 "
                "or 2023-07-15T13:00:00-07:00"
            ) from None
    if not isinstance(value, date):
        raise InputError(f"{name} must be a datetime, a date or ISO text, not {value!r}")
    if not 100 <= value.year <= 9000:
        raise InputError(f"{name} is in the year {value.year}; use one from 100 to 9000")
    if isinstance(value, datetime) and value.tzinfo is None:
        return value.replace(tzinfo=UTC)
    return value


def parse_period(value: "TimeLike | int | Period", *, name: str) -> Period:
    """A year, a month, a day or a moment, as the period that it names: "2024", "2024-09"."""
    if isinstance(value, Period):
        return value
    if coarse := _YEAR_OR_MONTH.fullmatch(str(value).strip()):
        year, month = int(coarse[1]), int(coarse[2] or 0)
        first = parse_time(f"{year:04d}-{month or 1:02d}-01", name=name)
        last = date(year, month or 12, calendar.monthrange(year, month or 12)[1])
        return Period.of_days(first, last, UTC, "month" if month else "year")
    when = parse_time(cast(TimeLike, value), name=name)
    if isinstance(when, datetime):
        return Period.instant(when)
    return Period.of_days(when, when, UTC, "day")


def latest_moment(when: datetime | date, zone: tzinfo | None = UTC) -> datetime:
    """A moment as it is; a day as its last moment in `zone`, so that all of the day counts."""
    return when if isinstance(when, datetime) else datetime.combine(when, time.max, zone)
