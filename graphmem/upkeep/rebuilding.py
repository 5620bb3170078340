"""Deriving a tenant again from its log."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from operator import methodcaller

from graphmem.ingest.derive import chunks, derivation
from graphmem.ingest.passages import passages_of
from graphmem.ingest.pipeline import Pipeline, profile_of
from graphmem.model.assertion import Extraction
from graphmem.model.log import Pending
from graphmem.model.message import Message, Passage
from graphmem.store.interface import Reader, Records, Transaction


def rebuild(pipeline: Pipeline, user_id: str) -> int:
    """Return how many messages were read again.

    Messages are queued as pending, so the next call on the tenant completes their reading if that
    is interrupted.
    """

    def steps(records: Records) -> Iterator[Callable[[Transaction], None]]:
        profile = profile_of(records)
        if profile.embedder != pipeline.embedder.name:
            for passages in chunks(records.scan(Passage)):
                yield methodcaller("delete", Passage, [passage.id for passage in passages])
            profile = profile.model_copy(update={"embedder": pipeline.embedder.name})
            yield methodcaller("put", [profile])
        yield from derivation(records, pipeline.ontology, profile)
        for chunk in chunks(records.scan(Message)):
            # A typed message needs no reading.
            indexed = [passage for m in chunk if m.typed for passage in passages_of(m)]
            yield methodcaller("put", [*indexed, *(Pending(id=m.id) for m in chunk if not m.typed)])

    def logged_by_a_model(messages: Sequence[Message], reader: Reader) -> dict[str, Extraction]:
        stored = reader.get(Extraction, [message.id for message in messages])
        return {message_id: each for message_id, each in stored.items() if each.model}

    pipeline.store.transact_in_steps(user_id, steps)
    replace(pipeline, draw=logged_by_a_model).finish_pending(user_id)
    return pipeline.store.reader(user_id).count(Message)
