"""Claims: a message's assertions, made ready for resolution and then sorted into groups."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime

from graphmem.history.names import Names
from graphmem.history.predicates import Predicates, Topic, topic_of
from graphmem.language.terms import stem
from graphmem.model.assertion import (
    AliasAssertion,
    Assertion,
    EventAssertion,
    Extraction,
    FactAssertion,
    Mention,
)
from graphmem.model.claim import Claim, Link, Naming, cell_tag
from graphmem.model.graph import Evidence
from graphmem.model.message import Message
from graphmem.model.record import content_id
from graphmem.model.time import iso

_LONGEST_QUOTE = 600


def claims_of(
    message: Message, extraction: Extraction, names: Names, namings: dict[str, Naming]
) -> list[Claim]:
    """The claims of one message, not yet tied to entities. Their namings are added to `namings`."""
    christened = {
        assertion.subject: _christened(assertion)
        for assertion in extraction.assertions
        if isinstance(assertion, AliasAssertion) and assertion.subject.form in ("thing", "role")
    }
    claims = []
    for place, (claim_id, assertion) in enumerate(extraction.by_id.items()):
        slots = {}
        for slot, mention, alias_of in _mentions(assertion):
            meant = christened.get(mention, mention) if christened else mention
            for depth, naming in enumerate(_namings(meant, message.said_at.date(), alias_of)):
                if naming.id not in namings:
                    offers = names.offers(naming.mention, naming.alias_of)
                    namings[naming.id] = naming.model_copy(update={"offers": offers})
                slots[slot + "'s" * depth] = naming.id
        evidence = Evidence.of(
            message, message.content[assertion.start : assertion.end].strip()[:_LONGEST_QUOTE]
        )
        claim = Claim(
            id=claim_id,
            assertion=assertion,
            evidence=evidence,
            signature=message.id if message.typed else _signature(message.id, assertion),
            namings=slots,
            is_typed=message.typed,
            place=place,
        )
        claims += [claim, *(_repeated(claim, said_at) for said_at in message.repeated_at)]
    return claims


def _repeated(claim: Claim, said_at: datetime) -> Claim:
    own_id = content_id(claim.signature, iso(said_at))
    evidence = claim.evidence.model_copy(update={"said_at": said_at})
    return claim.model_copy(
        update={"id": own_id, "signature": own_id, "evidence": evidence, "is_repeat": True}
    )


def bound(
    claim: Claim,
    namings: Mapping[str, Naming],
    predicates: Predicates,
    corrected_at: datetime | None,
) -> Claim:
    """The claim with its entities, its predicate and its place in the fold."""
    entities = {slot: namings[naming_id].entity_id for slot, naming_id in claim.namings.items()}
    said, update = claim.assertion, {"entities": entities, "corrected_at": corrected_at}
    if not isinstance(said, FactAssertion):
        group = content_id(entities["subject"], _topic(said))
        cells = []
        if claim.is_typed and isinstance(said, EventAssertion):
            cells = [cell_tag(group, said.text.casefold(), said.period)]
        return claim.model_copy(update={**update, "group": group, "cells": tuple(cells)})
    if link := claim.link:
        said = said.model_copy(update={"predicate": link.predicate, "attribute": link.attribute})
        _follow(link, entities)
    slot = predicates.slot(said)
    group = content_id(entities["subject"], slot.topic)
    values = [entities[end] for end in ("object", "previous") if end in entities]
    if slot.single or not _names_all_it_bears_on(said, is_typed=claim.is_typed):
        values = []
    return claim.model_copy(
        update={
            **update,
            "group": group,
            "predicate": slot.predicate,
            "declared": slot.declared,
            "apart": slot.apart,
            "cells": tuple(cell_tag(group, slot.predicate, value) for value in values),
        }
    )


def _follow(link: Link, entities: dict[str, str]) -> None:
    """Gives a claim the subject that it is linked to, and keeps those that were spoken of."""
    if link.subject:
        ends = [end for end in ("subject", "object", "previous") if end in entities]
        entities |= {f"spoken {end}": entities[end] for end in ends}
        entities["subject"] = link.subject
    if link.turned:
        entities["object"] = entities["spoken subject"]
        entities.pop("previous", None)


def _names_all_it_bears_on(said: FactAssertion, *, is_typed: bool) -> bool:
    """Chat's "I quit the choir" may end a value of another name."""
    if is_typed or said.object is None:
        return said.object is not None
    adds = said.modality == "asserted" and said.phase in ("holds", "begins") and not said.until
    return adds and not (said.attribute or said.previous or said.corrects or said.replaces)


def said_order(claim: Claim) -> tuple[datetime, str, int, str]:
    """Ties are broken by content, never by arrival."""
    return claim.evidence.said_at, claim.evidence.message_id, claim.place, claim.id


def evidence_of(claims: list[Claim]) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(claim.evidence for claim in sorted(claims, key=said_order)))


def _topic(assertion: Assertion) -> Topic:
    if isinstance(assertion, EventAssertion):
        return "event", stem(assertion.head.casefold())
    if isinstance(assertion, AliasAssertion):
        return "alias", ""
    return topic_of(assertion.predicate, attribute=assertion.attribute)


def _signature(message_id: str, assertion: Assertion) -> str:
    value = assertion.object if isinstance(assertion, FactAssertion) else None
    said = value.name.casefold() if value else assertion.start
    return content_id(message_id, _topic(assertion), said)


def _christened(assertion: AliasAssertion) -> Mention:
    """ "A cat ... her name is Miso" is about Miso, and no other cat."""
    thing, alias = assertion.subject, assertion.alias
    return Mention(
        name=alias.name,
        form="name",
        type=alias.type if thing.type == "thing" else thing.type,
        noun=thing.noun or alias.noun,
        owner=thing.owner or alias.owner,
    )


def _mentions(assertion: Assertion) -> Iterator[tuple[str, Mention, Mention | None]]:
    yield "subject", assertion.subject, None
    if isinstance(assertion, AliasAssertion):
        if assertion.subject.form in ("name", "speaker"):
            yield "alias", assertion.alias.model_copy(update={"form": "name"}), assertion.subject
    elif isinstance(assertion, EventAssertion):
        for index, argument in enumerate(assertion.arguments):
            yield str(index), argument.mention, None
    else:
        for slot, mention in ("object", assertion.object), ("previous", assertion.previous):
            if mention:
                yield slot, mention, None


def _namings(mention: Mention, day: date, alias_of: Mention | None) -> list[Naming]:
    """The naming of a mention, then those of its possessors."""
    dated = mention.form in ("name", "role") and not mention.exact
    if mention.owner and not dated:
        mention = mention.model_copy(update={"owner": None})
    owners = _namings(mention.owner, day, None) if mention.owner else []
    spelt = [m.model_dump_json(exclude_defaults=True) for m in (mention, alias_of) if m]
    naming = Naming(
        id=content_id(spelt, day if dated else None),
        mention=mention,
        day=day if dated else None,
        owner_id=owners[0].id if owners else "",
        alias_of=alias_of,
    )
    return [naming, *owners]
