"""Answers to "when": the date of the sentence that tells of the thing, or of one near it."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from graphmem.dates import TimeExpression, find_times
from graphmem.model.time import Period
from graphmem.query.reading.candidate import Candidate
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.excerpts import Excerpt, Line
from graphmem.query.reading.grounding import Grounding
from graphmem.query.reading.question import Question

_CLAUSE_END = re.compile(r"[;:]|,? (?:and|but|then|so) | - ")


def time_candidates(
    question: Question, excerpts: Sequence[Excerpt], grounding: Grounding
) -> Iterator[Candidate]:
    for excerpt in excerpts:
        telling = max(excerpt.lines, key=lambda line: grounding.coverage([line]) - line.asks)
        shared = grounding.signals(excerpt, telling)
        said = excerpt.passage.said_at.date()
        for line, period, signals in _dates(excerpt, telling, question, grounding):
            asked = question.period
            signals |= {
                "date_coverage": grounding.coverage([line]),
                "wrong_tense": period.last < said if question.future else period.first > said,
                "date_out_of_period": asked is not None and not asked.overlaps(period),
            }
            yield Candidate(excerpt, line, str(period), shared | signals, period)


def _dates(
    excerpt: Excerpt, telling: Line, question: Question, grounding: Grounding
) -> Iterator[tuple[Line, Period, dict[str, float]]]:
    """Each date that the speaker gave in or before the passage, and how it stands to `telling`."""
    own = [line for line in excerpt.before if line.passage.speaker == excerpt.passage.speaker]
    dated, news = False, has_cue("news", telling.said)
    for line in (*own, *excerpt.lines):
        times = find_times(line.said, line.passage.said_at)
        if not times or (line.asks and not question.personal):
            continue
        time = max(times, key=lambda time: _clause_coverage(line, time, grounding))
        dated |= line is telling or (line.passage is excerpt.passage and not news)
        signals: dict[str, float] = {
            "dated": time.text.lower() != "recently",
            "same_sentence": line is telling,
        }
        yield line, _end_asked_for(time, question), signals
    if not dated:
        # What is told as news with no date happened about then.
        said = excerpt.passage.said_at
        yesterday = said.date() - timedelta(days=1)
        period = Period.of_days(yesterday, said.date(), said.tzinfo, "days", approximate=True)
        yield telling, period, {"undated": True, "news": news}


def _clause_coverage(line: Line, time: TimeExpression, grounding: Grounding) -> tuple[bool, float]:
    """How well the date's own clause fits: "I joined in 2017 and left in 2019" has two."""
    before = _CLAUSE_END.split(line.said[: time.start])[-1]
    clause = before + _CLAUSE_END.split(line.said[time.end :])[0]
    part = [Line(line.passage, clause, clause)]
    return grounding.has_verb(part), grounding.coverage(part)


def _end_asked_for(time: TimeExpression, question: Question) -> Period:
    verb = question.verb.lemma_.lower()
    if time.until and has_cue("ending", verb):
        return time.until
    return time.period if has_cue("beginning", verb) else time.whole
