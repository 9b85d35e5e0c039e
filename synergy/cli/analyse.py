"""The `analyse` command."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

import chess
import click
from rich.live import Live

from synergy import options
from synergy.analysis import question
from synergy.analysis.as_json import analysis_json, suite_json
from synergy.analysis.position import Analysis, analyse_position
from synergy.analysis.suite import run_suite
from synergy.batch.runner import Workers
from synergy.cli import analysis_view, flags, terminal
from synergy.config.loader import given_option
from synergy.config.records import Config
from synergy.errors import SynergyError
from synergy.match.sides import written_options
from synergy.model import Limits
from synergy.position import Position

POSITION_SECONDS, SUITE_SECONDS = 5, 1


def _configured(file: str | None, written: Sequence[str], multipv: int | None) -> Config:
    config = flags.read_config(file)
    given = dict(given_option(name, text, rules=config.rule_names) for name, text in written_options(written).values())
    return config.with_options(given | ({options.MULTIPV: multipv} if multipv else {}))


def _refuse_flags(given: dict[str, object], reason: str) -> None:
    if names := [name for name, value in given.items() if value]:
        raise SynergyError(f"{' and '.join(names)} cannot be used here: {reason}.")


def _analyse(config: Config, position: Position, own: Sequence[chess.Move], limits: Limits, as_json: bool) -> None:
    if position.board.chess960:
        terminal.note("The position is read as Chess960.")
    live = Live(console=terminal.out, auto_refresh=False, transient=True)
    shown = terminal.out.is_terminal and not as_json

    def on_update(so_far: Analysis) -> None:
        if shown:
            live.update(analysis_view.latest_table(so_far), refresh=True)

    with terminal.Bar() as progress, live if shown else contextlib.nullcontext():
        analysis = analyse_position(config, position, limits, progress, on_update, own)
    if as_json:
        terminal.print_json("analysis", analysis_json(analysis), progress)
    else:
        analysis_view.show_analysis(analysis)


@click.command()
@click.argument("words", nargs=-1, metavar="[FEN | MOVES | GAMES.pgn | SUITE.epd]")
@click.option("--game", type=flags.COUNT, help="Which game of GAMES.pgn, counted from 1.")
@click.option("--move", metavar="NUMBER", help="The position before this move: 12 is White's, and 12... is Black's.")
@click.option("--candidate", "candidates", multiple=True, metavar="SAN", help="A move of your own. Repeatable.")
@click.option("--multipv", type=click.IntRange(1, options.MULTIPV.high), help="How many of the best moves to show.")
@click.option("--option", "written", multiple=True, metavar="NAME=VALUE", help="An option of Synergy's. Repeatable.")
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
    game: int | None,
    move: str | None,
    candidates: tuple[str, ...],
    multipv: int | None,
    written: tuple[str, ...],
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
    """Show what each seat thinks of a position and settle which is right, or run a test suite.

    Give a FEN, moves such as "1. e4 e5 2. Nf3", or a PGN file with --move. The vote gets 5 s, and the cross-check and
    the verdict as much again. Each position of a suite gets 1 s. Time and nodes are totals over the seats.
    """
    text, config = " ".join(words).strip(), _configured(config_file, written, multipv)
    is_file = os.path.isfile(text)  # noqa: PTH113 (Path raises on a FEN that is too long for a name)
    if not is_file and text.lower().endswith((".epd", ".fen", ".txt", ".pgn")):
        raise SynergyError(f"there is no file {text}. Check the path.")
    is_game = is_file and (text.lower().endswith(".pgn") or bool(game or move))
    if is_game or not is_file:
        _refuse_flags({"--jobs": jobs, "--scheduler": scheduler}, "one position uses the configured Threads")
        if is_game:
            file = flags.text_file(Path(text), encoding)
            position, played = question.position_in_game(file, game, move, chess960, terminal.warn)
        else:
            _refuse_flags({"--game": game, "--move": move}, "there is no PGN file to choose from")
            position, played = question.position_from_text(text, chess960, terminal.warn), None
        if is_game and not move:
            terminal.note("This is the game's last position. --move picks another, and `synergy review` does them all.")
        own = question.typed_moves(position, [*([position.board.san(played)] if played else []), *candidates])
        _analyse(config, position, own, flags.limits(seconds, nodes, depth, POSITION_SECONDS), as_json)
        return
    _refuse_flags({"--candidate": candidates}, "a suite has many positions")
    limits = flags.limits(seconds, nodes, depth, SUITE_SECONDS)
    with terminal.Bar(resumable=False) as progress:
        suite = flags.text_file(Path(text), encoding)
        result = run_suite(config, suite, limits, Workers(jobs, scheduler), progress, as_json, chess960)
    if as_json:
        terminal.print_json("suite", suite_json(result), progress)
    else:
        analysis_view.show_suite(result)
