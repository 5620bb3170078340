"""Finding the notes that bear on a request."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from graphmem.language.embedder import Embedder
from graphmem.language.terms import terms
from graphmem.model.message import EVERY
from graphmem.model.notes import Note, Standing, of_form, with_term
from graphmem.model.results import ContextItem
from graphmem.model.time import spell_day
from graphmem.query.scope import Scope
from graphmem.store.interface import Vector

# The newest notes are compared by meaning, and all others are reached through their words, so
# that the cost is bounded however many there are.
NEWEST = 600
OBSERVATIONS = 100
PER_TERM = 40
REQUEST_TERMS = 24
NOTE_TERMS = 48
IN_CONTEXT = 8
LEAST_RELEVANCE = 0.27
# A habit is worth its few tokens even when it is only near the subject.
OBSERVATION_BONUS = 0.08
WORD_WEIGHT = 0.3


class Ranked(NamedTuple):
    note: Note
    score: float


def relevant_notes(question: str, scope: Scope) -> list[ContextItem]:
    """The live entries, observations, opinions and the like that belong in a context."""
    ranked = rank_notes(question, scope)[:IN_CONTEXT]
    return [
        ContextItem(kind="note", text=_dated(note, scope), said_at=note.written_at, score=score)
        for note, score in ranked
        if score >= ranked[0].score / 2
    ]


def _dated(note: Note, scope: Scope) -> str:
    day = note.written_at.date()
    return note.line if day == scope.now.date() else f"{note.line} (noted {spell_day(day)})"


def rank_notes(
    question: str, scope: Scope, *, wanted: Callable[[Note], bool] = lambda _: True
) -> list[Ranked]:
    """Relevant live notes, best first: by meaning and shared words, weighted by their outcomes."""
    asked = list(dict.fromkeys(terms(spaced(question))))[:REQUEST_TERMS]
    candidates = _candidates(asked, scope)
    notes = [
        note
        for note in candidates.values()
        if note.is_live(scope.now) and note.merged_into not in candidates and wanted(note)
    ]
    if not notes:
        return []
    cosines = vectors_of(notes, scope.embedder) @ scope.embedder.embed([spaced(question)])[0]
    held = Counter(term for note in notes for term in note.terms)
    rarity = {term: math.log(1 + len(notes) / max(held[term], 1)) for term in asked}
    relevant = []
    for note, cosine in zip(notes, cosines, strict=True):
        shared = sum(rarity[term] for term in asked if term in note.terms)
        score = float(cosine) + WORD_WEIGHT * shared / (sum(rarity.values()) or 1)
        if note.kind == "observation":
            score += OBSERVATION_BONUS
        if score >= LEAST_RELEVANCE:
            relevant.append(Ranked(note, score))
    standings = scope.reader.get(Standing, [note.id for note, _ in relevant])
    ranked = [Ranked(note, score * weight(standings.get(note.id))) for note, score in relevant]
    return sorted(ranked, key=lambda found: (-found.score, found.note.id))


def weight(standing: Standing | None) -> float:
    """From a half for what always fails to one and a half for what always works."""
    return 0.5 + standing.score if standing else 1.0


def _candidates(asked: Sequence[str], scope: Scope) -> dict[str, Note]:
    notes = scope.reader.range(Note, EVERY, limit=NEWEST, reverse=True)
    if len(notes) == NEWEST:
        for form in ("habit", "lesson"):
            notes += scope.reader.range(Note, of_form(form), limit=OBSERVATIONS, reverse=True)
        for term in asked:
            notes += scope.reader.range(Note, with_term(term), limit=PER_TERM, reverse=True)
    return {note.id: note for note in notes}


def spaced(text: str) -> str:
    """Keys such as "db.primaryHost" and "api_rate_limit" as words."""
    return re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[^\W\d])[_./:](?=[^\W\d])|_", " ", text)


def indexed(note: Note, embedder: Embedder, *, meaning: str | None = None) -> Note:
    """The note with the terms and vector that find it: those of `meaning`, else of its line."""
    text = spaced(meaning or note.line)
    vector = embedder.embed([text])[0]
    scaled = np.round(vector * 127 / np.abs(vector).max()).astype(np.int8)
    found_by = tuple(dict.fromkeys(terms(text)))[:NOTE_TERMS]
    update = {"terms": found_by, "vector": scaled.tobytes().hex(), "embedder": embedder.name}
    return note.model_copy(update=update)


def vectors_of(notes: Sequence[Note], embedder: Embedder) -> Vector:
    """A row for each note. Those of another embedder are embedded afresh, until a reflection."""
    stale = [note for note in notes if note.embedder != embedder.name]
    fresh = iter(embedder.embed([spaced(note.line) for note in stale]) if stale else ())
    rows = np.array(
        [
            np.frombuffer(bytes.fromhex(note.vector), dtype=np.int8)
            if note.embedder == embedder.name
            else next(fresh)
            for note in notes
        ],
        dtype=np.float32,
    )
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), dtype=np.float32)
