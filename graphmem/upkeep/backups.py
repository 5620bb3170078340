"""Backup and restore. A backup of either store is an ordinary memory file."""

import tempfile
from contextlib import closing
from pathlib import Path

from graphmem.errors import InputError, StoreError
from graphmem.ingest.derive import derive_again
from graphmem.ingest.pipeline import Pipeline, profile_of
from graphmem.model.message import Message
from graphmem.store.embedded import EmbeddedStore
from graphmem.store.embedded.copying import read_backup
from graphmem.store.interface import Store
from graphmem.store.live import is_live
from graphmem.store.output import replacing


def backup(store: Store, path: Path) -> int:
    """Return how many messages the backup holds."""
    with replacing(path) as draft:
        store.backup(draft)
        with closing(EmbeddedStore(draft)) as written:
            return _messages(written)


def restore(pipeline: Pipeline, path: Path, *, replace: bool) -> int:
    """Return how many messages the memory then holds. The backup is checked first."""
    store = pipeline.store
    if is_live(path):
        raise InputError(f"{path} is an open memory, not a backup; `backup` writes one")
    if not replace and store.tenants():
        raise InputError(
            "this memory is not empty, and a restore erases all that it holds; restore into a new "
            "one, or give --replace (replace=True in Python)"
        )
    beside = store.path.parent if isinstance(store, EmbeddedStore) else None
    with tempfile.TemporaryDirectory(prefix=".graphmem-", dir=beside) as folder:
        copy = Path(folder, "backup")
        read_backup(path, copy)
        try:
            with closing(EmbeddedStore(copy)) as checked:
                if problems := checked.check():
                    raise StoreError(problems[0])
                checked.upgrade(lambda tx: derive_again(tx, pipeline.ontology, profile_of(tx)))
                messages = _messages(checked)
        except StoreError as error:
            cause = str(error).replace(str(copy), str(path))
            raise InputError(f"{path} was not restored, and nothing changed. {cause}") from None
        store.restore(copy)
    return messages


def _messages(store: Store) -> int:
    return sum(store.reader(user_id).count(Message) for user_id in store.tenants())
