"""The part of a graph that bears on a text, as lines for a model."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from unicodedata import east_asian_width

from graphmem.language.terms import terms
from graphmem.model.graph import OWNER_ID, Entity, Event, Fact, called, with_word
from graphmem.model.message import EVERY, Message
from graphmem.model.predicates import PredicateUse
from graphmem.model.record import from_message
from graphmem.model.words import name_words
from graphmem.store.interface import Reader

_MOST_WORDS = 600
_MOST_ENTITIES = 15
_FACTS_OF_EACH = 30
_LATEST_MESSAGES = 12
_LONGEST_UNSPACED_NAME = 6  # characters


@dataclass
class GraphView:
    entities: Sequence[Entity] = ()
    facts: Sequence[Fact] = ()
    events: Sequence[Event] = ()
    predicates: dict[str, PredicateUse] = field(default_factory=dict)

    def lines(self, most_predicates: int) -> list[str]:
        """The predicates of the facts are the last to be left out."""
        shown = {fact.predicate for fact in self.facts}
        used = sorted(self.predicates.values(), key=lambda use: (use.name not in shown, use.name))
        facts = sorted(self.facts, key=lambda f: (f.subject, f.predicate, f.valid_from, f.object))
        events = sorted(self.events, key=lambda event: (event.order(), event.id))
        return [
            *section("Entities", map(_entity_line, self.entities)),
            *section("Facts (subject | predicate | object | time)", map(_fact_line, facts)),
            *section("Events (id | subject | text | time | status)", map(_event_line, events)),
            *section(
                "Predicates in use", (f"{u.name} ({u.cardinality})" for u in used[:most_predicates])
            ),
        ]


def view_of(
    text: str,
    message_ids: Sequence[str],
    reader: Reader,
    most: int,
    keep: Callable[[Fact], bool] = lambda _: True,
) -> GraphView:
    """Up to `most` facts: of what the text names, of those messages, and then of the latest ones.

    `keep` is not asked about a fact whose object the text names.
    """
    named = entities_named(text, reader)
    named_ids = {entity.id for entity in named}
    latest = reader.range(Message, EVERY, limit=_LATEST_MESSAGES, reverse=True)
    told, lately = [*map(from_message, message_ids)], [from_message(m.id) for m in latest]

    def kept(facts: Iterable[Fact]) -> list[Fact]:
        sound = (fact for fact in facts if fact.status != "corrected")
        return [*{f.id: f for f in sound if f.object_id in named_ids or keep(f)}.values()][:most]

    tags = [f"{end}:{entity.id}" for entity in named for end in ("subject", "object")]
    facts = kept(_in_turn([*tags, f"subject:{OWNER_ID}", *told], reader))
    onward = dict.fromkeys(f"subject:{fact.object_id}" for fact in facts[:_MOST_ENTITIES])
    facts = kept([*facts, *_in_turn([*onward, *lately], reader)])
    own = [f"entity:{entity.id}" for entity in named]
    events = {
        event.id: event
        for tag in (*told, *own, *lately)
        for event in reader.range(Event, tag, limit=most // 4, reverse=True)
        if event.status != "corrected"
    }
    shown = list(events.values())[: most // 3]
    ends = [end for fact in facts for end in (fact.subject_id, fact.object_id)]
    ends += [event.subject_id for event in shown]
    others = reader.get(Entity, ends)
    entities = {e.id: e for e in (*named, *(others[end] for end in ends if end in others))}
    predicates = {use.name: use for use in reader.scan(PredicateUse)}
    return GraphView(list(entities.values())[: most // 2], facts, shown, predicates)


def entities_named(text: str, reader: Reader) -> list[Entity]:
    """Those whose name is the most fully spelt come first. "my sister" names one too."""
    said = dict.fromkeys(part for word in name_words(text) for part in _names_in(word))
    words = set(list(filter(terms, said))[:_MOST_WORDS])

    def unsaid(entity: Entity) -> tuple[int, str]:
        return len(set(name_words(entity.name)) - words), entity.id

    found = reader.find(Entity, [how(word) for word in words for how in (with_word, called)])
    return sorted(found, key=unsaid)[:_MOST_ENTITIES]


def section(title: str, lines: Iterable[str]) -> list[str]:
    """Each stays one line, whatever a name holds."""
    listed = [f"- {' '.join(line.split())[:300]}" for line in lines]
    return [f"{title}:", *listed] if listed else []


def _names_in(word: str) -> Iterator[str]:
    """Chinese and Japanese have no spaces, so any few characters may be a name."""
    yield word
    if any(east_asian_width(character) == "W" for character in word):
        yield from re.findall(r"[a-z0-9]+", word)
        for size in range(2, _LONGEST_UNSPACED_NAME + 1):
            yield from (word[start : start + size] for start in range(len(word) - size + 1))


def _in_turn(tags: Sequence[str], reader: Reader) -> list[Fact]:
    """The latest fact under each tag, then the one before it, so that no hub crowds out others."""
    lists = (reader.range(Fact, tag, limit=_FACTS_OF_EACH, reverse=True) for tag in tags)
    ranked = [pair for facts in lists for pair in enumerate(facts)]
    return [fact for _, fact in sorted(ranked, key=lambda pair: pair[0])]


def _entity_line(entity: Entity) -> str:
    about = ", ".join((entity.type, *entity.nouns, *entity.aliases))
    return f"{entity.name} ({about}), id {entity.id}"


def _fact_line(fact: Fact) -> str:
    notes = [f"from {fact.began}" if fact.began else f"said {fact.said_at:%Y-%m-%d}"]
    if not fact.is_state:
        notes.append(fact.modality)
    elif fact.valid_to:
        notes.append(f"until {fact.ended}" if fact.ended else f"over by {fact.valid_to:%Y-%m-%d}")
    notes += ["with a reason"] * bool(fact.reason)
    return " | ".join((fact.subject, fact.predicate, fact.object, ", ".join(notes)))


def _event_line(event: Event) -> str:
    time = str(event.period) if event.dated else f"undated, said {event.said_at:%Y-%m-%d}"
    time += f" until {event.until}" if event.until else ""
    notes = [f"{event.times} times"] * (event.times > 1) + ["with a reason"] * bool(event.reason)
    notes += [f"{party.role}: {party.name}" for party in event.participants]
    return " | ".join((event.id, event.subject, event.text, time, event.status, *notes))
