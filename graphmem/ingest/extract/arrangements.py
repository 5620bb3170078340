"""What the assistant says is set for a date to come, however it words that."""

import re

from graphmem.ingest.extract.plans import plan
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause
from graphmem.ingest.extract.wording import HAPPENINGS, arguments_of, what_follows
from graphmem.model.assertion import Argument, EventAssertion, Mention

_MOVED = re.compile(
    r"\b(?:now|instead|resched\w+|rebooked|moved|pushed|changed|switched|shifted|bumped|swapped|"
    r"postponed|forward|new (?:date|time|slot))\b",
    re.IGNORECASE,
)
_ANOTHER_DAY = re.compile(
    r"\b(?:sooner|earlier|later|instead|resched\w+|postpone|delay|"
    r"(?:another|different) (?:day|date))\b",
    re.IGNORECASE,
)
_OFF = re.compile(r"\b(?:cancell?ed|called off|no longer|unavailable|fully booked|full)\b", re.I)
_ERRAND = re.compile(
    r"\b(?:book|reserve|schedule|order|arrange|find|get|need|set|sort|move|push|send|buy|hire|"
    r"lock|line|organi[sz]e|can(?:'t| we| you| they| it)|could|please|later|earlier|instead)\b",
    re.IGNORECASE,
)


_REFERENCE = re.compile(
    r"\b((?:(?:booking|reservation|confirmation|order|tracking) )?(?:reference|number|code)|PNR)"
    r"(?: is|:)? #?((?=[A-Z-]*\d)[A-Z\d][A-Z\d-]{4,})\b"
)


def reference(reading: Reading) -> None:
    """ "..., booking reference LM-5831", wherever in the sentence it stands."""
    for found in _REFERENCE.finditer(reading.message.content, *reading.span):
        if all(fact.object is None or fact.object.name != found[2] for fact in reading.facts):
            code = Mention(name=found[2], form="value", type="value")
            reading.fact(reading.user, found[1].lower().replace(" ", "_"), code, attribute=True)


def arrangement(reading: Reading, clauses: list[Clause]) -> None:
    sentence = reading.message.content[reading.span[0] : reading.span[1]]
    is_for_user = re.search(r"\b[Yy]our?\b", sentence) or _ERRAND.search(reading.request)
    times = [
        time
        for clause in clauses
        for time in clause.times
        if time.determiner != "from" and not clause.is_asked and not clause.is_negated
    ]
    periods = [p for time in times if reading.is_future(p := reading.period_of(time, "future"))]
    is_moved = bool(reading.known_plans) and bool(
        _MOVED.search(reading.message.content) or _ANOTHER_DAY.search(reading.request)
    )
    if not periods or not (is_for_user or is_moved) or _OFF.search(sentence):
        return
    plans = [a for a in reading.assertions if isinstance(a, EventAssertion) and a.period in periods]
    plans = [each for each in plans if each.modality == "planned"]
    is_linked = any(
        each.reschedules and any(each.head == known.head for known in reading.known_plans)
        for each in plans
    )
    if is_linked or (plans and not is_moved):
        return
    things = [argument for clause in clauses for argument in _things(reading, clause)]
    happenings = [a for a in things if reading.referents.kinds(a.mention) & HAPPENINGS]
    if things:
        what = (happenings or things)[0].mention
        others = tuple(dict.fromkeys(a for a in things if a.mention != what))
        reading.assertions = [a for a in reading.assertions if a not in plans]
        plan(reading, what, period=periods[0], arguments=others, reschedules=is_moved)


def _things(reading: Reading, clause: Clause) -> list[Argument]:
    subjects = [Argument(role="with", mention=m) for m in reading.subjects(clause)]
    found = subjects + what_follows(reading, clause.lead[1:])[0] + arguments_of(reading, clause)
    return [
        argument.model_copy(update={"role": "for"}) if argument.role == "object" else argument
        for argument in found
        if argument.mention.form not in ("speaker", "value")
    ]
