"""One question's candidates, best first."""

from typing import NamedTuple

import numpy as np

from graphmem.model.message import Passage
from graphmem.query.scope import Scope
from graphmem.query.search.graph import Neighbourhood, neighbourhood
from graphmem.query.search.keyword import Column, Keywords
from graphmem.query.search.pool import Pool
from graphmem.query.search.query import Query, read_query, with_related_words
from graphmem.query.search.signals import Signals, ahead_in_sitting, passage_signals
from graphmem.query.search.weights import chances, setting_of, weigh

NARROWEST = 60
WIDEST = 400
USUAL_TERMS = 36  # in a passage of a chat with an assistant
MOST_WIDENING = 4
BEST_OF_SITTING = 2.0
SAME_POINT = 0.85  # the cosine above which two passages repeat each other


class Found(NamedTuple):
    passage: Passage
    score: float  # its share, from 0 to 1, of the chance of holding what was asked for


def search(question: str, scope: Scope, *, limit: int) -> list[Found]:
    """The passages most likely to bear on a question, best first."""
    query = read_query(question, scope)
    return rank(gather(query, neighbourhood(query, scope), scope, wanted=limit))[:limit]


def gather(query: Query, graph: Neighbourhood, scope: Scope, *, wanted: int) -> Pool:
    keywords = Keywords(query.terms, scope.reader)
    # Short messages fill a budget slowly, so it takes more of them.
    shortness = min(MOST_WIDENING, max(1, USUAL_TERMS / keywords.mean_length))
    width = max(NARROWEST, int(wanted * shortness)) * (5 if "survey" in query.intents else 1)
    widened = with_related_words(query, graph.names, scope.ontology)
    return Pool(widened, keywords, scope.reader, width=min(width, WIDEST), cited=graph.cited)


def rank(pool: Pool, signals: Signals | None = None) -> list[Found]:
    if not pool.passages:
        return []
    scores = weigh("passage", signals or passage_signals(pool), setting_of(pool))
    if "survey" in pool.query.intents:
        scores += _spread(pool, scores)
    scores = chances(scores)
    return [Found(pool.passages[i], float(scores[i])) for i in np.argsort(-scores, kind="stable")]


def _spread(pool: Pool, scores: Column) -> Column:
    """However much was said on one day, the other days get their turn, and repeats give way."""
    ahead = ahead_in_sitting(pool, scores)
    vectors = pool.vectors(pool.passages)
    repeats = (ahead & (vectors @ vectors.T > SAME_POINT)).sum(axis=1)
    return np.asarray(BEST_OF_SITTING * ~ahead.any(axis=1) - np.log1p(repeats))
