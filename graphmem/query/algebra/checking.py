"""Yes or no. "No" needs a reason: an end, a denial, a correction, or another value in its place."""

from graphmem.model.graph import Fact
from graphmem.model.predicates import ONE_OBJECT, ONE_SUBJECT
from graphmem.model.query import Query, Select
from graphmem.query.algebra.findings import Finding
from graphmem.query.algebra.outcome import Outcome
from graphmem.query.algebra.selection import Declined, Timing, claims, holding, timing_of, within
from graphmem.query.algebra.sources import hop_of
from graphmem.query.algebra.times import date_of
from graphmem.query.inquiry import Inquiry


def check(query: Query, inquiry: Inquiry) -> Outcome:
    select = query.select[0]
    timing = timing_of(select.time, inquiry)
    found = claims(select, timing, inquiry, "claims")
    if disputed := [finding for finding in found if finding.record.status == "disputed"]:
        rivals = claims(select.model_copy(update={"value": ""}), timing, inquiry, "claims")
        return Outcome([f for f in rivals if f.record.status == "disputed"] or disputed)
    true = [f for f in found if f.is_actual or (select.intended and f.standing == "planned")]
    if not true:
        return _untrue(found, inquiry) if found else _otherwise(select, timing, inquiry)
    if timing and timing.anchor and timing.relation in ("before", "after"):
        return _on_that_side(true, timing, inquiry)
    if timing and true[-1].is_state and true[-1].value and true[-1].value.period:
        return _verdict(true[-1].value.period.overlaps(timing.period), true[-1:])
    is_state = true[0].is_state and true[0].is_actual
    held = holding(select, timing, inquiry) if is_state else within(true, timing, inquiry)
    if (
        not held
        and timing
        and not any(f.period or f.latest.end <= timing.period.start for f in true)
    ):
        if is_state:
            return _otherwise(select, timing, inquiry)
        raise Declined("No date was given", true[-1:])
    return _verdict(bool(held), held[-1:] or true[-1:])


def _untrue(found: list[Finding], inquiry: Inquiry) -> Outcome:
    """All that was said of it is a plan, a wish, a denial or a mistake."""
    settled = [finding for finding in found if finding.standing != "planned"]
    if not settled:
        inquiry.doubts.add("inferred")
        last = found[-1]
        # A move or a new job that had come about would have been told as one.
        is_due = last.period is not None and last.period.end < inquiry.scope.now
        if is_due and not isinstance(last.record, Fact):
            raise Declined("It was not said whether it took place", found[-1:])
    return _verdict(False, (settled or found)[-1:])


def _otherwise(select: Select, timing: Timing | None, inquiry: Inquiry) -> Outcome:
    """One lives in one place at a time, so another place is a no."""
    if select.edge == "end":
        going_on = holding(select.model_copy(update={"edge": "whole"}), None, inquiry)
        return _verdict(False, going_on[-1:])
    if not select.value or select.events or select.said:
        raise Declined
    others = holding(select.model_copy(update={"value": "", "edge": "whole"}), timing, inquiry)
    hop = hop_of(select.path[-1], inquiry)
    exclusive = ONE_SUBJECT if hop.direction == "backwards" else ONE_OBJECT
    if inquiry.scope.cardinality(hop.predicates[0]) not in exclusive:
        raise Declined
    inquiry.doubts.add("inferred")
    return _verdict(False, others)


def _on_that_side(true: list[Finding], timing: Timing, inquiry: Inquiry) -> Outcome:
    others = [f for f in true if timing.anchor and f.record != timing.anchor.record]
    dated = [finding for finding in others if date_of(finding)] or others
    starts = [(f, (date_of(f) or f.latest).start) for f in dated]
    if all(start == timing.period.start for _, start in starts):
        raise Declined("The dates do not tell" if dated else "", dated)
    if not dated[0].period:
        inquiry.doubts.add("undated")
    is_before = timing.relation == "before"
    kept = [finding for finding, start in starts if (start < timing.period.start) == is_before]
    return _verdict(bool(kept), kept[:1] or dated[:1])


def _verdict(yes: bool, found: list[Finding]) -> Outcome:
    if not found:
        raise Declined
    return Outcome(found, "Yes" if yes else "No", yes=yes)
