"""Sums, differences and day counts over figures in the passages, where the graph lacks them."""

from graphmem.model.results import Answer
from graphmem.query.arithmetic.amounts import calculated_amount
from graphmem.query.arithmetic.calendar import calculated_time
from graphmem.query.question import read_question
from graphmem.query.scope import Scope

__all__ = ["computed_answer"]


def computed_answer(question: str, scope: Scope) -> Answer | None:
    if answer := calculated_amount(question, scope):
        return answer
    for plan in read_question(question, scope.now).plans:
        if answer := calculated_time(question, plan, scope):
            return answer
    return None
