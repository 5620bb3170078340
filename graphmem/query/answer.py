"""Choosing an answer: of the plans that a question may mean, and of what the passages say."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from graphmem.language.terms import terms
from graphmem.model.message import Message
from graphmem.model.predicates import ONE_OBJECT
from graphmem.model.query import Query
from graphmem.model.results import Answer
from graphmem.query.algebra.running import run
from graphmem.query.inquiry import Inquiry
from graphmem.query.passages import from_amounts, from_sentences
from graphmem.query.planning.planner import Planner, ScoredPlan
from graphmem.query.scope import Scope
from graphmem.query.staleness import later_mention
from graphmem.query.wording import quoted

DEFAULT_FLOOR = 0.5
_SURE = 0.6  # the chance of a plan beside which no reading could reach the floor
_NEGLIGIBLE = 0.01  # the chance of a plan that is not worth running
_DOUBTED = 8  # facts of one answer for which a later word is looked for
_UNKNOWN = "Nothing in memory answers that."


@dataclass
class _Option:
    answer: Answer
    chance: float
    query: Query | None = None  # the likeliest of the plans that give it


def answer_question(
    question: str, scope: Scope, planner: Planner, floor: float, *, read: bool = True
) -> Answer:
    """The likeliest answer, if its chance reaches the floor. `read` lets the passages speak."""
    options = _pooled(planner.plan(question, scope), scope)
    if read:
        _consult_passages(options, question, scope)
    best = _best(options)
    if best is None or best.chance < floor:
        return Answer(known=False, text=_UNKNOWN)
    answer = best.answer.model_copy(
        update={"confidence": min(1.0, best.chance) * best.answer.known}
    )
    return _qualified(answer, best.query, scope) if best.query and answer.known else answer


def substance(answer: Answer) -> Hashable:
    """What it says, however it was reached."""
    if answer.yes is not None or answer.days is not None:
        return answer.yes, answer.days
    return answer.known, answer.when or tuple(value.casefold() for value in answer.values)


def _pooled(plans: Sequence[ScoredPlan], scope: Scope) -> dict[Hashable, _Option]:
    """Plans that give the same answer add their chances."""
    options: dict[Hashable, _Option] = {}
    for query, chance in sorted(plans, key=lambda plan: -plan.chance):
        if chance >= _NEGLIGIBLE:
            answer = run(query, Inquiry(scope))
            if answer.known or answer.evidence:  # else it shows no more than having no plan
                option = options.setdefault(substance(answer), _Option(answer, 0.0, query))
                option.chance += chance
                if option.query and _quotes(option.query) and not _quotes(query):
                    option.answer, option.query = answer, query  # the graph words it better
    return options


def _quotes(query: Query) -> bool:
    return any(select.said for select in query.select)


def _best(options: dict[Hashable, _Option]) -> _Option | None:
    return max(options.values(), key=lambda option: option.chance, default=None)


def _consult_passages(options: dict[Hashable, _Option], question: str, scope: Scope) -> None:
    """What the passages say takes its chance from the plans, and the less the surer one is."""
    best = _best(options)
    planned = best.chance if best else 0.0
    if best and planned >= DEFAULT_FLOOR and _is_typed(best.answer, scope):
        return
    answer, share = from_amounts(question, scope), 1.0
    if answer is None and planned < _SURE:
        answer, share = from_sentences(question, scope), 1 - planned**2
    if answer:
        taken = share * answer.confidence
        for option in options.values():
            option.chance *= 1 - taken if taken >= DEFAULT_FLOOR else 1
        borne_out = {key: o for key, o in options.items() if _bears_out(answer, o)}
        option = _best(borne_out) or options.setdefault(substance(answer), _Option(answer, 0.0))
        option.chance += taken


def _bears_out(read: Answer, option: _Option) -> bool:
    """Whether a passage gives the graph's values in looser words, or gives one of its list."""
    planned = option.answer
    if not (option.query and option.query.op == "value" and planned.path and planned.values):
        return False
    said = set(terms(" ".join(read.values)))
    given = [set(terms(value)) for value in planned.values]
    return bool(said) and read.count is None and (said in given or said == set().union(*given))


def _is_typed(answer: Answer, scope: Scope) -> bool:
    sources = scope.reader.get(Message, {said.message_id for said in answer.evidence})
    return all(message.typed for message in sources.values())


def _qualified(answer: Answer, query: Query, scope: Scope) -> Answer:
    """No value is given as current past a later word on it, and no list from chat as complete."""
    select = query.select[0]
    is_present = query.op in ("value", "check", "count", "sum") and select.time is None
    for fact in answer.path[-_DOUBTED:] if is_present else ():
        if later := later_mention(fact, scope):
            text = f"That may have changed. {answer.text} Later, {quoted(later)}."
            evidence = [later, *answer.evidence]
            return Answer(known=False, text=text, evidence=evidence, plan=answer.plan)
    is_one = any(scope.cardinality(fact.predicate) in ONE_OBJECT for fact in answer.path[-1:])
    is_list = query.op == "count" or (query.op in ("value", "history") and len(answer.values) > 1)
    if is_list and not is_one and not _is_typed(answer, scope):
        answer.text = f"{answer.text} There may be more that were told in other words."
    return answer
