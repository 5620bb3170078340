"""A context: what was computed, what changed, notes, and then the words behind them."""

from collections.abc import Iterator, Sequence

from graphmem.language.cues import shows
from graphmem.language.terms import terms
from graphmem.language.tokens import TokenCounter
from graphmem.model.graph import Event, Evidence, Fact
from graphmem.model.message import Passage
from graphmem.model.record import from_message
from graphmem.model.results import Answer, Context, ContextItem
from graphmem.query.context.corrections import mark_corrected
from graphmem.query.context.histories import MOST_VALUES, history_items
from graphmem.query.context.offering import Doubts, offer
from graphmem.query.context.packing import fitting, pack
from graphmem.query.scope import Scope
from graphmem.query.search.graph import Neighbourhood, neighbourhood
from graphmem.query.search.keyword import Keywords
from graphmem.query.search.query import read_query, vital_terms
from graphmem.query.search.ranking import Found, gather, rank
from graphmem.query.staleness import later_mention

MOST_EVIDENCE = 12
TOKENS_PER_PASSAGE = 33  # about what is quoted from each passage that is used
FEWEST_WANTED = 30  # a small budget too is better spent when there is a choice
SMALL_BUDGET = 120  # below this, computed lines may take all of it
PROBED = 12  # passages whose facts and events show whether a plan is worth making
LEAST_SHARED = 0.4  # of the question's words, by one of those
BEST_CHECKED = 3  # passages whose facts are checked for a later mention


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
    pool = gather(query, graph, scope, wanted=max(FEWEST_WANTED, budget // TOKENS_PER_PASSAGE))
    found = rank(pool)
    doubts = _doubts(graph, found, scope)
    found = _with_later_mentions(found, doubts, scope)
    offered = offer(pool, found, evidence, doubts, budget)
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
    """Whether a plan is worth running for a context. It costs several times what the rest does."""
    return shows("asks_to_compute", question.strip()) or shows("survey", question)


def may_compute(question: str, scope: Scope) -> bool:
    """The graph of a chat between people is thin, so it is first asked for the question's words."""
    query = read_query(question, scope)
    if not query.speakers - {"user"} or neighbourhood(query, scope).histories:
        return True
    hits = scope.reader.match([t for t, weight in query.terms.items() if weight == 1], PROBED)
    passages = scope.reader.get(Passage, [hit.passage_id for hit in hits]).values()
    tags = [from_message(passage.message_id) for passage in passages]
    texts = [f"{f.subject} {f.predicate} {f.object}" for f in scope.reader.find(Fact, tags)]
    texts += [f"{event.subject} {event.text}" for event in scope.reader.find(Event, tags)]
    keywords = Keywords(query.terms, scope.reader)
    return bool((keywords.coverage(keywords.counts([*map(terms, texts)])) > LEAST_SHARED).any())


def _computed(
    answer: Answer | None, graph: Neighbourhood, doubts: Doubts, scope: Scope
) -> Iterator[ContextItem]:
    if answer and answer.known:
        yield ContextItem(kind="computed", text=f"Computed: {answer.text}", score=1.0)
    later = {fact.id: mention for fact, mention in doubts}
    for history in graph.histories:
        yield from history_items(history, scope, later)


def _doubts(graph: Neighbourhood, found: Sequence[Found], scope: Scope) -> Doubts:
    """The later mentions of what may be given as current, in a line or in a leading quote."""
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
