"""How far an excerpt bears out the question's own words.

The reading models go by the shape of a sentence: asked for a favourite drink, they give the
favourite dessert. These checks are what notices.
"""

import math
from collections.abc import Iterable
from datetime import timedelta
from functools import cache

from graphmem.language import markers
from graphmem.language.terms import terms
from graphmem.query.reading.excerpts import Excerpt, Line
from graphmem.query.reading.question import Question
from graphmem.query.scope import Scope
from graphmem.resources import data

TOLD_WITHIN = timedelta(days=10)  # people tell of a thing in the days around it


class Grounding:
    def __init__(self, question: Question, scope: Scope) -> None:
        self._question = question
        self._ontology = scope.ontology
        keywords = list(question.keywords)
        statistics = scope.reader.term_statistics([*keywords, *markers.in_bulk(keywords)])
        counts = statistics.frequencies
        self._counts = {
            term: counts.get(term, 0) + counts.get(bulk, 0)
            for term, bulk in zip(keywords, markers.in_bulk(keywords), strict=True)
        }
        self._weights = {
            term: math.log(1 + (statistics.passages + 1) / (count + 1))
            for term, count in self._counts.items()
        }

    def missing(self, lines: Iterable[Line]) -> set[str]:
        """The question's keywords that the lines have neither as such nor in other words."""
        text = " ".join(line.told for line in lines)
        held = set(terms(text))
        for word in text.lower().split():
            word = word.strip(".,!?:;()\"'")
            for form in {word, word.removesuffix("s")}:
                held.update(terms(" ".join(self._ontology.kinds_of(form))))
        beginnings = {term[:5] for term in held}
        return {
            term
            for term in self._weights
            if term[:5] not in beginnings and held.isdisjoint(_synonyms().get(term, ()))
        }

    def coverage(self, lines: Iterable[Line]) -> float:
        """The share of the keywords that the lines hold, with rare ones counting most."""
        total = sum(self._weights.values())
        return 1 - sum(self._weights[term] for term in self.missing(lines)) / total if total else 1

    def signals(self, excerpt: Excerpt, line: Line) -> dict[str, float]:
        question = self._question
        nearby = [*excerpt.before, *excerpt.lines]
        absent = self.missing(nearby)
        parts = [question.keywords[term].pos_ for term in absent]
        return {
            "sentence_coverage": self.coverage([line]),
            "coverage": self.coverage([*excerpt.prompt, *excerpt.lines]),
            "nearby_coverage": self.coverage(nearby),
            "name_missing": "PROPN" in parts,
            "noun_missing": "NOUN" in parts,
            "never_said": any(not self._counts[term] for term in absent),
            "other_speaker": question.subject not in (None, excerpt.speaker),
            "subject_in_sentence": (question.subject or "") in line.told,
            "in_period": self.in_period(excerpt) is True,
            "out_of_period": self.in_period(excerpt) is False,
        }

    def in_period(self, excerpt: Excerpt) -> bool | None:
        """Whether it was said about the time that the question names, if it names one."""
        period, passage = self._question.period, excerpt.passage
        if period is None:
            return None
        said = passage.said_at.date()
        near = period.first - timedelta(days=1) <= said <= period.last + TOLD_WITHIN
        return near or any(told.overlaps(period) for _, told in passage.dates)


@cache
def _synonyms() -> dict[str, set[str]]:
    """Terms that can tell of the same happening. Phrasal verbs are left out, as too loose."""
    table: dict[str, set[str]] = {}
    for group in data("binding")["synonyms"]:
        stems = {term for word in group if " " not in word for term in terms(word)}
        for stem in stems:
            table.setdefault(stem, set()).update(stems)
    return table
