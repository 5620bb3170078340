"""A topic's thread: where people raised it, sitting by sitting. It is drawn from the candidates."""

import numpy as np

from graphmem.language.markers import is_bulk
from graphmem.model.message import Passage
from graphmem.query.search.keyword import Column
from graphmem.query.search.pool import Pool

NEARLY_BEST = 0.8  # of the best passage's match, for another to be on the same topic
BEST_OF_SITTING = 1.0
SAME_POINT = 0.85  # the cosine above which two passages repeat each other
_ENDS = {"first_mention": 0, "last_mention": -1}


def thread_signals(pool: Pool) -> dict[str, Column]:
    """A side of a topic is brought up early in a sitting, and what follows only pursues it."""
    turns = np.array([_is_spoken(passage) and not passage.start for passage in pool.passages])
    earlier = (np.tril(pool.in_one_sitting, -1) & turns).sum(axis=1)
    is_survey = "survey" in pool.query.intents
    return {
        "late_in_sitting": is_survey * np.log(3.0 + earlier),
        "late_in_thread": is_survey * pool.sittings / max(1, pool.sittings.max()),
    }


def spread(pool: Pool, scores: Column) -> Column:
    """However much was said on one day, the other days get their turn, and repeats give way."""
    ahead = pool.ahead_in_sitting(scores)
    vectors = pool.vectors(pool.passages)
    repeats = (ahead & (vectors @ vectors.T > SAME_POINT)).sum(axis=1)
    return np.asarray(BEST_OF_SITTING * ~ahead.any(axis=1) - np.log1p(repeats))


def ends_asked_for(pool: Pool) -> list[int]:
    """The places in the pool of the topic's first or last mention, if the question wants one."""
    ends = [end for name, end in _ENDS.items() if name in pool.query.intents]
    mentions = _mentions(pool) if ends else []
    return [mentions[end] for end in ends if mentions]


def _mentions(pool: Pool) -> list[int]:
    """The best match of each sitting in which a person raised the topic, in time order."""
    counts = pool.keywords.counts([passage.terms for passage in pool.passages])
    match = pool.keywords.coverage(counts) + pool.vectors(pool.passages) @ pool.query.vector / 2
    named = pool.query.speakers
    match *= [_is_spoken(p) and (not named or p.speaker in named) for p in pool.passages]
    is_best = ~pool.ahead_in_sitting(match).any(axis=1)
    return list(np.flatnonzero(is_best & (match > NEARLY_BEST * match.max(initial=0))))


def _is_spoken(passage: Passage) -> bool:
    return passage.role == "user" and not is_bulk(passage)
