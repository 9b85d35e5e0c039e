"""Who gets in. The server starts programs, so every request passes here first, whatever its path."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
BODY_MEGABYTES = 32
BODY_LIMIT = BODY_MEGABYTES * 1024 * 1024
TOO_LARGE = f"This is larger than the limit of {BODY_MEGABYTES} MB. Split the file, or use the command line."
NO_TOKEN = "Open the address that `synergy ui` printed in its window. Each start has a new one."
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    # With no-referrer, a browser would name our own origin as null.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """A response may bring its own value for one of `HEADERS`."""

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token
        self._hosts = {name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost")}
        # A browser shares its cookies between all ports of a host.
        self._cookie = f"synergy-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = Request(scope)
        refusal = self._refusal(request)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                if not refusal and "token" in request.query_params:
                    headers.append("Set-Cookie", f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        return await (refusal or self._app)(scope, _limited(receive), send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        # Another site can point its own name at this machine.
        if host not in self._hosts:
            return PlainTextResponse(f"Synergy answers only under the name {HOST}. {NO_TOKEN}", 403)
        has_token = self._is_token(request.query_params.get("token", ""))
        if not has_token and not self._is_token(request.cookies.get(self._cookie, "")):
            return PlainTextResponse(NO_TOKEN, 401)
        foreign_origin = origin is not None and origin != f"http://{host}"
        # A page from another port of this machine counts as the same site, so its requests carry the cookie.
        foreign_page = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        # A change that rests on the cookie alone must say where it comes from.
        unnamed = origin is None and request.method not in ("GET", "HEAD")
        if foreign_origin or unnamed or (foreign_page and not has_token):
            return PlainTextResponse(f"Synergy takes orders only from its own pages. {NO_TOKEN}", 403)
        length = request.headers.get("content-length", "0")
        if not length.isdecimal() or len(length) > 18 or int(length) > BODY_LIMIT:
            return PlainTextResponse(TOO_LARGE, 413)
        return None

    def _is_token(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), self._token.encode())


def _limited(receive: Receive) -> Receive:
    """A body that is sent in chunks states no length."""
    size = 0

    async def limited() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > BODY_LIMIT:
            raise HTTPException(413, TOO_LARGE)
        return message

    return limited
