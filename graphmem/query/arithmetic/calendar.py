"""Days between events, and their order, from the dates that sentences give them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import product
from typing import NamedTuple

from graphmem.dates import find_times
from graphmem.model.message import Passage
from graphmem.model.results import Answer, Plan
from graphmem.model.time import Period, spell_day
from graphmem.query.algebra.findings import middle
from graphmem.query.arithmetic.cues import says, uses
from graphmem.query.arithmetic.figures import Figure, Stated, figures, names_in
from graphmem.query.arithmetic.quantities import Measure, Quantity
from graphmem.query.scope import Scope
from graphmem.query.wording import in_unit, length, sentence

LEAST_COVERAGE = 0.42
UNDATED = 0.15  # what it costs to take the day of telling for the day of an event
VAGUE = 0.15
REVISION = 0.06  # the worth of being the later of two dates, where the question asks for that
_PAST = re.compile(r"\b(?:I|we)(?:['’]ve| have)? (?:\w+ )?\w+ed\b", re.IGNORECASE)
SEASON = 180  # days
DISTANT = 0.2  # what it costs two events to lie a year apart
_DAY_OF_MONTH = re.compile(
    r"(?:the )?(?:[A-Z][a-z]+ \d\d?\w*|\d\d?\w* (?:of )?[A-Z][a-z]+|\d\d?/\d\d?)"
)
_SPAN = re.compile(r"(?i)\bhow (?:long|many (?P<unit>day|week|month|year)s)\b(?P<rest>[^?]+)")
# The ways of naming the two ends of a span, or the one end of a span that runs to now.
_ENDS = (
    r".*?\bbetween (.+?),? and (.+)",
    r".*?\bfrom (.+?) (?:to|until) (.+)",
    r" (?:after|before) (.+?) (?:did|was|is|were|had) (.+)",
    r" (?:.*?\bsince|ago|had|did it take|did|was|is) (.+?) (?:when|by the time|before|after) (.+)",
    r" (?:.*?\bsince|ago) (.+)",
)
_POINTS_BACK = re.compile(r"(?<!did )\b(?:it|its|them|there)\b")


class Dating(NamedTuple):
    period: Period
    stated: bool  # False for the day of telling


def time_between(question: str, scope: Scope) -> Answer | None:
    """ "How long had I been swimming when I bought the wetsuit?" runs between two events."""
    asked = _SPAN.search(question)
    named = asked and next(filter(None, (re.match(ends, asked["rest"]) for ends in _ENDS)), None)
    return _between(list(named.groups()), asked["unit"] or "", scope) if asked and named else None


def date_of(event: str, scope: Scope) -> Figure[Dating] | None:
    """The date that was stated for an event."""
    found = _dated(event, (), scope)
    return next((figure for figure in found if figure.value.stated), None)


def time_spent(thing: str, measure: Measure, scope: Scope) -> list[Figure[Quantity]]:
    """The time from when something was started to when it was finished, if both were told."""
    found = _dated(thing, (), scope)
    starts, ends = ([f for f in found if says(cue, f.clause)] for cue in ("starting", "finishing"))
    if not starts or not ends or not measure.days:
        return []
    days = (middle(ends[0].value.period) - middle(starts[0].value.period)).days
    spent = Quantity(days / measure.days, measure.unit)
    return [ends[0].holding(spent)] if days > 0 else []


def _between(ends: list[str], unit: str, scope: Scope) -> Answer | None:
    chosen = _distinct([_dated(end, ends, scope) for end in ends])
    if not chosen:
        return None
    days = [middle(figure.value.period) for figure in chosen]
    if len(chosen) == 2 and all(_has_no_year(figure) for figure in chosen):
        days = _in_nearest_years(days, [figure.passage.said_at.date() for figure in chosen])
    days += [scope.now.date()] * (2 - len(days))
    vaguest = max(figure.value.period.days for figure in chosen)
    if vaguest > 1 and vaguest > abs((days[1] - days[0]).days):
        return None
    # "0 weeks ago" is no answer: the thing was more likely told long after it happened.
    is_guess = not all(figure.value.stated for figure in chosen)
    if is_guess and not in_unit(abs((days[1] - days[0]).days), unit):
        return None
    return _span(days, unit, chosen)


def _has_no_year(figure: Figure[Dating]) -> bool:
    written = figure.sentence[figure.start : figure.end]
    return figure.value.stated and bool(_DAY_OF_MONTH.fullmatch(written))


def _in_nearest_years(days: list[date], told: list[date]) -> list[date]:
    """Two dates with no year, told in one season, are not over a year apart."""
    first, last = sorted(days)
    if (last - first).days < 365 or abs((told[0] - told[1]).days) > SEASON:
        return days
    if abs((told[0] - first).days) > abs((told[0] - last).days):
        return [first + (date(first.year + 1, 3, 1) - date(first.year, 3, 1)), last]
    return [first, last - (date(last.year, 3, 1) - date(last.year - 1, 3, 1))]


def _dated(phrase: str, others: Sequence[str], scope: Scope) -> list[Figure[Dating]]:
    topic = [other for other in others if other != phrase and _POINTS_BACK.search(phrase)]
    found = figures(phrase, scope, partial(_dates_in, undated=True), about=" ".join(topic))
    found = [figure for figure in found if figure.coverage >= LEAST_COVERAGE]
    if any(all(name <= figure.absent for figure in found) for name in names_in(phrase)):
        return []
    if names := [figure for figure in found if _is_part_of_name(figure, phrase)]:
        found = [figure for figure in found if figure not in names]
    lean = REVISION * (says("revised", phrase) - says("original", phrase))
    for rank, figure in enumerate(sorted(found, key=lambda each: each.passage.order())):
        figure.fit += lean * rank / len(found)
        figure.fit -= UNDATED * (not figure.value.stated)
        figure.fit -= VAGUE * (figure.value.period.approximate or figure.value.period.days > 7)
    return sorted(found, key=lambda figure: -figure.fit)


def _is_part_of_name(figure: Figure[Dating], phrase: str) -> bool:
    """The March 15 issue of a magazine need not be read on March 15."""
    following = figure.trail.split()[:1]
    is_attribute = figure.lead.endswith("the ") and following and following[0] in phrase.split()
    return bool(is_attribute and figure.value.stated and uses("editions", following[0]))


def _distinct(options: list[list[Figure[Dating]]]) -> tuple[Figure[Dating], ...]:
    """The best date for each event, no two of them the same."""
    width = 6 if len(options) <= 2 else 3 if len(options) <= 6 else 1
    choices = [
        choice
        for choice in product(*(each[:width] for each in options))
        if len({middle(figure.value.period) for figure in choice}) == len(choice)
    ]
    best = max(choices, key=_joint_fit, default=())
    # Two events on one day leave only poor second choices, which must not be taken instead.
    forced = any(
        own[0].fit - figure.fit > 2 * UNDATED for own, figure in zip(options, best, strict=False)
    )
    return () if forced else best


def _joint_fit(choice: tuple[Figure[Dating], ...]) -> float:
    days = [middle(figure.value.period) for figure in choice]
    return sum(f.fit for f in choice) - DISTANT * min((max(days) - min(days)).days / 365, 1)


def _dates_in(text: str, passage: Passage, *, undated: bool) -> list[Stated[Dating]]:
    stated = []
    for time in find_times(text, passage.said_at):
        if text[: time.start].endswith("for ") and time.text.startswith(("the past", "the last")):
            first = time.period.first  # it has gone on since then
            began = Period.of_days(first, first, time.period.start.tzinfo, "day", approximate=True)
            time = replace(time, period=began)
        halfway = (time.start + time.end) // 2 if time.until else time.end
        stated.append(Stated(time.start, halfway, Dating(time.period, stated=True)))
        if time.until:
            stated.append(Stated(halfway, time.end, Dating(time.until, stated=True)))
    reports = passage.role == "user" and (says("reporting", text) or _PAST.search(text))
    if not stated and undated and reports and not says("unreal", text):
        return _day_of_telling(text, passage)
    return stated


def _day_of_telling(text: str, passage: Passage) -> list[Stated[Dating]]:
    return [Stated(0, len(text), Dating(Period.day_of(passage.said_at), stated=False))]


def _span(days: list[date], unit: str, chosen: Sequence[Figure[Dating]]) -> Answer:
    first, last = min(days), max(days)
    count = (last - first).days
    return Answer(
        known=True,
        text=sentence(f"{length(count, unit)}: from {spell_day(first)} to {spell_day(last)}"),
        values=[length(count, unit)],
        days=count,
        count=in_unit(count, unit) if unit else None,
        evidence=list(dict.fromkeys(figure.evidence for figure in chosen)),
        plan=_plan(chosen, f"count the days from {first} to {last}"),
    )


def _plan(chosen: Sequence[Figure[Dating]], last_step: str) -> Plan:
    steps = [f"date {figure.clause.strip(' ,')!r} to {figure.value.period}" for figure in chosen]
    return Plan(kind="arithmetic", steps=[*steps, last_step])
