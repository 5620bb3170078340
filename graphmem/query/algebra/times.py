"""The operations on dates: when, how long, how far apart, and in what order."""

from itertools import pairwise

from graphmem.dates import find_durations
from graphmem.model.graph import Event, Fact
from graphmem.model.query import Query, Select
from graphmem.model.time import Period
from graphmem.query.algebra.findings import Finding, middle
from graphmem.query.algebra.outcome import Outcome
from graphmem.query.algebra.selection import Declined, series, the_one, timing_of
from graphmem.query.algebra.values import name_of
from graphmem.query.inquiry import Inquiry
from graphmem.query.wording import amount, in_unit, length


def when(query: Query, inquiry: Inquiry) -> Outcome:
    select = query.select[0]
    found = series(select, timing_of(select.time, inquiry), inquiry)
    dated = [(finding, period) for finding in found if (period := date_of(finding))]
    if not dated:
        raise Declined("No date was given" if found else "", found[-1:])
    finding, period = dated[0] if query.pick == "first" else dated[-1]
    is_revised = finding.value is not None and finding.value.period is not None
    if query.pick == "all" and not is_revised and not dated[0][1].overlaps(period):
        inquiry.doubts.add("ambiguous")
    return Outcome([finding], values=[_spelt(period, query.unit)], when=period)


def date_of(finding: Finding) -> Period | None:
    """A deadline or a birthday is a fact whose value is the date."""
    if finding.is_state and finding.value and finding.value.period:
        return finding.value.period
    return finding.period


def duration(query: Query, inquiry: Inquiry) -> Outcome:
    days, found = measured(query.select[0], query.pick, inquiry)
    return _span(days, found, query)


def measured(select: Select, pick: str, inquiry: Inquiry) -> tuple[int, list[Finding]]:
    """The days that the latest value held in all, or an event lasted, or several events spanned."""
    timing = timing_of(select.time, inquiry)
    found = series(select, timing, inquiry)
    if not found:
        raise Declined
    if isinstance(found[0].record, Event):
        return _spanned(found)
    chosen = found[0] if pick == "first" else found[-1]
    spells = [f for f in found if f.value == chosen.value] if pick == "all" else [chosen]
    if len({finding.value for finding in found}) > 1 and not select.value:
        inquiry.doubts.add("ambiguous")
    stop = timing.period if timing and timing.relation in ("before", "until") else None
    return sum(days_held(spell, inquiry, stop) for spell in spells), spells


def days_held(finding: Finding, inquiry: Inquiry, stop: Period | None = None) -> int:
    fact = finding.record
    if not isinstance(fact, Fact):
        return _spanned([finding])[0]
    end = fact.valid_to or inquiry.scope.now
    if not fact.began and (end - fact.valid_from).total_seconds() < 1:
        raise Declined("No start was given", [finding])
    if not fact.began or (fact.valid_to and not fact.ended):
        inquiry.doubts.add("undated")
    last = middle(fact.ended) if fact.ended else end.date()
    first = middle(fact.began) if fact.began else fact.valid_from.date()
    return max(0, (min(last, middle(stop) if stop else last) - first).days)


def _spanned(found: list[Finding]) -> tuple[int, list[Finding]]:
    for finding in reversed(found):
        if isinstance(event := finding.record, Event):
            if event.until:
                return (middle(event.until) - middle(event.period)).days, [finding]
            if len(stated := find_durations(event.text)) == 1 and stated[0].days >= 1:
                return round(stated[0].days), [finding]
    if found[0].day == found[-1].day:
        raise Declined
    return (found[-1].day - found[0].day).days, [found[0], found[-1]]


def between(query: Query, inquiry: Inquiry) -> Outcome:
    """From one happening to another, or to now."""
    ends = [the_one(select, inquiry) for select in query.select]
    days = [middle(p) if (p := date_of(end)) and end.is_state else end.day for end in ends]
    if len(ends) == 2 and days[0] == days[1]:
        if ends[0] == ends[1]:
            raise Declined
        inquiry.doubts.add("overlapping")
    first, last = sorted([*days, inquiry.scope.now.date()][:2])
    inquiry.step(f"count the days from {first} to {last}")
    return _span((last - first).days, ends, query)


def order(query: Query, inquiry: Inquiry) -> Outcome:
    found = [(the_one(select, inquiry), select.label) for select in query.select]
    if len({(finding.record.id, finding.edge) for finding, _ in found}) < len(found):
        raise Declined
    found.sort(key=lambda pair: (pair[0].day, pair[0].latest.start, pair[0].record.said_at))
    found = found[::-1] if query.pick == "last" or query.reverse else found
    findings = [finding for finding, _ in found]
    for one, other in list(pairwise(findings))[: None if query.pick == "all" else 1]:
        if one.latest == other.latest and not one.edge == other.edge == "told":
            raise Declined("The dates do not tell", findings)
        if one.latest.overlaps(other.latest):
            inquiry.doubts.add("overlapping")
    labels = [label or name_of(finding) for finding, label in found]
    if query.pick == "all":
        return Outcome(findings, f"In order: {', '.join(labels)}", labels)
    return Outcome(findings, f"{labels[0]} came {query.pick}", labels[:1])


def _span(days: int, found: list[Finding], query: Query) -> Outcome:
    unit, spelt = query.unit, length(days, query.unit)
    number = in_unit(days, unit) if unit else None
    value = spelt.partition(" (")[0] if number is None else amount(number, unit)
    return Outcome(found, spelt, [value], days=days, count=number)


def _spelt(period: Period, unit: str) -> str:
    if unit == "weekday" and period.days == 1:
        return f"{period.first:%A}"
    if unit == "year" and period.first.year == period.last.year:
        return str(period.first.year)
    if unit == "month" and period.first.replace(day=1) == period.last.replace(day=1):
        return f"{period.first:%B} {period.first.year}"
    return str(period)
