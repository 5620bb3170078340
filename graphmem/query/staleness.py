"""Whether a later message, which was not understood, may have outdated a fact."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import cached_property, lru_cache
from itertools import groupby
from math import exp
from typing import NamedTuple

from graphmem.dates import find_times
from graphmem.language.changes import Clause, clauses_of, slot_wording
from graphmem.language.embedder import MINILM, MULTILINGUAL
from graphmem.language.inflection import lemmas
from graphmem.language.markers import is_bulk
from graphmem.language.terms import terms
from graphmem.model.graph import OWNER_ID, Entity, Evidence, Fact, with_predicate
from graphmem.model.message import EVERY, Message, Passage, in_session, time_order
from graphmem.model.record import from_message
from graphmem.model.time import TICK
from graphmem.query.rivals import rivals_of
from graphmem.query.scope import Scope
from graphmem.resources import Features, score, words

# Each read is bounded, so that the cost does not grow with the tenant.
LATEST = 40
MATCHED = 30
FOLLOWED = 3  # mentions whose next turns are read too
NEXT_PASSAGES = 6
LEAST_CHANCE = 0.4  # under a half, since a stale value costs more than a warning
WEIGHTS = "staleness_weights"  # made by benchmarks/staleness.py
_SURELY_READ = 0.85
SOON = timedelta(hours=1)

_FIRST_PERSON = re.compile(r"\b(?:i|we|me|us|im|ive)\b")
_POSSESSIVE = re.compile(r"\b(?:my|our) (\w+(?: \w+)?)")
_SOMEONE_ELSE = re.compile(r"^(?:my|our) |\b(?:he|she|his|her|their)\b")
_OPENS_WITH_PRONOUN = re.compile(r"^(?:\w+,? )?(?:they|he|she|it|their|his|her|its)\b")
_NO_SUBJECT = re.compile(r"^(?:just|finally|now|new|no|not|got|took|went|left|quit|\w{3,}ed)\b")
_NUMBER = re.compile(r"(?<![\w-])[$£€]?\d")
_DATED = re.compile(r"\b(?:\w+day|since|from|last|this \w+|ago|on (?:the )?\d\w*)\b")
_IT = re.compile(r"\b(?:it|them)\b")
_PRONOUN = re.compile(r"\b(?:it|them|those|that(?= *$|'s| is| one)|they|he|she)\b")


def later_mention(fact: Fact, scope: Scope) -> Evidence | None:
    """The last message that seems to change or end a fact which is believed to hold now."""
    if not fact.evidence or not fact.holds_at(scope.now):
        return None
    slot = Slot(fact, scope)
    found = [each for each in slot.doubts() if each.chance >= LEAST_CHANCE]
    for passage, clause, *_ in sorted(found, key=lambda each: each.passage.order(), reverse=True):
        if slot.is_unread(passage, clause):
            return Evidence.of(passage, clause.sentence)
    return None


class Doubt(NamedTuple):
    """A later clause that may outdate a fact."""

    passage: Passage
    clause: Clause
    signals: Features | None  # None where a rule decides: a correction, another language
    linked: float = 0  # the chance, by slot linking, that a claim of it was about this slot

    @property
    def chance(self) -> float:
        """That its words tell of a change, or else that its claim does."""
        if self.signals is None:
            return 1
        return 1 - (1 - self.linked) / (1 + exp(score(WEIGHTS, self.signals)))


class Slot:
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
        self.slot_terms = set(terms(" ".join(called).replace("_", " "))).union(*self.nouns)
        self._likeness: dict[str, float] = {}  # of each later passage to the one that told it
        self.context = set(terms(self.told.quote)) - self.value - self.slot_terms - _plain_terms()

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
    def _wording(self) -> tuple[set[str], set[str], set[str], set[str]]:
        """The subject's terms, the value's, the starts of the slot's, and all that are no news."""
        subject = set().union(*self.names) - self.slot_terms
        value = {term for term in self.value - self.slot_terms if not term[0].isdigit()}
        known = self.context | subject | self.value | self.slot_terms | _plain_terms()
        return subject, value, {term[:5] for term in self.slot_terms}, known

    @cached_property
    def is_single(self) -> bool:
        """Whether a new value would end this one."""
        fact, ontology = self.fact, self.scope.ontology
        if fact.predicate in ontology.predicates:
            return ontology.is_single(fact.predicate)
        history = with_predicate(fact.subject_id, fact.predicate)
        latest = self.scope.reader.range(Fact, history, limit=8, reverse=True)
        return sum(each.holds_at(self.scope.now) for each in latest) < 2

    def doubts(self) -> list[Doubt]:
        runs = [run for run in self._runs() if run]
        told = self.scope.reader.find(Passage, [from_message(self.told.message_id)])
        vectors = self.scope.reader.vectors({p.id for run in (told, *runs) for p in run})
        own = [vectors[p.id] for p in told if p.id in vectors and self.told.quote[:40] in p.text]
        if own and self.scope.embedder.name in (MINILM, MULTILINGUAL):  # others have other scales
            self._likeness = {id_: float(each @ own[0]) for id_, each in vectors.items()}
        return [doubt for run in runs for doubt in self._doubts_in(run)]

    @cached_property
    def rivals(self) -> list[tuple[Evidence, float]]:
        """The later claims of another value that were nearly put in this slot."""
        return [
            (claim.evidence, chance)
            for claim, chance in rivals_of(self.fact, self.scope)
            if self.is_single and claim.entities.get("object") != self.fact.object_id
        ]

    def _runs(self) -> Iterator[Sequence[Passage]]:
        """Stretches of consecutive turns: the newest, and those that use the fact's words."""
        reader = self.scope.reader
        stop = time_order(self.scope.now + TICK)
        newest = reader.range(Passage, EVERY, stop=stop, limit=LATEST, reverse=True)
        latest = [passage for passage in newest if passage.said_at >= self.told.said_at]
        by_session = sorted(latest, key=lambda passage: (passage.session_id, passage.order()))
        yield from (list(run) for _, run in groupby(by_session, key=lambda p: p.session_id))
        if len(latest) < LATEST:
            return
        own = self.value.union(*self.names)
        slot = slot_wording(self.fact.predicate, foreign=False).pattern.replace("\\", " \\")
        searches = own, {*terms(slot)}.union(*self.nouns), _foreign_terms()
        hits = [hit for held in searches if held for hit in reader.match(sorted(held), MATCHED)]
        matched = reader.get(Passage, {hit.passage_id for hit in hits}).values()
        later = (p for p in matched if self.told.said_at <= p.said_at <= self.scope.now)
        matched_later = sorted(later, key=Passage.order)
        yield from ([passage] for passage in matched_later)
        mentions = [passage for passage in matched_later if not own.isdisjoint(passage.terms)]
        told = reader.range(Passage, from_message(self.told.message_id), limit=1, reverse=True)
        for first in (*told, *mentions[-FOLLOWED:]):
            session = in_session(first.session_id)
            yield reader.range(
                Passage, session, start=first.order(), stop=stop, limit=NEXT_PASSAGES
            )

    def _doubts_in(self, run: Iterable[Passage]) -> Iterator[Doubt]:
        """Each clause that may tell of a change."""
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
                yield from () if is_echo else self._doubt(passage, clause, before)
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

    def _doubt(self, passage: Passage, clause: Clause, topic: str) -> Iterator[Doubt]:
        is_soon = passage.said_at - self.told.said_at < SOON
        if clause.corrects and topic == "fact" and is_soon and passage.speaker == self.told.speaker:
            yield Doubt(passage, clause, None)
        elif clause.is_real and not self.is_permanent:
            if not clause.is_foreign:
                linked = (chance for said, chance in self.rivals if clause.text in said.quote)
                signals = self._signals(passage, clause, topic)
                yield Doubt(passage, clause, signals, max(linked, default=0))
            elif self._is_told_abroad(passage, clause):
                yield Doubt(passage, clause, None)

    def _signals(self, passage: Passage, clause: Clause, topic: str) -> Features:
        """Whether it speaks of the value, the subject and the slot, and tells of a change."""
        subject, value_words, slot_starts, known = self._wording
        is_whole = _holds(clause, [self.value])
        has_value = is_whole or not value_words.isdisjoint(clause.terms)
        has_slot = clause.shows(slot_wording(self.fact.predicate, foreign=False)) or any(
            term[:5] in slot_starts for term in clause.terms
        )
        is_about = self._is_about(passage, clause, topic)
        has_subject = not subject.isdisjoint(clause.sentence_terms)
        strangers = _names_in(clause) - known
        has_rival = not is_whole and self._has_rival(clause, strangers)
        is_brief = len(clause.terms) <= 3  # "she quit", but not "she dropped a hint about lunch"
        points_back = clause.shows(_IT) or (is_brief and clause.shows(_PRONOUN))
        is_it = topic in ("fact", "value") and points_back and not strangers
        is_others = clause.shows(_SOMEONE_ELSE) and not has_subject
        is_dated = bool(passage.dates) and clause.shows(_DATED)
        links = {
            "slot": has_slot,
            "subject": has_subject,
            "about": is_about,
            "context": not (self.context - subject).isdisjoint(clause.terms),
            "about_slot": has_slot and (is_about or has_subject),
            "value_nearby": not has_value and not value_words.isdisjoint(passage.terms),
            "likeness": 3 * max(self._likeness.get(passage.id, 0) - 0.2, 0),
            "it": is_it,
        }
        news = {"": 1, "_changes": clause.changes, "_ends": clause.ends, "_rival": has_rival}
        news["_dated"] = is_dated
        is_number = has_rival and _NUMBER.match(self.fact.object) is not None
        return {
            "bias": 1,
            **{link + sort: a * b for link, a in links.items() for sort, b in news.items()},
            "rival_number": is_number and any(links.values()),
            "same_unit": is_number and not self.value.isdisjoint(clause.terms),
            "value": has_value,
            "value_whole": is_whole,
            "value_changes": has_value and clause.changes,
            "value_ends": has_value and clause.ends,
            "value_dated": has_value and is_dated,
            "value_left_behind": has_value and self._is_left_behind(clause),
            "value_opens": has_value and _opens_with(clause, [self.value]),
            "only_subject_ends": clause.ends and has_subject and len(clause.terms - subject) == 1,
            "anothers": is_others and not is_about,
            "many_valued": not self.is_single and not has_value,
        }

    def _has_rival(self, clause: Clause, strangers: set[str]) -> bool:
        """Whether it holds another value of the same sort: a date, a number or a name."""
        value, text = self.fact.object, clause.text
        times = find_times(text, self.told.said_at) if any(map(str.isdigit, value)) else []
        if times and any(time.text == value for time in find_times(value, self.told.said_at)):
            return any(not time.relative or time.text[0].isdigit() for time in times)
        if _NUMBER.match(value):
            numbers = (match.start() for match in _NUMBER.finditer(text))
            return any(all(not t.start <= at < t.end for t in times) for at in numbers)
        return bool(strangers)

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
        value = "|".join(map(re.escape, self.fact.object.lower().split()))
        lead = "from|instead of|off|out|replace[sd]|swapped|succeed(?:s|ed)"
        if clause.shows(re.compile(rf"\b(?:{lead}) (?:\w+ )?(?:{value})")):
            return True
        is_place = clause.shows(re.compile(rf"\b(?:to|for|at|in|on) (?:the )?(?:{value})"))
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
        if any(
            _was_read_as(each, clause) for each in history if each.subject_id != fact.subject_id
        ):
            return False  # it tells of someone else's
        history = [each for each in history if each.subject_id == fact.subject_id]
        if history and (self.is_single or not _holds(clause, [self.value])):
            return False
        is_typed = bool(drawn) and _is_typed(passage, self.scope)
        return not is_typed and all(each.id != fact.id for each in history)


def _was_read_as(fact: Fact, clause: Clause) -> bool:
    is_sure = fact.is_state and fact.confidence >= _SURELY_READ
    return is_sure and _holds(clause, [frozenset(terms(fact.object))])


def _holds(clause: Clause, names: Iterable[frozenset[str]]) -> bool:
    return any(name and name <= clause.terms for name in names)


def _opens_with(clause: Clause, names: Iterable[frozenset[str]]) -> bool:
    return any(name.intersection(clause.opening) for name in names)


def _is_typed(passage: Passage, scope: Scope) -> bool:
    return any(m.typed for m in scope.reader.get(Message, [passage.message_id]).values())


@lru_cache(maxsize=8192)
def _names_in(clause: Clause) -> set[str]:
    """Where capitals tell nothing, a name is a word that is in no dictionary."""
    unmarked = re.findall(r"\b[a-z]{4,}\b", clause.text.lower())[
        : None if clause.text.islower() else 1
    ]
    return clause.names | set(terms(" ".join(word for word in unmarked if not lemmas(word))))


@lru_cache(maxsize=1)
def _plain_terms() -> frozenset[str]:
    """Words of time and change, which any two messages may share."""
    return frozenset(terms(" ".join(words("lexicon", "framing") | words("staleness", "plain"))))


@lru_cache(maxsize=1)
def _foreign_terms() -> frozenset[str]:
    return frozenset(terms(" ".join(words("staleness", "foreign")) + " 我 了"))
