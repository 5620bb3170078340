"""One ranking of notes and messages, each labelled with its kind."""

from pydantic import AwareDatetime

from graphmem.language.terms import terms
from graphmem.model.assertion import Extraction
from graphmem.model.graph import Evidence, Fact
from graphmem.model.message import Passage
from graphmem.model.notes import Kind, Standing
from graphmem.model.record import Frozen, from_message
from graphmem.query.notes import LEAST_RELEVANCE, WORD_WEIGHT, rank_notes, weight
from graphmem.query.scope import Scope
from graphmem.query.search import search
from graphmem.query.staleness import later_mention
from graphmem.resources import words

CANDIDATES = 40


class Found(Frozen):
    """A search result. Outcomes can be recorded against its `id`."""

    id: str
    kind: Kind
    text: str
    key: str | None = None  # an entry's
    speaker: str | None = None  # a message's
    at: AwareDatetime
    expires_at: AwareDatetime | None = None
    confidence: float | None = None
    may_be_outdated_by: Evidence | None = None  # a later message that was not understood
    score: float


def search_everything(query: str, scope: Scope, *, limit: int, kind: Kind | None) -> list[Found]:
    found = [
        Found(
            id=note.id,
            kind=note.kind,
            text=note.text,
            key=note.key if note.form == "entry" else None,
            at=note.written_at,
            expires_at=note.expires_at,
            confidence=note.confidence,
            score=round(score, 3),
        )
        for note, score in rank_notes(query, scope, wanted=lambda n: kind in (None, n.kind))[:limit]
    ]
    if kind != "observation":
        said = _messages(query, scope, max(CANDIDATES, 2 * limit))
        found += [one for one in said if kind in (None, one.kind)]
    return [_checked(one, scope) for one in sorted(found, key=lambda one: -one.score)[:limit]]


def _checked(found: Found, scope: Scope) -> Found:
    facts = scope.reader.find(Fact, [from_message(found.id)]) if found.speaker else []
    told = (fact for fact in facts if any(said.quote in found.text for said in fact.evidence))
    later = next(filter(None, (later_mention(fact, scope) for fact in told)), None)
    return found.model_copy(update={"may_be_outdated_by": later})


def _messages(query: str, scope: Scope, limit: int) -> list[Found]:
    """Passages, scored again as notes are so that the two can be ranked together."""
    passages = [found.passage for found in search(query, scope, limit=limit)]
    if not passages:
        return []
    message_ids = {passage.message_id for passage in passages}
    extractions = scope.reader.get(Extraction, message_ids)
    standings = scope.reader.get(Standing, message_ids)
    vectors = scope.reader.vectors(passage.id for passage in passages)
    asked, meaning = set(terms(query)), scope.embedder.embed([query])[0]
    found = []
    for passage in passages:
        share = len(asked.intersection(terms(passage.text))) / (len(asked) or 1)
        cosine = float(vectors[passage.id] @ meaning) if passage.id in vectors else share / 2
        score = cosine + WORD_WEIGHT * share
        if score >= LEAST_RELEVANCE:
            found.append(
                Found(
                    id=passage.message_id,
                    kind=_kind(passage, extractions.get(passage.message_id)),
                    text=passage.text,
                    speaker=passage.speaker,
                    at=passage.said_at,
                    score=round(score * weight(standings.get(passage.message_id)), 3),
                )
            )
    return found


def _kind(passage: Passage, extraction: Extraction | None) -> Kind:
    """What states no fact is an experience: something that was said."""
    end = passage.start + len(passage.text)
    assertions = extraction.assertions if extraction else ()
    inside = [a for a in assertions if a.start < end and passage.start < a.end]
    predicates = {a.predicate for a in inside if a.kind == "fact"}
    if predicates & words("remarks", "opinion_predicates"):
        return "opinion"
    return "world" if predicates else "experience"
