"""Claims: a message's assertions, made ready for resolution and then sorted into groups."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime

from graphmem.history.names import Names
from graphmem.language.terms import stem
from graphmem.model.assertion import (
    AliasAssertion,
    Assertion,
    EventAssertion,
    Extraction,
    FactAssertion,
    Mention,
)
from graphmem.model.claim import Claim, Naming
from graphmem.model.graph import Evidence
from graphmem.model.message import Message
from graphmem.model.record import content_id

_LONGEST_QUOTE = 600


def claims_of(
    message: Message, extraction: Extraction, names: Names
) -> tuple[list[Claim], dict[str, Naming]]:
    """The claims of one message, not yet tied to entities, and the namings that they use."""
    christened = {
        assertion.subject: _christened(assertion)
        for assertion in extraction.assertions
        if isinstance(assertion, AliasAssertion) and assertion.subject.form in ("thing", "role")
    }
    claims, namings = [], {}
    for claim_id, assertion in extraction.by_id.items():
        slots = {}
        for slot, mention, alias_of in _mentions(assertion):
            chain = _namings(christened.get(mention, mention), message.said_at.date(), alias_of)
            for depth, naming in enumerate(chain):
                offers = tuple(sorted(names.links(naming.mention, naming.alias_of)[0]))
                namings[naming.id] = naming.model_copy(update={"offers": offers})
                slots[slot + "'s" * depth] = naming.id
        evidence = Evidence.of(
            message, message.content[assertion.start : assertion.end].strip()[:_LONGEST_QUOTE]
        )
        claims.append(
            Claim(
                id=claim_id,
                assertion=assertion,
                evidence=evidence,
                signature=_signature(message.id, assertion),
                namings=slots,
            )
        )
    return claims, namings


def bound(claim: Claim, namings: Mapping[str, Naming], corrected_at: datetime | None) -> Claim:
    entities = {slot: namings[naming_id].entity_id for slot, naming_id in claim.namings.items()}
    group = content_id(entities["subject"], _topic(claim.assertion))
    return claim.model_copy(
        update={"entities": entities, "group": group, "corrected_at": corrected_at}
    )


def said_order(claim: Claim) -> tuple[datetime, str, int, str]:
    """Ties are broken by content, never by arrival."""
    return claim.evidence.said_at, claim.evidence.message_id, claim.assertion.start, claim.id


def evidence_of(claims: list[Claim]) -> tuple[Evidence, ...]:
    return tuple(dict.fromkeys(claim.evidence for claim in sorted(claims, key=said_order)))


def _topic(assertion: Assertion) -> tuple[str, str]:
    """What, with the subject, decides which claims can bear on one another."""
    if isinstance(assertion, EventAssertion):
        return "event", stem(assertion.head.casefold())
    if isinstance(assertion, AliasAssertion):
        return "alias", ""
    if assertion.attribute:  # "the deadline" may be the "project deadline"
        return "attribute", stem(assertion.predicate.rpartition("_")[2].casefold())
    return "fact", assertion.predicate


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
    dated = mention.form in ("name", "role")
    if not dated:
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
