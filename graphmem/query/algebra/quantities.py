"""The operations on numbers: count, sum, difference and compare."""

from collections import defaultdict
from decimal import Decimal

from graphmem.model.graph import Entity, Event
from graphmem.model.query import Query
from graphmem.query.algebra.entities import namesakes
from graphmem.query.algebra.findings import Finding
from graphmem.query.algebra.outcome import Outcome
from graphmem.query.algebra.selection import Declined, series, timing_of, within
from graphmem.query.algebra.times import days_held, measured
from graphmem.query.algebra.values import name_of, selected
from graphmem.query.inquiry import Inquiry
from graphmem.query.wording import amount, length

_CURRENCIES = "$£€¥₹"


def count(query: Query, inquiry: Inquiry) -> Outcome:
    """What holds at the time; or by "values", "times" or "changes", those of all its history."""
    if query.select[0].is_entity:
        return namesakes(query.select[0].start, inquiry)
    total, counted = 0, []
    for index, select in enumerate(query.select):
        if query.by == "default" and not select.events and not select.said:
            found = selected(query, index, inquiry)
            total += len({finding.value for finding in found})
            counted += found
            continue
        timing = timing_of(select.time, inquiry)
        everything = [finding for finding in series(select, None, inquiry) if finding.is_actual]
        if not everything:
            raise Declined
        everything = _each_once(everything)
        found = within(everything[query.by == "changes" :], timing, inquiry)
        if timing and query.by in ("changes", "times"):
            found = [f for f in found if timing.window.within(f.latest.start, f.latest.end)]
        total += len({*map(name_of, found)}) if query.by == "values" else sum(map(_times, found))
        counted += found or everything[-1:]
    _require_all(inquiry)
    return Outcome(counted, str(total), [str(total)], count=total)


def sum_(query: Query, inquiry: Inquiry) -> Outcome:
    found = [f for index in range(len(query.select)) for f in selected(query, index, inquiry)]
    found = list({finding.record.id: finding for finding in found}.values())
    amounts = _amounts(found)
    _require_all(inquiry)
    total = sum((Decimal(repr(each.number)) for each in amounts), Decimal())
    spelt = _spelt(total, amounts[0])
    return Outcome(found, f"{spelt} in all", [spelt], count=_whole(total))


def difference(query: Query, inquiry: Inquiry) -> Outcome:
    """Between two selections, or from the first value of one (or the one before) to its last."""
    if len(query.select) == 2:
        found = [selected(query, index, inquiry)[-1] for index in (0, 1)]
    else:
        found = series(query.select[0], timing_of(query.select[0].time, inquiry), inquiry)
        if len(found) < 2:
            raise Declined("No change is known" if found else "", found)
        found = found[-2:] if query.pick == "last" else [found[0], found[-1]]
    first, last = (finding.value and finding.value.period for finding in found)
    if first and last:
        days = (last.first - first.first).days
        size = amount(abs(days), "day")
        return Outcome(
            found, f"{size} {'earlier' if days < 0 else 'later'}", [size], days=abs(days)
        )
    old, new = _amounts(found)
    change = Decimal(repr(new.number)) - Decimal(repr(old.number))
    size = _spelt(abs(change), new)
    lead = f"{size} {'less' if change < 0 else 'more'}"
    return Outcome(found, lead, [size], count=_whole(abs(change)))


def compare(query: Query, inquiry: Inquiry) -> Outcome:
    """The largest or smallest: of several selections, or of the findings of one."""
    sized = _by_length(query, inquiry) if query.by == "length" else _by_amount(query, inquiry)
    sized.sort(key=lambda entry: entry[0], reverse=query.pick != "first")
    _require_all(inquiry)
    if len(sized) <= max(1, query.skip) or sized[0][0] == sized[1][0]:
        raise Declined("They cannot be told apart", [f for _, _, found in sized for f in found])
    size, label, _ = sized[query.skip]
    lead = f"{label}, at {length(int(size))}" if query.by == "length" else label
    return Outcome([f for _, _, found in sized for f in found], lead, [label])


Sized = list[tuple[float, str, list[Finding]]]


def _by_length(query: Query, inquiry: Inquiry) -> Sized:
    if len(query.select) > 1:
        lengths = [(*measured(select, "all", inquiry), select.label) for select in query.select]
        return [(days, label or name_of(found[0]), found) for days, found, label in lengths]
    spells = defaultdict(list)
    for finding in series(query.select[0], timing_of(query.select[0].time, inquiry), inquiry):
        spells[name_of(finding)].append(finding)
    return [(sum(days_held(f, inquiry) for f in own), name, own) for name, own in spells.items()]


def _by_amount(query: Query, inquiry: Inquiry) -> Sized:
    select = query.select[0]
    if len(query.select) == 1 and len(select.path) < 2:  # the highest that one value has been
        found = series(select, timing_of(select.time, inquiry), inquiry)
        labels = list(map(name_of, found))
    else:
        pairs = [(f, s) for i, s in enumerate(query.select) for f in selected(query, i, inquiry)]
        found, labels = [f for f, _ in pairs], [s.label or f.record.subject for f, s in pairs]
    entries = zip(_amounts(found), labels, found, strict=True)
    return [(value.number or 0, label, [finding]) for value, label, finding in entries]


def _amounts(found: list[Finding]) -> list[Entity]:
    values = [f.value for f in found if f.value and f.value.number is not None]
    if not values or len(values) < len(found):
        raise Declined("Not every value is a number" if found else "", found)
    if len({value.unit.casefold().removesuffix("s") for value in values} - {""}) > 1:
        raise Declined("The units differ", found)
    return values


def _each_once(found: list[Finding]) -> list[Finding]:
    """Events that different messages put on one day are one happening, told again."""
    told_by: dict[object, str] = {}
    kept = []
    for finding in found:
        event, period = finding.record, finding.period
        is_a_day = isinstance(event, Event) and period is not None and period.precision == "day"
        key = (period and period.first, event.subject_id, finding.value) if is_a_day else event.id
        if told_by.setdefault(key, event.evidence[0].message_id) == event.evidence[0].message_id:
            kept.append(finding)
    return kept


def _times(finding: Finding) -> int:
    """ "Twice" and "two concerts" are told once and count two."""
    event, value = finding.record, finding.value
    if not isinstance(event, Event):
        return 1
    return max(event.times, int(value.number or 1) if value and not value.named else 1)


def _require_all(inquiry: Inquiry) -> None:
    if "incomplete" in inquiry.doubts:
        raise Declined("There are too many to work through; use Cypher for that")


def _spelt(number: Decimal, like: Entity) -> str:
    size = f"{number.normalize():,f}"
    return f"{like.name[0]}{size}" if like.name[0] in _CURRENCIES else f"{size} {like.unit}".strip()


def _whole(number: Decimal) -> int | None:
    return int(number) if number == number.to_integral_value() else None
