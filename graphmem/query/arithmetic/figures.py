"""Which date or number a phrase is about: the one that the phrase's words stand closest to."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from graphmem.language.markers import is_bulk
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import stem, terms
from graphmem.model.graph import Evidence
from graphmem.model.message import Passage
from graphmem.query.binding.lexicon import other_names, same_family, synonyms_of
from graphmem.query.scope import Scope
from graphmem.query.search import search
from graphmem.resources import words

V = TypeVar("V")
PASSAGES = 24
COMPARED_BY_MEANING = 10
# What a word of the phrase counts for, by where it is found.
BESIDE, IN_CLAUSE, IN_SENTENCE, IN_PASSAGE = 1.0, 0.75, 0.6, 0.45
REACH = 60  # characters on each side of a figure that count as beside it
DENIED = 0.3  # what a figure loses for standing in a denial
BY_SYNONYM = 0.8
MEANING = 0.3  # the weight of the cosine beside the share of words
_CLAUSE_BREAK = re.compile(r"[;,] (?:and|but|so|while)\b| (?:and|but|after|before|while|since) |, ")


class Stated(NamedTuple, Generic[V]):
    """A value, and where it stands in its sentence."""

    start: int
    end: int
    value: V


@dataclass
class Figure(Generic[V]):
    value: V
    passage: Passage
    sentence: str
    clause: str  # the part of the sentence that belongs to this figure and no other
    lead: str  # the words of the clause that come just before the figure
    coverage: float  # the share of the phrase's words, by rarity, that stand near it
    fit: float

    @property
    def evidence(self) -> Evidence:
        source = self.passage
        return Evidence(
            message_id=source.message_id,
            speaker=source.speaker,
            said_at=source.said_at,
            quote=self.sentence,
        )


Finder = Callable[[str, Passage], Sequence[Stated[V]]]


def figures(phrase: str, scope: Scope, find: Finder[V], *, about: str = "") -> list[Figure[V]]:
    """Best first. `about` gives the topic that a phrase such as "it arrived" leaves unsaid."""
    wanted = _weights(phrase, about, scope)
    if not wanted:
        return []
    found = [
        figure
        for passage, _ in search(f"{phrase} {about}".strip(), scope, limit=PASSAGES)
        if not is_bulk(passage) and _may_speak(passage, phrase, scope)
        for figure in _figures_in(passage, wanted, find, _names_in(phrase))
    ]
    found = sorted(found, key=lambda figure: -figure.fit)[:COMPARED_BY_MEANING]
    if found:
        asked, *clauses = scope.embedder.embed([phrase, *(figure.clause for figure in found)])
        for figure, clause in zip(found, clauses, strict=True):
            figure.fit += MEANING * float(asked @ clause)
    return sorted(found, key=lambda figure: -figure.fit)


def says(key: str, text: str) -> bool:
    """Whether the text holds a word or phrase of one of arithmetic.toml's lists."""
    return pattern(key).search(text) is not None


@cache
def pattern(key: str) -> re.Pattern[str]:
    options = sorted(words("arithmetic", key), key=lambda word: (-len(word), word))
    return re.compile(rf"\b(?:{'|'.join(options)})\b", re.IGNORECASE)


def uses(key: str, text: str) -> bool:
    """Like `says`, for single words in any of their forms."""
    return not _stems(key).isdisjoint(terms(text))


@cache
def _stems(key: str) -> frozenset[str]:
    return frozenset(map(stem, words("arithmetic", key)))


def _weights(phrase: str, about: str, scope: Scope) -> dict[str, float]:
    speakers = {term for name in scope.profile.speakers for term in terms(name)}
    own, topic = (set(terms(text)) - _stems("framing") - speakers for text in (phrase, about))
    statistics = scope.reader.term_statistics(own | topic)
    total = statistics.passages + 1
    return {
        term: math.log(1 + total / max(statistics.frequencies.get(term, 0), 1))
        * (1 if term in own else 0.4)
        for term in own | topic
    }


def _names_in(phrase: str) -> list[set[str]]:
    names = re.findall(r"(?:\b[A-Z][\w.&-]+ ?)+", phrase)
    return [found for name in names if (found := set(terms(name)))]


def _may_speak(passage: Passage, phrase: str, scope: Scope) -> bool:
    """Among several people, a question about one is answered from that one's own words."""
    speakers = scope.profile.speakers
    named = [name for name in speakers if re.search(rf"\b{re.escape(name)}\b", phrase)]
    return len(speakers) < 2 or passage.speaker in (named or speakers)


def _figures_in(
    passage: Passage, wanted: dict[str, float], find: Finder[V], names: list[set[str]]
) -> Iterator[Figure[V]]:
    around = {*terms(passage.text)}
    if any(name.isdisjoint(around | {*terms(passage.speaker)}) for name in names[:1]):
        named = 0.75  # a pronoun may stand for the name, but more often it is about another
    else:
        named = 1.0
    for start, end in sentence_spans(passage.text):
        sentence = passage.text[start:end]
        stated, own = find(sentence, passage), {*terms(sentence)}
        for each, (first, last) in zip(stated, _clauses(sentence, stated), strict=False):
            clause = sentence[first:last]
            close = sentence[max(first, each.start - REACH) : min(last, each.end + REACH)]
            places = [
                ({*terms(close)}, BESIDE),
                ({*terms(clause)}, IN_CLAUSE),
                (own, IN_SENTENCE),
                (around, IN_PASSAGE),
            ]
            near = sum(
                weight * max(worth * _presence(term, held) for held, worth in places)
                for term, weight in wanted.items()
            )
            coverage = named * near / sum(wanted.values())
            fit = coverage - DENIED * says("denials", clause)
            lead = sentence[max(first, each.start - REACH) : each.start]
            yield Figure(each.value, passage, sentence, clause, lead, coverage, fit)


def _presence(term: str, held: set[str]) -> float:
    if term in held:
        return 1.0
    alike = not _synonyms(term).isdisjoint(held) or any(same_family(term, word) for word in held)
    return BY_SYNONYM if alike else 0.0


@cache
def _synonyms(term: str) -> frozenset[str]:
    return other_names(term) | {stem(word) for word in synonyms_of(term) if " " not in word}


def _clauses(sentence: str, stated: Sequence[Stated[V]]) -> list[tuple[int, int]]:
    """The sentence cut between each two figures. Words belong to the figure after them."""
    cuts = [0]
    for first, second in pairwise(stated):
        found = _CLAUSE_BREAK.search(sentence, first.end, max(first.end, second.start))
        cuts.append(found.start() if found else first.end)
    return list(pairwise([*cuts, len(sentence)]))
