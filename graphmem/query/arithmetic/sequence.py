"""The order of things of one kind that the question does not name: "the three trips I took"."""

import re
from datetime import date
from itertools import pairwise

from graphmem.language.parser import parse
from graphmem.language.terms import terms
from graphmem.model.results import Answer, Plan
from graphmem.model.time import spell_day
from graphmem.query.algebra.findings import middle
from graphmem.query.arithmetic.asking import Asking
from graphmem.query.arithmetic.mentions import Kind, Mention
from graphmem.query.arithmetic.quantities import NUMBER, value_of
from graphmem.query.arithmetic.statements import statements
from graphmem.query.arithmetic.tally import asked_verbs, is_in_period, things
from graphmem.query.scope import Scope
from graphmem.query.wording import series

_ORDER = re.compile(
    rf"\border of (?:the |my )?(?:(?P<count>{NUMBER}) )?(?=(?P<things>[a-z -]+?s) (?:that )?I\b)"
)
_BACKWARDS = re.compile(r"\b(?:latest|newest|most recent) (?:to|first)\b")


def sequence(question: str, scope: Scope) -> Answer | None:
    asked = _ORDER.search(question)
    if asked is None or ":" in question:
        return None
    asking = Asking(question, asked, scope)
    doc = parse(question[asked.end() :].split(",")[0])
    *modifiers, head = (token for token in doc if token.idx < len(asked["things"]))
    kind = Kind(head.lemma_.lower(), frozenset(t for m in modifiers for t in terms(m.text)), scope)
    groups = things(statements(doc.text, scope), kind, asked_verbs(doc[head.i + 1 :]), set())
    dated = sorted((_dated(g) for g in groups if is_in_period(g, asking)), key=lambda d: d[0])
    if len(dated) < 2 or any(one[0] == other[0] for one, other in pairwise(dated)):
        return None
    if asked["count"] and value_of(asked["count"]) != len(dated):
        return None
    if _BACKWARDS.search(question):
        dated.reverse()
    told = [f"{mention.label} ({spell_day(day)})" for day, mention in dated]
    return Answer(
        known=True,
        text=f"In order: {series(told, ', then ')}.",
        values=[mention.label for _, mention in dated],
        evidence=[mention.statement.evidence for _, mention in dated],
        plan=Plan(kind="tally", steps=[*(f"date {each}" for each in told), "sort by date"]),
    )


def _dated(group: list[Mention]) -> tuple[date, Mention]:
    """The most exact date that was given, or else the day on which it was first told."""
    stated = [(m.period.days, middle(m.period), i) for i, m in enumerate(group) if m.period]
    if not stated:
        return group[0].statement.passage.said_at.date(), group[0]
    _, day, index = min(stated)
    return day, group[index]
