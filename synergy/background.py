"""One event loop in a thread of its own, on which councils live when their caller blocks or has another loop."""

import asyncio
import concurrent.futures
import os
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from synergy.logfile import log_loop_error
from synergy.progress import Progress

R = TypeVar("R")

# Ctrl-C cannot break an endless wait on Windows.
LOOK_EVERY = 0.1

_lock = threading.Lock()
# By process, since a fork does not take the thread along.
_loops: dict[int, asyncio.AbstractEventLoop] = {}


def loop() -> asyncio.AbstractEventLoop:
    with _lock:
        if os.getpid() not in _loops:
            # Not new_event_loop: on Windows a notebook switches that to a loop that cannot start processes.
            made = _loops[os.getpid()] = getattr(asyncio, "ProactorEventLoop", asyncio.SelectorEventLoop)()
            made.set_exception_handler(log_loop_error)
            threading.Thread(target=made.run_forever, name="synergy", daemon=True).start()
        return _loops[os.getpid()]


def submit(work: Coroutine[Any, Any, R]) -> concurrent.futures.Future[R]:
    return asyncio.run_coroutine_threadsafe(work, loop())


def run(work: Coroutine[Any, Any, R], progress: Progress | None = None) -> R:
    """Ctrl-C, or cancelling `progress`, cancels the work."""
    future = submit(work)
    try:
        while not concurrent.futures.wait([future], LOOK_EVERY).done:
            if progress:
                progress.check()
        return future.result()
    finally:
        future.cancel()
