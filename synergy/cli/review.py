"""The `review` command."""

import contextlib
import sqlite3
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from synergy import options
from synergy.analysis.review.games import Writer, spots_in
from synergy.analysis.review.store import VERSION, Spot, Store
from synergy.batch import worker
from synergy.batch.councils import CouncilSpec, SittingCouncil, fingerprint
from synergy.batch.runner import open_batch
from synergy.cli import flags, terminal
from synergy.config.loader import load_config
from synergy.errors import SynergyError
from synergy.formats.text import back_up, replacing, unused_name, work_folder
from synergy.journal import decision_record
from synergy.model import Limits
from synergy.report.notices import Notices
from synergy.report.page import write_report

DEFAULT_SECONDS = 1


@dataclass(frozen=True)
class Task:
    spec: CouncilSpec
    limits: Limits
    spot: Spot


def search_spot(task: Task) -> dict[str, Any]:
    async def search() -> dict[str, Any]:
        position = task.spot.position()
        async with worker.borrowed(task.spec, lambda: SittingCouncil(task.spec)) as sitting:
            # A counted search starts from a clean hash, so that it does not depend on which worker had what before.
            _, outcome = await sitting.decide(position, task.limits, fresh=task.limits.movetime is None)
        return decision_record(outcome, position.board)

    return worker.run(search())


def _write_outputs(
    store: Store, games: Path, seats: list[str], pgn: Path | None, html: Path | None, notices: Notices
) -> None:
    if pgn and pgn.is_file() and pgn.stat().st_size:
        terminal.note(f"The earlier {pgn} is kept as {back_up(pgn)}")
    with replacing(pgn) if pgn else contextlib.nullcontext() as stream:
        writer = Writer(store, seats, stream)
        if html:
            write_report(html, games.name, writer.games(games), notices.for_page)
        else:
            deque(writer.games(games), maxlen=0)
    written = " and ".join(str(path) for path in (pgn, html) if path)
    terminal.say(f"Reviewed {writer.reviewed} game{'s' * (writer.reviewed != 1)}: {written}")
    if notices.count:
        terminal.say(f"Not reviewed: {notices.count}, as warned above.{' The PGN has them unchanged.' if pgn else ''}")
    if writer.replaced and pgn:
        terminal.say(f"{writer.replaced} earlier [%eval] figures were replaced.")


@click.command()
@click.argument("games", type=flags.INPUT_FILE)
@click.option("--pgn", type=flags.OUTPUT_FILE, help="The annotated games.")
@click.option("--html", type=flags.OUTPUT_FILE, help="The page.")
@flags.config
@flags.time
@flags.nodes
@flags.depth
@flags.jobs
@flags.scheduler
def command(
    games: Path,
    pgn: Path | None,
    html: Path | None,
    config_file: str | None,
    seconds: float | None,
    nodes: int | None,
    depth: int | None,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Analyse the games of a PGN file, for 1 s a position unless told otherwise.

    With neither --pgn nor --html, both are written beside GAMES.
    """
    if not (pgn or html):
        pgn, html = (unused_name(games.with_name(f"{games.stem}-reviewed{suffix}")) for suffix in (".pgn", ".html"))
    config = load_config(config_file)
    flags.check_outputs([pgn, html], [games, config.path])
    spec, limits, notices = (
        CouncilSpec.for_batch(config),
        flags.limits(seconds, nodes, depth, DEFAULT_SECONDS),
        Notices(),
    )
    terms = fingerprint(str(games.resolve()), spec.essence(), limits.movetime, limits.nodes, limits.depth)
    file = work_folder() / f"review-{VERSION}-{terms}.sqlite"
    try:
        with contextlib.closing(Store(file)) as store:
            total, done = store.plan(spots_in(games, notices.add))
            if not total:
                store.discard()
                raise SynergyError(f"{games} holds no game that can be reviewed.")
            if done:
                terminal.note(f"Going on from {done} of {total} positions.")
            with (
                open_batch(spec.seats_in_use(), jobs, scheduler, spec.settings()[options.THREADS]) as batch,
                terminal.progress("Positions", total, done) as advance,
            ):
                for task, record in batch.results(search_spot, (Task(spec, limits, spot) for spot in store.waiting())):
                    store.put(task.spot, record)
                    advance(1, "")
            _write_outputs(store, games, spec.names, pgn, html, notices)
            store.discard()
    except sqlite3.Error as error:
        raise SynergyError(
            f"the work so far cannot be kept in {file}: {error}. Free some space, or delete it."
        ) from None
