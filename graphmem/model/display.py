"""Facts, events and results in words, and as plain HTML for a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

from graphmem.model.graph import Event, Evidence, Fact, Transition
from graphmem.model.time import spell_day

if TYPE_CHECKING:
    from graphmem.model.results import Answer, Context, History

_LEFT = 'style="text-align:left"'  # Jupyter aligns cells to the right


def when(record: Fact | Event | Transition) -> str:
    """Its dates, no more exactly than they were told."""
    if isinstance(record, Transition):
        return str(record.period or f"by {spell_day(record.at.date())}")
    if isinstance(record, Event):
        if not record.dated:
            return f"told {record.period}"
        return f"{record.period} until {record.until}" if record.until else str(record.period)
    if not record.is_state:
        return str(record.began or f"told {spell_day(record.said_at.date())}")
    seen = f"as of {spell_day(record.valid_from.date())}"
    if record.valid_to is None:
        return f"since {record.began}" if record.began else seen
    end = (
        f"until {record.ended}" if record.ended else f"over by {spell_day(record.valid_to.date())}"
    )
    if record.began:
        return f"from {record.began}, {end}"
    only_the_end = (record.valid_to - record.valid_from).total_seconds() < 1
    return end if only_the_end else f"{seen}, {end}"


def standing(record: Fact | Event) -> str:
    """One word for both a fact's modality and its status."""
    if isinstance(record, Event) or record.status != "valid" or record.modality == "asserted":
        return record.status
    return record.modality


def spoken(predicate: str) -> str:
    return predicate.replace("_", " ")


def history_text(history: "History") -> str:
    lines = [f"{history.subject} {spoken(history.predicate)}:"]
    for fact in history.intervals:
        doubt = "; disputed" if fact.status == "disputed" else ""
        lines.append(f"  {fact.object} ({when(fact)}{doubt})")
    lines += [f"  {t.from_value} -> {t.to_value} ({when(t)})" for t in history.transitions]
    return "\n".join(lines) if history.intervals else f"{lines[0]} nothing is known"


def answer_text(answer: "Answer") -> str:
    quotes = (f'  {e.said_at.date()} {e.speaker}: "{e.quote}"' for e in answer.evidence)
    return "\n".join((answer.text, *quotes))


def history_html(history: "History") -> str:
    title = f"<p><b>{_text(history.subject)}</b> {_text(spoken(history.predicate))}</p>"
    if not history.intervals:
        return f"{title}<p>Nothing is known.</p>"
    changes = {t.fact_id: f"{t.from_value} → {t.to_value}" for t in history.transitions}
    rows = [
        (f.object, when(f), standing(f), changes.get(f.id, ""), _first_quote(f.evidence))
        for f in history.intervals
    ]
    return title + _table(("value", "when", "status", "transition", "first said"), rows)


def answer_html(answer: "Answer") -> str:
    tag = "b" if answer.known else "i"
    parts = [f"<p><{tag}>{_text(answer.text)}</{tag}></p>"]
    if answer.path:
        hops = [(f"{f.subject} → {spoken(f.predicate)} → {f.object}", when(f)) for f in answer.path]
        parts.append(_table(("path", "when"), hops))
    if answer.evidence:
        quotes = [(str(e.said_at.date()), e.speaker, e.quote) for e in answer.evidence]
        parts.append(_table(("said", "by", "evidence"), quotes))
    if answer.plan.steps:
        steps = "".join(f"<li>{_text(step)}</li>" for step in answer.plan.steps)
        summary = f"<summary>Plan: {_text(answer.plan.kind)}</summary>"
        parts.append(f"<details>{summary}<ol>{steps}</ol></details>")
    return "".join(parts)


def context_html(context: "Context") -> str:
    size = f"<p>{context.tokens:,} tokens of context</p>"
    return f'{size}<pre style="white-space:pre-wrap">{escape(context.text)}</pre>'


def _first_quote(evidence: Sequence[Evidence]) -> str:
    return evidence[0].quote if evidence else ""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag} {_LEFT}>{_text(c)}</{tag}>" for c in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"


def _text(text: str) -> str:
    # A notebook would set whatever lies between two prices as a formula.
    return escape(text).replace("$", "<span>$</span>")
