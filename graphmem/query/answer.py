"""Answering a question: by a graph plan where one binds, and otherwise from the passages."""

import re
from functools import partial
from typing import NamedTuple

from graphmem.model.graph import Entity, called
from graphmem.model.results import Answer, Plan
from graphmem.query.binding.occasions import UnboundError
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan
from graphmem.query.question import read_question
from graphmem.query.reading import read_answer
from graphmem.query.scope import Scope
from graphmem.resources import words

SURE = 0.76  # the confidence from which a plan's answer stands without a second opinion
LOOSEST = 0.66  # under this, it is no answer at all
_UNKNOWN = "Nothing in memory answers that."


class _Attempt(NamedTuple):
    answer: Answer
    confidence: float = 0.0


def answer_question(question: str, scope: Scope) -> Answer:
    attempt = _best_attempt(question, scope)
    if attempt.confidence >= SURE:
        return attempt.answer
    read = read_answer(question, scope)
    if read is not None and read.known:
        return read
    return attempt.answer


def planned_answer(question: str, scope: Scope) -> Answer:
    """The answer of the graph plans alone."""
    return _best_attempt(question, scope).answer


def run_plan(plan: BasePlan, scope: Scope) -> Answer:
    """Run one plan, such as a model has filled in. See `graphmem.query.plans.QuestionPlan`."""
    return _attempt(plan, Inquiry(scope)).answer


def _best_attempt(question: str, scope: Scope) -> _Attempt:
    reading = read_question(question, scope.now, recase=partial(_recase, scope))
    inquiry = Inquiry(scope)
    attempts = [_Attempt(Answer(known=False, text=_UNKNOWN), -1.0)]
    for plan in reading.plans:
        attempt = _attempt(plan, inquiry)
        if not reading.whole:
            attempt = attempt._replace(confidence=attempt.confidence * SURE * 0.99)
        if attempt.answer.known and attempt.confidence >= SURE:
            return attempt
        attempts.append(attempt)
    return max(attempts, key=lambda attempt: attempt.confidence)


def _attempt(plan: BasePlan, earlier: Inquiry) -> _Attempt:
    inquiry = earlier.afresh(plan.kind)
    inquiry.step(f"plan {plan.model_dump_json(exclude_defaults=True)}")
    try:
        answer = plan.run(inquiry)
    except UnboundError as error:
        return _declined(f'Nothing in memory dates "{error}".', inquiry.trace)
    if answer is None or inquiry.confidence < LOOSEST:
        return _declined(_UNKNOWN, inquiry.trace)
    return _Attempt(answer.model_copy(update={"plan": inquiry.trace}), inquiry.confidence)


def _declined(text: str, trace: Plan) -> _Attempt:
    return _Attempt(Answer(known=False, text=text, plan=trace))


def _recase(scope: Scope, text: str) -> str:
    """In a question typed in lower case, give capitals to the names that the memory knows."""
    if re.search(r"\s[A-Z]\w", text):
        return text
    typed = re.findall(r"[^\W\d_]+", text.lower())[1:]
    phrases = {" ".join(typed[i : i + size]) for size in (1, 2, 3) for i in range(len(typed))}
    phrases -= words("terms", "stop")
    for entity in scope.reader.find(Entity, sorted(map(called, phrases))):
        for name in (entity.name, *entity.aliases) if entity.named else ():
            if name.lower() in phrases and name.lower() not in entity.nouns:
                text = re.sub(rf"\b{re.escape(name)}\b", name.replace("\\", ""), text, flags=re.I)
    return text
