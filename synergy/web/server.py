"""Runs the application on loopback until Ctrl-C."""

import asyncio
import secrets
import socket
from collections.abc import Callable

import uvicorn

from synergy.errors import SynergyError
from synergy.web.app import make_app
from synergy.web.guard import HOST
from synergy.web.site import Site

# For requests that are still being answered at the end.
PATIENCE = 3


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, site: Site, on_ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._site, self._on_ready = site, on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.closing.set()  # uvicorn waits for open responses, and an event stream has no end of its own.
        await super().shutdown(sockets)


def serve(config_file: str | None, port: int, on_ready: Callable[[str], None]) -> None:
    """Port 0 is any free one. `on_ready` gets the address, with its token."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError:
        raise SynergyError(f"port {port} is in use, or closed to you. Choose another, or leave out --port.") from None
    with listener:
        port, token, site = listener.getsockname()[1], secrets.token_urlsafe(24), Site(config_file)
        config = uvicorn.Config(
            make_app(site, port, token),
            http="h11",
            ws="none",
            lifespan="on",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=PATIENCE,
        )
        server = _Server(config, site, lambda: on_ready(f"http://{HOST}:{port}/?token={token}"))
        # Python's own loop: the one that uvicorn chooses cannot always start processes on Windows.
        asyncio.run(server.serve([listener]))
