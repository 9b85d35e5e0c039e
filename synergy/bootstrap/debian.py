"""Unpacks packages of Debian and Ubuntu, without root and without installing them."""

import contextlib
import getpass
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from synergy.bootstrap import SetupError, progress


def available() -> bool:
    return bool(shutil.which("apt-get") and shutil.which("dpkg-deb"))


def _run(folder: Path, *command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )


@contextlib.contextmanager
def unpacked(package: str) -> Iterator[Path]:
    """A temporary folder with the package's files. apt checks the distribution's signature."""
    progress(f"fetching your distribution's {package} package")
    with tempfile.TemporaryDirectory(prefix="synergy-") as name:
        work = Path(name)
        apt = ["apt-get", "-q", f"-oAPT::Sandbox::User={getpass.getuser()}"]
        result = _run(work, *apt, "download", package)
        if result.returncode:
            # The system's package lists are missing or stale, and only root may renew them. So we keep our own.
            for folder in ("lists/partial", "cache/archives/partial"):
                (work / folder).mkdir(parents=True)
            apt += [f"-oDir::State::Lists={work / 'lists'}", f"-oDir::Cache={work / 'cache'}"]
            _run(work, *apt, "update")
            result = _run(work, *apt, "download", package)
        if not result.returncode:
            result = _run(work, "dpkg-deb", "-x", str(next(work.glob("*.deb"))), "files")
        if result.returncode:
            raise SetupError(f"the {package} package could not be fetched: {result.stderr.strip()[-300:]}")
        yield work / "files"


def install_stockfish(engines: Path) -> None:
    with unpacked("stockfish") as files:
        engines.mkdir(parents=True, exist_ok=True)
        # Hidden until it is whole, so that an interrupted copy is never seated.
        shutil.copy(files / "usr/games/stockfish", engines / ".stockfish.part")
        (engines / ".stockfish.part").replace(engines / "stockfish")
    progress(f"Stockfish is now in {engines}")
