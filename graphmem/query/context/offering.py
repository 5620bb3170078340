"""The order in which sentences are offered to the budget."""

from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np

from graphmem.language.traits import Trait
from graphmem.model.graph import Evidence, Fact
from graphmem.query.context.sentences import Sentence, sentences_of, worth
from graphmem.query.search.pool import Pool
from graphmem.query.search.query import vital_terms
from graphmem.query.search.ranking import Found

# The chance given to a sentence that an answer or a dispute rests on, where search gave it less.
EVIDENCE_WORTH = 0.1
CONSIDERED_PER_TOKEN = 10  # characters weighed for each token of the budget
LEAST_CONSIDERED = 6000
QUOTE_OVERHEAD = 15  # characters that a quote costs beyond its own

Doubts = Sequence[tuple[Fact, Evidence]]  # each with the message that may have outdated it


def offer(
    pool: Pool, found: Sequence[Found], evidence: Sequence[Evidence], doubts: Doubts, budget: int
) -> dict[Sentence, float]:
    """Sentences with their scores, in order of worth for their length."""
    cited = {each.message_id for each in (*evidence, *(later for _, later in doubts))}
    room = max(LEAST_CONSIDERED, budget * CONSIDERED_PER_TOKEN)
    sentences = sentences_of(_considered(found, room, cited))
    if not sentences:
        return {}
    scores = worth(sentences, pool)
    vital = vital_terms(pool.query)
    for i, sentence in enumerate(sentences):
        if sentence.traits & Trait.PREFERENCE.value and not vital.isdisjoint(sentence.terms):
            scores[i] = 1
        if sentence.passage.message_id in cited and any(map(sentence.is_in, evidence)):
            scores[i] = max(scores[i], EVIDENCE_WORTH)
    lengths = np.array([s.end - s.start + QUOTE_OVERHEAD for s in sentences])
    value = scores / lengths
    for fact, later in doubts:  # the later words go in before those that they may outdate
        told = [i for i, s in enumerate(sentences) if any(map(s.is_in, fact.evidence))]
        for i in (i for i, sentence in enumerate(sentences) if sentence.is_in(later)):
            scores[i], value[i] = scores[[i, *told]].max(), value[[i, *told]].max() * 1.01
    return {sentences[i]: float(scores[i]) for i in np.argsort(-value, kind="stable")}


def _considered(found: Iterable[Found], room: int, cited: Container[str]) -> Iterator[Found]:
    for each in found:
        if room > 0 or each.passage.message_id in cited:
            room -= len(each.passage.text)
            yield each
