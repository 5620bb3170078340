"""What a write takes from its input: which messages are new, and whether `me=` names the owner."""

import warnings
from collections.abc import Iterable
from difflib import get_close_matches

from graphmem.errors import GraphmemWarning
from graphmem.model.log import Tombstone
from graphmem.model.message import Message, from_origin
from graphmem.model.tenant import Profile
from graphmem.store.interface import Records

_NAMES_SHOWN = 5
_NEARLY = 0.7  # "Dnaa" is 0.75 like "Dana"


def unknown(records: Records, messages: list[Message]) -> list[Message]:
    unique = {message.id: message for message in messages}
    known = records.get(Message, unique).keys() | records.get(Tombstone, unique).keys()
    return [message for message in unique.values() if message.id not in known]


class NewMessages:
    """Leaves out what is stored, even if other options gave it another time and so another id."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._retimed = self._erased = 0
        self._is_doubled = False

    def among(self, batch: list[Message]) -> list[Message]:
        fresh = unknown(self._records, batch)
        origins = [message.origin for message in fresh if message.origin]
        if not origins:
            return fresh
        erased = self._records.get(Tombstone, origins)
        stored = dict(self._records.get(Message, origins))
        stored |= {m.origin: m for m in self._records.find(Message, map(from_origin, origins))}
        twins = {
            message.id: twin
            for message in fresh
            if (twin := stored.get(message.origin)) and twin.agent_id in (None, message.agent_id)
        }
        known = {m.id for m in fresh if m.id in twins and twins[m.id].said_at == m.said_at}
        retimed = twins.keys() - known
        gone = {message.id for message in fresh if message.origin in erased}
        self._retimed += len(retimed | gone)
        self._erased += len(gone)
        # One undated line that is said again on another day is a new message.
        self._is_doubled |= self._retimed == 1 and bool(retimed - gone)
        known |= gone | (retimed if self._retimed > 1 else set())
        return [message for message in fresh if message.id not in known]

    def warn(self) -> None:
        options = "another --at, --timezone or --date-order"
        if self._is_doubled:
            _warn(f"one message was stored before with {options}, and is now stored at both times")
        if self._retimed > max(1, self._erased):
            _warn(
                f"{self._retimed - self._erased:,} messages were stored before with {options}, "
                "and keep the times they have; to change those, forget the user and ingest again"
            )


class NewOwner:
    """A `me=` that fits no speaker may be a slip, so it does not unseat an owner who speaks."""

    def __init__(self, profile: Profile, me: str | None) -> None:
        self._before, self._me = profile, me if me != profile.me else None
        self._speakers = set(profile.speakers)

    def hear(self, messages: Iterable[Message]) -> None:
        self._speakers |= {m.name for m in messages if m.role == "user" and m.name}

    @property
    def name(self) -> str | None:
        """What to record, if anything."""
        owner = self._before.owner
        if not self._me or self._fits() or not owner or owner not in self._before.speakers:
            return self._me
        spellings = [owner.casefold(), *owner.casefold().split()]
        is_slip = self._before.me or get_close_matches(self._me.casefold(), spellings, 1, _NEARLY)
        return None if is_slip else self._me

    def warn(self) -> None:
        if self._me and self._speakers and not self._fits():
            outcome = "the owner is none of them" if self.name else "the owner is unchanged"
            _warn(f"{self._me!r} picks out no speaker ({listed(self._speakers)}), so {outcome}")

    def _fits(self) -> bool:
        return Profile(me=self._me, speakers=tuple(self._speakers)).owner in self._speakers


def listed(speakers: Iterable[str]) -> str:
    names = sorted(speakers)
    return ", ".join(names[:_NAMES_SHOWN]) + (", ..." if names[_NAMES_SHOWN:] else "")


def _warn(message: str) -> None:
    warnings.warn(message, GraphmemWarning, stacklevel=6)
