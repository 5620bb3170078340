"""Which entity of a claim fills the gap that a question leaves."""

import numpy as np

from graphmem.model.graph import Event, Fact
from graphmem.query.binding.candidates import surroundings
from graphmem.query.binding.claims import Claim, Part
from graphmem.query.binding.lexicon import (
    has_family,
    kinds,
    other_names,
    stemmed,
    stems,
    type_asked_by,
)
from graphmem.query.description import Wanted
from graphmem.query.inquiry import Inquiry
from graphmem.resources import data, words
from graphmem.store.interface import Vector

GUESS = 0.8  # the fit of an entity that only its place in the sentence speaks for
_PLACING = ("in", "at", "to", "into", "from", "near", "on", "around")
# Measured on MiniLM: a name and its sentence have a cosine of 0.22 to 0.6 with their own kind,
# which may trail a wrong kind by 0.1; where they plainly are of one kind, others trail by 0.3.
_ALIKE, _BEHIND = 0.18, 0.13
_AKIN = 0.4
_category_vectors: dict[str, Vector] = {}


def fit_value(
    wanted: Wanted, part: Part, claim: Claim, inquiry: Inquiry, *, guessing: bool
) -> float:
    """From 0, where the entity is of another kind, to 1.

    Only with `guessing` can an entity of no known kind fit a noun.
    """
    if wanted.named and not part.entity.named:
        return 0.0
    if wanted.noun in words("binding", "journeys") and (place := _destination(claim)):
        return 0.94 * (part is place)
    fit = _fit_noun(wanted, part, claim, inquiry) if wanted.noun else 1.0
    if fit is None:
        fit = _guess(wanted.noun, part, claim, inquiry) if guessing else 0.0
    return fit and fit * _fit_sort(wanted, part, claim) * _fit_role(wanted, part, claim)


def _destination(claim: Claim) -> Part | None:
    """A trip is known by where it went."""
    placed = (p for p in claim.parts if p.entity.named and p.role in ("to", "in"))
    return next(placed, None) if isinstance(claim.record, Event) else None


def is_kind(noun: str, part: Part) -> bool:
    known = part.words | {stems(kind)[-1] for kind in part.kinds}
    return any(word in known or other_names(word) & known for word in stems(noun)[-1:])


def _fit_noun(wanted: Wanted, part: Part, claim: Claim, inquiry: Inquiry) -> float | None:
    """None where nothing is known either way."""
    noun = wanted.noun
    *modifiers, head = stems(noun) or [""]
    is_country = part.entity.name.lower().removeprefix("the ") in words("binding", "countries")
    if noun == "country" or (is_country and noun in ("city", "town")):
        return 0.95 if noun == "country" and (is_country or is_kind(noun, part)) else 0.0
    is_body = claim.predicate.object in ("organization", "school", "group")
    if is_body and noun in ("city", "town", "subject", "major", "role", "title", "job title"):
        return 0.0
    if part.role == "object" and any(stems(n) == stems(noun) for n in claim.predicate.nouns):
        return _fit_listed(noun, part, claim)
    if _is_its_attribute({*modifiers, head}, claim):
        return 0.97 + 0.03 * (len(modifiers) + 1 == len(claim.label_words))
    fit = _fit_head(noun, head, part, claim)
    known = claim.words | claim.kinds | stemmed("idle_modifiers")
    missing = {word for word in modifiers if not _among(word, known)}
    if fit == 0 or not missing:
        return fit
    if not missing <= claim.quoted:
        around = frozenset(stems(surroundings(claim, inquiry)))
        missing = {word for word in missing if not _among(word, around)}
    if missing <= claim.quoted:
        return fit and fit * 0.87
    # The asker of "which campus groups am I in?" knows what kind they are.
    is_glossed = (
        wanted.plural and claim.predicate.cardinality == "many" and bool(claim.predicate.phrase)
    )
    return fit * 0.8 if fit and is_glossed and claim.predicate.object != "person" else 0.0


def _is_its_attribute(asked: set[str], claim: Claim) -> bool:
    """Whether a noun phrase is the predicate in other words: "best 5k time" for 5k_pb."""
    if not isinstance(claim.record, Fact) or claim.predicate.phrase:
        return False
    label = claim.label_words - {"has", "person"}
    rest = {word for word in asked if not _among(word, label)}
    is_whole = bool(label) and all(_among(word, frozenset(asked)) for word in label)
    return is_whole and rest <= stemmed("idle_modifiers") | stemmed("measures")


def _fit_listed(noun: str, part: Part, claim: Claim) -> float:
    """A noun of the predicate may still be narrower than it: a sport is not any hobby."""
    predicate = claim.predicate
    if noun == predicate.object or is_kind(noun, part):
        return 1.0
    rivals = (part.kinds | set(part.entity.nouns)) & set(predicate.nouns) - {predicate.object}
    if predicate.cardinality == "many" and predicate.object != "person":
        if noun in claim.ontology.kinds and part.kinds:
            return 0.0
        return GUESS if rivals else 0.97
    return 0.99


def _fit_head(noun: str, head: str, part: Part, claim: Claim) -> float | None:
    record, last = claim.record, noun.rpartition(" ")[2]
    if isinstance(record, Fact) and part.role == "object":
        label = stems(record.predicate)
        if label[-1] == "count" != head:
            return 0.0
        if _among(head, frozenset(label)):
            return 1.0 if set(label) - {"has"} <= set(stems(noun)) else 0.93
        if _among(head, claim.label_words) and last not in claim.ontology.kinds:
            return 0.9
    if claim.predicate.object == "person" and not _may_name(last, claim):
        return 0.0
    if is_kind(noun, part) or _is_kind_of_role(head, part, claim):
        return 0.94
    if last in words("binding", "anywhere") and _type_of(part, claim) in (
        "organization",
        "group",
        "school",
    ):
        return 0.86
    asked_type = type_asked_by(last)
    if asked_type == _type_of(part, claim) and (
        asked_type != "organization"
        or last in ("company", "firm", "business")
        or claim.predicate.object == asked_type
    ):
        return 0.88 if isinstance(record, Event) or last in ("place", "person") else 0.85
    if asked_type and _type_of(part, claim) in ("date", "quantity"):
        return 0.0
    if last in ("city", "town") and part.role == "in" and part.entity.named:
        return 0.85
    # Kinds that are both known, and differ, rule it out: a cat is no dog.
    if part.kinds and (last in claim.ontology.kinds or kinds(last, claim.ontology)):
        return 0.0
    return None


def _is_kind_of_role(head: str, part: Part, claim: Claim) -> bool:
    """A son is a child, though he was only ever called a boy."""
    own = claim.predicate.nouns[:1] if part.role == "object" and claim.is_relation else ()
    above = frozenset(stems(" ".join(k for noun in own for k in claim.ontology.kinds_of(noun))))
    return _among(head, above - {"person", "job"})


def _may_name(noun: str, claim: Claim) -> bool:
    """A son is a child. But my dentist is not "my doctor", nor Sara's partner her brother."""
    rivals = [p for p in claim.ontology.predicates.values() if noun in p.nouns]
    above = {kind for own in claim.predicate.nouns for kind in claim.ontology.kinds_of(own)}
    return all(p.cardinality == "many" and not above.isdisjoint(p.nouns) for p in rivals)


def _guess(noun: str, part: Part, claim: Claim, inquiry: Inquiry) -> float:
    """An entity of no known kind is a restaurant if the talk around it was of eating."""
    asked_type = type_asked_by(noun.rpartition(" ")[2])
    if not part.entity.named and (asked_type or part.role not in ("object", "of")):
        return 0.0
    if noun.startswith(("colour", "color", "size")):
        return 0.0  # a quality, which no entity is
    if claim.predicate.object == "place" and not asked_type:
        return 0.0
    around = surroundings(claim, inquiry)
    evidence = (inquiry.vector(around) + inquiry.vector(part.entity.name)) / 2
    nearness = float(evidence @ inquiry.vector(noun))
    if _among(stems(noun)[-1], frozenset(stems(around))):
        fit = 0.86
    elif nearness < _nearest_rival(noun, evidence, inquiry) - _BEHIND:
        return 0.0
    elif nearness >= _ALIKE:
        fit = GUESS
    else:
        return 0.76 if part.role in ("object", "to", "at") and part.entity.named else 0.0
    if not part.entity.named and any(other.entity.named for other in claim.parts):
        fit -= 0.1  # "which train?" is not answered by "two seats"
    return fit + 0.03 * (asked_type == _type_of(part, claim)) + 0.2 * (nearness - _ALIKE)


def _nearest_rival(noun: str, evidence: Vector, inquiry: Inquiry) -> float:
    """The best fit among the kinds that are not the noun in another word, as film is for show."""
    categories = _categories(inquiry)
    rivals = categories[categories @ inquiry.vector(noun) < _AKIN]
    return float(np.max(rivals @ evidence, initial=0.0))


def _categories(inquiry: Inquiry) -> Vector:
    embedder = inquiry.scope.embedder
    if embedder.name not in _category_vectors:
        _category_vectors[embedder.name] = embedder.embed(data("binding")["categories"])
    return _category_vectors[embedder.name]


def _fit_sort(wanted: Wanted, part: Part, claim: Claim) -> float:
    type_ = _type_of(part, claim)
    if wanted.sort == "quantity":
        return 1.0 if part.entity.number is not None or type_ == "quantity" else 0.0
    if wanted.sort == "person":
        if type_ == "job":
            return 0.0
        if type_ == "person" or "person" in part.kinds:
            return 1.0
        is_body = type_ in ("organization", "group", "animal", "service")
        may_be = part.entity.named and (type_ != "place" or part.role == "with")
        return 0.93 if is_body else 0.85 if may_be else 0.0
    if wanted.sort == "place":
        if type_ == "place":
            return 1.0
        if type_ in ("organization", "school", "group") or "place" in part.kinds:
            return 0.96
        placed = part.role in _PLACING or (
            isinstance(claim.record, Fact)
            and claim.record.predicate.endswith(("_in", "_at", "recommends"))
        )
        if type_ in ("date", "quantity"):
            return 0.0
        return 0.88 if placed and part.entity.named else 0.75 if placed else 0.0
    return 1.0


def _fit_role(wanted: Wanted, part: Part, claim: Claim) -> float:
    if isinstance(claim.record, Fact) or part.role == "subject":
        return 1.0
    if wanted.preposition:
        is_alike = {part.role, wanted.preposition} <= {"at", "to", "in", "into"}
        return 1.0 if part.role == wanted.preposition else 0.98 if is_alike else 0.88
    if wanted.sort == "place":
        return 0.85 if part.role == "from" else 1.0
    if part.role == "object":
        return 1.0
    return 0.96 if wanted.noun or wanted.sort != "thing" else 0.7


def _type_of(part: Part, claim: Claim) -> str:
    """The ontology knows better than the name tagger what a predicate points at."""
    declared = claim.predicate.object if part.role == "object" else ""
    return declared if declared not in ("", "thing") else part.entity.type


def _among(word: str, known: frozenset[str]) -> bool:
    return word in known or not other_names(word).isdisjoint(known) or has_family(word, known)
