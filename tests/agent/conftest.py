from datetime import UTC, datetime, timedelta

import pytest

from tests.llm.conftest import server  # noqa: F401


class FakeClock:
    def __init__(self):
        self.now = datetime(2024, 3, 1, 21, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **delta):
        self.now += timedelta(**delta)


@pytest.fixture
def clock():
    return FakeClock()
