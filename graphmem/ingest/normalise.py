"""Turns become messages: each gets a time, a place in its session and an id."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, date, datetime, time, timedelta
from datetime import timezone as fixed_zone
from typing import Any

from graphmem.dates import stated_date
from graphmem.errors import GraphmemWarning, InputError
from graphmem.ingest.stamps import DATE_ORDERS, needs_order, parse_stamp, settle_order, zone_named
from graphmem.ingest.turns import (
    Turn,
    checked_metadata,
    fields_of,
    is_pair,
    kind_of,
    label,
    read_turns,
)
from graphmem.model.message import DEFAULT_SESSION, Message
from graphmem.model.record import content_id
from graphmem.model.time import TICK, TimeLike, iso

Thread = tuple[int, str | None]  # a conversation of the source, and a session in it
_MINUTE = timedelta(minutes=1)


def to_messages(
    raw: str | Mapping[str, Any] | Iterable[Any],
    *,
    at: TimeLike | None = None,
    timezone: str | None = None,
    session_id: str | None = None,
    agent_id: str | None = None,
    metadata: Mapping[str, Any] | None = None,
    clock: datetime,
    skipped: Counter[str] | None = None,
) -> list[Message]:
    """The messages in `raw`. Raises InputError if any part of it cannot be used.

    `skipped` counts what is left out, by the reason.
    """
    normaliser = Normaliser(
        at=at, timezone=timezone, clock=clock, agent_id=agent_id, metadata=metadata
    )
    session = label(session_id, "session id", "session_id")
    turns = [
        turn for n, item in enumerate(_items(raw), 1) for turn in read_turns(item, f"message {n}")
    ]
    for turn in turns:
        turn.session = turn.session or session
        if turn.skip and skipped is not None:
            skipped[turn.skip] += 1
    messages = list(normaliser.messages(turns))
    normaliser.warn_of_zone()
    return messages


def _items(raw: object) -> Iterable[object]:
    if isinstance(raw, Mapping):
        fields = fields_of(raw)
        if not isinstance(fields.get("messages"), list):
            return [raw]
        return [
            *fields["messages"],
            *([("system", fields["system"])] if fields.get("system") else []),
        ]
    is_one_pair = isinstance(raw, tuple) and is_pair(list(raw))
    if isinstance(raw, str) or is_one_pair or hasattr(raw, "model_dump"):
        return [raw]
    if isinstance(raw, bytes | bytearray) or not isinstance(raw, Iterable):
        raise InputError(f"messages must be text, a message or a list of them, not {kind_of(raw)}")
    return raw


class Normaliser:
    """Holds what the files of one call share: the options, the counters and the warnings."""

    def __init__(
        self,
        *,
        at: TimeLike | None,
        timezone: str | None,
        clock: datetime,
        date_order: str | None = None,
        agent_id: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        self._agent_id = label(agent_id, "agent id", "agent_id")
        self._metadata = checked_metadata(metadata, "metadata")
        self._order = str(date_order).lower() if date_order else None
        if self._order not in (None, *DATE_ORDERS):
            raise InputError(f"the date order is {date_order!r}; use {', '.join(DATE_ORDERS)}")
        self._zone = zone_named(timezone) if timezone else None
        self._clock = clock if clock.tzinfo else clock.replace(tzinfo=UTC)
        self._at = None if at is None else parse_stamp(at, self._order, place="at")
        self._nudges: Counter[datetime] = Counter()
        self._positions: Counter[tuple[str, datetime]] = Counter()
        self._zoneless = ""  # the first place with a time of day and no zone
        self._undated = ""
        self._undated_count = 0

    def messages(
        self, turns: Iterable[Turn], *, in_sequence: bool = False, from_file: bool = False
    ) -> Iterator[Message]:
        """The messages of one file or list. `turns` is read more than once."""
        order = self._order or settle_order(_unordered_dates(turns), in_sequence=in_sequence)
        openings = self._first_times(turns, order)
        latest: dict[Thread, tuple[datetime, bool]] = {}
        repeats: Counter[tuple[int, str]] = Counter()
        origins: dict[Thread, str] = {}
        for turn in turns:
            thread = (turn.conversation, turn.session)
            if told := self._told(turn, order, latest.get(thread)):
                latest[thread] = told
            if turn.skip:
                continue
            # Turns before the first stated time borrow it, but not for their ids: an older
            # export may have ended before it.
            stated = latest.get(thread)
            said_at, exact = stated or openings.get(thread) or self._from_clock(turn)
            if not exact:
                self._nudges[said_at] += 1
                said_at += (self._nudges[said_at] - 1) * TICK
            session = turn.session or DEFAULT_SESSION
            agent_id = turn.agent_id or self._agent_id
            words = (turn.role, turn.name, turn.content, session, *([agent_id] if agent_id else []))
            identity = (*words, stated and iso(stated[0]))
            same = (turn.conversation, content_id(*identity))
            spelt, origin = self._as_in_format_1(turn, session), ""
            if from_file:  # a turn with no time of its own is known by all that came before it
                stamp = str(turn.stamp).split(), repeats[same]
                place = origins.get(thread) if turn.stamp is None else stamp
                origin = origins[thread] = content_id(*spelt, place)
            elif spelt != words and turn.stamp is not None:
                origin = content_id(*spelt, iso(said_at), repeats[same])  # the id that it had
            yield Message(
                id=content_id(*identity, repeats[same]),
                role="assistant" if turn.role == "assistant" else "user",
                content=turn.content,
                said_at=said_at,
                name=turn.name,
                session_id=session,
                position=self._positions[session, said_at],
                recorded_at=self._clock,
                origin=origin,
                agent_id=agent_id,
                metadata=self._metadata | (turn.metadata or {}),
            )
            repeats[same] += 1
            self._positions[session, said_at] += 1

    def warn_of_zone(self) -> None:
        if self._zoneless:
            _warn(
                f"{self._zoneless}: times with no time zone are read as UTC; give --timezone "
                "(timezone= in Python) for another"
            )

    def warn_of_clock(self) -> None:
        if self._undated:
            _warn(
                f"{self._undated}: messages with no timestamp ({self._undated_count:,} in all) "
                "are dated now; give --at (at= in Python) to say when they were said"
            )

    def _as_in_format_1(self, turn: Turn, session: str) -> tuple[str | None, ...]:
        """That format ignored a message's own agent."""
        read = turn.former if turn.former and not turn.former.skip else turn
        agent = [self._agent_id] if self._agent_id else []
        return read.role, read.name, read.content, read.session or session, *agent

    def _first_times(
        self, turns: Iterable[Turn], order: str | None
    ) -> dict[Thread, tuple[datetime, bool]]:
        first: dict[Thread, tuple[datetime, bool]] = {}
        for turn in turns:
            thread = (turn.conversation, turn.session)
            if thread not in first and (told := self._told(turn, order, None)):
                first[thread] = told
        return first

    def _told(
        self, turn: Turn, order: str | None, before: tuple[datetime, bool] | None
    ) -> tuple[datetime, bool] | None:
        """The time that a turn sets for itself and those after it, and whether it is a stamp."""
        if turn.stamp is not None:
            return self._placed(parse_stamp(turn.stamp, order, place=turn.place), turn.place), True
        if self._at is not None:
            return self._placed(self._at, "at"), False
        day = stated_date(turn.content) if turn.content else None
        if day is None or (before and before[0].date() == day):
            return None
        return self._placed(day, turn.place), False

    def _from_clock(self, turn: Turn) -> tuple[datetime, bool]:
        self._undated = self._undated or turn.place
        self._undated_count += 1
        return self._placed(self._clock, turn.place), False

    def _placed(self, when: datetime | date, place: str) -> datetime:
        """In the speaker's offset. UTC is how machines log, so a given zone overrides it."""
        if not isinstance(when, datetime):
            when = datetime.combine(when, time(), self._zone or UTC)
        elif when.utcoffset() is None:
            if self._zone is None:
                self._zoneless = self._zoneless or place
            when = when.replace(tzinfo=self._zone or UTC)
        elif self._zone and not when.utcoffset():
            when = when.astimezone(self._zone)
        minutes = (when.utcoffset() or timedelta()) // _MINUTE
        return when.astimezone(fixed_zone(minutes * _MINUTE))


def _unordered_dates(turns: Iterable[Turn]) -> Iterator[tuple[str, str]]:
    previous = None
    for turn in turns:
        if (text := needs_order(turn.stamp)) and text != previous:
            previous = text
            yield text, turn.place


def _warn(message: str) -> None:
    warnings.warn(message, GraphmemWarning, stacklevel=5)
