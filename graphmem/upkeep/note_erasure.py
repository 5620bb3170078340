"""What an erasure takes from the log beside messages: an agent's notes, blocks and the like."""

from collections import defaultdict
from collections.abc import Iterable

from graphmem.language.embedder import Embedder
from graphmem.model.assertion import Extraction
from graphmem.model.claim import Claim, Naming
from graphmem.model.graph import Entity, Event, Fact
from graphmem.model.items import Item
from graphmem.model.log import Edit, Tombstone
from graphmem.model.message import Message
from graphmem.model.notes import Block, Note, Outcome, Revision, Standing, Summary, about
from graphmem.model.record import Record, from_message
from graphmem.model.tables import tables
from graphmem.model.tenant import Profile
from graphmem.query.notes import indexed
from graphmem.store.interface import Records, Transaction
from graphmem.upkeep.mentions import Mentions

# The graph is derived again, and the rest of these have rules of their own.
_ELSEWHERE = (Message, Profile, Edit, Tombstone, Claim, Naming, Entity, Fact, Event)
NOTES: tuple[type[Record], ...] = (Note, Block, Summary, Item)


class NoteErasure:
    """Making one only reads."""

    def __init__(
        self, records: Records, message_ids: Iterable[str], mentions: Mentions | None
    ) -> None:
        self._records, self._mentions = records, mentions
        self._doomed: dict[type[Record], set[str]] = defaultdict(set)
        self._shortened: list[Record] = []
        self.count = 0
        self.texts: list[str] = []
        sources = list(map(from_message, message_ids))
        for kind in (kind for kind in tables().values() if kind not in _ELSEWHERE):
            for record in records.find(kind, sources):
                self._delete(record)
            if mentions and kind.logged and kind is not Extraction:
                for record in records.scan(kind):
                    if record.id not in self._doomed[kind]:
                        self._examine(record, mentions)

    def __bool__(self) -> bool:
        return bool(self._shortened or any(self._doomed.values()))

    def apply(self, tx: Transaction, embedder: Embedder) -> None:
        tx.put(indexed(r, embedder) if isinstance(r, Note) else r for r in self._shortened)
        # Entries that were merged with one of these hold its key, or are hidden behind it.
        touched = tx.get(Note, {*self._doomed[Note], *(r.id for r in self._shortened)}).values()
        survivors = {n.merged_into or n.id for n in touched if n.merged_into or n.merged_keys}
        for note in (*tx.get(Note, survivors).values(), *tx.find(Note, map(about, survivors))):
            parted = note.model_copy(update={"merged_into": "", "merged_keys": ()})
            tx.put([indexed(parted, embedder)])
        for kind, ids in self._doomed.items():
            tx.delete(kind, ids)

    def _examine(self, record: Record, mentions: Mentions) -> None:
        match record:
            case Block():
                self._shorten(record, record.label, "value", "description")
            case Revision():
                self._shorten(record, record.key, "value")
            case Note(form="entry"):
                self._shorten(record, record.key, "text")
            case Note():
                quotes = [evidence.quote for evidence in record.evidence]
                if mentions.in_value([record.key, record.text, quotes]):
                    self._delete(record)
            case _ if mentions.in_value(record.model_dump(exclude={"id"})):
                self._delete(record)

    def _shorten(self, record: Record, label: str, *fields: str) -> None:
        """It loses the sentences that speak of the entity, or goes whole if it is named for it."""
        assert self._mentions
        if self._mentions.in_value(label):
            return self._delete(record)
        cut = {field: _without(getattr(record, field), self._mentions) for field in fields}
        update = {field: left for field, (left, taken) in cut.items() if taken}
        if not isinstance(record, Block) and "" in update.values():
            return self._delete(record)
        if update:
            self._shortened.append(record.model_copy(update=update))
            self._report(record, [text for _, taken in cut.values() for text in taken])
        return None

    def _delete(self, record: Record) -> None:
        self._doomed[type(record)].add(record.id)
        self._report(record, [_wording(record)])
        if isinstance(record, Note) and not record.reflected:
            self._doomed[Standing].add(record.id)
            self._doomed[Outcome] |= {o.id for o in self._records.find(Outcome, [about(record.id)])}

    def _report(self, record: Record, texts: list[str]) -> None:
        if isinstance(record, NOTES):
            self.count += 1
            self.texts += texts


def _without(text: str, mentions: Mentions) -> tuple[str, list[str]]:
    """What is left of a text, which is never longer, and the sentences that were taken."""
    spans = mentions.in_text(text)
    if spans:
        spans += [span for _, span in mentions.by_pronoun([("", text)], {("", s) for s in spans})]
    taken = [text[slice(*span)] for span in sorted(spans)]
    for start, end in sorted(spans, reverse=True):
        before, after = text[:start], text[end:].lstrip(" \t")
        is_whole_line = not before.rpartition("\n")[2].strip()
        text = before + (after.removeprefix("\r").removeprefix("\n") if is_whole_line else after)
    return text.strip(), taken


def _wording(record: Record) -> str:
    match record:
        case Note():
            return record.line
        case Block():
            return f"{record.label}: {record.value}"
        case Summary():
            return record.text
        case Item():
            return f"{record.key}: {record.value}"
    return ""
