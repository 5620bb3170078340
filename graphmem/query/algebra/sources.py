"""From a walk to findings: facts from the graph, events, or sentences from the passages."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

from graphmem.language.terms import terms
from graphmem.model.graph import Entity, Event, Fact, with_object, with_predicate
from graphmem.model.ontology import Ontology
from graphmem.model.query import Walk
from graphmem.model.words import name_words
from graphmem.query import lookup
from graphmem.query.algebra.findings import Finding, in_time_order
from graphmem.query.algebra.sentences import sentences_said
from graphmem.query.algebra.traversal import MOST_ROWS, Hop, Reach, Trail, compile_path, scan
from graphmem.query.algebra.windows import DAWN, Window
from graphmem.query.inquiry import Inquiry

# How long before it was first spoken of a value with no told start may be taken to have held.
_EARLIEST_GUESS = timedelta(days=365)
_SCANNED = 2_000  # facts


def find(
    walk: Walk, window: Window, reach: Reach, inquiry: Inquiry, *, loose: bool = False
) -> list[Finding]:
    """In time order. The window holds the hops; events and sentences of any time are given."""
    if walk.said:
        return in_time_order(Finding(s, edge=walk.edge) for s in sentences_said(walk.said, inquiry))
    scope = inquiry.scope
    start = inquiry.get(Entity, [walk.start]).get(walk.start)
    start = start or lookup.the_entity(scope.reader, scope.ontology, walk.start)
    if walk.events:
        trails = _trails(start, walk, window, "window", inquiry, loose=loose)
        return in_time_order(_events(walk, trails, inquiry))
    trails = _trails(start, walk, window, reach, inquiry, loose=loose)
    ends = inquiry.get(Entity, {end_id for _, end_id in trails})
    found = [
        Finding(facts[-1], ends[end_id], facts[:-1], walk.edge, assumed=loose)
        for facts, end_id in trails
        if walk.edge != "end" or facts[-1].valid_to
    ]
    return in_time_order(with_value(found, walk.value, inquiry))


def with_value(found: list[Finding], value: str, inquiry: Inquiry) -> list[Finding]:
    """By id or by any of its names, else by part of a name or by its kind."""
    if not value:
        return found
    asked = name_words(inquiry.scope.ontology.canonical_name(value))
    valued = [(finding, finding.value) for finding in found if finding.value]
    exact = [
        finding
        for finding, entity in valued
        if entity.id == value or asked in map(name_words, (entity.name, *entity.aliases))
    ]
    return exact or [
        finding
        for finding, entity in valued
        if set(asked) <= set(name_words(entity.name))
        or value in kinds_of(entity, inquiry.scope.ontology)
    ]


def kinds_of(entity: Entity, ontology: Ontology) -> set[str]:
    """A person's name says nothing of their kind: Iris is no flower."""
    is_someone = entity.named and entity.type in ("person", "animal")
    spelt = () if is_someone else (entity.name.lower(), *name_words(entity.name))
    kinds = {kind for word in (*spelt, *entity.nouns) for kind in ontology.kinds_of(word)}
    return kinds - set(spelt) | set(entity.nouns)


def hop_of(step: str, inquiry: Inquiry) -> Hop:
    """A step as the graph stores it: "employs" is "works_at" from the other end."""
    ontology = inquiry.scope.ontology
    stored = [inquiry.scope.stored_as(name.strip()) for name in step.lstrip("^").split("|")]
    names = tuple(dict.fromkeys(name for name, _ in stored))
    if all(ontology.describe(name).inverse == name for name in names):
        return Hop(names, "either")
    return Hop(names, "backwards" if step.startswith("^") != stored[0][1] else "forwards")


def _trails(
    start: Entity | None, walk: Walk, window: Window, reach: Reach, inquiry: Inquiry, *, loose: bool
) -> list[Trail]:
    hops = [hop_of(step, inquiry) for step in walk.path]
    if start is None or not hops:
        return [((), start.id)] if start else []
    inquiry.step(f"follow {' then '.join(walk.path)} from {start.name}")
    if loose:
        return _loose_trails(start.id, hops, window, reach, inquiry)
    # Both ways give the same trails. In a small graph, reading records is the quicker.
    if not inquiry.scope.is_whole or (
        inquiry.is_trial and inquiry.scope.reader.count(Fact) <= _SCANNED
    ):
        return list(scan(start.id, hops, window, reach, partial(_facts_from, inquiry)))
    ends = [] if walk.events or not walk.value else list(inquiry.get(Entity, [walk.value]))
    rows = inquiry.rows(*compile_path(start.id, hops, window, reach, ends))
    if len(rows) == MOST_ROWS:
        inquiry.doubts.add("incomplete")
    columns = [f"fact{n}" for n in range(1, len(hops) + 1)]
    facts = inquiry.get(Fact, {row[column] for row in rows for column in columns})
    return [
        (tuple(facts[row[column]] for column in columns), row["id"])
        for row in rows
        if all(row[column] in facts for column in columns)  # unless a writer has just replaced it
    ]


def _facts_from(inquiry: Inquiry, entity_id: str, hop: Hop) -> list[Fact]:
    tags = [with_predicate(entity_id, p) for p in hop.predicates if hop.direction != "backwards"]
    tags += [with_object(entity_id, p) for p in hop.predicates if hop.direction != "forwards"]
    known, reader = inquiry.scope.records, inquiry.scope.reader
    for tag in tags:
        if ("tag", tag) not in known:
            known["tag", tag] = inquiry.keep(reader.range(Fact, tag, limit=MOST_ROWS))
    return [fact for tag in tags for fact in known["tag", tag]]


def _loose_trails(
    start_id: str, hops: list[Hop], window: Window, reach: Reach, inquiry: Inquiry
) -> list[Trail]:
    """With facts taken to hold wherever they may have: a sister was one before she was named."""

    def stretched(entity_id: str, hop: Hop) -> list[Fact]:
        facts = [fact for fact in _facts_from(inquiry, entity_id, hop) if fact.is_state]
        over = DAWN
        for index, fact in enumerate(facts):
            is_answer = hop is hops[-1] and reach == "window"
            earliest = fact.valid_from - _EARLIEST_GUESS if is_answer else DAWN
            start = fact.valid_from if fact.began else min(fact.valid_from, max(over, earliest))
            end = max(fact.ended.end, fact.valid_to) if fact.ended and fact.valid_to else None
            facts[index] = fact.model_copy(
                update={"valid_from": start, "valid_to": end or fact.valid_to}
            )
            over = max(over, fact.valid_to or over)
        return facts

    return [
        (tuple(inquiry.get(Fact, [fact.id])[fact.id] for fact in facts), end_id)
        for facts, end_id in scan(start_id, hops, window, reach, stretched)
    ]


def _events(walk: Walk, trails: list[Trail], inquiry: Inquiry) -> list[Finding]:
    path = trails[0][0] if trails else ()
    by_id = inquiry.get(Event, walk.events)
    found = [Finding(event, path=path, edge=walk.edge) for event in by_id.values()]
    if walk.path and not trails:
        return []
    asked = [set(terms(words)) for words in walk.events if words not in by_id]
    for facts, entity_id in trails if asked else ():
        own = inquiry.scope.reader.range(Event, f"entity:{entity_id}", limit=MOST_ROWS)
        found += [
            Finding(event, path=facts, edge=walk.edge)
            for event in own
            if any(words <= set(terms(f"{event.subject} {event.text}")) for words in asked)
        ]
    if not walk.role:
        return found
    valued = [
        replace(finding, value=entity)
        for finding in found
        for role, entity_id, name in participants(finding.record)
        if walk.role in roles_of(role, entity := inquiry.entity(entity_id, name))
    ]
    return with_value(valued, walk.value, inquiry)


def roles_of(role: str, entity: Entity) -> list[str]:
    """What picks it out in an event: "visited Riga" and "flew to Oslo" both have a place."""
    if role == "subject":
        return [role]
    return [role, *[entity.type] * (entity.type != "thing"), *["name"] * entity.named]


def participants(record: Fact | Event) -> list[tuple[str, str, str]]:
    """The role, id and name of each entity in it."""
    subject = ("subject", record.subject_id, record.subject)
    if isinstance(record, Fact):
        return [subject, ("object", record.object_id, record.object)]
    return [subject, *((p.role, p.entity_id, p.name) for p in record.participants)]
