"""A person's corrections of the graph. Each is a log entry, so it lasts and can be undone."""

from datetime import UTC, datetime
from typing import Literal

from graphmem.errors import InputError
from graphmem.history.names import Names
from graphmem.ingest.derive import derive_again
from graphmem.ingest.pipeline import profile_of
from graphmem.model.claim import Claim, Naming
from graphmem.model.graph import Entity, Fact, in_group
from graphmem.model.log import Edit, in_force
from graphmem.model.message import EVERY
from graphmem.model.ontology import Ontology
from graphmem.model.record import content_id
from graphmem.query.lookup import the_claim, the_entity
from graphmem.store.interface import Transaction


def merge(tx: Transaction, ontology: Ontology, name: str, into: str) -> Edit:
    source, target = (_entity(tx, ontology, each) for each in (name, into))
    if source.id == target.id:
        raise InputError(f"{name!r} and {into!r} are already one entity")
    # The owner stays the owner, and a name is better than a description.
    if source.id == "me" or (source.named and not target.named and target.id != "me"):
        source, target = target, source
    return _record(tx, ontology, "merge", _identity(tx, source), _identity(tx, target))


def split(tx: Transaction, ontology: Ontology, name: str, other: str) -> Edit:
    entity = _entity(tx, ontology, name)
    keys = Names.plain_key(name), Names.plain_key(other)
    if entity.id != _entity(tx, ontology, other).id:
        raise InputError(f"{name!r} and {other!r} are already two entities")
    if keys[0] == keys[1]:
        known = ", ".join([entity.name, *entity.aliases])
        raise InputError(f"split takes two different names of one entity; this one has {known}")
    edit = _record(tx, ontology, "split", *keys)
    if the_entity(tx, ontology, name) == the_entity(tx, ontology, other):
        raise InputError(f"{name!r} and {other!r} are joined through a third name; split that one")
    return edit


def retract(tx: Transaction, ontology: Ontology, fact_id: str) -> Edit:
    found = the_claim(tx, fact_id)
    if found is None:
        raise InputError(f"no fact or event has the id {fact_id!r}; `facts` and `events` list them")
    claims = [c for c in tx.find(Claim, [in_group(found.group)]) if c.evidence in found.evidence]
    if isinstance(found, Fact):
        claims = [claim for claim in claims if claim.entities.get("object") == found.object_id]
    if not claims:
        raise InputError(f"{fact_id} is only implied by a later change; retract that one")
    return _record(tx, ontology, "retract", *sorted({claim.signature for claim in claims}))


def undo(tx: Transaction, ontology: Ontology, edit_id: str | None) -> Edit:
    """Undo one edit, or the latest."""
    standing = [edit.id for edit in in_force(tx.find(Edit, [EVERY]))]
    if not standing or (edit_id is not None and edit_id not in standing):
        wanted = f"{edit_id!r} is not an edit" if edit_id else "there is no edit"
        raise InputError(f"{wanted} in force" + (f"; those are {standing}" if standing else ""))
    return _record(tx, ontology, "undo", edit_id or standing[-1])


def _entity(tx: Transaction, ontology: Ontology, name: str) -> Entity:
    if entity := the_entity(tx, ontology, name):
        return entity
    raise InputError(f"no entity is called {name!r}")


def _identity(tx: Transaction, entity: Entity) -> str:
    return tx.range(Naming, f"entity:{entity.id}", limit=1)[0].identity


def _record(
    tx: Transaction,
    ontology: Ontology,
    action: Literal["merge", "split", "retract", "undo"],
    *targets: str,
) -> Edit:
    now = datetime.now(UTC)
    edit = Edit(id=content_id(action, targets, now), action=action, targets=targets, made_at=now)
    tx.put([edit])
    derive_again(tx, ontology, profile_of(tx))
    return edit
