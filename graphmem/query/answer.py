"""Choosing an answer: of the plans that a question may mean, and of what the passages say."""

import warnings

from graphmem.errors import GraphmemWarning, ModelError
from graphmem.model.message import Message
from graphmem.model.predicates import ONE_OBJECT
from graphmem.model.query import Query
from graphmem.model.results import Answer
from graphmem.query.algebra.running import run
from graphmem.query.choosing import Option, beside_reading, pooled
from graphmem.query.inquiry import Inquiry
from graphmem.query.passages import from_sentences
from graphmem.query.planning.planner import Planner
from graphmem.query.scope import Scope
from graphmem.query.staleness import later_mention
from graphmem.query.verifying import verified
from graphmem.query.wording import quoted

DEFAULT_FLOOR = 0.5
HEADING_FLOOR = 0.7  # for a line that heads a prompt, whose reader is not told its confidence
SURE = 0.9  # the chance of a plan beside which the passages are not worth reading
_LIKELY = 0.5
NEGLIGIBLE = 0.02  # the chance of a plan that is not worth running
_DOUBTED = 8  # facts of one answer for which a later word is looked for
_UNKNOWN = "Nothing in memory answers that."


def answer_question(
    question: str, scope: Scope, planner: Planner, floor: float, *, read: bool = True
) -> Answer:
    """The likeliest answer, if its chance reaches the floor. `read` lets the passages speak."""
    options = pooled(
        Option(run(query, Inquiry(scope)), chance, query)
        for query, chance in planner.plan(question, scope)
        if chance >= NEGLIGIBLE
    )
    if read and not (options and _is_settled(options[0], scope)):
        options = _with_reading(question, options, scope)
    if not options or options[0].chance < floor:
        return Answer(known=False, text=_UNKNOWN)
    best = options[0]
    answer = best.answer.model_copy(
        update={"confidence": min(1.0, best.chance) * best.answer.known}
    )
    if answer.plan.kind in ("value", "who") and question.lower().startswith("whose"):
        answer.plan.kind = "whose"
    return _qualified(answer, best.query, scope) if best.query and answer.known else answer


def _with_reading(question: str, options: list[Option], scope: Scope) -> list[Option]:
    try:
        checked, read = verified(question, options, scope), from_sentences(question, scope)
    except ModelError as error:
        warnings.warn(f"not answering from passages: {error}", GraphmemWarning, stacklevel=2)
        return options
    # The graph has all that a typed fact says, and under its exact names.
    return beside_reading(question, checked, None if read and is_typed(read, scope) else read)


def _is_settled(option: Option, scope: Scope) -> bool:
    """No reading of one passage overrules a dispute, or a likely answer from typed facts."""
    if any(fact.status == "disputed" for fact in option.answer.path):
        return True
    return option.chance >= SURE or (option.chance >= _LIKELY and is_typed(option.answer, scope))


def is_typed(answer: Answer, scope: Scope) -> bool:
    sources = scope.reader.get(Message, {said.message_id for said in answer.evidence})
    return all(message.typed for message in sources.values())


def _qualified(answer: Answer, query: Query, scope: Scope) -> Answer:
    """No value is given as current past a later word on it, and no list from chat as complete."""
    select = query.select[0]
    is_present = query.op in ("value", "check", "count", "sum") and select.time is None
    understood = {said.message_id for fact in answer.path for said in fact.evidence}
    for fact in answer.path[-_DOUBTED:] if is_present and select.path else ():
        later = later_mention(fact, scope)
        if later and (len(select.path) < 2 or later.message_id not in understood):
            text = f"That may have changed. {answer.text} Later, {quoted(later)}."
            evidence = [later, *answer.evidence]
            return Answer(known=False, text=text, evidence=evidence, plan=answer.plan)
    is_one = any(scope.cardinality(fact.predicate) in ONE_OBJECT for fact in answer.path[-1:])
    is_list = query.op == "count" or (query.op in ("value", "history") and len(answer.values) > 1)
    if is_list and not is_one and not is_typed(answer, scope):
        answer.text = f"{answer.text} There may be more that were told in other words."
    return answer
