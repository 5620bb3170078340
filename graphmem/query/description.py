"""The arguments of a plan: things described in words, not yet bound to the graph."""

from typing import Literal

from pydantic import Field

from graphmem.model.assertion import ASSISTANT, USER
from graphmem.model.record import Frozen
from graphmem.model.time import Period

Relation = Literal["at", "before", "after", "since", "until"]
Sort = Literal["thing", "person", "place", "quantity"]
RELATIVE = " that they "  # in a role that is told by a verb: "company that they work for"


class Reference(Frozen):
    """Someone, reached from a name through roles: "my wife's boss" is me, then wife, then boss."""

    name: str = Field(USER, description='"me", "assistant", or a name')
    roles: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "'s ".join((self.name, *self.roles)).replace(f"{USER}'s ", "my ", self.name == USER)


class Wanted(Frozen):
    """The gap that a question leaves: "which city", "who ... with"."""

    noun: str = Field("", description='what it is called, in the singular: "city", "dentist"')
    sort: Sort = "thing"
    preposition: str = Field("", description='the one that governs it: "with", "from"')
    plural: bool = False
    named: bool = Field(False, description="whether only a proper name will do")


class Timing(Frozen):
    """A time, given by the calendar or by another event."""

    relation: Relation = "at"
    period: Period | None = None
    event: "Description | None" = None
    but_before: "Description | None" = None  # for the time between two events


class Description(Frozen):
    """A state or an event."""

    text: str = Field("", description="how the question puts it")
    subject: Reference | None = None
    verb: str = Field("", description='the main verb in any form: "move"')
    particles: tuple[str, ...] = Field((), description='its particles and prepositions: "to"')
    words: tuple[str, ...] = Field((), description="each other content word, names included")
    names: tuple[str, ...] = Field((), description="the proper names among them, each whole")
    timing: Timing | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.verb or self.words or self.names_another)

    @property
    def names_another(self) -> bool:
        """Whether its subject is more than "I" or "you"."""
        return self.subject not in (None, Reference(), Reference(name=ASSISTANT))

    def but(self, **changes: object) -> "Description":
        return self.model_copy(update=changes)

    def __str__(self) -> str:
        return self.text or " ".join((self.verb, *self.words)).strip()
