"""Binding a description to one happening, and a timing to a stretch of time."""

from collections.abc import Sequence
from datetime import UTC, datetime

from graphmem.model.graph import Event, Fact
from graphmem.model.message import EVERY, Message
from graphmem.model.time import TICK, Period
from graphmem.query.binding.binder import TIE, actual, best, bind
from graphmem.query.binding.lexicon import is_light, stems
from graphmem.query.binding.matching import Match
from graphmem.query.binding.sentences import HEARSAY, recounted
from graphmem.query.description import Description, Timing
from graphmem.query.inquiry import Inquiry
from graphmem.query.wording import statement

UNSURE = 0.7  # the confidence in one of several happenings that fit equally, or in an undated one
_DAWN, _DOOM = datetime(100, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


class UnboundError(Exception):
    """Something that a plan needs is not in the graph."""


def occasions(about: Description, inquiry: Inquiry, *, planned: bool = False) -> list[Match]:
    """The claims that fit a description and its timing, best first."""
    found = [
        m for m in bind(about, inquiry) if m.claim.is_actual or (planned and m.claim.is_planned)
    ]
    return within(found, about.timing, inquiry) if found else []


def occasion(about: Description, inquiry: Inquiry, *, undated: bool = False) -> Match:
    """The one happening meant. With `undated`, the day it was told may stand for its date."""
    found = occasions(about, inquiry) or occasions(about, inquiry, planned=True)
    dated = [match for match in best(found, 4 * TIE) if match.period]
    if not dated or dated[0].score < HEARSAY - TIE:
        dated = within(recounted(about, inquiry), about.timing, inquiry) or dated
    if not dated and not (undated and found):
        raise UnboundError(str(about))
    if not dated and all(map(_has_no_known_start, best(found))):
        raise UnboundError(str(about))
    rivals = best(dated or found)
    chosen = max(rivals, key=lambda match: (match.latest.first, -match.latest.days, match.score))
    if not dated or any(not rival.latest.overlaps(chosen.latest) for rival in rivals):
        inquiry.doubt(UNSURE)
    adopt(chosen, about, inquiry)
    return chosen


def _has_no_known_start(match: Match) -> bool:
    """That a thing was sold shows that it was bought, but not when."""
    fact = match.record
    if not isinstance(fact, Fact) or match.phase != "begins":
        return False
    return fact.valid_to is not None and fact.valid_to - fact.valid_from <= TICK


def adopt(match: Match, about: object, inquiry: Inquiry) -> None:
    """Rest the answer on a match."""
    inquiry.doubt(match.score)
    inquiry.step(f'bind "{about}" to: {statement(match.claim)} (fit {match.score:.2f})')


def anchor(timing: Timing, inquiry: Inquiry) -> Period:
    """The time that a timing is reckoned from."""
    if timing.period is not None:
        return _in_speakers_zone(timing.period, inquiry)
    if timing.event is None:
        return Period.instant(inquiry.scope.now)
    found = best(actual(bind(timing.event, inquiry)))
    # "When I subscribed" is a moment if it was told as one.
    is_a_deed = any(m.period and not m.is_state and m.period.days == 1 for m in found)
    if states := [match for match in found if match.is_state]:
        state = max(states, key=lambda match: match.record.order())
        if _is_stative(timing.event) and not (
            is_a_deed and not is_light(" ".join(stems(timing.event.verb)))
        ):
            adopt(state, timing.event, inquiry)
            inquiry.anchors.append(state.record)
            return extent(state, inquiry.scope.now)
    match = occasion(timing.event, inquiry, undated=True)
    inquiry.anchors.append(match.record)
    return match.latest


def _in_speakers_zone(period: Period, inquiry: Inquiry) -> Period:
    """ "On 9 January" is that day where the speaker is, whatever the zone of the asker's clock."""
    latest = inquiry.scope.reader.range(Message, EVERY, limit=1, reverse=True)
    if not latest or period.precision == "moment":
        return period
    zone = latest[0].said_at.tzinfo
    edges = {"start": period.start.replace(tzinfo=zone), "end": period.end.replace(tzinfo=zone)}
    return period.model_copy(update=edges)


def window(timing: Timing, inquiry: Inquiry) -> Period:
    """All the time that a timing lets in."""
    period = anchor(timing, inquiry)
    start, end = {
        "at": (period.start, period.end),
        "before": (_DAWN, period.start),
        "after": (period.end, _DOOM),
        "since": (period.start, _DOOM),
        "until": (_DAWN, period.end),
    }[timing.relation]
    if timing.but_before is not None:
        other = anchor(Timing(event=timing.but_before), inquiry)
        start, end = min(period.end, other.end), max(period.start, other.start)
    elif timing.relation == "at":
        return period
    return Period(start=start, end=max(end, start + TICK), precision="years")


def within(matches: Sequence[Match], timing: Timing | None, inquiry: Inquiry) -> list[Match]:
    if timing is None:
        return list(matches)
    period = window(timing, inquiry)
    now = inquiry.scope.now
    own = {record.id for record in inquiry.anchors}
    return [
        match
        for match in matches
        if (extent(match, now) if match.is_state else match.latest).overlaps(period)
        and match.record.id not in own
    ]


def extent(match: Match, now: datetime) -> Period:
    """All the time that a fact is known to have held, or an event's own period."""
    fact = match.record
    if not isinstance(fact, Fact):
        return match.latest
    end = max(fact.valid_to or now, fact.valid_from + TICK)
    return Period(start=fact.valid_from, end=end, precision="days")


def distinct(matches: Sequence[Match]) -> list[Match]:
    """One match for each happening, in time order: a change of state is a fact and an event."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda m: (isinstance(m.record, Fact), -m.score)):
        if not any(_same_happening(match, other) for other in kept):
            kept.append(match)
    return sorted(kept, key=lambda match: (match.latest.first, match.record.order()))


def _same_happening(match: Match, other: Match) -> bool:
    if match.record.id == other.record.id:
        return match.value == other.value
    if match.value != other.value or not match.latest.overlaps(other.latest):
        return False
    told = {(e.message_id, e.quote) for e in other.record.evidence}
    if not any((e.message_id, e.quote) in told for e in match.record.evidence):
        return _is_retold(match, other)
    things, others = ({part.entity.id for part in m.claim.parts} for m in (match, other))
    return isinstance(match.record, Fact) or things <= others or others <= things


def _is_retold(match: Match, other: Match) -> bool:
    """Two messages that put like things on one day, under any verbs, tell of one happening."""
    pair = (match, other)
    lengths = [m.period.days for m in pair if isinstance(m.record, Event) and m.period]
    if len(lengths) < 2 or min(lengths) > 1 or max(lengths) > 7:
        return False
    sources = [{evidence.message_id for evidence in m.record.evidence} for m in pair]
    names = [{part.entity.id for part in m.claim.parts if part.entity.named} for m in pair]
    is_again = any({"anoth", "again", "second"} & m.claim.quoted for m in pair)
    is_later = match.record.said_at.date() != other.record.said_at.date()
    is_apart = sources[0] & sources[1] or (all(names) and names[0] != names[1])
    return not is_apart and (is_later or not is_again)


def _is_stative(about: Description) -> bool:
    """ "When I worked at Acme" is a stretch of time; "the Acme job" may be its start."""
    return (
        bool(about.verb)
        or not about.words
        or about.words == tuple(" ".join(about.names).lower().split())
    )
