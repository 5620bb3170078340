"""Records and plans that several test modules use."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import numpy as np

from graphmem.model.message import Message, Passage

START = datetime(2023, 1, 1, tzinfo=UTC)


def message(number: int, content: str = "Hello.") -> Message:
    said_at = START + timedelta(minutes=number)
    return Message(id=f"m{number}", role="user", content=content, said_at=said_at)


def passage(number: int, *terms: str) -> Passage:
    return Passage(
        id=f"p{number}",
        message_id=f"m{number}",
        session_id="s",
        role="user",
        speaker="user",
        said_at=START + timedelta(minutes=number),
        position=0,
        start=0,
        text=" ".join(terms),
        terms=terms,
    )


def unit(vector) -> np.ndarray:
    return (np.asarray(vector) / np.linalg.norm(vector)).astype(np.float32)


def steps(plan: dict) -> Iterator[dict]:
    yield plan
    for child in plan.get("children", ()):
        yield from steps(child)


def scans(plan: dict) -> list[str]:
    """The steps of a plan that read every tenant's nodes or edges."""
    return [step["operatorType"] for step in steps(plan) if "Scan" in step["operatorType"]]
