"""Dates that belong to a deed in another clause of the same sentence."""

from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause
from graphmem.model.assertion import AliasAssertion, Assertion, EventAssertion, FactAssertion
from graphmem.model.time import Period

# A clause under one of these is about another time than its neighbours.
_APART = frozenset(
    ("since", "before", "after", "because", "until", "gap", "that", "which", "who", "if")
)


_MOVING_IN = ("move", "lives_in")


def spread_dates(reading: Reading, told: list[tuple[Clause, range]]) -> None:
    """`told` gives the places, among the assertions, of what each clause said.

    "Last week was wild, I ran a marathon" and "I sold the car that I love on Friday" each have a
    date that its own clause has no use for, and one deed that lacks a date.
    """
    # A later clause may have folded two assertions into one.
    told = [(clause, range(len(reading.assertions))[at.start : at.stop]) for clause, at in told]
    story: Period | None = None
    for at, (clause, places) in enumerate(told):
        own = [reading.assertions[n] for n in places]
        dated = next(
            (
                a.period
                for a in own
                if _is_deed(a) and not isinstance(a, AliasAssertion) and a.period
            ),
            None,
        )
        if "now" in clause.adverbs and at:
            _begin_with_deed(reading, told[at - 1][1], places)
        is_seal = any(
            said.head.lemma in ("switch", "move", "change", "sale", "transfer")
            for said in clause.subjects
        )
        spare = None if dated and not is_seal else _past_date(reading, clause, today_too=is_seal)
        if spare and at and clause.marker != "since" and _date(reading, told[at - 1][1], spare):
            continue
        if clause.marker in _APART or (clause.lead and clause.lead[0].lower == "but"):
            story = None
        elif dated or spare:
            story = dated or spare
        elif story and _is_simple_past(clause) and not story.approximate:
            _date(reading, places, story)


def _begin_with_deed(reading: Reading, deeds: range, states: range) -> None:
    """ "Got to Bergen today, we live here now" dates the move."""
    for deed in (reading.assertions[n] for n in deeds):
        if not isinstance(deed, EventAssertion) or deed.period is None:
            continue
        names = {argument.mention.name for argument in deed.arguments}
        for n in states:
            fact = reading.assertions[n]
            if (
                isinstance(fact, FactAssertion)
                and fact.phase == "holds"
                and fact.object
                and (fact.object.name in names or (deed.verb, fact.predicate) == _MOVING_IN)
            ):
                reading.assertions[n] = fact.model_copy(
                    update={"phase": "begins", "period": deed.period}
                )


def _is_deed(assertion: Assertion) -> bool:
    if isinstance(assertion, AliasAssertion) or assertion.modality != "asserted":
        return False
    return isinstance(assertion, EventAssertion) or assertion.phase in ("begins", "ends")


def _is_simple_past(clause: Clause) -> bool:
    is_past = clause.verb is not None and clause.verb.tag == "VBD"
    return is_past and not clause.times and all(word.lemma != "have" for word in clause.auxiliaries)


def _past_date(reading: Reading, clause: Clause, *, today_too: bool) -> Period | None:
    for time in clause.times:
        period = reading.period_of(time, None)
        if (
            period
            and time.determiner in ("", "on", "in", "from", "over")
            and not period.approximate
        ):
            days_ago = (reading.message.said_at.date() - period.last).days
            return period if days_ago > 0 or (today_too and not days_ago) else None
    return None


def _date(reading: Reading, places: range, period: Period) -> bool:
    changed = False
    for n in places:
        deed = reading.assertions[n]
        if (
            _is_deed(deed)
            and not isinstance(deed, AliasAssertion)
            and (deed.period is None or deed.period.approximate)
        ):
            reading.assertions[n] = deed.model_copy(update={"period": period})
            changed = True
    return changed
