"""Where sentences speak of things of one kind, and which of those are the same thing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

from graphmem.language.lexicon import other_names
from graphmem.language.terms import stem, terms
from graphmem.model.time import Period
from graphmem.query.arithmetic.cues import listed, stems
from graphmem.query.arithmetic.figures import presence
from graphmem.query.arithmetic.quantities import NUMBER, value_of
from graphmem.query.arithmetic.statements import Statement, verb_of
from graphmem.query.scope import Scope

if TYPE_CHECKING:
    from spacy.tokens import Token

_MODIFYING = ("compound", "amod", "nmod", "poss", "nummod", "npadvmod")


@dataclass(frozen=True)
class Kind:
    """What is counted: "wedding", or "class" with the modifier "fitness"."""

    noun: str
    modifiers: frozenset[str]
    scope: Scope

    def includes(self, phrase: str) -> bool:
        kinds = self.scope.ontology.kinds_of(phrase)
        return stem(self.noun) in map(stem, kinds) or stem(phrase) in other_names(stem(self.noun))

    def may_be_in(self, text: str) -> bool:
        """A test that needs no parse."""
        said = re.findall(r"[\w-]+", text.lower())
        pairs = map(" ".join, pairwise(said))
        return any(self.includes(w) or self.includes(w.removesuffix("s")) for w in (*said, *pairs))

    @property
    def is_occasion(self) -> bool:
        return "event" in self.scope.ontology.kinds_of(self.noun) or listed("occasions", self.noun)


@dataclass
class Mention:
    statement: Statement
    token: "Token"
    sort: str  # the stem of what it is called, where that says more than the kind's noun does
    names: frozenset[str]
    words: frozenset[str]  # whatever else tells it from others
    number: float | None  # None for a plural with no number
    is_new: bool  # "a wedding" brings one in, and "the wedding" points back
    period: Period | None

    @property
    def label(self) -> str:
        first = min(t.i for t in (self.token, *_modifiers(self.token)))
        names = (t.i for t in _complements(self.token, occasion=False) if t.pos_ == "PROPN")
        last = max((i for i in names if 0 < i - self.token.i < 8), default=self.token.i)
        return self.token.doc[first : last + 1].text


def mentions_in(statement: Statement, kind: Kind) -> Iterator[Mention]:
    members = [token for token in statement.doc if _is_member(token, kind)]
    # What is listed with a member, in the same way, is one too: "a fig and a pothos".
    members += [
        other
        for token in members
        for other in token.conjuncts
        if other not in members and other.pos_ == "NOUN" and not kind.is_occasion
        if _is_counted(other) and _is_counted(token) and not _is_of_known_kind(other, kind.scope)
    ]
    for token in sorted(set(members), key=lambda token: token.i):
        restates = token.dep_ == "appos" and token.head in members and token.head.tag_ != "NNS"
        if not restates:
            yield mention_at(statement, token, kind)


def _is_member(token: "Token", kind: Kind) -> bool:
    if token.pos_ not in ("NOUN", "PROPN") or token.dep_ in ("compound", "nmod", "amod", "poss"):
        return False
    if token.head.lower_ == "of" and stem(token.head.head.lemma_.lower()) == stem(kind.noun):
        return False  # "a session of the course" is one thing
    before = token.doc[max(token.i - 1, 0) : token.i].text.lower()
    forms = [token.lemma_.lower(), token.lower_, f"{before} {token.lemma_.lower()}"]
    if listed("containers", token.text) or token.pos_ == "PROPN" or listed("wholes", token.text):
        forms += [c.lemma_.lower() for c in token.lefts if c.dep_ in ("compound", "nmod", "amod")]
    return any(map(kind.includes, forms))


def _is_counted(token: "Token") -> bool:
    return any(c.lower_ in ("a", "an") or c.dep_ == "nummod" for c in token.children)


def _is_of_known_kind(token: "Token", scope: Scope) -> bool:
    return len(scope.ontology.kinds_of(token.lemma_)) > 1


def mention_at(statement: Statement, token: "Token", kind: Kind) -> Mention:
    described = [*_modifiers(token), *_complements(token, occasion=kind.is_occasion)]
    dated = {t.i for t in statement.doc for d in statement.times if d.start <= t.idx < d.end}
    described = [word for word in (token, *described) if word.i not in dated]
    common = stems("undistinctive") | kind.modifiers | {stem(kind.noun)}
    named = [
        w for w in described if not w.text.islower() and w.is_alpha and (w.i or w.pos_ == "PROPN")
    ]
    if token.pos_ == "PROPN" and len(named) > 2:  # two festivals may both have "Film" in them
        named = [word for word in named if word.i != token.i - 1]
    names = {term for word in named for term in terms(word.text)} - common
    others = (w for w in described if w is not token and w.pos_ in ("NOUN", "ADJ", "VERB", "NUM"))
    sort = "" if token.pos_ == "PROPN" else stem(token.lemma_.lower())
    holder = token.head.head if token.head.lower_ == "of" else token
    return Mention(
        statement,
        token,
        sort="" if sort in common or listed("wholes", sort) else sort,
        names=frozenset(names),
        words=frozenset({term for word in others for term in terms(word.text)} - common),
        number=_number(token),
        is_new=any(c.lower_ in ("a", "an", "another") for c in (*holder.children, *token.children)),
        period=date_near(statement, token),
    )


def _modifiers(token: "Token") -> list["Token"]:
    return [word for child in token.lefts if child.dep_ in _MODIFYING for word in child.subtree]


def _complements(token: "Token", *, occasion: bool) -> Iterator["Token"]:
    """Appositions and the phrases that follow. An occasion is also known by its place."""
    parts = [c for c in token.rights if c.dep_ in ("appos", "prep", "acl")]
    if token.dep_ == "appos":
        yield from (token.head, *_modifiers(token.head))
    if occasion and (verb := verb_of(token)) is not None and verb.i < token.i:
        parts += [c for c in verb.rights if c.dep_ == "dobj" or c.lower_ in ("at", "in", "to")]
    for part in parts:
        for word in part.subtree:
            if word.dep_ in ("relcl", "conj", "cc", "advcl") or word.tag_ in ("WDT", "WRB", "WP"):
                break
            yield word


def _number(token: "Token") -> float | None:
    holder = token.head.head if token.head.lower_ == "of" else token
    if holder is not token and not listed("containers", holder.text):
        holder = token
    for child in holder.lefts:
        is_size = token.doc[child.i + 1].text == "-"
        if child.dep_ == "nummod" and re.fullmatch(NUMBER, child.lower_) and not is_size:
            return value_of(child.text) if holder.tag_ in ("NNS", "NNPS") else 1
    if listed("twos", token.text) and token.tag_ == "NNS":
        return 2
    is_plural = holder.tag_ == "NNS" and not listed("pairs", token.text)
    is_particular = token.pos_ == "PROPN" or any(c.dep_ in ("det", "poss") for c in holder.lefts)
    return 1 if is_particular and not is_plural else None


def date_near(statement: Statement, token: "Token") -> Period | None:
    """The date that the token's own clause gives, or a relative clause on it."""
    own = verb_of(token)
    found = []
    for time in statement.times:
        verb = verb_of(statement.token_at(time.end - 1))
        is_relative = verb is not None and verb.dep_ == "relcl" and verb.head.i == token.i
        if is_relative or (verb.i if verb else -1) == (own.i if own else -1):
            found.append((time.text.lower() == "recently", abs(time.start - token.idx), time.start))
    starts = {time.start: time.whole for time in statement.times}
    return starts[min(found)[2]] if found else None


def grouped(mentions: list[Mention], kind: Kind) -> list[list[Mention]]:
    """The mentions of each distinct thing. The best described go first, and the vague join them."""
    groups: list[list[Mention]] = []
    ranked = sorted(mentions, key=lambda m: (-bool(m.names), -len(m.words), m.statement.order))
    for mention in ranked:
        scores = [max(_likeness(mention, other, kind) for other in group) for group in groups]
        if scores and max(scores) > 0:
            groups[scores.index(max(scores))].append(mention)
        else:
            groups.append([mention])
    return groups


def _likeness(one: Mention, other: Mention, kind: Kind) -> float:
    """Above zero where two mentions can be of one thing."""
    if one.statement is other.statement and one.token in other.token.conjuncts:
        return 0
    periods = [p for p in (one.period, other.period) if p and not p.approximate]
    if kind.is_occasion and len(periods) == 2 and not periods[0].overlaps(periods[1]):
        return 0
    if one.names & other.names:
        return 3 + len(one.names & other.names)
    if one.names and other.names:
        return 0
    if one.sort and other.sort and not presence(one.sort, {other.sort}):
        ontology, lemmas = kind.scope.ontology, (one.token.lemma_, other.token.lemma_)
        if all(a.lower() not in ontology.kinds_of(b) for a, b in (lemmas, lemmas[::-1])):
            return 0
    own, theirs = ({*m.words, *m.names, m.sort} - {""} for m in (one, other))
    if own & theirs:
        return 1 + len(own & theirs) / len(own | theirs)
    same_day = one.statement.passage.said_at.date() == other.statement.passage.said_at.date()
    return 0.5 if not own and (same_day or not one.is_new) else 0
