"""Log entries other than messages: a person's edits, and what is left of forgotten words."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from pydantic import AwareDatetime

from graphmem.model.message import EVERY
from graphmem.model.record import Record
from graphmem.model.time import iso

Action = Literal["merge", "split", "merge_predicates", "split_predicates", "retract", "undo"]


class Edit(Record):
    """A person's correction of the graph.

    merge    `targets` are two name keys; the first is another name of the second
    split    `targets` are two name keys that are never the same entity
    merge_predicates, split_predicates  the same, with two names of predicates
    retract  `targets` are the signatures of claims that were never true
    undo     `targets` is the id of the edit that no longer counts
    """

    table: ClassVar[str] = "edit"
    logged: ClassVar[bool] = True

    action: Action
    targets: tuple[str, ...]
    made_at: AwareDatetime

    def tags(self) -> Iterable[str]:
        return [EVERY]

    def order(self) -> str:
        return iso(self.made_at)


def in_force(edits: Iterable[Edit]) -> list[Edit]:
    """The merges, splits and retractions that stand, given all edits in time order."""
    undone: set[str] = set()
    standing = []
    for edit in reversed(list(edits)):
        if edit.id in undone:
            continue
        if edit.action == "undo":
            undone.update(edit.targets)
        else:
            standing.append(edit)
    return standing[::-1]


class Tombstone(Record):
    """The id of a forgotten message. It is a hash, and keeps the message from being added again."""

    table: ClassVar[str] = "tombstone"
    logged: ClassVar[bool] = True


class Pending(Record):
    """The id of a message that is stored but not yet extracted."""

    table: ClassVar[str] = "pending"
