"""The claims about one subject and predicate, with corrections applied and each given a time."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from graphmem.history.claims import said_order
from graphmem.history.names import name_words
from graphmem.model.assertion import FactAssertion, Modality, Phase
from graphmem.model.claim import Claim
from graphmem.model.graph import Entity
from graphmem.model.ontology import Ontology
from graphmem.model.time import TICK, Period

_NEVER = datetime.max.replace(tzinfo=UTC)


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
    taken_over: bool = False  # an end that follows from another subject's claim

    @property
    def is_typed(self) -> bool:
        return self.claim.is_typed

    @property
    def is_span(self) -> bool:
        """Whether it is a typed fact that gave both of its ends."""
        return self.claim.is_typed and self.until is not None

    @property
    def ends_by(self) -> datetime:
        """Of two spans that begin together, the shorter comes first."""
        return self.until.start if self.until and self.is_typed else _NEVER

    def ties_with(self, other: "Statement") -> bool:
        """Whether nothing in their dates or their telling says which of the two came first."""
        own = self.said_at, self.period, self.until, self.phase
        return own == (other.said_at, other.period, other.until, other.phase)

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
                predicate=claim.predicate,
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


def steps(statement: Statement) -> Iterator[Statement]:
    """A statement that tells both ends of a state, as its start and its end."""
    period, until = statement.period, statement.until
    if statement.modality != "asserted" or statement.phase == "ends":
        yield statement
    elif until and (
        statement.is_typed or statement.phase == "held" or until.start <= statement.said_at
    ):
        if period:
            yield replace(statement, phase="begins")
        yield replace(statement, phase="ends", period=until, previous=None)
    elif statement.phase == "held" and period:
        yield replace(statement, phase="holds")
        over_by = max(min(period.end, statement.said_at), period.start + TICK)
        yield replace(statement, phase="ends", period=None, said_at=over_by, previous=None)
    else:
        yield statement


class Changes:
    """Dated changes, which can show that a state was already out of date when it was said."""

    def __init__(self, said: Iterable[Statement]) -> None:
        dated = (statement for statement in said if statement.period)
        self._dated = sorted(dated, key=lambda s: (s.at, said_order(s.claim)))

    def outdating(self, state: Statement) -> Statement | None:
        """The last change before a state with no date, if that was told no earlier.

        Data is often loaded long after its time. Between two turns of chat, both are believed.
        """
        if state.phase != "holds" or state.period or not state.is_state:
            return None
        index = bisect_right(self._dated, state.at, key=lambda s: s.at)
        news = self._dated[index - 1] if index else None
        is_newer = news and news.said_at >= state.said_at and (news.is_typed or state.is_typed)
        return news if is_newer else None
