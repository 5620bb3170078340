"""Writing messages: the slow work first, with no lock held, then one transaction for a batch."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from graphmem.errors import InputError
from graphmem.ingest.admission import NewMessages, NewOwner, unknown
from graphmem.ingest.derive import Deriver, chunks
from graphmem.ingest.passages import embedding_text, passages_of
from graphmem.ingest.sessions import SessionWalker
from graphmem.language.embedder import Embedder
from graphmem.model.assertion import Extraction
from graphmem.model.log import Pending
from graphmem.model.message import Message, Passage, in_session, time_order
from graphmem.model.ontology import Ontology
from graphmem.model.record import from_message
from graphmem.model.results import Receipt
from graphmem.model.tenant import PROFILE_ID, Profile
from graphmem.store.interface import Reader, Records, Store, Transaction, Vector

if TYPE_CHECKING:
    from graphmem.ingest.extract.local import LocalExtractor

# A batch is what an interruption can cost, and how long other writers may have to wait.
BATCH_MESSAGES = 250
BATCH_CHARACTERS = 500_000
_SHARE = 16  # the messages that a thread reads at a time

# Gives extractions that stand in place of the rules': a language model's, or an export's.
Drawer = Callable[[Sequence[Message], Reader], Mapping[str, Extraction]]


@dataclass
class Work:
    """All that can be made from messages without looking at the store."""

    passages: list[Passage]
    vectors: dict[str, Vector] = field(default_factory=dict)
    prepared: Mapping[str, Any] = field(default_factory=dict)
    drawn: Mapping[str, Extraction] = field(default_factory=dict)


@dataclass
class Pipeline:
    store: Store
    ontology: Ontology
    embedder: Embedder
    draw: Drawer | None = None

    @cached_property
    def extractor(self) -> "LocalExtractor":
        from graphmem.ingest.extract.local import LocalExtractor  # slow, and only writers need it

        return LocalExtractor(self.ontology)

    def add(
        self, user_id: str, messages: Iterable[Message], *, me: str | None, wait: bool = True
    ) -> Receipt:
        reader, receipt = self.store.reader(user_id), Receipt()
        profile = profile_of(reader)
        self.check_embedder(profile)
        new, owner = NewMessages(reader), NewOwner(profile, me)
        for batch in batches(messages):
            owner.hear(batch)
            added = []
            if fresh := new.among(batch):
                work = self.work_on(fresh, reader) if wait else Work(_passages(fresh))
                commit = partial(self._commit, messages=fresh, work=work, me=owner.name, wait=wait)
                added = self.store.transact(user_id, commit)
            receipt.message_ids += added
            receipt.added += len(added)
            receipt.known += len(batch) - len(added)
        if owner.name and owner.name != profile_of(reader).me:
            self.store.transact(user_id, lambda tx: self.settle(tx, [], Work([]), me=owner.name))
        if wait:
            self.finish_pending(user_id)
        new.warn()
        owner.warn()
        return receipt

    def finish_pending(self, user_id: str) -> None:
        """Extract what `wait=False` stored, here or in a process that has since died."""
        reader = self.store.reader(user_id)
        if not reader.count(Pending):
            return
        self.check_embedder(profile_of(reader))
        waiting = reader.get(Message, [pending.id for pending in reader.scan(Pending)])
        for batch in batches(sorted(waiting.values(), key=Message.order)):
            work = self.work_on(batch, reader)
            self.store.transact(user_id, partial(self._finish, messages=batch, work=work))

    def check_embedder(self, profile: Profile) -> None:
        if profile.embedder not in ("", self.embedder.name):
            raise InputError(
                f"this memory's vectors were made by {profile.embedder}, not {self.embedder.name}; "
                "open it with that embedder, or run rebuild to make them again"
            )

    def work_on(self, messages: Sequence[Message], reader: Reader | None) -> Work:
        """Without a reader, the rules extract everything."""
        passages = _passages(messages)
        spoken = {message.id: message for message in messages if not message.typed}
        texts = {p.id: t for p in passages if p.message_id in spoken and (t := embedding_text(p))}
        # The models let go of the interpreter's lock, so two threads use two cores.
        with ThreadPoolExecutor(2) as pool:
            embedding = pool.submit(self.embedder.embed, list(texts.values())) if texts else None
            drawn = self.draw(messages, reader) if self.draw and reader else {}
            shares = chunks((m for m in spoken.values() if m.id not in drawn), _SHARE)
            prepared = self.extractor.prepare(next(shares, []))  # alone, since it loads the models
            for share in pool.map(self.extractor.prepare, shares):
                prepared |= share
            vectors = dict(zip(texts, embedding.result(), strict=True)) if embedding else {}
        return Work(passages, vectors, prepared, drawn)

    def settle(
        self, tx: Transaction, messages: Sequence[Message], work: Work, *, me: str | None = None
    ) -> None:
        """Index and extract messages that are already stored, and bring the graph up to date."""
        index(tx, messages, work)
        before = profile_of(tx)
        humans = {m.name for m in messages if m.role == "user" and m.name}
        speakers = tuple(sorted({*before.speakers, *humans}))
        has_no_vectors = messages and all(message.typed for message in messages)
        embedder = before.embedder if has_no_vectors else self.embedder.name
        profile = Profile(me=me or before.me, speakers=speakers, embedder=embedder)
        if profile != before:
            tx.put([profile])
        walker = SessionWalker(tx, self.extractor, work.prepared, work.drawn)
        walker.walk(messages)
        changed = (profile.me, profile.speakers) != (before.me, before.speakers)
        Deriver(tx, self.ontology, profile).update(walker.extracted, speakers_changed=changed)

    def _commit(
        self, tx: Transaction, messages: list[Message], work: Work, me: str | None, wait: bool
    ) -> list[str]:
        placed = _placed(tx, unknown(tx, messages))
        tx.put(placed)
        if wait:
            self.settle(tx, placed, work, me=me)
        else:
            index(tx, placed, work)
            tx.put(Pending(id=message.id) for message in placed)
            if me and me != profile_of(tx).me:
                self.settle(tx, [], Work([]), me=me)
        return [message.id for message in placed]

    def _finish(self, tx: Transaction, messages: list[Message], work: Work) -> None:
        # Another process may have finished one meanwhile, and `forget` may have changed one.
        waiting = tx.get(Message, tx.get(Pending, [message.id for message in messages]))
        unchanged = [message for message in messages if waiting.get(message.id) == message]
        tx.delete(Pending, [message.id for message in unchanged])
        indexed = tx.find(Passage, [from_message(message.id) for message in unchanged])
        tx.delete(Passage, {old.id for old in indexed} - {new.id for new in work.passages})
        self.settle(tx, unchanged, work)


def profile_of(records: Records) -> Profile:
    return records.get(Profile, [PROFILE_ID]).get(PROFILE_ID, Profile())


def index(tx: Transaction, messages: Sequence[Message], work: Work) -> None:
    positions = {message.id: message.position for message in messages}
    passages = [
        passage.model_copy(update={"position": positions[passage.message_id]})
        for passage in work.passages
        if passage.message_id in positions
    ]
    tx.put(passages)
    tx.put_vectors({p.id: work.vectors[p.id] for p in passages if p.id in work.vectors})


def batches(messages: Iterable[Message]) -> Iterator[list[Message]]:
    batch: list[Message] = []
    characters = 0
    for message in messages:
        batch.append(message)
        characters += len(message.content)
        if len(batch) >= BATCH_MESSAGES or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _passages(messages: Sequence[Message]) -> list[Passage]:
    return [passage for message in messages for passage in passages_of(message)]


def _placed(tx: Transaction, messages: list[Message]) -> list[Message]:
    """Each message after those of its session that were stored with the very same time."""
    spans: dict[str, list[str]] = {}
    placed = [message for message in messages if message.typed]
    messages = [message for message in messages if not message.typed]
    for message in messages:
        spans.setdefault(message.session_id, []).append(time_order(message.said_at))
    taken: dict[tuple[str, str], int] = {}
    for session_id, times in spans.items():
        session = in_session(session_id)
        for old in tx.range(Message, session, start=min(times), stop=max(times) + "!"):
            taken[session_id, time_order(old.said_at)] = old.position + 1
    for message in messages:
        moment = message.session_id, time_order(message.said_at)
        position = max(message.position, taken.get(moment, 0))
        taken[moment] = position + 1
        placed.append(message.model_copy(update={"position": position}))
    return placed
