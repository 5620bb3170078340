"""What an agent writes down or works out, beside the messages."""

from collections.abc import Iterable
from datetime import datetime
from typing import ClassVar, Literal

from pydantic import AwareDatetime, Field, JsonValue

from graphmem.model.graph import Evidence
from graphmem.model.message import EVERY
from graphmem.model.record import Frozen, Record, content_id, from_message, tag
from graphmem.model.time import iso

Kind = Literal["world", "experience", "opinion", "observation"]
NoteForm = Literal["entry", "action", "habit", "lesson", "opinion", "decision", "contact", "line"]
RemarkForm = Literal["opinion", "decision", "cares about", "objected to", "was promised"]
EXPIRING = "expiring"
REFLECTED = "reflected"


def note_id(form: str, key: str) -> str:
    return content_id("note", form, key)


def of_form(form: str) -> str:
    return f"form:{form}"


def with_term(term: str) -> str:
    return tag("term", term)


def about(subject_id: str) -> str:
    return tag("about", subject_id)


class Note(Record):
    """The present text of an entry, or of something that reflection found."""

    table: ClassVar[str] = "note"
    logged: ClassVar[bool] = True

    form: NoteForm
    kind: Kind
    key: str  # an entry's key, a contact's name, or the workspace page of a line
    text: str
    written_at: AwareDatetime
    expires_at: AwareDatetime | None = None
    merged_into: str = ""  # the id of the entry that says the same, and stands for it in search
    merged_keys: tuple[str, ...] = ()  # the entries that this one stands for
    reflected: bool = False  # drawn from its evidence, and gone when that no longer bears it out
    confidence: float | None = None
    sessions: int = 0  # how many confirmed it
    evidence: tuple[Evidence, ...] = ()
    terms: tuple[str, ...] = Field((), repr=False)
    vector: str = Field("", repr=False)  # a signed byte a dimension, in hexadecimal
    embedder: str = Field("", repr=False)

    @property
    def line(self) -> str:
        """How it reads in a prompt."""
        if self.form == "entry":
            return f"{', '.join((self.key, *self.merged_keys))}: {self.text}"
        if self.form == "opinion" and self.confidence is not None:
            return f"{self.text} (confidence {self.confidence:.2f})"
        return self.text

    def is_live(self, now: datetime) -> bool:
        return self.expires_at is None or now < self.expires_at

    def tags(self) -> Iterable[str]:
        tags = {EVERY, of_form(self.form), *map(with_term, self.terms)}
        tags |= {from_message(evidence.message_id) for evidence in self.evidence}
        if self.expires_at:
            tags.add(EXPIRING)
        if self.reflected:
            tags.add(REFLECTED)
        if self.merged_into:
            tags.add(about(self.merged_into))
        return tags

    def order(self) -> str:
        return iso(self.written_at)


class Block(Record):
    """Text that is pinned into every prompt."""

    table: ClassVar[str] = "block"
    logged: ClassVar[bool] = True

    label: str
    description: str = ""
    value: str = ""
    limit: int = 2000  # characters
    read_only: bool = False  # to the model's tools
    message_ids: tuple[str, ...] = ()

    def tags(self) -> Iterable[str]:
        return {EVERY, *map(from_message, self.message_ids)}

    def order(self) -> str:
        return self.label


class Revision(Record):
    """One value that an entry or a block has had."""

    table: ClassVar[str] = "revision"
    logged: ClassVar[bool] = True

    subject_id: str
    key: str
    number: int
    value: str
    written_at: AwareDatetime
    expires_at: AwareDatetime | None = None
    message_ids: tuple[str, ...] = ()

    def tags(self) -> Iterable[str]:
        tags = {about(self.subject_id), *map(from_message, self.message_ids)}
        return tags | {EXPIRING} if self.expires_at else tags

    def order(self) -> str:
        return f"{self.number:010d}"


class Summary(Record):
    """What has left one session's buffer, in brief."""

    table: ClassVar[str] = "summary"
    logged: ClassVar[bool] = True

    through: str  # the `order()` of the last message that was evicted
    lines: tuple[tuple[str, str], ...]  # a message's id (empty for a model's words) and the text
    message_ids: tuple[str, ...]

    @property
    def text(self) -> str:
        return "\n".join(text for _, text in self.lines)

    def tags(self) -> Iterable[str]:
        return set(map(from_message, self.message_ids))


class Remark(Frozen):
    """An opinion, a decision, or something about a contact, as one sentence gave it."""

    form: RemarkForm
    holder: str  # whose opinion or decision it is, or the contact; empty for the speaker
    topic: str
    stance: int = 0  # 1 for and -1 against
    reason: str = ""
    firm: bool = True  # "the soup was good" makes an opinion only when it comes up again
    quote: str = ""


class Reading(Record):
    """The remarks of the passage with the same id, kept so that it is parsed only once."""

    table: ClassVar[str] = "reading"
    logged: ClassVar[bool] = True

    message_id: str
    remarks: tuple[Remark, ...] = ()

    def tags(self) -> Iterable[str]:
        return [from_message(self.message_id)]


class Dismissal(Record):
    """That the user struck out the reflected note with this id. Only later evidence revives it."""

    table: ClassVar[str] = "dismissal"
    logged: ClassVar[bool] = True

    at: AwareDatetime


class Outcome(Record):
    """How a memory or an action fared, once."""

    table: ClassVar[str] = "outcome"
    logged: ClassVar[bool] = True

    subject_id: str
    result: str
    value: float  # from 0, a failure, to 1
    traits: dict[str, str] = Field(default_factory=dict)
    at: AwareDatetime
    session_id: str | None = None

    def tags(self) -> Iterable[str]:
        return EVERY, about(self.subject_id)

    def order(self) -> str:
        return iso(self.at)


class Standing(Record):
    """The sum of the outcomes of the memory or action with the same id."""

    table: ClassVar[str] = "standing"
    logged: ClassVar[bool] = True

    outcomes: int = 0
    total: float = 0.0

    @property
    def score(self) -> float:
        """The expected value of the next outcome: 0.5 with none, by Laplace's rule."""
        return (self.total + 1) / (self.outcomes + 2)


class Step(Frozen):
    """One call in a run of a workflow."""

    name: str
    arguments: dict[str, JsonValue] = Field(default_factory=dict)
    result: JsonValue = None


class Trace(Record):
    table: ClassVar[str] = "trace"
    logged: ClassVar[bool] = True

    workflow: str
    steps: tuple[Step, ...]
    succeeded: bool
    at: AwareDatetime

    def tags(self) -> Iterable[str]:
        return EVERY, about(self.workflow)

    def order(self) -> str:
        return iso(self.at)


class StableStep(Frozen):
    """What one step had in common across the runs."""

    name: str
    constants: dict[str, JsonValue] = Field(default_factory=dict)
    inputs: tuple[str, ...] = ()  # arguments that varied, and that a replay must be given
    # Arguments that were always an earlier step's result: its index, and the field if any.
    carried: dict[str, tuple[int, str | None]] = Field(default_factory=dict)
    # What the result always held, by field. The field "" is the whole result.
    expected: dict[str, JsonValue] = Field(default_factory=dict)


class Runbook(Record):
    table: ClassVar[str] = "runbook"
    logged: ClassVar[bool] = True

    workflow: str
    steps: tuple[StableStep, ...]
    runs: int

    def tags(self) -> Iterable[str]:
        return [EVERY]

    def order(self) -> str:
        return self.workflow
