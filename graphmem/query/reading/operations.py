"""Questions that take several sentences. This finds the operands, and the algebra operates."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from graphmem.dates.vocabulary import UNIT_DAYS
from graphmem.language.terms import stem
from graphmem.model.graph import Entity, Event, Participant
from graphmem.model.query import Operation, Query, Select
from graphmem.model.results import Answer, Plan
from graphmem.model.time import Period
from graphmem.query.algebra.running import run
from graphmem.query.inquiry import Inquiry
from graphmem.query.reading.amounts import CURRENCIES, amounts
from graphmem.query.reading.candidates import Candidate, Signals
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.ends import dated_ends, togetherness
from graphmem.query.reading.excerpts import Line, retrieve
from graphmem.query.reading.question import Question
from graphmem.query.reading.support import Support
from graphmem.query.reading.tallies import things
from graphmem.query.scope import Scope
from graphmem.query.withdrawal import was_withdrawn

MOST_OPERANDS = 6
LEAST_COVERAGE = 0.2
_DOUBTS = ("unreal", "negated", "intended", "only_asked", "anothers", "hearsay")
_NOBODY = Entity(
    id="-", name="", type="thing"
)  # to select from; "me" may be either of two speakers
Spans = list[tuple[int, int]]

# Each pattern's groups are the operands.
_SPANS = (
    r".*?\bbetween (.+?),? and (.+)",
    r".*?\b(?:apart|separate[ds]?) (.+?),? and (.+)",
    r".*?\bfrom (.+?) (?:to|until) (.+)",
    r"how \w+(?: \w+)? (?:after|before|ahead of|into) (.+?) (?:did|was|is|were|had) (.+)",
    r".*?\b(?:since|ago|had|do (?:i|we) have|did it take|did|was|is) (.+?) "
    r"(?:when|by the time|before|after) (.+)",
    r".*?\b(?:since|ago) (.+)",
    r"how \w+(?: \w+s)? ha(?:ve|s) (.+)",
)
_CHOICES = (r".*?[,:] (.+?),? or (.+)", r"(?:did|was|were) (.+?) before or after (.+)")
_DIFFERENCES = (
    r".*?\bdifference\b.*?\bbetween (.+?) and (.+)",
    r".*?how (?:much|many) (.+?) (?:than|compared (?:to|with)|instead of) (.+)",
)
_LIST = re.compile(
    r" (?:on|for|in|from|to|of|at|(?:did|were) (?=the|my)) ?\b(?!.* (?:on|for) .* and )(.+ and .+)"
)


def on_amounts(support: Support) -> Iterator[Candidate]:
    """A difference of two amounts, a sum of those that are listed, or a sum of all."""
    question, scope = support.question, support.scope
    if spans := _cut(question, _DIFFERENCES):
        yield from _of_amounts("difference", _operands(spans, question, scope), support)
    elif _cut(question, _SPANS[:-1]) and question.kind == "duration" and not _is_total(question):
        return
    elif chosen := _operands(_listed(question), question, scope):
        yield from _of_amounts("sum", chosen, support)
    elif not _listed(question):
        yield from _of_unnamed(support)


def _of_unnamed(support: Support) -> Iterator[Candidate]:
    """Where the question names no terms, each run of the likeliest amounts may be what is meant."""
    question = support.question
    found = [e for e in _sound(amounts(support), support) if _in_period(e)]
    found.sort(key=_bearing, reverse=True)
    alike = [e for e in found if question.kind == "count" or stem(e.unit) == stem(found[0].unit)]
    # The same amount is nearly always the same thing, told again.
    terms = sorted({e.number: e for e in alike[::-1]}.values(), key=_bearing, reverse=True)
    for size in range(2, min(len(terms), MOST_OPERANDS) + 1):
        chosen = sorted(terms[:size], key=lambda each: each.answer.evidence[0].said_at)
        signals = {
            "gap": 3 * (_bearing(terms[size - 1]) - max(map(_bearing, terms[size:]), default=0)),
            "all_of_them": size == len(terms),
            "sittings": len({each.answer.evidence[0].said_at.date() for each in chosen}) / size,
        }
        if has_cue("asks_change", question.text):
            ends = sorted((chosen[0], chosen[-1]), key=lambda each: -(each.number or 0))
            yield from _of_amounts("difference", ends, support, {"change": size - 1, **signals})
        signals |= {
            "open_sum": 1,
            "sum_plural": any(
                question.parsed.doc[i].tag_ == "NNS" for i in question.keywords.values()
            ),
            "sum_current": has_cue("current", question.text),
        }
        yield from _of_amounts("sum", chosen, support, signals)


def _is_total(question: Question) -> bool:
    return has_cue("totals", question.text)


def _bearing(each: Candidate) -> float:
    return _coverage(each) + each.signals["similarity"] / 3


def on_dates(question: Question, scope: Scope) -> Iterator[Candidate]:
    """The time between two events or since one, or which of two came first."""
    asks_order = question.chance_of("order", "first", "last") > 0.2
    patterns = _SPANS if question.kind == "duration" else _CHOICES if asks_order else ()
    spans = _cut(question, patterns)
    chosen = _ends(spans, question, scope) if spans else ()
    if not chosen:
        return
    events = [_event(each.line, each.start, _day(each)) for each in chosen if each.line]
    labels = [question.parsed.doc.text[start:end] for start, end in spans]
    if question.kind == "duration":
        unit = question.unit if question.unit in ("day", "week", "month", "year") else ""
        answer = _run("between", events, scope, unit=unit)
        asked = question.chance_of("between", "ago", "duration")
        extra: Signals = {"between": 1}
    else:
        pick = "last" if has_cue("latest", question.parsed.doc.text[: spans[0][0]]) else "first"
        answer = _run("order", events, scope, labels=labels, pick=pick)
        asked, extra = question.chance_of("order", "first", "last"), {"order": 1}
    if answer.known and answer.days != 0:
        yield _candidate(answer, chosen, asked, question, extra)


def _ends(spans: Spans, question: Question, scope: Scope) -> Sequence[Candidate]:
    """The best date for each phrase, with none taken twice. Nothing, if one has none."""
    options = []
    for support, dated in dated_ends(spans, question, scope):
        found = _to_the_point(dated, support)
        options.append(sorted(found, key=lambda each: -_worth(each, question))[:MOST_OPERANDS])
    return max(
        (c for c in product(*options) if len({(e.line, e.start) for e in c}) == len(c)),
        key=lambda c: sum(_worth(each, question) for each in c) + togetherness(c),
        default=(),
    )


def tally(support: Support) -> Iterator[Candidate]:
    scope, question = support.scope, support.question
    found = things(support) if question.kind == "count" and question.noun else []
    found = [each for each in found if not was_withdrawn(each.line.evidence(), each.label, scope)]
    if len(found) < 2:
        return
    events = [
        _event(each.line, index, None).model_copy(update={"times": each.number})
        for index, each in enumerate(found)
    ]
    answer = _run("count", events, scope)
    answer.text += " There may be more that were told in other words."
    answer.plan = Plan(kind="tally", steps=[*(f"take {each.label!r}" for each in found), "count"])
    signals = {
        "tally": 1,
        "tally_asked": math.log(question.chance_of("count") + 0.02),
        "tally_groups": sum(each.number > 1 for each in found),
    }
    yield Candidate("computed", signals, answer)


def _cut(question: Question, patterns: Sequence[str]) -> Spans:
    text = question.parsed.doc.text.rstrip("?")
    match = next(filter(None, (re.match(each, text, re.IGNORECASE) for each in patterns)), None)
    return list(match.regs[1:]) if match else []


def _listed(question: Question) -> Spans:
    listing = _LIST.search(question.parsed.doc.text)
    if listing is None:
        return []
    joint = ", (?:and )?" if ", and " in listing[1] else ", | and "
    items = re.compile(rf"(.+?)(?:{joint}|$)").finditer(listing.string, listing.start(1))
    return [item.span(1) for item in items]


def _operands(spans: Spans, question: Question, scope: Scope) -> Sequence[Candidate]:
    """The best amount for each phrase, with none taken twice. Nothing, if one has none."""
    options = []
    for start, end in spans if len(spans) <= MOST_OPERANDS else ():
        part = question.about(start, end, question.kind)
        support = Support(part, scope, retrieve(part, scope))
        found = _to_the_point(amounts(support), support)
        options.append(sorted(found, key=lambda each: -_worth(each, question))[:3])
    choices = [
        choice
        for choice in product(*options)
        if len({(each.line, each.start) for each in choice}) == len(choice)
        if question.kind == "count" or len({stem(each.unit) for each in choice}) == 1
    ]
    return max(choices, key=lambda c: sum(_worth(each, question) for each in c), default=())


def _sound(found: Iterator[Candidate], support: Support) -> list[Candidate]:
    """A date may be that of a plan, but an amount must be the subject's own, and real."""
    return [
        each
        for each in found
        if each.signals.get("right_unit", True)
        if not each.signals["name_missing"]
        if each.period or not any(each.signals[name] for name in _DOUBTS)
        if not was_withdrawn(each.answer.evidence[0], each.answer.values[0], support.scope)
    ]


def _to_the_point(found: Iterator[Candidate], support: Support) -> list[Candidate]:
    sound = _sound(found, support)
    return [e for e in sound if _coverage(e) >= LEAST_COVERAGE and not e.signals["other_kind"]]


def _coverage(each: Candidate) -> float:
    places = ("part_coverage", "line_coverage", "coverage", "own_coverage")
    return sum(each.signals[name] for name in places) / len(places)


def _worth(each: Candidate, question: Question) -> float:
    return each.score(question) + 4 * _coverage(each)


def _in_period(each: Candidate) -> bool:
    return not (each.signals.get("before_period") or each.signals.get("after_period"))


def _day(each: Candidate) -> Period | None:
    """None where only the day of telling is known."""
    return None if each.signals.get("undated") else each.period


def _of_amounts(
    op: Operation,
    chosen: Sequence[Candidate],
    support: Support,
    extra: Signals | None = None,
) -> Iterator[Candidate]:
    question, scope = support.question, support.scope
    if len(chosen) < 2:
        return
    is_time = chosen[0].unit == "day"
    is_short = max(each.number or 0 for each in chosen) < 1
    time_unit = question.unit or ("hour" if is_short else "day")
    events, values = [], []
    for each in chosen[::-1] if op == "difference" else chosen:
        size = round((each.number or 0) / (UNIT_DAYS[time_unit] if is_time else 1), 2)
        alike = (
            e.unit for e in chosen if question.kind == "count" or stem(e.unit) == stem(each.unit)
        )
        unit = f"{time_unit}s" if is_time else max(alike, key=len)  # "miles" over "a 6-mile hike"
        name = f"{unit}{size:g}" if unit in tuple(CURRENCIES) else f"{size:g} {unit}"
        values.append(Entity(id=name, name=name, type="quantity", number=size, unit=unit))
        amount = Participant(role="amount", entity_id=name, name=name)
        event = _event(each.line, each.start, None) if each.line else None
        events += [event.model_copy(update={"participants": (amount,)})] if event else []
    Inquiry(scope).keep(values)
    answer = _run(op, events, scope, role="amount")
    if not answer.known:
        return
    if is_time:
        answer.days = round(
            float(answer.values[0].split()[0].replace(",", "")) * UNIT_DAYS[time_unit]
        )
    is_cued = has_cue("totals" if op == "sum" else "asks_change", question.text)
    asked = max(question.chance_of(op), is_cued / 2) + is_cued / 2
    yield _candidate(answer, chosen, asked, question, {op: 1, **(extra or {})})


def _event(line: Line, start: int, period: Period | None) -> Event:
    """A sentence stands in for an event, as it does in the algebra's own selections."""
    passage = line.passage
    return Event(
        id=f"{passage.id}@{passage.text.find(line.said)}+{start}",
        group="",
        text=line.said,
        verb="",
        head="",
        subject_id="",
        subject=passage.speaker,
        period=period or Period.day_of(passage.said_at),
        dated=period is not None,
        said_at=passage.said_at,
        evidence=(line.evidence(),),
    )


def _run(
    op: Operation,
    events: Sequence[Event],
    scope: Scope,
    *,
    role: str = "",
    labels: Sequence[str] = (),
    **options: Any,
) -> Answer:
    inquiry = Inquiry(scope, is_trial=True)
    ids = [event.id for event in inquiry.keep(events)]
    groups = [ids] if op in ("sum", "count") else [[each] for each in ids]
    named = zip(groups, labels or [""] * len(groups), strict=True)
    inquiry.keep([_NOBODY])
    select = [Select(start=_NOBODY.id, events=tuple(g), role=role, label=n) for g, n in named]
    return run(Query(op=op, select=tuple(select), **options), inquiry)


def _candidate(
    answer: Answer, chosen: Sequence[Candidate], asked: float, question: Question, extra: Signals
) -> Candidate:
    steps = [f"take {e.answer.values[0]} from {e.answer.evidence[0].quote!r}" for e in chosen]
    answer.plan = Plan(kind="arithmetic", steps=[*steps, f"work out their {answer.plan.kind}"])
    signals = {
        "asked": math.log(asked + 0.05),
        "weakest": min(each.score(question) for each in chosen) / 2,
        "undated": any(e.signals.get("undated") for e in chosen),
        "least_coverage": 2 * min(map(_coverage, chosen)),
        **{
            name: max(each.signals.get(name, 0) for each in chosen)
            for name in ("noun_missing", "never_said", "long_message")
        },
    }
    return Candidate("computed", signals | extra, answer)
