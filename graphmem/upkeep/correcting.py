"""Correcting a fact: a retraction and the right statement, logged as one edit."""

from datetime import UTC, datetime
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest.derive import Deriver
from graphmem.ingest.loading import checked
from graphmem.ingest.passages import passages_of
from graphmem.ingest.pipeline import profile_of
from graphmem.ingest.typed import Call, entry_of
from graphmem.model.assertion import FactAssertion, Mention
from graphmem.model.claim import Claim, Naming
from graphmem.model.graph import Entity, Fact
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology
from graphmem.model.record import from_message
from graphmem.model.time import Period
from graphmem.model.typed import TypedFact
from graphmem.query.lookup import the_claim
from graphmem.store.interface import Transaction
from graphmem.upkeep.editing import claims_behind, retract

SOURCE = "correction"


def correct(tx: Transaction, ontology: Ontology, fact_id: str, changes: dict[str, Any]) -> Fact:
    """The new statement is a typed message that has the retraction's id, so `undo` finds it."""
    fact = the_claim(tx, fact_id)
    if not isinstance(fact, Fact) or not fact.is_state:
        raise InputError(f"no fact that holds or held has the id {fact_id!r}; `facts` lists them")
    claims = claims_behind(tx, fact)
    ended = next(filter(None, map(_told_end, claims)), None)  # not one that a successor implies
    kept = {"object": fact.object, "valid_from": fact.began, "valid_to": ended}
    right = checked(
        TypedFact,
        {"subject": fact.subject, "predicate": fact.predicate} | kept | changes,
        "the correction",
    )
    if not right.valid_from and right.valid_to and right.valid_to.end <= fact.valid_from:
        raise InputError(f"it is first known to hold after {right.valid_to}; give valid_from too")

    now, first = datetime.now(UTC), fact.evidence[0].message_id
    origin = tx.get(Message, [first])[first]
    call = Call(now, now, SOURCE, origin.agent_id, origin.metadata)
    message, extraction = entry_of(right, call, ontology)
    # The old claim's own words keep it on the same entities, and in the same slot.
    update: dict[str, Any] = {"subject": _mention(tx, claims, "subject", fact.subject_id)}
    if "object" not in changes:
        update["object"] = _mention(tx, claims, "object", fact.object_id)
    update["attribute"] = any(getattr(claim.assertion, "attribute", False) for claim in claims)
    said = extraction.assertions[0].model_copy(update=update)
    seen = {"phase": "holds", "period": Period.instant(fact.valid_from)}
    assertions = [] if right.valid_from else [said.model_copy(update=seen)]
    assertions += [said] if right.valid_from or right.valid_to else []

    edit = retract(tx, ontology, fact.id)
    message = message.model_copy(update={"id": edit.id})
    extraction = extraction.model_copy(update={"id": edit.id, "assertions": tuple(assertions)})
    tx.put([message, extraction, *passages_of(message)])
    Deriver(tx, ontology, profile_of(tx)).update({edit.id: (message, extraction)})
    own = {claim.entities["object"] for claim in tx.find(Claim, [from_message(edit.id)])}
    for new in tx.find(Fact, [from_message(edit.id)]):
        if new.is_state and new.subject_id == fact.subject_id and new.object_id in own:
            return new
    raise InputError(f"{fact_id} cannot be corrected so; retract it, and add the right fact")


def _told_end(claim: Claim) -> Period | None:
    said = claim.assertion
    assert isinstance(said, FactAssertion)
    if said.phase == "ends" or said.modality == "negated":
        return said.period or Period.instant(claim.evidence.said_at)
    return said.until


def _mention(tx: Transaction, claims: list[Claim], end: str, entity_id: str) -> Mention:
    """A role, such as "my manager", may mean someone else by now, so a name is better."""
    entity = tx.get(Entity, [entity_id])[entity_id]
    namings = tx.get(Naming, [claim.namings[end] for claim in claims if end in claim.namings])
    own = [n for n in namings.values() if n.entity_id == entity_id]
    own += tx.range(Naming, f"entity:{entity_id}", limit=50)
    return next((n for n in own if n.mention.form != "role" or not entity.named), own[0]).mention
