"""The values that a description has had, in time order."""

from collections.abc import Sequence

from graphmem.model.graph import Fact
from graphmem.model.time import Period
from graphmem.query.binding.binder import TIE, WIDE, actual, best, bind
from graphmem.query.binding.lexicon import stems
from graphmem.query.binding.matching import Match
from graphmem.query.description import Description, Wanted
from graphmem.query.inquiry import Inquiry

_MIXED = 0.16  # the margin within which values of different predicates or verbs are listed together


def series_of(
    about: Description,
    wanted: Wanted,
    inquiry: Inquiry,
    *,
    at: Period | None = None,
    planned: bool = False,
) -> list[Match]:
    """Facts or events, never both, since a change of state is told as each."""
    bound = bind(about, inquiry, wanted=wanted, at=at)
    found = [m for m in bound if m.claim.is_actual or (planned and m.claim.is_planned)]
    is_listed = wanted.plural and all(m.value and m.value.type != "product" for m in found)
    found = [match for match in found if is_listed or not _says_nothing(match, wanted)]
    if not found:
        return []
    facts = [match for match in found if isinstance(match.record, Fact)]
    events = [match for match in found if not isinstance(match.record, Fact)]
    is_disputed = bool(facts) and facts[0].record.status == "disputed"
    if is_disputed or (
        facts and facts[0].score >= found[0].score - (2 * TIE if facts[0].is_state else TIE)
    ):
        chosen = _one_history(facts, wanted)
        if not facts[0].is_state:  # a purchase need not have made a fact
            seen = {match.value for match in facts}
            chosen += [
                m
                for m in best(events, _MIXED)
                if m.value not in seen and m.score >= facts[0].score - TIE
            ]
    else:
        chosen = best(events, _MIXED if about.words else WIDE)
        chosen = actual(chosen) or chosen
    return sorted(chosen, key=lambda match: (match.latest.start, match.record.order()))


def _one_history(facts: Sequence[Match], wanted: Wanted) -> list[Match]:
    """A singular noun asks of one predicate: the phone in use, not every phone owned."""
    leaders = best(facts, _MIXED if wanted.plural else TIE)
    single = [match for match in leaders if match.claim.predicate.cardinality == "one"]
    covers_all = {m.value for m in leaders} <= {m.value for m in single}
    if single and (covers_all or not wanted.plural):
        leaders = single if wanted.plural else best(single, 0.0)
    histories = {_history(match) for match in leaders}
    histories |= {(subject, f"also_{predicate}") for subject, predicate in histories}
    return best((match for match in facts if _history(match) in histories), 2 * _MIXED)


def _history(match: Match) -> tuple[str, str]:
    record = match.record
    return record.subject_id, record.predicate if isinstance(record, Fact) else ""


def _says_nothing(match: Match, wanted: Wanted) -> bool:
    """ "A dog" is no answer to "which dog?"."""
    value = match.value
    if value is None or value.named:
        return False
    return stems(value.name)[-1:] == stems(wanted.noun)[-1:] and (
        value.type == "person"
        or len(set(stems(value.name)) - {"my", "s"}) <= len(stems(wanted.noun))
    )
