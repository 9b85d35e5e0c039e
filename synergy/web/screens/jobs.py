"""What the Review and Matches screens share: the list of jobs, its buttons, and the results' files."""

from starlette.routing import Route

from synergy.web.jobs.queue import Queue
from synergy.web.site import Site


async def start(site: Site) -> None:
    site.service(Queue)


routes: list[Route] = []
