"""Stopping on a signal with every memory closed, so that its one file holds all that was stored."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from graphmem.store import live

_GRACE = 1.5  # seconds; a host commonly waits two before it kills


@contextmanager
def closing_on_signals() -> Iterator[None]:
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        signal.signal(number, signal.SIG_DFL)  # a second one ends the process at once
        # Unwinding can wait for ever, on a thread that is reading standard input.
        timer = threading.Timer(_GRACE, _end, [number])
        timer.daemon = True
        timer.start()
        raise KeyboardInterrupt

    numbers = [
        number
        for number in signal.Signals
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP")
        and signal.getsignal(number) != signal.SIG_IGN  # as under nohup
        and threading.current_thread() is threading.main_thread()
    ]
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        if received and received[0] != signal.SIGINT:
            _end(received[0])
        for number in () if received else numbers:
            signal.signal(number, before[number])


def _end(number: int) -> None:
    """Die of the signal, which is how a service manager knows a clean stop."""
    try:
        live.close_all()
    finally:
        os.kill(os.getpid(), number)
