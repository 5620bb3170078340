"""The operations that pick among the values of one selection."""

from datetime import datetime

from graphmem.model.graph import OWNER_ID, Event, Fact
from graphmem.model.query import Query
from graphmem.model.time import TICK
from graphmem.query.algebra.findings import Finding
from graphmem.query.algebra.outcome import Outcome
from graphmem.query.algebra.selection import (
    Declined,
    claims,
    holding,
    series,
    timing_of,
    within,
)
from graphmem.query.algebra.sources import with_value
from graphmem.query.inquiry import Inquiry


def value(query: Query, inquiry: Inquiry) -> Outcome:
    return with_values(selected(query, 0, inquiry))


def selected(query: Query, index: int, inquiry: Inquiry) -> list[Finding]:
    """The states that hold at a selection's time, or else all its findings within that time."""
    select = query.select[index]
    timing = timing_of(select.time, inquiry)
    if select.events or select.said or select.intended or select.edge != "whole":
        if found := series(select, timing, inquiry):
            return found
        raise Declined
    if held := holding(select, timing, inquiry):
        return _with_rivals(held, query, inquiry)
    known = claims(select, timing, Inquiry(inquiry.scope, is_trial=True), "claims")
    if states := [finding for finding in known if finding.is_actual]:
        raise Declined(
            f"Nothing is known {'for that time' if timing else 'to hold now'}", states[-2:]
        )
    raise Declined("Only this is known" if known else "", known[-1:])


def history(query: Query, inquiry: Inquiry) -> Outcome:
    select = query.select[0]
    found = series(select, timing_of(select.time, inquiry), inquiry)
    found = found[::-1] if query.reverse else found
    outcome = with_values(found)
    if query.by == "changes":  # a value that came back is listed again
        names = [name_of(finding) for finding in found]
        outcome.values = [name for i, name in enumerate(names) if names[i - 1 : i] != [name]]
    return outcome


def first_or_last(query: Query, inquiry: Inquiry) -> Outcome:
    select = query.select[0]
    found = series(select, timing_of(select.time, inquiry), inquiry)
    found = found[::-1] if query.op == "last" else found
    if query.skip >= len(found):
        raise Declined("Only this is known" if found else "", found)
    if len(found) > 1 and any(not f.period and not f.is_state for f in found):
        inquiry.doubts.add("undated")
    return with_values([found[query.skip]])


def neighbour(query: Query, inquiry: Inquiry) -> Outcome:
    """The value before or after another value, a happening, a date or the present."""
    select = query.select[0]
    timing = timing_of(select.time, inquiry)
    found = series(select.model_copy(update={"value": ""}), None, inquiry)
    now = inquiry.scope.now
    if timing and timing.relation == "until" and not timing.anchor:  # as things stood then
        found, now, timing = within(found, timing, inquiry), timing.period.end - TICK, None
    pivots = with_value(found, select.value, inquiry) if select.value else []
    if not found or (select.value and not pivots):
        raise Declined
    if timing and timing.anchor and timing.anchor.edge != "end":
        anchor = timing.anchor.record
        # A change of state may be told as an event too, in the same words.
        pivots = [f for f in found if f.record == anchor] or [
            f for f in found if f.period and f.record.evidence[0] in anchor.evidence
        ][-1:]
    if not pivots and timing is None and query.op == "previous":
        current = [f for f in found if isinstance(f.record, Fact) and f.record.holds_at(now)]
        pivots = current[:1] if found[0].is_state else found[-1:]
    if pivots:
        # Nothing follows the present value, so "after X" means an earlier spell of it.
        pivot = pivots[0] if query.op == "next" and pivots[-1] is found[-1] else pivots[-1]
        inquiry.anchors.append(pivot.record)
        place = found.index(pivot)
        before, after = found[:place], found[place + 1 :]
    else:
        before, after = _either_side(found, timing.period.start if timing else now)
    beyond = before[::-1] if query.op == "previous" else after
    if query.skip >= len(beyond):
        side = "before" if query.op == "previous" else "after"
        raise Declined(f"Nothing is known from {side} this", pivots[-1:] or found[-1:])
    return with_values([beyond[query.skip]])


def _either_side(found: list[Finding], moment: datetime) -> tuple[list[Finding], list[Finding]]:
    before = [finding for finding in found if finding.latest.start < moment]
    return before, [finding for finding in found if finding not in before]


def why(query: Query, inquiry: Inquiry) -> Outcome:
    select = query.select[0]
    timing = timing_of(select.time, inquiry)
    found = within(claims(select, timing, inquiry, "claims"), timing, inquiry)
    by_reason = {finding.record.reason: finding for finding in found if finding.record.reason}
    if not by_reason:
        raise Declined
    quoted = " and ".join(f'"{reason}"' for reason in by_reason)
    return Outcome(list(by_reason.values()), f"The reason given: {quoted}", list(by_reason))


def with_values(found: list[Finding]) -> Outcome:
    """Each value once, in the order given. A lone date or whole number fills its field too."""
    if not found:
        raise Declined
    outcome = Outcome(found, values=list(dict.fromkeys(map(name_of, found))))
    if len(outcome.values) == 1 and (only := found[0].value):
        outcome.when = only.period
        if only.number is not None and only.number.is_integer() and not only.named:
            outcome.count = int(only.number)
    return outcome


def name_of(finding: Finding) -> str:
    record = finding.record
    if finding.value or not isinstance(record, Event):
        return finding.value.name if finding.value else ""
    is_unsaid = not record.group or record.subject_id == OWNER_ID or record.subject == "assistant"
    return record.text if is_unsaid else f"{record.subject} {record.text}"


def _with_rivals(held: list[Finding], query: Query, inquiry: Inquiry) -> list[Finding]:
    """A disputed value comes with the other side."""
    if all(finding.record.status != "disputed" for finding in held):
        return held
    known = claims(query.select[0], None, inquiry, "claims")
    return [finding for finding in known if finding.record.status == "disputed"] or held
