"""Answers to "when": the date of the sentence that tells of the thing, or of one near it."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from graphmem.dates import find_times
from graphmem.model.time import Period
from graphmem.query.reading.candidate import Candidate, retrieval_signals
from graphmem.query.reading.excerpts import Excerpt, Line
from graphmem.query.reading.grounding import Grounding
from graphmem.query.reading.question import Question

NEWS_DAYS = 6  # how far back "I just ..." reaches
_NEWS = re.compile(r"\b(?:just|finally|recently|lately|now|new|guess what)\b", re.IGNORECASE)


def time_candidates(
    question: Question,
    excerpts: Sequence[Excerpt],
    grounding: Grounding,
    rival: tuple[str, Excerpt] | None,
) -> Iterator[Candidate]:
    best = max(excerpt.relevance for excerpt in excerpts)
    for excerpt in excerpts:
        coverage = [grounding.coverage([line]) - line.asks for line in excerpt.lines]
        telling = excerpt.lines[coverage.index(max(coverage))]
        shared = retrieval_signals(excerpt, best) | grounding.signals(excerpt, telling)
        if rival:
            shared["rival_relevance"] = max(rival[1].relevance - excerpt.relevance, -4)
        said = excerpt.passage.said_at.date()
        for line, period, signals in _dates(excerpt, telling):
            ahead = period.first > said if not question.future else period.last < said
            signals |= {
                "date_coverage": grounding.coverage([line]),
                "wrong_tense": ahead,
                "date_out_of_period": bool(
                    question.period and not question.period.overlaps(period)
                ),
            }
            yield Candidate(excerpt, line, str(period), shared | signals, period)


def _dates(excerpt: Excerpt, telling: Line) -> Iterator[tuple[Line, Period, dict[str, float]]]:
    """Each date that the speaker gave in or before the passage, and how it stands to the sentence."""
    own = [line for line in excerpt.before if line.passage.speaker == excerpt.passage.speaker]
    dated = False
    for line in (*own, *excerpt.lines):
        for time in find_times(line.said, line.passage.said_at):
            vague = time.text.lower() == "recently"
            dated |= line is telling
            signals: dict[str, float] = {
                "dated": not vague,
                "same_sentence": line is telling,
                "earlier_turn": line.passage is not excerpt.passage,
            }
            yield line, time.whole, signals
    if not dated:
        said = excerpt.passage.said_at
        first = said.date() - timedelta(days=NEWS_DAYS)
        period = Period.of_days(first, said.date(), said.tzinfo, "days", approximate=True)
        yield telling, period, {"dated": False, "news": bool(_NEWS.search(telling.said))}
