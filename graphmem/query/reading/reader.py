"""From a question to its candidates, each from the source that its kind calls for."""

from collections.abc import Iterator
from dataclasses import replace

from graphmem.query.reading import operations
from graphmem.query.reading.amounts import amounts
from graphmem.query.reading.candidates import Candidate
from graphmem.query.reading.checks import checks
from graphmem.query.reading.dates import dates
from graphmem.query.reading.excerpts import CANDIDATES, retrieve
from graphmem.query.reading.phrases import MARGIN_LIMIT, certainty, phrases, read
from graphmem.query.reading.question import ASSISTANT, Question
from graphmem.query.reading.replies import items
from graphmem.query.reading.support import Support
from graphmem.query.scope import Scope
from graphmem.query.withdrawal import was_withdrawn

MOST_PASSAGES = 30  # for a tally, or a sum of all that there is
# Nearly any sentence has a place or a date to offer, so these must be of the very thing asked.
_MISMATCHES = {"place": "of_another_verb", "when": "other_kind"}


def candidates(question: Question, scope: Scope) -> list[Candidate]:
    if question.subject == ASSISTANT:
        support = Support(question, scope, retrieve(question, scope))
        told = [replace(each, table="reply") for each in _told_outright(support)]
        return [*items(support), *told] if question.kind != "whether" else []
    is_numeric = question.kind in ("count", "amount", "duration")
    excerpts = retrieve(question, scope, MOST_PASSAGES if is_numeric else CANDIDATES)
    computed = list(operations.on_dates(question, scope))
    if is_numeric:
        everything = Support(question, scope, excerpts)
        computed += operations.on_amounts(everything)
        computed += operations.tally(everything)
    support = Support(question, scope, excerpts[:CANDIDATES])
    return computed + [
        each
        for each in _told_outright(support)
        if not _is_ruled_out(each, question)
        if not was_withdrawn(each.answer.evidence[0], " ".join(each.answer.values), scope)
    ]


def _is_ruled_out(found: Candidate, question: Question) -> bool:
    """A wish, a question or another's affair is never given as one's own."""
    reasons = ["unreal", "only_asked"] if question.subject in (None, question.owner) else []
    if question.subject == question.owner:
        reasons += ["anothers", _MISMATCHES.get(question.kind, "")]
    return question.personal and any(found.signals.get(name) for name in reasons)


def _told_outright(support: Support) -> Iterator[Candidate]:
    match support.question.kind:
        case "when":
            return dates(support)
        case "whether":
            return checks(support)
        case "count" | "amount" | "duration":
            return _with_the_models_word(list(amounts(support)), support)
        case _:
            return phrases(support)


def _with_the_models_word(found: list[Candidate], support: Support) -> Iterator[Candidate]:
    """Of several numbers in a sentence, the model knows best which one is asked for."""
    picks = list(read(support)) if found else []
    for each in found:
        near = (p for p in picks if p.line == each.line and p.start - 6 <= each.start < p.end)
        each.signals |= certainty(max((pick.margin for pick in near), default=-MARGIN_LIMIT))
        each.signals["combines"] = support.question.chance_of("sum", "difference", "between", "ago")
        yield each
