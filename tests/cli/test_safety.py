"""The commands that guard a memory, and how a command ends on a signal."""

import json
import shutil
import signal
import subprocess
import sys

import pytest

from graphmem import Memory
from graphmem.agent import Notebook

FACT = {"subject": "Acme", "predicate": "plan", "object": "Starter"}


@pytest.fixture
def stored(tmp_path):
    with Memory(tmp_path / "memory.db") as memory:
        memory.add_facts([FACT])


def test_backup_and_restore(graphmem, stored):
    assert graphmem("backup", "copy.db", "--json").json == {"messages": 1}
    assert graphmem("backup", "one.db", "--user", "dana").refused("use export")
    assert graphmem("restore", "copy.db").refused("--replace")
    assert graphmem("restore", "copy.db", "--db", "new.db").out.startswith("Restored 1 message")
    assert "Starter" in graphmem("facts", "--db", "new.db").out
    assert graphmem("restore", "copy.db", "--replace").status == 0


@pytest.mark.parametrize("command", [["export"], ["backup"], ["timeline", "-o"]])
def test_no_command_overwrites_a_closed_memory(graphmem, stored, tmp_path, command):
    before = shutil.copy(tmp_path / "memory.db", tmp_path / "work.svg").read_bytes()
    assert graphmem(*command, "work.svg").refused("is a memory")
    assert (tmp_path / "work.svg").read_bytes() == before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_after_a_signal_the_one_file_holds_everything(tmp_path, number):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    write = {"name": "mem_write", "arguments": {"key": "editor", "value": "vim"}}
    requests = [
        {
            "id": 1,
            "method": "initialize",
            "params": hello | {"clientInfo": {"name": "a", "version": "1"}},
        },
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": write},
    ]
    command = [sys.executable, "-m", "graphmem", "mcp", "--db", tmp_path / "memory.db"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    heed = lambda: signal.signal(number, signal.SIG_DFL)  # noqa: E731  (a background job ignores it)
    with subprocess.Popen(command, text=True, preexec_fn=heed, **pipes) as server:
        for request in requests:
            print(json.dumps({"jsonrpc": "2.0", **request}), file=server.stdin, flush=True)
            assert "id" not in request or "result" in json.loads(server.stdout.readline())
        server.send_signal(number)
        assert server.wait(30) in (-number, 128 + number)
        assert server.stderr.read() == ""
    assert [path.name for path in tmp_path.iterdir()] == ["memory.db"]
    with Memory(tmp_path / "memory.db") as memory:
        assert Notebook(memory).read("editor") == "vim"


def test_forget_shows_what_would_go_before_it_asks(graphmem, stored):
    declined = graphmem("forget", "--entity", "Acme", stdin="n\n")
    assert declined.err.index("Starter") < declined.err.index("[y/N]")
    assert "Starter" in graphmem("forget", "--entity", "Acme", "--dry-run", "--yes").out
    assert "Starter" in graphmem("facts").out
    assert graphmem("forget", "--entity", "Acme", stdin="y\n").out.startswith("Erased 1 message")
    assert "Starter" not in graphmem("facts").out
