"""An answer from the passages alone, by arithmetic or by reading, with its chance."""

from collections.abc import Callable

from graphmem.model.results import Answer
from graphmem.query.arithmetic import combined_answer, stated_answer
from graphmem.query.reading import read_answer
from graphmem.query.scope import Scope
from graphmem.query.withdrawal import was_corrected

BY_RULE = 0.75  # the chance given to an answer that was not rated; it is set, and not fitted


def from_amounts(question: str, scope: Scope) -> Answer | None:
    """Amounts are mostly told in passing, so the passages hold more of them than the graph."""
    return _checked(combined_answer, question, scope)


def from_sentences(question: str, scope: Scope) -> Answer | None:
    return _checked(stated_answer, question, scope) or _checked(read_answer, question, scope)


def _checked(
    source: Callable[[str, Scope], Answer | None], question: str, scope: Scope
) -> Answer | None:
    answer = source(question, scope)
    if answer is None or not answer.known or was_corrected(answer, scope):
        return None
    return answer.model_copy(update={"confidence": answer.confidence or BY_RULE})
