"""A count or an amount that was told outright, perhaps more than once: the last word holds."""

import re

from graphmem.language.terms import terms
from graphmem.model.results import Answer
from graphmem.model.time import Period, spell_day
from graphmem.query.arithmetic.asking import Asking, measure_of
from graphmem.query.arithmetic.cues import says, uses
from graphmem.query.arithmetic.quantities import (
    CLOCK,
    MONEY,
    NUMBER,
    PERCENT,
    Measure,
    Quantity,
    value_of,
)
from graphmem.query.arithmetic.statements import Statement, has_happened, statements, verb_of
from graphmem.query.arithmetic.tellings import Amount, answer_of, tellings

CLOSE = 0.5  # of the best coverage: what a later telling must reach to be of the same thing
SAME = 0.8  # likewise, for a price, a share or a time of day
WELL = 0.6
_MORE = re.compile(rf"(?:{NUMBER}) more\b", re.IGNORECASE)  # "one more pet" is no total
_ADDED = re.compile(
    rf"\b(?:(?:added|got|bought|found|picked up|acquired) (?:an? new|another|one more)|"
    rf"added an?|(?:added|got|bought|found|picked up) (?P<count>{NUMBER}) (?:more|new)) "
    rf"(?P<thing>[\w'-]+(?: [\w'-]+){{0,4}})"
)


def stated_amount(asking: Asking) -> Answer | None:
    """The number that the speaker last gave: "we've met twice now"."""
    measure = asking.measure
    if measure is None or asking.combines:
        return None
    # Any sentence may hold a price, a share or a time of day, so these must fit more closely.
    is_common = measure.unit in (MONEY, PERCENT, CLOCK) or (
        measure.is_unit and asking.degree == "much"
    )
    if not (asking.counts or is_common) or (measure.days and says("intervals", asking.text)):
        return None
    found = tellings(asking.rest, measure, asking, tallies=measure.is_count)
    best = max((figure.coverage for figure in found), default=0)
    least = (SAME if is_common else CLOSE) * best
    found = [f for f in found if f.coverage >= least or _is_update(f, measure, asking)]
    found = [figure for figure in found if _is_in_period(figure, asking)]
    found = [figure for figure in found if not (measure.is_count and _MORE.match(figure.clause))]
    if not found or (is_common and best < WELL):
        return None
    if says("totals", asking.text) and len({figure.value for figure in found}) > 1:
        found = [figure for figure in found if says("running_counts", figure.clause)]
        if not found:
            return None
    wants_first = says("original", asking.text)
    day = (min if wants_first else max)(figure.passage.said_at.date() for figure in found)
    on_the_day = [figure for figure in found if figure.passage.said_at.date() == day]
    figure = max(on_the_day, key=lambda each: says("former", each.lead) == wants_first)
    told = f'as told on {spell_day(day)}: "{figure.sentence}"'
    if measure.label == "hour" and not asking.counts and figure.value.number < 1:
        measure = measure_of("minute")
        figure.value = Quantity(60 * figure.value.number, measure.unit)
    if wants_first or not measure.is_count or not (added := _additions(figure, measure, asking)):
        return answer_of(figure.value, told, [figure], measure)
    more = sum(count for _, count in added)
    total = Quantity(figure.value.number + more, measure.unit)
    answer = answer_of(total, f"{more:g} more than {told[3:]}", [figure], measure)
    answer.evidence += [statement.evidence for statement, _ in added]
    return answer


def _is_update(figure: Amount, measure: Measure, asking: Asking) -> bool:
    """An update leaves most of its subject unsaid: "I'm at 870 now"."""
    is_news = measure.is_count and says("running_counts", figure.clause)
    return is_news and figure.absent <= {measure.unit, *asking.verbs}


def _is_in_period(figure: Amount, asking: Asking) -> bool:
    times = figure.statement.times
    told = asking.is_in_period(Period.day_of(figure.passage.said_at), stated=False)
    return any(asking.is_in_period(t.whole, stated=True) for t in times) if times else told


def _additions(figure: Amount, measure: Measure, asking: Asking) -> list[tuple[Statement, float]]:
    """What has joined a collection since its size was told, once for each day."""
    if not uses("holding", asking.rest) and not re.search(r"\b(?:do I have|are)\b", asking.rest):
        return []
    days = {}
    for statement in statements(asking.rest, asking.scope):
        day = statement.passage.said_at.date()
        added = _ADDED.search(statement.text) if day > figure.passage.said_at.date() else None
        if added and measure.unit in terms(added["thing"]):
            verb = verb_of(statement.token_at(added.start()))
            if verb is not None and has_happened(verb) and not statement.is_withdrawn(asking.scope):
                days[day] = statement, value_of(added["count"] or "a")
    return list(days.values())
