"""Reading a workspace's files, and telling what a person changed since they were written."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from graphmem.agent.tenant import one_line
from graphmem.agent.workspace.pages import PAGES, Line, Source, render
from graphmem.errors import InputError

MANIFEST = ".graphmem.json"
_MARKER = re.compile(r"<!--\s*([0-9a-f]{10})\s*-->")
_COMMENT = re.compile(r"^<!--.*?-->[ \t]*$", re.DOTALL | re.MULTILINE)
_BULLET = re.compile(r"^(?:[-*+]|\d{1,3}[.)])(?:\s+|$)")


class Manifest(BaseModel):
    """What was last written. It holds hashes and none of the memory's words."""

    owner: str
    lines: dict[str, str]  # by marker: the page, the source, the record's id and the digest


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
    written = _written(folder, owner)
    present = [page for page in PAGES if (folder / f"{page}.md").exists()]
    # A file that is missing is written again, and retracts nothing.
    unseen = {marker: old for marker, old in written.items() if old.page in present}
    by_text = {(old.page, old.digest): marker for marker, old in written.items()}
    altered = []
    for page in present:
        for line, marker, place in _read(folder, page):
            if marker in written and written[marker].digest == line.digest:
                unseen.pop(marker, None)
            elif (page, line.digest) in by_text:
                unseen.pop(by_text[page, line.digest], None)
            # A marker that is not on record is from an older copy, whose words may be forgotten.
            elif not marker or marker in written:
                altered.append((line, marker, place))
    found = [Change(unseen.pop(marker, None), line, place) for line, marker, place in altered]
    return found + [Change(old, None, f"{old.page}.md") for old in unseen.values()]


def write(folder: Path, owner: str, lines: list[Line]) -> list[Path]:
    """Write the files that differ, each all at once, and return them."""
    recorded = {x.marker: f"{x.page} {x.source} {x.record_id} {x.digest}" for x in lines}
    manifest = Manifest(owner=owner, lines=dict(sorted(recorded.items())))
    texts = {f"{page}.md": render(page, lines) for page in PAGES}
    texts[MANIFEST] = manifest.model_dump_json(indent=1) + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    changed = []
    for name, text in texts.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != text.encode():
            draft = folder / f".{name}.new"
            draft.write_bytes(text.encode())
            draft.replace(path)
            changed.append(path)
    return [path for path in changed if path.name != MANIFEST]


def _written(folder: Path, owner: str) -> Mapping[str, Written]:
    path = folder / MANIFEST
    if not path.exists():
        if found := [f"{page}.md" for page in PAGES if (folder / f"{page}.md").exists()]:
            raise InputError(
                f"{folder} has {found[0]} but no {MANIFEST}, so it is not a workspace and would "
                "be overwritten; name another folder"
            )
        return {}
    try:
        manifest = Manifest.model_validate_json(path.read_bytes())
        written = {marker: Written._make(row.split()) for marker, row in manifest.lines.items()}
    except (ValidationError, TypeError):
        raise InputError(f"{path} is damaged; restore it, or name a new folder") from None
    if manifest.owner != owner:
        raise InputError(f"{folder} is another user's workspace; name another folder")
    return written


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
        markers = _MARKER.findall(raw)
        text = one_line(_MARKER.sub(" ", _BULLET.sub("", raw.strip())))
        if text.strip("-*_= "):
            yield Line(page, heading, text), markers[-1] if markers else "", place
