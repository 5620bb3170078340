"""What `Memory` returns."""

from datetime import date
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, Field

from graphmem.model import display
from graphmem.model.graph import Evidence, Fact, Transition
from graphmem.model.time import Period


class ContextItem(BaseModel):
    """One line of a context."""

    kind: Literal["computed", "transition", "fact", "note", "quote"]
    text: str
    message_id: str | None = None
    speaker: str | None = None
    said_at: AwareDatetime | None = None
    score: float = 0.0


class Context(BaseModel):
    """Text for a prompt, never over its token budget."""

    text: str = ""
    tokens: int = 0
    items: list[ContextItem] = Field(default_factory=list)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return display.context_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.text)


class Plan(BaseModel):
    """How a question was read and answered."""

    kind: str = "none"
    steps: list[str] = Field(default_factory=list)
    queries: list[tuple[str, dict[str, Any]]] = Field(default_factory=list)


class Answer(BaseModel):
    """A computed answer. `known` is False where the memory declines."""

    known: bool
    text: str
    values: list[str] = Field(default_factory=list)
    when: tuple[date, date] | None = None
    days: int | None = None
    count: int | None = None
    yes: bool | None = None
    confidence: float = 0.0  # the chance that it is right
    evidence: list[Evidence] = Field(default_factory=list)
    # The facts that the answer went through, in the order it took them.
    path: list[Fact] = Field(default_factory=list)
    plan: Plan = Field(default_factory=Plan)
    context: Context = Field(default_factory=Context)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return display.answer_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(display.answer_text(self))


class History(BaseModel):
    """The intervals of one subject's predicate in time order, and the changes between them."""

    subject: str
    predicate: str
    intervals: list[Fact]
    transitions: list[Transition]

    def __str__(self) -> str:
        return display.history_text(self)

    def _repr_html_(self) -> str:
        return display.history_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Change(BaseModel):
    """A fact that began, one that ended, or one that took the place of another."""

    kind: Literal["began", "ended", "changed"]
    at: AwareDatetime
    period: Period | None = None  # when it happened, where that was told
    subject: str
    predicate: str
    before: Fact | None = None
    after: Fact | None = None
    text: str

    def __str__(self) -> str:
        return self.text


class Erasure(BaseModel):
    """What `forget` did to the log. All that came from those messages went with them."""

    removed: int = 0  # messages
    redacted: int = 0  # messages that lost some sentences
    notes: int = 0  # notes, blocks, summaries and items that went, or lost some sentences
    texts: list[str] = Field(default_factory=list)  # in a dry run, the words that would go


class Checkup(BaseModel):
    """What `doctor` found."""

    ok: bool
    passed: list[str]
    problems: list[str]


class Receipt(BaseModel):
    """What `add`, `ingest` or an import did."""

    added: int = 0
    known: int = 0  # stored before, or forgotten and so not stored again
    skipped: dict[str, int] = Field(default_factory=dict)  # by the reason
    message_ids: list[str] = Field(default_factory=list)  # of those added
    facts: list[Fact] = Field(default_factory=list)  # filled by a dry run
    llm_tokens: int = 0
