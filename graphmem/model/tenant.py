"""What is known about a tenant as a whole."""

from typing import ClassVar

from graphmem.model.record import Record

PROFILE_ID = "profile"


class Profile(Record):
    table: ClassVar[str] = "profile"
    logged: ClassVar[bool] = True

    id: str = PROFILE_ID
    me: str | None = None  # the owner, where `me=` named one
    speakers: tuple[str, ...] = ()  # the named humans, sorted
    embedder: str = ""  # the one that made the vectors

    @property
    def owner(self) -> str | None:
        """`me` may be part of one speaker's name, in any letter case: "dana" for Dana Reyes."""
        if not self.me:
            return self.speakers[0] if len(self.speakers) == 1 else None
        given = set(self.me.casefold().split())
        fitting = [name for name in self.speakers if given <= set(name.casefold().split())]
        return fitting[0] if len(fitting) == 1 else self.me
