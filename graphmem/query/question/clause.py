"""A run of parsed words, from which cues are taken out one after another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from graphmem.resources import data, words

if TYPE_CHECKING:
    from spacy.tokens import Token


def listed(token: "Token", key: str) -> bool:
    return token.lower_ in words("questions", key)


def is_name(token: "Token") -> bool:
    """Capitals decide, since the tagger takes many a common noun in a question for a name."""
    if token.lower_ == "i" or token.is_punct:
        return False
    if token.i == 0:
        return token.pos_ == "PROPN"
    return token.text != token.lower_


def is_nominal(token: "Token") -> bool:
    """Whether it can be part of a noun phrase, after its determiner."""
    if token.dep_ in ("compound", "amod") or is_name(token):
        return not listed(token, "auxiliaries")
    if (
        token.i
        and token.nbor(-1).pos_ == "NOUN"
        and token.lower_ in words("extraction", "narrowed_roles")
    ):
        return True  # "business partner"
    if token.text == "-":
        return not token.whitespace_
    return token.pos_ in ("NOUN", "PROPN", "ADJ", "NUM")


@dataclass(frozen=True)
class Clause:
    tokens: tuple["Token", ...]

    def __iter__(self) -> Iterator["Token"]:
        return iter(self.tokens)

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, part: slice) -> "Clause":
        return Clause(self.tokens[part])

    def __add__(self, other: "Clause") -> "Clause":
        return Clause(self.tokens + other.tokens)

    @property
    def text(self) -> str:
        return "".join(token.text_with_ws for token in self.tokens).strip(" ,.?!:;")

    def word(self, index: int) -> str:
        """The word at a position in lower case, or nothing beyond either end."""
        return self.tokens[index].lower_ if 0 <= index < len(self.tokens) else ""

    def index(self, *wanted: str) -> int | None:
        return next((i for i, token in enumerate(self.tokens) if token.lower_ in wanted), None)

    def spans(self, phrases: Iterable[str]) -> Iterator[tuple[int, int]]:
        """Where the phrases stand, longest first at each place. Parts of a name never count."""
        lower = tuple("" if is_name(t) and t.i and not t.is_upper else t.lower_ for t in self)
        starts = _by_first_word(tuple(phrases))
        start = 0
        while start < len(lower):
            options = starts.get(lower[start], ())
            size = next((len(p) for p in options if lower[start : start + len(p)] == p), 0)
            if size and self._is_no_cue(start, size):
                size = 0
            if size:
                yield start, start + size
            start += size or 1

    def _is_no_cue(self, start: int, size: int) -> bool:
        """ "The raise" is no raising of a topic, and "going to Oslo" is no future tense."""
        if self.word(start) in ("raise", "mention"):
            return self.word(start - 1) in ("the", "a", "my", "pay")
        if self.word(start) == "older":
            return self.word(start - 1) in ("my", "our")
        if (self.word(start), size) != ("going", 2) or self.word(start + 1) != "to":
            return False
        following = self.tokens[start + 2 : start + 3]
        return not following or is_name(following[0]) or following[0].pos_ not in ("VERB", "AUX")

    def find(self, key: str) -> tuple[int, int] | None:
        return next(self.spans(data("questions")[key]), None)

    def has(self, *keys: str) -> bool:
        return any(self.find(key) for key in keys)

    def without(self, *keys: str) -> "Clause":
        """The clause with every phrase of the named word lists taken out."""
        phrases = [phrase for key in keys for phrase in data("questions")[key]]
        gone = {i for start, end in self.spans(phrases) for i in range(start, end)}
        return Clause(tuple(token for i, token in enumerate(self.tokens) if i not in gone))

    def cut(self, start: int, end: int) -> "Clause":
        return self[:start] + self[end:]

    def split(self, *separators: str) -> list["Clause"]:
        parts: list[list[Token]] = [[]]
        for token in self.tokens:
            if token.lower_ in separators:
                parts.append([])
            else:
                parts[-1].append(token)
        return [Clause(tuple(part)) for part in parts if any(not t.is_punct for t in part)]


@cache
def _by_first_word(phrases: tuple[str, ...]) -> dict[str, list[tuple[str, ...]]]:
    index: dict[str, list[tuple[str, ...]]] = {}
    for phrase in sorted((tuple(p.split()) for p in phrases), key=len, reverse=True):
        index.setdefault(phrase[0], []).append(phrase)
    return index
