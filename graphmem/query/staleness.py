"""Whether a later message, which was not understood, may have outdated a fact."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import cached_property, lru_cache
from itertools import groupby

from graphmem.language.changes import Clause, clauses_of, slot_wording
from graphmem.language.frames import Frame
from graphmem.language.markers import is_bulk
from graphmem.language.tagger import read_frames
from graphmem.language.terms import terms
from graphmem.model.graph import OWNER_ID, Entity, Evidence, Fact, with_predicate
from graphmem.model.message import EVERY, Message, Passage, in_session, time_order
from graphmem.model.record import from_message
from graphmem.model.time import TICK
from graphmem.query.scope import Scope
from graphmem.resources import words

# Each read is bounded, so that the cost does not grow with the tenant.
LATEST = 40
MATCHED = 30
FOLLOWED = 3  # mentions whose next turns are read too
NEXT_PASSAGES = 6
TAGGED = 4  # sentences
SOON = timedelta(hours=1)

_FIRST_PERSON = re.compile(r"\b(?:i|we|me|us|im|ive)\b")
_POSSESSIVE = re.compile(r"\b(?:my|our) (\w+(?: \w+)?)")
_SOMEONE_ELSE = re.compile(r"^(?:my|our) |\b(?:he|she|his|her|their)\b")
_OPENS_WITH_PRONOUN = re.compile(r"^(?:\w+,? )?(?:they|he|she|it|their|his|her|its)\b")
_NO_SUBJECT = re.compile(r"^(?:just|finally|now|new|no|not|got|took|went|left|quit|\w{3,}ed)\b")
_IT = re.compile(r"\b(?:it|them)\b")
_PRONOUN = re.compile(r"\b(?:it|them|those|that(?= *$|'s| is| one)|they|he|she)\b")


def later_mention(fact: Fact, scope: Scope) -> Evidence | None:
    """The last message that seems to change or end a fact which is believed to hold now."""
    if not fact.evidence or not fact.holds_at(scope.now):
        return None
    slot = _Slot(fact, scope)
    found = [doubt for run in slot.runs() for doubt in slot.doubts(run)]
    for passage, clause, is_plain in sorted(found, key=lambda each: each[0].order(), reverse=True):
        if slot.is_unread(passage, clause) and (is_plain or slot.is_tagged_in(clause)):
            return Evidence.of(passage, clause.sentence)
    return None


class _Slot:
    """A fact's subject and predicate, and the words by which a message may speak of them."""

    def __init__(self, fact: Fact, scope: Scope) -> None:
        self.fact, self.scope = fact, scope
        self.told = max(fact.evidence, key=lambda evidence: evidence.said_at)
        self.value = frozenset(terms(fact.object))
        described = scope.ontology.describe(fact.predicate)
        self.is_permanent = described.permanent
        called = [] if fact.predicate in scope.ontology.predicates else [fact.predicate]
        self.nouns = [
            frozenset(terms(noun.replace("_", " "))) for noun in (*called, *described.nouns)
        ]
        self._tagged = 0

    @cached_property
    def names(self) -> list[frozenset[str]]:
        """The subject's names and their first words: people say "Acme" for "Acme Ltd"."""
        subject = self.scope.reader.get(Entity, [self.fact.subject_id]).get(self.fact.subject_id)
        if subject is None or subject.id == OWNER_ID:
            return [frozenset(terms(self.scope.profile.owner or ""))]
        whole = [terms(name) for name in (subject.name, *subject.aliases)]
        short = [name[:1] for name in whole if subject.named and not re.search(r"\d", str(name))]
        return [frozenset(name) for name in (*whole, *short)]

    @cached_property
    def is_single(self) -> bool:
        """Whether a new value would end this one."""
        fact, ontology = self.fact, self.scope.ontology
        if fact.predicate in ontology.predicates:
            return ontology.is_single(fact.predicate)
        history = with_predicate(fact.subject_id, fact.predicate)
        latest = self.scope.reader.range(Fact, history, limit=8, reverse=True)
        return sum(each.holds_at(self.scope.now) for each in latest) < 2

    def runs(self) -> Iterator[Sequence[Passage]]:
        """Stretches of consecutive turns: the newest, and those that use the fact's words."""
        reader = self.scope.reader
        start, stop = time_order(self.told.said_at), time_order(self.scope.now + TICK)
        latest = reader.range(Passage, EVERY, start=start, stop=stop, limit=LATEST, reverse=True)
        by_session = sorted(latest, key=lambda passage: (passage.session_id, passage.order()))
        yield from (list(run) for _, run in groupby(by_session, key=lambda p: p.session_id))
        if len(latest) < LATEST:
            return
        own = self.value.union(*self.names)
        slot = slot_wording(self.fact.predicate, foreign=False).pattern.replace("\\", " \\")
        searches = own, {*terms(slot)}.union(*self.nouns), _foreign_terms()
        hits = [hit for held in searches if held for hit in reader.match(sorted(held), MATCHED)]
        matched = reader.get(Passage, {hit.passage_id for hit in hits}).values()
        matched_later = sorted((p for p in matched if start <= p.order() < stop), key=Passage.order)
        yield from ([passage] for passage in matched_later)
        mentions = [passage for passage in matched_later if not own.isdisjoint(passage.terms)]
        told = reader.range(Passage, from_message(self.told.message_id), limit=1, reverse=True)
        for first in (*told, *mentions[-FOLLOWED:]):
            session = in_session(first.session_id)
            yield reader.range(
                Passage, session, start=first.order(), stop=stop, limit=NEXT_PASSAGES
            )

    def doubts(self, run: Iterable[Passage]) -> Iterator[tuple[Passage, Clause, bool]]:
        """Each clause that may tell of a change, and whether its words alone show that."""
        topic = ""  # what a pronoun would stand for: "fact", "value", "subject" or nothing
        for passage in run:
            if passage.message_id == self.told.message_id:
                topic = "fact"
                continue
            if is_bulk(passage) or (topic != "fact" and self._is_earlier(passage)):
                continue
            is_echo = passage.speaker == "assistant" != self.told.speaker
            before, topic = topic, topic if is_echo else ""
            for clause in clauses_of(passage.text):
                if not is_echo and (plainly := self._judge(passage, clause, before)) is not None:
                    yield passage, clause, plainly
                if _holds(clause, [self.value]):
                    before = topic = "value"
                elif _holds(clause, self.names):
                    before = topic = "subject"
                elif clause.names or (len(clause.terms) > 2 and not is_echo):
                    before = "" if clause.names or not clause.shows(_PRONOUN) else before

    def _is_earlier(self, passage: Passage) -> bool:
        """Of turns that share a timestamp, as in one call of `add`, some came before the fact."""
        if passage.said_at != self.told.said_at:
            return False
        told = self.scope.reader.range(Passage, from_message(self.told.message_id), limit=1)
        return bool(told) and passage.order() < told[0].order()

    def _judge(self, passage: Passage, clause: Clause, topic: str) -> bool | None:
        """True if it tells of a change, False if the tagger has to say, and None if it does not."""
        is_soon = passage.said_at - self.told.said_at < SOON
        if clause.corrects and topic == "fact" and is_soon and passage.speaker == self.told.speaker:
            return True
        if not clause.is_real or self.is_permanent:
            return None
        if clause.is_foreign:
            return self._is_told_abroad(passage, clause) or None
        has_value, is_about = _holds(clause, [self.value]), self._is_about(passage, clause, topic)
        if has_value:
            is_others = clause.names - self.value or clause.shows(_SOMEONE_ELSE)
            is_ours = is_about or not is_others or _opens_with(clause, [self.value])
            return bool(is_ours and clause.changes and self._is_left_behind(clause))
        is_brief = len(clause.terms) <= 3  # "she quit", but not "she dropped a hint about lunch"
        points_back = clause.shows(_IT) or (is_brief and clause.shows(_PRONOUN))
        if clause.ends and topic in ("fact", "value") and points_back and not clause.names:
            return True
        if not is_about:
            return None
        has_slot = (self.is_single and _holds(clause, self.nouns)) or clause.shows(
            slot_wording(self.fact.predicate, foreign=False)
        )
        if has_slot and (clause.ends or (clause.changes and self.is_single)):
            return True
        if clause.ends and len(clause.terms.difference(*self.names)) == 1 < len(clause.terms):
            return True  # the subject itself is over: "the launch is off"
        return False if has_slot or clause.changes or _holds(clause, self.names) else None

    def _is_about(self, passage: Passage, clause: Clause, topic: str) -> bool:
        """Whether the subject is named, is speaking, or is what the talk was just about."""
        if _holds(clause, self.names):
            return True
        is_own = self._is_own(passage)
        if not (is_own or topic):
            return False
        if _opens_with(clause, self.nouns) or clause.shows(_NO_SUBJECT):
            return True
        if not is_own:
            return clause.shows(_OPENS_WITH_PRONOUN) or (clause.shows(_IT) and not clause.names)
        owned = set(terms(" ".join(_POSSESSIVE.findall(clause.text.lower()))))
        # "My rent", but not "my sister".
        return clause.shows(_FIRST_PERSON) or any(owned & n for n in (self.value, *self.nouns))

    def _is_own(self, passage: Passage) -> bool:
        """Whether its speaker is the subject."""
        if self.fact.subject_id != OWNER_ID:
            return passage.speaker == self.fact.subject
        return passage.speaker in ("user", self.scope.profile.owner, self.scope.profile.me)

    def _is_left_behind(self, clause: Clause) -> bool:
        """Whether a clause with the value in it tells of its end, and not of its start."""
        value = re.escape(self.fact.object.lower().partition(" ")[0])
        if clause.shows(
            re.compile(rf"\b(?:from|instead of|off|replaced|swapped) (?:\w+ )?{value}")
        ):
            return True
        is_place = clause.shows(re.compile(rf"\b(?:to|for|at|in|on) (?:the )?{value}"))
        return clause.ends and (not is_place or clause.shows(re.compile("any ?more|no longer")))

    def _is_told_abroad(self, passage: Passage, clause: Clause) -> bool:
        """In another language, only names and a few words can be matched."""
        if _holds(clause, [self.value, *self.names]):
            return True
        if not (self._is_own(passage) and self.is_single):
            return False
        if clause.shows(slot_wording("", foreign=True)):
            return clause.shows(slot_wording(self.fact.predicate, foreign=True))
        return clause.changes or (len(clause.names) == 1 and self.fact.object[:1].isupper())

    def is_unread(self, passage: Passage, clause: Clause) -> bool:
        """Whether the graph took nothing from it about this slot, nor corrected another by it."""
        fact, reader = self.fact, self.scope.reader
        drawn = reader.find(Fact, [from_message(passage.message_id)])
        if clause.corrects and any(
            each.status == "corrected"
            for each in (*drawn, *reader.find(Fact, [from_message(self.told.message_id)]))
        ):
            return False
        history = [each for each in drawn if each.predicate == fact.predicate]
        history = [each for each in history if each.subject_id == fact.subject_id]
        if history and (self.is_single or not _holds(clause, [self.value])):
            return False
        is_typed = bool(drawn) and _is_typed(passage, self.scope)
        return not is_typed and all(each.id != fact.id for each in history)

    def is_tagged_in(self, clause: Clause) -> bool:
        """Whether the tagger sees in it, however faintly, an end or another value of the slot."""
        self._tagged += 1
        if self._tagged > TAGGED:
            return False
        return any(self._outdates(frame, clause.sentence) for frame in _frames(clause.sentence))

    def _outdates(self, frame: Frame, text: str) -> bool:
        def said(span: tuple[int, int] | str | None) -> frozenset[str]:
            return frozenset(terms(text[span[0] : span[1]]) if isinstance(span, tuple) else ())

        named = said(frame.words) or frozenset(terms(frame.kind.replace("_", " ")))
        is_slot = frame.kind == self.fact.predicate or any(n and n <= named for n in self.nouns)
        subject = said(frame.subject)
        is_subject = not subject or any(name and name <= subject for name in self.names)
        if frame.modality != "asserted" or frame.kind == "event" or not is_subject:
            return False
        is_same = bool(self.value) and self.value <= said(frame.value)
        if frame.phase in ("ends", "held"):
            return is_same or (is_slot and frame.value is None)
        if self.value and self.value <= said(frame.previous):
            return True
        return is_slot and self.is_single and self.value.isdisjoint(said(frame.value))


def _holds(clause: Clause, names: Iterable[frozenset[str]]) -> bool:
    return any(name and name <= clause.terms for name in names)


def _opens_with(clause: Clause, names: Iterable[frozenset[str]]) -> bool:
    return any(name.intersection(terms(clause.text)[:1]) for name in names)


def _is_typed(passage: Passage, scope: Scope) -> bool:
    return any(m.typed for m in scope.reader.get(Message, [passage.message_id]).values())


@lru_cache(maxsize=512)
def _frames(text: str) -> list[Frame]:
    return read_frames([text])[0]


@lru_cache(maxsize=1)
def _foreign_terms() -> frozenset[str]:
    return frozenset(terms(" ".join(words("staleness", "foreign")) + " 我 了"))
