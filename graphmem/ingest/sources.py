"""Paths, folders, zips, gzip and standard input become documents."""

import gzip
import os
import re
import sys
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from graphmem.errors import InputError
from graphmem.ingest import limits
from graphmem.ingest.document import Document, Opener
from graphmem.ingest.spool import Scratch
from graphmem.resources import data
from graphmem.store.live import is_live

Source = str | os.PathLike[str] | IO[bytes] | IO[str]
OTHER_FILE = "file that holds no conversation"

_SUFFIXES = {".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".txt", ".zip", ".gz"}
_SUFFIXES |= {".mbox", ".eml", ".vtt", ".srt"}
_CHUNK = 2**20


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Reports a file that the system or an unpacker cannot read."""
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError(f"{name}: the archive is damaged or cut short") from None
    except OSError as error:
        raise InputError(f"{name}: {(error.strerror or str(error)).lower()}") from None


class Sources:
    """Opens sources. What it opens stays open until `stack` closes."""

    def __init__(self, stack: ExitStack, scratch: Scratch, skipped: Counter[str]) -> None:
        self._stack, self._scratch, self._skipped = stack, scratch, skipped

    def documents(self, source: Source) -> Iterator[Document]:
        name = name_of(source)
        with reading(name):
            if not isinstance(source, str | os.PathLike):
                opener = self._copied(_chunks(source))
            elif source == "-":
                opener = self._copied(_chunks(getattr(sys.stdin, "buffer", sys.stdin)))
            elif (path := _existing(source)).is_dir():
                yield from self._members(name, _files_under(path), 0)
                return
            elif is_live(path):
                raise InputError(f"{name}: an open memory, not a conversation; leave it out")
            elif path.is_file():
                opener = partial(_open, path)
            else:  # a pipe can be read only once
                with path.open("rb") as pipe:
                    opener = self._copied(_chunks(pipe))
            yield from self._unpacked(Document(name, PurePosixPath(name), opener, self._scratch), 0)

    def _unpacked(self, document: Document, depth: int) -> Iterator[Document]:
        with reading(document.name):
            with document.open() as stream:
                magic = stream.read(4)
            if not magic.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
                yield document
            elif depth >= limits.ARCHIVE_DEPTH:
                raise InputError(f"{document.name}: archives nest over {depth} deep; unpack it")
            elif magic.startswith(b"PK"):
                yield from self._zipped(document, depth)
            else:
                inner = replace(document, open=self._copied(_gunzipped(document)))
                yield from self._unpacked(inner, depth + 1)

    def _zipped(self, document: Document, depth: int) -> Iterator[Document]:
        with document.open() as stream:
            # Seeking in a packed stream starts over each time, so an inner zip is copied out.
            packed = self._copied(_chunks(stream))() if depth else stream
            try:
                archive = zipfile.ZipFile(packed)
            except (ValueError, NotImplementedError) as error:
                raise zipfile.BadZipFile from error
            members = {PurePosixPath(m.filename.replace("\\", "/")): m for m in archive.infolist()}
            if PurePosixPath("[Content_Types].xml") in members:
                raise InputError(f"{document.name}: an Office file; save it as CSV or plain text")
            wanted = [member for path, member in members.items() if _may_hold_chat(path)]
            sizes = sum(m.compress_size for m in wanted), sum(m.file_size for m in wanted)
            _check_size(document.name, *sizes)
            files: dict[PurePosixPath, Opener] = {
                path: partial(_open_member, archive, member, document.name)
                for path, member in members.items()
                if not member.is_dir()
            }
            yield from self._members(document.name, files, depth + 1)

    def _members(
        self, name: str, files: dict[PurePosixPath, Opener], depth: int
    ) -> Iterator[Document]:
        shared: dict[object, Any] = {}
        visible = [path for path in files if not _is_hidden(path)]
        exports = _exports(visible)
        for path in sorted(visible, key=_natural_order):
            root = next((folder for folder in path.parents if folder in exports), None)
            if root is not None and not exports[root].fullmatch(str(path.relative_to(root))):
                continue  # an export's own tables and attachments
            if not _may_hold_chat(path):
                self._skipped[OTHER_FILE] += 1
                continue
            place = f"{name.rstrip('/')}/{_one_line(str(path))}"
            named = root is not None
            member = Document(place, path, files[path], self._scratch, named, files, shared)
            yield from self._unpacked(member, depth)

    def _copied(self, chunks: Iterable[bytes]) -> Opener:
        copy = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        copy.writelines(chunks)
        copy.flush()

        def reopen() -> IO[bytes]:
            os.lseek(copy.fileno(), 0, os.SEEK_SET)
            return open(copy.fileno(), "rb", closefd=False)

        return reopen


def name_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else _one_line(os.fspath(source))
    if not hasattr(source, "read"):
        raise InputError(
            f"a source is a path or an open file, not {type(source).__name__}; "
            "use add() for messages"
        )
    return _one_line(str(getattr(source, "name", "the stream")))


def _one_line(name: str) -> str:
    return name if name.isprintable() and 0 < len(name) < 300 else repr(name[:80])


def _existing(source: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's raises on an unknown user)
    if not os.fspath(source) or not path.exists():
        raise InputError(f"{name_of(source)}: no such file or folder")
    return path


def _chunks(stream: IO[bytes] | IO[str]) -> Iterator[bytes]:
    while chunk := stream.read(_CHUNK):
        yield chunk.encode(errors="replace") if isinstance(chunk, str) else chunk


def _gunzipped(document: Document) -> Iterator[bytes]:
    with document.open() as packed, gzip.open(packed) as stream:
        while chunk := stream.read(_CHUNK):
            _check_size(document.name, packed.tell(), stream.tell())
            yield chunk


def _check_size(name: str, packed: int, unpacked: int) -> None:
    if unpacked > limits.UNPACKED_BYTES:
        limit = f"{limits.UNPACKED_BYTES // 2**30} GiB"
    elif unpacked > max(limits.PACKING_RATIO_FROM_BYTES, packed * limits.PACKING_RATIO):
        limit = f"{limits.PACKING_RATIO} times its size"
    else:
        return
    raise InputError(f"{name}: unpacks to over the limit of {limit}; if you trust it, unpack it")


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> IO[bytes]:
    if member.flag_bits & 1:
        raise InputError(f"{name}: the zip has a password; unpack it first")
    # Python unpacks the other methods with no bound on memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name}: the zip uses an unusual packing method; unpack it first")
    try:
        return archive.open(member)
    except (ValueError, NotImplementedError) as error:
        raise zipfile.BadZipFile from error


def _files_under(folder: Path) -> dict[PurePosixPath, Opener]:
    def fail(error: OSError) -> None:
        raise InputError(f"{error.filename}: {str(error.strerror).lower()}")

    files: dict[PurePosixPath, Opener] = {}
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for path in filter(Path.is_file, (Path(parent, name) for name in names)):
            if not is_live(path):
                files[PurePosixPath(path.relative_to(folder).as_posix())] = partial(_open, path)
    return files


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _exports(paths: list[PurePosixPath]) -> dict[PurePosixPath, re.Pattern[str]]:
    """The folders that are an app's export, each with the pattern of its conversation files."""
    found: dict[PurePosixPath, re.Pattern[str]] = {}
    for export in data("inputs")["exports"]:
        folders = [
            {path.parent for path in paths if re.fullmatch(marker, path.name)}
            for marker in export["markers"]
        ]
        found |= dict.fromkeys(set.intersection(*folders), re.compile(export["conversations"]))
    return found


def _is_hidden(path: PurePosixPath) -> bool:
    return any(p == "__MACOSX" or (p.startswith(".") and p != "..") for p in path.parts)


def _may_hold_chat(path: PurePosixPath) -> bool:
    return path.suffix.lower() in _SUFFIXES or path.name == "mbox"  # Apple Mail's


def _natural_order(path: PurePosixPath) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), str(path))
