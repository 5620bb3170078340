"""Predicate resolution: which names are one predicate, and how many values it has at a time.

The result depends on the log alone, and not on its order.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from graphmem.history.names import Merges
from graphmem.language.terms import stem, terms
from graphmem.model.assertion import FactAssertion
from graphmem.model.log import Edit
from graphmem.model.ontology import Ontology
from graphmem.model.predicates import ONE_OBJECT, Cardinality, Declaration, PredicateUse
from graphmem.model.record import content_id

_PAIRS = (("reports_to", "manager"), ("works_at", "employer"), ("works_as", "job_title"))

Topic = tuple[str, str]  # with the subject, it decides which claims can bear on one another


class Slot(NamedTuple):
    """Where the claims that use one name of a predicate are folded."""

    predicate: str
    topic: Topic
    declared: Cardinality | None
    single: bool  # whether a declaration or the ontology gives it one object at a time
    # The fuller names that it must not be read as; None where it stands only for itself.
    apart: tuple[str, ...] | None


class Predicates:
    """One tenant's predicates, under the merges, splits and declarations in force."""

    def __init__(
        self,
        ontology: Ontology,
        edits: Iterable[Edit] = (),
        declarations: Iterable[Declaration] = (),
        typed: Iterable[str] = (),
    ) -> None:
        """`typed` holds the names that typed facts use."""
        self.ontology = ontology
        self.typed = set(typed)
        self._is_listed_single = cache(ontology.is_single)
        self.merges = Merges(edits, "merge_predicates", "split_predicates")
        in_order = sorted(declarations, key=lambda d: (d.said_at, d.cardinality, d.predicate))
        # The declared names that do not themselves give way to a typed one.
        self._leading = {
            each.predicate for each in in_order if not self._twin_in(self.typed, each.predicate)
        }
        self.declared: dict[str, Cardinality] = {
            self.resolve(each.predicate): each.cardinality for each in in_order
        }
        # The predicates that a caller has named. Chat joins them, whatever form it gives them.
        self._settled = {*map(self.resolve, self.typed | self.merges.edited), *self.declared}

    def resolve(self, name: str) -> str:
        """What a name stands for. Chat's "has_owner" is a typed or a declared "owner"."""
        if name not in self.typed and name not in self.merges.edited:
            declared = name if name in self._leading else self._twin_in(self._leading, name)
            name = self._twin_in(self.typed, name) or declared or name
        return self.merges.after(name)

    def cardinality_of(self, name: str) -> Cardinality | None:
        """As a caller declared it, if one did."""
        return self.declared.get(self.resolve(name))

    def names_of(self, predicate: str) -> set[str]:
        """Every name that may stand for a predicate."""
        names = {predicate, *self.merges.edited}
        return {
            name
            for name in names.union(*map(self._twins, names))
            if self.resolve(name) == predicate
        }

    def related(self, name: str) -> set[str]:
        """The names whose slot can change when something new is known about this one."""
        own = {name, *self._twins(name)}
        own = own.union(*map(self._twins, own))
        return own.union(*(self.names_of(self.resolve(each)) for each in own))

    def _twins(self, name: str) -> list[str]:
        """The names that chat and typed facts give to one predicate: "reports_to" and "manager"."""
        return [_twin(name), *(b for pair in _PAIRS for a, b in (pair, pair[::-1]) if a == name)]

    def _twin_in(self, names: set[str], name: str) -> str | None:
        return next((twin for twin in self._twins(name) if twin in names), None)

    def slot(self, assertion: FactAssertion) -> Slot:
        name = self.resolve(assertion.predicate)
        declared = self.declared.get(name)
        single = declared in ONE_OBJECT if declared else self._is_listed_single(name)
        if name not in self._settled:
            apart: tuple[str, ...] | None = () if assertion.attribute else None
            return Slot(name, topic_of(name, attribute=assertion.attribute), None, single, apart)
        is_noun = name not in self.ontology.predicates and bool(terms(name.rpartition("_")[2]))
        is_exact = name in self.typed or name in self.merges.joined or name in self.declared
        apart = self.merges.apart_from(name) if assertion.attribute and not is_exact else None
        return Slot(name, topic_of(name, attribute=is_noun), declared, single, apart)

    def describe(self, predicate: str, used: set[str], *, attribute: bool) -> PredicateUse:
        """`used` holds its names that claims use, and `attribute` whether chat took it for one."""
        typed = used & self.typed
        single = self.ontology.is_single(predicate) or (attribute and not typed)
        merged = {name for name in self.merges.joined if self.resolve(name) == predicate}
        return PredicateUse(
            id=predicate_id(predicate),
            name=predicate,
            cardinality=self.declared.get(predicate) or ("one" if single else "many"),
            aliases=tuple(sorted((used | merged) - {predicate})),
            typed=tuple(sorted(typed)),
        )


def predicate_id(predicate: str) -> str:
    return content_id("predicate", predicate)


def topic_of(predicate: str, *, attribute: bool) -> Topic:
    if attribute:  # "the deadline" may be the "project deadline"
        return "attribute", stem(predicate.rpartition("_")[2].casefold())
    return "fact", predicate


def _twin(name: str) -> str:
    return name.removeprefix("has_") if name.startswith("has_") else f"has_{name}"
