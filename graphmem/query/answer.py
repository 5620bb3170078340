"""Answering a question: by a graph plan where one binds, and otherwise from the passages."""

import re
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from graphmem.errors import GraphmemError, GraphmemWarning
from graphmem.model.graph import Entity, called
from graphmem.model.results import Answer, Plan
from graphmem.query.arithmetic import computed_answer
from graphmem.query.binding.occasions import UnboundError
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, later_word
from graphmem.query.question import read_question
from graphmem.query.reading import later_reading, read_answer
from graphmem.query.scope import Scope
from graphmem.query.withdrawal import unread_correction, was_corrected
from graphmem.resources import words

T = TypeVar("T")
SURE = 0.76  # the confidence from which a plan's answer stands without a second opinion
LOOSEST = 0.66  # under this, it is no answer at all
_UNKNOWN = "Nothing in memory answers that."


class _Attempt(NamedTuple):
    answer: Answer
    confidence: float = 0.0


def answer_question(question: str, scope: Scope) -> Answer:
    """A plan's answer where it is sure; else sums and dates, or a reading, from the passages."""
    attempt = _guarded(_best_attempt, question, scope) or _declined(_UNKNOWN, Plan())
    planned = attempt.answer
    # That the graph holds no earlier value does not mean that none was told.
    is_open = not planned.known and planned.plan.kind == "neighbour"
    is_sure = attempt.confidence >= SURE and not is_open
    computed = partial(computed_answer, planned=planned if is_sure else None)
    fallbacks: list[Callable[[str, Scope], Answer | None]] = [computed]
    if not is_sure:
        fallbacks.append(read_answer)
    elif Inquiry(scope).is_long:  # in a short history, a newer value would have been caught
        fallbacks.append(partial(later_reading, planned=planned))
    for fallback in fallbacks:
        answer = _guarded(fallback, question, scope)
        if answer is not None and not was_corrected(answer, scope):
            return answer
    return (
        planned if is_sure or not _is_guess(planned) else _declined(_UNKNOWN, planned.plan).answer
    )


def _is_guess(unsure: Answer) -> bool:
    """Whether an unsure answer is of a sort that is more often wrong than right."""
    kind = unsure.plan.kind
    return (kind == "between" and unsure.count == 0) or (kind == "count" and unsure.known)


def planned_answer(question: str, scope: Scope) -> Answer:
    """The answer of the graph plans alone."""
    return (_guarded(_best_attempt, question, scope) or _declined(_UNKNOWN, Plan())).answer


def run_plan(plan: BasePlan, scope: Scope) -> Answer:
    """Run one plan, such as a model has filled in. See `graphmem.query.plans.QuestionPlan`."""
    return _attempt(plan, Inquiry(scope)).answer


def _guarded(work: Callable[[str, Scope], T], question: str, scope: Scope) -> T | None:
    """A question that is misread must still get its context."""
    try:
        return work(question, scope)
    except GraphmemError:
        raise
    except Exception as error:
        text = f"a bug in graphmem ({type(error).__name__}) left a question unanswered"
        warnings.warn(text, GraphmemWarning, stacklevel=2)
        return None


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
    if answer.known and (said := unread_correction(answer, inquiry.scope)):
        text = f"What was said of that seems to have been corrected. {later_word(said)}"
        answer = Answer(known=False, text=text, evidence=[*answer.evidence, said])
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
