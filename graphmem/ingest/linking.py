"""Linking again just the claims whose slot a change can bear on."""

from collections import defaultdict
from collections.abc import Iterable

from graphmem.history.claims import said_order
from graphmem.history.predicates import Predicates
from graphmem.history.slots import holder_of, link_slots, turned_round
from graphmem.model.claim import Claim, Link, slot_tag
from graphmem.store.interface import Transaction

_MOST_ALIKE = 100  # among more claims than this, none is taken for the one that is meant
_MOST_CLAIMS = 1000  # that are read under one tag, so that a hub costs no more than this


def relinked(tx: Transaction, changed: Iterable[Claim], predicates: Predicates) -> list[Claim]:
    """The stored claims whose link is now another, given claims as they were or are."""
    facts = [claim for claim in changed if claim.assertion.kind == "fact" and claim.entities]
    subjects = {claim.spoken("subject") for claim in facts}
    subjects |= {claim.spoken("object") for claim in facts if claim.is_owning}
    loose: dict[str, list[Claim]] = defaultdict(list)
    for claim in tx.find(Claim, [slot_tag("loose", subject) for subject in subjects]):
        loose[claim.spoken("subject")].append(claim)
    found: dict[str, Claim] = {}
    for subject, own in loose.items():
        values = {claim.spoken(end) for claim in own for end in ("object", "previous")}
        pool = tx.find(Claim, [slot_tag("holds", subject, value) for value in values])
        pool += tx.range(Claim, slot_tag("typed", subject), limit=_MOST_CLAIMS)
        links = link_slots({claim.id: claim for claim in (*pool, *own)}.values(), predicates)
        owning = tx.range(Claim, slot_tag("owned", subject), limit=_MOST_CLAIMS)
        for claim in own:
            found[claim.id] = _with(claim, turned_round(claim, owning) or links[claim.id])
    stored = {claim.id: claim for own in loose.values() for claim in own}

    keys = {key for claim in (*facts, *stored.values()) for key in claim.slot_keys}
    floating = tx.find(Claim, [slot_tag("floats", key) for key in keys])
    if outside := [claim for claim in floating if claim.id not in stored]:
        return relinked(tx, [*facts, *outside], predicates)
    for key in {claim.slot_keys[-1] for claim in floating}:
        alike = tx.range(Claim, slot_tag("key", key), limit=_MOST_ALIKE)
        if len(alike) == _MOST_ALIKE:
            continue
        alike = [found.get(claim.id, claim) for claim in alike]
        for claim in sorted((c for c in floating if c.slot_keys[-1] == key), key=said_order):
            if link := holder_of(claim, alike):
                found[claim.id] = _with(claim, link)
            alike.append(found[claim.id])
    return [claim for claim in found.values() if claim.link != stored[claim.id].link]


def _with(claim: Claim, link: Link | None) -> Claim:
    return claim.model_copy(update={"link": link})
