"""Deriving a tenant again from its log."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.ingest.derive import chunks, derive_again
from graphmem.ingest.passages import passages_of
from graphmem.ingest.pipeline import Pipeline, profile_of
from graphmem.model.assertion import Extraction
from graphmem.model.log import Pending
from graphmem.model.message import Message, Passage
from graphmem.store.interface import Reader, Transaction


def rebuild(pipeline: Pipeline, user_id: str) -> int:
    """Return how many messages were read again.

    The graph is whole at every step. Messages are queued as pending, so the next call on the
    tenant completes a rebuild that was interrupted.
    """

    def begin(tx: Transaction) -> int:
        profile = profile_of(tx)
        if profile.embedder != pipeline.embedder.name:
            tx.delete(Passage, [passage.id for passage in tx.scan(Passage)])
            profile = profile.model_copy(update={"embedder": pipeline.embedder.name})
            tx.put([profile])
        derive_again(tx, pipeline.ontology, profile)
        for chunk in chunks(tx.scan(Message)):
            typed = [message for message in chunk if message.typed]  # they need no reading
            tx.put(passage for message in typed for passage in passages_of(message))
            tx.put(Pending(id=message.id) for message in chunk if not message.typed)
        return tx.count(Message)

    def logged_by_a_model(messages: Sequence[Message], reader: Reader) -> dict[str, Extraction]:
        stored = reader.get(Extraction, [message.id for message in messages])
        return {message_id: each for message_id, each in stored.items() if each.model}

    count = pipeline.store.transact(user_id, begin)
    replace(pipeline, draw=logged_by_a_model).finish_pending(user_id)
    return count
