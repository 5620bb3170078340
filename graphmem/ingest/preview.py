"""A dry run: what messages would add, worked out in a store that is then thrown away."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from graphmem.ingest.admission import NewMessages
from graphmem.ingest.pipeline import Pipeline, batches, profile_of
from graphmem.model.graph import Fact
from graphmem.model.message import Message
from graphmem.model.results import Receipt
from graphmem.store.location import open_store


def preview(
    pipeline: Pipeline, user_id: str, messages: Iterable[Message], *, me: str | None
) -> Receipt:
    reader = pipeline.store.reader(user_id)
    known, new = 0, NewMessages(reader)

    def fresh() -> Iterator[Message]:
        nonlocal known
        for batch in batches(messages):
            unseen = new.among(batch)
            known += len(batch) - len(unseen)
            yield from unseen

    with tempfile.TemporaryDirectory() as folder, closing(open_store(Path(folder, "db"))) as store:
        store.transact(user_id, lambda tx: tx.put([profile_of(reader)]))
        receipt = replace(pipeline, store=store).add(user_id, fresh(), me=me)
        receipt.facts = sorted(store.reader(user_id).scan(Fact), key=Fact.order)
    new.warn()
    receipt.known += known
    return receipt
