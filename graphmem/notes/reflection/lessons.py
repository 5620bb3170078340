"""Lessons: what the actions and memories that worked have in common."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from graphmem.language.terms import terms
from graphmem.model.message import EVERY
from graphmem.model.notes import Note, Outcome, note_id
from graphmem.notes.tenant import Tenant

LATEST_OUTCOMES = 2000
LEAST_SUCCESSES = 3
LEAST_RATE = 0.7
LEAST_LIFT = 0.3
# In standard errors. Words are many and nobody chose them, so chance favours some of them.
LEAST_SURPRISE = {"trait": 1.9, "word": 2.4}
MOST_LESSONS = 12
MOST_FEATURES = 4

Feature = tuple[str, str]  # "trait" or "word", and how it reads


def lessons(tenant: Tenant) -> list[Note]:
    outcomes = tenant.reader.range(Outcome, EVERY, limit=LATEST_OUTCOMES, reverse=True)
    subjects = tenant.reader.get(Note, {outcome.subject_id for outcome in outcomes})
    # Features that always come together are one lesson.
    together: dict[frozenset[int], list[Feature]] = defaultdict(list)
    for feature, having in _features(outcomes, subjects).items():
        together[frozenset(having)].append(feature)
    scored = []
    for having_all, features in together.items():
        inside = [outcomes[index] for index in sorted(having_all)]
        outside = [outcome for index, outcome in enumerate(outcomes) if index not in having_all]
        surprise = _surprise(inside, outside)
        if surprise >= min(LEAST_SURPRISE[source] for source, _ in features):
            scored.append((surprise, having_all, _note(features, inside, outside, subjects)))
    kept: list[tuple[frozenset[int], Note]] = []
    for _, having_all, note in sorted(scored, key=lambda one: (-one[0], one[2].id)):
        # A part of a stronger lesson says nothing new.
        if not any(having_all <= stronger for stronger, _ in kept):
            kept.append((having_all, note))
    return [note for _, note in kept[:MOST_LESSONS]]


def _features(outcomes: Sequence[Outcome], subjects: Mapping[str, Note]) -> dict[Feature, set[int]]:
    having: dict[Feature, set[int]] = defaultdict(set)
    spelling: dict[str, str] = {}
    for index, outcome in enumerate(outcomes):
        for name, value in outcome.traits.items():
            having["trait", f"{name}: {value}"].add(index)
        note = subjects.get(outcome.subject_id)
        # An entry's words may expire or be forgotten, and must not live on in a lesson.
        for word in note.text.split() if note and note.form == "action" else ():
            if term := " ".join(terms(word)):
                having["word", spelling.setdefault(term, word.strip(".,;:!?\"'()"))].add(index)
    return {feature: found for feature, found in having.items() if len(found) >= LEAST_SUCCESSES}


def _successes(outcomes: Sequence[Outcome]) -> int:
    return sum(outcome.value > 0.5 for outcome in outcomes)


def _surprise(inside: Sequence[Outcome], outside: Sequence[Outcome]) -> float:
    """A two-proportion z score, or 0 where the difference is too small to act on."""
    if not outside or _successes(inside) < LEAST_SUCCESSES:
        return 0.0
    rate = _successes(inside) / len(inside)
    lift = rate - _successes(outside) / len(outside)
    if rate < LEAST_RATE or lift < LEAST_LIFT:
        return 0.0
    pooled = _successes([*inside, *outside]) / (len(inside) + len(outside))
    return lift / math.sqrt(pooled * (1 - pooled) * (1 / len(inside) + 1 / len(outside)))


def _note(
    features: Sequence[Feature],
    inside: Sequence[Outcome],
    outside: Sequence[Outcome],
    subjects: Mapping[str, Note],
) -> Note:
    traits = sorted(text for source, text in features if source == "trait")[:MOST_FEATURES]
    shared = [f'"{text}"' for source, text in features if source == "word"][:MOST_FEATURES]
    common = ", ".join(traits or shared)
    worked = [outcome for outcome in inside if outcome.value > 0.5]
    examples = [subjects[o.subject_id] for o in worked if o.subject_id in subjects]
    example = next((f" For example: {n.text[:160]}" for n in examples if n.form == "action"), "")
    return Note(
        id=note_id("lesson", ", ".join(traits or sorted(shared)).casefold()),
        form="lesson",
        kind="observation",
        key=f"what works: {common}",
        text=(
            f"What works: {common} ({len(worked)} of {len(inside)} succeeded, against "
            f"{_successes(outside)} of {len(outside)} otherwise).{example}"
        ),
        written_at=inside[0].at,
        confidence=round((len(worked) + 1) / (len(inside) + 2), 3),
        sessions=len({outcome.session_id or outcome.at.date() for outcome in worked}),
    )
