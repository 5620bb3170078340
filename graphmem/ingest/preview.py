"""A dry run: what messages would add, worked out in a store that is then thrown away."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from graphmem.ingest.pipeline import Pipeline, batches, profile_of, unknown
from graphmem.model.graph import Fact
from graphmem.model.message import Message
from graphmem.model.results import Receipt
from graphmem.store.location import open_store


def preview(
    pipeline: Pipeline, user_id: str, messages: Iterable[Message], *, me: str | None
) -> Receipt:
    reader = pipeline.store.reader(user_id)
    known = 0

    def fresh() -> Iterator[Message]:
        nonlocal known
        for batch in batches(messages):
            new = unknown(reader, batch)
            known += len(batch) - len(new)
            yield from new

    with tempfile.TemporaryDirectory() as folder, closing(open_store(Path(folder, "db"))) as store:
        receipt = replace(pipeline, store=store).add(
            user_id, fresh(), me=me or profile_of(reader).me
        )
        receipt.facts = sorted(store.reader(user_id).scan(Fact), key=Fact.order)
    receipt.known += known
    return receipt
