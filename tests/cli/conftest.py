import io
import json
from typing import NamedTuple

import pytest

from graphmem.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refused(self, cause):
        """Whether it failed with one line that holds `cause`, and printed no result."""
        return self.status != 0 and not self.out and self.err.count("\n") == 1 and cause in self.err


@pytest.fixture
def graphmem(capsys, monkeypatch, tmp_path):
    """Runs the command line in this process, on memory.db in a temporary folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHMEM_DB", str(tmp_path / "memory.db"))
    monkeypatch.delenv("GRAPHMEM_DEBUG", raising=False)

    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code, *capsys.readouterr())

    return run
