"""Export and import: the log as JSON Lines. The graph is derived again on the other side."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from graphmem.errors import InputError
from graphmem.ingest.derive import derive_again
from graphmem.ingest.pipeline import BATCH_MESSAGES, Pipeline, profile_of
from graphmem.model.assertion import Extraction
from graphmem.model.log import Edit, Tombstone
from graphmem.model.message import EVERY, Message
from graphmem.model.predicates import Declaration
from graphmem.model.record import Record, from_message
from graphmem.model.results import Receipt
from graphmem.model.tables import tables
from graphmem.model.tenant import Profile
from graphmem.store.interface import Reader, Store, Transaction
from graphmem.store.live import is_live

FORMAT = "graphmem"
VERSION = 2


def export(store: Store, path: Path, user_ids: Sequence[str]) -> int:
    """Write the file whole or not at all, and return how many messages it holds."""
    # Told by its name, since opening a live SQLite file would drop this process's locks on it.
    if Path(f"{str(path.resolve()).removesuffix('-wal').removesuffix('-shm')}-wal").exists():
        raise InputError(f"{path} is an open memory; export to another file")
    records = messages = 0
    try:
        # A temporary file is private to its owner, and stays so when renamed.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            handle, draft = tempfile.mkstemp(dir=folder)
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                file.write(json.dumps({"format": FORMAT, "version": VERSION}) + "\n")
                for user_id in user_ids:
                    for record in _log(store.reader(user_id)):
                        fields = record.model_dump(mode="json")
                        line = {"user_id": user_id, "table": record.table, "record": fields}
                        file.write(json.dumps(line) + "\n")
                        records += 1
                        messages += isinstance(record, Message)
                file.write(json.dumps({"records": records}) + "\n")
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return messages


def _log(reader: Reader) -> Iterator[Record]:
    """The profile, then each message with its extraction in time order, then the rest."""
    yield from reader.scan(Profile)
    start, seen = "", set[str]()
    while page := [
        message
        for message in reader.range(Message, EVERY, start=start, limit=BATCH_MESSAGES + len(seen))
        if message.id not in seen
    ]:
        extractions = reader.get(Extraction, [message.id for message in page])
        for message in page:
            yield message
            if message.id in extractions:
                yield extractions[message.id]
        # Messages of different sessions can share an order, and a page can end among them.
        tied = {message.id for message in page if message.order() == page[-1].order()}
        seen = tied | (seen if page[-1].order() == start else set())
        start = page[-1].order()
    for kind in tables().values():
        if kind.logged and kind not in (Profile, Message, Extraction):
            yield from reader.scan(kind)


def import_(pipeline: Pipeline, path: Path, user_id: str | None) -> Receipt:
    """Add an export to what is there. The whole file is checked before any of it is stored."""
    if is_live(path):
        raise InputError(f"{path} is an open memory, not an export; `export` writes one")
    tenants = {tenant for tenant, _ in _read(path)}
    if user_id is not None and len(tenants) > 1:
        raise InputError(f"{path} holds {len(tenants)} users, so it cannot be imported as one")
    total = Receipt()
    for tenant, lines in groupby(_read(path), key=lambda line: line[0]):
        receipt = _import_tenant(pipeline, user_id or tenant, (record for _, record in lines))
        total.added += receipt.added
        total.known += receipt.known
        total.message_ids += receipt.message_ids
    return total


def _import_tenant(pipeline: Pipeline, user_id: str, records: Iterable[Record]) -> Receipt:
    extractions: dict[str, Extraction] = {}
    others: list[Record] = []

    def messages() -> Iterator[Message]:
        held = None  # until its extraction, which follows it, has been read
        for record in records:
            if isinstance(record, Message):
                yield from [held] if held else []
                held = record
            elif isinstance(record, Extraction):
                extractions[record.id] = record
            else:
                others.append(record)
        yield from [held] if held else []

    def logged(batch: Sequence[Message], _: Reader) -> dict[str, Extraction]:
        return {m.id: extractions.pop(m.id) for m in batch if m.id in extractions}

    receipt = replace(pipeline, draw=logged).add(user_id, messages(), me=None)
    pipeline.store.transact(user_id, partial(_put_others, pipeline=pipeline, others=others))
    return receipt


def _put_others(tx: Transaction, pipeline: Pipeline, others: list[Record]) -> None:
    """What is already there wins, and nothing comes back that was forgotten here."""
    forgotten = {from_message(tombstone.id) for tombstone in tx.scan(Tombstone)}
    profile, revised = profile_of(tx), False
    for kind, run in groupby(others, key=type):
        records = list(run)
        ids = [record.id for record in records]
        if isinstance(records[0], Profile):
            revised |= bool(records[0].me and not profile.me)
            profile = profile.model_copy(update={"me": profile.me or records[0].me})
            tx.put([profile])
            continue
        present = {*tx.get(kind, ids), *(tx.get(Message, ids) if kind is Tombstone else ())}
        fresh = [r for r in records if r.id not in present and forgotten.isdisjoint(r.tags())]
        tx.put(fresh)
        revised |= kind in (Edit, Declaration) and bool(fresh)
    if revised:
        derive_again(tx, pipeline.ontology, profile)


def _read(path: Path) -> Iterator[tuple[str, Record]]:
    count = 0
    lines = _json_lines(path)
    _, header = next(lines, (0, {}))
    if header.get("format") != FORMAT:
        raise InputError(f"{path} is not a graphmem export; for conversations, use ingest")
    if header.get("version") not in range(1, VERSION + 1):
        raise InputError(
            f"{path} is in export format {header.get('version')!r}, and this graphmem reads "
            f"formats up to {VERSION}; upgrade graphmem"
        )
    for number, line in lines:
        if "records" in line:
            if line["records"] != count or next(lines, None):
                raise InputError(f"{path}, line {number}: lines were added to it or taken out")
            return
        kind = tables().get(str(line.get("table")))
        if kind is None or not kind.logged or not isinstance(line.get("user_id"), str):
            raise InputError(f"{path}, line {number}: not a log entry of a known table and user")
        try:
            yield line["user_id"], kind.model_validate(line.get("record"))
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"]))
            raise InputError(f"{path}, line {number}, {place}: {problem['msg']}") from None
        count += 1
    raise InputError(f"{path} was cut short after {count} records; export it again")


def _json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    number = 0
    try:
        with path.open("rb") as file:
            wide = file.read(2) in (b"\xff\xfe", b"\xfe\xff")  # as PowerShell saves it
        with path.open(encoding="utf-16" if wide else "utf-8-sig") as file:
            for number, text in enumerate(file, 1):
                if text.strip():
                    line = json.loads(text)
                    yield number, line if isinstance(line, dict) else {}
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise InputError(
            f"{path}, line {max(number, 1)}: not a line of JSON, so this is not a whole export"
        ) from None
