"""Running the service: uvicorn starts the workers, replaces any that dies, and drains them."""

import gc
import json
import logging
import os
import signal
import socket
import sys
import tempfile
from typing import Any

import uvicorn
from uvicorn.config import STARTUP_FAILURE

from graphmem.errors import GraphmemError, InputError
from graphmem.language.downloads import fetch_models

DRAIN_SECONDS = 60
_OPTIONS = "GRAPHMEM_WORKER_OPTIONS"  # a worker is a new interpreter, and has only the environment


def serve(*, host: str, port: int, workers: int, **options: Any) -> None:
    try:  # uvicorn would find this out only after the models were loaded
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    fetch_models()  # once for all workers, and before any request could wait on a download
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # uvicorn raises it again once drained
    with tempfile.TemporaryDirectory(prefix="graphmem-metrics-") as folder:
        os.environ.update({_OPTIONS: json.dumps(options), "PROMETHEUS_MULTIPROC_DIR": folder})
        uvicorn.run(
            f"{__name__}:worker",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            access_log=False,  # it would hold the query string
            server_header=False,
            timeout_keep_alive=75,  # longer than clients and proxies keep an idle connection
            timeout_graceful_shutdown=DRAIN_SECONDS,
            timeout_worker_healthcheck=60,
        )


class _Wordless(logging.Formatter):
    """Other libraries quote the requests that they cannot read."""

    def format(self, record: logging.LogRecord) -> str:
        return f"{record.levelname}: from {record.name}, line {record.lineno}"


def worker() -> Any:
    """It takes no request until its models are loaded."""
    from graphmem.memory import Memory
    from graphmem.server.app import create_app
    from graphmem.server.failures import log
    from graphmem.server.gate import Limits

    logging.getLogger().addHandler(handler := logging.StreamHandler())
    handler.setFormatter(_Wordless())
    options = json.loads(os.environ[_OPTIONS])
    try:
        with tempfile.TemporaryDirectory() as folder, Memory(f"{folder}/warm.db") as scratch:
            scratch.add("I moved to York in June. The trains there are slow.")
            scratch.ask("Where do I live?")
            scratch.ask("What is slow?")
            scratch.recall("trains")
        memory = Memory(options.pop("db"), llm=options.pop("llm"))
    except GraphmemError as error:
        log.error("%s", error)
        sys.exit(STARTUP_FAILURE)
    app = create_app(memory, Limits(**options))
    gc.freeze()  # the models' objects live to the end, and need not be searched for cycles
    return app
