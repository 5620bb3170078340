"""The operations on entities themselves: who one is, how two are connected, and what changed."""

from graphmem.model.graph import Entity, Fact, with_word
from graphmem.model.query import Query, Select
from graphmem.model.words import name_words
from graphmem.query import lookup
from graphmem.query.algebra.changes import changes_within
from graphmem.query.algebra.findings import Finding
from graphmem.query.algebra.outcome import Outcome
from graphmem.query.algebra.paths import paths_between
from graphmem.query.algebra.selection import Declined, claims, holding, timing_of
from graphmem.query.algebra.windows import Window
from graphmem.query.inquiry import Inquiry
from graphmem.query.wording import MOST_TOLD, person, series

EVERYONE = "*"
CONNECTING_HOPS = 4
_FACTS_READ = 200  # about one entity
_CHANGES_TOLD = 2 * MOST_TOLD


def connection(query: Query, inquiry: Inquiry) -> Outcome:
    """The shortest path at the time; with no time, now or else at any time."""
    one, other = (_entity(select, inquiry) for select in query.select)
    timing = timing_of(query.select[0].time or query.select[1].time, inquiry)
    for window in [timing.window] if timing else [Window.at(inquiry.scope.now), Window()]:
        for path in paths_between(one, other, window, inquiry, max_hops=CONNECTING_HOPS, limit=1):
            names, at = [one.name], one.id
            for fact in path:
                is_forwards = fact.subject_id == at
                names.append(fact.object if is_forwards else fact.subject)
                at = fact.object_id if is_forwards else fact.subject_id
            return Outcome([Finding(fact) for fact in path], values=names)
    raise Declined(f"No connection is known between {person(one.name)} and {person(other.name)}")


def changed(query: Query, inquiry: Inquiry) -> Outcome:
    select = query.select[0]
    timing = timing_of(select.time, inquiry)
    window = (timing.window if timing else Window()).within(Window().start, inquiry.scope.now)
    entity = None if select.start == EVERYONE else _entity(select, inquiry)
    found = changes_within(window, entity, inquiry) if window else []
    if not found:
        raise Declined("No change is known for that time")
    more = [f"There are {len(found) - _CHANGES_TOLD:,} earlier changes."] * bool(
        found[_CHANGES_TOLD:]
    )
    text = " ".join([*(change.text for change in found[-_CHANGES_TOLD:]), *more])
    facts = [fact for change in found for fact in (change.before, change.after) if fact]
    values = [change.text.rstrip(".") for change in found]
    return Outcome(list(map(Finding, facts)), text, values, count=len(found), is_worded=True)


def identity(query: Query, inquiry: Inquiry) -> Outcome:
    """What an entity is to whom; of two, whether they are one."""
    entity, *others = (_entity(select, inquiry) for select in query.select)
    about = _facts_at(entity, inquiry)
    if others:
        same = entity.id == others[0].id
        lead = f"{'Yes' if same else 'No'}, they are {'one and the same' if same else 'two'}"
        return Outcome(about[-1:], lead, yes=same, is_worded=True)
    ties = [f for f in about if isinstance(f.record, Fact) and f.record.object_id == entity.id]
    if not ties or not entity.nouns:
        raise Declined
    noun = max(entity.nouns, key=lambda noun: len(inquiry.scope.ontology.kinds_of(noun)))
    lead = f"{entity.name} is {person(ties[0].record.subject)}'s {noun}"
    return Outcome(ties[:1], lead, [noun], is_worded=True)


def alias(query: Query, inquiry: Inquiry) -> Outcome:
    select = query.select[0]
    entity = _entity(select, inquiry)
    asked = set(name_words(select.label or select.start))
    spellings = {tuple(name_words(name)): name for name in (*entity.aliases, entity.name)}
    names = [name for words, name in spellings.items() if not set(words) <= asked]
    if not names:
        raise Declined
    lead = f"{select.label or entity.name} is also called {series(names)}"
    return Outcome(_facts_at(entity, inquiry)[-1:], lead, names, is_worded=True)


def namesakes(name: str, inquiry: Inquiry) -> Outcome:
    bearers = inquiry.scope.reader.find(Entity, map(with_word, name_words(name)[:1]))
    people = [entity for entity in bearers if entity.type == "person"]
    known = [someone for someone in people if someone.nouns or " " in someone.name]
    people = known if len(known) > 1 else people  # a bare first name is then one of the others
    facts = [finding for someone in people for finding in _facts_at(someone, inquiry)[:1]]
    if not facts:
        raise Declined
    listing = ", ".join(" ".join((*someone.nouns[:1], someone.name)) for someone in people)
    total = len(people)
    return Outcome(facts, f"{total}: {listing}", [str(total)], count=total, is_worded=True)


def conflicts(query: Query, inquiry: Inquiry) -> Outcome:
    """Claims that clash, with no word of a change or a correction."""
    select = query.select[0]
    if select.is_entity:
        found = _facts_at(_entity(select, inquiry), inquiry, actual=False)
    else:
        found = claims(select, None, inquiry, "claims")
    sides = [finding for finding in found if finding.record.status == "disputed"]
    if not sides:
        raise Declined
    values = [f.record.object for f in sides if isinstance(f.record, Fact) and f.is_actual]
    return Outcome(sides, values=list(dict.fromkeys(values)), yes=True)


def _entity(select: Select, inquiry: Inquiry) -> Entity:
    """The start of a selection, or the one entity that its path leads to."""
    if select.path:
        reached = {finding.value for finding in holding(select, None, inquiry)}
        entity = reached.pop() if len(reached) == 1 else None
    else:
        entity = lookup.the_entity(inquiry.scope.reader, inquiry.scope.ontology, select.start)
    if entity is None:
        raise Declined
    return entity


def _facts_at(entity: Entity, inquiry: Inquiry, *, actual: bool = True) -> list[Finding]:
    tags = f"object:{entity.id}", f"subject:{entity.id}"
    reader = inquiry.scope.reader
    facts = [f for tag in tags for f in reader.range(Fact, tag, limit=_FACTS_READ, reverse=True)]
    return [Finding(fact) for fact in reversed(facts) if fact.is_state or not actual]
