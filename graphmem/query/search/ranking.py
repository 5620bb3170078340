"""One question's candidates, best first."""

from typing import NamedTuple

import numpy as np

from graphmem.model.message import Passage
from graphmem.query.scope import Scope
from graphmem.query.search.graph import Neighbourhood, neighbourhood
from graphmem.query.search.keyword import Keywords
from graphmem.query.search.pool import Pool
from graphmem.query.search.query import Query, read_query, with_related_words
from graphmem.query.search.signals import Signals, passage_signals
from graphmem.query.search.threads import ends_asked_for, spread
from graphmem.query.search.weights import chances, setting_of, weigh

NARROWEST = 60
WIDEST = 400
USUAL_TERMS = 36  # in a passage of a chat with an assistant
MOST_WIDENING = 4
END_OF_THREAD = 2.0  # how far ahead of all others the mention that is asked for is put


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
    width = max(NARROWEST, int(wanted * shortness)) * (5 if query.follows_thread else 1)
    widened = with_related_words(query, graph.names, scope.ontology)
    return Pool(widened, keywords, scope.reader, width=min(width, WIDEST), cited=graph.cited)


def rank(pool: Pool, signals: Signals | None = None) -> list[Found]:
    if not pool.passages:
        return []
    scores = weigh("passage", signals or passage_signals(pool), setting_of(pool))
    if "survey" in pool.query.intents:
        scores += spread(pool, scores)
    scores[ends_asked_for(pool)] = scores.max() + END_OF_THREAD
    scores = chances(scores)
    return [Found(pool.passages[i], float(scores[i])) for i in np.argsort(-scores, kind="stable")]
