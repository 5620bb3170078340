"""Erasing part of a tenant: the source is removed or redacted, and the graph follows."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field

from graphmem.errors import GraphmemWarning, InputError
from graphmem.history.names import Names, shortenings
from graphmem.ingest.derive import Deriver
from graphmem.ingest.pipeline import Pipeline, index, profile_of
from graphmem.ingest.sessions import SessionWalker
from graphmem.ingest.typed import SESSION, without_replaced
from graphmem.language.sentences import Span, sentence_spans
from graphmem.language.terms import terms
from graphmem.model.assertion import EventAssertion, Extraction, FactAssertion
from graphmem.model.claim import Claim, Naming
from graphmem.model.graph import OWNER_ID, Entity, Event, Evidence, in_group, with_word
from graphmem.model.log import Edit, Pending, Tombstone
from graphmem.model.message import EVERY, Message, Succession, in_session
from graphmem.model.record import from_message
from graphmem.model.results import Erasure
from graphmem.model.tenant import Profile
from graphmem.model.words import name_words
from graphmem.query.lookup import entities_meant, the_claim, the_entity
from graphmem.store.erased import mark
from graphmem.store.interface import Records, Store, Transaction
from graphmem.upkeep.mentions import Mentions
from graphmem.upkeep.note_erasure import NOTES, NoteErasure
from graphmem.upkeep.spotting import is_ordinary

REDACTED = "[forgotten]"
_APPENDED = re.compile(r" \(.*\)$| \| .*|['’]s (?:i?[Pp]hone|iPad|MacBook)\b.*")
_REPLIES = 2  # how many turns after a fact's source are searched for an echo of it


def forget_user(store: Store, user_id: str, *, dry_run: bool) -> Erasure:
    reader = store.reader(user_id)
    erasure = Erasure(removed=reader.count(Message), notes=sum(map(reader.count, NOTES)))
    is_known = erasure.removed or user_id in store.tenants()
    if not dry_run:
        store.drop(user_id)  # in any case, since this finishes an erasure that was cut short
    return erasure if is_known else _nothing(f"there is no user {user_id!r}")


def forget_part(
    pipeline: Pipeline, user_id: str, kind: str, value: str, *, dry_run: bool
) -> Erasure:
    """`kind` is session_id, message_id, fact_id or entity."""
    kind = kind.removesuffix("_id")

    def gather(records: Records) -> Eraser:
        eraser = Eraser(records, pipeline)
        getattr(eraser, kind)(value)
        return eraser

    if dry_run:
        erasure = pipeline.store.snapshot(user_id, lambda records: gather(records).preview())
    else:
        erasure = pipeline.store.transact(user_id, lambda tx: gather(tx).erase(tx), erase=True)
    return erasure or _nothing(f"user {user_id!r} has no {kind} {value!r}")


def _nothing(cause: str) -> Erasure:
    """No error, so that a request to forget can safely be made twice."""
    warnings.warn(f"nothing was erased: {cause}", GraphmemWarning, stacklevel=4)
    return Erasure()


@dataclass
class Eraser:
    """Gathers what must go, and then shows it or erases it, within one transaction."""

    records: Records
    pipeline: Pipeline
    removed: dict[str, Message] = field(default_factory=dict)
    cuts: dict[str, set[tuple[int, int]]] = field(default_factory=dict)
    trimmed: set[str] = field(default_factory=set)  # typed facts that lose what they replaced
    mentions: Mentions | None = None  # of what is erased wherever it stands

    def session(self, session_id: str) -> None:
        self.removed |= {m.id: m for m in self.records.find(Message, [in_session(session_id)])}

    def message(self, message_id: str) -> None:
        self.removed |= self.records.get(Message, [message_id])

    def fact(self, fact_id: str) -> None:
        """The sentences that state a fact or an event, and the replies that repeat its value."""
        fact = the_claim(self.records, fact_id)
        if fact is None:
            return
        sources = {evidence.message_id for evidence in fact.evidence}
        self._cut_quotes(fact.evidence)
        if isinstance(fact, Event):
            self._drop_typed(self.records.find(Claim, map(from_message, sources)), None)
            return
        bearing = [
            claim
            for claim in self.records.find(Claim, [in_group(fact.group)])
            if claim.evidence.message_id in sources
            or (claim.predicate, claim.entities.get("previous")) == (fact.predicate, fact.object_id)
        ]
        self._drop_typed(bearing, fact.object_id)
        value = self.records.get(Entity, [fact.object_id])[fact.object_id]
        echo = Mentions(value, self.records.find(Entity, map(with_word, name_words(value.name))))
        for source in (
            each for each in self.records.get(Message, sources).values() if not each.typed
        ):
            session = in_session(source.session_id)
            for turn in self.records.range(
                Message, session, start=source.order(), limit=1 + _REPLIES
            ):
                if turn.id == source.id or turn.role == "assistant":
                    self._cut(turn, echo.in_text(turn.content))

    def entity(self, name: str) -> None:
        """Every sentence that names it or is about it, and all that it said as a speaker."""
        profile, everything = profile_of(self.records), list(self.records.scan(Entity))
        entity = self._meant(name) or _unlisted(name, profile)
        owner = Names.plain_key(profile.owner or "")
        if entity.id == OWNER_ID or (not entity.id and Names.plain_key(entity.name) == owner):
            raise InputError(f"{name!r} is the memory's owner; forget the whole user instead")
        claims = self.records.find(Claim, [f"entity:{entity.id}"])
        self._cut_quotes(claim.evidence for claim in self._truly_about(entity, claims))
        self._drop_typed(claims, entity.id)
        if entity.name in profile.speakers:
            entity = entity.model_copy(update={"name": _as_called(entity.name)})
        self.mentions = mentions = Mentions(entity, _others(entity, everything, profile))
        for message in self.records.scan(Message):
            speaker = _speaker_keys(message)
            if speaker & mentions.keys and owner not in speaker:
                self.removed[message.id] = message
            elif not message.typed:
                self._cut(message, mentions.in_text(message.content))
            elif mentions.in_text(message.content) and self._speaks_of_name(message, entity):
                self.removed[message.id] = message
            if self._holds_name([message.source, message.agent_id, message.metadata]):
                self.cuts.setdefault(message.id, set())
        self._cut_pronouns(mentions)

    def preview(self) -> Erasure | None:
        """What `erase` would return, with the words that would go."""
        redacted, notes = self._gathered()
        texts = []
        for message in sorted([*self.removed.values(), *redacted], key=Message.order):
            spans = None if message.id in self.removed else self.cuts.get(message.id)
            whole = [(0, len(message.content))] if message.id in self.removed else []
            texts += [message.content[slice(*span)] for span in sorted(spans or whole)]
        erasure = self._result(redacted, notes)
        return erasure and erasure.model_copy(update={"texts": [*texts, *notes.texts]})

    def erase(self, tx: Transaction) -> Erasure | None:
        """None where nothing was gathered."""
        sources, notes = self._gathered()
        if not (erasure := self._result(sources, notes)):
            return None
        typed = tx.get(Extraction, [each.id for each in sources if each.typed])
        redacted = [self._redacted(message) for message in sources]
        for place, message in enumerate(redacted):
            if message.id in self.trimmed:
                redacted[place], typed[message.id] = without_replaced(message, typed[message.id])
        affected = [*self.removed.values(), *redacted]
        notes.apply(tx, self.pipeline.embedder)
        for kind in (Message, Succession, Pending):
            tx.delete(kind, self.removed)
        hashes = {*self.removed, *(message.origin for message in affected if message.origin)}
        tx.put([*(Tombstone(id=each) for each in sorted(hashes)), *redacted])
        mark(tx, Message, [message.id for message in redacted])
        work = self.pipeline.work_on(redacted, None)
        index(tx, redacted, work)
        walker = SessionWalker(tx, self.pipeline.extractor, work.prepared, typed)
        walker.walk(affected)
        before, profile = profile_of(tx), self._remaining_profile()
        tx.put([profile])
        mark(tx, Profile, [profile.id] if profile.me != before.me else [])
        Deriver(tx, self.pipeline.ontology, profile).update(
            walker.extracted | dict.fromkeys(self.removed), speakers_changed=profile != before
        )
        self._drop_idle_edits(tx)
        return erasure

    def _meant(self, name: str) -> Entity | None:
        """ "Bill" and "April" are no bill or month, where the graph or a sentence has the name."""
        found = entities_meant(self.records, self.pipeline.ontology, name)
        named = [entity for entity in found if entity.named]
        if found and name.istitle() and is_ordinary(name) and len(named) < 2:
            in_a_sentence = re.compile(rf"[a-z,] {re.escape(name)}\b")
            spoken = (
                f"by {m.speaker}\n{m.content}" for m in self.records.scan(Message) if not m.typed
            )
            is_common = all(entity.name.islower() for entity in found)
            if named or (is_common and any(map(in_a_sentence.search, spoken))):
                return next(iter(named), None)
        return the_entity(self.records, self.pipeline.ontology, name)

    def _truly_about(self, entity: Entity, claims: list[Claim]) -> list[Claim]:
        """The graph may have joined "a rose" to Rose. The words of such a sentence decide."""
        if not (entity.named and entity.type == "person"):
            return claims
        words = {
            naming.id
            for naming in self.records.find(Naming, [f"entity:{entity.id}"])
            if naming.mention.form != "name"
            and naming.mention.name.casefold() in name_words(entity.name)
        }
        return [
            claim
            for claim in claims
            if any(
                each == entity.id and claim.namings.get(slot) not in words
                for slot, each in claim.entities.items()
            )
        ]

    def _gathered(self) -> tuple[list[Message], NoteErasure]:
        """The messages that lose a part, as they are now, and what goes beside messages."""
        ids = (self.cuts.keys() | self.trimmed) - self.removed.keys()
        notes = NoteErasure(self.records, [*self.removed, *ids], self.mentions)
        return list(self.records.get(Message, ids).values()), notes

    def _result(self, redacted: list[Message], notes: NoteErasure) -> Erasure | None:
        if not (self.removed or redacted or notes):
            return None
        return Erasure(removed=len(self.removed), redacted=len(redacted), notes=notes.count)

    def _drop_typed(self, claims: Iterable[Claim], entity_id: str | None) -> None:
        """A typed fact goes whole, unless the entity is only what it replaced, or what it ended."""
        doomed = []
        for claim in (claim for claim in claims if claim.is_typed):
            slots = {slot for slot, each in claim.entities.items() if each == entity_id}
            if slots == {"previous"}:
                self.trimmed.add(claim.evidence.message_id)
            elif slots or entity_id is None:
                doomed.append(claim.evidence.message_id)
        self.removed |= self.records.get(Message, doomed)

    def _speaks_of_name(self, typed: Message, entity: Entity) -> bool:
        """In running text, such as "call Tom Baker". Another exact name is another entity."""
        texts = []
        for said in self.records.get(Extraction, [typed.id])[typed.id].assertions:
            if isinstance(said, EventAssertion):
                texts.append(said.text)
            elif isinstance(said, FactAssertion):
                names = [each.name for each in (said.subject, said.object, said.previous) if each]
                texts += [name for name in names if not entity.id or _is_prose(name)]
        own = {*map(str.casefold, (entity.name, *entity.aliases))} if entity.id else set()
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
        if self._holds_name(message.agent_id):
            update["agent_id"] = REDACTED
        return message.model_copy(update=update)

    def _holds_name(self, value: object) -> bool:
        return bool(self.mentions and self.mentions.in_value(value))

    def _remaining_profile(self) -> Profile:
        """Without the names of those who no longer say anything, be it the owner."""
        profile = profile_of(self.records)
        gone = {m.name for m in self.removed.values() if m.role == "user" and not m.typed}
        if not gone or not (profile.me or profile.speakers):
            return profile
        left = {m.name for m in self.records.scan(Message) if m.role == "user" and not m.typed}
        speakers = tuple(sorted(filter(None, left)))
        own = {
            None,
            *(n for n in gone | left if n and n.casefold() == (profile.owner or "").casefold()),
        }
        me = profile.me
        if me and own & gone and not own & left:
            me = REDACTED if speakers else None  # or a last speaker would be taken for the owner
        return profile.model_copy(update={"speakers": speakers, "me": me})

    def _drop_idle_edits(self, tx: Transaction) -> None:
        """A merge or a split holds names, so it goes when one of them is no longer mentioned."""
        edits = [e for e in tx.find(Edit, [EVERY]) if e.action in ("merge", "split")]
        if edits:
            unmerged = Names(self.pipeline.ontology)
            mentioned = {OWNER_ID}
            for naming in tx.scan(Naming):
                mentioned |= {naming.identity, unmerged.key(naming.mention)}
                mentioned |= {Names.plain_key(naming.mention.name)}
                mentioned |= {unmerged.exact_key(naming.mention)} if naming.mention.exact else set()
            named = {e.id: {_name_in(t) for t in e.targets if ":" not in t} for e in edits}
            tx.delete(Edit, [edit_id for edit_id, keys in named.items() if keys - mentioned])

    def _cut_pronouns(self, mentions: Mentions) -> None:
        about = {(message_id, span) for message_id, spans in self.cuts.items() for span in spans}
        for session_id in {m.session_id for m in self.records.get(Message, self.cuts).values()}:
            session = self.records.find(Message, [in_session(session_id)])
            turns = [(message.id, message.content) for message in session if not message.typed]
            for message_id, span in mentions.by_pronoun(turns, about):
                self.cuts.setdefault(message_id, set()).add(span)

    def _cut_quotes(self, evidence: Iterable[Evidence]) -> None:
        quotes = {(each.message_id, each.quote) for each in evidence if each.quote}
        messages = self.records.get(Message, {message_id for message_id, _ in quotes})
        for message_id, quote in quotes:
            content = messages[message_id].content
            found = [match.span() for match in re.finditer(re.escape(quote), content)]
            spans = sentence_spans(content)
            self._cut(
                messages[message_id],
                [s for s in spans if any(first < s[1] and s[0] < last for first, last in found)],
            )

    def _cut(self, message: Message, spans: list[Span]) -> None:
        if spans and not message.typed:
            self.cuts.setdefault(message.id, set()).update(spans)


def _as_called(speaker: str) -> str:
    """Mail and captions write Ana Roy as "Roy, Ana (Sales)" or "Ana Roy's iPad"."""
    surname, _, given = _APPENDED.sub("", speaker).partition(", ")
    return f"{given} {surname}".strip() or speaker


def _keys_of(speaker: str) -> set[str]:
    return {Names.plain_key(speaker), Names.plain_key(_as_called(speaker))}


def _speaker_keys(message: Message) -> set[str]:
    if message.name:
        return _keys_of(message.name)
    cited = {message.source, message.agent_id} & {message.speaker}
    return {Names.plain_key(name) for name in cited if name}


def _unlisted(name: str, profile: Profile) -> Entity:
    """One that the graph lacks, since no fact came from the words: a speaker, or just the name."""
    key, speakers = Names.plain_key(name), {k: s for s in profile.speakers for k in _keys_of(s)}
    fitting = sorted({each for whole, each in speakers.items() if key in shortenings(whole)})
    fitting = [speakers[key]] if key in speakers else fitting
    if len(fitting) > 1:
        raise InputError(f"{name!r} could be several speakers: {', '.join(fitting)}")
    if fitting:
        return Entity(id="", name=fitting[0], type="person")
    is_word = name.islower() and all(map(is_ordinary, name.split()))
    return Entity(id="", name=name, type="thing", named=not is_word)


def _others(entity: Entity, everything: list[Entity], profile: Profile) -> list[Entity]:
    """One who goes by a part of its name is taken to be it, unless the graph tells them apart."""
    keys = {Names.plain_key(name) for name in (entity.name, *entity.aliases)}
    keys |= {part for key in keys for part in shortenings(key)}
    speakers = [s for s in profile.speakers if keys.isdisjoint(_keys_of(s)) or s == profile.owner]
    return [
        *(
            e
            for e in everything
            if entity.id or e.id == OWNER_ID or keys.isdisjoint(_keys_of(e.name))
        ),
        *(Entity(id=f"speaker {name}", name=_as_called(name), type="person") for name in speakers),
    ]


def _name_in(identity: str) -> str:
    """Less what tells namesakes apart. A typed name's spelling is part of it."""
    return identity if "|=" in identity else identity.partition("|")[0]


def _is_prose(text: str) -> bool:
    return " " in text and any(word.islower() and terms(word) for word in text.split())
