"""The amounts that were told of a thing, and the answer that is made from some of them."""

from collections.abc import Sequence
from itertools import product

from graphmem.language.terms import terms
from graphmem.model.results import Answer, Plan
from graphmem.query.arithmetic.asking import Asking
from graphmem.query.arithmetic.cues import says
from graphmem.query.arithmetic.figures import Figure, figures, names_in
from graphmem.query.arithmetic.quantities import CLOCK, Measure, Quantity, spelt
from graphmem.query.wording import series

Amount = Figure[Quantity]
LEAST_COVERAGE = 0.42
NEAR_BEST = 0.38  # of the best fit: what another figure of the same kind must reach


def fitting(
    phrase: str,
    measure: Measure,
    asking: Asking,
    *,
    about: str = "",
    least: float = LEAST_COVERAGE,
    tallies: bool = False,
) -> list[Amount]:
    """The amounts that a phrase may mean, best first."""
    telling = " ".join(word for word in phrase.split() if terms(word) != [measure.unit])
    # An hour could be of anything, whereas a course is part of what was asked about.
    found = figures(
        telling if measure.is_unit and terms(telling) else phrase,
        asking.scope,
        measure.find_tallies if tallies else measure.find,
        about=about,
        facts=not says("supposing", asking.text),
    )
    names = names_in(phrase)
    if found and any(all(name <= figure.absent for figure in found) for name in names):
        return []
    return [f for f in found if f.coverage >= least and not _is_of_another_kind(f, asking)]


def _is_of_another_kind(figure: Amount, asking: Asking) -> bool:
    """Six guitar lessons are no violin lessons."""
    modifiers = {t for word in asking.named[:-1] if word.pos_ != "ADJ" for t in terms(word.text)}
    if modifiers.isdisjoint(figure.absent):
        return False
    counted = figure.statement.token_at(figure.start).head
    return any(child.dep_ == "compound" for child in counted.children)


def tellings(
    phrase: str, measure: Measure, asking: Asking, *, tallies: bool = False
) -> list[Amount]:
    """The amounts that fit nearly as well as the best, provided that one fits well."""
    found = fitting(phrase, measure, asking, least=LEAST_COVERAGE / 2, tallies=tallies)
    if not found or max(figure.coverage for figure in found) < LEAST_COVERAGE:
        return []
    return [figure for figure in found if figure.fit >= NEAR_BEST * found[0].fit]


def one_each(options: Sequence[list[Amount]]) -> Sequence[Amount]:
    """The best amount for each of several things, no amount taken twice."""
    choices = [
        choice
        for choice in product(*(each[:3] for each in options))
        if len({(figure.statement.order, figure.start) for figure in choice}) == len(choice)
    ]
    return max(
        choices,
        key=lambda choice: sum(f.fit for f in choice) + 0.2 * len({f.value for f in choice}),
        default=(),
    )


def distinct(found: Sequence[Amount]) -> list[Amount]:
    """The same amount is nearly always the same thing, told again."""
    once: dict[Quantity, Amount] = {}
    for figure in found:
        once.setdefault(figure.value, figure)
    return list(once.values())


def worked_out(
    result: float, how: str, chosen: Sequence[Amount], measure: Measure
) -> Answer | None:
    """The answer for a result in the unit of the chosen amounts. None for two currencies."""
    units = {figure.value.unit for figure in chosen}
    if len(units) > 1:
        return None
    said = series(spelt(figure.value, measure.label) for figure in chosen)
    return answer_of(Quantity(result, units.pop()), f"{how} {said}.", chosen, measure)


def answer_of(result: Quantity, how: str, chosen: Sequence[Amount], measure: Measure) -> Answer:
    value = spelt(result, measure.label)
    is_whole = result.number % 1 == 0 and result.unit.isalpha() and result.unit != CLOCK
    steps = [f"take {spelt(f.value)} from {f.clause.strip(' ,')!r}" for f in chosen]
    return Answer(
        known=True,
        text=f"{value}, {how}",
        values=[value],
        count=int(result.number) if is_whole and not result.span else None,
        days=round(result.number * measure.days) if measure.days else None,
        evidence=list(dict.fromkeys(figure.evidence for figure in chosen)),
        plan=Plan(kind="arithmetic", steps=steps),
    )
