"""Sharing each passage's score among its sentences, since the budget is spent by the sentence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from graphmem.language.traits import outline
from graphmem.model.graph import Evidence
from graphmem.model.message import Passage
from graphmem.query.search.keyword import Column
from graphmem.query.search.pool import Pool
from graphmem.query.search.ranking import Found
from graphmem.query.search.traits import trait_signals
from graphmem.query.search.weights import chances, setting_of, weigh

_ERASED = "[forgotten]"  # what `forget` leaves of a sentence


@dataclass(eq=False, slots=True)
class Sentence:
    passage: Passage
    start: int  # within the passage
    end: int
    terms: Sequence[str]
    traits: int
    passage_score: float
    corrected: bool = False

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    def is_in(self, evidence: Evidence) -> bool:
        if evidence.message_id != self.passage.message_id:
            return False
        return evidence.quote in self.text or self.text in evidence.quote


def sentences_of(found: Iterable[Found]) -> list[Sentence]:
    sentences = []
    for passage, score in found:
        stored = passage.terms, passage.sentences
        terms, parts = stored if passage.sentences else outline(passage.text)
        first = 0
        for start, end, count, traits in parts:
            held = terms[first : first + count]
            if passage.text[start:end].replace(_ERASED, "").strip():
                sentences.append(Sentence(passage, start, end, held, traits, score))
            first += count
    return sentences


def worth(sentences: Sequence[Sentence], pool: Pool) -> Column:
    """The chance that each sentence is the one wanted."""
    return chances(weigh("sentence", sentence_signals(sentences, pool), setting_of(pool)))


def sentence_signals(sentences: Sequence[Sentence], pool: Pool) -> dict[str, Column]:
    held = [sentence.terms for sentence in sentences]
    counts = pool.keywords.counts(held)
    coverage = pool.keywords.coverage(counts)
    matched = (counts > 0).sum(axis=1).astype(np.float64)
    substance = np.log1p([len(words) for words in held])
    opens = np.array([True, *(a.passage is not b.passage for a, b in pairwise(sentences))])
    starts, passage = np.flatnonzero(opens), np.cumsum(opens) - 1

    def behind_best(values: Column) -> Column:
        """How far each sentence falls short of the best one of its passage."""
        return np.asarray(np.maximum.reduceat(values, starts)[passage] - values)

    related = set(pool.query.related)
    lengths = [sentence.end - sentence.start for sentence in sentences]
    return {
        "passage": np.log([sentence.passage_score + 1e-12 for sentence in sentences]),
        "siblings": np.log(np.bincount(passage))[passage],
        "opens": opens.astype(np.float64),
        "closes": np.roll(opens, -1).astype(np.float64),
        "coverage": coverage,
        "coverage_behind": behind_best(coverage),
        "matches_behind": np.log1p(behind_best(matched)),
        "related_word": np.array([not related.isdisjoint(h) for h in held], dtype=np.float64),
        "follows_match": np.roll(coverage, 1) * ~opens,
        "substance": substance,
        "substance_behind": behind_best(substance),
        **trait_signals([s.traits for s in sentences], lengths, pool.query),
    }
