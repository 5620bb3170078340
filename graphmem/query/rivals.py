"""The claims that slot linking came near to putting in a fact's slot."""

from graphmem.model.claim import Claim, slot_key, slot_tag
from graphmem.model.graph import Fact
from graphmem.query.scope import Scope

_MOST_RIVALS = 8


def rivals_of(fact: Fact, scope: Scope) -> list[tuple[Claim, float]]:
    """The latest first, each with the chance that it belongs there."""
    key = slot_key(fact.subject_id, fact.predicate)
    if ("rivals", key) not in scope.records:
        found = scope.reader.range(Claim, slot_tag("rival", key), limit=_MOST_RIVALS, reverse=True)
        scope.records["rivals", key] = [(c, c.link.rivals[key]) for c in found if c.link]
    rivals: list[tuple[Claim, float]] = scope.records["rivals", key]
    return rivals
