"""Answering questions, and gathering context for a prompt."""

import warnings
from copy import deepcopy

from graphmem import arguments
from graphmem.errors import GraphmemWarning
from graphmem.language import tokens
from graphmem.memory.core import DEFAULT_USER, Core
from graphmem.model.graph import Evidence
from graphmem.model.message import Message
from graphmem.model.results import Answer, Context
from graphmem.model.time import TimeLike
from graphmem.query.answer import DEFAULT_FLOOR, HEADING_FLOOR, answer_question
from graphmem.query.context import build_context, may_compute, needs_plan
from graphmem.query.filters import Filters
from graphmem.query.notes import relevant_notes
from graphmem.query.scope import Scope
from graphmem.store.interface import NoEngine

DEFAULT_BUDGET = 2000


class Asking(Core):
    def ask(
        self,
        question: str,
        *,
        user_id: str = DEFAULT_USER,
        now: TimeLike | None = None,
        budget: int = DEFAULT_BUDGET,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        min_confidence: float | None = None,
    ) -> Answer:
        """Compute an answer, or decline where its confidence is under `min_confidence`.

        `budget` bounds the context that comes with it.
        """
        question = arguments.question(question)
        floor = (
            DEFAULT_FLOOR
            if min_confidence is None
            else arguments.chance(min_confidence, "min_confidence")
        )
        scope = self._asked_of(user_id, now, known_at, filters)
        answer = answer_question(question, scope, self.planner, floor)
        if not answer.known and (advice := scope.profile.advice_on(question)):
            answer.text = f"{answer.text} {advice}"
        answer.context = _context(question, scope, answer, budget, tokens.count_tokens)
        if self.llm:
            from graphmem.llm.answering import improve  # the `openai` package is slow to import

            answer = improve(self.llm, question, scope, answer, floor)
        # Their metadata is the caller's to change, and the records behind them are cached.
        answer.evidence, answer.path = deepcopy((_with_labels(answer.evidence, scope), answer.path))
        return answer

    def recall(
        self,
        query: str,
        *,
        user_id: str = DEFAULT_USER,
        budget: int = DEFAULT_BUDGET,
        now: TimeLike | None = None,
        count_tokens: tokens.TokenCounter = tokens.count_tokens,
        known_at: TimeLike | None = None,
        filters: Filters | None = None,
        quotes_only: bool = False,
    ) -> Context:
        """What bears on a request, as text for a prompt of at most `budget` tokens.

        `quotes_only` leaves out all that was computed, and the notes.
        """
        query = arguments.question(query)
        scope = self._asked_of(user_id, now, known_at, filters)
        answer = None
        if needs_plan(query) and not quotes_only and may_compute(query, scope):
            try:
                answer = answer_question(query, scope, self.planner, HEADING_FLOOR, read=False)
            except NoEngine as error:
                warnings.warn(f"nothing was computed. {error}", GraphmemWarning, stacklevel=2)
        return _context(query, scope, answer, budget, count_tokens, quotes_only=quotes_only)

    def _asked_of(
        self, user_id: str, now: TimeLike | None, known_at: TimeLike | None, filters: Filters | None
    ) -> Scope:
        scope = self._reads.over(self._scope(user_id, now))
        return scope.as_known_at(known_at, is_now=now is None, filters=filters)


def _with_labels(evidence: list[Evidence], scope: Scope) -> list[Evidence]:
    """What was read from a passage lacks its message's agent and metadata."""
    messages = scope.reader.get(Message, [each.message_id for each in evidence])
    labels = {id_: {"agent_id": m.agent_id, "metadata": m.metadata} for id_, m in messages.items()}
    return [each.model_copy(update=labels.get(each.message_id)) for each in evidence]


def _context(
    query: str,
    scope: Scope,
    answer: Answer | None,
    budget: int,
    count_tokens: tokens.TokenCounter,
    *,
    quotes_only: bool = False,
) -> Context:
    budget, notes = arguments.budget(budget), [] if quotes_only else relevant_notes(query, scope)
    return build_context(
        query,
        scope,
        budget=budget,
        count_tokens=count_tokens,
        answer=answer,
        notes=notes,
        quotes_only=quotes_only,
    )
