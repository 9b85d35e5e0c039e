"""Seats made from the engines on this machine, for users who have no configuration.

It goes by file names alone: starting a program to ask what it is would delay `uciok`.
"""

import filecmp
import itertools
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from synergy.config import places
from synergy.config.records import Config, SeatConfig
from synergy.errors import ConfigError

SEAT_COUNT = 8
PREFERRED = (
    *("stockfish", "reckless", "plentychess", "obsidian", "alexandria", "viridithas", "caissa"),
    *("berserk", "stormphrax", "velvet", "rubichess", "koivisto", "clover"),
)
# On PATH the other names usually belong to unrelated programs, such as a note-taking app.
ONLY_ENGINES = ("stockfish", "plentychess", "viridithas", "stormphrax", "rubichess", "koivisto")
OLD_OR_WEAK = re.compile(
    r"toga|glaurung|fruit|crafty|gnuchess|fairy|phalanx|sjeng|hoichess|rybka|houdini"
    r"|ethereal\W?(chess|1[0-2](?!\d))|stockfish[\W_]?([1-9]|1[01])(?!\d)"
)
NOT_AN_ENGINE = re.compile(r"unins|setup|install|polyglot|readme|licen[cs]e|copying|authors|makefile")
DATA_FILE = re.compile(r"\.(nnue|nn|bin|txt|md|dll|so(\.\d+)*|dylib|zip|tar|gz|7z|ya?ml|json|ini|log|pgn|epd|rtb.)$")
# Official archives carry these beside the engine, and they hold scripts.
SOURCE_FOLDERS = ("src", "scripts", "tests", "wiki")


def is_synergy(command: Sequence[str]) -> bool:
    program = Path(command[0])
    if program.name.lower() in ("synergy", "synergy.exe") or tuple(command[1:3]) == ("-m", "synergy"):
        return True
    return program.name.lower() in ("launcher.sh", "launcher.bat") and (program.parent / "synergy").is_dir()


def programs_in(folder: Path, depth: int = 3) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError:
        return
    for path in entries:
        name = path.name.lower()
        if name.startswith("."):
            continue
        if path.is_dir():
            if depth > 1 and name not in SOURCE_FOLDERS:
                yield from programs_in(path, depth - 1)
        elif _is_program(path) and not (NOT_AN_ENGINE.match(name) or DATA_FILE.search(name) or is_synergy([str(path)])):
            yield path


def _is_program(path: Path) -> bool:
    if sys.platform == "win32":
        return path.suffix.lower() in (".exe", ".bat", ".cmd")
    return os.access(path, os.X_OK)


def engine_in(folder: Path) -> Path | None:
    """The engine of a folder that holds one, with its network files."""
    return next(programs_in(folder), None)


def family(path: Path) -> str | None:
    return next((name for name in PREFERRED if path.name.lower().startswith(name)), None)


def _preference(path: Path) -> tuple[int, float]:
    """Known families in order, and within one the newest version first."""
    name = family(path)
    if name is None:
        return len(PREFERRED), 0
    versions = (re.match(rf"{name}[\W_]?v?(\d+(\.\d+)?)", part.lower()) for part in (path.name, path.parent.name))
    return PREFERRED.index(name), -next((float(match[1]) for match in versions if match), 0)


def found_engines() -> list[Path]:
    """The distinct NNUE engines, best first: one of each family, then the other versions."""
    found = [path for path in programs_in(places.engines_folder()) if not OLD_OR_WEAK.match(path.name.lower())]
    for name in PREFERRED:
        games = map(Path, places.GAMES_FOLDERS)
        path = places.on_machine(name) if name in ONLY_ENGINES else places.existing(name, games)
        if path and not any(filecmp.cmp(path, other) for other in found):
            found.append(path)
    found.sort(key=_preference)
    seen: Counter[object] = Counter()
    repeats = {}
    for path in found:
        repeats[path] = seen[family(path) or path]
        seen[family(path) or path] += 1
    return sorted(found, key=repeats.__getitem__)


def seat_for(path: Path) -> SeatConfig:
    return SeatConfig(path.name.removesuffix(".exe"), (str(path),), path.parent)


def engine_named(text: str) -> SeatConfig:
    """An engine from the command line: a path, or a name in engines/ or on this machine."""
    path = places.existing(places.expand(text), [Path(), places.engines_folder()], ("", ".exe"))
    path = (engine_in(path) if path and path.is_dir() else path) or places.on_machine(text)
    return seat_for(path) if path else SeatConfig(Path(text).name, (text,), Path.cwd())


def original_seats(folder: Path) -> list[SeatConfig]:
    """Synergy-Chess's layout: SFa1 to SFa8, each a program or a folder with one."""
    entries = sorted(folder.iterdir()) if folder.is_dir() else []
    seats = []
    for number in range(1, SEAT_COUNT + 1):
        named = (path for path in entries if path.name.lower().split(".")[0] == f"sfa{number}")
        programs = (engine_in(path) if path.is_dir() else path for path in named)
        usable = (path for path in programs if path and _is_program(path) and not DATA_FILE.search(path.name))
        if program := next(usable, None):
            seats.append(SeatConfig(f"SFa{number}", (str(program),), program.parent))
    return seats


def original_config(folder: Path) -> Config:
    seats = original_seats(folder)
    if not seats:
        raise ConfigError(f"{folder}: no engines named SFa1 to SFa8 are in this folder. Check the path.")
    note = f"seated {', '.join(seat.name for seat in seats)} from {folder}; {seats[-1].name} is the arbiter"
    return Config(tuple(seats), notes=(note,))


def discover() -> Config:
    folder = places.engines_folder()
    if original_seats(folder):
        return original_config(folder)
    engines = found_engines()[:SEAT_COUNT]
    if not engines:
        raise ConfigError(f"no NNUE engine was found. Run `synergy engines install`, or put one in {folder}")
    arbiter, *voters = itertools.islice(itertools.cycle(engines), SEAT_COUNT)
    taken = Counter([arbiter, *voters])
    listed = ", ".join(f"{count} x {path}" if count > 1 else str(path) for path, count in taken.items())
    notes = [f"no configuration file, so Synergy seated {listed}; {arbiter.name} is the arbiter"]
    if len(engines) < SEAT_COUNT:
        notes.append("copies of one engine add little: `synergy engines install` fetches distinct ones")
    return Config(tuple(map(seat_for, (*voters, arbiter))), notes=tuple(notes))
