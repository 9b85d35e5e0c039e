"""The `analyse` command."""

import asyncio
import os
from pathlib import Path

import click

from synergy import options
from synergy.analysis.single import analyse_position
from synergy.analysis.suite import read_problems, run_suite, show_suite
from synergy.batch.councils import CouncilSpec
from synergy.batch.runner import open_batch
from synergy.cli import flags, terminal
from synergy.config.loader import load_config
from synergy.errors import SynergyError
from synergy.formats.epd import parse_line, position_of
from synergy.position import Position

POSITION_SECONDS, SUITE_SECONDS = 5, 1


def _position(text: str) -> Position:
    if text in ("", "startpos"):
        return Position()
    if text.count("/") < 4 and text.lower().endswith((".epd", ".fen", ".txt", ".pgn")):
        raise SynergyError(f"there is no file {text}. Check the path.")
    try:
        line = parse_line(1, text)
    except ValueError:
        return position_of(text)
    return line.position()


@click.command()
@click.argument("words", nargs=-1, metavar="[FEN | SUITE.epd]")
@flags.config
@flags.time
@flags.nodes
@flags.depth
@flags.jobs
@flags.scheduler
@flags.as_json
def command(
    words: tuple[str, ...],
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
    text, config = " ".join(words).strip(), load_config(config_file)
    if not os.path.isfile(text):  # noqa: PTH113 (Path raises on a FEN that is too long for a name)
        position = _position(text)
        if not any(position.board.generate_legal_moves()):
            raise SynergyError(
                f"there is no move to analyse: it is {'checkmate' if position.board.is_check() else 'stalemate'}."
            )
        if jobs or scheduler:
            raise SynergyError(
                "--jobs and --scheduler share out a suite. One position uses the configuration's Threads."
            )
        limits = flags.limits(seconds, nodes, depth, POSITION_SECONDS)
        asyncio.run(analyse_position(CouncilSpec.of(config), position, limits, as_json))
        return
    if text.lower().endswith(".pgn"):
        raise SynergyError("games are analysed by: synergy review GAMES.pgn")
    skipped: list[str] = []
    total = sum(1 for _ in read_problems(Path(text), skipped.append))
    for fault in skipped:
        terminal.warn(f"left out {fault}")
    if not total:
        raise SynergyError(f"{text} holds no position with bm or am.")
    spec = CouncilSpec.for_batch(config)
    with open_batch(spec.seats_in_use(), jobs, scheduler, spec.settings()[options.THREADS]) as batch:
        result = run_suite(batch, spec, flags.limits(seconds, nodes, depth, SUITE_SECONDS), Path(text), total, as_json)
    if as_json:
        terminal.print_json("suite", result | {"warnings": skipped})
    else:
        show_suite(result)
