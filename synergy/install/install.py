"""One engine, from its download to its own folder in engines/."""

import contextlib
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from synergy.batch.worker import check_engines
from synergy.config import discovery
from synergy.errors import Cancelled, SynergyError
from synergy.install.catalogue import Build, Engine
from synergy.install.download import Downloader
from synergy.install.unpack import unpack
from synergy.progress import Progress

UNFINISHED = ".installing-"
DAY = 86_400


def folder_of(engine: Engine, build: Build, engines: Path) -> Path:
    return engines / f"{engine.key}-{build.version}"


def installed(engine: Engine, engines: Path) -> Build | None:
    builds = sorted(engine.builds, key=lambda build: build.age)
    return next((build for build in builds if discovery.engine_in(folder_of(engine, build, engines))), None)


def install(
    engine: Engine, builds: Sequence[Build], engines: Path, downloader: Downloader, progress: Progress
) -> tuple[Build, Path]:
    """The first of the builds that arrives whole and passes a short search, with its program. Raises SynergyError."""
    engines.mkdir(parents=True, exist_ok=True)
    _remove_leftovers(engines)
    cause = told = ""
    for build in builds:
        label = " ".join((engine.name, build.version, *build.needs))
        if cause != told:
            progress.warn(f"{cause}. Trying {label}.")
            told = cause
        # Hidden, so that it is never seated; and beside its final place, so that one rename installs it.
        with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=engines, ignore_cleanup_errors=True) as work:
            try:
                downloader.download(build, Path(work, "download"), label)
                program = unpack(Path(work, "download"), build, Path(work, "engine"))
                check_engines([discovery.seat_for(program)])
            except Cancelled:
                raise
            except SynergyError as error:
                cause = str(error).rstrip(".")
                continue
            _move(program.parent, folder_of(engine, build, engines))
            return build, folder_of(engine, build, engines) / program.name
    raise SynergyError(cause)


def _remove_leftovers(engines: Path) -> None:
    """Of an install that was killed. A younger folder may belong to one that is running."""
    for folder in engines.glob(f"{UNFINISHED}*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > DAY:
                shutil.rmtree(folder)


def _move(source: Path, target: Path) -> None:
    if target.exists():
        if any(target.iterdir()):
            raise SynergyError(f"{target} is in the way, and holds no engine. Move it, and try again")
        target.rmdir()
    # On Windows a virus scanner, or the engine that has just quit, holds the folder for a moment.
    for pause in (0.2, 1, 3):
        try:
            source.rename(target)
            return
        except PermissionError:
            time.sleep(pause)
    source.rename(target)
