"""The fold: claims about one subject and predicate in, intervals and transitions out.

It does no I/O, reads no clock, and gives the same result for the claims in any order.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from graphmem.history.claims import evidence_of, said_order
from graphmem.history.lane import Exclusion, Interval, Lane
from graphmem.history.slots import UNKNOWN
from graphmem.history.statements import Statement, apply_corrections, statements
from graphmem.history.takeovers import Tenure
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity, Fact, Transition
from graphmem.model.ontology import Ontology
from graphmem.model.predicates import ONE_OBJECT
from graphmem.model.record import content_id

_SENSED = 3  # claims of one fact


def fold(
    claims: Sequence[Claim],
    entities: Mapping[str, Entity],
    ontology: Ontology,
    tenures: Mapping[str, Tenure],
) -> tuple[list[Fact], list[Transition]]:
    facts: list[Fact] = []
    transitions: list[Transition] = []
    group, subject = claims[0].group, entities[claims[0].entities["subject"]]
    for predicate, said in _lanes(statements(claims, entities)).items():
        attribute = any(_is_attribute(statement.claim) for statement in said)
        exclusion = _exclusion(predicate, said[0].claim, ontology, attribute=attribute)
        apply_corrections(said, single=exclusion is not None, ontology=ontology)
        lane = Lane(ontology, exclusion, attribute, ontology.is_permanent(predicate), tenures)
        lane.walk(said)
        states = {each: _fact(group, subject, predicate, each) for each in lane.intervals}
        facts += [*states.values(), *(_fact(group, subject, predicate, i) for i in lane.asides)]
        transitions += [*_transitions(states, exclusion), *_takeovers(states, tenures)]
    return facts, transitions


def is_one_valued_lane(claims: Sequence[Claim], ontology: Ontology) -> bool:
    """Whether they are all of one predicate, read in one way, that has one value at a time."""
    (predicate, attribute), *others = {(c.predicate, _is_attribute(c)) for c in claims}
    if others or predicate == UNKNOWN:
        return False
    return _exclusion(predicate, claims[0], ontology, attribute=attribute) is not None


def _is_attribute(claim: Claim) -> bool:
    return (claim.link or claim.fact).attribute


def _exclusion(
    predicate: str, first: Claim, ontology: Ontology, *, attribute: bool
) -> Exclusion | None:
    if declared := first.declared:
        return "declared" if declared in ONE_OBJECT else None
    return "listed" if ontology.is_single(predicate) else "attribute" if attribute else None


def _lanes(said: list[Statement]) -> dict[str, list[Statement]]:
    """By predicate, with "the deadline" read as the last fuller name: "project_deadline"."""
    lanes: dict[str, list[Statement]] = {}
    latest: dict[str, Statement] = {}  # in the order last spoken of
    for statement in said:
        name, apart = statement.predicate, statement.claim.apart
        if name not in lanes and apart is not None:
            fuller = [
                other
                for other, last in latest.items()
                if set(name.split("_")) < set(other.split("_")) and other not in apart
                if _same_sort(last.value, statement.value)
            ]
            name = fuller[-1] if fuller else name
        lanes.setdefault(name, []).append(statement)
        latest.pop(name, None)
        latest[name] = statement
    return lanes


def _same_sort(one: Entity | None, other: Entity | None) -> bool:
    return one is None or other is None or (one.period is None) == (other.period is None)


def _fact(group: str, subject: Entity, predicate: str, interval: Interval) -> Fact:
    claims = sorted(interval.claims, key=said_order)
    cited = {claim.evidence.message_id: claim for claim in reversed(claims) if claim.is_typed}
    evidence = evidence_of([*cited.values(), *(claim for claim in claims if not claim.is_typed)])
    return Fact(
        id=content_id(
            group,
            predicate,
            interval.value.id,
            interval.start.timestamp(),
            interval.modality,
            interval.status == "corrected",
            *([interval.claims[0].id] if interval.overlaps else []),
        ),
        group=group,
        subject_id=subject.id,
        subject=subject.name,
        predicate=predicate,
        object_id=interval.value.id,
        object=interval.value.name,
        valid_from=interval.start,
        valid_to=interval.end,
        began=interval.began,
        ended=interval.ended,
        modality=interval.modality,
        status=interval.status,
        reason=next((c.assertion.reason for c in claims if c.assertion.reason), ""),
        said_at=evidence[0].said_at,
        evidence=evidence,
        confidence=max(claim.confidence for claim in claims),
        senses=_senses(claims, predicate),
    )


def _senses(claims: list[Claim], predicate: str) -> tuple[str, ...]:
    said = [claim.fact for claim in claims[:_SENSED] if claim.fact.slot]
    names = (name for each in said for name in (each.predicate, *each.senses[:2]))
    return tuple(name for name in dict.fromkeys(names) if name not in (predicate, UNKNOWN))


def _transitions(states: Mapping[Interval, Fact], exclusion: Exclusion | None) -> list[Transition]:
    """To each value from the one that it followed, or that it was said to replace."""
    followed = {
        new.id: old
        for old, new in pairwise(states.values() if exclusion else ())
        if old.object_id != new.object_id and not old.status == new.status == "disputed"
        if old.valid_to and (exclusion != "attribute" or old.valid_to <= new.valid_from)
    }
    found = []
    for interval, fact in states.items():
        if old := followed.get(fact.id):
            found.append(_transition(content_id(old.id, fact.id), old.object_id, old.object, fact))
        elif (value := interval.replaced) and value.id != fact.object_id:
            found.append(_transition(content_id(value.id, fact.id), value.id, value.name, fact))
    return found


def _takeovers(states: Mapping[Interval, Fact], tenures: Mapping[str, Tenure]) -> list[Transition]:
    found = []
    for interval, fact in states.items() if tenures else ():
        tenure = tenures.get(interval.opener.claim.id) if interval.opener else None
        if tenure and (old := tenure.predecessor) and not tenure.disputed:
            backwards = {
                "subject_id": fact.object_id,
                "subject": fact.object,
                "predicate": f"^{fact.predicate}",
                "object_id": fact.subject_id,
                "object": fact.subject,
            }
            new = fact.model_copy(update=backwards)
            found.append(_transition(content_id("^", old.id, fact.id), old.id, old.name, new))
    return found


def _transition(own_id: str, from_id: str, from_value: str, new: Fact) -> Transition:
    return Transition(
        id=own_id,
        group=new.group,
        subject_id=new.subject_id,
        subject=new.subject,
        predicate=new.predicate,
        from_id=from_id,
        from_value=from_value,
        to_id=new.object_id,
        to_value=new.object,
        at=new.valid_from,
        period=new.began,
        fact_id=new.id,
    )
