"""The steps between assertions and the graph, stored so that an add redoes only what it touches."""

from collections.abc import Iterable
from datetime import date
from typing import ClassVar

from pydantic import AwareDatetime

from graphmem.model.assertion import Assertion, Mention
from graphmem.model.graph import Evidence, in_group
from graphmem.model.record import Record, from_message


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
        return (*self.offers, f"entity:{self.entity_id}")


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

    def tags(self) -> Iterable[str]:
        found = {from_message(self.evidence.message_id), in_group(self.group)}
        found |= {f"naming:{naming_id}" for naming_id in self.namings.values()}
        found |= {f"entity:{entity_id}" for entity_id in self.entities.values()}
        if self.assertion.replaces:
            found.add(f"replaces:{self.assertion.replaces}")
        return found
