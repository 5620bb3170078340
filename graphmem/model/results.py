"""What `Memory` returns."""

from datetime import date
from html import escape
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, Field

from graphmem.model.display import html_table, html_text, spoken, standing, when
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
        size = f"<p>{self.tokens:,} tokens of context</p>"
        return f'{size}<pre style="white-space:pre-wrap">{escape(self.text)}</pre>'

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
        tag = "b" if self.known else "i"
        parts = [f"<p><{tag}>{html_text(self.text)}</{tag}></p>"]
        if self.path:
            hops = [
                (f"{f.subject} → {spoken(f.predicate)} → {f.object}", when(f)) for f in self.path
            ]
            parts.append(html_table(("path", "when"), hops))
        if self.evidence:
            quotes = [(str(e.said_at.date()), e.speaker, e.quote) for e in self.evidence]
            parts.append(html_table(("said", "by", "evidence"), quotes))
        if self.plan.steps:
            steps = "".join(f"<li>{html_text(step)}</li>" for step in self.plan.steps)
            summary = f"<summary>Plan: {html_text(self.plan.kind)}</summary>"
            parts.append(f"<details>{summary}<ol>{steps}</ol></details>")
        return "".join(parts)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        quotes = (f'  {e.said_at.date()} {e.speaker}: "{e.quote}"' for e in self.evidence)
        printer.text("\n".join((self.text, *quotes)))


class History(BaseModel):
    """The intervals of one subject's predicate in time order, and the changes between them."""

    subject: str
    predicate: str
    intervals: list[Fact]
    transitions: list[Transition]

    def __str__(self) -> str:
        lines = [f"{self.subject} {spoken(self.predicate)}:"]
        for fact in self.intervals:
            doubt = "; disputed" if fact.status == "disputed" else ""
            lines.append(f"  {fact.object} ({when(fact)}{doubt})")
        lines += [f"  {t.from_value} -> {t.to_value} ({when(t)})" for t in self.transitions]
        return "\n".join(lines) if self.intervals else f"{lines[0]} nothing is known"

    def _repr_html_(self) -> str:
        title = f"<p><b>{html_text(self.subject)}</b> {html_text(spoken(self.predicate))}</p>"
        if not self.intervals:
            return f"{title}<p>Nothing is known.</p>"
        changes = {t.fact_id: f"{t.from_value} → {t.to_value}" for t in self.transitions}
        quotes = {fact.id: fact.evidence[0].quote for fact in self.intervals if fact.evidence}
        rows = [
            (f.object, when(f), standing(f), changes.get(f.id, ""), quotes.get(f.id, ""))
            for f in self.intervals
        ]
        return title + html_table(("value", "when", "status", "transition", "first said"), rows)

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
