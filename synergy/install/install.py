"""One engine, from its download to its own folder in engines/."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from synergy.batch.worker import check_engines
from synergy.config import discovery
from synergy.errors import SynergyError
from synergy.install.catalogue import Build, Engine
from synergy.install.download import download
from synergy.install.unpack import unpack
from synergy.progress import Progress


def folder_of(engine: Engine, build: Build, engines: Path) -> Path:
    return engines / f"{engine.key}-{build.version}"


def installed(engine: Engine, engines: Path) -> Build | None:
    builds = sorted(engine.builds, key=lambda build: build.rank)
    return next((build for build in builds if discovery.engine_in(folder_of(engine, build, engines))), None)


def install(engine: Engine, builds: Sequence[Build], engines: Path, mirror: str | None, progress: Progress) -> Path:
    """The first of the builds that passes a short search. Raises SynergyError."""
    engines.mkdir(parents=True, exist_ok=True)
    cause = ""
    for build in builds:
        label = " ".join((engine.name, build.version, *build.needs))
        if cause:
            progress.note(f"{cause}\nTrying {label}.")
        # Hidden, so that it is never seated; and beside its final place, so that one rename installs it.
        with tempfile.TemporaryDirectory(prefix=".installing-", dir=engines, ignore_cleanup_errors=True) as work:
            download(build, mirror, Path(work, "download"), label, progress)
            program = unpack(Path(work, "download"), build, Path(work, "engine"))
            try:
                check_engines([discovery.seat_for(program)])
            except SynergyError as error:
                cause = str(error)
                continue
            _move(program.parent, folder_of(engine, build, engines))
            return folder_of(engine, build, engines) / program.name
    raise SynergyError(cause)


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
