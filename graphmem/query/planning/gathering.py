"""Every candidate for a question: from the entities that it names, and from what search finds."""

import numpy as np

from graphmem.language.lexicon import other_names
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact
from graphmem.model.message import Passage
from graphmem.model.record import from_message
from graphmem.query.inquiry import Inquiry
from graphmem.query.planning.candidates import Candidate
from graphmem.query.planning.happenings import Happenings
from graphmem.query.planning.linking import Link, is_passed_over
from graphmem.query.planning.question import CONTENT
from graphmem.query.planning.similarity import Similarity
from graphmem.query.planning.slots import Slots

PASSAGES = 30
SENTENCES_FROM = 12  # passages
EVENTS_READ = 60  # the latest of each entity named
UNNAMED_STARTS = 4


def gather(similarity: Similarity, links: list[Link], inquiry: Inquiry) -> list[Candidate]:
    question, reader = similarity.question, inquiry.scope.reader
    asked = {question.stems[index] for index in np.flatnonzero(question.of(*CONTENT))}
    asked |= {other for word in asked for other in other_names(word)}
    hits = reader.match(sorted(filter(str.isalnum, asked)), PASSAGES) if asked else []
    passages = list(inquiry.get(Passage, (hit.passage_id for hit in hits)).values())
    rank = {p.message_id: place for place, p in reversed(list(enumerate(passages)))}
    sources = list(map(from_message, rank))
    facts, events = reader.find(Fact, sources), reader.find(Event, sources)
    drawn: list[Fact | Event] = [*facts, *events]

    # The subject may go unnamed: "what's the parking fee?".
    facts.sort(key=lambda fact: min(rank.get(e.message_id, PASSAGES) for e in fact.evidence))
    linked = {link.entity.id for link in links}
    unnamed = [id_ for id_ in dict.fromkeys(f.subject_id for f in facts) if id_ not in linked]
    subjects = inquiry.get(Entity, unnamed[:UNNAMED_STARTS]).values()
    starts = [entity for entity in subjects if not is_passed_over(entity, question)]
    slots = Slots(similarity, inquiry, passages)
    found = [candidate for link in links for candidate in slots.paths_from(link)]
    is_personal = question.of("self").any() or question.linked.any()
    for entity in (e for e in starts if e.type != "person" or e.id == OWNER_ID or not is_personal):
        found += slots.paths_from(Link(entity, similarity.none(), 0.0), hops=2)

    for link in links:
        events += reader.range(Event, f"entity:{link.entity.id}", limit=EVENTS_READ, reverse=True)
    happenings = Happenings(similarity, links, inquiry)
    found += happenings.events(inquiry.keep(events))
    found += happenings.sentences(passages[:SENTENCES_FROM], drawn)
    matches = _matches(passages, similarity)
    for candidate in found:
        cited = (said.message_id for record in candidate.records for said in record.evidence)
        match = max((matches.get(id_, 0.0) for id_ in cited), default=0.0)
        candidate.features = {**candidate.features, f"{candidate.source}:match": match}
    return found


def _matches(passages: list[Passage], similarity: Similarity) -> dict[str, float]:
    """By message, how much of the question it has, beside the best. Rare words count most."""
    if not passages:
        return {}
    content = similarity.question.of(*CONTENT)
    covers = np.array([similarity.of_text(passage.text) * content for passage in passages])
    totals = covers @ np.log1p(len(passages) / covers.sum(axis=0).clip(1))
    best_last = np.argsort(totals, kind="stable")
    return {passages[n].message_id: float(totals[n] / max(totals.max(), 1e-9)) for n in best_last}
