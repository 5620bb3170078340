"""How both stores write records and parameters, whatever characters they hold."""

import json
from collections.abc import Mapping
from datetime import date
from typing import Any

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError, to_jsonable_python

from graphmem.errors import StoreError
from graphmem.model.record import Record
from graphmem.model.time import iso, latest_moment, parse_time
from graphmem.store.interface import R


def to_body(record: Record) -> str:
    try:
        return record.model_dump_json()
    except PydanticSerializationError:  # a lone surrogate, which only `json` will escape
        return json.dumps(record.model_dump(), default=to_jsonable_python)


def from_body(kind: type[R], body: str) -> R:
    try:
        return kind.model_validate_json(body)
    except ValidationError:
        try:
            return kind.model_validate(json.loads(body))
        except ValueError as error:
            raise StoreError(
                f"A stored {kind.table} record cannot be read; restore the memory from a backup."
            ) from error


def valid_text(text: str) -> str:
    """The engines take only valid Unicode, so a lone surrogate is spelt out: ids stay distinct."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def bindable(value: Any) -> Any:
    """A value as a graph engine takes it."""
    if isinstance(value, str):
        return valid_text(value)
    if isinstance(value, date):  # the graph's times are text, and compare only with text
        return iso(latest_moment(parse_time(value, name="a parameter")))
    if isinstance(value, Mapping):
        # In one order, because Ladybug matches the fields of maps in a list by position.
        return {key: bindable(value[key]) for key in sorted(value)}
    if isinstance(value, list | tuple | set | frozenset):
        return [bindable(item) for item in value]
    return value
