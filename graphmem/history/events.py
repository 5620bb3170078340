"""Event identity: which tellings, of one subject and one kind of happening, are the same event."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from graphmem.history.claims import evidence_of, said_order
from graphmem.history.names import heads
from graphmem.language.terms import stem, terms
from graphmem.model.assertion import EventAssertion, Modality
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity, Event, EventStatus, Participant
from graphmem.model.record import content_id
from graphmem.model.time import Period
from graphmem.resources import words

_STATUS: dict[Modality, EventStatus] = {
    "asserted": "happened",
    "planned": "planned",
    "negated": "denied",
    "hypothetical": "imagined",
    "wished": "imagined",
}
REMEMBERED = 40  # how many earlier events a telling is compared with
_SAME_NEWS = timedelta(days=2)  # "I had a migraine", with no date, told again within this time
_SLIPPAGE = timedelta(days=14)  # how far from its date a plan can be carried out


@dataclass
class _Telling:
    claim: Claim
    said: EventAssertion
    status: EventStatus
    names: frozenset[str]
    details: frozenset[str]  # the terms that could tell it from another of its kind

    @property
    def day(self) -> date:
        return self.claim.evidence.said_at.date()


@dataclass(eq=False)
class _Happening:
    tellings: list[_Telling]
    main: _Telling  # the one whose words describe it
    status: EventStatus
    period: Period | None
    until: Period | None


def fold_events(claims: Sequence[Claim], entities: Mapping[str, Entity]) -> list[Event]:
    happenings: list[_Happening] = []
    typed: dict[object, _Happening] = {}
    spoken: deque[_Happening] = deque(maxlen=REMEMBERED)  # those that no typed event has joined
    for claim in sorted(claims, key=said_order):
        telling = _telling(claim, entities)
        # Two typed events are one only where their words and their times are the same.
        recent = reversed(spoken if claim.is_typed else happenings[-REMEMBERED:])
        identity = claim.cells, telling.names, telling.said.until, claim.corrected_at is None
        known = typed.get(identity) if claim.is_typed else None
        known = known or next((each for each in recent if _is_retold(each, telling)), None)
        if known:
            _retell(known, telling)
        else:
            said = telling.said
            known = _Happening([telling], telling, telling.status, said.period, said.until)
            happenings.append(known)
            spoken += [] if claim.is_typed else [known]
        if claim.is_typed:
            typed[identity] = known
            if known in spoken:
                spoken.remove(known)
    return [_event(happening, entities) for happening in happenings]


def _telling(claim: Claim, entities: Mapping[str, Entity]) -> _Telling:
    said = claim.assertion
    assert isinstance(said, EventAssertion)
    involved = (entities[claim.entities[str(i)]] for i in range(len(said.arguments)))
    vague = {stem(word) for word in words("identity", "vague_words")}
    is_ahead = claim.is_typed and said.period and said.period.first > claim.evidence.said_at.date()
    return _Telling(
        claim,
        said,
        "corrected" if claim.corrected_at else "planned" if is_ahead else _STATUS[said.modality],
        frozenset(entity.id for entity in involved if entity.named),
        frozenset(terms(said.text)) - {*terms(f"{said.verb} {said.head}"), *vague},
    )


def _is_retold(known: _Happening, new: _Telling) -> bool:
    if "corrected" in (known.status, new.status) or new.said.replaces:
        return False
    if new.said.corrects and known.status in ("happened", "planned"):
        return _same_deed(known, new) and (new.status != "denied" or _same_details(known, new))
    if not _same_details(known, new):
        return False
    if new.said.reschedules:
        return known.status in ("planned", "happened")
    if new.status == "denied":
        # "The wedding was today, but I never got there."
        is_same_breath = known.main.claim.evidence.message_id == new.claim.evidence.message_id
        is_open = known.status in ("planned", "cancelled") or (is_same_breath and new.said.period)
        called_off = bool(is_open) and not new.said.never
        return called_off and _near(known.period, new.said.period, timedelta(days=1))
    if new.said.again or not _same_deed(known, new):
        return False
    if known.status == "planned" and new.status == "happened":
        done = new.said.period or Period.day_of(new.claim.evidence.said_at)
        if done.last < known.tellings[0].day:
            return False
        return _is_specific(known, new) or _near(known.period, done, _SLIPPAGE)
    return known.status == new.status and _same_time(known, new)


def _same_deed(known: _Happening, new: _Telling) -> bool:
    """Buying a piano is not selling it, but going to a concert is seeing it."""
    verbs = {heads("verb_synonyms").get(t.said.verb, t.said.verb) for t in (known.main, new)}
    light = verbs & words("identity", "light_verbs")
    if len(verbs) == 1 or light == verbs:
        return True
    return bool(light) and (known.status == "planned" or _is_specific(known, new))


def _same_details(known: _Happening, new: _Telling) -> bool:
    old = known.main
    if old.names and new.names:
        return old.names <= new.names or new.names <= old.names
    shared = old.details & new.details
    if any(term.isdigit() for term in old.details - shared) and any(
        term.isdigit() for term in new.details - shared
    ):
        return False  # "Room 101" and "Room 102"
    fewest = min(len(old.details), len(new.details))
    return len(shared) == fewest or 2 * len(shared) > fewest


def _is_specific(known: _Happening, new: _Telling) -> bool:
    return bool(known.main.names & new.names or known.main.details & new.details)


def _same_time(known: _Happening, new: _Telling) -> bool:
    old, told = known.period, new.said.period
    if old and told:
        if old.precision == told.precision == "moment":
            return old.start == told.start
        vague = old.approximate or told.approximate
        if told.precision == "week" and not vague and _is_specific(known, new):
            return _near(old, told, _SAME_NEWS)  # "last week's race" may be a day or two out
        return _near(old, told, timedelta(days=max(old.days, told.days) if vague else 0))
    if told and known.status == "happened" and told.first > known.tellings[0].day:
        return False  # it had been told before this one took place
    gap = new.day - known.tellings[-1].day
    is_routine = not (old or told) and new.said.verb in words("identity", "routine_verbs")
    return gap <= _SAME_NEWS or (_is_specific(known, new) and not is_routine)


def _near(one: Period | None, other: Period | None, slack: timedelta) -> bool:
    if one is None or other is None:
        return True
    return one.first - slack <= other.last and other.first - slack <= one.last


def _retell(known: _Happening, new: _Telling) -> None:
    said, told = new.said, new.said.period
    known.tellings.append(new)
    if new.status == "denied":
        known.status = "corrected" if known.status == "happened" and said.corrects else "cancelled"
        return
    carried_out = known.status == "planned" and new.status == "happened" and not said.reschedules
    if carried_out:
        known.status = "happened"
        if known.period and known.period.first > new.day:
            known.period = None
    overrides = said.corrects or said.reschedules or carried_out
    finer = told and (known.period is None or told.days < known.period.days)
    if told and (finer or (overrides and not (carried_out and _within(known.period, told)))):
        known.period, known.until = told, said.until
    fuller = len(new.details) > len(known.main.details) and not said.reschedules
    if (
        fuller
        or (said.corrects and new.names)
        or (carried_out and new.details >= known.main.details)
    ):
        known.main = new


def _within(inner: Period | None, outer: Period) -> bool:
    return inner is not None and outer.first <= inner.first and inner.last <= outer.last


def _event(happening: _Happening, entities: Mapping[str, Entity]) -> Event:
    first, main = happening.tellings[0].claim, happening.main.said
    subject = entities[first.entities["subject"]]
    corrected = happening.main.said.corrects and happening.main.names
    participants = {
        Participant(role=argument.role, entity_id=entity.id, name=entity.name): None
        for telling in [happening.main] + ([] if corrected else happening.tellings)
        for index, argument in enumerate(telling.said.arguments)
        for entity in [entities[telling.claim.entities[str(index)]]]
    }
    reported = next((t for t in happening.tellings if t.status == happening.status), None)
    said_at = (reported.claim if reported else first).evidence.said_at
    return Event(
        id=content_id(first.group, first.id),
        group=first.group,
        text=main.text,
        verb=main.verb,
        head=main.head,
        subject_id=subject.id,
        subject=subject.name,
        participants=tuple(participants),
        period=happening.period or Period.day_of(said_at),
        until=happening.until,
        dated=happening.period is not None,
        status=happening.status,
        times=max(telling.said.times for telling in happening.tellings),
        reason=next((t.said.reason for t in reversed(happening.tellings) if t.said.reason), ""),
        said_at=first.evidence.said_at,
        evidence=evidence_of([telling.claim for telling in happening.tellings]),
        confidence=max(telling.said.confidence for telling in happening.tellings),
    )
