"""What is known about a tenant as a whole."""

import re
from typing import ClassVar

from graphmem.model.assertion import USER
from graphmem.model.record import Record

PROFILE_ID = "profile"
_FIRST_PERSON = re.compile(r"\b(?:I|me|my)\b", re.IGNORECASE)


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
        # "DANA" and "Dana" are one speaker. Sorted so, the usual spelling comes last and is kept.
        spellings = sorted(self.speakers, key=lambda name: not (name.isupper() or name.islower()))
        people = list({name.casefold(): name for name in spellings}.values())
        if not self.me:
            return people[0] if len(people) == 1 else None
        given = set(self.me.casefold().split())
        fitting = [name for name in people if given <= set(name.casefold().split())]
        return fitting[0] if len(fitting) == 1 else self.me

    def advice_on(self, question: str) -> str:
        """What to do where a question says "I" and nobody is known to be that."""
        is_ownerless = self.speakers and not self.owner and USER not in self.speakers
        if is_ownerless and _FIRST_PERSON.search(question):
            return 'Several people speak: ask by name, or say who "I" is with --me (me= in Python).'
        return ""
