"""The mark of a long history whose end can be folded again without the rest."""

from typing import ClassVar

from pydantic import AwareDatetime

from graphmem.model.record import Record


class Tail(Record):
    """Its id is a group's. It only saves work: a group without one is folded whole."""

    table: ClassVar[str] = "tail"

    ahead_to: AwareDatetime | None = None  # the last time that a claim told of in advance
