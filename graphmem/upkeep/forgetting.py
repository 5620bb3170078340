"""Erasing part of a tenant: the source is removed or redacted, and the graph follows."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

from graphmem.errors import GraphmemWarning, InputError
from graphmem.history.names import Names
from graphmem.ingest.derive import Deriver
from graphmem.ingest.pipeline import Pipeline, index, profile_of
from graphmem.ingest.sessions import SessionWalker
from graphmem.ingest.typed import SESSION, without_replaced
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.model.assertion import EventAssertion, Extraction, FactAssertion
from graphmem.model.claim import Claim, Naming
from graphmem.model.graph import OWNER_ID, Entity, Event, Evidence, Fact, in_group
from graphmem.model.log import Edit, Pending, Tombstone
from graphmem.model.message import EVERY, Message, Succession, in_session
from graphmem.model.record import Record, from_message
from graphmem.model.results import Erasure
from graphmem.model.tables import tables
from graphmem.model.tenant import Profile
from graphmem.query.lookup import the_claim, the_entity
from graphmem.store.interface import Store, Transaction
from graphmem.upkeep.mentions import Mentions, whole_words

REDACTED = "[forgotten]"
_REPLIES = 2  # how many turns after a fact's source are searched for an echo of it


def forget_user(store: Store, user_id: str) -> Erasure:
    erasure = Erasure(removed=store.reader(user_id).count(Message))
    is_known = erasure.removed or user_id in store.tenants()
    store.drop(user_id)  # in any case, since this finishes an erasure that was cut short
    return erasure if is_known else _nothing(f"there is no user {user_id!r}")


def forget_part(pipeline: Pipeline, user_id: str, kind: str, value: str) -> Erasure:
    """`kind` is session_id, message_id, fact_id or entity."""
    kind = kind.removesuffix("_id")

    def erase(tx: Transaction) -> Erasure | None:
        eraser = Eraser(tx, pipeline)
        getattr(eraser, kind)(value)
        return eraser.erase()

    erasure = pipeline.store.transact(user_id, erase, erase=True)
    return erasure or _nothing(f"user {user_id!r} has no {kind} {value!r}")


def _nothing(cause: str) -> Erasure:
    """No error, so that a request to forget can safely be made twice."""
    warnings.warn(f"nothing was erased: {cause}", GraphmemWarning, stacklevel=4)
    return Erasure()


@dataclass
class Eraser:
    """Gathers what must go, then erases it within one transaction."""

    tx: Transaction
    pipeline: Pipeline
    removed: dict[str, Message] = field(default_factory=dict)
    cuts: dict[str, set[tuple[int, int]]] = field(default_factory=dict)
    trimmed: set[str] = field(default_factory=set)  # typed facts that lose what they replaced
    names: re.Pattern[str] | None = None  # erased wherever it stands

    def session(self, session_id: str) -> None:
        self.removed |= {m.id: m for m in self.tx.find(Message, [in_session(session_id)])}

    def message(self, message_id: str) -> None:
        self.removed |= self.tx.get(Message, [message_id])

    def fact(self, fact_id: str) -> None:
        """The sentences that state a fact or an event, and the replies that repeat its value."""
        fact = the_claim(self.tx, fact_id)
        if fact is None:
            return
        sources = {evidence.message_id for evidence in fact.evidence}
        self._cut_quotes(fact.evidence)
        if isinstance(fact, Event):
            self._drop_typed(self.tx.find(Claim, map(from_message, sources)), None)
            return
        bearing = [
            claim
            for claim in self.tx.find(Claim, [in_group(fact.group)])
            if claim.evidence.message_id in sources
            or (claim.predicate, claim.entities.get("previous")) == (fact.predicate, fact.object_id)
        ]
        self._drop_typed(bearing, fact.object_id)
        value = self.tx.get(Entity, [fact.object_id])[fact.object_id]
        echo = whole_words([value.name, *value.aliases])
        for source in (each for each in self.tx.get(Message, sources).values() if not each.typed):
            session = in_session(source.session_id)
            for turn in self.tx.range(Message, session, start=source.order(), limit=1 + _REPLIES):
                if turn.id == source.id or turn.role == "assistant":
                    self._cut_matches(turn, echo)

    def entity(self, name: str) -> None:
        """Every sentence that names it or is about it, and all that it said as a speaker."""
        entity = the_entity(self.tx, self.pipeline.ontology, name)
        if entity and entity.id == OWNER_ID:
            raise InputError(f"{name!r} is the memory's owner; forget the whole user instead")
        mentions = Mentions(entity, self.tx.scan(Entity)) if entity else None
        if entity:
            claims = self.tx.find(Claim, [f"entity:{entity.id}"])
            self._cut_quotes(claim.evidence for claim in claims)
            self._drop_typed(claims, entity.id)
        self.names = mentions.names if mentions else whole_words([name])
        speakers = {each.casefold() for each in (mentions.spellings if mentions else [name])}
        for message in self.tx.scan(Message):
            if (message.name or message.source).casefold() in speakers:
                self.removed[message.id] = message
            elif not message.typed:
                self._cut_matches(message, self.names)
            elif self.names.search(message.content) and self._speaks_of_name(message, entity):
                self.removed[message.id] = message
            if self._holds_name([message.source, message.metadata]):
                self.cuts.setdefault(message.id, set())
        if mentions:
            self._cut_pronouns(mentions)

    def erase(self) -> Erasure | None:
        """None where nothing was gathered."""
        tx = self.tx
        sources = tx.get(Message, (self.cuts.keys() | self.trimmed) - self.removed.keys())
        typed = tx.get(Extraction, [each.id for each in sources.values() if each.typed])
        redacted = [self._redacted(message) for message in sources.values()]
        for place, message in enumerate(redacted):
            if message.id in self.trimmed:
                redacted[place], typed[message.id] = without_replaced(message, typed[message.id])
        affected = [*self.removed.values(), *redacted]
        notes = self._erase_notes([from_message(message.id) for message in affected])
        if not affected and not notes:
            return None
        for kind in (Message, Succession, Pending):
            tx.delete(kind, self.removed)
        hashes = {*self.removed, *(message.origin for message in affected if message.origin)}
        tx.put([*(Tombstone(id=each) for each in sorted(hashes)), *redacted])
        work = self.pipeline.work_on(redacted, None)
        index(tx, redacted, work)
        walker = SessionWalker(tx, self.pipeline.extractor, work.prepared, typed)
        walker.walk(affected)
        before, profile = profile_of(tx), self._remaining_profile()
        tx.put([profile])
        Deriver(tx, self.pipeline.ontology, profile).update(
            walker.extracted | dict.fromkeys(self.removed), speakers_changed=profile != before
        )
        self._drop_idle_edits()
        return Erasure(removed=len(self.removed), redacted=len(redacted))

    def _drop_typed(self, claims: Iterable[Claim], entity_id: str | None) -> None:
        """A typed fact goes whole, unless the entity is only what it replaced, or what it ended."""
        doomed = []
        for claim in (claim for claim in claims if claim.is_typed):
            slots = {slot for slot, each in claim.entities.items() if each == entity_id}
            if slots == {"previous"}:
                self.trimmed.add(claim.evidence.message_id)
            elif slots or entity_id is None:
                doomed.append(claim.evidence.message_id)
        self.removed |= self.tx.get(Message, doomed)

    def _speaks_of_name(self, typed: Message, entity: Entity | None) -> bool:
        """In running text, such as "call Tom Baker". Another exact name is another entity."""
        texts = []
        for said in self.tx.get(Extraction, [typed.id])[typed.id].assertions:
            if isinstance(said, EventAssertion):
                texts.append(said.text)
            elif isinstance(said, FactAssertion):
                names = [each.name for each in (said.subject, said.object, said.previous) if each]
                texts += [name for name in names if not entity or _is_prose(name)]
        own = {*map(str.casefold, (entity.name, *entity.aliases))} if entity else set()
        return self._holds_name([text for text in texts if text.casefold() not in own])

    def _redacted(self, message: Message) -> Message:
        """It keeps its id, so the same message in a newer export counts as known."""
        content = message.content
        for start, end in sorted(self.cuts.get(message.id, ()), reverse=True):
            content = content[:start] + REDACTED + content[end:]
        metadata = {k: v for k, v in message.metadata.items() if not self._holds_name([k, v])}
        update: dict[str, object] = {"content": content, "metadata": metadata}
        if self._holds_name(message.source):
            update |= {"source": REDACTED, "session_id": SESSION}
        return message.model_copy(update=update)

    def _erase_notes(self, sources: list[str]) -> int:
        """Delete whatever holds the words, apart from the graph, which is derived again."""
        erased = 0
        for kind in tables().values():
            if kind in (Message, Profile, Edit, Claim, Naming, Entity, Fact, Event):
                continue
            doomed: list[Record] = self.tx.find(kind, sources)
            if self.names and kind.logged and kind is not Extraction:
                doomed += [r for r in self.tx.scan(kind) if self._holds_name(r.model_dump())]
            self.tx.delete(kind, {record.id for record in doomed})
            erased += len(doomed)
        return erased

    def _holds_name(self, value: object) -> bool:
        if isinstance(value, dict):
            return any(map(self._holds_name, value.values()))
        if isinstance(value, list | tuple):
            return any(map(self._holds_name, value))
        return isinstance(value, str) and bool(self.names and self.names.search(value))

    def _remaining_profile(self) -> Profile:
        profile = profile_of(self.tx)
        if not any(message.name for message in self.removed.values()):
            return profile
        speakers = {m.name for m in self.tx.scan(Message) if m.role == "user" and m.name}
        return profile.model_copy(update={"speakers": tuple(sorted(speakers))})

    def _drop_idle_edits(self) -> None:
        """A merge or a split holds names, so it goes when one of them is no longer mentioned."""
        edits = [e for e in self.tx.find(Edit, [EVERY]) if e.action in ("merge", "split")]
        if edits:
            unmerged = Names(self.pipeline.ontology)
            mentioned = {OWNER_ID}
            for naming in self.tx.scan(Naming):
                mentioned |= {naming.identity, unmerged.key(naming.mention)}
                mentioned |= {Names.plain_key(naming.mention.name)}
                mentioned |= {unmerged.exact_key(naming.mention)} if naming.mention.exact else set()
            named = {e.id: {_name_in(t) for t in e.targets if ":" not in t} for e in edits}
            self.tx.delete(Edit, [edit_id for edit_id, keys in named.items() if keys - mentioned])

    def _cut_pronouns(self, mentions: Mentions) -> None:
        about = {(message_id, span) for message_id, spans in self.cuts.items() for span in spans}
        for session_id in {m.session_id for m in self.tx.get(Message, self.cuts).values()}:
            session = self.tx.find(Message, [in_session(session_id)])
            for message_id, span in mentions.by_pronoun(session, about):
                self.cuts.setdefault(message_id, set()).add(span)

    def _cut_quotes(self, evidence: Iterable[Evidence]) -> None:
        quotes = {(each.message_id, each.quote) for each in evidence if each.quote}
        messages = self.tx.get(Message, {message_id for message_id, _ in quotes})
        for message_id, quote in quotes:
            self._cut_matches(messages[message_id], re.compile(re.escape(quote)))

    def _cut_matches(self, message: Message, pattern: re.Pattern[str]) -> None:
        if message.typed:
            return
        matches = [match.span() for match in pattern.finditer(message.content)]
        for start, end in sentence_spans(message.content) if matches else ():
            if any(first < end and start < last for first, last in matches):
                self.cuts.setdefault(message.id, set()).add((start, end))


def _name_in(identity: str) -> str:
    """Less what tells namesakes apart. A typed name's spelling is part of it."""
    return identity if "|=" in identity else identity.partition("|")[0]


def _is_prose(text: str) -> bool:
    return " " in text and any(word.islower() and terms(word) for word in text.split())
