"""Making a tenant of one store the same as that of another, record for record."""

from itertools import islice
from typing import ClassVar

from pydantic import ConfigDict

from graphmem.model.message import Passage
from graphmem.model.record import Record
from graphmem.model.tables import tables
from graphmem.store.interface import Reader, Transaction

SERVICE = ""  # the user id under which the service keeps its keys
_BATCH = 2000


class _ServiceKey(Record):
    """Copied with whatever fields it has."""

    table: ClassVar[str] = "key"
    model_config = ConfigDict(extra="allow")


def mirror(source: Reader, target: Transaction) -> None:
    """Nothing may write to `source` meanwhile."""
    for kind in [_ServiceKey] if source.user_id == SERVICE else tables().values():
        extra = {record.id for record in target.scan(kind)}
        records = source.scan(kind)
        while batch := list(islice(records, _BATCH)):
            ids = [record.id for record in batch]
            extra.difference_update(ids)
            target.put(batch)
            if kind is Passage:
                target.put_vectors(source.vectors(ids))
        target.delete(kind, extra)
