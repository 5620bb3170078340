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
        return self.me or (self.speakers[0] if len(self.speakers) == 1 else None)
