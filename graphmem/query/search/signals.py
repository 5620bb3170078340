"""The signals that rank passages. Each is a column with one value for each candidate."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, pairwise

import numpy as np

from graphmem.language import markers
from graphmem.language.traits import Trait
from graphmem.model.message import Passage
from graphmem.model.time import Period
from graphmem.query.search.keyword import Column
from graphmem.query.search.pool import TOLD_WITHIN, Groups, Pool
from graphmem.query.search.query import binding_terms
from graphmem.query.search.threads import thread_signals
from graphmem.query.search.traits import trait_signals
from graphmem.store.interface import Vector

Signals = dict[str, Column]
FEEDBACK_PASSAGES = 20
NEAREST = 10
TURNS_AROUND = 4


def passage_signals(pool: Pool) -> Signals:
    passages = pool.passages
    counts = pool.keywords.counts([passage.terms for passage in passages])
    vectors = pool.vectors(passages)
    lengths = [_word_count(passage) for passage in passages]
    own = _match(pool, counts, vectors, lengths)
    relevance = (own["keyword"] + own["similarity"]) / 2
    speakers = _speakers(pool)
    aside = speakers["other_speaker"] + speakers["long_reply"] + speakers["pasted"]
    wanted = relevance * 0.5**aside
    return {
        **own,
        **speakers,
        **_neighbours(pool, counts, relevance),
        **_sitting(pool, counts, wanted),
        **_feedback(vectors, wanted),
        **_substance(pool, lengths),
        "rank": np.log(_nearness_to_top(relevance + 1e-9)) / 2,
        **_time(pool),
        **thread_signals(pool),
        **_traits(pool, own["similarity"]),
        "cited": _column(passage.message_id in pool.cited for passage in passages),
    }


def _match(pool: Pool, counts: Column, vectors: Vector, lengths: list[int]) -> Signals:
    """The passage's own likeness to the question."""
    bm25 = pool.keywords.bm25(counts, _column(lengths))
    embedded = np.asarray(vectors.any(axis=1), dtype=np.float64)
    cosine = np.maximum(vectors @ pool.query.vector, 0).astype(np.float64)
    related = set(pool.query.related)
    pairs = set(pairwise(pool.query.terms))
    pairs |= set(pairwise(markers.in_bulk(pool.query.terms)))
    phrases = _column(
        len(pairs.intersection(pairwise(passage.terms))) if matched > 1 else 0
        for passage, matched in zip(pool.passages, (counts > 0).sum(axis=1), strict=True)
    )
    return {
        "keyword": _share_of_best(bm25),
        "coverage": pool.keywords.coverage(counts),
        "related_word": _column(not related.isdisjoint(p.terms) for p in pool.passages),
        "phrases": np.log1p(phrases),
        "similarity": _share_of_best(cosine),
        "keyword_alone": _share_of_best(bm25) * (1 - embedded),
    }


def _word_count(passage: Passage) -> int:
    """Its terms, without the markers that follow them."""
    return sum(sentence[2] for sentence in passage.sentences) or len(passage.terms)


def _speakers(pool: Pool) -> Signals:
    """A short reply ("I've booked your flight") counts as much as what a person said."""
    named = pool.query.speakers
    assistant = _column(passage.role == "assistant" for passage in pool.passages)
    unnamed = _column(bool(named) and passage.speaker not in named for passage in pool.passages)
    bulk = _column(map(markers.is_bulk, pool.passages))
    return {
        "other_speaker": unnamed * (1 - assistant),
        "assistant_wanted": assistant * ("about_assistant" in pool.query.intents),
        "long_reply": bulk * assistant,
        "pasted": bulk * (1 - assistant),
    }


def _neighbours(pool: Pool, counts: Column, relevance: Column) -> Signals:
    """How well the rest of the message and the turns around it match."""
    numbers = {m: i for i, m in enumerate(dict.fromkeys(p.message_id for p in pool.passages))}
    absent = len(numbers)  # the number of every message that is not among the candidates

    def step(links: Mapping[str, str]) -> Groups:
        return np.array([*(numbers.get(links.get(m, ""), absent) for m in numbers), absent])

    back, forward = step(pool.previous), step(pool.following)
    here = np.array([numbers[passage.message_id] for passage in pool.passages])
    best = _best_by(here, relevance, absent + 1)
    held = _best_by(here, counts, absent + 1)
    asks = _best_by(here, _column("?" in p.text for p in pool.passages), absent + 1)
    before, after = back[here], forward[here]
    around = held[here] + held[before] + held[after] + held[back[before]] + held[forward[after]]

    def along(links: Groups) -> Column:
        """People type one thought as several short turns, so a match reaches a few turns away."""
        total, reached = np.zeros(len(here)), here
        for distance in range(TURNS_AROUND):
            reached = links[reached]
            total += 0.4 * 0.6**distance * best[reached]
        return total

    return {
        "turns_before": along(back),
        "turns_after": along(forward),
        "later_in_message": _column(passage.start > 0 for passage in pool.passages),
        "question_before": best[before] * asks[before],
        "turn_after": best[after],
        "second_turn_before": best[back[before]],
        "second_turn_after": best[forward[after]],
        "exchange_coverage": pool.keywords.coverage(held[here] + held[before]),
        "nearby_coverage": pool.keywords.coverage(around),
    }


def _sitting(pool: Pool, counts: Column, relevance: Column) -> Signals:
    """How a passage stands within its sitting: one day of one session."""
    sittings = pool.sittings
    size = int(sittings.max()) + 1
    best = _best_by(sittings, relevance, size)[sittings]
    earlier = np.tril(pool.in_one_sitting, -1).sum(axis=1)
    return {
        "early_in_sitting": 1 / np.sqrt(1 + earlier),
        "sitting": _share_of_best(best),
        "sitting_coverage": pool.keywords.coverage(_best_by(sittings, counts, size))[sittings],
        "sitting_rank": 1 / (1 + pool.ahead_in_sitting(relevance).sum(axis=1)),
        "first_of_all": np.maximum(relevance - np.maximum.accumulate([0, *relevance[:-1]]), 0),
    }


def _feedback(vectors: Vector, relevance: Column) -> Signals:
    """Likeness to the best candidates, which name the topic in the conversation's own words."""
    best = np.argsort(-relevance, kind="stable")[:FEEDBACK_PASSAGES]
    likeness = vectors @ vectors.T
    np.fill_diagonal(likeness, 0)
    embedded = max(1, int(vectors.any(axis=1).sum()))
    return {
        "like_the_best": _share_of_best(np.maximum(likeness[:, best] * relevance[best], 0).max(1)),
        "like_everything": vectors @ vectors.sum(axis=0) / embedded,
        "often_said": np.sort(likeness, axis=1)[:, -NEAREST:].mean(axis=1),
        "like_the_last": np.append(0, likeness.diagonal(1)),
    }


def _substance(pool: Pool, lengths: list[int]) -> Signals:
    """Whether a passage brings something up, whatever the question is."""
    held = [set(p.terms[:length]) for p, length in zip(pool.passages, lengths, strict=True)]
    topical = {term for term, holders in Counter(chain(*held)).items() if 1 < holders <= 8}
    seen: set[str] = set()
    new = []
    for terms in held:
        new.append(len(terms - seen))
        seen |= terms
    return {
        "new_words": np.log1p(_column(new)),
        "topic_words": np.log1p(_column(len(terms & topical) for terms in held)),
    }


def _time(pool: Pool) -> Signals:
    said_in, told_after, speaks_of = np.zeros((3, len(pool.passages)))
    for period in pool.query.periods:
        first, last = period.first, period.last
        sharpness = 1.0 if period.days <= 62 else 0.4
        for i, passage in enumerate(pool.passages):
            day = passage.said_at.date()
            if first <= day <= last:
                said_in[i] = sharpness
            elif last < day <= last + TOLD_WITHIN:
                told_after[i] = sharpness
            if any(_is_about(told, period) for _, told in passage.dates):
                speaks_of[i] = sharpness
    return {"said_in_period": said_in, "said_after_period": told_after, "about_period": speaks_of}


def _is_about(told: Period, asked: Period) -> bool:
    return told.overlaps(asked) and told.days <= max(31, asked.days)


def _traits(pool: Pool, similarity: Column) -> Signals:
    bits = [_trait_bits(passage) for passage in pool.passages]
    signals = trait_signals(bits, [len(passage.text) for passage in pool.passages], pool.query)
    binding = set(markers.in_standing(binding_terms(pool.query)))
    signals["binds_request"] = _column(not binding.isdisjoint(p.terms) for p in pool.passages)
    # An instruction seldom resembles the question; what counts is being the nearest.
    signals["instruction_rank"] = _nearness_to_top(signals["instruction"] * (similarity + 0.01))
    return signals


def _trait_bits(passage: Passage) -> int:
    """Those of any sentence, but a passage follows up only by its first."""
    bits = passage.sentences[0][3] if passage.sentences else 0
    for sentence in passage.sentences[1:]:
        bits |= sentence[3] & ~Trait.FOLLOW_UP.value
    return bits


def _column(values: Iterable[float]) -> Column:
    return np.fromiter(values, dtype=np.float64)


def _best_by(groups: Groups, values: Column, size: int) -> Column:
    best = np.zeros((size, *values.shape[1:]))
    np.maximum.at(best, groups, values)
    return best


def _share_of_best(values: Column) -> Column:
    return values / (values.max() or 1.0)


def _nearness_to_top(values: Column) -> Column:
    """1 for the highest value, falling with rank; equal values rank alike, and zero gives 0."""
    ahead = np.searchsorted(np.sort(-values), -values)
    return np.asarray((values > 0) / np.sqrt(1 + ahead))
