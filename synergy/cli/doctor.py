"""The `doctor` command."""

import asyncio
import os
import sys
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import chess
import click
import psutil

from synergy import options
from synergy.cli import flags, terminal
from synergy.config import discovery, places
from synergy.config.loader import load_config
from synergy.config.records import Config
from synergy.install.checkup import FEATURES, NO_NETWORK, UNKNOWN_NETWORK, Checkup, check
from synergy.options import Settings
from synergy.search.book import BookError, book_move
from synergy.search.strategies import STRATEGIES
from synergy.seats.tuning import remote_share, wishes


async def _check_all(config: Config, settings: Settings) -> list[Checkup]:
    """One at a time, so that each speed is measured alone."""
    local = [seat for seat in config.seats if not seat.ssh]
    shares = iter(STRATEGIES[settings[options.STRATEGY]].share(local, settings) if local else ())
    # A total that the machine cannot hold is warned of, not tried.
    room = max(psutil.virtual_memory().available >> 21, 1)
    checkups = []
    with terminal.err.status("Starting the seats"):
        for seat in config.seats:
            share = remote_share(seat) if seat.ssh else next(shares)
            wished = wishes(share, settings, remote=bool(seat.ssh))
            if not seat.ssh:
                wished |= {"hash": min(share.hash, room), "threads": min(share.threads, options.core_count())}
            checkups.append(await check(seat, wished))
    return checkups


def _show(checkups: list[Checkup]) -> None:
    remote = any(checkup.config.ssh for checkup in checkups)
    seats = terminal.table(">Seat", "Name", "Engine", "Network", ">kN/s", ">Memory", *[">Round trip"] * remote)
    support = terminal.table(">Seat", *FEATURES)
    for number, checkup in enumerate(checkups, 1):
        speed = f"{checkup.nodes_per_second // 1000:,}" if checkup.nodes_per_second else ""
        memory = f"{checkup.megabytes} MB" if checkup.megabytes else ""
        trip = "" if checkup.round_trip is None else f"{checkup.round_trip * 1000:.1f} ms"
        seats.add_row(
            str(number),
            checkup.config.name,
            checkup.engine or "FAILED",
            checkup.network,
            speed,
            memory,
            *[trip] * remote,
        )
        if checkup.engine:
            support.add_row(str(number), *("yes" if feature in checkup.features else "no" for feature in FEATURES))
    terminal.out.print(seats, *[support] * bool(support.rows))


def _warnings(checkups: list[Checkup], settings: Settings) -> Iterator[str]:
    alike = defaultdict(list)
    for number, checkup in enumerate(checkups, 1):
        if checkup.engine:
            alike[checkup.engine, checkup.network].append(str(number))
        if checkup.network == NO_NETWORK:
            yield f"seat {number} ({checkup.engine}) plays without NNUE, and is likely to be far weaker."
        elif checkup.network == UNKNOWN_NETWORK:
            yield f"seat {number} ({checkup.engine}) shows no sign of NNUE. `synergy roster` measures its strength."
    for (engine, _), numbers in alike.items():
        if len(numbers) > 1:
            yield f"seats {', '.join(numbers)} are twins ({engine}). `synergy engines install` fetches others."
    if settings[options.THREADS] > options.core_count():
        yield f"Threads is {settings[options.THREADS]}, but this machine has {options.core_count()} cores. Lower it."
    pinned = sum(checkup.config.pinned("hash") or 0 for checkup in checkups if not checkup.config.ssh)
    if (wanted := max(settings[options.HASH], pinned)) > (free := psutil.virtual_memory().available >> 20):
        yield f"Hash is {wanted} MB, but this machine has {free} MB free. Lower it."
    if settings[options.OWN_BOOK]:
        try:
            book_move(settings[options.BOOK_FILE], chess.Board())
        except BookError as error:
            yield f"{error}."
    seated = {Path(checkup.config.command[0]) for checkup in checkups}
    idle = [
        path.name
        for path in discovery.found_engines()
        if path not in seated and path.is_relative_to(places.engines_folder())
    ]
    if idle and any(len(numbers) > 1 for numbers in alike.values()):
        yield f"{', '.join(idle)} in engines/ has no seat. `synergy init --force` seats the engines found."
    for folder in filter(None, settings[options.SYZYGY_PATH].split(os.pathsep)):
        if not any(Path(folder).glob("*.rtbw")):
            yield f"SyzygyPath '{folder}' holds no tables (.rtbw). Check the path."


def gui_program() -> Path:
    if root := places.checkout():
        if sys.platform != "win32":
            return root / "launcher.sh"
        return root / ("synergy.exe" if (root / "synergy.exe").exists() else "launcher.bat")
    started = Path(sys.argv[0]).absolute()
    program = started if started.stem == "synergy" else Path(sysconfig.get_path("scripts"), "synergy")
    return program.with_suffix(".exe" if sys.platform == "win32" else "")


@click.command()
@flags.config
@click.option("-e", "--engineFolder", "folder", metavar="FOLDER", help="Check the engines SFa1 to SFa8 of this folder.")
def command(config_file: str | None, folder: str | None) -> None:
    """Start every seat, and say what is wrong."""
    config = load_config(config_file, folder)
    terminal.say(f"Configuration: {config.path}" if config.path else config.notes[0][0].upper() + config.notes[0][1:])
    checkups = asyncio.run(_check_all(config, config.settings()))
    _show(checkups)
    for warning in _warnings(checkups, config.settings()):
        terminal.say(f"Warning: {warning}")
    faults = [(number, each.config.name, fault) for number, each in enumerate(checkups, 1) for fault in each.faults]
    for number, name, fault in faults:
        terminal.say(f"Fault: seat {number} ({name}) {fault}")
    if not faults:
        terminal.say("Every seat works.")
    if config_file and config.path != places.find_config_file():
        terminal.say(f"In the GUI, set the engine's option Config File to {config.path}")
    terminal.say(
        f"{'Once that is mended, add' if faults else 'Add'} this file to your GUI as a UCI engine:\n{gui_program()}"
    )
    if faults:
        sys.exit(1)
