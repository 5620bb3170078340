"""Facts and events as a caller gives them to `add_facts` and `add_events`."""

import math
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationInfo, model_validator

from graphmem.model.predicates import Cardinality, snake_case
from graphmem.model.time import Period, parse_period

LONGEST_TEXT = 2000  # characters of a name, a value or an event's text
LONGEST_LABEL = 200  # of a predicate, a type or a source


def _text(value: Any, name: str | None, longest: int) -> str:
    if isinstance(value, bool):
        value = str(value).lower()
    elif isinstance(value, float | Decimal):
        if not math.isfinite(value):
            raise ValueError(f"{name} is {value}, which is not a number")
        value = format(Decimal(str(value)).normalize(), "f")
    elif isinstance(value, int | date):
        value = value.isoformat() if isinstance(value, date) else str(value)
    if not isinstance(value, str):
        raise ValueError(f"{name} must be text, a number or a date, not {type(value).__name__}")
    if len(value) > longest:
        raise ValueError(f"{name} has {len(value):,} characters, and the limit is {longest:,}")
    text = " ".join(value.encode(errors="replace").decode().replace("\0", " ").split())
    if not text:
        raise ValueError(f"{name} is empty")
    return text


def _term(value: Any, info: ValidationInfo) -> str:
    return _text(value, info.field_name, LONGEST_TEXT)


def _label(value: Any, info: ValidationInfo) -> str:
    return _text(value, info.field_name, LONGEST_LABEL)


def _predicate(value: Any, info: ValidationInfo) -> str:
    name = snake_case(_label(value, info))
    if not name or name.startswith("^"):
        raise ValueError(f"predicate is {value!r}; give a name such as 'reports_to'")
    return name


def _time(value: Any, info: ValidationInfo) -> Any:
    return value if isinstance(value, dict) else parse_period(value, name=str(info.field_name))


_Scalar = str | float | bool
Term = Annotated[str, BeforeValidator(_term, json_schema_input_type=_Scalar)]
Label = Annotated[str, BeforeValidator(_label)]
Time = Annotated[Period, BeforeValidator(_time, json_schema_input_type=str | int)]


class TypedFact(BaseModel):
    """That `subject` stands in `predicate` to `object`. A time is a year, month, day or moment."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    subject: Term
    predicate: Annotated[str, BeforeValidator(_predicate)]
    object: Term | None = None  # with none, `valid_to` ends whatever holds
    valid_from: Time | None = None  # when it began
    valid_to: Time | None = None  # when it ended
    as_of: Time | None = None  # when it was seen to be true, where its start is not known
    cardinality: Cardinality | None = None  # of the predicate, throughout the tenant
    replaces: Term | None = None  # the object that it took over from
    subject_type: Label | None = None
    object_type: Label | None = None
    source: Label | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.object is None and (not self.valid_to or self.valid_from or self.replaces):
            raise ValueError("object is missing; only an ending (valid_to alone) may leave it out")
        if self.as_of and (self.valid_from or self.valid_to):
            raise ValueError("give as_of, or valid_from and valid_to, not both")
        if self.replaces and self.valid_to and not self.valid_from:
            raise ValueError("replaces with valid_to needs valid_from, the time of the change")
        _check_order(self.valid_from, self.valid_to, "valid_from", "valid_to")
        return self


class TypedEvent(BaseModel):
    """That `subject` did what `text` says: "renewed its contract"."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    subject: Term
    text: Term
    when: Time | None = None
    until: Time | None = None  # the end of one that lasts
    participants: tuple[Term, ...] = ()  # the other entities that took part
    subject_type: Label | None = None
    source: Label | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.until and not self.when:
            raise ValueError("until needs when, the time at which it began")
        _check_order(self.when, self.until, "when", "until")
        return self


def _check_order(first: Period | None, last: Period | None, start: str, end: str) -> None:
    if first and last and last.end <= first.start:
        raise ValueError(f"{end} ({last}) is before {start} ({first})")
