"""What a tenant knows about its predicates."""

import re
from collections.abc import Iterable
from typing import ClassVar, Literal

from pydantic import AwareDatetime

from graphmem.model.message import EVERY
from graphmem.model.record import Record
from graphmem.model.time import iso

# How many objects a subject has at a time, or with "one_subject" how many subjects an object has.
Cardinality = Literal["one", "many", "one_subject", "one_to_one"]
ONE_OBJECT = ("one", "one_to_one")
ONE_SUBJECT = ("one_subject", "one_to_one")
TYPED = "typed"  # the tag of the predicates that typed facts use

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_GAP = re.compile(r"[\s_./:-]+")


def snake_case(predicate: str) -> str:
    """As it is stored: "Reports To", "reportsTo" and "REPORTS_TO" are "reports_to"."""
    return _GAP.sub("_", _HUMP.sub("_", predicate)).strip("_").lower()


class Declaration(Record):
    """A caller's word on a predicate's cardinality. The one said last holds."""

    table: ClassVar[str] = "declaration"
    logged: ClassVar[bool] = True

    predicate: str
    cardinality: Cardinality
    said_at: AwareDatetime

    def tags(self) -> Iterable[str]:
        return [EVERY]

    def order(self) -> str:
        return iso(self.said_at)


class PredicateUse(Record):
    """A predicate that a tenant's claims use."""

    table: ClassVar[str] = "predicate"

    name: str
    cardinality: Cardinality  # as declared, else the ontology's, else "one" for an attribute
    aliases: tuple[str, ...] = ()  # the other names that claims or merges gave it
    typed: tuple[str, ...] = ()  # those of its names that typed facts use

    def tags(self) -> Iterable[str]:
        return [TYPED] if self.typed else []
