"""What the reading model makes of the sentences that a plan's answer rests on.

It knows that a start of "letrozole" is no start of "radiotherapy", which matching words cannot.
"""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.language.comprehension import answer_spans
from graphmem.language.terms import terms
from graphmem.model.assertion import ASSISTANT
from graphmem.model.results import Answer
from graphmem.query.algebra.outcome import typed_field
from graphmem.query.choosing import Option
from graphmem.query.reading.narration import narrate, owners_name
from graphmem.query.scope import Scope
from graphmem.resources import Features

_MOST_ASKED, _WORTH_ASKING = 2, 0.1
_QUOTES = 3
_LONGEST_TEXT = 500  # characters
_SPANS = 12
_SLACK = 25  # characters by which a span may be longer than the values that it stands for
_LIMIT = 12.0  # of the model's log odds


def verified(question: str, options: Sequence[Option], scope: Scope) -> list[Option]:
    """The options, of which the likely ones have been put to the model."""
    owner = owners_name(question, scope)
    return [
        replace(option, verified=_verification(question, option.answer, owner))
        if option.answer.known and option.chance >= _WORTH_ASKING and rank < _MOST_ASKED
        else option
        for rank, option in enumerate(options)
    ]


def _verification(question: str, answer: Answer, owner: str) -> Features:
    """Whether the model finds an answer in them, and whether that is the plan's."""
    parties = {"user": (owner, None), ASSISTANT: (ASSISTANT, owner)}  # who speaks, and to whom
    told = (
        narrate(said.quote, *parties.get(said.speaker, (said.speaker, None)))
        for said in answer.evidence[:_QUOTES]
    )
    text = " ".join(dict.fromkeys(told))[:_LONGEST_TEXT]
    spans = answer_spans(narrate(question, owner, ASSISTANT), text)[:_SPANS] if text else []
    if not spans:
        return {}
    best, form = spans[0].margin, typed_field(answer) or "values"
    features = {"answered": _scaled(best), f"answered:{form}": _scaled(best)}
    if form in ("values", "count"):
        given = " ".join(answer.values)
        own = (
            span.margin
            for span in spans
            if span.end - span.start < len(given) + _SLACK
            if {*terms(given)} & {*terms(text[span.start : span.end])}
        )
        margin = max(own, default=spans[-1].margin - _LIMIT / 4)
        features[f"pointed at:{form}"] = _scaled(margin)
        features[f"passed over:{form}"] = _scaled(best - margin)
    return features


def _scaled(margin: float) -> float:
    return 2 * max(-1.0, min(margin / _LIMIT, 1.0))
