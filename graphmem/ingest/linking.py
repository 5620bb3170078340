"""Linking again just the claims whose slot a change can bear on.

A claim is linked in the light of the claims before it under each of its `neighbourhoods`, so a
change reaches the claims after it there, and goes further only where one of their slots changes.
"""

import heapq
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from graphmem.history.predicates import Predicates
from graphmem.history.slots import link_of, turned_round
from graphmem.model.claim import Claim, Link, slot_tag
from graphmem.store.interface import Transaction

_MOST_TYPED = 300  # typed claims that are read for one subject, so that a hub costs no more
_PAGE = 200


class _Neighbourhood:
    """The claims under one tag in the order said, read only where they are needed."""

    def __init__(self, tx: Transaction, tag: str, size: int) -> None:
        self.tx, self.tag, self.size = tx, tag, size
        self.claims: list[Claim] = []
        self.has_more = True

    def around(self, order: str) -> tuple[list[Claim], list[Claim]]:
        """The nearest before a place and after it. Places must be asked for in their order."""
        at = bisect_right(self.claims, order, key=Claim.order)
        if self.has_more and at + self.size > len(self.claims):
            before = self.tx.range(Claim, self.tag, stop=order, limit=self.size, reverse=True)
            after = self.tx.range(Claim, self.tag, start=order, limit=_PAGE)
            self.claims = [*before[::-1], *after]
            self.has_more = len(after) == _PAGE
            at = bisect_right(self.claims, order, key=Claim.order)
        first = bisect_left(self.claims, order, key=Claim.order)
        return self.claims[max(0, first - self.size) : first], self.claims[at : at + self.size]


def relinked(tx: Transaction, changed: Iterable[Claim], predicates: Predicates) -> list[Claim]:
    """The stored claims whose link is now another, given claims as they were or are."""
    facts = [claim for claim in changed if claim.assertion.kind == "fact" and claim.entities]
    subjects = {claim.spoken("subject") for claim in facts if claim.is_typed}
    subjects |= {claim.spoken("object") for claim in facts if claim.is_owning}
    moved = [claim for claim in facts if not claim.is_typed]
    about = tx.find(Claim, [slot_tag("about", subject) for subject in subjects])
    due = {c.order(): c for c in (*about, *tx.get(Claim, {c.id for c in moved}).values())}
    # The tags that each has or had, since it leaves some neighbours and joins others.
    stirred: dict[str, dict[str, int]] = defaultdict(dict)
    for each in moved:
        stirred[each.order()] |= each.neighbourhoods
    queue = sorted({*stirred, *due})

    @cache
    def neighbourhood(tag: str, size: int) -> _Neighbourhood:
        return _Neighbourhood(tx, tag, size)

    @cache
    def typed(purpose: str, subject: str) -> list[Claim]:
        return tx.range(Claim, slot_tag(purpose, subject), limit=_MOST_TYPED)

    found: dict[str, Claim] = {}
    while queue:
        order = heapq.heappop(queue)
        if claim := due.get(order):
            subject, tags = claim.spoken("subject"), claim.neighbourhoods.items()
            before = {c.id: c for tag in tags for c in neighbourhood(*tag).around(order)[0]}
            earlier = sorted((found.get(c.id, c) for c in before.values()), key=Claim.order)
            owning = typed("owned", subject) if claim.fact.predicate == "owner" else ()
            around = [*typed("typed", subject), *earlier]
            link = turned_round(claim, owning) or link_of(claim, around, predicates)
            if link != claim.link:
                found[claim.id] = claim.model_copy(update={"link": link})
            if _place(link) != _place(claim.link):
                stirred[order] |= claim.neighbourhoods
        for tag in stirred.pop(order, {}).items():
            for later in neighbourhood(*tag).around(order)[1]:
                if later.order() not in due:
                    due[later.order()] = later
                    heapq.heappush(queue, later.order())
    return list(found.values())


def _place(link: Link | None) -> object:
    return link and (link.predicate, link.attribute, link.subject, link.turned)
