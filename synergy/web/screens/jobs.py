"""What the Review and Matches screens share: the list of jobs, its buttons, and the results' files."""

import asyncio
import re
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from synergy.web.calls import reply
from synergy.web.events import Events, EventStream
from synergy.web.jobs.cards import Card, cards_of, drawn
from synergy.web.jobs.queue import Queue
from synergy.web.jobs.record import GAMES, PAGE, Job, ReviewWork
from synergy.web.pages import page
from synergy.web.site import Site, site_of

KINDS = {"review": ("review",), "matches": ("match", "similarity", "roster")}
NO_RESULT = "There is no such result. Go back to the list of jobs."
# A stored page has its script and style inside, and names their digests at its top.
OWN_POLICY = re.compile(
    rb"""content="(default-src 'none'; img-src data:(?:; (?:style|script)-src 'sha256-[\w+/=]+')+)">"""
)
TOP_OF_PAGE = 1000
LONGEST_NAME = 80


async def start(site: Site) -> None:
    site.service(Queue)


def queue_of(request: Request) -> Queue:
    return site_of(request).service(Queue)


async def page_with_jobs(request: Request, screen: str, **values: Any) -> Response:
    queue = queue_of(request)
    await queue.look()
    cards = [drawn(*entry) for entry in cards_of(queue, KINDS[screen]).items()]
    return page(request, f"{screen}.html", screen=screen, cards=cards, councils=site_of(request).councils, **values)


async def _changes(queue: Queue, screen: str) -> Events:
    """Every id in order, and the cards that are new or look different."""
    sent: dict[str, Card] = {}
    while True:
        changed, cards = queue.next_change(), cards_of(queue, KINDS[screen])
        fresh = {job_id: drawn(job_id, card) for job_id, card in cards.items() if sent.get(job_id) != card}
        yield "jobs", {"order": list(cards), "cards": fresh, "fault": queue.fault}
        sent = cards
        await changed.wait()


async def follow(request: Request) -> Response:
    if (screen := request.path_params["screen"]) not in KINDS:
        raise HTTPException(404)
    return EventStream(request, _changes(queue_of(request), screen))


async def stop(request: Request) -> Response:
    await queue_of(request).stop(request.path_params["id"])
    return reply()


async def resume(request: Request) -> Response:
    await queue_of(request).resume(request.path_params["id"])
    return reply()


async def remove(request: Request) -> Response:
    await queue_of(request).remove(request.path_params["id"])
    return reply()


def _result(request: Request, name: str) -> tuple[Job, Path]:
    """The id is looked up among our jobs, and the name is one of ours."""
    queue, job_id = queue_of(request), request.path_params["id"]
    if not isinstance(job := queue.jobs.get(job_id), Job):
        raise HTTPException(404, NO_RESULT)
    file = queue.store.root / job_id / name
    if not file.is_file() or file.is_symlink():
        raise HTTPException(404, NO_RESULT)
    return job, file


def _download_name(job: Job, suffix: str) -> str:
    reviewed = isinstance(job.work, ReviewWork)
    title = re.sub(r"\.pgn$", "", job.title, flags=re.IGNORECASE)
    return (re.sub(r"\W+", "-", title).strip("-")[:LONGEST_NAME] or "games") + "-reviewed" * reviewed + suffix


async def send_page(request: Request) -> Response:
    job, file = _result(request, PAGE)
    with file.open("rb") as stream:
        policy = OWN_POLICY.search(stream.read(TOP_OF_PAGE))
    if not policy:
        raise HTTPException(404, "This page was changed since Synergy wrote it. Run the job again.")
    headers = {
        "Content-Security-Policy": f"{policy[1].decode()}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    }
    name = _download_name(job, ".html") if "download" in request.query_params else None
    return FileResponse(file, headers=headers, media_type="text/html", filename=name)


async def send_games(request: Request) -> Response:
    job, file = _result(request, GAMES)
    whole = FileResponse(file, media_type="application/x-chess-pgn", filename=_download_name(job, ".pgn"))
    if job.state == "done":
        return whole
    # The file may grow while it is sent, and would then be longer than was announced.
    headers = {name: whole.headers[name] for name in ("Content-Type", "Content-Disposition")}
    return Response(await asyncio.to_thread(file.read_bytes), headers=headers)


routes = [
    Route("/jobs/{screen}/events", follow),
    Route("/jobs/{id}/stop", stop, methods=["POST"]),
    Route("/jobs/{id}/resume", resume, methods=["POST"]),
    Route("/jobs/{id}/remove", remove, methods=["POST"]),
    Route("/jobs/{id}/page", send_page),
    Route("/jobs/{id}/games", send_games),
]
