"""Retrieve, read, weigh, and answer only where the best candidate is likely to be right."""

import re
import warnings

from graphmem.dates import find_durations
from graphmem.errors import GraphmemWarning, ModelError
from graphmem.model.results import Answer, Plan
from graphmem.model.time import spell_day
from graphmem.query.reading.candidate import Candidate
from graphmem.query.reading.caution import is_sound
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.excerpts import rank, retrieve, rival
from graphmem.query.reading.grounding import Grounding
from graphmem.query.reading.question import Question, read_question
from graphmem.query.reading.times import time_candidates
from graphmem.query.reading.values import value_candidates
from graphmem.query.scope import Scope


def read_answer(question: str, scope: Scope) -> Answer | None:
    """The answer that one passage gives, or None."""
    read = read_question(question, scope)
    if read is None:
        return None
    try:
        found = candidates(read, scope)
    except ModelError as error:
        warnings.warn(f"not answering from passages: {error}", GraphmemWarning, stacklevel=2)
        return None
    best = max(found, key=lambda candidate: candidate.chance, default=None)
    return _answer(best, read) if best and best.is_likely else None


def candidates(question: Question, scope: Scope) -> list[Candidate]:
    if question.personal and has_cue("ordering", question.text):
        return []
    excerpts = retrieve(question, scope)
    if not excerpts:
        return []
    grounding = Grounding(question, scope)
    rank(question.text, excerpts)
    source = time_candidates if question.kind == "when" else value_candidates
    found = source(question, excerpts, grounding, rival(question, scope, excerpts))
    return [candidate for candidate in found if is_sound(candidate, question, grounding)]


def _answer(best: Candidate, question: Question) -> Answer:
    value, passage = best.value, best.line.passage
    if question.personal:
        value = re.sub(
            rf"\b{re.escape(question.owner)}('s)?", lambda m: "your" if m[1] else "you", value
        )
    speaker = {"user": "You", "assistant": "The assistant"}.get(passage.speaker, passage.speaker)
    said = spell_day(passage.said_at.date())
    lead = f"About {value}" if best.period and best.period.approximate else value
    durations = find_durations(value.removesuffix(" ago")) if question.kind == "duration" else []
    return Answer(
        known=True,
        text=f'{lead[0].upper()}{lead[1:]}. {speaker} said on {said}: "{best.line.said}"',
        values=[value],
        when=(best.period.first, best.period.last) if best.period else None,
        days=round(durations[0].days) if durations else None,
        evidence=[best.line.evidence()],
        plan=Plan(
            kind="reading",
            steps=[
                f"search the passages for: {question.asked.strip()}",
                f"read the best of them, and take {value!r} (confidence {best.chance:.2f})",
            ],
        ),
    )
