"""Slot linking: which slot a claim from chat is about, where its words need not settle that.

"Bumped to 15%" changes Acme's discount, and "Acme downgraded to Pro" a typed `tier`. A claim may
join a slot of the claims around it, open a slot, or be no fact. Fitted weights choose.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from graphmem.history.predicates import Predicates
from graphmem.history.slot_features import (
    Slot,
    Told,
    doubt_features,
    is_another_slot,
    joining_features,
    opening_features,
    subject_features,
)
from graphmem.model.claim import Claim, Link
from graphmem.resources import Features, score, words

WEIGHTS = "slot_weights"  # made by training/fit_slots.py
UNKNOWN = "unknown"  # the predicate of a claim for which no slot was found, and which is no fact
_MOST_SUBJECTS = 5  # other subjects under which a claim may open a slot
_WORTH_NOTING = 0.1  # the chance from which a slot that was not chosen is noted as a rival


class Option(NamedTuple):
    link: Link
    features: Features
    slot: Slot | None = None  # the one that it joins


def link_of(claim: Claim, around: Sequence[Claim], predicates: Predicates) -> Link | None:
    """`around` holds the typed claims of its subject, and then chat's earlier claims in order."""
    if not claim.fact.slot:
        return _by_value(claim, around)
    found = options(claim, around, predicates)
    odds = [math.exp(min(score(WEIGHTS, option.features), 30)) for option in found]
    ranked = sorted(zip(odds, found, strict=True), key=lambda pair: -pair[0])
    chance, best = ranked[0][0] / sum(odds), ranked[0][1]
    rivals = {
        option.slot.key: round(each / sum(odds), 2)
        for each, option in ranked[1:3]
        if option.slot and each / sum(odds) >= _WORTH_NOTING
    }
    return best.link.model_copy(update={"chance": round(chance, 2), "rivals": rivals})


def options(claim: Claim, around: Sequence[Claim], predicates: Predicates) -> list[Option]:
    told, said = Told.of(claim), claim.fact
    name = predicates.resolve(said.predicate)
    slots = list(_slots(claim, around, predicates))
    found = [Option(Link(predicate=UNKNOWN, attribute=True), doubt_features(told))]
    taken = set()
    for slot in slots:
        if slot.predicate == name:
            taken.add(slot.subject)
        if _may_join(told, slot, name, predicates):
            features = joining_features(told, slot, name, predicates.ontology)
            found.append(Option(_link(claim, slot, name), features, slot))
    if name == UNKNOWN:
        return found
    own = claim.spoken("subject")
    opened = Link(predicate=said.predicate, attribute=said.attribute)
    is_anyones = said.subject_is == "unknown" and (said.implied or told.is_personal)
    if own not in taken and not is_anyones:
        found.append(Option(opened, opening_features(told, slots, is_own=True)))
    latest = {slot.subject: slot for slot in reversed(slots) if slot.subject not in (*taken, own)}
    others = [slot for slot in latest.values() if told.may_be_about(slot)]
    for slot in sorted(others, key=lambda slot: slot.age)[:_MOST_SUBJECTS]:
        features = opening_features(told, slots, is_own=False) | subject_features(told, slot)
        found.append(Option(opened.model_copy(update={"subject": slot.subject}), features))
    return found


def _slots(claim: Claim, around: Sequence[Claim], predicates: Predicates) -> Iterator[Slot]:
    """The one last spoken of comes first."""
    ages = {claim.evidence.message_id: 0}
    grouped: dict[tuple[str, str], list[Claim]] = {}
    names: dict[str, frozenset[str]] = {}
    for other in reversed(around):
        ages.setdefault(other.evidence.message_id, len(ages))
        subject = other.spoken("subject")
        names[subject] = names.get(subject, frozenset()) | Told.of(other).subject_words
        link = other.link or Link(predicate=other.fact.predicate, attribute=False)
        if link.predicate != UNKNOWN:
            key = (not link.turned and link.subject) or subject, predicates.resolve(link.predicate)
            grouped.setdefault(key, []).append(other)
    for (subject, predicate), claims in grouped.items():
        age = ages[claims[0].evidence.message_id]
        yield Slot(
            subject, predicate, [*map(Told.of, claims)], names.get(subject, frozenset()), age
        )


def _may_join(told: Told, slot: Slot, name: str, predicates: Predicates) -> bool:
    if slot.subject != told.subject and not told.may_be_about(slot):
        return False
    if slot.subject != told.subject and told.ends_another(slot):
        return False
    if slot.predicate == name:
        return True
    if slot.subject != told.subject and told.is_personal:
        return False  # its subject or its predicate may have been misread, but hardly both
    if told.kind == UNKNOWN and told.replaces_another(slot):
        return False  # "from Jira to Linear" is no move of house
    if is_another_slot(told, slot, name, predicates.ontology):
        return False
    lasting = words("identity", "lasting_predicates")
    is_fixed = {name, slot.predicate} & lasting or "relative" in (told.kind, slot.told[0].kind)
    is_turned = any(each.claim.link and each.claim.link.turned for each in slot.told)
    return not (is_fixed or is_turned or predicates.merges.kept_apart(name, slot.predicate))


def _link(claim: Claim, slot: Slot, name: str) -> Link:
    said, first = claim.fact, slot.told[-1].claim
    attribute = (first.link or first.fact).attribute
    if first.is_typed:  # an attribute from chat ends the typed value
        attribute = attribute or (said.attribute and (not said.previous or name == slot.predicate))
    subject = "" if slot.subject == claim.spoken("subject") else slot.subject
    predicate = said.predicate if name == slot.predicate else slot.predicate
    return Link(predicate=predicate, attribute=attribute, subject=subject)


def _by_value(claim: Claim, around: Sequence[Claim]) -> Link | None:
    """Where a reader has named the predicate, only the value that ends can show a better one."""
    said = claim.fact
    is_broad = said.predicate in words("identity", "broad_predicates")
    value = claim.spoken("previous") or (claim.spoken("object") if said.phase == "ends" else "")
    holding = [
        other.link or Link(predicate=other.fact.predicate, attribute=other.fact.attribute)
        for other in around
        if (other.spoken("subject"), other.spoken("object")) == (claim.spoken("subject"), value)
        if is_broad or said.phase == "ends" or other.fact.predicate in ("uses", said.predicate)
    ]
    names = {link.predicate for link in holding}
    if not value or not names or said.predicate in names or UNKNOWN in names:
        return None
    if (names | {said.predicate}) & words("identity", "lasting_predicates"):
        return None
    return Link(predicate=holding[-1].predicate, attribute=holding[-1].attribute)


def turned_round(claim: Claim, on_subject: Iterable[Claim]) -> Link | None:
    """Chat's "billing's owner is Teo", where typed facts say "Mira owns billing"."""
    verbs = sorted(other.fact.predicate for other in on_subject)
    if claim.fact.predicate != "owner" or not verbs or not claim.fact.object:
        return None
    return Link(predicate=verbs[0], attribute=False, subject=claim.spoken("object"), turned=True)
