"""The steps between assertions and the graph, stored so that an add redoes only what it touches."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import ClassVar

from pydantic import AwareDatetime

from graphmem.model.assertion import Assertion, FactAssertion, Mention
from graphmem.model.graph import Evidence, in_group
from graphmem.model.predicates import ONE_SUBJECT, Cardinality
from graphmem.model.record import Frozen, Record, content_id, from_message
from graphmem.model.words import exact_spelling

LOOSE = "loose"  # the tag of the namings whose entity can change with the tenant's speakers
USAGES = ("typed", "attribute", "relation")
_AMOUNTS, _HOMES = ("price", "count", "dose"), ("uses", "location")
AKIN = {sort: sorts for sorts in (_AMOUNTS, _HOMES) for sort in sorts}  # readers mix these up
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


class Link(Frozen):
    """The slot that a claim turned out to be about, where its words give another or none."""

    predicate: str
    attribute: bool
    subject: str = ""  # the entity, where that is not the one that the words give
    turned: bool = False  # its subject is the object: "X's owner is Y" is "Y owns X"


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

    @property
    def fact(self) -> FactAssertion:
        assert isinstance(self.assertion, FactAssertion)
        return self.assertion

    def spoken(self, end: str) -> str:
        """The entity that the words give as subject, object or previous value, before any link."""
        return self.entities.get(f"spoken {end}") or self.entities.get(end, "")

    @property
    def is_loose(self) -> bool:
        """Whether it is from chat, and may be about a slot of another name."""
        said = self.fact
        is_open = said.slot or said.previous or (said.phase == "ends" and said.object)
        return bool(is_open) and not self.is_typed

    @property
    def is_floating(self) -> bool:
        """Whether it changes a slot without saying whose."""
        said = self.fact
        is_change = said.phase != "holds" or said.corrects or said.subject_is == "unknown"
        return bool(said.slot) and said.subject_is != "named" and is_change

    @property
    def is_owning(self) -> bool:
        return self.is_typed and self.fact.predicate in OWNING

    @property
    def slot_keys(self) -> list[str]:
        """Its value, its sort of slot and that slot's last word. It floats by the last of them."""
        said = self.fact
        if not said.slot:
            return []
        if self.is_floating and said.slot == "unknown" and said.previous:
            return [self.spoken("previous")]
        keys = [self.spoken("object"), AKIN.get(said.slot, (said.slot,))[0]]
        return keys if said.implied else [*keys, said.predicate.rpartition("_")[2]]

    def _slot_tags(self) -> Iterator[str]:
        subject = self.spoken("subject")
        if self.is_typed or self.is_loose:
            yield slot_tag("typed" if self.is_typed else "loose", subject)
        else:
            yield slot_tag("holds", subject, self.spoken("object"))
        if self.is_owning:
            yield slot_tag("owned", self.spoken("object"))
        if self.is_floating:
            yield slot_tag("floats", self.slot_keys[-1])
        else:
            yield from (slot_tag("key", key) for key in self.slot_keys)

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
        return self.id  # so that the claims under a tag can be read a page at a time
