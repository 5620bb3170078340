"""A route's request model, made from its function's signature."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime
from functools import cache, reduce
from operator import or_
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, Json, SkipValidation, create_model

from graphmem.model.query import Query
from graphmem.model.typed import TypedEvent, TypedFact
from graphmem.routes import Route


class Turn(BaseModel):
    """A message. The other shapes that `Memory.add` reads are taken too."""

    model_config = ConfigDict(extra="allow")

    role: str = "user"
    content: str | list[dict[str, Any]] | None = None
    name: str | None = None
    timestamp: str | float | None = None


# `Memory` checks these itself, and says more exactly what is wrong. The types are for the schema.
_CHECKED_LATER: dict[str, Any] = {
    "messages": str | Turn | list[Turn | str],
    "facts": TypedFact | list[TypedFact],
    "events": TypedEvent | list[TypedEvent],
    "plan": Query,
}
_USER = Annotated[
    str | None, Field(description='By default the key\'s user if it has just one, else "default"')
]


@cache
def request_model(route: Route[..., Any]) -> type[BaseModel]:
    """A path or a function is left out, and an upload has `file` for its first argument."""
    parameters = list(route.signature.parameters.values())
    is_form = route.access == "upload"
    fields: dict[str, Any] = {"file": (list[UploadFile], ...)} if is_form else {}
    for parameter in parameters[is_form:]:
        name, kind = parameter.name, parameter.annotation
        kinds = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
        if {get_origin(each) for each in kinds} & {os.PathLike, Callable}:
            continue
        is_required = parameter.default is parameter.empty
        if name == "user_id" and not is_required:
            fields[name] = (_USER, None)
        elif name in _CHECKED_LATER and is_required:
            fields[name] = (SkipValidation[_CHECKED_LATER[name]], ...)  # type: ignore[misc,valid-type]
        else:
            kind = reduce(or_, (_in_json(each, is_form) for each in kinds))
            fields[name] = (kind, ... if is_required else parameter.default)
    title = f"{route.name.title().replace('_', '')}Request"
    return create_model(title, __config__=ConfigDict(extra="forbid"), **fields)


def _in_json(kind: Any, is_form: bool) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if kind in (date, datetime):  # pydantic would take "2024" for a count of seconds
        return str
    if origin in (Iterable, Sequence):
        return list[_in_json(parts[0], False)]  # type: ignore[misc]
    if origin is Mapping:
        return Json if is_form else dict[str, Any]
    return NoneType if kind is None else kind
