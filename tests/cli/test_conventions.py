"""What holds for every command."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from graphmem.cli import app

COMMANDS = get_command(app).commands
DOCS = (Path(__file__).parents[2] / "docs" / "cli.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_options_are_documented(name):
    command = COMMANDS[name]
    shared = DOCS.partition("\n### ")[0]
    section = re.search(rf"^### {name}\n(.*?)(?=^##|\Z)", DOCS, re.M | re.S)
    assert command.help
    assert section, f"docs/cli.md has no '### {name}'"
    for option in (p for p in command.params if p.opts[0].startswith("-")):
        assert option.help
        assert any(flag in shared + section[1] for flag in option.opts), option.opts


@pytest.mark.parametrize(
    "command", ["ask Why?", "recall x", "facts", "history me x", "events", "cypher x", "export"]
)
def test_reading_a_missing_memory_creates_nothing(graphmem, tmp_path, command):
    assert graphmem(*command.split(), "--db", "typo/m.db").refused("no memory at typo/m.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fats", "No such command"),
        ("--db m.db facts", "give it after the command"),
        ("ask", "graphmem ask --help"),
        ("recall x --budget lots", "--budget"),
        ("ingest gone.json", "gone.json: no such file"),
        ("import gone.jsonl", "gone.jsonl: no such file"),
        ("forget --session a --entity b", "one of"),
        ("cypher x --param oops", "NAME=VALUE"),
    ],
)
def test_a_mistake_gets_one_line(graphmem, command, cause):
    assert graphmem(*command.split()).refused(cause)


def test_another_programs_file_is_left_alone(graphmem):
    Path("notes.txt").write_text("My notes")
    assert graphmem("facts", "--db", "notes.txt").refused("notes.txt")
    assert Path("notes.txt").read_text() == "My notes"


def test_an_unexpected_error_shows_no_traceback_and_no_password(graphmem, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("at neo4j://dana:p@ss/word@host\nwith correct-horse")

    monkeypatch.setenv("NEO4J_PASSWORD", "correct-horse")
    monkeypatch.setattr("graphmem.memory.Memory", fail)
    assert graphmem("ingest", "-").refused("RuntimeError: at neo4j://dana:***@host with ***")


def test_help_loads_no_model_or_engine():
    command = [sys.executable, "-X", "importtime", "-m", "graphmem", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "ingest" in run.stdout
    assert "typer" in imported
    assert not imported & {
        "spacy",
        "ladybug",
        "neo4j",
        "onnxruntime",
        "openai",
        "dateparser",
        "mcp",
    }
