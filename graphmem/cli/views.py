"""Results as people read them."""

import json
from collections.abc import Sequence
from datetime import datetime
from textwrap import indent
from typing import TYPE_CHECKING

from graphmem.cli.output import counted, one_line, say, say_table

if TYPE_CHECKING:
    from graphmem.model.graph import Event, Fact
    from graphmem.model.results import Answer, History, Receipt
    from graphmem.model.time import Period


def show_facts(facts: Sequence["Fact"]) -> None:
    if not facts:
        say("No facts.")
        return
    say_table(
        ("subject", "predicate", "object", "from", "to", "status", "id"),
        [
            (
                *(fact.subject, fact.predicate, fact.object),
                _bound(fact.began, fact.valid_from),
                _bound(fact.ended, fact.valid_to) if fact.is_state else "",
                fact.status if fact.modality == "asserted" else fact.modality,
                fact.id,
            )
            for fact in facts
        ],
    )


def show_history(history: "History") -> None:
    show_facts(history.intervals)
    if history.transitions:
        say()
    for change in history.transitions:
        when = _bound(change.period, change.at)
        say(one_line(f"{change.from_value} -> {change.to_value} ({when})"))


def show_path(path: Sequence["Fact"]) -> None:
    say(one_line("; ".join(f"{fact.subject} -{fact.predicate}-> {fact.object}" for fact in path)))


def show_events(events: Sequence["Event"]) -> None:
    if not events:
        say("No events.")
        return
    rows = [(_when(event), event.subject, event.text, event.status, event.id) for event in events]
    say_table(("when", "who", "what", "status", "id"), rows)


def show_explanation(answer: "Answer") -> None:
    say(f"\nPlan: {answer.plan.kind}" + f" (confidence {answer.confidence:.2f})" * answer.known)
    for number, step in enumerate(answer.plan.steps, 1):
        say(f"  {number}. {one_line(step)}")
    for query, params in answer.plan.queries:
        say(f"\nCypher:\n{indent(query.strip(), '  ')}")
        say(f"  with {json.dumps(params, ensure_ascii=False, default=str)}")
    show_evidence(answer, title="\nEvidence:", ids=True)


def show_evidence(answer: "Answer", *, title: str = "", ids: bool = False) -> None:
    if title and answer.evidence:
        say(title)
    for evidence in answer.evidence:
        line = one_line(f'{evidence.said_at.date()} {evidence.speaker}: "{evidence.quote}"')
        say(f"  {line} (message {evidence.message_id})" if ids else f"  {line}")


def show_receipt(receipt: "Receipt", *, verb: str = "Added") -> None:
    skipped = sum(receipt.skipped.values())
    added = counted(receipt.added, "message")
    say(f"{verb} {added}; {receipt.known:,} already known; {skipped:,} skipped.")
    for reason, number in sorted(receipt.skipped.items(), key=lambda item: -item[1]):
        say(f"  {number:,} skipped: {reason}")
    if receipt.llm_tokens:
        say(f"The language model used {counted(receipt.llm_tokens, 'token')}.")


def _bound(told: "Period | None", moment: datetime | None) -> str:
    """Where no date was told, the memory knows only that it had happened by some day."""
    from graphmem.model.time import spell_day

    if told:
        return str(told)
    return f"by {spell_day(moment.date())}" if moment else ""


def _when(event: "Event") -> str:
    if not event.dated:
        return f"told {event.period}"
    return f"{event.period} until {event.until}" if event.until else str(event.period)
