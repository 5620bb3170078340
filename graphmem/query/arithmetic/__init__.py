"""Sums, differences, tallies and day counts over the passages, where the graph lacks them."""

from graphmem.dates import find_times
from graphmem.model.results import Answer
from graphmem.query.arithmetic import comparisons
from graphmem.query.arithmetic.ages import age
from graphmem.query.arithmetic.asking import Asking, read_asking
from graphmem.query.arithmetic.calendar import time_between
from graphmem.query.arithmetic.cues import says
from graphmem.query.arithmetic.habits import frequency, time_so_far, time_taken
from graphmem.query.arithmetic.latest import stated_amount
from graphmem.query.arithmetic.sequence import sequence
from graphmem.query.arithmetic.tally import tally
from graphmem.query.arithmetic.totals import total
from graphmem.query.scope import Scope

__all__ = ["combined_answer", "stated_answer"]

# Each looks at the wording of the question first, and gives None where it is not its kind.
_OPERATIONS = (
    age,
    comparisons.difference,
    comparisons.saving,
    comparisons.share,
    comparisons.remainder,
    comparisons.unit_price,
    comparisons.percentage_of,
    total,
    frequency,
    comparisons.adjusted,
)


def combined_answer(question: str, scope: Scope) -> Answer | None:
    """Where the question names an operation on amounts: a total, a share, an age."""
    asking = read_asking(question, scope)
    if asking is None or asking.is_polar:
        return comparisons.is_greater(asking) if asking else None
    return next(filter(None, (each(asking) for each in _OPERATIONS)), None)


def stated_answer(question: str, scope: Scope) -> Answer | None:
    """A number or a length of time that was told, counted, or lies between two dates."""
    asking = read_asking(question, scope)
    if asking and asking.is_polar:
        return None
    answer = time_between(question, scope) or sequence(question, scope)
    if answer or not asking:
        return answer
    return time_so_far(asking) or time_taken(asking) or _number(asking)


def _number(asking: Asking) -> Answer | None:
    """A number that was told, or a tally where that finds more than the teller did."""
    told, counted = stated_amount(asking), tally(asking)
    if counted is None or (told and not _is_one_occasion(told)):
        return told
    if not counted.known:  # it still shows that a smaller count is short
        return counted if told is None or len(counted.evidence) > (told.count or 0) else told
    return counted if told is None or (counted.count or 0) > (told.count or 0) else told


def _is_one_occasion(told: Answer) -> bool:
    """ "I bought two plants on Sunday" does not say how many there are in all."""
    said = told.evidence[0]
    is_dated = any(time.relation == "at" for time in find_times(said.quote, said.said_at))
    is_dated |= says("one_occasion", said.quote)
    return told.count == 1 or (is_dated and not says("running_counts", said.quote))
