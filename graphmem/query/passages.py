"""An answer from the passages alone, by arithmetic or by reading."""

from graphmem.model.results import Answer
from graphmem.query.arithmetic import computed_answer
from graphmem.query.reading import read_answer
from graphmem.query.scope import Scope
from graphmem.query.withdrawal import was_corrected


def answer_from_passages(question: str, scope: Scope) -> Answer | None:
    for source in computed_answer, read_answer:
        answer = source(question, scope)
        if answer is not None and answer.known and not was_corrected(answer, scope):
            return answer.model_copy(update={"confidence": answer.confidence or 0.75})
    return None
