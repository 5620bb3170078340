"""Export and import: the log as JSON Lines. The graph is derived again on the other side."""

import json
from collections import Counter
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
from graphmem.store.erased import erased_since
from graphmem.store.interface import Reader, Records, Store, Transaction
from graphmem.store.live import is_live
from graphmem.store.output import replacing

FORMAT = "graphmem"
VERSION = 2


def export(store: Store, path: Path, user_ids: Sequence[str]) -> int:
    """Write a snapshot of each tenant, and return how many messages the file holds."""

    def write(user_id: str, start: int, snapshot: Records) -> Counter[str]:
        file.seek(start)  # this may be a second try
        file.truncate()
        written: Counter[str] = Counter()
        for record in _log(snapshot):
            fields = record.model_dump(mode="json")
            file.write(_line({"user_id": user_id, "table": record.table, "record": fields}))
            written[record.table] += 1
        return written

    counts: Counter[str] = Counter()
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(_line({"format": FORMAT, "version": VERSION}))
        for user_id in user_ids:
            counts += store.snapshot(user_id, partial(write, user_id, file.tell()))
        file.write(_line({"records": counts.total()}))
    return counts[Message.table]


def _line(fields: dict[str, Any]) -> bytes:
    return f"{json.dumps(fields)}\n".encode()


def _log(reader: Records) -> Iterator[Record]:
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
        total.skipped = dict(Counter(total.skipped) + Counter(receipt.skipped))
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
    put = partial(_put_others, pipeline=pipeline, others=others)
    if erased := pipeline.store.transact(user_id, put):
        receipt.skipped["erased here since the export"] = erased
    return receipt


def _put_others(tx: Transaction, pipeline: Pipeline, others: list[Record]) -> int:
    """What is already there wins. Returns how many records stay out for having been erased."""
    now = {tombstone.id for tombstone in tx.scan(Tombstone)}
    then = {record.id for record in others if isinstance(record, Tombstone)}
    is_erased = partial(erased_since, then=then, now=now)

    def is_forgotten(record: Record) -> bool:
        prefix = from_message("")
        sources = [tag.removeprefix(prefix) for tag in record.tags() if tag.startswith(prefix)]
        return is_erased(type(record), record.id) or any(
            source in now or is_erased(Message, source) for source in sources
        )

    profile, revised, erased = profile_of(tx), False, 0
    for kind, run in groupby(others, key=type):
        records = list(run)
        ids = [record.id for record in records]
        if isinstance(records[0], Profile):
            if records[0].me and not profile.me and not is_erased(Profile, profile.id):
                profile, revised = profile.model_copy(update={"me": records[0].me}), True
            tx.put([profile])
            continue
        present = {*tx.get(kind, ids), *(tx.get(Message, ids) if kind is Tombstone else ())}
        absent = [record for record in records if record.id not in present]
        fresh = [record for record in absent if not is_forgotten(record)]
        tx.put(fresh)
        erased += len(absent) - len(fresh)
        revised |= kind in (Edit, Declaration) and bool(fresh)
    if revised:
        derive_again(tx, pipeline.ontology, profile)
    return erased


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
