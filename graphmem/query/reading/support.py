"""How far a sentence and the talk around it bear out the question.

The reading model goes by the shape of a sentence: asked for a favourite drink, it gives the
favourite dessert. These signals are what notices.
"""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import timedelta

from graphmem.language import markers
from graphmem.language.changes import clauses_of
from graphmem.language.lexicon import other_names, same_family, senses
from graphmem.language.terms import terms
from graphmem.model.graph import Fact
from graphmem.model.record import from_message
from graphmem.model.time import Period
from graphmem.query.reading.candidates import Signals
from graphmem.query.reading.cues import cue, has_cue
from graphmem.query.reading.excerpts import SITTING, Excerpt, Line
from graphmem.query.reading.question import ASSISTANT, Question
from graphmem.query.scope import Scope
from graphmem.query.search.pool import TOLD_WITHIN

BY_SYNONYM = 0.8


class Support:
    def __init__(self, question: Question, scope: Scope, excerpts: Sequence[Excerpt]) -> None:
        self.question, self.scope, self.excerpts = question, scope, excerpts
        keywords = list(question.keywords)
        statistics = scope.reader.term_statistics([*keywords, *markers.in_bulk(keywords)])
        counts = {term: statistics.frequencies.get(term, 0) for term in keywords}
        self._never_said = {term for term in keywords if not counts[term]}
        self._weights = {
            term: math.log(2 + statistics.passages / (count + 1)) for term, count in counts.items()
        }
        if question.kind != "count":  # "which city" is answered without the word
            self._weights |= {t: self._weights[t] / 3 for t in terms(question.noun) if t in counts}
        self._held: dict[str, dict[str, float]] = {}
        self._vector = scope.embedder.embed([question.text])[0]

    def held(self, *texts: str) -> dict[str, float]:
        """How plainly the texts hold each keyword: itself, its family, a synonym or its kind."""
        for text in set(texts) - self._held.keys():
            own = set(terms(text))
            alike = own | kinds_in(text, self.scope)
            self._held[text] = {
                term: 1 if term in own else BY_SYNONYM * any(_is_alike(term, w) for w in alike)
                for term in self._weights
            }
        return {t: max((self._held[text][t] for text in texts), default=0) for t in self._weights}

    def coverage(self, *texts: str) -> float:
        """The share of the keywords that the texts hold, with rare ones counting most."""
        held, total = self.held(*texts), sum(self._weights.values())
        return sum(held[term] * self._weights[term] for term in held) / total if total else 0

    def own_coverage(self, excerpt: Excerpt) -> float:
        """The coverage by what the subject said, or was said of them, in and before the passage."""
        subject = self.question.speaker
        nearby = (*excerpt.before, *excerpt.lines)
        return self.coverage(
            *(e.told for e in nearby if e.passage.speaker == subject or subject in e.told)
        )

    def signals(self, excerpt: Excerpt, line: Line, part: str) -> Signals:
        """`part` holds the words of the line that are nearest to the value."""
        question, near = self.question, _told([*excerpt.prompt, *excerpt.lines])
        around = self.held(*_told([*excerpt.before, *excerpt.lines]))
        absent = {term for term in around if not around[term]} - set(terms(question.noun))
        in_line, verbs = self.held(line.told), question.terms_of("verb")
        is_others = question.subject not in (None, excerpt.speaker)
        return {
            "prior": math.log(excerpt.prior + 0.01),
            "similarity": 3 * float(self.scope.embedder.embed([line.told])[0] @ self._vector),
            "part_coverage": self.coverage(part),
            "line_coverage": self.coverage(line.told),
            "coverage": self.coverage(*near),
            "own_coverage": self.own_coverage(excerpt),
            "unrelated": not self.own_coverage(excerpt) and not question.period,
            "name_missing": bool(absent & question.terms_of("name", "titled")),
            "noun_missing": bool(absent & question.terms_of("noun", "rare", "number")),
            "verb_missing": bool(absent & verbs),
            "never_said": bool(absent & self._never_said),
            "verb_in_line": any(in_line[verb] for verb in verbs),
            "other_speaker": is_others,
            "hearsay": is_others and (question.subject or "") not in line.told,
            "long_message": math.log(len(excerpt.passage.text) + excerpt.passage.start + 30) - 5,
            "other_kind": 3 * _is_other_kind(question, line, in_line),
            **self._time(excerpt, line),
        }

    def _time(self, excerpt: Excerpt, line: Line) -> Signals:
        """Whether it was said about the time that the question names."""
        period, passage = self.question.period, excerpt.passage
        if period is None:
            return {}
        said = passage.said_at.date()
        is_near = period.first - timedelta(days=1) <= said <= period.last + TOLD_WITHIN
        is_near |= any(told.overlaps(period) for _, told in passage.dates)
        return {
            "in_period": is_near,
            "dated_so": any(_is_about(time.whole, period) for time in line.times),
            "before_period": not is_near and said < period.first,
            "after_period": not is_near and said > period.last,
        }

    def currency(self, line: Line, start: int, value: str) -> Signals:
        """Whether a value is told as a former one, or later talk seems to change it."""
        question, said_at = self.question, line.passage.said_at
        moment = min(question.period.end, self.scope.now) if question.period else self.scope.now
        later = [
            clause
            for each in self.excerpts
            if said_at + SITTING < each.passage.said_at <= moment and each.speaker != ASSISTANT
            for clause in clauses_of(each.passage.text)
        ]
        changes = [clause for clause in later if clause.changes and clause.is_real]
        own = set(terms(value))
        facts = self.scope.reader.find(Fact, [from_message(line.passage.message_id)])
        facts = [fact for fact in facts if own.intersection(terms(fact.object))]
        is_former = any(
            start - 25 < each.end() <= start for each in cue("former").finditer(line.told)
        )
        asks_former = question.chance_of("previous", "first")
        signals = {
            "value_changed_later": any(own & clause.terms for clause in changes),
            "spoken_of_later": max((self.coverage(clause.text) for clause in later), default=0),
            "later_changes": math.log(1 + len(changes)),
            "ended_in_graph": any(f.valid_to and f.valid_to <= moment for f in facts),
            "told_as_new": has_cue("new", line.told),
        }
        is_current = "past" not in question.cues or question.period is not None
        return {
            **{name: value * is_current * (1 - asks_former) for name, value in signals.items()},
            "former_wanted": asks_former * (is_former or bool(changes)),
            "in_graph": bool(facts),
            "asks_value": math.log(question.chance_of("value", "why", "count", "last") + 0.02),
            "past": "past" in question.cues,
        }


def kinds_in(text: str, scope: Scope) -> set[str]:
    """The terms of the kinds of what a text names: "beagle" gives "dog"."""
    forms = {form for word in re.findall(r"\w+", text.lower()) for form in (word, word.rstrip("s"))}
    kinds = {kind for form in forms for kind in scope.ontology.kinds_of(form)}
    return set(terms(" ".join(kinds - forms)))


def _is_alike(term: str, word: str) -> bool:
    if term == word or word in other_names(term) or senses(term, ()) & senses(word, ()):
        return True
    return term[:4] == word[:4] and same_family(term, word)


def _told(lines: Iterable[Line]) -> list[str]:
    return [line.told for line in lines]


def _is_about(told: Period, asked: Period) -> bool:
    return told.overlaps(asked) and told.days <= max(7, asked.days)


def _is_other_kind(question: Question, line: Line, held: dict[str, float]) -> bool:
    """Whether it tells of tennis lessons where the question asks about swimming lessons."""
    asked = set(terms(question.text))
    tokens = (question.parsed.doc[i] for term, i in question.keywords.items() if not held[term])
    heads = {
        each.head.lemma_ if each.dep_ in ("compound", "amod") else each.nbor().lemma_
        for each in tokens
        if each.dep_ in ("compound", "amod") or each.tag_ == "VBG"  # a question ends in "?"
    }
    return bool(heads) and any(
        each.dep_ == "compound" and each.head.lemma_ in heads and asked.isdisjoint(terms(each.text))
        for each in line.doc
    )
