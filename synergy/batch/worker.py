"""A worker's engines, which stay alive from one task to the next.

They belong to one event loop in a background thread. A task borrows what it needs, so tasks in several threads never
share an engine.
"""

import asyncio
import contextlib
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any, Protocol, TypeVar, cast

# A cluster's worker outlives the job, and a client that was killed cannot tell it to tidy up.
IDLE_LIMIT = 120.0


class Closable(Protocol):
    async def close(self) -> None: ...


C = TypeVar("C", bound=Closable)
R = TypeVar("R")

_lock = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None
_idle: list[tuple[object, Closable, asyncio.TimerHandle]] = []
_closing: set[asyncio.Task[None]] = set()


def run(work: Coroutine[Any, Any, R]) -> R:
    global _loop
    with _lock:
        if _loop is None:
            _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, name="engines", daemon=True).start()
    return asyncio.run_coroutine_threadsafe(work, _loop).result()


@contextlib.asynccontextmanager
async def borrowed(key: object, make: Callable[[], C]) -> AsyncIterator[C]:
    kept = next((entry for entry in _idle if entry[0] == key), None)
    if kept:
        _idle.remove(kept)
        kept[2].cancel()
    thing = cast(C, kept[1]) if kept else make()
    try:
        yield thing
    except BaseException:
        await thing.close()
        raise
    _idle.append((key, thing, asyncio.get_running_loop().call_later(IDLE_LIMIT, _retire, thing)))


def _retire(thing: Closable) -> None:
    _idle[:] = [entry for entry in _idle if entry[1] is not thing]
    task = asyncio.create_task(thing.close())
    _closing.add(task)
    task.add_done_callback(_closing.discard)


def tidy_up() -> None:
    async def close_idle() -> None:
        for _, thing, timer in list(_idle):
            timer.cancel()
            _retire(thing)
        await asyncio.gather(*_closing)

    run(close_idle())
