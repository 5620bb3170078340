import json
from collections import Counter
from datetime import UTC, datetime

import pytest

from graphmem.ingest.files import read_messages

CLOCK = datetime(2030, 1, 1, 12, tzinfo=UTC)


@pytest.fixture
def read():
    """Reads a source; `read.skipped` then holds what was left out."""

    def read(source, *, clock=CLOCK, **options):
        read.skipped = Counter()
        return list(read_messages(source, clock=clock, skipped=read.skipped, **options))

    return read


@pytest.fixture
def save(tmp_path):
    """Writes bytes, text or a JSON value to a file."""

    def save(content, name="chat.json"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
