"""The public form of a plan. Its JSON schema is small and flat, so that a model can fill it in."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from graphmem.errors import InputError
from graphmem.model.time import parse_period

MOST_HOPS = 8
MOST_SELECTIONS = 12

Relation = Literal["at", "before", "after", "since", "until"]
Edge = Literal["whole", "start", "end", "told"]
Operation = Literal[
    "value", "history", "previous", "next", "first", "last", "when", "duration", "between",
    "order", "count", "sum", "difference", "compare", "check", "why", "paths", "changes",
    "identity", "alias", "conflicts",
]  # fmt: skip

_ON_ENTITIES = ("paths", "changes", "identity", "alias", "conflicts", "count")
_SELECTIONS = {
    "paths": (2, 2),
    "order": (2, MOST_SELECTIONS),
    **dict.fromkeys(("between", "difference", "identity"), (1, 2)),
    **dict.fromkeys(("compare", "sum", "count"), (1, MOST_SELECTIONS)),
}


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict | BaseModel) else value


def _as_text(value: Any) -> Any:
    """Years and amounts come as numbers, and days as dates."""
    return value if value is None or isinstance(value, dict | list) else str(value)


def _without_titles(schema: dict[str, Any]) -> None:
    schema.pop("title")
    for field in schema["properties"].values():
        field.pop("title", None)
        field.pop("default", None)


Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Text = Annotated[str, BeforeValidator(_as_text)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", json_schema_extra=_without_titles)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        """Models that must give every field fill the unused ones with null."""
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None}


class Walk(_Part):
    """Facts along a path from an entity, or the events of the entity reached."""

    start: str = Field("me", min_length=1)
    path: Names = Field((), description="predicates; ^p goes backwards, p|q takes either")
    value: Text = Field("", description="keep what ends at this")
    events: Names = Field((), description="ids or words; * for all")
    role: str = Field("", description="an event's value: subject, object, a preposition or a type")
    said: Names = Field((), description="words of sentences to take")
    edge: Edge = "whole"
    intended: bool = Field(False, description="plans and wishes")

    @model_validator(mode="after")
    def _has_a_sound_path(self) -> Self:
        if len(self.path) > MOST_HOPS:
            raise ValueError(f"a path has at most {MOST_HOPS} hops")
        if not all(name.strip() for step in self.path for name in step.lstrip("^").split("|")):
            raise ValueError("a path has an empty predicate")
        return self

    @property
    def is_entity(self) -> bool:
        """Whether it goes nowhere, and so stands for its start."""
        return not (self.path or self.events or self.said)


class Time(_Part):
    """An ISO year, month, day or moment, or the time of something else."""

    relation: Relation = "at"
    date: Text = ""
    to: Text = Field("", description="the end of a range")
    of: Walk | None = None
    loose: bool = Field(False, description="failing that, what may have held")

    @model_validator(mode="after")
    def _names_one_time(self) -> Self:
        if bool(self.date) == (self.of is not None) or (self.to and not self.date):
            raise ValueError("give either date (and perhaps to) or of")
        if self.of and self.of.is_entity:
            raise ValueError("of needs a path, events or said")
        try:
            periods = [parse_period(each, name="a date") for each in (self.date, self.to) if each]
        except InputError as error:
            raise ValueError(str(error)) from None
        if periods and periods[-1].end <= periods[0].start:
            raise ValueError(f"{self.to} is before {self.date}")
        return self


class Select(Walk):
    """A walk, within a time."""

    time: Time | None = None
    label: str = Field("", description="its name in order and compare")


class Query(_Part):
    """One operation on what is selected."""

    op: Operation = "value"
    select: Annotated[tuple[Select, ...], BeforeValidator(_listed)]
    pick: Literal["all", "first", "last"] = Field("all", description="in compare, last is most")
    reverse: bool = Field(False, description="latest first")
    skip: int = Field(0, description="1 for the second from an end")
    by: Literal["default", "values", "times", "changes", "length"] = "default"
    unit: Literal["", "day", "week", "month", "year", "weekday"] = ""

    @model_validator(mode="after")
    def _fits_its_operation(self) -> Self:
        least, most = _SELECTIONS.get(self.op, (1, 1))
        if not least <= len(self.select) <= most:
            allowed = str(most) if least == most else f"{least} to {most}"
            raise ValueError(f"select has {len(self.select)} items, and {self.op} takes {allowed}")
        if self.op not in _ON_ENTITIES and any(select.is_entity for select in self.select):
            raise ValueError(f"{self.op} needs a path, events or said in each selection")
        if self.skip < 0:
            raise ValueError("skip cannot be negative")
        return self
