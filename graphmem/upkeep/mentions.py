"""Finding the sentences that speak of an entity, by any of its names or by a pronoun."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from graphmem.language.sentences import Span, sentence_spans
from graphmem.language.tokens import count_tokens
from graphmem.model.graph import OWNER_ID, Entity
from graphmem.model.message import Message
from graphmem.resources import words

_BEINGS = ("person", "animal")
_PRONOUN = re.compile(r"\b(?:he|him|his|himself|she|her|hers|herself)\b", re.IGNORECASE)
_OPENING_PRONOUN = re.compile(r"\W*(?:it|its|they|their)\b", re.IGNORECASE)
_PRONOUN_REACH = 2  # turns


def whole_words(names: Iterable[str], *, as_spelt: Iterable[str] = ()) -> re.Pattern[str]:
    """Matches `names` in any letter case, and `as_spelt` in their own."""
    spelt = [r"\s+".join(map(re.escape, name.split())) for name in names if name.strip()]
    spelt += [f"(?-i:{re.escape(name)})" for name in as_spelt]
    # Scripts that put no space between words have no boundary to look for.
    letter = r"[0-9A-Za-zÀ-ɏͰ-ԯ]"
    return re.compile(f"(?<!{letter})(?:{'|'.join(spelt) or '(?!)'})s?(?!{letter})", re.IGNORECASE)


class Mentions:
    """How one entity is spoken of, among the others of its tenant."""

    def __init__(self, entity: Entity, everything: Iterable[Entity]) -> None:
        others = [each for each in everything if each.id != entity.id]
        self.spellings = _unshared(entity, [each for each in others if each.type == entity.type])
        parts = _parts(entity, others)
        # A word that is one token in small letters is also an ordinary one: "Will", "Park".
        ordinary = {part for part in parts if count_tokens(f" {part.lower()}") == 1}
        shouted = {part.upper() for part in ordinary}
        self.names = whole_words(self.spellings | (parts - ordinary), as_spelt=ordinary | shouted)
        self._is_being = entity.type in _BEINGS
        rivals = [e for e in others if e.type in _BEINGS and e.id != OWNER_ID]
        known_as = {word for e in rivals for word in (e.name, *e.aliases, *e.nouns)}
        self._rivals = whole_words(known_as - set(entity.nouns))

    def by_pronoun(
        self, session: Sequence[Message], about: Collection[tuple[str, Span]]
    ) -> Iterator[tuple[str, Span]]:
        """The sentences whose pronoun goes back to one of those `about` it, by message id."""
        reach = 0  # how many turns may still refer to it
        for message in session:
            for span in sentence_spans(message.content):
                sentence = message.content[slice(*span)]
                if (message.id, span) in about:
                    reach = 1 + _PRONOUN_REACH
                elif reach and self._refers_back(sentence):
                    reach = 1 + _PRONOUN_REACH
                    yield message.id, span
                elif reach and (not self._is_being or self._rivals.search(sentence)):
                    reach = 0
            reach = max(reach - 1, 0)

    def _refers_back(self, sentence: str) -> bool:
        if not self._is_being:
            return bool(_OPENING_PRONOUN.match(sentence))
        pronoun = _PRONOUN.search(sentence)
        return bool(pronoun and not self._rivals.search(sentence, 0, pronoun.start()))


def _unshared(entity: Entity, others: list[Entity]) -> set[str]:
    """Its names, less those that another goes by: forgetting one Sam keeps the other."""
    is_sole = all(other.name != entity.name for other in others)
    return {entity.name, *entity.aliases} - _words_of(others) | (
        {entity.name} if is_sole else set()
    )


def _parts(entity: Entity, others: list[Entity]) -> set[str]:
    """A person's first name and surname, where no other person has them."""
    if not entity.named or entity.type != "person":
        return set()
    names = [pieces for name in (entity.name, *entity.aliases) if (pieces := _untitled(name))]
    parts = {part for name in names for part in (name[0], name[-1]) if part[0].isupper()}
    return parts - _words_of(other for other in others if other.type == "person")


def _untitled(name: str) -> list[str]:
    titles = words("identity", "titles")
    return [w for w in name.split() if len(w.strip(".")) > 1 and w.strip(".").lower() not in titles]


def _words_of(entities: Iterable[Entity]) -> set[str]:
    return {word for e in entities if e.named for word in (e.name, *e.aliases, *e.name.split())}
