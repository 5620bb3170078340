"""How often something is done and how long it takes or has gone on, as last told."""

import re
from collections.abc import Sequence
from typing import TypeVar

from graphmem.dates import Duration, find_durations
from graphmem.language.terms import terms
from graphmem.model.message import Passage
from graphmem.model.results import Answer, Plan
from graphmem.model.time import spell_day
from graphmem.query.arithmetic.asking import Asking, measure_of
from graphmem.query.arithmetic.calendar import time_spent
from graphmem.query.arithmetic.cues import pattern, says, uses
from graphmem.query.arithmetic.figures import Figure, Stated, figures
from graphmem.query.arithmetic.quantities import NUMBER, value_of
from graphmem.query.wording import length, sentence

V = TypeVar("V")
LEAST_COVERAGE = 0.55
CLOSE = 0.65  # of the best coverage: what a later telling must reach to be of the same thing
_UNIT = r"(?:day|week|weekend|fortnight|month|year|morning|evening|night|[A-Z][a-z]+day)"
_FREQUENCY = re.compile(
    rf"\b(?:(?:once|twice|{NUMBER}(?:-\d+)? (?:times|days|nights)) (?:a|per|every(?: {NUMBER})?) "
    rf"{_UNIT}s?|every (?:other |{NUMBER} |few )?{_UNIT}s?|daily|(?:bi-?)?weekly|monthly)\b"
)
_ONGOING = re.compile(r"(?:have|has) (?:I|we|my \w+) (?:been|had)\b")
_FOR = re.compile(
    r"\b(?:for|been) (?:the (?:past|last) )?(?:about |around |over |almost |nearly )?$"
)
_TAKES = re.compile(
    r"(?:\w+s )?(?:(?:did|does) it take (?:me |us )?(?:to )?|is (?=my ))(?P<thing>.+)"
)
_TAKING = re.compile(r"\b(?:takes?|took|lasts|is)(?: me| us)?(?: about| around| only| just)? $")
_LENGTH = re.compile(
    rf"\b(?:{NUMBER}|an?)(?: and a half)? (?:minute|hour|day|week|month|year)s?\b(?! ago| old)"
    rf"(?: and (?:a half|{NUMBER} minutes))?(?: each way)?"
)
_UNIT_DAYS = {"year": 365.25, "month": 30.4375, "week": 7}


def frequency(asking: Asking) -> Answer | None:
    is_asked = asking.degree == "often" or re.match(r"times (?:a|per) ", asking.rest)
    if not is_asked or asking.periods or says("intervals", asking.text):
        return None

    def find(text: str, _: Passage) -> list[Stated[str]]:
        return [Stated(*match.span(), match[0]) for match in _FREQUENCY.finditer(text)]

    topic = pattern("rates").sub("", pattern("original").sub("", asking.topic))
    found = _close(figures(topic, asking.scope, find, facts=True), asking)
    if not found:
        return None
    wants_former = says("original", asking.text)
    day = (min if wants_former else max)(figure.passage.said_at.date() for figure in found)
    on_the_day = [figure for figure in found if figure.passage.said_at.date() == day]
    figure = max(on_the_day, key=lambda f: says("former", f.lead) == wants_former)
    answer = _answer(figure.value, figure)
    if asking.counts and (times := re.match(rf"once|twice|{NUMBER}", figure.value)):
        answer.count = {"once": 1, "twice": 2}.get(times[0]) or int(value_of(times[0]))
    return answer


def time_so_far(asking: Asking) -> Answer | None:
    """ "I've had it for eight months now" is nearer the truth than "three months" said long ago."""
    if asking.degree != "long" or not _ONGOING.match(asking.rest):
        return None
    if asking.periods or says("intervals", asking.text):
        return None

    def find(text: str, _: Passage) -> list[Stated[Duration]]:
        lasting = (d for d in find_durations(text) if _FOR.search(text, 0, d.start))
        is_ongoing = re.search(r"(?:['’]ve|['’]s|\bhave|\bhas) (?:\w+ly )?(?:been|had)\b", text)
        return [Stated(each.start, each.end, each) for each in lasting if is_ongoing]

    found = _close(figures(asking.topic, asking.scope, find, facts=True), asking)
    if not found:
        return None
    figure = max(found, key=lambda each: (each.passage.said_at.date(), each.fit))
    told, since = figure.value, (asking.scope.now.date() - figure.passage.said_at.date()).days
    precision = next((size for unit, size in _UNIT_DAYS.items() if unit in told.text), 1)
    days = round(told.days) + (since if since >= precision else 0)
    answer = _answer(told.text if since < precision else length(days), figure)
    answer.days = days
    return answer


def time_taken(asking: Asking) -> Answer | None:
    """ "How long is my commute?", or the time from starting a thing to finishing it."""
    unit = asking.measure.days if asking.measure and asking.counts else None
    asked = _TAKES.match(asking.topic) if asking.degree == "long" or unit else None
    if asked is None or says("intervals", asking.text) or asking.combines:
        return None

    def find(text: str, _: Passage) -> list[Stated[str]]:
        lengths = (m for m in _LENGTH.finditer(text) if _TAKING.search(text, 0, m.start()))
        return [Stated(*match.span(), match[0]) for match in lengths]

    thing = asked["thing"]
    found = _close(figures(thing, asking.scope, find, facts=True), asking)
    if found:
        figure = max(found, key=lambda each: (each.passage.said_at.date(), each.fit))
        answer = _answer(figure.value, figure)
        answer.days = next(
            (round(d.days) for d in find_durations(figure.value) if d.days >= 1), None
        )
        return answer
    spent = time_spent(thing, measure_of("day"), asking.scope) if uses("completing", thing) else []
    if not spent:
        return None
    days = round(spent[0].value.number)
    answer = _answer(
        length(days, asking.measure.label if asking.measure and unit else ""), spent[0]
    )
    answer.days = days
    return answer


def _close(found: Sequence[Figure[V]], asking: Asking) -> list[Figure[V]]:
    """Those that fit well, and are not about another thing: vintage watches are no radios."""
    objects = set(terms(" ".join(t.text for t in asking.doc if t.dep_ == "dobj")))
    found = [figure for figure in found if objects.isdisjoint(figure.absent)]
    best = max((figure.coverage for figure in found), default=0)
    return [f for f in found if best >= LEAST_COVERAGE and f.coverage >= CLOSE * best]


def _answer(value: str, figure: Figure[V]) -> Answer:
    day = spell_day(figure.passage.said_at.date())
    return Answer(
        known=True,
        text=f'{sentence(value)} It was said on {day}: "{figure.sentence}"',
        values=[value],
        evidence=[figure.evidence],
        plan=Plan(kind="arithmetic", steps=[f"take {value!r} from {figure.clause.strip(' ,')!r}"]),
    )
