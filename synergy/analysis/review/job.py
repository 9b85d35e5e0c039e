"""A whole review: search every position that is still to do, then write the games and the page."""

import contextlib
import sqlite3
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from synergy import options
from synergy.analysis.review.games import Writer, positions_in
from synergy.analysis.review.store import VERSION, GamePosition, Store
from synergy.batch import worker
from synergy.batch.resume import council_facts, engines_digest, fingerprint, unfinished_work
from synergy.batch.runner import Batch, Workers, for_batch
from synergy.config.records import Config
from synergy.errors import SynergyError
from synergy.formats.source import TextFile
from synergy.formats.text import back_up, replacing
from synergy.model import Limits
from synergy.outcome import Outcome
from synergy.progress import Progress
from synergy.report.notices import Notices
from synergy.report.page import write_report


@dataclass(frozen=True)
class Review:
    """The games to go over, and where the results go."""

    games: Path
    config: Config
    limits: Limits
    pgn: Path | None
    html: Path | None
    encoding: str | None = None


@dataclass(frozen=True)
class Reviewed:
    games: int
    left_out: int
    evals_replaced: int


async def _search(task: tuple[Config, Limits, GamePosition]) -> Outcome:
    config, limits, position = task
    async with worker.borrowed(config) as council:
        # A counted search starts from a clean hash, so that it does not depend on which worker had what before.
        return await council.analyse(position.position(), limits, fresh=limits.movetime is None)


def run_review(review: Review, workers: Workers, progress: Progress) -> Reviewed:
    config, limits, notices = for_batch(review.config), review.limits, Notices(progress)
    terms = fingerprint(str(review.games.resolve()), council_facts(config), limits)
    with workers.open(config.seats_in_use(), progress, config.settings()[options.THREADS]) as batch:
        digest = engines_digest(config.seats_in_use(), batch.names_of(config.seats_in_use()))
        file = unfinished_work(f"review-{VERSION}-{terms}", digest, ".sqlite")
        try:
            with contextlib.closing(Store(file)) as store:
                _search_all(review, batch, store, notices)
                writer = _write(review, store, notices, progress)
                store.discard()
        except sqlite3.Error as error:
            raise SynergyError(f"the work cannot be kept in {file}: {error}. Free some space, or delete it.") from None
    return Reviewed(writer.reviewed, notices.count, writer.replaced)


def _search_all(review: Review, batch: Batch, store: Store, notices: Notices) -> None:
    games = TextFile(review.games, review.encoding, batch.progress.warn)
    total, done = store.plan(positions_in(games, notices.add, batch.progress.warn))
    if not total:
        store.discard()
        raise SynergyError(f"{review.games} holds no game that can be reviewed.")
    if done:
        batch.progress.note(f"Going on from {done} of {total} positions.")
    batch.progress.begin("Positions", total, done)
    tasks = ((for_batch(review.config), review.limits, position) for position in store.waiting())
    for (_, _, position), outcome in batch.results(_search, tasks):
        store.put(position, outcome)
        batch.progress.advance()


def _write(review: Review, store: Store, notices: Notices, progress: Progress) -> Writer:
    pgn, games = review.pgn, TextFile(review.games, review.encoding)
    if pgn and pgn.is_file() and pgn.stat().st_size:
        progress.note(f"The earlier {pgn} is kept as {back_up(pgn)}")
    with replacing(pgn) if pgn else contextlib.nullcontext() as stream:
        writer = Writer(store, [seat.name for seat in review.config.seats], stream)
        if review.html:
            write_report(review.html, review.games.name, writer.games(games), notices.for_page, progress)
        else:
            deque(writer.games(games), maxlen=0)
    return writer
