"""A language model as the pipeline's extractor, for new messages or for stored ones."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from graphmem.errors import InputError
from graphmem.ingest.pipeline import Pipeline, Work, batches, profile_of
from graphmem.language.embedder import Embedder
from graphmem.llm.extraction import ModelExtractor
from graphmem.llm.model import LLM
from graphmem.model.assertion import Extraction
from graphmem.model.graph import Event, Fact, corrected_in
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology
from graphmem.store.interface import Reader, Store, Transaction


class _Memory(Protocol):
    llm: LLM | None
    embedder: Embedder
    ontology: Ontology

    @property
    def store(self) -> Store: ...


class Rereading(NamedTuple):
    unread: int  # the messages that no model had read
    read: int  # those of them that it has read now
    tokens: int  # as spent, or in a dry run as estimated


def draw(
    llm: LLM, ontology: Ontology, messages: Sequence[Message], reader: Reader
) -> dict[str, Extraction]:
    """The model's extractions. One that is already logged is never paid for again."""
    stored = reader.get(Extraction, [message.id for message in messages])
    drawn = {message_id: each for message_id, each in stored.items() if each.model}
    fresh = [message for message in messages if message.id not in stored]
    return drawn | ModelExtractor(llm, ontology).draw(messages, fresh, reader)


def reads_for(pipeline: Pipeline) -> bool:
    """Whether a model is its extractor, and no user's own takes the model's place."""
    return isinstance(pipeline.draw, partial) and pipeline.draw.func is draw


def reread(memory: _Memory, *, user_id: str = "default", dry_run: bool = False) -> Rereading:
    """Send the memory's model the messages that no model has read."""
    if (llm := memory.llm) is None:
        raise InputError("rereading needs a model: give --llm (llm= in Python)")
    pipeline = Pipeline(memory.store, memory.ontology, memory.embedder)
    extractor = ModelExtractor(llm, memory.ontology)
    reader, spent, read = memory.store.reader(user_id), llm.tokens_used, 0
    pipeline.check_embedder(profile_of(reader))
    unread = _unread(reader)
    if dry_run:
        return Rereading(len(unread), 0, extractor.estimate(unread, reader))
    for batch in batches(unread):
        drawn = extractor.draw(batch, batch, reader)
        read += memory.store.transact(user_id, partial(_commit, pipeline, batch, drawn))
    return Rereading(len(unread), read, llm.tokens_used - spent)


def _unread(reader: Reader) -> list[Message]:
    """Less those with a claim that was corrected or retracted, which might come back reworded."""
    done = {each.id for each in reader.scan(Extraction) if each.model}
    unread = [m for m in reader.scan(Message) if not m.typed and m.id not in done]
    tags = [corrected_in(message.id) for message in unread]
    corrected: list[Fact | Event] = [*reader.find(Fact, tags), *reader.find(Event, tags)]
    kept = {said.message_id for record in corrected for said in record.evidence}
    return sorted((message for message in unread if message.id not in kept), key=Message.order)


def _commit(
    pipeline: Pipeline, batch: list[Message], drawn: Mapping[str, Extraction], tx: Transaction
) -> int:
    stored = tx.get(Message, drawn)  # `forget` may have changed one meanwhile
    same = [message for message in batch if stored.get(message.id) == message]
    pipeline.settle(tx, same, Work([], drawn={message.id: drawn[message.id] for message in same}))
    return len(same)
