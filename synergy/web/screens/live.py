"""The Live screen."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from synergy.web.pages import page
from synergy.web.site import site_of


async def show(request: Request) -> Response:
    return page(request, "live.html", councils=site_of(request).councils)


routes = [Route("/live", show)]
