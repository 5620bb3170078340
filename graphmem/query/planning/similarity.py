"""How well a stored word accounts for each word of a question."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from graphmem.language.embedder import MiniLM
from graphmem.language.lexicon import other_names, phase_of, same_family, senses
from graphmem.language.terms import stem
from graphmem.model.graph import Entity
from graphmem.model.ontology import Ontology
from graphmem.model.words import name_words
from graphmem.query.algebra.sources import kinds_of
from graphmem.query.planning.question import CONTENT, Cover, Mask, Question
from graphmem.resources import data, words
from graphmem.store.interface import Vector

SYNONYM = 0.9
KIND = 0.9
_POSSIBLE = 0.65  # an organisation may be a bank
_SHORTENED = 0.8  # the cover of a word by its initials or its beginning
_CLIPPED = 0.5  # the cosine from which a word may be the beginning of another
_LONGEST_NAME = 48  # characters; a longer text would spell any initials by chance
_UNRELATED, _ALIKE, _NEAREST = 0.3, 0.8, 0.85  # two cosines, and the cover that the higher gives


@lru_cache(maxsize=20_000)
def vector(text: str) -> Vector:
    """MiniLM's, whatever embeds the passages, since the planner was fitted to it."""
    found: Vector = MiniLM().embed([text])[0]
    return found


class Similarity:
    def __init__(self, question: Question, ontology: Ontology) -> None:
        self.question, self.ontology = question, ontology
        self._telling = [int(i) for i in np.flatnonzero(question.of(*CONTENT, "light", "framing"))]
        self._common = np.flatnonzero(question.of("noun", "verb", "other", "rare", "titled"))
        self._lemmas = [token.lemma_.lower() for token in question.doc]
        self._compounds = [
            index for index in np.flatnonzero(question.of("name")) if question.spellings[index][1:]
        ]
        self._acronyms = {
            token.i: token.lower_
            for token in question.doc
            if token.is_alpha and 1 < len(token) < 5 and not question.linked[token.i]
            if question.classes[token.i] == "rare" or token.is_upper
        }
        self._nothing = self.none()  # shared by most words, so that they are cheap to pass over
        self._by_word: dict[tuple[str, bool], Cover] = {}
        self._by_text: dict[tuple[str, bool], Cover] = {}
        self._by_entity: dict[str, Cover] = {}

    def none(self) -> Cover:
        return np.zeros(len(self.question))

    def of_text(self, text: str, *, by_meaning: bool = False) -> Cover:
        if (text, by_meaning) not in self._by_text:
            telling = set(name_words(text)) - words("terms", "stop")
            found = (self._of_word(word, by_meaning) for word in telling)
            bearing = (each for each in found if each is not self._nothing)
            cover = highest(bearing, self._by_initials(text))
            for index in self._compounds:  # "K-19" has a part of "K-91"
                cover[index] *= {*self.question.spellings[index]} <= {*name_words(text)}
            self._by_text[text, by_meaning] = cover
        return self._by_text[text, by_meaning]

    def _by_initials(self, text: str) -> Cover:
        """The "PI" is the principal investigator."""
        cover = self.none()
        for index, letters in self._acronyms.items() if len(text) <= _LONGEST_NAME else ():
            spelt = r"\w+ ".join(letters)
            cover[index] = _SHORTENED * bool(re.search(rf"(?i)\b{spelt}\w", text))
        return cover

    def of_kinds(self, entity: Entity) -> Cover:
        """The words that say what an entity is: "city", "dog", "sister"."""
        if entity.id not in self._by_entity:
            head = name_words(entity.name)[1:][-1:] * (entity.type != "person")  # "Kelby Yard"
            kinds = self._naming(kinds_of(entity, self.ontology))
            kinds |= self._naming(head) & self.question.of("noun", "rare")
            possible = self._naming(data("lexicon")["types"].get(entity.type, ()))
            self._by_entity[entity.id] = np.maximum(KIND * kinds, _POSSIBLE * possible)
        return self._by_entity[entity.id]

    def _naming(self, kinds: Iterable[str]) -> Mask:
        stems = {stem(word) for kind in kinds for word in kind.split()}
        is_kind = [bool(({each} | other_names(each)) & stems) for each in self.question.stems]
        naming: Mask = np.array(is_kind) & self.question.of(*CONTENT)
        return naming

    def _of_word(self, word: str, by_meaning: bool) -> Cover:
        if (word, by_meaning) not in self._by_word:
            cover = self._by_meaning(word) if by_meaning else self._by_form(word)
            self._by_word[word, by_meaning] = cover if any(cover.tolist()) else self._nothing
        return self._by_word[word, by_meaning]

    def _by_form(self, word: str) -> Cover:
        cover, own = self.none(), stem(word)
        for index in self._telling:
            asked = self.question.stems[index]
            if asked == own or word in self.question.spellings[index]:
                cover[index] = 1.0
            elif self.question.classes[index] != "name" and _are_synonyms(asked, own):
                cover[index] = SYNONYM
            elif not self.question.linked[index] and _is_clipped(self._lemmas[index], word):
                cover[index] = _SHORTENED
        return cover

    def _by_meaning(self, word: str) -> Cover:
        cover = self._of_word(word, False).copy()
        for index in self._common if word.isalpha() else ():
            asked = self._lemmas[index]
            if not cover[index] and not self._are_rivals(asked, word):
                nearness = (float(vector(asked) @ vector(word)) - _UNRELATED) / (
                    _ALIKE - _UNRELATED
                )
                cover[index] = _NEAREST * min(1.0, max(0.0, nearness))
        return cover

    def _are_rivals(self, one: str, other: str) -> bool:
        """Embeddings put "sell" near "buy", and "father" near "mother"."""
        if {phase_of(stem(one), ()), phase_of(stem(other), ())} == {"begins", "ends"}:
            return True
        above, beside = self.ontology.kinds_of(one), self.ontology.kinds_of(other)
        return bool(above & beside) and one not in beside and other not in above


@lru_cache(maxsize=100_000)
def _are_synonyms(one: str, other: str) -> bool:
    if other in other_names(one) or (one[:3] == other[:3] and same_family(one, other)):
        return True
    return bool(senses(one, ()) & senses(other, ()))


@lru_cache(maxsize=100_000)
def _is_clipped(one: str, other: str) -> bool:
    """As "admin" is of "administrator", but "car" is not of "carton"."""
    short, long = sorted((one, other), key=len)
    if len(short) < 2 or len(long) < len(short) + 3 or not long.startswith(short):
        return False
    return short.isalpha() and float(vector(short) @ vector(long)) > _CLIPPED


def highest(covers: Iterable[Cover], least: Cover) -> Cover:
    found: Cover = np.maximum.reduce([least, *covers])
    return found
