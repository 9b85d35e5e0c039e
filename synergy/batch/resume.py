"""What stored work belongs to, so that a job goes on only from results of the same engines and terms.

A fingerprint is stored in users' files: what goes into one must never change. It knows a program only by its size, so
the digest of the engines' contents is kept beside it. Files of release 1.0 have no digest.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from synergy.config.records import Config, SeatConfig
from synergy.formats.text import work_folder
from synergy.options import STRATEGY

NETWORK_OPTION = re.compile(r"eval|net|nnue|weights", re.IGNORECASE)


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def program_facts(seat: SeatConfig) -> object:
    program = Path(seat.command[0])
    return seat.identity, program.stat().st_size if not seat.ssh and program.is_file() else 0


def seat_facts(seat: SeatConfig) -> object:
    return program_facts(seat), seat.calibration, seat.weight, seat.threads, seat.hash, *seat.when.bounds


def council_facts(config: Config) -> object:
    given, rule = config.settings().given, config.rule(config.settings()[STRATEGY])
    facts = [seat_facts(seat) for seat in config.seats], tuple(sorted((each.name, given[each]) for each in given))
    return (*facts, rule.source) if rule else facts


def engines_digest(seats: Sequence[SeatConfig], names: Sequence[str], known: dict[Path, str] | None = None) -> str:
    """Of the programs and networks, and of the engines' own names, which also tell of one behind a script.

    `known` keeps each file's digest from one call to the next.
    """
    known = {} if known is None else known
    files: dict[Path, str] = {}
    for seat in seats:
        networks = [option.value for option in seat.options if NETWORK_OPTION.search(option.name)]
        for path in () if seat.ssh else (seat.folder / word for word in (*seat.command, *networks)):
            if path not in known and os.path.isfile(path):  # noqa: PTH113 (Path raises on a word too long for a name)
                with path.open("rb") as file:
                    known[path] = hashlib.file_digest(file, "sha256").hexdigest()
            if path in known:
                files[path] = known[path]
    return fingerprint(list(files.values()), list(names))


def unfinished_work(stem: str, digest: str, suffix: str = "", folder: Path | None = None) -> Path:
    """Where a job waits to be resumed: by default in the user's cache. One that release 1.0 left is taken over."""
    path, without_digest = ((folder or work_folder()) / f"{name}{suffix}" for name in (f"{stem}-{digest}", stem))
    if without_digest.exists() and not path.exists():
        without_digest.rename(path)
    return path


def discard(*work: Path) -> None:
    """For unfinished work, once its result has been shown or written."""
    for path in work:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
