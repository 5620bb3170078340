"""Retrieve, read, weigh, and answer only where the best candidate is likely to be right."""

import re
import warnings

from graphmem.dates import find_durations, find_times
from graphmem.dates.vocabulary import number
from graphmem.errors import GraphmemWarning, ModelError
from graphmem.model.results import Answer, Plan
from graphmem.model.time import Period, spell_day
from graphmem.query.reading.candidate import Candidate
from graphmem.query.reading.caution import could_answer, is_outdated, is_placed, is_sound
from graphmem.query.reading.excerpts import retrieve, rivals
from graphmem.query.reading.grounding import Grounding
from graphmem.query.reading.narration import rename
from graphmem.query.reading.polar import confirmed
from graphmem.query.reading.question import Question, read_question
from graphmem.query.reading.replies import recalled_reply
from graphmem.query.reading.times import time_candidates
from graphmem.query.reading.values import value_candidates
from graphmem.query.scope import Scope

CLOSE = 0.6  # a candidate with this share of the best one's chance is a statement of the same thing


def read_answer(question: str, scope: Scope) -> Answer | None:
    """The answer that one passage gives, or None."""
    read = read_question(question, scope)
    try:
        if answer := recalled_reply(question, scope) or confirmed(question, scope):
            return answer
        found = candidates(read, scope) if read else []
    except ModelError as error:
        warnings.warn(f"not answering from passages: {error}", GraphmemWarning, stacklevel=2)
        return None
    best = choose(found, read) if read else None
    return as_answer(best, read) if best and read else None


def candidates(question: Question, scope: Scope) -> list[Candidate]:
    if question.personal and question.kind == "count" and question.period is not None:
        return []  # a tally, which no one sentence holds
    grounding = Grounding(question, scope)
    retrieved = retrieve(question, scope)
    excerpts = [e for e in retrieved if could_answer(e, question, grounding)]
    if not excerpts:
        return []
    grounding.compare_with(rivals(question, scope, excerpts))
    source = time_candidates if question.kind == "when" else value_candidates
    found = source(question, excerpts, grounding)
    return [
        candidate
        for candidate in found
        if is_sound(candidate, question, scope)
        and is_placed(candidate, question)
        and not is_outdated(candidate, question, retrieved, scope)
    ]


def choose(found: list[Candidate], question: Question) -> Candidate | None:
    """The likeliest. Where the owner has said different things over time, the latest."""
    likely = [candidate for candidate in found if candidate.is_likely]
    best = max(likely, key=lambda candidate: candidate.chance, default=None)
    if best is None or not question.personal or question.kind == "when":
        return best
    close = [
        other
        for other in likely
        if other.chance >= CLOSE * best.chance
        and other.signals["coverage"] >= best.signals["coverage"]
    ]
    if question.kind != "count" and question.plural and len({other.value for other in close}) > 1:
        return None  # each gives a part of the list
    return max(close, key=lambda other: (other.line.passage.said_at.date(), other.chance))


def as_answer(best: Candidate, question: Question) -> Answer:
    value, passage = _to_owner(best.value, question), best.line.passage
    listed = question.personal and question.plural and best.items
    speaker = {"user": "The user", "assistant": "The assistant"}.get(
        passage.speaker, passage.speaker
    )
    said = spell_day(passage.said_at.date())
    lead = f"About {value}" if best.period and best.period.approximate else value
    durations = find_durations(value.removesuffix(" ago")) if question.kind == "duration" else []
    period = best.period or _date_in(best)
    return Answer(
        known=True,
        text=f'{lead[0].upper()}{lead[1:]}. {speaker} said on {said}: "{best.line.said}"',
        values=[_to_owner(item, question) for item in best.items] if listed else [value],
        count=_count(value) if question.kind == "count" else None,
        when=(period.first, period.last) if period else None,
        days=round(durations[0].days) if durations else None,
        confidence=best.confidence,
        evidence=[best.line.evidence()],
        plan=Plan(
            kind="reading",
            steps=[
                f"search the passages for: {question.asked.strip()}",
                f"read the best of them, and take {value!r} (confidence {best.confidence:.2f})",
            ],
        ),
    )


def _date_in(best: Candidate) -> Period | None:
    """The value as a date, where it is little else."""
    times = find_times(best.line.said, best.line.passage.said_at)
    return next(
        (
            t.whole
            for t in times
            if best.value.endswith(t.text) and 2 * len(t.text) > len(best.value)
        ),
        None,
    )


def _to_owner(value: str, question: Question) -> str:
    """The value with "you" for the name that the owner was retold under."""
    if not question.personal:
        return value
    return rename(value, [(f"{question.owner}'s", "your"), (question.owner, "you")])


def _count(value: str) -> int | None:
    numbers = [
        number(word)
        for word in re.findall(r"\d+(?:\.\d+)?[a-z]*|[a-z-]+", value.lower().replace(",", ""))
    ]
    stated = [found for found in numbers if found]
    return int(stated[0]) if len(stated) == 1 and stated[0] % 1 == 0 else None
