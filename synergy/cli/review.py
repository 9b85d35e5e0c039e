"""The `review` command."""

from pathlib import Path

import click

from synergy.analysis.review.job import Review, run_review
from synergy.batch.runner import Workers
from synergy.cli import flags, terminal
from synergy.formats.text import unused_name

DEFAULT_SECONDS = 1


@click.command()
@click.argument("games", type=flags.INPUT_FILE)
@click.option("--pgn", type=flags.OUTPUT_FILE, help="The annotated games.")
@click.option("--html", type=flags.OUTPUT_FILE, help="The page.")
@flags.encoding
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
    encoding: str | None,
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
    config = flags.read_config(config_file)
    flags.check_outputs([pgn, html], [games, config.path])
    review = Review(games, config, flags.limits(seconds, nodes, depth, DEFAULT_SECONDS), pgn, html, encoding)
    with terminal.Bar() as progress:
        done = run_review(review, Workers(jobs, scheduler), progress)
    written = " and ".join(str(path) for path in (pgn, html) if path)
    terminal.say(f"Reviewed {done.games} game{'s' * (done.games != 1)}: {written}")
    if done.left_out:
        terminal.say(f"Not reviewed: {done.left_out}, as warned above.{' The PGN has them unchanged.' if pgn else ''}")
    if done.evals_replaced and pgn:
        terminal.say(f"{done.evals_replaced} earlier [%eval] figures were replaced.")
