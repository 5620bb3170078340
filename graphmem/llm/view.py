"""The part of a graph that bears on a text, as lines for a model."""

from collections.abc import Iterable, Sequence

from graphmem.language.terms import terms
from graphmem.model.graph import OWNER_ID, Entity, Fact, called, with_word
from graphmem.model.predicates import PredicateUse
from graphmem.model.record import from_message
from graphmem.model.words import name_words
from graphmem.store.interface import Reader

_MOST_WORDS = 300
_MOST_ENTITIES = 15
_FACTS_OF_EACH = 30


def entities_named(text: str, reader: Reader) -> list[Entity]:
    """Those whose name is the most fully spelt come first. "my sister" names one too."""
    words = set(list(filter(terms, dict.fromkeys(name_words(text))))[:_MOST_WORDS])

    def unsaid(entity: Entity) -> tuple[int, str]:
        return len(set(name_words(entity.name)) - words), entity.id

    found = reader.find(Entity, [how(word) for word in words for how in (with_word, called)])
    return sorted(found, key=unsaid)[:_MOST_ENTITIES]


def facts_about(
    entities: Sequence[Entity], message_ids: Iterable[str], reader: Reader
) -> list[Fact]:
    """Of the entities and the owner, the latest of each first, after those of the messages."""
    tags = [f"{end}:{entity.id}" for entity in entities for end in ("subject", "object")]
    ranked = [
        (place, fact)
        for tag in (*tags, f"subject:{OWNER_ID}")
        for place, fact in enumerate(reader.range(Fact, tag, limit=_FACTS_OF_EACH, reverse=True))
    ]
    ranked += [(1, fact) for fact in reader.find(Fact, map(from_message, message_ids))]
    ranked.sort(key=lambda each: each[0])
    return list({fact.id: fact for _, fact in ranked if fact.status != "corrected"}.values())


def graph_lines(
    entities: Sequence[Entity], facts: Sequence[Fact], reader: Reader, *, predicates: int
) -> list[str]:
    """The predicates of the facts are the last to be left out."""
    shown = {fact.predicate for fact in facts}
    used = sorted(reader.scan(PredicateUse), key=lambda use: (use.name not in shown, use.name))
    return [
        *section("Entities", map(_entity_line, entities)),
        *section("Facts", map(_fact_line, facts)),
        *section("Predicates in use", (f"{u.name} ({u.cardinality})" for u in used[:predicates])),
    ]


def section(title: str, lines: Iterable[str]) -> list[str]:
    """Each stays one line, whatever a name holds."""
    listed = [f"- {' '.join(line.split())[:300]}" for line in lines]
    return [f"{title}:", *listed] if listed else []


def _entity_line(entity: Entity) -> str:
    about = ", ".join((entity.type, *entity.nouns, *entity.aliases))
    return f"{entity.name} ({about}), id {entity.id}"


def _fact_line(fact: Fact) -> str:
    notes = [f"from {fact.began}"] if fact.began else []
    if not fact.is_state:
        notes.append(fact.modality)
    elif fact.valid_to:
        notes.append(f"until {fact.ended}" if fact.ended else "over")
    return " | ".join((fact.subject, fact.predicate, fact.object, *notes))
