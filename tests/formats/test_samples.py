"""Every sample in ingest/ tells the same story, however it is saved."""

import codecs
import gzip
import io
import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "ingest"
FORMATS = {
    "anthropic_messages.json": "anthropic",
    "chatgpt_export.zip": "chatgpt",
    "claude_conversations.json": "claude",
    "claude_code.jsonl": "claude-code",
    "codex.jsonl": "codex",
    "discord.json": "discord",
    "mail.mbox": "mbox",
    "messenger.json": "messenger",
    "mem0_get_all.json": "mem0",
    "messages.csv": "csv",
    "messages.json": "json",
    "openai_messages.jsonl": "openai",
    "sharegpt.json": "sharegpt",
    "slack_export.zip": "slack",
    "telegram_result.json": "telegram",
    "transcript.txt": "transcript",
    "whatsapp_android.txt": "whatsapp",
    "whatsapp_ios.txt": "whatsapp",
}
TEXT_SAMPLES = [name for name in FORMATS if not name.endswith(".zip")]
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.replace("\u202f", " ").encode("cp1252", "ignore"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").replace('" \n', '"\n').encode(),
    "no-break spaces": lambda text: text.replace("I moved to", "I\xa0moved\xa0to").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
pytestmark = pytest.mark.filterwarnings("ignore::graphmem.errors.GraphmemWarning")


@pytest.mark.parametrize("name", FORMATS)
def test_the_story_is_read(read, name):
    found = read(FOLDER / name)
    days = {
        city: [str(m.said_at.date()) for m in found if city in m.content and m.role == "user"]
        for city in ("New York", "San Francisco")
    }
    assert days == {"New York": ["2023-01-10"], "San Francisco": ["2023-07-15"]}
    text = " ".join(m.content for m in found)
    for trap in ("Boston", "Denver", "Keep replies", "Discarded", "encrypted", "<div", "2 / 2"):
        assert trap not in text


@pytest.mark.parametrize("name", FORMATS)
def test_dana_moves_from_new_york_to_san_francisco(memory, name):
    me = "Dana Reyes" if name.startswith("slack") else None
    first = memory.ingest(FOLDER / name, me=me)
    homes = memory.history("me", "lives_in")
    assert [fact.object for fact in homes.intervals] == ["New York", "San Francisco"]
    assert len(homes.transitions) == 1
    assert [fact.object for fact in memory.facts(subject="me", predicate="works_at")] == ["Acme"]
    again = memory.ingest(FOLDER / name, me=me)
    assert (again.added, again.known) == (0, first.added)


@pytest.mark.parametrize("name", FORMATS)
def test_neither_the_name_nor_the_clock_matters(read, name):
    expected = [m.id for m in read(FOLDER / name, format=FORMATS[name])]
    stream = io.BytesIO((FOLDER / name).read_bytes())
    assert [m.id for m in read(stream, clock=datetime(2031, 1, 1, tzinfo=UTC))] == expected


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("name", TEXT_SAMPLES)
def test_as_people_save_it(read, save, name, how):
    text = (FOLDER / name).read_text("utf-8-sig")
    assert read(save(SAVED[how](text), name)) == read(FOLDER / name)


def shouted(value):
    if isinstance(value, list):
        return [shouted(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key.upper(): item.title() if key in ("role", "sender") else shouted(item)
        for key, item in value.items()
    }


@pytest.mark.parametrize("name", [name for name in FORMATS if name.endswith(".json")])
def test_keys_and_roles_in_other_case_inside_a_code_fence(read, save, name):
    text = json.dumps(shouted(json.loads((FOLDER / name).read_bytes())))
    assert read(save(f"```json\n{text}\n```")) == read(FOLDER / name)


@pytest.mark.parametrize("name", ["chatgpt_export.zip", "slack_export.zip"])
def test_an_unpacked_export_is_the_same_and_its_attachments_are_not_read(
    read, save, tmp_path, name
):
    with zipfile.ZipFile(FOLDER / name) as archive:
        archive.extractall(tmp_path / "export")
    save("Lee: I live in Denver.\nKim: Do you?\nLee: Yes.", "export/files/upload.txt")
    assert read(tmp_path) == read(FOLDER / name)
