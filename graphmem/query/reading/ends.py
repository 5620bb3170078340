"""The sentences that may date each end of a span, and which two of them belong together."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from graphmem.language.cues import shows
from graphmem.language.terms import terms
from graphmem.query.reading.candidates import Candidate
from graphmem.query.reading.cues import cue
from graphmem.query.reading.dates import dates
from graphmem.query.reading.excerpts import Excerpt, retrieve
from graphmem.query.reading.question import Question
from graphmem.query.reading.support import Support
from graphmem.query.scope import Scope

SHARED = 3  # passages that the whole question offers to each end
# In log odds, as a candidate's own score is.
TOLD_TOGETHER = 1.0
MONTHS_APART = -0.5  # times their logarithm


def dated_ends(
    spans: Sequence[tuple[int, int]], whole: Question, scope: Scope
) -> Iterator[tuple[Support, Iterator[Candidate]]]:
    """In "did I move the launch from A to B", both are of the launch."""
    doc, nouns = whole.parsed.doc, whole.terms_of("noun", "name") - {*terms(whole.unit)}
    shared = {t: i for t, i in whole.keywords.items() if t in nouns and doc[i].idx < spans[0][0]}
    for start, stop in spans:
        end = whole.about(start, stop, "when")
        remark = cue("remarking").search(end.asked)
        unsaid = terms(remark[0]) if remark else []  # a sentence does not say that it asks
        end = replace(
            end,
            asked=" ".join([*(doc[i].text for i in shared.values()), end.asked]),
            keywords={t: i for t, i in (end.keywords | shared).items() if t not in unsaid},
        )
        found = _excerpts(end, whole, scope)
        found = [each for each in found if shared.keys() & each.passage.terms] or found
        support = Support(end, scope, found)
        yield support, dates(support, of_telling=bool(remark))


def togetherness(ends: Sequence[Candidate]) -> float:
    """Things that are asked about together were mostly told together."""
    one, other = ends[0].answer.evidence[0], ends[-1].answer.evidence[0]
    months = abs(one.said_at - other.said_at).days / 30
    return TOLD_TOGETHER * (one.message_id == other.message_id) + MONTHS_APART * math.log1p(months)


def _excerpts(end: Question, whole: Question, scope: Scope) -> list[Excerpt]:
    """One end may mean little alone: "the original date", "its deadline"."""
    own = retrieve(end, scope)
    if shows("first_mention", end.asked) or shows("last_mention", end.asked):
        return own[:1]  # search puts that end of the topic's thread first
    held = {excerpt.passage.id for excerpt in own}
    return own + [each for each in retrieve(whole, scope, SHARED) if each.passage.id not in held]
