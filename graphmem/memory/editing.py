"""A person's corrections of the graph."""

from collections.abc import Callable
from typing import TypeVar

from graphmem import arguments
from graphmem.errors import InputError
from graphmem.memory.core import DEFAULT_USER, Core
from graphmem.model.graph import Fact
from graphmem.model.log import Edit
from graphmem.model.time import TimeLike
from graphmem.upkeep import editing
from graphmem.upkeep.correcting import correct

T = TypeVar("T")


class Editing(Core):
    def merge(self, name: str, into: str, *, user_id: str = DEFAULT_USER) -> Edit:
        """Say that two entities are one."""
        return self._edit(user_id, editing.merge, name, into)

    def split(self, name: str, other: str, *, user_id: str = DEFAULT_USER) -> Edit:
        """Say that two names which were taken for one entity are two."""
        return self._edit(user_id, editing.split, name, other)

    def merge_predicates(self, name: str, into: str, *, user_id: str = DEFAULT_USER) -> Edit:
        """Say that two predicates are one, which is then called `into`."""
        names = arguments.identifier(name, "name"), arguments.identifier(into, "into")
        return self._edit(user_id, editing.merge_predicates, *names)

    def split_predicates(self, name: str, other: str, *, user_id: str = DEFAULT_USER) -> Edit:
        """Say that two names which were taken for one predicate are two."""
        names = arguments.identifier(name, "name"), arguments.identifier(other, "other")
        return self._edit(user_id, editing.split_predicates, *names)

    def retract(self, fact_id: str, *, user_id: str = DEFAULT_USER) -> Edit:
        """Say that a fact or an event was never true. Unlike `forget`, it erases nothing."""
        return self._edit(user_id, editing.retract, arguments.identifier(fact_id, "fact_id"))

    def correct(
        self,
        fact_id: str,
        *,
        user_id: str = DEFAULT_USER,
        object: str | int | float | bool | None = None,
        valid_from: TimeLike | int | None = None,
        valid_to: TimeLike | int | None = None,
    ) -> Fact:
        """Give a fact another value or other dates. What it was stays in its history."""
        given = {"object": object, "valid_from": valid_from, "valid_to": valid_to}
        changes = {name: value for name, value in given.items() if value is not None}
        if not changes or "" in changes.values():
            raise InputError(
                "give the right object, valid_from or valid_to, and none of them empty"
            )
        return self._edit(user_id, correct, arguments.identifier(fact_id, "fact_id"), changes)

    def undo(self, edit_id: str | None = None, *, user_id: str = DEFAULT_USER) -> Edit:
        """Take back a merge, a split, a retraction or a correction; by default, the latest."""
        return self._edit(user_id, editing.undo, edit_id)

    def _edit(self, user_id: str, edit: Callable[..., T], *given: object) -> T:
        self._reader(user_id)
        return self.store.transact(user_id, lambda tx: edit(tx, self.ontology, *given))
