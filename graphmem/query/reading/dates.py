"""Candidates for "when": the date of the sentence that tells of the thing, or of one near it."""

import math
from collections.abc import Iterator
from datetime import time as clock
from datetime import timedelta

from graphmem.dates import TimeExpression
from graphmem.model.time import Period
from graphmem.query.reading.candidates import Candidate, Signals, quoting
from graphmem.query.reading.excerpts import Excerpt, Line
from graphmem.query.reading.factuality import doubts, is_quoted
from graphmem.query.reading.question import Question
from graphmem.query.reading.support import Support

# "Today" may then be the day that is over by the clock. A bare date is stamped with midnight.
_SMALL_HOURS = clock(0, 1), clock(5)


def dates(support: Support, *, of_telling: bool = False) -> Iterator[Candidate]:
    """With `of_telling`, the day on which each sentence was said, whatever dates it holds."""
    question = support.question
    is_ahead = "past" not in question.cues and "perfect" not in question.cues
    for excerpt in support.excerpts:
        telling = max(excerpt.lines, key=lambda line: support.coverage(line.told) - line.asks / 4)
        if not support.coverage(*(line.told for line in (*excerpt.prompt, *excerpt.lines))):
            continue
        said = excerpt.passage.said_at.date()
        found = _told_on(telling) if of_telling else _dates(excerpt, telling, support)
        for line, start, part, period, signals in found:
            if is_quoted(line, line.said.strip('"“”')[-20:]):
                continue
            signals |= support.signals(excerpt, telling, part)
            signals |= doubts(line, start, question, support.scope)
            signals |= {
                "wrong_tense": period.last < said if is_ahead else period.first > said,
                "out_of_period": bool(question.period and not question.period.overlaps(period)),
                "vague" if line is telling else "vague_elsewhere": math.log(period.days) / 3,
            }
            value = f"about {period}" if period.approximate else str(period)
            answer = quoting(value, line, question, when=(period.first, period.last))
            answer.values = [str(period)]
            yield Candidate("date", signals, answer, line, start, period=period)


def _told_on(line: Line) -> Iterator[tuple[Line, int, str, Period, Signals]]:
    day = Period.day_of(line.passage.said_at)
    yield line, len(line.told) - 1, line.told, day, {"same_sentence": True, "same_passage": True}


def _dates(
    excerpt: Excerpt, telling: Line, support: Support
) -> Iterator[tuple[Line, int, str, Period, Signals]]:
    """Each date that the speaker gave in or before the passage, and then the day of telling."""
    earlier = [line for line in excerpt.before if line.passage.speaker == excerpt.passage.speaker]
    for line in (*earlier, *excerpt.lines):
        parts = line.parts([(time.start, time.end) for time in line.times])
        for time, part in zip(line.times, parts, strict=True):
            signals: Signals = {
                "same_sentence": line is telling,
                "same_passage": line.passage is excerpt.passage,
            }
            yield line, time.start, part, _meant(time, line, support.question), signals
    is_dated_nearby = any(line.times for line in excerpt.lines)
    if not (telling.times or (telling.asks and is_dated_nearby)):
        said = excerpt.passage.said_at
        yesterday = said.date() - timedelta(days=1)
        period = Period.of_days(yesterday, said.date(), said.tzinfo, "days", approximate=True)
        signals = {
            "undated": True,
            "dated_nearby": is_dated_nearby,
        }
        yield telling, len(telling.told) - 1, telling.told, period, signals


def _meant(time: TimeExpression, line: Line, question: Question) -> Period:
    """Of a range, the end that is asked for."""
    said, day = line.passage.said_at, time.whole.first
    if (
        time.text.lower() in ("today", "tonight", "tomorrow")
        and _SMALL_HOURS[0] < said.time() < _SMALL_HOURS[1]
    ):
        return Period.of_days(day - timedelta(days=1), day, said.tzinfo, "days", approximate=True)
    if time.until and "ends" in question.cues:
        return time.until
    return time.period if "begins" in question.cues else time.whole
