"""Checking what callers pass to `Memory`."""

import os
from datetime import UTC, date, datetime
from pathlib import Path

from graphmem.errors import InputError
from graphmem.model.time import TimeLike, latest_moment, parse_time

LONGEST_QUESTION = 20_000  # characters


def identifier(value: object, name: str) -> str:
    if not isinstance(value, str) or not value:
        raise InputError(f"{name} must be text that is not empty, not {value!r}")
    return value


def path(value: object, name: str) -> Path:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value):
        raise InputError(f"{name} must be the path of a file, not {value!r}")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (Path's raises on an unknown user)


def question(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"the question must be text that is not empty, not {value!r}")
    text = value.encode(errors="replace").decode().replace("\0", " ").strip()
    # A long request usually says what it wants at its start or its end.
    half = LONGEST_QUESTION // 2
    return text if len(text) <= LONGEST_QUESTION else f"{text[:half]}\n{text[-half:]}"


def budget(value: object) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or value < 0:
        raise InputError(f"budget must be a whole number of tokens, 0 or more, not {value!r}")
    return value


def whole_number(value: object, name: str, least: int, most: int) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or not least <= value <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return value


def chance(value: object, name: str) -> float:
    if not isinstance(value, int | float) or isinstance(value, bool) or not 0 <= value <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
    return value


def when(value: TimeLike | None, name: str) -> datetime | date | None:
    return None if value is None else parse_time(value, name=name)


def now(value: TimeLike | None) -> datetime:
    return datetime.now(UTC) if value is None else latest_moment(parse_time(value, name="now"))
