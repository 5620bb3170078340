"""Reading a workspace's files, and telling what a person changed since they were written."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from graphmem.agent.workspace.pages import PAGES, WARNING, Line, Source, render
from graphmem.errors import InputError
from graphmem.notes.tenant import one_line

MANIFEST = ".graphmem.json"
_MARKER = re.compile(r"<!--\s*([0-9a-f]{10})\s*-->")
_COMMENT = re.compile(r"^<!--.*?-->[ \t]*$", re.DOTALL | re.MULTILINE)
_BULLET = re.compile(r"^(?:[-*+]|\d{1,3}[.)])(?:\s+|$)")


class Manifest(BaseModel):
    """What was last written. It holds hashes and none of the memory's words."""

    owner: str
    lines: dict[str, str]  # by marker: the page, the source, the record's id and the digest
    # The same of lines that a sync which failed part of the way may or may not have written.
    unsettled: list[tuple[str, str]] = []


class Written(NamedTuple):
    page: str
    source: Source
    record_id: str
    digest: str


class Change(NamedTuple):
    """An edit has both sides, an addition no `old`, and a deletion no `new`."""

    old: Written | None
    new: Line | None
    place: str


def changes(folder: Path, owner: str) -> list[Change]:
    manifest = _manifest(folder, owner)
    rows = [*manifest.unsettled, *manifest.lines.items()]
    known = [(marker, Written._make(row.split())) for marker, row in rows]
    written, digests = dict(known), {(marker, old.digest) for marker, old in known}
    present = [page for page in PAGES if (folder / f"{page}.md").exists()]
    # A file that is missing is written again, and retracts nothing.
    unseen = {marker: old for marker, old in written.items() if old.page in present}
    by_text = {(old.page, old.digest): marker for marker, old in known}
    altered = []
    for page in present:
        for line, marker, place in _read(folder, page):
            if (marker, line.digest) in digests:
                unseen.pop(marker, None)
            elif (page, line.digest) in by_text:
                unseen.pop(by_text[page, line.digest], None)
            # A marker that is not on record is from an older copy, whose words may be forgotten.
            elif not marker or marker in written:
                altered.append((line, marker, place))
    found = [Change(unseen.pop(marker, None), line, place) for line, marker, place in altered]
    deleted = [old for marker, old in unseen.items() if marker in manifest.lines]
    return found + [Change(old, None, f"{old.page}.md") for old in deleted]


def write(folder: Path, owner: str, lines: list[Line]) -> list[Path]:
    """Write the files that differ, each all at once, and return them."""
    recorded = {x.marker: f"{x.page} {x.source} {x.record_id} {x.digest}" for x in lines}
    before = _manifest(folder, owner)
    folder.mkdir(parents=True, exist_ok=True)
    texts = {folder / f"{page}.md": render(page, lines) for page in PAGES}
    changed = [path for path, text in texts.items() if _differs(path, text)]
    if changed:
        # Until every page is written, a line that is absent must not pass for a deletion.
        old, new = before.lines.items(), recorded.items()
        unsettled = sorted({*before.unsettled, *(old ^ new)})
        _record(folder, Manifest(owner=owner, lines=dict(sorted(old & new)), unsettled=unsettled))
    for path in changed:
        _replace(path, texts[path])
    _record(folder, Manifest(owner=owner, lines=dict(sorted(recorded.items()))))
    return changed


def _record(folder: Path, manifest: Manifest) -> None:
    text = manifest.model_dump_json(indent=1, exclude_defaults=True) + "\n"
    if _differs(folder / MANIFEST, text):
        _replace(folder / MANIFEST, text)


def _differs(path: Path, text: str) -> bool:
    return not path.exists() or path.read_bytes() != text.encode()


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())  # after a power cut, an empty page would retract all its lines
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _manifest(folder: Path, owner: str) -> Manifest:
    path = folder / MANIFEST
    if not path.exists():
        if found := [f"{page}.md" for page in PAGES if (folder / f"{page}.md").exists()]:
            raise InputError(
                f"{folder} has {found[0]} but no {MANIFEST}, so it is not a workspace and would "
                "be overwritten; name another folder"
            )
        return Manifest(owner=owner, lines={})
    try:
        manifest = Manifest.model_validate_json(path.read_bytes())
        for _, row in (*manifest.unsettled, *manifest.lines.items()):
            Written._make(row.split())
    except (ValidationError, TypeError):
        raise InputError(f"{path} is damaged; restore it, or name a new folder") from None
    if manifest.owner != owner:
        raise InputError(f"{folder} is another user's workspace; name another folder")
    return manifest


def _read(folder: Path, page: str) -> Iterator[tuple[Line, str, str]]:
    path = folder / f"{page}.md"
    try:
        content = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8, at byte {error.start}") from None
    content = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), content)
    heading = ""
    for number, raw in enumerate(content.split("\n"), start=1):
        place = f"{path.name}, line {number}"
        if raw.startswith(("<<<<<<< ", ">>>>>>> ")):
            raise InputError(f"{place}: resolve the merge conflict first")
        if re.match(r"#+\s", raw):
            heading = one_line(raw.lstrip("#")) if raw.startswith("##") else ""
            continue
        if raw.lstrip().startswith(WARNING):
            continue
        markers = _MARKER.findall(raw)
        text = one_line(_MARKER.sub(" ", _BULLET.sub("", raw.strip())))
        if text.strip("-*_= "):
            yield Line(page, heading, text), markers[-1] if markers else "", place
