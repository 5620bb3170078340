"""Totals and averages of amounts that were told in separate sentences."""

import re
from collections.abc import Sequence

from graphmem.language.terms import terms
from graphmem.model.results import Answer
from graphmem.model.time import Period
from graphmem.query.arithmetic.asking import Asking, measure_of
from graphmem.query.arithmetic.calendar import time_spent
from graphmem.query.arithmetic.cues import pattern, says, stems, uses
from graphmem.query.arithmetic.figures import IN_SESSION
from graphmem.query.arithmetic.quantities import CLOCK, MONEY, NUMBER, PERCENT, Measure, value_of
from graphmem.query.arithmetic.tellings import (
    Amount,
    distinct,
    fitting,
    one_each,
    tellings,
    worked_out,
)

MOST_TERMS = 6
_DEFINITE = re.compile(r"(?:\w+ing (?:to )?)?(?:in |on |to )?(?:the |my |our |an? |['\"]?[A-Z])")
_QUOTED = re.compile(r"(?<!\w)(['\"]).+?\1(?!\w)")
_AFTER_LIST = re.compile(r" (?:that |which )?(?:I|we)\b.*")
_NAMED = re.compile(r"\b[a-z]*(?:[A-Z][\w&]+|(?<=[a-z])[A-Z])")
_STATED_COUNT = re.compile(r"\b(?:my|the|all) (two|three|four|five|six) ")
_EACH = re.compile(r" (?:each|apiece)\b| (?:per|an?) (?P<noun>[a-z]+)")


def total(asking: Asking) -> Answer | None:
    measure = asking.measure
    averages = says("averages", asking.text)
    if measure is None or measure.unit == CLOCK or (measure.unit == PERCENT and not averages):
        return None
    if says("intervals", asking.text) and not says("totals", asking.text):
        return None
    chosen = _of_several_kinds(asking) or _terms(asking, measure)
    if not chosen and measure.label == "hour" and not asking.counts:  # "how long" names no unit
        measure = measure_of("week")
        chosen = _terms(asking, measure)
        if any(figure.value.number % 0.5 for figure in chosen):
            measure, chosen = measure_of("day"), [_scaled(figure, 7) for figure in chosen]
    if len(chosen) < 2:
        return None
    if not averages and measure.unit == MONEY:
        chosen = [_times_its_count(figure) for figure in chosen]
    result = sum(figure.value.number for figure in chosen) / (len(chosen) if averages else 1)
    if measure.label == "hour" and not asking.counts and all(f.value.number < 1 for f in chosen):
        measure, result = measure_of("minute"), 60 * result
        chosen = [_scaled(figure, 60) for figure in chosen]
    return worked_out(result, f"the {'average' if averages else 'sum'} of", chosen, measure)


def _of_several_kinds(asking: Asking) -> Sequence[Amount]:
    """ "How many goals and assists ...?"."""
    both = re.match(r"(\w+s) and (\w+s)\b(.*)", asking.topic) if asking.counts else None
    if both is None or asking.measure is None or asking.measure.is_unit:
        return ()
    told = [tellings(noun + both[3], measure_of(noun), asking) for noun in both.groups()[:2]]
    latest = [max(each, key=lambda f: f.statement.order) for each in told if each]
    return [f.holding(f.value._replace(unit=asking.measure.unit)) for f in latest]


def _terms(asking: Asking, measure: Measure) -> Sequence[Amount]:
    """One amount for each thing that is listed; with no list, every amount that fits well."""
    says_total = says("totals", asking.text) or says("averages", asking.text)
    lead, items = listed_things(pattern("totals").sub("", asking.rest))
    if 1 < len(items) <= MOST_TERMS and " between " not in asking.text:
        options = [fitting(item, measure, asking, about=lead) for item in items]
        if measure.days:
            options = [
                own or time_spent(item, measure, asking.scope)
                for item, own in zip(items, options, strict=True)
            ]
        chosen = one_each(options)
        if chosen or not says_total or any(map(_DEFINITE.match, items[1:])):
            return chosen
    if not (says_total or _is_open_ended(asking, measure)):
        return ()
    told = tellings(asking.topic, measure, asking)
    if told and measure.is_unit:  # "I drove for seven hours" needs no other word of the question
        verbs = asking.verbs - stems("framing")
        loose = fitting(asking.topic, measure, asking, least=0)
        told += [f for f in loose if not verbs.isdisjoint(terms(f.lead))]
    if told and says_total:  # a session on the subject need not name it beside its amount
        sessions = {figure.passage.session_id for figure in told}
        for figure in fitting(asking.topic, measure, asking, least=IN_SESSION / 2):
            if figure.passage.session_id not in sessions:
                sessions.add(figure.passage.session_id)
                told.append(figure)
    found = [f for f in told if _is_in_period(f, asking) and not says("list_prices", f.lead)]
    found = distinct([figure for figure in found if not _denies(figure, asking)])
    if (stated := _STATED_COUNT.search(asking.topic)) and len(found) != value_of(stated[1]):
        return ()  # "my three trips"
    return () if _is_running_total(found, measure) else found


def listed_things(phrase: str) -> tuple[str, list[str]]:
    """What the things of a list have in common, and the things."""
    phrase = _QUOTED.sub(lambda title: re.sub(r",| and\b", "", title[0]), phrase)
    items = re.split(r", (?:and )?" if ", and " in phrase else r", | and ", phrase)
    if len(items) < 2:
        return "", items
    opening = re.sub(
        r" (?:on|for|in|from|to|of|at) (?!.* (?:on|for|from) )", "\n", f" {items[0]}", count=1
    )
    lead, _, items[0] = opening.rpartition("\n")
    if tail := _AFTER_LIST.search(items[-1]):
        lead, items[-1] = lead + tail[0], items[-1][: tail.start()]
    return lead.strip(), [item.strip() for item in items]


def _is_open_ended(asking: Asking, measure: Measure) -> bool:
    """ "How much did I spend on workshops?" wants a total, though it does not say so."""
    named = {token.i for token in asking.named}
    plural = any(
        token.tag_ == "NNS" and token.i not in named and token.text in asking.topic
        for token in asking.doc
    )
    is_past = re.search(r"\b(?:did|have)\b", asking.rest) and not says("rates", asking.text)
    accumulates = not measure.is_count and uses("accumulating", asking.rest)
    return bool(is_past and accumulates and (plural or asking.periods))


def _denies(figure: Amount, asking: Asking) -> bool:
    """ "A week in Utah, but we didn't do any hiking" is no hiking trip."""
    denied = pattern("denials").split(figure.trail)[1:]
    return not set(terms(" ".join(denied))).isdisjoint(set(terms(asking.topic)) - stems("framing"))


def _is_in_period(figure: Amount, asking: Asking) -> bool:
    times = [time for time in figure.statement.times if time.relation == "at"]
    nearest = min(times, key=lambda time: abs(time.start - figure.start), default=None)
    if nearest is None:
        return asking.is_in_period(Period.day_of(figure.passage.said_at), stated=False)
    return asking.is_in_period(nearest.whole, stated=True)


def _is_running_total(found: list[Amount], measure: Measure) -> bool:
    """Whether one amount takes in the others, which is not so where each is of its own place."""
    places = [set(terms(" ".join(_NAMED.findall(figure.trail)[:1]))) for figure in found]
    if all(places) and len(set().union(*places)) == sum(map(len, places)):
        return False
    cue = "running_counts" if measure.is_count else "running_totals"
    return any(says(cue, figure.clause) for figure in found)


def _times_its_count(price: Amount) -> Amount:
    """ "20 herbs for $8 each" is $160."""
    each = _EACH.match(price.trail)
    if each is None:
        return price
    noun = f"{each['noun']}s" if each["noun"] else r"\w+s"
    counts = re.findall(rf"(?<![\w$£€.,])({NUMBER}) (?:\w+ ){{0,3}}?{noun}\b", price.sentence)
    return _scaled(price, value_of(counts[0])) if len(counts) == 1 else price


def _scaled(figure: Amount, factor: float) -> Amount:
    return figure.holding(figure.value._replace(number=figure.value.number * factor))
