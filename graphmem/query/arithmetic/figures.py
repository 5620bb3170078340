"""Which date or number a phrase is about: the one that the phrase's words stand closest to."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from graphmem.language.lexicon import other_names, same_family
from graphmem.language.parser import parse
from graphmem.language.terms import stem, terms
from graphmem.model.graph import Evidence
from graphmem.model.message import Passage
from graphmem.query.arithmetic.cues import says, stems
from graphmem.query.arithmetic.statements import Statement, is_fact, others_in, statements
from graphmem.query.scope import Scope
from graphmem.resources import data

if TYPE_CHECKING:
    from spacy.tokens import Token

V = TypeVar("V")
W = TypeVar("W")
KEPT = 12
PARSED = 24
# What a word of the phrase counts for, by where it is found.
BESIDE, IN_CLAUSE, IN_SENTENCE, IN_PASSAGE, IN_SESSION = 1.0, 0.75, 0.6, 0.45, 0.25
REACH = 60  # characters on each side of a figure that count as beside it
DENIED = 0.3  # what a figure loses for standing in a denial
BY_SYNONYM = 0.8
MEANING = 0.3  # the weight of the cosine beside the share of words
_CLAUSE_BREAK = re.compile(r"[;,] (?:and|but|so|while)\b| (?:and|but|after|before|while|since) |, ")
_NAME = re.compile(r"(?:\b[A-Z][\w.&-]+ ?)+")


class Stated(NamedTuple, Generic[V]):
    """A value, and where it stands in its sentence."""

    start: int
    end: int
    value: V


@dataclass
class Figure(Generic[V]):
    value: V
    statement: Statement
    start: int
    end: int
    clause: str  # the part of the sentence that belongs to this figure and no other
    lead: str  # the words of the clause that come just before the figure
    coverage: float  # the share of the phrase's words, by rarity, that stand near it
    fit: float
    absent: frozenset[str]  # the phrase's terms that its session does not hold

    def holding(self, value: W) -> "Figure[W]":
        fields: dict[str, Any] = vars(self) | {"value": value}
        return Figure(**fields)

    @property
    def passage(self) -> Passage:
        return self.statement.passage

    @property
    def sentence(self) -> str:
        return self.statement.text

    @property
    def trail(self) -> str:
        return self.sentence[self.end :]

    @property
    def evidence(self) -> Evidence:
        return self.statement.evidence


Finder = Callable[[str, Passage], Sequence[Stated[V]]]


def figures(
    phrase: str, scope: Scope, find: Finder[V], *, about: str = "", facts: bool = False
) -> list[Figure[V]]:
    """Best first. `about` gives the topic that a phrase such as "it arrived" leaves unsaid.

    With `facts`, only what the speaker tells as so, and not a plan or a guess.
    """
    wanted = weights(phrase, about, scope)
    if not wanted:
        return []
    said = statements(f"{phrase} {about}".strip(), scope, assistant=not facts)
    sessions: dict[str, set[str]] = {}
    for each in said:
        sessions.setdefault(each.passage.session_id, set()).update(each.terms)
    names = names_in(phrase)
    found = [
        figure
        for each in said
        for figure in _figures_in(each, wanted, find, names, sessions, scope)
    ]
    found.sort(key=lambda figure: -figure.fit)
    usable = (f for f in found[:PARSED] if _is_usable(f, f"{phrase} {about}", scope, facts=facts))
    found = list(islice(usable, KEPT))
    if found:
        asked, *clauses = scope.embedder.embed([phrase, *(figure.clause for figure in found)])
        for figure, clause in zip(found, clauses, strict=True):
            figure.fit += MEANING * float(asked @ clause)
    return sorted(found, key=lambda figure: -figure.fit)


def _is_usable(figure: Figure[V], phrase: str, scope: Scope, *, facts: bool) -> bool:
    statement = figure.statement
    written = statement.text[figure.start : figure.end + 12]
    if statement.is_quoted(figure.start) or statement.is_withdrawn(scope, written):
        return False
    if not facts:
        return not says("pretending", statement.text)
    token = statement.token_at(figure.start)
    return is_fact(token) and not is_anothers(token, phrase, scope)


def is_anothers(token: "Token", phrase: str, scope: Scope) -> bool:
    """Whether the token's clause is about a person whom the phrase does not ask about."""
    asked = set(terms(phrase))
    for other in others_in(token, scope):
        called = " ".join(word.text for word in other.subtree)
        held = {*terms(called), *kind_terms(called, scope)}
        is_meant = any(presence(term, held) for term in asked)
        if not is_meant and not (other.pos_ == "PRON" and _names_someone(phrase, scope)):
            return True
    return False


def _names_someone(phrase: str, scope: Scope) -> bool:
    people = ("person" in scope.ontology.kinds_of(word) for word in re.findall(r"\w+", phrase))
    return bool(names_in(phrase)) or any(people)


def weights(phrase: str, about: str, scope: Scope) -> dict[str, float]:
    speakers = {term for name in scope.profile.speakers for term in terms(name)}
    own, topic = (set(terms(text)) - stems("framing") - speakers for text in (phrase, about))
    statistics = scope.reader.term_statistics(own | topic)
    total = statistics.passages + 1
    unsaid = own - {term for term, count in statistics.frequencies.items() if count}
    # A verb or adjective that was never said was put in other words. A noun may be a new thing.
    nouns = (t.text for t in parse(phrase) if t.pos_ in ("NOUN", "PROPN") or t.dep_ == "compound")
    reworded = unsaid - set(terms(" ".join(nouns)))
    return {
        term: math.log(1 + total / max(statistics.frequencies.get(term, 0), 1))
        * (1 if term in own - reworded else 0.4)
        for term in own | topic
    }


def names_in(phrase: str) -> list[set[str]]:
    return [found for name in _NAME.findall(phrase) if (found := set(terms(name)))]


def kind_terms(text: str, scope: Scope) -> set[str]:
    """The terms of the kinds of what a text names: "beagle" gives "dog"."""
    forms = {form for word in re.findall(r"\w+", text.lower()) for form in (word, word.rstrip("s"))}
    kinds = {kind for form in forms for kind in scope.ontology.kinds_of(form)} - forms
    return set(terms(" ".join(kinds)))


def _figures_in(
    statement: Statement,
    wanted: dict[str, float],
    find: Finder[V],
    names: list[set[str]],
    sessions: dict[str, set[str]],
    scope: Scope,
) -> Iterator[Figure[V]]:
    sentence, passage = statement.text, statement.passage
    if not (stated := find(sentence, passage)):
        return
    around = {*terms(passage.text)}
    # A pronoun may stand for the name, but more often the passage is about another.
    unnamed = any(name.isdisjoint(around | {*terms(passage.speaker)}) for name in names[:1])
    for each, (first, last) in zip(stated, _clauses(sentence, stated), strict=False):
        clause = sentence[first:last]
        close = sentence[max(first, each.start - REACH) : min(last, each.end + REACH)]
        places = [
            ({*terms(close)}, BESIDE),
            ({*terms(clause)}, IN_CLAUSE),
            (kind_terms(clause, scope), IN_CLAUSE * BY_SYNONYM),
            (statement.terms, IN_SENTENCE),
            (around, IN_PASSAGE),
            (sessions[passage.session_id], IN_SESSION),
        ]
        near = {t: max(worth * presence(t, held) for held, worth in places) for t in wanted}
        coverage = sum(wanted[t] * near[t] for t in wanted) / sum(wanted.values())
        coverage *= 0.75 if unnamed else 1
        yield Figure(
            each.value,
            statement,
            each.start,
            each.end,
            clause,
            lead=sentence[max(first, each.start - REACH) : each.start],
            coverage=coverage,
            fit=coverage - DENIED * says("denials", clause),
            absent=frozenset(term for term in wanted if not near[term]),
        )


def presence(term: str, held: set[str]) -> float:
    if term in held:
        return 1.0
    alike = not _synonyms(term).isdisjoint(held) or any(
        same_family(term, word) for word in held if word[:3] == term[:3]
    )
    return BY_SYNONYM if alike else 0.0


@cache
def _synonyms(term: str) -> frozenset[str]:
    groups = ({stem(w) for w in group if " " not in w} for group in data("lexicon")["synonyms"])
    return other_names(term).union(*(group for group in groups if term in group))


def _clauses(sentence: str, stated: Sequence[Stated[V]]) -> list[tuple[int, int]]:
    """The sentence cut between each two figures. Words belong to the figure after them."""
    cuts = [0]
    for first, second in pairwise(stated):
        found = _CLAUSE_BREAK.search(sentence, first.end, max(first.end, second.start))
        cuts.append(found.start() if found else first.end)
    return list(pairwise([*cuts, len(sentence)]))
