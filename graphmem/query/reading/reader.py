"""From a question to its candidates, each from the source that its kind calls for."""

from collections.abc import Iterator

from graphmem.query.reading import operations
from graphmem.query.reading.amounts import amounts
from graphmem.query.reading.candidates import Candidate
from graphmem.query.reading.checks import checks
from graphmem.query.reading.dates import dates
from graphmem.query.reading.excerpts import retrieve, rivals
from graphmem.query.reading.phrases import MARGIN_LIMIT, certainty, phrases, read
from graphmem.query.reading.question import Question
from graphmem.query.reading.replies import asks_for_reply, replies
from graphmem.query.reading.support import Support
from graphmem.query.scope import Scope
from graphmem.query.withdrawal import was_withdrawn

# Nearly any sentence has a place or a date to offer, so these must be of the very thing asked.
_MISMATCHES = {"place": "of_another_verb", "when": "other_kind"}


def candidates(question: Question, scope: Scope) -> list[Candidate]:
    if asks_for_reply(question):
        return list(replies(question, scope))
    computed = [
        *operations.on_amounts(question, scope),
        *operations.on_dates(question, scope),
        *operations.tally(question, scope),
    ]
    excerpts = retrieve(question, scope)
    support = Support(question, scope, excerpts, rivals(question, scope, excerpts))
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
    margins = dict.fromkeys(found, -MARGIN_LIMIT)
    for excerpt, spans in read(support) if found else ():
        for span in spans:
            line, offset = excerpt.line_at(span.start) or (None, 0)
            for each in (each for each in found if each.line == line):
                if abs(span.start - offset - each.start) <= 6 and span.end - offset > each.start:
                    margins[each] = max(margins[each], span.margin)
    for each in found:
        each.signals |= certainty(margins[each])
        each.signals["combines"] = support.question.chance_of("sum", "difference", "between", "ago")
        yield each
