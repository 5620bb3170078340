"""The moment at which each statement of one subject and predicate takes effect."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from graphmem.history.claims import said_order
from graphmem.history.statements import Changes, Statement, steps
from graphmem.history.takeovers import Tenure
from graphmem.model.assertion import Phase
from graphmem.model.time import TICK, Period


def in_time_order(
    said: list[Statement], tenures: Mapping[str, Tenure], *, single: bool
) -> list[tuple[datetime, Statement]]:
    said = [step for statement in said for step in steps(statement)]
    if len(said) == 1 and not tenures:
        return [(said[0].at, said[0])]
    said = _with_finest_periods(said)
    clock = _Clock(said, single=single)
    timed = []
    for statement in said:
        at = clock.moment_of(statement)
        tenure = tenures.get(statement.claim.id)
        if tenure and statement.phase != "ends":
            at = min(at, tenure.at) if statement.phase == "holds" else at
            if tenure.successor and tenure.until:
                began = tenure.successor.period if tenure.successor.phase == "begins" else None
                loss = replace(statement, phase="ends", period=began, taken_over=True)
                timed.append((max(tenure.until, at + TICK), loss))
        timed.append((at, statement))
    return sorted(timed, key=lambda t: (t[0], _rank(t[1]), t[1].ends_by, said_order(t[1].claim)))


class _Clock:
    def __init__(self, said: list[Statement], *, single: bool) -> None:
        self._single = single
        states = [s for s in said if s.is_state and s.phase in ("holds", "begins")]
        # What was true when: of any value under None, and of each value under its id.
        self._true: dict[str | None, list[Statement]] = defaultdict(list)
        for statement in sorted(states, key=lambda s: s.at):
            self._true[None].append(statement)
            if statement.value:
                self._true[statement.value.id].append(statement)
        self._seen = [s for s in self._true[None] if s.phase == "holds"]
        changes = [s for s in said if s.is_state and not s.is_span]
        self._starts = Changes(s for s in changes if single and s.phase == "begins")
        own: dict[str, list[Statement]] = defaultdict(list)
        for statement in changes:
            if statement.value and statement.phase in ("begins", "ends"):
                own[statement.value.id].append(statement)
        self._changes_of = {value_id: Changes(each) for value_id, each in own.items()}

    def moment_of(self, statement: Statement) -> datetime:
        if statement.phase == "holds":
            return self._of_state(statement)
        if statement.period is None:
            return statement.said_at
        if statement.is_span:
            return _of_span(statement, statement.period)
        return self._of_change(statement, statement.period)

    def _of_state(self, state: Statement) -> datetime:
        """When it was said, unless later news shows that it was out of date by then."""
        start = self._starts.outdating(state)
        own = self._changes_of.get(state.value.id) if state.value else None
        end = own.outdating(state) if own else None
        news = [start] if start and start.value != state.value else []
        news += [end] if end and end.phase == "ends" else []
        over = [each.at - TICK for each in news if each.period and each.period.end <= state.at]
        return min(over, default=state.at)

    def _of_change(self, change: Statement, period: Period) -> datetime:
        """The start of its period, or later where the old state was still true within the period.

        "I work at Acme" at nine and "I quit today" at five: the job did not end at midnight.
        """
        is_end = change.phase == "ends"
        if not is_end and not self._single:
            return change.at
        true = self._true[change.value.id if is_end and change.value else None]
        if change.is_typed and not is_end:  # its date stands, against all but a sighting
            true = self._seen
        limit = min(period.end, max(change.said_at, change.at))
        for index in reversed(range(bisect_left(true, limit, key=lambda s: s.at))):
            other = true[index]
            if other.at < change.at:
                break
            is_old = is_end or other.value != change.value
            if is_old and (change.is_typed or other.said_at < change.said_at):
                return other.at + TICK
        return change.at


def _of_span(step: Statement, period: Period) -> datetime:
    """A span that ends in the period in which it began lasts through that period."""
    assertion = step.claim.assertion
    if step.phase == "begins" or not assertion.period or assertion.period.start < period.start:
        return period.start
    return period.end if period.days == 1 else period.end - TICK


def _rank(statement: Statement) -> int:
    """ "I live in Oslo" and "I moved to Bergen", with one timestamp, end in Bergen."""
    if statement.taken_over:
        return 0
    if statement.phase == "ends":  # "I quit my job" is not about the new one beside it
        return 3 if statement.value and not statement.period else 1
    return {"held": 0, "holds": 2, "begins": 4}[statement.phase]


def _with_finest_periods(said: list[Statement]) -> list[Statement]:
    """ "In 2019" and "on 3 March 2019", said of one change, both mean the day."""
    changes: dict[tuple[Phase, str, int], set[Period]] = defaultdict(set)
    for s in said:
        if s.period and s.value and s.phase in ("begins", "ends"):
            for year in range(s.period.first.year, s.period.last.year + 1):
                changes[s.phase, s.value.id, year].add(s.period)

    def refined(s: Statement) -> Statement:
        if not s.period or not s.value or s.phase not in ("begins", "ends"):
            return s
        if s.is_span or (s.is_typed and s.period.days == 1):
            return s
        years = range(s.period.first.year, s.period.last.year + 1)
        told = {period for year in years for period in changes[s.phase, s.value.id, year]}
        # A change that came after this was said is another change.
        same = [p for p in told if p.overlaps(s.period) and p.start <= max(s.said_at, s.at)]
        finest = min(same, key=_fineness, default=s.period)
        return s if finest is s.period else replace(s, period=finest)

    return [refined(s) for s in said]


def _fineness(period: Period) -> tuple[timedelta, datetime, bool, str]:
    return period.end - period.start, period.start, period.approximate, period.precision
