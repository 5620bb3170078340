"""The steps between assertions and the graph, stored so that an add redoes only what it touches."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import ClassVar

from pydantic import AwareDatetime

from graphmem.model.assertion import Assertion, FactAssertion, Mention
from graphmem.model.graph import Evidence, in_group
from graphmem.model.message import time_order
from graphmem.model.predicates import ONE_SUBJECT, Cardinality
from graphmem.model.record import Frozen, Record, content_id, from_message
from graphmem.model.words import exact_spelling

LOOSE = "loose"  # the tag of the namings whose entity can change with the tenant's speakers
USAGES = ("typed", "attribute", "relation")
OWNING = ("owns", "leads", "maintains", "runs", "responsible_for")  # what "owner" turns round


def using(name: str, usage: str) -> str:
    """The tag of the claims that give a predicate this name, in one of the USAGES."""
    return f"{usage}:{content_id(name)}"


def retracted(signature: str) -> str:
    """The tag of the claims with this signature that no longer count."""
    return f"retracted:{signature}"


def cell_tag(group: str, *key: object) -> str:
    return f"cell:{content_id(group, *key)}"


def spanning(group: str) -> str:
    """The tag of a group's claims that are in no cell, since they can bear on any other."""
    return f"spans:{group}"


def slot_tag(purpose: str, *key: str) -> str:
    """A tag by which slot linking finds claims."""
    return f"slot:{purpose}:{content_id(*key)}"


def slot_key(subject_id: str, predicate: str) -> str:
    return content_id(subject_id, predicate)


class Link(Frozen):
    """The slot that a claim turned out to be about."""

    predicate: str
    attribute: bool
    subject: str = ""  # the entity, where that is not the one that the words give
    turned: bool = False  # its subject is the object: "X's owner is Y" is "Y owns X"
    chance: float | None = None  # that the claim is true of this slot, where that was weighed
    rivals: dict[str, float] = {}  # noqa: RUF012 - by `slot_key`, the chance of each other slot


class Naming(Record):
    """One distinct way of mentioning something, and the entity that it turned out to be."""

    table: ClassVar[str] = "naming"

    mention: Mention
    day: date | None = None  # kept where the meaning can change: "my manager", "Sam"
    owner_id: str = ""  # the naming of `mention.owner`
    alias_of: Mention | None = None
    offers: tuple[str, ...] = ()  # the tags by which namings that it bears on find it
    identity: str = ""  # the key of its entity
    entity_id: str = ""

    def tags(self) -> Iterable[str]:
        spelling = exact_spelling(self.mention.name)
        is_own = self.mention.form == "value" or self.identity.rpartition("|=")[2] == spelling
        loose = () if self.mention.exact and is_own else (LOOSE,)
        return (*self.offers, *loose, f"entity:{self.entity_id}")


class Claim(Record):
    """An assertion with its source, and with its mentions tied to entities."""

    table: ClassVar[str] = "claim"

    assertion: Assertion
    evidence: Evidence
    signature: str  # outlives a change of extractor, unlike the id, so that retractions do
    namings: dict[str, str]  # by slot: "subject", "object", "previous", or an argument's index
    entities: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults
    group: str = ""
    corrected_at: AwareDatetime | None = None
    is_typed: bool = False
    is_repeat: bool = False  # a typed fact with no date, as it was said again
    predicate: str = ""  # the assertion's, resolved
    declared: Cardinality | None = None  # that predicate's cardinality, where a caller gave one
    # The fuller names that its predicate must not be read as; None where it is read as no other.
    apart: tuple[str, ...] | None = None
    cells: tuple[str, ...] = ()  # the tags of the only parts of its group that it bears on
    link: Link | None = None
    place: int = 0  # among the assertions of its message

    @property
    def fact(self) -> FactAssertion:
        assert isinstance(self.assertion, FactAssertion)
        return self.assertion

    @property
    def confidence(self) -> float:
        return (self.link and self.link.chance) or self.assertion.confidence

    def spoken(self, end: str) -> str:
        """The entity that the words give as subject, object or previous value, before any link."""
        return self.entities.get(f"spoken {end}") or self.entities.get(end, "")

    @property
    def is_owning(self) -> bool:
        return self.is_typed and self.fact.predicate in OWNING

    @property
    def neighbourhoods(self) -> dict[str, int]:
        """The tags under which a fact from chat is linked, and how many claims back it looks."""
        said = self.fact
        found = {slot_tag("chat"): 24, slot_tag("about", self.spoken("subject")): 40}
        if said.attribute and not said.implied:
            found[slot_tag("named", said.predicate.rpartition("_")[2])] = 8
        if value := self.spoken("previous"):
            found[slot_tag("value", value)] = 4
        if said.object and said.object.number is None:
            found[slot_tag("value", self.spoken("object"))] = 4
        return found

    def _slot_tags(self) -> Iterator[str]:
        yield from (
            [slot_tag("typed", self.spoken("subject"))] if self.is_typed else self.neighbourhoods
        )
        if self.is_owning:
            yield slot_tag("owned", self.spoken("object"))
        yield from (slot_tag("rival", key) for key in (self.link.rivals if self.link else ()))

    @property
    def rivalry(self) -> str:
        """The tag of all claims on its object, where an object has one subject at a time."""
        if self.declared not in ONE_SUBJECT or "object" not in self.entities:
            return ""
        return f"rival:{content_id(self.predicate, self.entities['object'])}"

    def tags(self) -> Iterable[str]:
        found = {from_message(self.evidence.message_id), in_group(self.group)}
        found |= {f"naming:{naming_id}" for naming_id in self.namings.values()}
        found |= {f"entity:{entity_id}" for entity_id in self.entities.values()}
        found |= {*(self.cells or [spanning(self.group)]), self.rivalry} - {""}
        if isinstance(said := self.assertion, FactAssertion):
            usage = "typed" if self.is_typed else "attribute" if said.attribute else "relation"
            found |= {using(said.predicate, usage), *self._slot_tags()}
        if self.corrected_at:
            found.add(retracted(self.signature))
        if self.assertion.replaces:
            found.add(f"replaces:{self.assertion.replaces}")
        return found

    def order(self) -> str:
        """No two share it, so the claims under a tag can be read a page at a time."""
        source = self.evidence
        if self.is_typed:
            return self.id
        return f"{time_order(source.said_at)}{source.message_id[:8]}{self.place:04d}"
