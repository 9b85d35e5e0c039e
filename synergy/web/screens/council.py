"""The Council screen."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from synergy.web.calls import read, reply
from synergy.web.pages import page
from synergy.web.site import site_of


async def show(request: Request) -> Response:
    return page(request, "council.html", councils=site_of(request).councils)


async def choose(request: Request) -> Response:
    site_of(request).councils.choose(await read(request, str))
    return reply()


routes = [Route("/", show), Route("/council/current", choose, methods=["POST"])]
