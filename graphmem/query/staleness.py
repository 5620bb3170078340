"""Whether a later message, which was not understood, may have outdated a fact."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from graphmem.dates import find_times
from graphmem.language.changes import Clause, clauses_of, slot_wording
from graphmem.language.inflection import lemmas
from graphmem.language.markers import is_bulk
from graphmem.language.terms import stem, terms
from graphmem.model.graph import OWNER_ID, Entity, Evidence, Fact, with_predicate
from graphmem.model.message import EVERY, Message, Passage, in_session, time_order
from graphmem.model.record import from_message
from graphmem.model.time import TICK
from graphmem.query.scope import Scope
from graphmem.resources import data, words

# Each read is bounded, so that the cost does not grow with the tenant.
LATEST = 40
MATCHED = 30
FOLLOWED = 3  # mentions whose next turns are read too
NEXT_PASSAGES = 6
LEAST_LOG_ODDS = -0.4  # a chance of 0.4, since a stale value costs more than a warning
SOON = timedelta(hours=1)

_FIRST_PERSON = re.compile(r"\b(?:i|we|me|us|im|ive)\b")
_POSSESSIVE = re.compile(r"\b(?:my|our) (\w+(?: \w+)?)")
_SOMEONE_ELSE = re.compile(r"^(?:my|our) |\b(?:he|she|his|her|their)\b")
_OPENS_WITH_PRONOUN = re.compile(r"^(?:\w+,? )?(?:they|he|she|it|their|his|her|its)\b")
_NO_SUBJECT = re.compile(r"^(?:just|finally|now|new|no|not|got|took|went|left|quit|\w{3,}ed)\b")
_NUMBER = re.compile(r"(?<![\w-])[$£€]?\d")
_IT = re.compile(r"\b(?:it|them)\b")
_PRONOUN = re.compile(r"\b(?:it|them|those|that(?= *$|'s| is| one)|they|he|she)\b")


def later_mention(fact: Fact, scope: Scope) -> Evidence | None:
    """The last message that seems to change or end a fact which is believed to hold now."""
    if not fact.evidence or not fact.holds_at(scope.now):
        return None
    slot = Slot(fact, scope)
    found = [each for run in slot.runs() for each in slot.doubts(run) if each.is_likely]
    for passage, clause, _ in sorted(found, key=lambda each: each.passage.order(), reverse=True):
        if slot.is_unread(passage, clause):
            return Evidence.of(passage, clause.sentence)
    return None


class Doubt(NamedTuple):
    """A later clause that may outdate a fact."""

    passage: Passage
    clause: Clause
    signals: dict[str, float] | None  # None where a rule decides: a correction, another language

    @property
    def log_odds(self) -> float:
        weights = data("staleness_weights")
        held = {"bias": 1.0, **(self.signals or {})}
        return float(sum(weights.get(name, 0) * value for name, value in held.items()))

    @property
    def is_likely(self) -> bool:
        return self.signals is None or self.log_odds >= LEAST_LOG_ODDS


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

    def doubts(self, run: Iterable[Passage]) -> Iterator[Doubt]:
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
                yield Doubt(passage, clause, self._signals(passage, clause, topic))
            elif self._is_told_abroad(passage, clause):
                yield Doubt(passage, clause, None)

    def _signals(self, passage: Passage, clause: Clause, topic: str) -> dict[str, float]:
        """Whether it speaks of the value, the subject and the slot, and tells of a change."""
        sentence, wording = set(terms(clause.sentence)), slot_wording(self.fact.predicate, foreign=False)
        subject = set().union(*self.names) - self.slot_terms
        is_about = self._is_about(passage, clause, topic)
        words_of_value = {term for term in self.value - self.slot_terms if not term[0].isdigit()}
        has_value = _holds(clause, [self.value])
        in_part = has_value or not words_of_value.isdisjoint(clause.terms)
        has_slot = not self.slot_terms.isdisjoint(clause.terms) or clause.shows(wording)
        has_subject = not subject.isdisjoint(sentence)
        has_context = not (self.context - subject).isdisjoint(clause.terms)
        has_rival = not has_value and self._has_rival(clause)
        is_number = _NUMBER.match(self.fact.object) is not None
        is_brief = len(clause.terms) <= 3  # "she quit", but not "she dropped a hint about lunch"
        points_back = clause.shows(_IT) or (is_brief and clause.shows(_PRONOUN))
        strangers = clause.names - self.context - subject - self.value - self.slot_terms
        is_others = clause.shows(_SOMEONE_ELSE) or _opens_with_stranger(clause, self.context | subject | self.value | self.slot_terms)
        links = {
            "slot": has_slot,
            "subject": has_subject,
            "about": is_about,
            "context": has_context,
            "about_slot": has_slot and (is_about or has_subject),
        }
        return {
            **links,
            **{f"{name}_changes": link and clause.changes for name, link in links.items()},
            **{f"{name}_rival": link and has_rival for name, link in links.items()},
            "about_slot_ends": links["about_slot"] and clause.ends,
            "rival_number": has_rival and is_number and any(links.values()),
            "same_unit": has_rival and is_number and not self.value.isdisjoint(clause.terms),
            "value": has_value,
            "value_in_part": in_part,
            "value_changes": in_part and clause.changes,
            "value_ends": in_part and clause.ends,
            "value_left_behind": in_part and self._is_left_behind(clause),
            "value_opens": in_part and _opens_with(clause, [self.value]),
            "value_of_another": in_part and not is_about and bool(is_others or strangers),
            "it_ends": clause.ends and topic in ("fact", "value") and points_back and not strangers,
            "subject_ends": clause.ends and has_subject and len(clause.terms - subject) == 1,
            "anothers": is_others and not has_subject and not in_part,
            "many_valued": not self.is_single and not in_part,
            "corrects": clause.corrects and any(links.values()),
        }

    def _has_rival(self, clause: Clause) -> bool:
        """Whether it holds another value of the same sort: a date, a number or a name."""
        value, text = self.fact.object, clause.text
        times = find_times(text, self.told.said_at) if any(map(str.isdigit, text + value)) else []
        if any(time.text == value for time in find_times(value, self.told.said_at)):
            return any(not time.relative or time.text[0].isdigit() for time in times)
        if _NUMBER.match(value):
            numbers = (match.start() for match in _NUMBER.finditer(text))
            return any(all(not t.start <= at < t.end for t in times) for at in numbers)
        if text.islower():
            return any(len(w) > 3 and not lemmas(w) and stem(w) not in self.context for w in re.findall("[a-z]+", text))
        return bool(clause.names - self.context - self.value.union(*self.names) - _plain_terms())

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
        history = [each for each in history if each.subject_id == fact.subject_id]
        if history and (self.is_single or not _holds(clause, [self.value])):
            return False
        is_typed = bool(drawn) and _is_typed(passage, self.scope)
        return not is_typed and all(each.id != fact.id for each in history)


def _holds(clause: Clause, names: Iterable[frozenset[str]]) -> bool:
    return any(name and name <= clause.terms for name in names)


def _opens_with(clause: Clause, names: Iterable[frozenset[str]]) -> bool:
    return any(name.intersection(terms(clause.text)[:1]) for name in names)


def _is_typed(passage: Passage, scope: Scope) -> bool:
    return any(m.typed for m in scope.reader.get(Message, [passage.message_id]).values())


def _opens_with_stranger(clause: Clause, known: set[str]) -> bool:
    """With a word that is in no dictionary, and so a name, and that the fact was not told with."""
    first = "".join(re.findall(r"^[a-z]{4,}", clause.text.lower()))
    return bool(terms(first)) and not lemmas(first) and stem(first) not in known


@lru_cache(maxsize=1)
def _plain_terms() -> frozenset[str]:
    """Words of time and change, which any two messages may share."""
    return frozenset(terms(" ".join(words("lexicon", "framing") | words("staleness", "plain"))))


@lru_cache(maxsize=1)
def _foreign_terms() -> frozenset[str]:
    return frozenset(terms(" ".join(words("staleness", "foreign")) + " 我 了"))
