"""Server-sent events. A stream ends when its source does, when the page leaves, or when the server stops."""

import asyncio
import contextlib
import json
from collections.abc import AsyncGenerator
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from synergy.web.calls import sentence
from synergy.web.site import site_of

Events = AsyncGenerator[tuple[str, Any], None]


class EventStream(Response):
    """`events` yields a name and its data. It is cancelled only once, so its `finally` may await.

    The last event is `end`, or `failed` with a sentence.
    """

    def __init__(self, request: Request, events: Events) -> None:
        self.status_code, self.background = 200, None
        self.init_headers({"Content-Type": "text/event-stream; charset=utf-8"})
        self._events, self._closing = events, site_of(request).closing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        tasks = [asyncio.create_task(work) for work in (self._send_all(send), _left(receive), self._closing.wait())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        await send({"type": "http.response.body", "body": b""})

    async def _send_all(self, send: Send) -> None:
        async def emit(name: str, data: Any) -> None:
            text = f"event: {name}\ndata: {json.dumps(data, allow_nan=False)}\n\n"
            await send({"type": "http.response.body", "body": text.encode(), "more_body": True})

        # Firefox reports a stream as open only after its first bytes.
        await send({"type": "http.response.body", "body": b"retry: 1000\n\n", "more_body": True})
        try:
            async with contextlib.aclosing(self._events):
                async for name, data in self._events:
                    await emit(name, data)
        except Exception as error:
            await emit("failed", sentence(error))
        else:
            await emit("end", None)


async def _left(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
