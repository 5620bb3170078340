"""A language model as the pipeline's extractor."""

import re
from collections.abc import Sequence

from graphmem.llm.model import LLM
from graphmem.model.assertion import Extraction
from graphmem.model.graph import OWNER_ID, Entity, Fact, called
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology
from graphmem.store.interface import Reader

_NAME = re.compile(r"(?:\b[A-Z][\w'’-]* ?){1,3}|(?<=\bmy )\w+")
_KNOWN = 60


def draw(
    llm: LLM, ontology: Ontology, messages: Sequence[Message], reader: Reader
) -> dict[str, Extraction]:
    """The model's extractions. One that is already logged is never paid for again."""
    stored = reader.get(Extraction, [message.id for message in messages])
    drawn = {message_id: each for message_id, each in stored.items() if each.model}
    if fresh := [message for message in messages if message.id not in stored]:
        found = llm.extract(fresh, known=_related(fresh, reader), ontology=ontology)
        drawn |= {i: Extraction(id=i, assertions=a, model=llm.model) for i, a in found.items()}
    return drawn


def _related(messages: Sequence[Message], reader: Reader) -> list[Entity]:
    """The entities that the messages seem to name, then those of the owner's latest facts."""
    phrases = {found for m in messages for found in _NAME.findall(m.content[:4000])}
    names = {name for phrase in phrases for name in (phrase, *phrase.split())}
    named = {entity.id: entity for entity in reader.find(Entity, map(called, names))}
    latest = reader.range(Fact, f"subject:{OWNER_ID}", limit=_KNOWN, reverse=True)
    entities = named | reader.get(Entity, [fact.object_id for fact in latest])
    return [entity for entity in entities.values() if entity.named][:_KNOWN]
