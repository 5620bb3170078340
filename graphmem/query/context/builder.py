"""A context: what was computed, what changed, notes, and then the words behind them."""

from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np

from graphmem.language.cues import shows
from graphmem.language.tokens import TokenCounter
from graphmem.language.traits import Trait
from graphmem.model.graph import Evidence, Fact
from graphmem.model.message import Passage
from graphmem.model.record import from_message
from graphmem.model.results import Answer, Context, ContextItem
from graphmem.query.context.corrections import mark_corrected
from graphmem.query.context.histories import MOST_VALUES, history_items
from graphmem.query.context.packing import fitting, pack
from graphmem.query.context.sentences import Sentence, sentences_of, worth
from graphmem.query.scope import Scope
from graphmem.query.search.graph import Neighbourhood, neighbourhood
from graphmem.query.search.pool import Pool
from graphmem.query.search.query import read_query, vital_terms
from graphmem.query.search.ranking import Found, gather, rank
from graphmem.query.staleness import later_mention

MOST_EVIDENCE = 12
# The chance given to a sentence that an answer or a dispute rests on, where search gave it less.
EVIDENCE_WORTH = 0.1
TOKENS_PER_PASSAGE = 33  # about what is quoted from each passage that is used
CONSIDERED_PER_TOKEN = 10  # characters weighed for each token of the budget
LEAST_CONSIDERED = 6000
QUOTE_OVERHEAD = 15  # characters that a quote costs beyond its own
SMALL_BUDGET = 120  # below this, computed lines may take all of it
BEST_CHECKED = 3  # passages whose facts are checked for a later mention

Doubts = Sequence[tuple[Fact, Evidence]]  # each with the message that may have outdated it


def build_context(
    question: str,
    scope: Scope,
    *,
    budget: int,
    count_tokens: TokenCounter,
    answer: Answer | None,
    notes: Sequence[ContextItem] = (),
    quotes_only: bool = False,
) -> Context:
    """Text for a prompt that bears on the question and is never over `budget` tokens."""
    if budget <= 0:
        return Context()
    query = read_query(question, scope)
    graph = neighbourhood(query, scope)
    evidence = _evidence(answer, graph)
    graph.cited += [each.message_id for each in evidence]
    pool = gather(query, graph, scope, wanted=budget // TOKENS_PER_PASSAGE)
    found = rank(pool)
    doubts = _doubts(graph, found, scope)
    found = _with_later_mentions(found, doubts, scope)
    offered = _offered(pool, found, evidence, doubts, budget)
    mark_corrected(offered, scope.reader)
    if quotes_only:
        return pack([], offered, budget, count_tokens)

    share = min(budget, max(SMALL_BUDGET, budget // 4))
    if vital_terms(query):
        share = min(share, budget // 2)
    opening = fitting(_computed(answer, graph, doubts, scope), share, count_tokens)
    left = budget - sum(count_tokens(f"{item.text}\n") for item in opening)
    opening += fitting(notes, left // 2 if pool.passages else left, count_tokens)
    return pack(opening, offered, budget, count_tokens)


def needs_plan(question: str) -> bool:
    """Whether a plan is worth running for a context. It costs twice what all the rest does."""
    return shows("asks_to_compute", question.strip()) or shows("survey", question)


def _computed(
    answer: Answer | None, graph: Neighbourhood, doubts: Doubts, scope: Scope
) -> Iterator[ContextItem]:
    if answer and answer.known:
        yield ContextItem(kind="computed", text=f"Computed: {answer.text}", score=1.0)
    later = {fact.id: mention for fact, mention in doubts}
    for history in graph.histories:
        yield from history_items(history, scope, later)


def _doubts(graph: Neighbourhood, found: Sequence[Found], scope: Scope) -> Doubts:
    """The later mentions of what may be given as current, in a line or in one of the best quotes."""
    best = [from_message(each.passage.message_id) for each in found[:BEST_CHECKED]]
    facts: dict[str, Fact] = {}
    for history in (*graph.histories, scope.reader.find(Fact, best)):
        current = [fact for fact in history if fact.holds_at(scope.now)]
        facts |= {fact.id: fact for fact in current[-MOST_VALUES - 1 :]}
    return [(fact, later) for fact in facts.values() if (later := later_mention(fact, scope))]


def _with_later_mentions(found: list[Found], doubts: Doubts, scope: Scope) -> list[Found]:
    """Search may not have found them, since they need share no word with the request."""
    tags = [from_message(later.message_id) for _, later in doubts]
    held = {each.passage.id for each in found}
    passages = scope.reader.find(Passage, tags) if tags else []
    return found + [Found(passage, 0) for passage in passages if passage.id not in held]


def _evidence(answer: Answer | None, graph: Neighbourhood) -> list[Evidence]:
    """What the answer rests on, and both sides of each dispute."""
    disputed = [f for history in graph.histories for f in history if f.status == "disputed"]
    sides = [each for fact in disputed[-4:] for each in fact.evidence[-1:]]
    return [*(answer.evidence[:MOST_EVIDENCE] if answer else ()), *sides]


def _offered(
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
