"""Binding a whole description: its subject, hop by hop, and then its claims."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from graphmem.language.terms import terms
from graphmem.model.assertion import ASSISTANT, USER
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact
from graphmem.model.message import Passage
from graphmem.model.time import TICK, Period, iso
from graphmem.query.binding.candidates import RECENT, candidates, namesakes
from graphmem.query.binding.claims import Claim
from graphmem.query.binding.lexicon import is_animate, is_light, phase_of, stems
from graphmem.query.binding.matching import WEAKEST, Match, Matcher
from graphmem.query.description import RELATIVE, Description, Reference, Wanted
from graphmem.query.inquiry import SERIES, Inquiry
from graphmem.resources import words

TIE = 0.035  # scores nearer than this do not tell two claims apart
WIDE = 0.25  # where all of a kind are wanted, however each was told
MOST_HOPS = 5
MOST_SUBJECTS = 6


class Subject(NamedTuple):
    entity: Entity
    path: tuple[Fact, ...] = ()


def bind(
    about: Description,
    inquiry: Inquiry,
    *,
    wanted: Wanted | None = None,
    at: Period | None = None,
    any_verb: bool = False,
) -> list[Match]:
    """The claims that fit a description, best first, whether or not they came true.

    The roles of its subject are followed as they stood `at` a time, by default now.
    """
    reference = about.subject
    readings: list[tuple[list[Subject], tuple[str, ...]]] = [([], ())]
    if reference is not None:
        readings = _readings(reference, inquiry, at)
    found: list[Match] = []
    # "Which branch was my grandpa in?" is never answered by his name.
    own = {s.entity.id for subjects, _ in readings for s in subjects}
    is_someone = any(
        s.entity.type in ("person", "animal") for subjects, _ in readings[:1] for s in subjects
    )
    for subjects, essential in readings:
        ids = frozenset(subject.entity.id for subject in subjects)
        matcher = Matcher(
            about, wanted, inquiry, essential=essential, any_verb=any_verb, subject_ids=ids
        )
        searched = about.but(words=(*about.words, *" ".join(essential).lower().split()))
        for claim in candidates(searched, wanted, [s.entity for s in subjects], inquiry):
            fit, path = _fit_subject(claim, subjects, essential, inquiry)
            if not fit and wanted is None and _is_their_occasion(claim, about, subjects):
                fit = 0.92
            for match in matcher.matches(claim) if fit else ():
                if match.value and match.value.id in (own if is_someone else ids):
                    continue
                found.append(replace(match, score=match.score * fit, path=path))
    found.sort(key=lambda match: (-match.score, match.record.order(), match.record.id))
    unique = {(m.record.id, m.value and m.value.id): m for m in reversed(found)}
    return [match for match in reversed(unique.values()) if match.score >= WEAKEST]


def best(matches: Iterable[Match], margin: float = TIE) -> list[Match]:
    """Those that fit about as well as any."""
    found = list(matches)
    top = max((match.score for match in found), default=0.0)
    return [match for match in found if match.score >= top - margin]


def actual(matches: Iterable[Match]) -> list[Match]:
    return [match for match in matches if match.claim.is_actual]


def holding(matches: Sequence[Match], period: Period | None, inquiry: Inquiry) -> list[Match]:
    """The facts that held at some time in a period, or that hold now. The graph decides."""
    now = inquiry.scope.now
    start, stop = (period.start, period.end - TICK) if period else (now, now)
    predicates: dict[str, set[str]] = {}
    for match in matches:
        if isinstance(match.record, Fact):
            predicates.setdefault(match.record.subject_id, set()).add(match.record.predicate)
    held = {
        row["id"]
        for subject_id, names in predicates.items()
        for row in inquiry.rows(
            "facts_during",
            subject_id=subject_id,
            predicates=sorted(names),
            start=iso(start),
            stop=iso(stop),
            limit=SERIES,
        )
    }
    kept = [match for match in matches if match.record.id in held]
    return kept or (_named_by_then(matches, period, inquiry) if period else [])


def _named_by_then(matches: Sequence[Match], period: Period, inquiry: Inquiry) -> list[Match]:
    """Someone who later "left Acme", and had spoken of Acme before the time, was there by then."""
    later = [m for m in matches if isinstance(m.record, Fact) and m.record.valid_from >= period.end]
    if inquiry.is_long or len(later) < len(matches) or not later:
        return []
    first = min(later, key=lambda match: match.record.order())
    fact, value = first.record, first.claim.parts[0].entity
    if not isinstance(fact, Fact) or not fact.is_state or fact.began or not value.named:
        return []
    is_only_ended = fact.valid_to is not None and fact.valid_to - fact.valid_from <= TICK
    hits = inquiry.scope.reader.match(terms(value.name)[:1], RECENT) if is_only_ended else []
    passages = inquiry.get(Passage, (hit.passage_id for hit in hits))
    if not any(p.role == "user" and p.said_at < period.end for p in passages):
        return []
    inquiry.step(f"take {value.name} to have held since it was first spoken of")
    inquiry.doubt(0.8)
    return [first]


def not_ended(about: Description, inquiry: Inquiry) -> list[Match]:
    """The states that still hold, of those whose end a description speaks of: "cancel Hulu"."""
    verb = next(iter(stems(about.verb)), "")
    if phase_of(verb, (*about.particles, *about.words)) != "ends":
        return []
    states = [match for match in bind(about.but(verb="have"), inquiry) if match.is_state]
    return holding(best(actual(states)), None, inquiry)


def resolve(reference: Reference, inquiry: Inquiry, at: Period | None = None) -> list[Subject]:
    subjects = [Subject(entity) for entity in _named(reference.name, inquiry)]
    for role in reference.roles if len(reference.roles) <= MOST_HOPS else ():
        subjects = [s for subject in subjects for s in _hop(subject, role, inquiry, at)]
        subjects = subjects[:MOST_SUBJECTS]
    return subjects if len(reference.roles) <= MOST_HOPS else []


def _readings(
    reference: Reference, inquiry: Inquiry, at: Period | None
) -> list[tuple[list[Subject], tuple[str, ...]]]:
    """ "My dog" is someone of whom things are said; "my trip" is a word in my own events."""
    subjects = resolve(reference, inquiry, at)
    readings: list[tuple[list[Subject], tuple[str, ...]]] = [(subjects, ())] if subjects else []
    if reference.roles:
        owners = resolve(Reference(name=reference.name, roles=reference.roles[:-1]), inquiry, at)
        if owners:
            readings.append((owners, reference.roles[-1:]))
        if not owners or not subjects:
            name = () if reference.name in (USER, ASSISTANT) else (reference.name,)
            if len(essential := (*name, *reference.roles)) > 1:
                readings.append(([], essential))
    elif reference.name not in (USER, ASSISTANT, *inquiry.scope.profile.speakers):
        # The tagger takes many a hill for a person, so only a known relation rules out a thing.
        is_someone = any(s.entity.type == "person" and s.entity.nouns for s in subjects)
        readings += [] if is_someone else [([], (reference.name,))]
    return readings


def _named(name: str, inquiry: Inquiry) -> list[Entity]:
    owner = inquiry.scope.profile.owner
    if name == USER or (owner and name.casefold() == owner.casefold()):
        return inquiry.get(Entity, [OWNER_ID])
    if name in ("he", "she"):
        return _only_one(name, inquiry)
    found = inquiry.entities_called(name)
    if not found and " " in name:  # "Aunt May", "Dr Okafor"
        title, _, rest = name.partition(" ")
        if title.rstrip(".").lower() in words("binding", "titles") or is_animate(
            title, inquiry.scope.ontology
        ):
            found = inquiry.entities_called(rest)
    found = [entity for entity in found if entity.named] or found
    return found or namesakes(name, inquiry)


def _only_one(pronoun: str, inquiry: Inquiry) -> list[Entity]:
    """Whom "she" can mean, where the owner has told of just one woman or girl."""
    nouns = words("extraction", "male" if pronoun == "he" else "female")
    facts = [] if inquiry.is_long else inquiry.facts("facts_of", subject_id=OWNER_ID, limit=SERIES)
    known = inquiry.get(Entity, {fact.object_id for fact in facts})
    fitting = [entity for entity in known if nouns.intersection(entity.nouns)]
    return fitting if len(fitting) == 1 else []


def _hop(subject: Subject, role: str, inquiry: Inquiry, at: Period | None) -> list[Subject]:
    if role.endswith("-in-law") and not _follow(subject, role, inquiry, at):
        partners = _follow(subject, "partner", inquiry, at)
        kin = role.removesuffix("-in-law")
        return [found for partner in partners for found in _follow(partner, kin, inquiry, at)]
    return _follow(subject, role, inquiry, at)


def _follow(subject: Subject, role: str, inquiry: Inquiry, at: Period | None) -> list[Subject]:
    role, _, action = role.partition(RELATIVE)
    parts = role.removeprefix("ex-").split()
    former = role.startswith("ex-") or (bool(parts) and parts[0] in words("questions", "previous"))
    names = [word for word in parts[1:] if word.istitle()]
    kept = [word for word in parts if word not in (*names, *words("questions", "previous"))]
    noun = " ".join(kept).lower() or "partner"
    verb, *particles = action.split() or [""]
    about, wanted = Description(verb=verb, particles=tuple(particles)), Wanted(noun=noun)
    matcher = Matcher(about, wanted, inquiry)
    claims = candidates(about, wanted, [subject.entity], inquiry)
    own = [claim for claim in claims if claim.subject.entity.id == subject.entity.id]
    matches = (m for claim in own for m in matcher.matches(claim) if isinstance(m.record, Fact))
    found = [
        match
        for match in best(actual(matches), 2 * TIE)
        if set(stems(" ".join(names))) <= match.claim.parts[0].words
    ]
    held = holding(found, at, inquiry)
    if former:
        held = sorted((m for m in found if m not in held), key=lambda m: m.record.order())[-1:]
    elif not held:
        # A sister who was first mentioned later was a sister all the same.
        held = [m for m in found if m.period is None or at is None][-MOST_SUBJECTS:]
    if not found and subject.entity.id == OWNER_ID and not former:
        # Someone known only as "my mother" needs no fact to say whose she is.
        return [Subject(e) for e in inquiry.entities_called(f"my {noun}") if not e.named]
    reached: dict[str, Subject] = {}
    for match in held:
        if match.value and isinstance(match.record, Fact):
            inquiry.step(f"follow {subject.entity.name} to their {noun}, {match.value.name}")
            reached.setdefault(match.value.id, Subject(match.value, (*subject.path, match.record)))
    return list(reached.values())


def _fit_subject(
    claim: Claim, subjects: Sequence[Subject], owned: tuple[str, ...], inquiry: Inquiry
) -> tuple[float, tuple[Fact, ...]]:
    """How well a claim belongs to any of the subjects, and the path to that one."""
    record = claim.record
    if not subjects:
        is_other = claim.subject.is_animate and record.subject_id != OWNER_ID
        return (0.95 if is_other else 1.0), ()
    for subject in subjects:
        if claim.subject.entity.id == subject.entity.id:
            return 1.0, subject.path
    for subject in subjects:
        entity = subject.entity
        roles = {part.role for part in claim.parts if part.entity.id == entity.id}
        if isinstance(record, Fact):
            if roles and entity.id != OWNER_ID and not owned:
                return 0.9, subject.path  # "when was Hulu cancelled"
        elif roles - {"without"}:
            return 0.9, subject.path
        if _is_their_affair(claim, entity, owned, inquiry):
            return 0.9, subject.path
    return 0.0, ()


def _is_their_occasion(claim: Claim, about: Description, subjects: Sequence[Subject]) -> bool:
    """That Leo graduated is told as "I went to Leo's graduation"."""
    event = claim.record
    if not isinstance(event, Event) or stems(about.verb)[:1] == stems(event.verb)[:1]:
        return False
    labels = (label for s in subjects for label in (s.entity.name, *s.entity.nouns))
    is_theirs = any(f"{label}'s " in event.text for label in labels)
    return is_theirs and not is_light(" ".join(stems(about.verb)))


def _is_their_affair(
    claim: Claim, entity: Entity, owned: tuple[str, ...], inquiry: Inquiry
) -> bool:
    """What befell someone's things, or was done for them: "the cast came off"."""
    record = claim.record
    speakers = {evidence.speaker for evidence in record.evidence}
    if entity.id == OWNER_ID and (
        record.subject.casefold() == ASSISTANT or claim.is_the_assistants
    ):
        return isinstance(record, Event)
    own = {"user", inquiry.scope.profile.owner} if entity.id == OWNER_ID else {entity.name}
    if not speakers & own:
        return False
    if isinstance(record, Fact):
        return bool(owned) and not claim.subject.is_animate
    is_named = bool(owned) and bool({"my", "our"} & claim.label_words)  # "they fixed my boiler"
    return is_named or not claim.subject.is_animate
