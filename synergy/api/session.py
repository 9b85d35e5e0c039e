"""A program's use of one council. It lives on the background loop, and runs one call at a time."""

import asyncio
import collections
from collections.abc import Callable

from synergy.api.arguments import Request
from synergy.config.records import Config
from synergy.council import Council, Values
from synergy.errors import SynergyError
from synergy.options import STRATEGY
from synergy.outcome import Outcome

MOST_NOTICES = 100


class Session:
    def __init__(self, config: Config) -> None:
        self.notices = collections.deque(config.notes, maxlen=MOST_NOTICES)
        self._config = config
        self._council: Council | None = None
        self._turn = asyncio.Lock()
        self._closed = False
        self._running: asyncio.Task[Outcome] | None = None
        self._endless = False
        self._calls = 0

    @property
    def is_open(self) -> bool:
        return self._council is not None and not self._closed

    async def start(self) -> Council:
        if self._closed:
            raise SynergyError("this council is closed")
        if self._council is None:
            self._council = Council(self._config, self.notices.append)
            try:
                await self._council.ready(all_of_them=True)
            except BaseException:
                await self.close()
                raise
        return self._council

    async def change(self, action: Callable[[Council], None]) -> None:
        """It returns once the seats are ready again."""
        self._end_stream()
        async with self._turn:
            council = await self.start()
            action(council)
            await council.ready()

    async def set_options(self, values: Values) -> None:
        await self.change(lambda council: council.set_options(values))

    async def search(self, request: Request, on_update: Callable[[Outcome], None] | None = None) -> Outcome | None:
        """None for a stream that another call has ended."""
        call = self._end_stream()
        async with self._turn:
            council = await self.start()
            if request.limits.infinite and call != self._calls:
                return None
            self._running = running = asyncio.create_task(_search(council, request, on_update))
            self._endless = request.limits.infinite
            try:
                await asyncio.wait([running])
            finally:
                running.cancel()
            if running.cancelled() and on_update is None:
                raise SynergyError("this council was closed in mid-search")
            return None if running.cancelled() else running.result()

    def _end_stream(self) -> int:
        """A stream with no limit would hold up every later call. Returns this call's number."""
        if self._running and self._endless:
            self._running.cancel()
        self._calls += 1
        return self._calls

    async def close(self) -> None:
        self._closed = True
        if self._running:
            self._running.cancel()
        if self._council:
            await self._council.close()


async def _search(council: Council, request: Request, on_update: Callable[[Outcome], None] | None) -> Outcome:
    position, limits, overrides = request
    if limits.clock is not None and on_update is None:
        if council.rules.host(str(overrides.get(STRATEGY))):
            await council.rules.loaded()  # This call may be the first to name the rule.
        outcome = await council.search(position, limits, overrides=overrides).run()
    else:
        outcome = await council.analyse(position, limits, overrides, on_update=on_update)
    council.record(outcome, "analysis" if on_update else "move")
    return outcome
