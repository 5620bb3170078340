"""The claims about one subject and predicate, with corrections applied and each given a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from graphmem.history.claims import said_order
from graphmem.history.names import name_words
from graphmem.model.assertion import FactAssertion, Modality, Phase
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity
from graphmem.model.ontology import Ontology
from graphmem.model.time import TICK, Period


@dataclass
class Statement:
    claim: Claim
    predicate: str
    value: Entity | None
    previous: Entity | None
    modality: Modality
    phase: Phase
    period: Period | None
    until: Period | None
    said_at: datetime  # a correction speaks for the time of what it corrects
    corrected: bool

    @property
    def at(self) -> datetime:
        return self.period.start if self.period else self.said_at

    @property
    def is_state(self) -> bool:
        return self.modality == "asserted" and not self.corrected


def statements(claims: Sequence[Claim], entities: Mapping[str, Entity]) -> list[Statement]:
    """In the order in which they were said."""
    found = []
    for claim in sorted(claims, key=said_order):
        assertion = claim.assertion
        assert isinstance(assertion, FactAssertion)
        previous = entities.get(claim.entities.get("previous", ""))
        changes = previous and assertion.phase == "holds" and not assertion.corrects
        found.append(
            Statement(
                claim=claim,
                predicate=assertion.predicate,
                value=entities.get(claim.entities.get("object", "")),
                previous=previous,
                modality=assertion.modality,
                phase="begins" if changes else assertion.phase,
                period=assertion.period,
                until=assertion.until,
                said_at=claim.evidence.said_at,
                corrected=claim.corrected_at is not None,
            )
        )
    return found


def refers_to(loose: Entity, held: Entity, ontology: Ontology) -> bool:
    """Whether "the choir" can mean the Harbour Choir, or "the car" a Skoda."""
    if loose.id == held.id:
        return True
    if loose.number is not None or loose.period:
        return False
    said, known = name_words(loose.name), name_words(held.name)
    if loose.named:
        return loose.type != "place" and set(said) < set(known)
    kinds = {kind for word in (*known, *held.nouns) for kind in ontology.kinds_of(word)}
    bare = [word for word in said if word not in ("my", "old", "s")]
    if len(bare) > 1 and not held.named and len(known) > 1:  # "red bike" is not "blue bike"
        return set(bare) <= set(known)
    return bool(kinds & {*loose.nouns, *said[-1:]})


def apply_corrections(said: list[Statement], *, single: bool, ontology: Ontology) -> None:
    """Mark what each correction says was never true, and put the correction in its place."""
    by_id = {statement.claim.id: statement for statement in said}
    for index, mending in enumerate(said):
        assertion = mending.claim.assertion
        if mending.corrected or not (assertion.corrects or assertion.replaces):
            continue
        wrong = (
            ([by_id[assertion.replaces]] if assertion.replaces in by_id else [])
            if assertion.replaces
            else _contradicted(mending, said[:index], single=single, ontology=ontology)
        )
        for statement in wrong:
            statement.corrected = True
        if wrong and mending.modality == "asserted":
            mending.said_at = wrong[0].said_at
            mending.previous = wrong[0].previous
            if mending.period is None and mending.phase == "holds":
                mending.phase, mending.period = wrong[0].phase, wrong[0].period


def _contradicted(
    mending: Statement, earlier: list[Statement], *, single: bool, ontology: Ontology
) -> list[Statement]:
    # "He's a radiographer. He was never a paramedic": one message does not correct itself.
    source = mending.claim.evidence.message_id
    states = [s for s in earlier if s.is_state and s.claim.evidence.message_id != source]
    named = mending.value if mending.modality == "negated" else mending.previous
    if named:
        return [s for s in states if s.value and refers_to(named, s.value, ontology)]
    if mending.modality != "asserted":
        return []
    redated = [s for s in states if s.value == mending.value and s.period and mending.period]
    if redated:
        return [s for s in redated if s.phase == mending.phase][-1:] or redated[-1:]
    if not single or not states or states[-1].value == mending.value:
        return []
    run = len(states)
    while run and states[run - 1].value == states[-1].value:
        run -= 1
    return states[run:]


def with_finest_periods(said: list[Statement]) -> list[Statement]:
    """ "In 2019" and "on 3 March 2019", said of one change, both mean the day."""
    changes: dict[tuple[Phase, str], list[Period]] = {}
    for s in said:
        if s.period and s.value and s.phase in ("begins", "ends"):
            changes.setdefault((s.phase, s.value.id), []).append(s.period)

    def refined(s: Statement) -> Statement:
        if not (s.period and s.value and (told := changes.get((s.phase, s.value.id)))):
            return s
        # A change that came after this was said is another change.
        same = [p for p in told if p.overlaps(s.period) and p.start <= max(s.said_at, s.at)]
        return replace(s, period=min(same, key=lambda p: (p.end - p.start, p.start)))

    return [refined(s) for s in said]


def moment_of_change(change: Statement, said: list[Statement], *, single: bool) -> datetime:
    """The start of its period, or later where the old state was still true within the period.

    "I work at Acme" at nine and "I quit today" at five: the job did not end at midnight.
    """
    if change.period is None:
        return change.said_at
    limit = min(change.period.end, max(change.said_at, change.at))

    def is_old_state(other: Statement) -> bool:
        same = change.value is None or other.value == change.value
        return same if change.phase == "ends" else single and not same

    still_true = [
        other.at
        for other in said
        if other.is_state and other.phase in ("holds", "begins") and is_old_state(other)
        if change.at <= other.at < limit and other.said_at < change.said_at
    ]
    return max(still_true) + TICK if still_true else change.at
