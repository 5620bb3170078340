"""Sharing each passage's score among its sentences, since the budget is spent by the sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphmem.language.cues import shows
from graphmem.language.markers import INSTRUCTION, PREFERENCE
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.model.message import Passage
from graphmem.query.search.keyword import Column
from graphmem.query.search.pool import Pool
from graphmem.query.search.ranking import Found
from graphmem.query.search.traits import traits
from graphmem.query.search.weights import chances, setting_of, weigh


@dataclass(frozen=True, eq=False, slots=True)
class Sentence:
    passage: Passage
    start: int  # within the passage
    end: int
    text: str
    passage_score: float


def sentences_of(found: Sequence[Found]) -> list[Sentence]:
    return [
        Sentence(passage, start, end, passage.text[start:end], score)
        for passage, score in found
        for start, end in sentence_spans(passage.text)
    ]


def worth(sentences: Sequence[Sentence], pool: Pool) -> Column:
    """The chance that each sentence is the one wanted."""
    return chances(weigh("sentence", sentence_signals(sentences, pool), setting_of(pool)))


def sentence_signals(sentences: Sequence[Sentence], pool: Pool) -> dict[str, Column]:
    texts = [sentence.text for sentence in sentences]
    held = [terms(text) for text in texts]
    counts = pool.keywords.counts(held)
    coverage = pool.keywords.coverage(counts)
    matched = (counts > 0).sum(axis=1).astype(np.float64)
    substance = np.log1p([len(set(words)) for words in held])
    opens = np.array([sentence.start == 0 for sentence in sentences])
    starts, passage = np.flatnonzero(opens), np.cumsum(opens) - 1

    def behind_best(values: Column) -> Column:
        """How far each sentence falls short of the best one of its passage."""
        return np.asarray(np.maximum.reduceat(values, starts)[passage] - values)

    related = set(pool.query.related)
    dated = [any(s.start < end <= s.end for end, _ in s.passage.dates) for s in sentences]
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
        "standing": np.array([_is_standing(s) for s in sentences], dtype=np.float64),
        **traits(texts, dated, pool.query),
    }


def _is_standing(sentence: Sentence) -> bool:
    marks = sentence.passage.terms[-2:]
    return (INSTRUCTION in marks and shows("instruction", sentence.text)) or (
        PREFERENCE in marks and shows("preference", sentence.text)
    )
