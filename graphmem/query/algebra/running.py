"""Running a plan, and making an answer of its outcome."""

from collections.abc import Callable, Sequence

from graphmem.model.graph import Event, Fact
from graphmem.model.query import Operation, Query
from graphmem.model.results import Answer
from graphmem.query.algebra import checking, entities, quantities, times, values
from graphmem.query.algebra.findings import Finding
from graphmem.query.algebra.outcome import Outcome
from graphmem.query.algebra.selection import Declined
from graphmem.query.inquiry import Inquiry
from graphmem.query.wording import conflict, sentence, told

MOST_EVIDENCE = 40
# Each operation, with the `plan.kind` of its answers.
OPERATIONS: dict[Operation, tuple[Callable[[Query, Inquiry], Outcome], str]] = {
    "value": (values.value, "value"),
    "history": (values.history, "history"),
    "previous": (values.neighbour, "neighbour"),
    "next": (values.neighbour, "neighbour"),
    "first": (values.first_or_last, "extreme"),
    "last": (values.first_or_last, "extreme"),
    "why": (values.why, "why"),
    "when": (times.when, "when"),
    "duration": (times.duration, "duration"),
    "between": (times.between, "between"),
    "order": (times.order, "order"),
    "count": (quantities.count, "count"),
    "sum": (quantities.sum_, "sum"),
    "difference": (quantities.difference, "change"),
    "compare": (quantities.compare, "compare"),
    "check": (checking.check, "check"),
    "paths": (entities.connection, "paths"),
    "changes": (entities.changed, "changes"),
    "identity": (entities.identity, "identity"),
    "alias": (entities.alias, "alias"),
    "conflicts": (entities.conflicts, "contradiction"),
}


def run(query: Query, inquiry: Inquiry) -> Answer:
    return answer_of(outcome_of(query, inquiry), inquiry)


def outcome_of(query: Query, inquiry: Inquiry) -> Outcome | Declined:
    inquiry.trace.kind = _kind(query)
    inquiry.step(f"plan {query.model_dump_json(exclude_defaults=True)}")
    try:
        outcome = OPERATIONS[query.op][0](query, inquiry)
    except Declined as declined:
        return declined
    if any(finding.assumed for finding in outcome.findings):
        inquiry.doubts.add("assumed")
        inquiry.step("take facts to have held beyond the dates that were told")
    return outcome


def answer_of(outcome: Outcome | Declined, inquiry: Inquiry) -> Answer:
    records = _records(outcome.findings, inquiry)
    evidence = list(dict.fromkeys(said for record in records for said in record.evidence))
    walked = [record for f in outcome.findings for record in (*f.path, f.record)]
    path = {r.id: r for r in (*inquiry.anchors, *walked) if isinstance(r, Fact)}
    shown = told([finding.record for finding in outcome.findings], inquiry)
    answer = Answer(
        known=False,
        text=sentence(f"{outcome}: {shown}" if shown else str(outcome)),
        evidence=evidence[:MOST_EVIDENCE],
        path=list(path.values()),
        plan=inquiry.trace,
    )
    if isinstance(outcome, Declined):
        return answer
    sides = [f.record for f in outcome.findings if f.record.status == "disputed"]
    parts = [outcome.lead, "" if outcome.is_worded else conflict(sides) if sides[1:] else shown]
    parts += ["There are more than these"] * ("incomplete" in inquiry.doubts)
    return answer.model_copy(
        update={
            "known": True,
            "text": " ".join(map(sentence, filter(None, parts))),
            "values": outcome.values,
            "when": (outcome.when.first, outcome.when.last) if outcome.when else None,
            "days": outcome.days,
            "count": outcome.count,
            "yes": outcome.yes,
            "confidence": min((record.confidence for record in records), default=1.0),
        }
    )


def _records(found: Sequence[Finding], inquiry: Inquiry) -> list[Fact | Event]:
    """What an answer rests on, the nearest to it first."""
    return [*(f.record for f in found), *(r for f in found for r in f.path), *inquiry.anchors]


def _kind(query: Query) -> str:
    select = query.select[0]
    if query.op == "value" and select.events and not select.role:
        return "happenings"
    if query.op == "value" and (select.role == "subject" or "".join(select.path[-1:])[:1] == "^"):
        return "who"
    if query.op == "count" and select.is_entity:
        return "namesakes"
    if query.op == "compare" and query.by == "length":
        return "longer"
    if select.edge == "told":
        return "attitude" if query.op == "history" else "mention_order"
    return OPERATIONS[query.op][1]
