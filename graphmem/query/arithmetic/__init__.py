"""Sums, differences and day counts over figures in the passages, where the graph lacks them."""

from graphmem.model.results import Answer
from graphmem.query.arithmetic.amounts import calculated_amount, stated_count
from graphmem.query.arithmetic.calendar import calculated_time
from graphmem.query.question import read_question
from graphmem.query.scope import Scope

__all__ = ["computed_answer"]


def computed_answer(question: str, scope: Scope, planned: Answer | None = None) -> Answer | None:
    """`planned` is an answer that the graph is sure of. Only a stated amount can overrule it."""
    if answer := calculated_amount(question, scope) or stated_count(question, scope, planned):
        return answer
    if planned:
        return None
    for plan in read_question(question, scope.now).plans:
        if answer := calculated_time(question, plan, scope):
            return answer
    return None
