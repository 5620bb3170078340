"""A context: what was computed, what changed, notes, and then the words behind them."""

from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np

from graphmem.language.cues import shows
from graphmem.language.tokens import TokenCounter
from graphmem.language.traits import Trait
from graphmem.model.graph import Evidence
from graphmem.model.results import Answer, Context, ContextItem
from graphmem.query.context.corrections import mark_corrected
from graphmem.query.context.histories import history_items
from graphmem.query.context.packing import fitting, pack
from graphmem.query.context.sentences import Sentence, sentences_of, worth
from graphmem.query.scope import Scope
from graphmem.query.search.graph import Neighbourhood, neighbourhood
from graphmem.query.search.pool import Pool
from graphmem.query.search.query import read_query, vital_terms
from graphmem.query.search.ranking import Found, gather, rank

MOST_EVIDENCE = 12
# The chance given to a sentence that an answer or a dispute rests on, where search gave it less.
EVIDENCE_WORTH = 0.1
TOKENS_PER_PASSAGE = 33  # about what is quoted from each passage that is used
CONSIDERED_PER_TOKEN = 10  # characters weighed for each token of the budget
LEAST_CONSIDERED = 6000
QUOTE_OVERHEAD = 15  # characters that a quote costs beyond its own
SMALL_BUDGET = 120  # below this, computed lines may take all of it


def build_context(
    question: str,
    scope: Scope,
    *,
    budget: int,
    count_tokens: TokenCounter,
    answer: Answer | None,
    notes: Sequence[ContextItem] = (),
) -> Context:
    """Text for a prompt that bears on the question and is never over `budget` tokens."""
    if budget <= 0:
        return Context()
    query = read_query(question, scope)
    graph = neighbourhood(query, scope)
    evidence = _evidence(answer, graph)
    graph.cited += [each.message_id for each in evidence]
    pool = gather(query, graph, scope, wanted=budget // TOKENS_PER_PASSAGE)

    offered = _offered(pool, evidence, budget)
    share = min(budget, max(SMALL_BUDGET, budget // 4))
    if vital_terms(query):
        share = min(share, budget // 2)
    opening = fitting(_computed(answer, graph, scope), share, count_tokens)
    left = budget - sum(count_tokens(f"{item.text}\n") for item in opening)
    opening += fitting(notes, left // 2 if pool.passages else left, count_tokens)
    mark_corrected(offered, scope.reader)
    return pack(opening, offered, budget, count_tokens)


def needs_plan(question: str) -> bool:
    """Whether a plan is worth running for a context. It costs twice what all the rest does."""
    return shows("asks_to_compute", question.strip()) or shows("survey", question)


def _computed(answer: Answer | None, graph: Neighbourhood, scope: Scope) -> Iterator[ContextItem]:
    if answer and answer.known:
        yield ContextItem(kind="computed", text=f"Computed: {answer.text}", score=1.0)
    for history in graph.histories:
        yield from history_items(history, scope)


def _evidence(answer: Answer | None, graph: Neighbourhood) -> list[Evidence]:
    """What the answer rests on, and both sides of each dispute."""
    disputed = [f for history in graph.histories for f in history if f.status == "disputed"]
    sides = [each for fact in disputed[-4:] for each in fact.evidence[-1:]]
    return [*(answer.evidence[:MOST_EVIDENCE] if answer else ()), *sides]


def _offered(pool: Pool, evidence: Sequence[Evidence], budget: int) -> dict[Sentence, float]:
    """Sentences with their scores, in order of worth for their length."""
    cited = {each.message_id for each in evidence}
    room = max(LEAST_CONSIDERED, budget * CONSIDERED_PER_TOKEN)
    sentences = sentences_of(_considered(rank(pool), room, cited))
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
    return {sentences[i]: float(scores[i]) for i in np.argsort(-scores / lengths, kind="stable")}


def _considered(found: Iterable[Found], room: int, cited: Container[str]) -> Iterator[Found]:
    for each in found:
        if room > 0 or each.passage.message_id in cited:
            room -= len(each.passage.text)
            yield each
