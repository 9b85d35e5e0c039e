"""The `analyse` command."""

import contextlib
import os
from pathlib import Path

import click
from rich.live import Live

from synergy.analysis.position import analyse_position
from synergy.analysis.suite import run_suite
from synergy.batch.runner import Workers
from synergy.cli import analysis_view, flags, terminal
from synergy.config.records import Config
from synergy.errors import SynergyError
from synergy.formats.epd import typed_position
from synergy.model import Limits
from synergy.outcome import Outcome
from synergy.position import Position

POSITION_SECONDS, SUITE_SECONDS = 5, 1


def _position(text: str, chess960: bool) -> Position:
    if text in ("", "startpos"):
        return Position(None, chess960)
    if text.count("/") < 4 and text.lower().endswith((".epd", ".fen", ".txt", ".pgn")):
        raise SynergyError(f"there is no file {text}. Check the path.")
    position, warnings = typed_position(text, chess960)
    for warning in warnings:
        terminal.warn(f"{warning}.")
    if position.board.chess960:
        terminal.note("The position is read as Chess960.")
    return position


def _analyse(config: Config, position: Position, limits: Limits, as_json: bool) -> None:
    live = Live(console=terminal.out, auto_refresh=False, transient=True)
    shown = terminal.out.is_terminal and not as_json

    def on_update(outcome: Outcome) -> None:
        if shown:
            live.update(analysis_view.vote_table(outcome), refresh=True)

    with terminal.Bar() as progress, live if shown else contextlib.nullcontext():
        analysis = analyse_position(config, position, limits, progress, on_update)
    if as_json:
        terminal.print_json("analysis", analysis_view.analysis_json(analysis), progress)
    else:
        analysis_view.show_analysis(analysis)


@click.command()
@click.argument("words", nargs=-1, metavar="[FEN | SUITE.epd]")
@flags.encoding
@flags.chess960
@flags.config
@flags.time
@flags.nodes
@flags.depth
@flags.jobs
@flags.scheduler
@flags.as_json
def command(
    words: tuple[str, ...],
    encoding: str | None,
    chess960: bool,
    config_file: str | None,
    seconds: float | None,
    nodes: int | None,
    depth: int | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Show what each seat thinks of a position, or run a test suite.

    A position gets 5 s, and as much again for the cross-check. Each position of a suite gets 1 s. Time and nodes are
    totals over the seats.
    """
    text, config = " ".join(words).strip(), flags.read_config(config_file)
    if not os.path.isfile(text):  # noqa: PTH113 (Path raises on a FEN that is too long for a name)
        position = _position(text, chess960)
        if jobs or scheduler:
            raise SynergyError("--jobs and --scheduler share out a suite. One position uses the configured Threads.")
        _analyse(config, position, flags.limits(seconds, nodes, depth, POSITION_SECONDS), as_json)
        return
    if text.lower().endswith(".pgn"):
        raise SynergyError("games are analysed by: synergy review GAMES.pgn")
    limits = flags.limits(seconds, nodes, depth, SUITE_SECONDS)
    with terminal.Bar(resumable=False) as progress:
        suite = flags.text_file(Path(text), encoding)
        result = run_suite(config, suite, limits, Workers(jobs, scheduler), progress, as_json, chess960)
    if as_json:
        terminal.print_json("suite", analysis_view.suite_json(result), progress)
    else:
        analysis_view.show_suite(result)
