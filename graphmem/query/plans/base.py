"""What every plan type shares."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from graphmem.model.graph import Evidence, Fact
from graphmem.model.record import Frozen
from graphmem.model.results import Answer
from graphmem.model.time import spell_day
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import UNSURE, adopt
from graphmem.query.inquiry import Inquiry
from graphmem.query.wording import person, sentence, series, statement

MOST_TOLD = 6  # claims that a sentence spells out
MOST_EVIDENCE = 40


class BasePlan(Frozen):
    kind: str

    @abstractmethod
    def run(self, inquiry: Inquiry) -> Answer | None:
        """None where it does not bind. It declines where the graph shows that no one can know."""


def answered(text: str, matches: Sequence[Match], inquiry: Inquiry, **fields: Any) -> Answer:
    """An answer that rests on the matches, and on whatever gave the question its time."""
    path = [fact for match in matches for fact in (*match.path, match.record)]
    facts = {r.id: r for r in (*inquiry.anchors, *path) if isinstance(r, Fact)}
    records = [*(match.record for match in matches), *path, *inquiry.anchors]
    return Answer(
        known=True,
        text=sentence(text),
        evidence=unique(evidence for record in records for evidence in record.evidence),
        path=list(facts.values()),
        **fields,
    )


def declined(text: str, matches: Sequence[Match], inquiry: Inquiry) -> Answer:
    for match in matches[:1]:
        inquiry.doubt(match.score)
    return answered(text, matches, inquiry).model_copy(update={"known": False})


def with_values(matches: Sequence[Match], about: object, inquiry: Inquiry) -> Answer:
    """An answer whose values are those of the matches, each once and in the order given."""
    by_value = {match.value.id: match for match in reversed(matches) if match.value}
    kept = [match for match in matches if match.value and by_value[match.value.id] is match]
    for match in kept:
        adopt(match, about, inquiry)
    if inquiry.is_long and not all(map(_is_settled, kept)):
        inquiry.doubt(UNSURE)  # in a long history, a better answer is often told in other words
    values = [match.value for match in kept if match.value]
    period = values[0].period if len(values) == 1 else None
    return answered(
        told(kept),
        kept,
        inquiry,
        values=[value.name for value in values],
        when=(period.first, period.last) if period else None,
    )


def _is_settled(match: Match) -> bool:
    """Whether its predicate has one value at a time, so that nothing can be missing beside it."""
    is_literal = match.value is not None and match.value.type in ("date", "quantity", "value")
    is_single = match.claim.predicate.cardinality == "one" or is_literal
    return isinstance(match.record, Fact) and is_single and match.score >= 0.84


def later_word(said: Evidence) -> str:
    return f'On {spell_day(said.said_at.date())}, {person(said.speaker)} said: "{said.quote}"'


def told(matches: Sequence[Match]) -> str:
    clauses = list(dict.fromkeys(statement(match.claim) for match in matches))
    more = [f"{len(clauses) - MOST_TOLD} more"] if len(clauses) > MOST_TOLD else []
    return series([*clauses[:MOST_TOLD], *more], ", and ")


def unique(evidence: Iterable[Evidence]) -> list[Evidence]:
    return list(dict.fromkeys(evidence))[:MOST_EVIDENCE]
