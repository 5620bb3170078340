"""How far an excerpt bears out the question's own words.

The reading model goes by the shape of a sentence: asked for a favourite drink, it gives the
favourite dessert. These checks are what notices.
"""

import math
import re
from collections.abc import Iterable
from datetime import timedelta
from functools import cache

from graphmem.language import markers
from graphmem.language.terms import terms
from graphmem.model.time import Period
from graphmem.query.reading.excerpts import Excerpt, Line
from graphmem.query.reading.question import Question
from graphmem.query.scope import Scope
from graphmem.resources import data, words

TOLD_WITHIN = timedelta(days=10)  # people tell of a thing in the days around it
FEW_DAYS = 8
NEAR = timedelta(days=2)


class Grounding:
    def __init__(self, question: Question, scope: Scope) -> None:
        self._question = question
        self._ontology = scope.ontology
        self._seen: dict[str, set[str]] = {}
        self._rival_coverage = 0.0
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
        held = self._terms(lines)
        beginnings = {_beginning(term) for term in held}
        return {
            term
            for term in self._weights
            if _beginning(term) not in beginnings and held.isdisjoint(_synonyms().get(term, ()))
        }

    def mentions(self, noun: str, lines: Iterable[Line]) -> bool:
        return not self._terms(lines).isdisjoint(terms(noun))

    def _terms(self, lines: Iterable[Line]) -> set[str]:
        """The terms of the lines, and of the kinds of what they name: "beagle" gives "dog"."""
        return set().union(*(self._terms_of(line.told) for line in lines))

    def _terms_of(self, text: str) -> set[str]:
        if text not in self._seen:
            forms = {form for word in re.findall(r"\w+", text) for form in (word, word.rstrip("s"))}
            kinds = (kind for form in forms for kind in self._ontology.kinds_of(form))
            self._seen[text] = set(terms(text)) | set(
                terms(" ".join(set(kinds) - {form.casefold() for form in forms}))
            )
        return self._seen[text]

    def coverage(self, lines: Iterable[Line]) -> float:
        """The share of the keywords that the lines hold, with rare ones counting most."""
        total = sum(self._weights.values())
        return 1 - sum(self._weights[term] for term in self.missing(lines)) / total if total else 1

    def has_verb(self, lines: Iterable[Line]) -> bool:
        return self.missing(lines).isdisjoint(terms(self._question.verb.text))

    def own_coverage(self, excerpt: Excerpt) -> float:
        """The coverage by what the subject said, or was said of them, in and before the passage."""
        subject, nearby = self._question.subject or "", (*excerpt.before, *excerpt.lines)
        if self._question.personal and subject == excerpt.speaker:
            return self.coverage(nearby)
        return self.coverage(
            line for line in nearby if line.passage.speaker == subject or subject in line.told
        )

    def compare_with(self, rivals: Iterable[Excerpt]) -> None:
        """Note how well the other speaker's passages fit, for the signal `behind_rival`."""
        self._rival_coverage = max((self.coverage(rival.lines) for rival in rivals), default=0)

    def signals(self, excerpt: Excerpt, line: Line) -> dict[str, float]:
        question = self._question
        nearby = [*excerpt.before, *excerpt.lines]
        absent = self.missing(nearby)
        parts = [question.keywords[term].pos_ for term in absent]
        return {
            "prior": math.log(excerpt.prior + 0.01),
            "own_coverage": self.own_coverage(excerpt),
            "behind_rival": max(self._rival_coverage - self.coverage(excerpt.lines), 0),
            "coverage": self.coverage([*excerpt.prompt, *excerpt.lines]),
            "noun_missing": "NOUN" in parts or "PROPN" in parts,
            "verb_in_sentence": self.has_verb([line]),
            "never_said": any(not self._counts[term] for term in absent),
            "other_speaker": question.subject not in (None, excerpt.speaker),
            "subject_in_sentence": (question.subject or "") in line.told,
            "other_ordinal": self._has_other_ordinal(excerpt),
            "in_period": self.in_period(excerpt) is True,
            "out_of_period": self.in_period(excerpt) is False,
        }

    def _has_other_ordinal(self, excerpt: Excerpt) -> bool:
        """Whether it tells of the first tournament where the question asks about the third."""
        ordinals = words("dates", "ordinals")
        asked = ordinals.intersection(self._question.text.lower().split())
        told = ordinals.intersection(excerpt.text.lower().split())
        return bool(asked and told) and asked.isdisjoint(told)

    def is_dated_so(self, excerpt: Excerpt) -> bool:
        """Whether its speaker tells of a day among the few that the question names."""
        period = self._question.period
        if period is None or period.days > FEW_DAYS or excerpt.passage.role != "user":
            return False
        return any(told.days <= 2 and told.overlaps(period) for _, told in excerpt.passage.dates)

    def is_dated_otherwise(self, excerpt: Excerpt) -> bool:
        """Whether all its exact dates lie days away from the time that the question names."""
        period = self._question.period
        exact = [told for _, told in excerpt.passage.dates if told.days == 1]
        if period is None or not exact or period.overlaps(Period.day_of(excerpt.passage.said_at)):
            return False
        return not any(period.first - NEAR <= told.first <= period.last + NEAR for told in exact)

    def in_period(self, excerpt: Excerpt) -> bool | None:
        """Whether it was said about the time that the question names, if it names one."""
        period, passage = self._question.period, excerpt.passage
        if period is None:
            return None
        said = passage.said_at.date()
        near = period.first - timedelta(days=1) <= said <= period.last + TOLD_WITHIN
        return near or any(told.overlaps(period) for _, told in passage.dates)


def _beginning(term: str) -> str:
    """Enough of a term to know its family by. A grandson is no granddaughter."""
    return term[:8] if term.startswith(_prefixes()) else term[:5]


@cache
def _prefixes() -> tuple[str, ...]:
    return tuple(words("reading", "prefixes"))


@cache
def _synonyms() -> dict[str, set[str]]:
    """Terms that can tell of the same happening. Phrasal verbs are left out, as too loose."""
    table: dict[str, set[str]] = {}
    for group in data("lexicon")["synonyms"]:
        stems = {term for word in group if " " not in word for term in terms(word)}
        for stem in stems:
            table.setdefault(stem, set()).update(stems)
    return table
