"""Days between events, and their order, from the dates that sentences give them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

from graphmem.dates import Duration, find_durations, find_times
from graphmem.model.message import Passage
from graphmem.model.results import Answer, Plan
from graphmem.model.time import Period, spell_day
from graphmem.query.arithmetic.cues import says, uses
from graphmem.query.arithmetic.figures import Figure, Stated, figures, names_in
from graphmem.query.arithmetic.quantities import Measure, Quantity
from graphmem.query.binding.matching import middle
from graphmem.query.description import Description, Reference
from graphmem.query.plans.base import BasePlan
from graphmem.query.plans.between import BetweenPlan
from graphmem.query.plans.duration import DurationPlan
from graphmem.query.plans.order import OrderPlan
from graphmem.query.scope import Scope
from graphmem.query.wording import in_unit, length, sentence, series

LEAST_COVERAGE = 0.42
UNDATED = 0.15  # what it costs to take the day of telling for the day of an event
VAGUE = 0.15
REVISION = 0.06  # the worth of being the later of two dates, where the question asks for that
_PAST = re.compile(r"\b(?:I|we)(?:['’]ve| have)? (?:\w+ )?\w+ed\b", re.IGNORECASE)
_TAKING = re.compile(r"\b(?:\w+ed\b.* in|took(?: me| us)?)(?: just| only| about| around)? $")
SEASON = 180  # days
DISTANT = 0.2  # what it costs two events to lie a year apart
_DAY_OF_MONTH = re.compile(
    r"(?:the )?(?:[A-Z][a-z]+ \d\d?\w*|\d\d?\w* (?:of )?[A-Z][a-z]+|\d\d?/\d\d?)"
)
_UNTIL = re.compile(
    r"[Hh]ow (?:long|many (?P<unit>day|week|month|year)s) (?:(?:had|have|has) (?:passed|it been) "
    r"since |had (?:I|we) (?:been )?|ago did )(?P<first>.+?) "
    r"(?:when|by the time|before) (?P<second>[^?]+)"
)
_POINTS_BACK = re.compile(r"(?<!did )\b(?:it|its|them|there)\b")


class Dating(NamedTuple):
    period: Period
    stated: bool  # False for the day of telling


def time_until(question: str, scope: Scope) -> Answer | None:
    """ "How long had I been swimming when I bought the wetsuit?" runs between two events."""
    asked = _UNTIL.search(question)
    if asked is None:
        return None
    first, second = (Description(text=asked[part]) for part in ("first", "second"))
    return _between(BetweenPlan(first=first, second=second, unit=asked["unit"] or ""), scope)


def date_of(event: str, scope: Scope) -> Figure[Dating] | None:
    """The date that was stated for an event."""
    found = _dated(Description(text=event), (), scope)
    return next((figure for figure in found if figure.value.stated), None)


def time_spent(thing: str, measure: Measure, scope: Scope) -> list[Figure[Quantity]]:
    """The time from when something was started to when it was finished, if both were told."""
    found = _dated(Description(text=thing), (), scope)
    starts, ends = ([f for f in found if says(cue, f.clause)] for cue in ("starting", "finishing"))
    if not starts or not ends or not measure.days:
        return []
    days = (middle(ends[0].value.period) - middle(starts[0].value.period)).days
    spent = Quantity(days / measure.days, measure.unit)
    return [ends[0].holding(spent)] if days > 0 else []


def calculated_time(question: str, plan: BasePlan, scope: Scope) -> Answer | None:
    if isinstance(plan, BetweenPlan | DurationPlan) and (
        moved := _postponement(question, plan.unit, scope)
    ):
        return moved
    if isinstance(plan, BetweenPlan):
        return _time_taken(question, plan, scope) or _between(plan, scope)
    return _order(plan, scope) if isinstance(plan, OrderPlan) else None


def _between(plan: BetweenPlan, scope: Scope) -> Answer | None:
    ends = [end for end in (plan.first, plan.second) if end is not None]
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
    if is_guess and not in_unit(abs((days[1] - days[0]).days), plan.unit):
        return None
    return _span(days, plan.unit, chosen)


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


def _postponement(question: str, unit: str, scope: Scope) -> Answer | None:
    """ "By how many days did I delay X?" is answered by one sentence that gives both dates."""
    if not uses("postponing", question) or "between" in question:
        return None
    topic = " ".join(word for word in question.split()[1:] if not uses("postponing", word))
    found = figures(topic, scope, partial(_dates_in, undated=False))
    leading = [figure for figure in found if figure.fit >= found[0].fit - UNDATED]
    for first, second in product(leading, found):
        moved = first.sentence == second.sentence and uses("postponing", first.sentence)
        days = [figure.value.period.first for figure in (first, second)]
        if moved and days[0] != days[1] and first.coverage >= LEAST_COVERAGE:
            return _span(days, unit, [first, second])
    return None


def _time_taken(question: str, plan: BetweenPlan, scope: Scope) -> Answer | None:
    """ "How long did it take to finish?" may have been told outright: "I finished in 12 days"."""
    if not re.search(r"\b(?:take|took)\b", question):
        return None

    def lengths(text: str, _: Passage) -> list[Stated[Duration]]:
        taken = (d for d in find_durations(text) if _TAKING.search(text, 0, d.start))
        return [Stated(duration.start, duration.end, duration) for duration in taken]

    best = next(iter(figures(str(plan.first), scope, lengths)), None)
    if best is None or best.coverage < 2 * LEAST_COVERAGE:
        return None
    days = round(best.value.days)
    return Answer(
        known=True,
        text=f'{sentence(best.value.text)} The words were: "{best.sentence}"',
        values=[best.value.text],
        days=days,
        count=in_unit(days, plan.unit) if plan.unit else None,
        evidence=[best.evidence],
        plan=Plan(kind="arithmetic", steps=[f"take the length of time from {best.clause!r}"]),
    )


def _order(plan: OrderPlan, scope: Scope) -> Answer | None:
    chosen = _distinct([_dated(option, (), scope) for option in plan.options])
    if not chosen:
        return None
    bound = sorted(zip(chosen, plan.options, strict=True), key=lambda b: middle(b[0].value.period))
    if plan.keep == "last" or (plan.keep == "all" and plan.newest_first):
        bound.reverse()
    periods = [figure.value.period for figure, _ in bound]
    if any(one == other for one, other in pairwise(periods)):
        return None
    values = [str(option) for _, option in bound]
    told = series([f"{option} ({figure.value.period})" for figure, option in bound], ", then ")
    return Answer(
        known=True,
        text=f"In order: {told}." if plan.keep == "all" else sentence(f"{values[0]}: {told}"),
        values=values if plan.keep == "all" else values[:1],
        evidence=list(dict.fromkeys(figure.evidence for figure in chosen)),
        plan=_plan(chosen, "sort by date"),
    )


def _dated(about: Description, others: Sequence[Description], scope: Scope) -> list[Figure[Dating]]:
    # The options of an ordering share words that their own text leaves out.
    phrase = " ".join(dict.fromkeys([*str(about).split(), about.verb])).strip()
    topic = [str(other) for other in others if other is not about and _POINTS_BACK.search(phrase)]
    topic += () if others else about.words
    spoken_of = uses("speaking", about.verb) and about.subject == Reference()
    finder = _day_of_telling if spoken_of else partial(_dates_in, undated=True)
    found = figures(phrase, scope, finder, about=" ".join(topic))
    found = [figure for figure in found if figure.coverage >= LEAST_COVERAGE]
    if any(all(name <= figure.absent for figure in found) for name in names_in(phrase)):
        return []
    if names := [figure for figure in found if _is_part_of_name(figure, phrase)]:
        found = [figure for figure in found if figure not in names]
    elif about.timing and about.timing.period and about.timing.relation == "at":
        found = [each for each in found if each.value.period.overlaps(about.timing.period)]
    lean = REVISION * (says("revised", phrase) - says("original", phrase))
    lean *= 4 if spoken_of else 1  # "first asked" says little else to tell one asking from another
    for rank, figure in enumerate(sorted(found, key=lambda each: each.passage.order())):
        figure.fit += lean * rank / len(found)
        figure.fit -= UNDATED * (not figure.value.stated and not spoken_of)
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
