"""Finding the sentences that speak of an entity, by any of its names or by a pronoun."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from graphmem.history.names import Names, heads
from graphmem.language.parser import parse
from graphmem.language.sentences import Span, sentence_spans
from graphmem.model.graph import OWNER_ID, Entity
from graphmem.resources import words
from graphmem.upkeep.spotting import (
    adjoining_names,
    is_ordinary,
    is_used_as_name,
    plain,
    whole_words,
)

_BEINGS = ("person", "animal")
_PRONOUN = re.compile(r"\b(?:he|him|his|himself|she|her|hers|herself)\b", re.IGNORECASE)
_OPENING_PRONOUN = re.compile(r"\W*(?:it|its|they|their)\b", re.IGNORECASE)
_PRONOUN_REACH = 2  # turns
_key = Names.plain_key


class Mentions:
    """How one entity is spoken of, among the others of its tenant."""

    def __init__(self, entity: Entity, everything: Iterable[Entity]) -> None:
        others = [each for each in everything if each.id != entity.id]
        self._entity, self._is_person = entity, _is_person(entity)
        people = [each for each in others if each.type == "person"]
        spellings = _unshared(entity, [each for each in others if each.type == entity.type])
        parts = _parts(entity) if self._is_person else set()
        spellings |= {part for part in parts if _key(part) not in _keys_of(people)}
        self.keys = set(map(_key, spellings))
        self._pattern = whole_words(spellings)
        own = {word for key in self.keys for word in key.split()}
        self._own_words = own | {*entity.nouns, *words("identity", "titles")}
        self._own_words |= {*heads("role_synonyms"), *heads("role_families")}
        self._longer = whole_words(
            name
            for each in others
            for name in (each.name, *each.aliases)
            if each.named and self._is_another_name(name)
        )
        self._is_being = self._is_person or entity.type in _BEINGS
        rivals = [e for e in others if e.type in _BEINGS and e.id != OWNER_ID]
        known_as = {word for e in rivals for word in (e.name, *e.aliases, *e.nouns)}
        self._rivals = whole_words(known_as - set(entity.nouns))
        self._is_named_in = lru_cache(maxsize=10_000)(self._judge)

    def in_text(self, text: str) -> list[Span]:
        """The sentences that name it."""
        if not self._pattern.search(plain(text)):
            return []
        spans = sentence_spans(text)
        sentences = [plain(text[slice(*span)]) for span in spans]
        found = {n for n, sentence in enumerate(sentences) if self._is_named_in(sentence)}
        for n in range(len(spans) - 1):  # a name that a line break or an initial runs through
            end, both = len(sentences[n]), f"{sentences[n]} {sentences[n + 1]}"
            if any(match.start() < end < match.end() for match in self._pattern.finditer(both)):
                found |= {n, n + 1}
        return [spans[n] for n in sorted(found)]

    def in_value(self, value: object) -> bool:
        """In any text within a JSON value. A label such as "will_birthday" has no grammar."""
        if isinstance(value, dict):
            return any(map(self.in_value, value.values()))
        if isinstance(value, list | tuple):
            return any(map(self.in_value, value))
        if not isinstance(value, str):
            return False
        return bool(self.in_text(value) if " " in value else self._pattern.search(plain(value)))

    def by_pronoun(
        self, turns: Sequence[tuple[str, str]], about: Collection[tuple[str, Span]]
    ) -> Iterator[tuple[str, Span]]:
        """The sentences whose pronoun goes back to one of those `about` it, by the turn's id."""
        reach = 0  # how many turns may still refer to it
        for turn_id, text in turns:
            for span in sentence_spans(text):
                sentence = plain(text[slice(*span)])
                if (turn_id, span) in about:
                    reach = 1 + _PRONOUN_REACH
                elif reach and self._refers_back(sentence):
                    reach = 1 + _PRONOUN_REACH
                    yield turn_id, span
                elif reach and (not self._is_being or self._rivals.search(sentence)):
                    reach = 0
            reach = max(reach - 1, 0)

    def _is_another_name(self, name: str) -> bool:
        """ "New York" is not York, but "Tom's flat" and "call Tom" speak of Tom."""
        match = self._pattern.search(plain(name))
        is_proper = " " in name and all(word[0].isupper() for word in name.split())
        is_longer = match and not set(_key(name).split()) <= self._own_words
        return bool(match and is_longer and is_proper and "'s" not in plain(name)) and (
            not self._is_person or " " not in (match[0] if match else "")
        )

    def _judge(self, sentence: str) -> bool:
        taken = [match.span() for match in self._longer.finditer(sentence)]
        return any(
            self._is_meant(sentence, match)
            for match in self._pattern.finditer(sentence)
            if not any(start <= match.start() and match.end() <= end for start, end in taken)
        )

    def _is_meant(self, sentence: str, match: re.Match[str]) -> bool:
        word = match[0]
        if not self._entity.named or len(word.split()) > 1:
            return True
        if is_ordinary(word):
            is_plural = _key(word) not in self.keys  # "the Bakers", but not "Has" or "bills"
            if is_plural and not (match.start() and word[0].isupper()):
                return False
            if not is_used_as_name(sentence, match.span()):
                return False
        return not (self._is_person and self._is_someone_else(sentence, match))

    def _is_someone_else(self, sentence: str, match: re.Match[str]) -> bool:
        """ "Tom Jones" and "Jane Baker" are not Tom Baker. One known only as Tom may be either."""
        name = _key(self._entity.name).split()
        place = {name[0]: 1, name[-1]: -1} if len(name) > 1 else {}
        return _key(match[0]) in place and any(
            side == place[_key(match[0])] and _key(other) not in self._own_words
            for side, other in adjoining_names(sentence, match.span())
        )

    def _refers_back(self, sentence: str) -> bool:
        if not self._is_being:
            return bool(_OPENING_PRONOUN.match(sentence))
        pronoun = _PRONOUN.search(sentence)
        return bool(pronoun and not self._rivals.search(sentence, 0, pronoun.start()))


def _is_person(entity: Entity) -> bool:
    """Where the graph does not know its type, the name itself must tell."""
    if entity.type != "thing" or not entity.named or any(map(str.isdigit, entity.name)):
        return entity.named and entity.type == "person"
    name = plain(entity.name.title() if entity.name.islower() else entity.name)
    labels = {each.label_ for each in parse(f"This is about {name}.").ents}
    pieces = name.lower().split()
    is_wordy = any(is_ordinary(w) or w in words("identity", "company_words") for w in pieces)
    # The tagger takes many an unfamiliar person for a firm.
    return "PERSON" in labels or (len(pieces) > 1 and not is_wordy and labels <= {"ORG"})


def _unshared(entity: Entity, others: list[Entity]) -> set[str]:
    """Its names, less those that another goes by: forgetting one Sam keeps the other."""
    shared = _keys_of(others)
    is_sole = all(other.name != entity.name for other in others)
    names = {name for name in (entity.name, *entity.aliases) if _key(name) not in shared}
    return names | ({entity.name} if is_sole else set())


def _parts(entity: Entity) -> set[str]:
    """A person's first name and surname, and the two together."""
    names = [pieces for name in (entity.name, *entity.aliases) if (pieces := _untitled(name))]
    ends = [(name[0], name[-1]) for name in names]
    both = {f"{first} {last}" for first, last in ends if first != last}
    return both | {part for pair in ends for part in pair}


def _untitled(name: str) -> list[str]:
    titles = words("identity", "titles")
    return [w for w in name.split() if len(w.strip(".")) > 1 and w.strip(".").lower() not in titles]


def _keys_of(entities: Iterable[Entity]) -> set[str]:
    return {
        _key(word) for e in entities if e.named for word in (e.name, *e.aliases, *e.name.split())
    }
