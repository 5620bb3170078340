"""Which messages a question or a listing may draw on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Self

from graphmem.errors import InputError
from graphmem.model.message import Message
from graphmem.model.time import TimeLike, latest_moment, parse_period

Filters = Mapping[str, Any]
When = datetime | date
Scalar = str | int | float | bool | None
_FIELDS = ("agent_id", "session_id")


@dataclass(frozen=True)
class Filter:
    """A message must meet every condition, each with any one of its values."""

    fields: dict[str, list[Scalar]] = field(default_factory=dict)
    metadata: dict[str, list[Scalar]] = field(default_factory=dict)
    since: When | None = None
    until: When | None = None
    known_at: When | None = None

    @classmethod
    def of(cls, filters: Filters | None, known_at: TimeLike | None = None) -> Self:
        """A key with no meaning of its own is one of the metadata."""
        rest = _conditions({} if filters is None else filters, "filters")
        since, until = rest.pop("since", None), rest.pop("until", None)
        fields = {name: _choices(name, rest.pop(name)) for name in _FIELDS if name in rest}
        rest = _conditions(rest.pop("metadata", {}), "metadata in filters") | rest
        return cls(
            fields,
            {name: _choices(name, value) for name, value in rest.items()},
            _bound(since, "since", "first"),
            _bound(until, "until", "last"),
            _bound(known_at, "known_at", "last"),
        )

    @property
    def reads_labels(self) -> bool:
        return bool(self.fields or self.metadata)

    @property
    def hides_names(self) -> bool:
        """`known_at` alone goes by today's entities and predicates."""
        return bool(self.reads_labels or self.since or self.until)

    def admits(self, message: Message) -> bool:
        """By its labels, whenever it was said."""
        held = [(getattr(message, name), wanted) for name, wanted in self.fields.items()]
        held += [(message.metadata.get(name), wanted) for name, wanted in self.metadata.items()]
        return all(_is_among(value, wanted) for value, wanted in held)

    def covers(self, said_at: datetime) -> bool:
        """A day is the speaker's own."""
        if not all(is_by(said_at, last) for last in (self.until, self.known_at)):
            return False
        if isinstance(self.since, datetime):
            return said_at >= self.since
        return self.since is None or said_at.date() >= self.since


def is_by(moment: datetime, last: When | None) -> bool:
    return last is None or moment <= latest_moment(last, moment.tzinfo)


def _conditions(given: object, name: str) -> dict[str, Any]:
    if not isinstance(given, Mapping) or not all(isinstance(key, str) for key in given):
        raise InputError(f'{name} must map names to values, as {{"project": "a"}} does')
    return dict(given)


def _choices(name: str, value: Any) -> list[Scalar]:
    choices = list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
    if not all(isinstance(choice, Scalar) for choice in choices):
        raise InputError(
            f"the filter on {name[:60]!r} must be text, a number, true, false or null, "
            "or a list of them"
        )
    return choices


def _bound(value: TimeLike | None, name: str, edge: str) -> When | None:
    if value is None:
        return None
    period = parse_period(value, name=name)
    return period.start if period.precision == "moment" else getattr(period, edge)


def _is_among(value: object, wanted: list[Scalar]) -> bool:
    """A list, such as of tags, by any of its items. True is not 1."""
    return any(
        item == choice and isinstance(item, bool) == isinstance(choice, bool)
        for item in (value if isinstance(value, list) else [value])
        for choice in wanted
    )
