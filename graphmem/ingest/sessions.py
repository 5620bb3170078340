"""Extracting a session in order, and again where a late or forgotten message changed it."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from graphmem.ingest.extract.contract import WINDOW, Turn
from graphmem.model.assertion import Extraction
from graphmem.model.message import Message, Succession, in_session
from graphmem.store.interface import Transaction

if TYPE_CHECKING:
    from graphmem.ingest.extract.local import LocalExtractor

_PAGE = 64


class SessionWalker:
    def __init__(
        self,
        tx: Transaction,
        extractor: "LocalExtractor",
        prepared: Mapping[str, Any],
        drawn: Mapping[str, Extraction],
    ) -> None:
        """`drawn` holds extractions that stand in place of the local extractor's."""
        self.tx, self.extractor, self.prepared, self.drawn = tx, extractor, prepared, drawn
        self.extracted: dict[str, tuple[Message, Extraction] | None] = {}

    def walk(self, changed: Iterable[Message]) -> None:
        """Extract from the place of each new, edited or removed message until nothing changes."""
        places: dict[str, set[str]] = {}
        changed = list(changed)
        self._keep([message for message in changed if message.typed])
        for message in (message for message in changed if not message.typed):
            places.setdefault(in_session(message.session_id), set()).add(message.order())
        for session, orders in places.items():
            ahead = deque(sorted(orders))
            while ahead:
                self._walk_from(session, ahead)

    def _keep(self, typed: list[Message]) -> None:
        """A typed fact came with its extraction, and depends on nothing before it."""
        ids = [message.id for message in typed]
        given = self.tx.get(Extraction, ids) | {i: self.drawn[i] for i in ids if i in self.drawn}
        self.tx.put(given.values())
        self.extracted |= {m.id: (m, given[m.id]) for m in typed if m.id in given}

    def _walk_from(self, session: str, ahead: deque[str]) -> None:
        before = self.tx.range(Message, session, stop=ahead[0], limit=WINDOW, reverse=True)[::-1]
        known = self.tx.get(Extraction, [message.id for message in before])
        earlier = deque(((m, known.get(m.id, Extraction(id=m.id))) for m in before), WINDOW)
        written: list[Extraction | Succession] = []
        unsettled = 0
        for message, stored in self._onwards(session, ahead[0]):
            reached = False
            while ahead and ahead[0] <= message.order():
                ahead.popleft()
                reached, unsettled = True, WINDOW + 1
            if not unsettled:
                break
            extraction = self._extract(message, stored, list(earlier))
            if extraction != stored or reached:
                written.append(extraction)
                self.extracted[message.id] = message, extraction
                unsettled = WINDOW + 1
            if earlier:
                written.append(Succession(id=message.id, previous_id=earlier[-1][0].id))
            elif stored:
                self.tx.delete(Succession, [message.id])
            earlier.append((message, extraction))
            unsettled -= 1
        else:
            ahead.clear()
        self.tx.put(written)

    def _extract(
        self, message: Message, stored: Extraction | None, earlier: list[tuple[Message, Extraction]]
    ) -> Extraction:
        if kept := self.drawn.get(message.id) or (stored if stored and stored.model else None):
            return kept
        prepared = self.prepared if message.id in self.prepared else None
        prepared = prepared or self.extractor.prepare([message])
        turns = [Turn(other, extraction.assertions) for other, extraction in earlier]
        found = self.extractor.read(message, prepared[message.id], turns)
        return Extraction(id=message.id, assertions=tuple(found))

    def _onwards(self, session: str, start: str) -> Iterator[tuple[Message, Extraction | None]]:
        while page := self.tx.range(Message, session, start=start, limit=_PAGE):
            stored = self.tx.get(Extraction, [message.id for message in page])
            yield from ((message, stored.get(message.id)) for message in page)
            if len(page) < _PAGE:
                return
            start = page[-1].order() + " "
