import os
import socket
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx2
import pytest
import uvicorn

from graphmem.client import Client
from graphmem.server.app import create_app
from graphmem.server.keys import create_key

os.environ.update(OPENAI_AGENTS_DISABLE_TRACING="1", LANGSMITH_TRACING="false")


class Service:
    """A real server on loopback, in a thread, so that it shares this process's models."""

    def __init__(self, memory, stack, limits):
        self.memory, self._stack = memory, stack
        memory.store.drop("")  # the keys of earlier tests on a shared Neo4j
        self.url = stack.enter_context(_running(create_app(memory, limits)))

    def key(self, *users, **options):
        return create_key(self.memory.store, users or None, **options)

    def client(self, *users, **options):
        return self._stack.enter_context(Client(self.url, key=self.key(*users, **options)))

    def http(self, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return self._stack.enter_context(
            httpx2.Client(base_url=self.url, headers=headers, timeout=120)
        )


@contextmanager
def _running(app):
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def start(memory):
    with ExitStack() as stack:
        yield lambda limits=None: Service(memory, stack, limits)


@pytest.fixture
def service(start):
    return start()
