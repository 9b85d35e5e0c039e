"""One engine, from its download to its own folder in engines/."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from synergy.config import discovery
from synergy.tools import terminal
from synergy.tools.councils import prove
from synergy.tools.engines.catalogue import Build, Engine
from synergy.tools.engines.download import download
from synergy.tools.engines.unpack import unpack
from synergy.tools.errors import ToolError


def folder_of(engine: Engine, build: Build, engines: Path) -> Path:
    return engines / f"{engine.key}-{build.version}"


def installed(engine: Engine, engines: Path) -> Build | None:
    builds = sorted(engine.builds, key=lambda build: build.rank)
    return next((build for build in builds if discovery.engine_in(folder_of(engine, build, engines))), None)


def install(engine: Engine, builds: Sequence[Build], engines: Path, mirror: str | None) -> Path:
    """The first of the builds that passes a short search. Raises ToolError."""
    engines.mkdir(parents=True, exist_ok=True)
    cause = ""
    for build in builds:
        label = " ".join((engine.name, build.version, *build.needs))
        if cause:
            terminal.note(f"{cause}\nTrying {label}.")
        # Hidden, so that it is never seated; and beside its final place, so that one rename installs it.
        with tempfile.TemporaryDirectory(prefix=".installing-", dir=engines, ignore_cleanup_errors=True) as work:
            download(build, mirror, Path(work, "download"), label)
            program = unpack(Path(work, "download"), build, Path(work, "engine"))
            try:
                prove([discovery.seat_for(program)])
            except ToolError as error:
                cause = str(error)
                continue
            _move(program.parent, folder_of(engine, build, engines))
            return folder_of(engine, build, engines) / program.name
    raise ToolError(cause)


def _move(source: Path, target: Path) -> None:
    if target.exists():
        if any(target.iterdir()):
            raise ToolError(f"{target} is in the way, and holds no engine. Move it, and try again")
        target.rmdir()
    # On Windows a virus scanner, or the engine that has just quit, holds the folder for a moment.
    for pause in (0.2, 1, 3):
        try:
            source.rename(target)
            return
        except PermissionError:
            time.sleep(pause)
    source.rename(target)
