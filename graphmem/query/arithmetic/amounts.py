"""Totals and differences of amounts that were told in separate sentences."""

import re
from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from graphmem.dates import find_times
from graphmem.language.parser import parse
from graphmem.language.terms import stem, terms
from graphmem.model.results import Answer, Plan
from graphmem.model.time import spell_day
from graphmem.query.arithmetic.figures import Figure, figures, pattern, says, uses
from graphmem.query.arithmetic.quantities import MONEY, Measure, Quantity, usual_unit
from graphmem.query.scope import Scope
from graphmem.query.wording import series

if TYPE_CHECKING:
    from spacy.tokens import Token

LEAST_COVERAGE = 0.45
NEAR_BEST = 0.45  # of the best fit: what another figure of the same kind must reach
MOST_TERMS = 6
_ASKS = re.compile(
    r"\b(?:how (?P<degree>many|much)|(?:total|combined|difference in)(?: (?P<count>number) of)?)\b",
    re.IGNORECASE,
)
_DEFINITE = re.compile(r"(?:\w+ing (?:to )?)?(?:the |my |our |an? |['\"]?[A-Z])")
_AND = re.compile(r",? and |, ")


def calculated_amount(question: str, scope: Scope) -> Answer | None:
    asking = _ASKS.search(question)
    compares = says("comparatives", question) and says("comparisons", question)
    differs = re.search(r"\bdifference\b.*? between (.+) and (.+)", question)
    saves = re.search(r"\bsaved?\b", question) and says("comparisons", question)
    if not asking or not (compares or differs or saves or _adds(question)):
        return None
    measure, rest = _measure(question, asking)
    if measure is None:
        return None
    if differs or compares or saves:
        sides = differs.groups() if differs else pattern("comparisons").split(rest, maxsplit=1)
        chosen = _one_each([_fitting(side, "", measure, scope) for side in sides])
        if len(chosen) != 2:
            return None
        difference = abs(chosen[0].value.number - chosen[1].value.number)
        return _answer(difference, f"the difference of {_listed(chosen)}", chosen, measure)
    chosen = _terms_of_total(rest, measure, scope, open_ended=says("totals", question))
    total = sum(figure.value.number for figure in chosen)
    return (
        _answer(total, f"the sum of {_listed(chosen)}", chosen, measure)
        if len(chosen) > 1
        else None
    )


def stated_count(question: str, scope: Scope, planned: Answer | None) -> Answer | None:
    """The number that the speaker last gave: "we've met twice now".

    It beats a tally of the graph's events, unless one of those was told after it.
    """
    asking = _ASKS.search(question)
    if not asking or not _counts(asking) or says("comparatives", question.partition(" I ")[0]):
        return None
    measure, rest = _measure(question, asking)
    if measure is None or measure.days:
        return None
    found = _tellings(rest, measure, scope)
    if not found or (says("totals", question) and len({f.value for f in found}) > 1):
        return None
    pick = min if says("original", question) else max
    day = pick(figure.passage.said_at.date() for figure in found)
    figure = next(figure for figure in found if figure.passage.said_at.date() == day)
    if planned:
        is_cumulative = not any(
            time.relation != "since" and not time.period.approximate and time.period.days < 300
            for time in find_times(figure.clause, figure.passage.said_at)
        )
        outdated = any(each.said_at > figure.passage.said_at for each in planned.evidence)
        if outdated or not is_cumulative or find_times(question, scope.now):
            return None
    said = spell_day(figure.passage.said_at.date())
    return _answer(
        figure.value.number, f'as told on {said}: "{figure.sentence}"', [figure], measure
    )


def _counts(asking: re.Match[str]) -> bool:
    return bool(asking["count"]) or (asking["degree"] or "").lower() == "many"


def _adds(question: str) -> bool:
    """A total, or an amount for several things: "How much did I spend on A and B?"."""
    return says("totals", question) or (" and " in question and " between " not in question)


def _measure(question: str, asking: re.Match[str]) -> tuple[Measure | None, str]:
    """What is to be added up, and the words that say of what."""
    rest = question[asking.end() :].strip(" ?")
    named: list[Token] = []
    for token in parse(question):
        if token.idx >= asking.end():
            if token.pos_ not in ("NOUN", "PROPN", "ADJ") and (named or token.pos_ != "VERB"):
                break
            named.append(token)
    nouns = [token.lemma_.lower() for token in named if token.pos_ in ("NOUN", "PROPN")]
    if nouns and not _counts(asking) and (unit := usual_unit(nouns[-1])):
        return Measure(unit), rest
    counts = _counts(asking)
    if counts and nouns:
        return Measure(stem(nouns[-1])), rest
    is_price = uses("paying", question) or rest.startswith(("more ", "less "))
    return Measure(MONEY) if is_price and not counts else None, rest


def _terms_of_total(
    phrase: str, measure: Measure, scope: Scope, *, open_ended: bool
) -> Sequence[Figure[Quantity]]:
    """One figure for each thing that is listed; with no list, every figure that fits well."""
    items = _AND.split(pattern("totals").sub("", phrase))
    if 1 < len(items) <= MOST_TERMS:
        lead, _, first = re.sub(
            r" (?:on|for|in|from|to|of|at) (?!.* (?:on|for|from) )", "\n", items[0], count=1
        ).rpartition("\n")
        listed = _one_each([_fitting(item, lead, measure, scope) for item in (first, *items[1:])])
        if listed or not open_ended or any(map(_DEFINITE.match, items[1:])):
            return listed
    if not open_ended:
        return []
    # The same amount is nearly always the same thing, told again.
    once = {figure.value: figure for figure in reversed(_tellings(phrase, measure, scope))}
    return [] if any(map(_is_running_total, once.values())) else list(once.values())[::-1]


def _tellings(phrase: str, measure: Measure, scope: Scope) -> list[Figure[Quantity]]:
    """The user's figures that fit nearly as well as the best, provided that one fits well."""
    found = _fitting(phrase, "", measure, scope, least=LEAST_COVERAGE / 2)
    found = [figure for figure in found if figure.passage.role == "user"]
    if not found or found[0].coverage < LEAST_COVERAGE:
        return []
    return [figure for figure in found if figure.fit >= NEAR_BEST * found[0].fit]


def _is_running_total(figure: Figure[Quantity]) -> bool:
    return (
        re.search(r"\b(?:so far|in total|a total of|now have|up to)\b", figure.clause) is not None
    )


def _fitting(
    phrase: str, about: str, measure: Measure, scope: Scope, least: float = LEAST_COVERAGE
) -> list[Figure[Quantity]]:
    telling = " ".join(word for word in phrase.split() if terms(word) != [measure.unit])
    # An hour could be of anything, whereas a course is part of what was asked about.
    found = figures(
        telling if measure.is_unit and terms(telling) else phrase, scope, measure.find, about=about
    )
    supposed = says("supposing", phrase)
    return [f for f in found if f.coverage >= least and (supposed or not says("unreal", f.lead))]


def _one_each(options: list[list[Figure[Quantity]]]) -> Sequence[Figure[Quantity]]:
    choices = [
        choice
        for choice in product(*(each[:3] for each in options))
        if len({(figure.passage.id, figure.clause) for figure in choice}) == len(choice)
    ]
    return max(
        choices,
        key=lambda choice: sum(f.fit for f in choice) + 0.2 * len({f.value for f in choice}),
        default=(),
    )


def _answer(
    result: float, how: str, chosen: Sequence[Figure[Quantity]], measure: Measure
) -> Answer | None:
    if len({figure.value.unit for figure in chosen}) > 1:
        return None  # two currencies
    value = _spelt(Quantity(result, chosen[0].value.unit))
    steps = [f"take {_spelt(f.value)} from {f.clause.strip(' ,')!r}" for f in chosen]
    return Answer(
        known=True,
        text=f"{value}, {how}" + ("" if how.endswith('"') else "."),
        values=[value],
        count=int(result) if result % 1 == 0 and measure.unit != MONEY else None,
        days=round(result * measure.days) if measure.days else None,
        evidence=list(dict.fromkeys(figure.evidence for figure in chosen)),
        plan=Plan(kind="arithmetic", steps=steps),
    )


def _listed(chosen: Sequence[Figure[Quantity]]) -> str:
    return series(_spelt(figure.value) for figure in chosen)


def _spelt(quantity: Quantity) -> str:
    digits = f"{quantity.number:,.2f}".removesuffix(".00")
    if not quantity.unit.isalpha():
        return f"{quantity.unit}{digits}"
    return digits.removesuffix("0") if "." in digits else digits
