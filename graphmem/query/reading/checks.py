"""Candidates for yes or no: the sentences that say what the question says."""

import re
from collections.abc import Iterator

from graphmem.language.changes import clauses_of
from graphmem.query.reading.candidates import Candidate, quoting
from graphmem.query.reading.factuality import doubts, is_quoted
from graphmem.query.reading.support import Support

LEAST_COVERAGE = 0.5


def checks(support: Support) -> Iterator[Candidate]:
    question = support.question
    if "or" in question.cues:
        return
    for excerpt in support.excerpts:
        for line in excerpt.lines:
            clauses = clauses_of(line.told)
            if support.coverage(line.told) < LEAST_COVERAGE or is_quoted(line, line.said[-20:-2]):
                continue
            clause = max(clauses, key=lambda each: support.coverage(each.text))
            asked = (w for w in re.finditer(r"\w+", clause.text) if support.coverage(w[0]))
            last = line.told.index(clause.text) + max((w.end() for w in asked), default=0)
            doubted = doubts(line, last, question, support.scope)
            is_over = clause.ends and "ends" not in question.cues and "past" not in question.cues
            yes = not (doubted.pop("negated") or is_over)
            all_words = all(support.held(line.told).values())
            signals = {
                **support.signals(excerpt, line, clause.text),
                **support.currency(line, last, clause.text),
                **doubted,
                "no": not yes,
                "own_life": question.subject == question.owner,
                "all_words": all_words * (1 + len(question.keywords) / 4),
            }
            answer = quoting("yes" if yes else "no", line, question, yes=yes, values=[])
            yield Candidate("check", signals, answer, line)
