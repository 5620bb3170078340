"""Running one selection: settling its time, and keeping the findings that fall within it."""

from dataclasses import dataclass

from graphmem.model.graph import Fact
from graphmem.model.query import Relation, Select, Time, Walk
from graphmem.model.time import Period, parse_period
from graphmem.query.algebra.findings import Finding, middle
from graphmem.query.algebra.sources import find
from graphmem.query.algebra.traversal import Reach
from graphmem.query.algebra.windows import Window
from graphmem.query.inquiry import Inquiry


class Declined(Exception):
    """The memory cannot answer. The findings show why, and the text leads up to them."""

    def __init__(self, text: str = "", findings: list[Finding] | None = None) -> None:
        super().__init__(text or "Nothing in memory answers that")
        self.findings = findings or []


@dataclass(frozen=True)
class Timing:
    first: Period
    last: Period  # the same, unless a range was given
    relation: Relation
    loose: bool
    anchor: Finding | None = None

    @property
    def period(self) -> Period:
        return self.first.model_copy(update={"end": self.last.end})

    @property
    def window(self) -> Window:
        return Window.of(self.period, self.relation)


def timing_of(time: Time | None, inquiry: Inquiry) -> Timing | None:
    if time is None:
        return None
    if time.of is None:
        first = parse_period(time.date, name="date")
        return Timing(first, parse_period(time.to or first, name="to"), time.relation, time.loose)
    anchor = the_one(time.of, inquiry)
    inquiry.anchors += [*anchor.path, anchor.record]
    period = anchor.extent(inquiry.scope.now)
    inquiry.step(f"take {period} as the time")
    return Timing(period, period, time.relation, time.loose, anchor)


def claims(walk: Walk, timing: Timing | None, inquiry: Inquiry, reach: Reach) -> list[Finding]:
    """What the walk reaches, with the hops before the last as they stood at the time."""
    window = timing.window if timing else Window.at(inquiry.scope.now)
    found = find(walk, window, reach, inquiry)
    if not found and timing and timing.loose and walk.path:
        found = find(walk, window, reach, inquiry, loose=True)
    return found


def series(walk: Walk, timing: Timing | None, inquiry: Inquiry) -> list[Finding]:
    """All that was so at any time, or within the timing. Failing that, events that are planned."""
    found = claims(walk, timing, inquiry, "claims" if walk.intended else "states")
    if walk.intended:
        found = [f for f in found if not f.is_actual and f.standing not in ("corrected", "negated")]
    elif not any(finding.is_actual for finding in found):
        if found and all(finding.standing != "planned" for finding in found):
            raise Declined("It did not happen", found[-1:])
        found = [finding for finding in found if finding.standing == "planned"]
    else:
        found = [finding for finding in found if finding.is_actual]
    return within(found, timing, inquiry)


def within(found: list[Finding], timing: Timing | None, inquiry: Inquiry) -> list[Finding]:
    if timing is None:
        return found
    own = timing.anchor.record.id if timing.anchor else None
    extents = ((finding, finding.extent(inquiry.scope.now)) for finding in found)
    window = timing.window
    return [f for f, e in extents if window.within(e.start, e.end) and f.record.id != own]


def holding(select: Select, timing: Timing | None, inquiry: Inquiry) -> list[Finding]:
    """The states that hold now, or held at the time. A day stands for its last moment."""
    if timing is None:
        return find(select, Window.at(inquiry.scope.now), "window", inquiry)
    window = Window.as_of(timing.period) if timing.relation == "at" else timing.window
    found = find(select, window, "window", inquiry)
    if not found and timing.loose:
        found = find(select, timing.window, "window", inquiry, loose=True)
        # Of several that only may have held, the latest to begin is the likeliest.
        found = [f for f in found if f.latest.start <= timing.period.end][-1:] or found[:1]
    return _most_of(found, timing) if timing.loose and timing.relation == "at" else found


def _most_of(found: list[Finding], timing: Timing) -> list[Finding]:
    """ "From 2003 to 2004" is not about the states that ended in 2003 and began in 2004."""
    if timing.first == timing.last:
        return found
    ends = [(f, f.record) for f in found if isinstance(f.record, Fact)]

    def agrees(told: Period | None, asked: Period) -> bool:
        return told is not None and told.overlaps(asked)

    exact = [f for f, r in ends if agrees(r.began, timing.first) and agrees(r.ended, timing.last)]
    inside = [
        finding
        for finding, fact in ends
        if middle(finding.latest) < middle(timing.last)
        and (fact.ended is None or middle(fact.ended) > middle(timing.first))
    ]
    return exact or inside or found


def the_one(walk: Walk, inquiry: Inquiry) -> Finding:
    """The one happening or state that a walk means. Of several, the latest that has a date."""
    timing = timing_of(walk.time, inquiry) if isinstance(walk, Select) else None
    found = series(walk, timing, inquiry)
    if not found:
        raise Declined
    dated = [finding for finding in found if finding.period] or found
    if not dated[-1].period:
        inquiry.doubts.add("undated")
    if walk.edge != "told" and not dated[0].latest.overlaps(dated[-1].latest):
        inquiry.doubts.add("ambiguous")
    return dated[0] if walk.edge == "told" else dated[-1]
