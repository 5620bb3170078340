"""`graphmem keys` and `graphmem serve`, as processes and as the docs use them."""

import json
import os
import signal
import socket
import subprocess
import sys
import time

import httpx2
import pytest

from graphmem.cli import main
from graphmem.errors import ModelError
from tests.test_docs import ROOT, examples


@pytest.fixture
def graphmem(location, capsys, monkeypatch):
    monkeypatch.setenv("GRAPHMEM_DB", location["db"])
    monkeypatch.setenv("NEO4J_PASSWORD", location.get("auth", ("", ""))[1])

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(arguments)
        out, err = capsys.readouterr()
        return err if stop.value.code else out

    return run


def test_keys(graphmem):
    key = graphmem("keys", "create", "--user", "kai", "--user", "mo", "--read-only").removesuffix(
        "\n"
    )
    assert key.isidentifier()
    [listed] = [k for k in json.loads(graphmem("keys", "list", "--json")) if k["id"] in key]
    assert (listed["users"], listed["read_only"]) == (["kai", "mo"], True)
    assert listed["id"] in graphmem("keys", "list")
    assert "--all-users" in graphmem("keys", "create")
    assert "not empty" in graphmem("keys", "create", "--user", "")
    assert "Revoked" in graphmem("keys", "revoke", listed["id"])
    assert "no key has the id" in graphmem("keys", "revoke", key)


def test_serve_runs_the_docs_and_drains(graphmem, tmp_path, monkeypatch):
    key = graphmem("keys", "create", "--user", "dana").strip()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "cannot listen" in graphmem("serve", "--port", str(port))
    url, log = f"http://127.0.0.1:{port}", tmp_path / "log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "graphmem", "serve", "--port", str(port)],
            stdout=output,
            stderr=output,
            env=os.environ,
        )
    try:
        while "running on" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.1)
        monkeypatch.setenv("GRAPHMEM_KEY", key)
        for example in examples(ROOT / "docs" / "service.md"):
            exec(example.replace("http://127.0.0.1:8000", url), {})
        headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        assert 'route="/v1/ask",status="200"' in httpx2.get(f"{url}/metrics", headers=headers).text

        def interrupted():
            yield b'{"messages": '
            time.sleep(0.5)
            server.send_signal(signal.SIGTERM)
            time.sleep(0.5)
            yield b'"I have a cat."}'

        assert (
            httpx2.post(
                f"{url}/v1/messages", content=interrupted(), headers=headers, timeout=60
            ).json()["added"]
            == 1
        )
        assert server.wait(60) == 0
    finally:
        server.kill()
    assert not any(secret in log.read_text() for secret in ("York", key))


def test_serve_does_not_listen_without_every_model(graphmem, monkeypatch):
    def unreachable():
        raise ModelError("cannot fetch a model")

    monkeypatch.setattr("graphmem.server.workers.fetch_models", unreachable)
    monkeypatch.setattr("uvicorn.run", lambda *_, **__: pytest.fail("it listened"))
    graphmem("keys", "create", "--user", "dana")
    assert "cannot fetch a model" in graphmem("serve", "--port", "0")
