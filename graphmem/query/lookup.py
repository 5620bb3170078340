"""Reading entities, facts, histories and events directly, with no question to plan."""

from collections import defaultdict
from datetime import date, datetime

from graphmem.errors import InputError
from graphmem.history.names import Names, shortenings
from graphmem.history.predicates import predicate_id
from graphmem.model.claim import Naming
from graphmem.model.graph import (
    OWNER_ID,
    Entity,
    Event,
    Fact,
    Transition,
    called,
    in_group,
    with_object,
    with_predicate,
)
from graphmem.model.message import EVERY, Message
from graphmem.model.ontology import Ontology
from graphmem.model.predicates import PredicateUse, snake_case
from graphmem.model.record import tag
from graphmem.model.results import History
from graphmem.model.sessions import Session
from graphmem.model.tenant import PROFILE_ID, Profile
from graphmem.model.time import latest_moment
from graphmem.store.interface import Records

When = datetime | date


def entities_called(records: Records, ontology: Ontology, name: str) -> list[Entity]:
    """By id or name, else by alias, else by what it is: "me", "Noor", "NYC", "my sister"."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"an entity is given by its name or id, not {name!r}")
    folded = " ".join(name.casefold().split())
    if exact := records.get(Entity, [OWNER_ID if folded in ("me", "i", "myself") else name]):
        return list(exact.values())
    spellings = {folded, ontology.canonical_name(folded).casefold()}
    found = records.find(Entity, map(called, {*spellings, folded.removeprefix("my ")}))
    by_name = [e for e in found if e.name.casefold() in spellings]
    return by_name or [e for e in found if spellings & {*map(str.casefold, e.aliases)}] or found


def entities_meant(records: Records, ontology: Ontology, name: str) -> list[Entity]:
    """Those called `name`, else those whose name it is part of: "Jose" for Dr. José Reyes."""
    if found := entities_called(records, ontology, name):
        return found
    key = Names.plain_key(name)
    namings = records.find(Naming, [tag(how, key) for how in ("contains", "name", "exact", "part")])
    people = records.get(Entity, [OWNER_ID, *(naming.entity_id for naming in namings)]).values()
    speakers = records.get(Profile, [PROFILE_ID]).get(PROFILE_ID, Profile()).speakers
    everyone = {e.id: e for e in (*people, *records.find(Entity, map(called, speakers)))}
    return [
        entity
        for entity in everyone.values()
        if key == (whole := Names.plain_key(entity.name))
        or (entity.type == "person" and key in shortenings(whole))
    ]


def the_entity(records: Records, ontology: Ontology, name: str) -> Entity | None:
    found = entities_meant(records, ontology, name)
    if len(found) > 1:
        choices = "; ".join(f"{e.name} ({', '.join(e.nouns) or e.type}): {e.id}" for e in found)
        raise InputError(f"{name!r} could be several entities, so give one's id. {choices}")
    return found[0] if found else None


def the_claim(records: Records, record_id: str) -> Fact | Event | None:
    """The fact or event with this id. A transition stands for the fact that it leads to."""
    if move := records.get(Transition, [record_id]).get(record_id):
        record_id = move.fact_id
    return (records.get(Fact, [record_id]) | records.get(Event, [record_id])).get(record_id)


def facts(
    records: Records,
    ontology: Ontology,
    *,
    subject: str | None,
    predicate: str | None,
    as_of: When | None,
) -> list[Fact]:
    """Those true at `as_of`; with none, every fact, including plans and corrected claims."""
    forward, end = (None, "subject") if predicate is None else _stored(records, ontology, predicate)
    ids = None if subject is None else {e.id for e in entities_meant(records, ontology, subject)}
    if ids is not None:
        own = with_predicate if end == "subject" else with_object
        found = records.find(Fact, [own(each, forward) for each in ids]) if forward else []
        found = found or records.find(Fact, [f"{end}:{entity_id}" for entity_id in ids])
    else:
        found = records.find(Fact, [tag("predicate", forward)]) if forward else []
        found = found or _by_last_words(records, forward)
    if forward:
        found = _with_predicate(found, forward)
    if as_of is not None:
        found = [fact for fact in found if fact.holds_at(as_of)]
    return sorted(found, key=lambda f: (f.valid_from, f.subject, f.predicate, f.object, f.id))


def history(records: Records, ontology: Ontology, subject: str, predicate: str) -> History:
    entity = the_entity(records, ontology, subject)
    told = facts(records, ontology, subject=subject, predicate=predicate, as_of=None)
    intervals = [fact for fact in told if fact.is_state]
    groups, ids = {fact.group for fact in intervals}, {fact.id for fact in intervals}
    moves = records.find(Transition, map(in_group, groups))
    # Told from the object's side, a history has the hand-overs between subjects.
    is_backwards = _stored(records, ontology, predicate)[1] == "object" and any(
        move.predicate.startswith("^") for move in moves
    )
    return History(
        subject=entity.name if entity else subject,
        predicate=predicate,
        intervals=intervals,
        transitions=sorted(
            (t for t in moves if t.fact_id in ids and t.predicate.startswith("^") == is_backwards),
            key=lambda move: (move.at, move.id),
        ),
    )


def events(
    records: Records,
    ontology: Ontology,
    *,
    entity: str | None,
    since: When | None,
    until: When | None,
) -> list[Event]:
    tags = [EVERY]
    if entity is not None:
        tags = [f"entity:{each.id}" for each in entities_meant(records, ontology, entity)]
    return [event for event in records.find(Event, tags) if _within(event, since, until)]


def sessions(records: Records) -> list[Session]:
    times: dict[str, list[datetime]] = defaultdict(list)
    for message in records.scan(Message):
        times[message.session_id].append(message.said_at)
    found = (
        Session(id=id_, messages=len(t), first_at=min(t), last_at=max(t))
        for id_, t in times.items()
    )
    return sorted(found, key=lambda session: (session.first_at, session.id))


def _within(event: Event, since: When | None, until: When | None) -> bool:
    last = event.until or event.period
    if until is not None and event.period.start > latest_moment(until, event.period.start.tzinfo):
        return False
    if isinstance(since, datetime):
        return last.end > since
    return since is None or last.last >= since


def _stored(records: Records, ontology: Ontology, predicate: object) -> tuple[str, str]:
    """The name that is stored, and the end of its facts at which the entity asked about stands.

    "LIVES_IN" is "lives_in", and "employs" or "^works_at" is "works_at" from the other end.
    """
    if not isinstance(predicate, str):
        raise InputError(f"a predicate is text such as 'lives_in', not {predicate!r}")
    ends = ("object", "subject") if predicate.startswith("^") else ("subject", "object")
    given = predicate.removeprefix("^")
    for name in (given, snake_case(given)):
        if records.get(PredicateUse, [predicate_id(name)]):
            return name, ends[0]
    if merged := [use.name for use in records.scan(PredicateUse) if name in use.aliases]:
        return merged[0], ends[0]
    inverses = {each.inverse: forward for forward, each in ontology.predicates.items()}
    if name and name in inverses and name not in ontology.predicates:
        return inverses[name], ends[1]
    return name, ends[0]


def _by_last_words(records: Records, name: str | None) -> list[Fact]:
    if not name:
        return list(records.scan(Fact))
    fuller = (use.name for use in records.scan(PredicateUse) if use.name.endswith(f"_{name}"))
    return records.find(Fact, [tag("predicate", each) for each in fuller])


def _with_predicate(found: list[Fact], name: str) -> list[Fact]:
    """An attribute also answers to the end of its name: "wedding_budget" to "budget"."""
    exact = [fact for fact in found if fact.predicate == name]
    return exact or [fact for fact in found if fact.predicate.endswith(f"_{name}")]
