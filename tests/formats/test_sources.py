"""Folders, archives, streams, big files and the limits."""

import gzip
import io
import json
import tracemalloc
import zipfile
from collections import Counter
from datetime import UTC, datetime

import pytest

from graphmem.errors import GraphmemWarning, InputError
from graphmem.ingest import limits
from graphmem.ingest.files import read_messages

CLOCK = datetime(2030, 1, 1, tzinfo=UTC)


def chat(text):
    return json.dumps([{"role": "user", "content": text, "timestamp": 1673362800}])


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_folder_is_read_in_order_without_its_other_files(read, save, tmp_path):
    save(chat("ten"), "part10.json")
    save(gzip.compress(chat("two").encode()), "part2.json.gz")
    save(zipped({"inner.zip": zipped({"../a.json": chat("zip")}), "__MACOSX/a.json": "{"}), "z.zip")
    save(chat("ten"), "sub/copy.json")
    save(chat("hidden"), ".git/a.json")
    save({"name": "app"}, "package.json")
    save("Author: Dana\nLicence: MIT\nSome prose.", "notes.txt")
    save(b"\x89PNG", "photo.png")
    assert [m.content for m in read(tmp_path)] == ["two", "ten", "zip"]
    assert read.skipped == {"file that holds no conversation": 3, "repeated in the source": 1}


def test_standard_input_and_several_sources(read, save, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(zipped({"a.json": chat("a")}))))
    found = read(["-", save(chat("b")), io.StringIO(chat("c"))])
    assert [m.content for m in found] == ["a", "b", "c"]


def test_nothing_is_yielded_from_a_source_with_a_fault(save, tmp_path):
    save(chat("fine"), "a.json")
    save(chat("cut")[:-5], "b.json")
    with pytest.raises(InputError, match=r"b\.json, line 1"):
        next(read_messages(tmp_path, clock=CLOCK, skipped=Counter()))


def test_what_is_missing_is_reported_once_for_all_files(read, save, tmp_path):
    for n in range(2):
        save(f"User: Undated {n}", f"{n}.txt")
        save(f"time,text\n2023-01-10 10:00,Zoneless {n}", f"{n}.csv")
    with pytest.warns(GraphmemWarning) as caught:
        read(tmp_path)
    zone, time = (str(warning.message) for warning in caught if warning.category is GraphmemWarning)
    assert "--timezone" in zone
    assert "--at" in time
    assert "2 in all" in time


def test_progress_ends_at_the_total(read, save):
    calls = []
    read([save(chat("a"), "a"), save(chat("b"), "b")], progress=lambda *call: calls.append(call))
    assert calls == [(0, 2), (1, 2), (2, 2)]


def test_bad_sources_and_options(read, save, tmp_path):
    for source, options, message in [
        (tmp_path / "gone.json", {}, "gone.json: no such file"),
        (tmp_path, {}, "holds no conversation"),
        ({"content": "Hi"}, {}, r"use add\(\)"),
        (io.BytesIO(zipped({"[Content_Types].xml": ""})), {}, "save it as CSV"),
        (io.StringIO(chat("a")), {"format": "irc"}, "unknown format 'irc'; use one of"),
        (io.StringIO(chat("a")), {"format": "chatgpt"}, 'needs a "mapping"'),
        (io.StringIO(chat("a")), {"date_order": "dym"}, "use dmy"),
    ]:
        with pytest.raises(InputError, match=message):
            read(source, **options)


def test_a_big_export_is_read_in_little_memory(save):
    messages = [{"content": f"{n} " + "word " * 8000, "ts": 1673362800 + n} for n in range(1000)]
    path = save({"chats": [{"messages": messages, "id": "last key"}]})
    tracemalloc.start()
    found = Counter(m.session_id for m in read_messages(path, clock=CLOCK, skipped=Counter()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == {"last key": 1000}
    assert peak < path.stat().st_size / 2


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 2_000_000])
def test_deep_nesting_is_refused(read, save, depth):
    with pytest.raises(InputError, match="nested over the limit of 100"):
        read(save("[" * depth + "]" * depth))


@pytest.mark.parametrize("opening", ['[{"content": "', "Dana: ", "name,text\nDana,"])
def test_an_endless_line_is_refused(read, save, opening):
    with pytest.raises(InputError, match="over the limit"):
        read(save(opening + "x" * (limits.LINE_CHARACTERS * 2), "chat.txt"))


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.json": content})])
def test_an_archive_that_unpacks_too_far_is_refused(read, save, monkeypatch, pack):
    monkeypatch.setattr(limits, "PACKING_RATIO_FROM_BYTES", 2**20)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        read(save(pack(b" " * 2**23)))


def test_archives_in_archives_end(read, save):
    content = chat("a").encode()
    for _ in range(limits.ARCHIVE_DEPTH + 1):
        content = gzip.compress(content)
    with pytest.raises(InputError, match="archives nest"):
        read(save(content))
