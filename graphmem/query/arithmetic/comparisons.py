"""One amount set against another: differences, savings, shares, rates and what is left."""

import re
from collections.abc import Sequence

from graphmem.model.results import Answer
from graphmem.query.arithmetic.asking import Asking, measure_of
from graphmem.query.arithmetic.cues import pattern, says, uses
from graphmem.query.arithmetic.quantities import CLOCK, MONEY, PERCENT, Measure, Quantity, spelt
from graphmem.query.arithmetic.tellings import (
    LEAST_COVERAGE,
    Amount,
    answer_of,
    distinct,
    fitting,
    one_each,
    tellings,
    worked_out,
)

_MINUTES = measure_of("minute")


def difference(asking: Asking) -> Answer | None:
    """ "How much more is a cab than the train?"."""
    between = re.search(r"\bdifference\b.*? between (.+) and (.+)", asking.text)
    compares = says("comparatives", asking.rest[:24]) or uses("saving", asking.text)
    if between:
        sides = list(between.groups())
    elif compares and says("comparisons", asking.rest):
        sides = pattern("comparisons").split(asking.rest, maxsplit=1)
    else:
        return None
    is_clock = re.match(r"earlier|later", asking.rest)
    measure = Measure(CLOCK) if is_clock else asking.measure
    if measure is None:
        return None
    chosen = _sides(sides, measure, asking)
    if len(chosen) == 2 and is_clock:
        how = f"the time between {spelt(chosen[0].value)} and {spelt(chosen[1].value)}."
        return answer_of(Quantity(_gap(chosen), _MINUTES.unit), how, chosen, _MINUTES)
    return _difference(chosen, measure)


def is_greater(asking: Asking) -> Answer | None:
    """ "Did I pay more for the cab than for the train?"."""
    sides = pattern("comparisons").split(asking.rest, maxsplit=1)
    direction = uses("upwards", asking.text) - uses("downwards", asking.text)
    if len(sides) != 2 or asking.measure is None or not direction:
        return None
    pair = _sides(sides, asking.measure, asking)
    answer = _difference(pair, asking.measure)
    if answer is None:
        return None
    yes = direction * (pair[0].value.number - pair[1].value.number) > 0
    text = f"{'Yes' if yes else 'No'}: {spelt(pair[0].value)} against {spelt(pair[1].value)}."
    return Answer(known=True, text=text, yes=yes, evidence=answer.evidence, plan=answer.plan)


def _sides(sides: list[str], measure: Measure, asking: Asking) -> Sequence[Amount]:
    sides = [pattern("comparatives").sub("", side) for side in sides]
    return one_each(
        [
            fitting(side, measure, asking, about=other, least=0.3)
            for side, other in (sides, sides[::-1])
        ]
    )


def saving(asking: Asking) -> Answer | None:
    """What was paid against the usual price, as money or as a percentage."""
    if not uses("saving", asking.text) or says("comparisons", asking.rest):
        return None
    thing = " ".join(word for word in asking.topic.split() if not uses("saving", word))
    prices = fitting(thing, Measure(MONEY), asking, least=LEAST_COVERAGE / 2)
    usual = next((f for f in prices if says("list_prices", f.lead + f.trail[:15])), None)
    if usual is None:
        return None
    lower = [price for price in prices if price.value.number < usual.value.number]
    if not lower or max(usual.coverage, lower[0].coverage) < LEAST_COVERAGE:
        return None
    pair = [usual, lower[0]]
    if asking.measure != Measure(PERCENT):
        return _difference(pair, Measure(MONEY))
    return _share(_gap(pair), usual, pair, f"from {spelt(usual.value)} to {spelt(lower[0].value)}.")


def share(asking: Asking) -> Answer | None:
    """ "What percentage of the seats do women hold?", where a part and a whole were told."""
    if asking.measure != Measure(PERCENT) or not asking.rest.startswith("of "):
        return None
    if fitting(asking.topic, Measure(PERCENT), asking):
        return None  # told outright
    plurals = [measure_of(token.lemma_) for token in asking.doc if token.tag_ == "NNS"]
    for measure in (*plurals[:2], Measure(MONEY)):
        if pair := _two_best(asking.topic, measure, asking):
            part, whole = pair
            how = f"{spelt(part.value)} of {spelt(whole.value)}."
            return _share(part.value.number, whole, pair, how)
    return None


def remainder(asking: Asking) -> Answer | None:
    """What is left to do, or by how much something has grown."""
    if asking.measure is None or asking.measure.unit == PERCENT:
        return None
    if not (says("remaining", asking.text) or says("growing", asking.text)):
        return None
    topic = pattern("remaining").sub("", asking.topic)
    topic = " ".join(
        w for w in topic.split() if not uses("upwards", w) and not uses("downwards", w)
    )
    found = distinct(tellings(topic, asking.measure, asking, tallies=asking.measure.is_count))
    if any(says("remaining", f.clause) or says("changed_by", f.lead) for f in found):
        return None  # told outright
    found.sort(key=lambda figure: figure.statement.order)
    if len(found) > 2 and says("remaining", asking.text):
        goal = max(found, key=lambda figure: figure.value.number)
        found = [goal, [figure for figure in found if figure is not goal][-1]]
    return _difference(found, asking.measure)


def unit_price(asking: Asking) -> Answer | None:
    """ "How much did I spend on each mug?"."""
    each = next((t for t in asking.doc if t.lower_ in ("each", "per")), None)
    if each is None or asking.measure != Measure(MONEY) or says("rates", asking.text):
        return None
    noun = each.head if each.lower_ == "each" else next(each.children, each)
    topic = re.sub(r"\b(?:each|per)\b", "", asking.topic)
    prices = fitting(topic, Measure(MONEY), asking)
    counts = fitting(topic, measure_of(noun.lemma_), asking)
    if not prices or not counts or not counts[0].value.number:
        return None
    if any(re.match(r" (?:each|apiece|per|an?)\b", price.trail) for price in prices):
        return None
    price, count = prices[0].value, counts[0].value
    how = f"{spelt(price)} divided by {spelt(count)}."
    result = Quantity(price.number / count.number, price.unit)
    return answer_of(result, how, [prices[0], counts[0]], Measure(MONEY))


def percentage_of(asking: Asking) -> Answer | None:
    """Cashback, a tip or a commission, from its rate and the sum that it was on."""
    cut = pattern("cuts").search(asking.text)
    if cut is None or asking.degree != "much":
        return None
    rates = [f for f in fitting(asking.topic, Measure(PERCENT), asking) if cut[0] in f.sentence]
    sums = fitting(asking.rest.replace(cut[0], ""), Measure(MONEY), asking)
    if not rates or not sums or cut[0] in sums[0].clause:
        return None
    rate, base = rates[0].value, sums[0].value
    result = Quantity(base.number * rate.number / 100, base.unit)
    return answer_of(
        result, f"{spelt(rate)} of {spelt(base)}.", [rates[0], sums[0]], Measure(MONEY)
    )


def adjusted(asking: Asking) -> Answer | None:
    """A usual amount or time, and by how much it differs on the occasion that is asked about."""
    measure = asking.measure
    is_clock = measure == Measure(CLOCK)
    if measure is None or not (is_clock or measure.is_unit) or says("intervals", asking.text):
        return None
    steps = (_MINUTES if is_clock else measure)._replace(changes=True)
    change = next(iter(fitting(asking.topic, steps, asking)), None)
    direction = _direction(change) if change else 0
    if change is None or not direction:
        return None
    bases = fitting(asking.topic.lower(), measure, asking, least=LEAST_COVERAGE / 3)
    bases = [
        base for base in bases if (base.statement, base.start) != (change.statement, change.start)
    ]
    if not bases or bases[0].coverage >= change.coverage:
        return None
    base = bases[0].value
    result = Quantity(base.number + direction * change.value.number, base.unit)
    sign = "plus" if direction > 0 else "less"
    how = f"{spelt(base, measure.label)} {sign} {spelt(change.value, steps.label)}."
    return answer_of(result, how, [bases[0], change], measure)


def _direction(change: Amount) -> int:
    after = " ".join(re.findall(r"[a-z]+", change.trail)[:2])
    telling = change.lead if change.lead.endswith("by ") else after
    return uses("upwards", telling) - uses("downwards", telling)


def _two_best(topic: str, measure: Measure, asking: Asking) -> list[Amount]:
    """The smaller and the larger, where just two amounts fit."""
    found = distinct(tellings(topic, measure, asking))
    return sorted(found, key=lambda figure: figure.value) if len(found) == 2 else []


def _gap(pair: Sequence[Amount]) -> float:
    return abs(pair[0].value.number - pair[1].value.number)


def _difference(pair: Sequence[Amount], measure: Measure) -> Answer | None:
    if len(pair) != 2 or not _gap(pair):
        return None
    return worked_out(_gap(pair), "the difference of", pair, measure)


def _share(part: float, whole: Amount, chosen: Sequence[Amount], how: str) -> Answer:
    result = Quantity(round(100 * part / whole.value.number, 1), PERCENT)
    return answer_of(result, how, chosen, Measure(PERCENT))
