"""Slot linking: which of a subject's slots a claim changes, where its words do not settle that.

"Acme downgraded to Pro" changes a typed `tier`, and "ditched Halifax for Starling" changes
whatever held Halifax. The result depends on the claims alone, and not on their order of arrival.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from graphmem.history.claims import said_order
from graphmem.history.names import heads, initials
from graphmem.history.predicates import Predicates
from graphmem.language.terms import stem
from graphmem.model.assertion import FactAssertion, Mention
from graphmem.model.claim import AKIN, Claim, Link
from graphmem.resources import words

UNKNOWN = "unknown"  # the predicate of a value for which no slot was found, and which is no fact
SURE = 0.5  # a claim that is less sure can change a slot, but not open one
_WIDEST_LEAP = 10  # the factor by which an amount can change and be known by its size alone


@dataclass
class _Slot:
    link: Link
    sort: str
    implied: bool
    values: set[str] = field(default_factory=set)
    latest: Mention | None = None
    is_typed: bool = False


def link_slots(claims: Iterable[Claim], predicates: Predicates) -> dict[str, Link | None]:
    """By claim id, for the loose ones among the claims about one subject."""
    slots: dict[str, _Slot] = {}
    links: dict[str, Link | None] = {}
    for claim in sorted(claims, key=lambda claim: (not claim.is_typed, said_order(claim))):
        said = claim.fact
        name = predicates.resolve(said.predicate)
        own = slots.get(name) or _Slot(
            Link(predicate=name, attribute=said.attribute), said.slot, said.implied
        )
        slot = own
        if claim.is_loose:
            others = [s for n, s in slots.items() if not predicates.merges.kept_apart(n, name)]
            slot = _by_value(claim, own, others) or _by_name(said, own, others, predicates) or own
            if said.subject_is == "unknown" or (said.confidence < SURE and slot.latest is None):
                slot = _Slot(Link(predicate=UNKNOWN, attribute=True), "", True)
            link = slot.link
            if slot.is_typed and said.attribute and not said.previous:
                link = link.model_copy(update={"attribute": True})  # it ends the typed value
            links[claim.id] = None if slot is own else link
        slot.is_typed |= claim.is_typed
        if slot.link.predicate != UNKNOWN and (said.modality == "asserted" or slot is own):
            slots[slot.link.predicate] = slot
        if said.modality == "asserted" and said.object:
            slot.values.add(claim.spoken("object"))
            slot.latest = said.object
    return links


def _by_value(claim: Claim, own: _Slot, slots: list[_Slot]) -> _Slot | None:
    """The slot that has held the value that the claim replaces, ends or goes back to."""
    said = claim.fact
    is_guess = said.implied or said.predicate in words("identity", "broad_predicates")
    value = claim.spoken("previous")
    if not value and (said.phase == "ends" or (said.implied and not own.values)):
        value = claim.spoken("object")
    if not value or value in own.values:
        return own if value else None
    holding = [
        slot
        for slot in slots
        if value in slot.values
        and slot.link.predicate not in words("identity", "lasting_predicates")
        if is_guess or said.slot or said.phase == "ends" or slot.link.predicate == "uses"
        if slot.sort != "relative" and said.predicate not in words("identity", "lasting_predicates")
    ]
    return holding[-1] if holding else None


def _by_name(
    said: FactAssertion, own: _Slot, slots: list[_Slot], predicates: Predicates
) -> _Slot | None:
    """The one slot whose name means the same, or that holds values of this sort."""
    if (
        own.latest is not None
        or not said.slot
        or said.slot in ("relative", "relation", "takes_medication")
    ):
        return None
    fitting = [slot for slot in slots if _could_follow(said.object, slot.latest)]
    name = own.link.predicate
    known = predicates.ontology.describe
    alike = [
        slot
        for slot in fitting
        if _is_alike(name, slot.link.predicate)
        or _noun(name) in known(slot.link.predicate).nouns
        or (not slot.sort and _noun(slot.link.predicate) in known(name).nouns)
    ]
    is_change = said.phase != "holds" or said.corrects
    if said.slot == "uses" and (not is_change or said.subject.form == "speaker"):
        return alike[0] if len(alike) == 1 else None  # one can use many things
    if not alike and said.slot == "unknown":
        is_literal = said.object is not None and said.object.form == "value"
        alike = [
            s
            for s in fitting
            if s.sort not in ("", "role", "owner", "relative", "relation", "takes_medication")
        ]
        alike = alike if is_literal or said.subject.form != "speaker" else []
        if len(alike) > 1 and said.object:
            alike = [s for s in alike if s.latest and s.latest.form == said.object.form]
    elif not alike and (said.implied or is_change):
        sorts = AKIN.get(said.slot, (said.slot,)) if is_change else (said.slot,)
        alike = [s for s in fitting if s.sort in sorts and (said.implied or s.implied)]
    return alike[0] if len(alike) == 1 else None


def _noun(predicate: str) -> str:
    return predicate.removeprefix("has_").replace("_", " ")


def _is_alike(new: str, old: str) -> bool:
    """ "exec sponsor" and "sponsor" are the "executive sponsor", and a "tier" is a "plan"."""
    synonyms, short, full = heads("slot_synonyms"), _noun(new), _noun(old)
    if synonyms.get(short, short) == synonyms.get(full, full) or short == initials(full):
        return True
    own, known = ([stem(synonyms.get(w, w)) for w in name.split()] for name in (short, full))
    if not known[-1].startswith(own[-1]):
        return False
    return all(any(word.startswith(part) for word in known) for part in own)


def _could_follow(new: Mention | None, old: Mention | None) -> bool:
    if new is None or old is None:
        return old is not None
    if new.number is not None and old.number is not None:
        low, high = sorted((abs(new.number), abs(old.number)))
        same_unit = not new.unit or not old.unit or stem(new.unit) == stem(old.unit)
        return same_unit and (not low or high <= low * _WIDEST_LEAP)
    return (new.period is None) == (old.period is None) and (
        (new.form == "value") == (old.form == "value")
    )


def holder_of(claim: Claim, alike: Sequence[Claim]) -> Link | None:
    """Whose slot "the target goes up to 320" changes: that of the one subject that has one."""
    said = claim.fact
    before = [
        other
        for other in alike
        if said_order(other) < said_order(claim) and other.fact.modality == "asserted"
        if not (other.link and (other.link.turned or other.link.predicate == UNKNOWN))
        if said.subject_is != "unknown" or _subject(other) != claim.spoken("subject")
        if said.implied
        or _is_alike(said.predicate, other.fact.predicate)
        or _is_alike(other.fact.predicate, said.predicate)
        if _could_follow(said.object, other.fact.object)
    ]
    holding = [c for c in before if c.spoken("object") == claim.spoken("previous")]
    # In "Ila has retired, and Tom is now the chair", Ila is not whose chair it is.
    holding = holding or [c for c in before if c.spoken("object") == claim.spoken("subject")]
    if said.slot in ("takes_medication", "uses", "relation", "relative") and not holding:
        # Many values hold at once here, so only the one that ends shows whose slot it is.
        before = [
            c
            for c in before
            if said.phase == "ends" and c.spoken("object") == claim.spoken("object")
        ]
    if not holding and said.subject_is == "likely":
        return None
    subjects = {_subject(other) for other in holding or before}
    names = {(other.link or other.fact).predicate for other in holding or before}
    if (
        len(subjects) != 1
        or (said.implied and len(names) != 1)
        or claim.spoken("subject") in subjects
    ):
        return None
    last = max(holding or before, key=said_order)
    link = last.link or Link(predicate=last.fact.predicate, attribute=last.fact.attribute)
    return link.model_copy(update={"subject": _subject(last)})


def _subject(claim: Claim) -> str:
    return (claim.link and claim.link.subject) or claim.spoken("subject")


def turned_round(claim: Claim, on_subject: Iterable[Claim]) -> Link | None:
    """Chat's "billing's owner is Teo", where typed facts say "Mira owns billing"."""
    verbs = sorted(other.fact.predicate for other in on_subject)
    if claim.fact.predicate != "owner" or not verbs or not claim.fact.object:
        return None
    return Link(predicate=verbs[0], attribute=False, subject=claim.spoken("object"), turned=True)
