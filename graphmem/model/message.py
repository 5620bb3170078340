"""Messages, and the passages of them that search finds."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, ClassVar, Literal

from pydantic import AwareDatetime

from graphmem.model.record import Edge, Node, Record, from_message, tag
from graphmem.model.time import Period, iso

Role = Literal["user", "assistant"]
DEFAULT_SESSION = "default"
EVERY = "all"  # the tag that lists a table in time order


def in_session(session_id: str) -> str:
    return tag("session", session_id)


def from_origin(origin: str) -> str:
    return f"origin:{origin}"


def time_order(moment: datetime) -> str:
    """The prefix of `order()` for whatever was said at `moment`; use it to bound a range."""
    return iso(moment)


class Message(Record):
    """One turn of a conversation."""

    table: ClassVar[str] = "message"
    logged: ClassVar[bool] = True

    role: Role
    content: str
    said_at: AwareDatetime  # in the speaker's offset
    name: str | None = None
    session_id: str = DEFAULT_SESSION
    position: int = 0  # orders the messages of a session that share `said_at`
    recorded_at: AwareDatetime | None = None
    origin: str = ""  # a hash of it as its file spelt it, which no option of `ingest` changes
    agent_id: str | None = None
    metadata: dict[str, Any] = {}  # noqa: RUF012 - pydantic copies defaults
    typed: bool = False  # it words one typed fact or event, and is no turn of a conversation
    source: str = ""  # what a typed one cites
    repeated_at: tuple[AwareDatetime, ...] = ()  # when a typed fact with no date was said again

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def speaker(self) -> str:
        agent = self.agent_id if self.typed or self.role == "assistant" else None
        return self.name or self.source or agent or ("record" if self.typed else self.role)

    def tags(self) -> Iterable[str]:
        origins = [from_origin(self.origin)] if self.origin else []
        return EVERY, in_session(self.session_id), *origins

    def order(self) -> str:
        order = f"{time_order(self.said_at)} {self.position:08d}"
        return f"{order} {self.id}" if self.typed else order

    def node(self) -> Node:
        return Node(
            "Message",
            self.id,
            {
                "role": self.role,
                "speaker": self.speaker,
                "content": self.content,
                "session_id": self.session_id,
                "position": self.position,
                "said_at": iso(self.said_at),
                "utc_offset": offset_minutes(self.said_at),
                "recorded_at": iso(self.recorded_at or self.said_at),
            },
        )


class Succession(Record):
    """That the message `id` comes straight after `previous_id` in its session."""

    table: ClassVar[str] = "succession"

    previous_id: str

    def tags(self) -> Iterable[str]:
        return f"beside:{self.id}", f"beside:{self.previous_id}"

    def edges(self) -> Iterable[Edge]:
        return [Edge("NEXT", self.id, self.previous_id, self.id, {})]


class Passage(Record):
    """A few whole sentences of a message: the unit that is searched and quoted."""

    table: ClassVar[str] = "passage"

    message_id: str
    session_id: str
    role: Role
    speaker: str
    said_at: AwareDatetime
    position: int  # the message's
    start: int  # where `text` begins in the message
    text: str
    terms: tuple[str, ...]  # what the keyword index holds, with repeats
    dates: tuple[tuple[int, Period], ...] = ()  # where a date in `text` ends, and what it means
    # Each sentence's start, end, number of `terms` and traits; none for long prose and code.
    sentences: tuple[tuple[int, int, int, int], ...] = ()

    def tags(self) -> Iterable[str]:
        return EVERY, in_session(self.session_id), from_message(self.message_id)

    def order(self) -> str:
        return f"{time_order(self.said_at)} {self.position:08d} {self.message_id} {self.start:08d}"


def offset_minutes(moment: datetime) -> int:
    offset = moment.utcoffset()
    return int(offset.total_seconds() // 60) if offset else 0
