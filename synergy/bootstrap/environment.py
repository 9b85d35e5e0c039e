"""Makes the virtual environment beside the launchers, and keeps it in step with pyproject.toml."""

import compileall
import contextlib
import os
import shutil
import subprocess
import sys
import time
import venv
from collections.abc import Iterator
from pathlib import Path

from synergy.bootstrap import SetupError, debian, progress


def python_of(root: Path) -> Path:
    return root / ".venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


@contextlib.contextmanager
def locked(root: Path) -> Iterator[None]:
    """A tournament may start two of us at once. The system drops the lock if its holder is killed."""
    (root / ".venv").mkdir(exist_ok=True)
    with (root / ".venv" / "setup.lock").open("a") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                    break
                except OSError:
                    time.sleep(0.2)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def run(*command: str | Path, quiet: bool = False, **environment: str) -> bool:
    """Neither reads the GUI's commands nor writes into its UCI."""
    output = subprocess.DEVNULL if quiet else sys.stderr
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env={**os.environ, **environment}
        )
    except OSError:
        return False
    return result.returncode == 0


def install(root: Path, extras: str) -> None:
    python = python_of(root)
    if not run(python, "-I", "-c", "import pip", quiet=True):
        progress(f"first run: making a virtual environment in {root / '.venv'}")
        _create(root)
    progress("installing the Python packages")
    target = f"{root}[{extras}]" if extras else str(root)
    if not run(python, "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target):
        raise SetupError("pip could not install the packages. Check the internet connection, and start Synergy again.")
    # pip writes our folder into this file in UTF-8, and Windows reads it in the legacy code page. A relative path is
    # the same in both.
    for link in (root / ".venv").glob("[Ll]ib/**/site-packages/*synergy*.pth"):
        link.write_text(os.path.relpath(root, link.parent) + "\n")
    # Where PYTHONDONTWRITEBYTECODE is set, every start would otherwise compile Synergy anew.
    compileall.compile_dir(root / "synergy", quiet=2)
    if sys.platform == "win32":
        # Fritz and ChessBase take only an .exe. One that is running cannot be replaced, and needs no replacing.
        with contextlib.suppress(OSError):
            shutil.copy(python.with_name("synergy.exe"), root / "synergy.exe")


def _create(root: Path) -> None:
    python = python_of(root)
    if Path(sys.prefix) != root / ".venv":
        for stale in python.parent.glob("python*"):
            stale.unlink()  # Links to a Python that is gone, which venv would keep.
        venv.create(root / ".venv", symlinks=sys.platform != "win32")
    if run(python, "-I", "-m", "ensurepip", "--default-pip", quiet=True):
        return
    # Debian and Ubuntu leave ensurepip out unless python3-venv is installed.
    if debian.available():
        with debian.unpacked("python3-pip-whl") as files:
            wheel = next(files.rglob("pip-*.whl"))
            if run(python, "-I", wheel / "pip", "install", "--quiet", "--no-index", wheel):
                return
    raise SetupError("this Python has no pip. Install your system's python3-venv package, and start Synergy again.")


def provide_engine(root: Path) -> None:
    """Fetch Stockfish if there would be nothing to seat. A failure is told, and Synergy starts all the same."""
    from synergy.config import discovery, places

    if places.find_config_file() or discovery.found_engines():
        return
    progress("no chess engine was found")
    if debian.available():
        try:
            debian.install_stockfish(places.engines_folder())
            return
        except (SetupError, OSError) as error:
            progress(str(error))
    progress("installing Stockfish from its makers' release. For more engines, run the launcher with: engines install")
    run(python_of(root), "-I", "-m", "synergy", "engines", "install", "stockfish")
