"""Writing typed facts and events: all are checked first, and then stored a batch at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from graphmem.errors import InputError
from graphmem.ingest.derive import Deriver, chunks
from graphmem.ingest.passages import passages_of
from graphmem.ingest.pipeline import profile_of
from graphmem.ingest.spool import Scratch, Spool
from graphmem.ingest.typed import Call, Entry, entry_of
from graphmem.model.assertion import Extraction, FactAssertion
from graphmem.model.graph import Fact
from graphmem.model.log import Tombstone
from graphmem.model.message import EVERY, Message
from graphmem.model.ontology import Ontology
from graphmem.model.predicates import ONE_SUBJECT, Cardinality, Declaration
from graphmem.model.record import content_id, from_message
from graphmem.model.results import Receipt
from graphmem.model.time import iso
from graphmem.model.typed import TypedEvent, TypedFact
from graphmem.store.interface import Store, Transaction

Item = TypeVar("Item", TypedFact, TypedEvent)
Progress = Callable[[int, int], None]  # told how many items are stored, and of how many
_WEIGHT = 300  # roughly the characters of an item, for the spool


def checked(kind: type[Item], given: Any, place: str) -> Item:
    """`place` names it in an error: "fact 3", or a file and a line."""
    if isinstance(given, kind):
        return given
    if isinstance(given, BaseModel):
        given = given.model_dump(exclude_none=True)
    if not isinstance(given, Mapping):
        raise InputError(f"{place} must be a dict or a {kind.__name__}, not {type(given).__name__}")
    try:  # csv.DictReader gives "" for a cell that is left empty
        return kind.model_validate({k: v for k, v in given.items() if not _is_unset(v)})
    except ValidationError as error:
        # A misspelt field is also a missing one, and the spelling is the better clue.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        name = str(problem["loc"][0])[:60] if problem["loc"] else ""
        causes = {
            "missing": f"{name} is missing",
            "extra_forbidden": f"{name!r} is not one of the fields {', '.join(kind.model_fields)}",
            "value_error": problem["msg"].removeprefix("Value error, "),
        }
        cause = causes.get(problem["type"], f"{name}: {problem['msg']}")
        raise InputError(f"{place}: {cause}") from None


def _is_unset(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value)


@dataclass
class Loader:
    store: Store
    ontology: Ontology
    user_id: str
    call: Call
    of_records: bool = False  # their "one" leaves a predicate "one_to_one"

    def load(
        self, items: Iterable[TypedFact | TypedEvent], progress: Progress | None = None
    ) -> Receipt:
        receipt, declared = Receipt(), dict[str, Cardinality]()
        with closing(Scratch()) as scratch:
            spool = Spool[TypedFact | TypedEvent](scratch)
            for item in items:
                spool.append(item, _WEIGHT)
                if isinstance(item, TypedFact) and item.cardinality:
                    _note(declared, item.predicate, item.cardinality)
            for batch in chunks(spool):
                entries = [entry_of(item, self.call, self.ontology) for item in batch]
                commit = partial(self._commit, entries=entries, declared=declared)
                added = self.store.transact(self.user_id, commit)
                declared = {}
                receipt.message_ids += added
                receipt.added += len(added)
                receipt.known += len(batch) - len(added)
                if progress:
                    progress(receipt.added + receipt.known, len(spool))
        return receipt

    def declare(self, tx: Transaction, declared: Mapping[str, Cardinality], *, news: bool) -> None:
        """Log cardinalities. Without `news`, one that was logged before is left as it is."""
        logged = {(d.predicate, d.cardinality) for d in tx.find(Declaration, [EVERY])}
        fresh = [
            Declaration(
                id=content_id(predicate, cardinality, iso(self.call.said_at)),
                predicate=predicate,
                cardinality=cardinality,
                said_at=self.call.said_at,
            )
            for predicate, cardinality in declared.items()
            if news or (predicate, cardinality) not in logged
        ]
        before = self._deriver(tx).predicates
        if self.of_records:
            fresh = [d for d in fresh if before.cardinality_of(d.predicate) != "one_to_one"]
        unnamed = declared.keys() - {predicate for predicate, _ in logged}
        if self.call.said_at == self.call.recorded_at:  # nothing can come between it and the last
            fresh = [
                d
                for d in fresh
                if d.predicate in unnamed or before.cardinality_of(d.predicate) != d.cardinality
            ]
        if not fresh:
            return
        tx.put(fresh)
        deriver = self._deriver(tx)
        after = deriver.predicates
        deriver.follow_predicates(
            name
            for name in set[str]().union(*map(before.related, declared))
            if before.resolve(name) != after.resolve(name)
            or before.cardinality_of(name) != after.cardinality_of(name)
        )

    def _deriver(self, tx: Transaction) -> Deriver:
        return Deriver(tx, self.ontology, profile_of(tx))

    def _commit(
        self, tx: Transaction, entries: list[Entry], declared: Mapping[str, Cardinality]
    ) -> list[str]:
        unique = {entry.message.id: entry for entry in entries}
        stored = tx.get(Message, unique)
        known = stored.keys() | tx.get(Tombstone, unique.keys() - stored.keys()).keys()
        fresh = [entry for message_id, entry in unique.items() if message_id not in known]
        if declared:
            self.declare(tx, declared, news=bool(fresh))
        deriver = self._deriver(tx)
        logged = tx.get(Extraction, stored)  # as `forget` may have left them
        again = [Entry(message, logged[message.id]) for message in stored.values()]
        retimed, revived = self._said_again(tx, again, deriver)
        written = [*fresh, *retimed]
        tx.put(record for entry in written for record in (*entry, *passages_of(entry.message)))
        deriver.update({entry.message.id: entry for entry in written})
        return [*(entry.message.id for entry in fresh), *revived]

    def _said_again(
        self, tx: Transaction, stored: Sequence[Entry], deriver: Deriver
    ) -> tuple[list[Entry], list[str]]:
        """The stored entries that have a new time, and the ids of those that are true again.

        An entry counts from the first time that it was said. One with no date of its own says
        "this is so now", so a later time matters too: something else may have held in between.
        """
        said_at, retimed, revived = self.call.said_at, [], []
        undated = _sole_undated(stored, deriver)
        facts: dict[str, list[Fact]] = {message_id: [] for message_id in undated}
        for fact in tx.find(Fact, map(from_message, undated)):
            for message_id in facts.keys() & {each.message_id for each in fact.evidence}:
                facts[message_id].append(fact)
        for message, extraction in stored:
            times = {message.said_at, *message.repeated_at}
            own = facts.get(message.id, [])
            if said_at in times or (said_at > message.said_at and not own):
                continue
            if said_at > message.said_at:
                holds = any(fact.holds_at(said_at) for fact in own)
                is_now = said_at == self.call.recorded_at
                if (holds and is_now) or any(fact.status == "corrected" for fact in own):
                    continue
                revived += [] if holds else [message.id]
            first, *later = sorted({said_at, *times})
            update = {"said_at": first, "repeated_at": tuple(later) if own else ()}
            retimed.append(Entry(message.model_copy(update=update), extraction))
        return retimed, revived


def _sole_undated(stored: Sequence[Entry], deriver: Deriver) -> list[str]:
    """The facts with no date, less those whose call is only being made again with their rivals."""
    slots: dict[str, set[tuple[str, ...]]] = {}
    undated = []
    for message, extraction in stored:
        said = extraction.assertions[0]
        if isinstance(said, FactAssertion):
            slots[message.id] = {(said.predicate, said.subject.name)}
            if said.object and deriver.predicates.cardinality_of(said.predicate) in ONE_SUBJECT:
                slots[message.id].add((said.predicate, "", said.object.name))
            undated += [] if said.period else [message.id]
    counts = Counter(slot for own in slots.values() for slot in own)
    return [each for each in undated if all(counts[slot] == 1 for slot in slots[each])]


def _note(declared: dict[str, Cardinality], predicate: str, cardinality: Cardinality) -> None:
    if declared.setdefault(predicate, cardinality) != cardinality:
        raise InputError(
            f"{predicate} is given the cardinality {declared[predicate]!r} and also "
            f"{cardinality!r}; give one ('one_to_one' is both 'one' and 'one_subject')"
        )
