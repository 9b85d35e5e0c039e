"""What the launchers run, as a script: set up if need be, then start Synergy in this very process.

Any Python 3 must be able to read this file, so that an old one gets a message and no traceback.
"""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
# These bring their own engines, or are about to fetch some.
NEEDS_NO_ENGINE = {"engines", "--config", "-e", "--engineFolder", "--help", "-h", "--version"}


def _stamp(extras: str) -> Path:
    return VENV / ("installed-" + (extras or "engine"))


def _fingerprint() -> bytes:
    """A moved folder or an update calls for a new install."""
    return os.fsencode(str(ROOT)) + b"\n" + (ROOT / "pyproject.toml").read_bytes()


def _installed(extras: str) -> bool:
    return _stamp(extras).exists() and _stamp(extras).read_bytes() == _fingerprint()


def _set_up(extras: str, with_engine: bool) -> Path:
    from synergy.bootstrap import SetupError, environment

    try:
        with environment.locked(ROOT):
            usable = environment.run(environment.python_of(ROOT), "-I", "-c", "import chess", quiet=True)
            if not (usable and _installed(extras)):
                environment.install(ROOT, extras)
                for done in {"", extras}:
                    _stamp(done).write_bytes(_fingerprint())
            if with_engine:
                environment.run(environment.python_of(ROOT), "-I", __file__, "--provide-engine")
    except (SetupError, OSError) as error:
        sys.exit("Synergy could not be set up: " + str(error))
    return environment.python_of(ROOT)


def _hand_over(python: Path, arguments: "list[str]") -> None:
    command = [str(python), "-I", *arguments]
    if sys.platform != "win32":
        os.execv(python, command)
    else:
        import subprocess

        from synergy.bootstrap.windows import end_with_launcher

        end_with_launcher()
        sys.exit(subprocess.call(command))


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        found = sys.version.split()[0]
        sys.exit("Synergy needs Python 3.11 or later, and found " + found + ". Get it from https://www.python.org")
    sys.path.insert(0, str(ROOT))
    arguments = sys.argv[1:]
    if arguments == ["--provide-engine"]:
        from synergy.bootstrap.environment import provide_engine

        provide_engine(ROOT)
        _stamp("first-engine").touch()
        return
    if arguments[:1] == ["test"]:
        python = _set_up("test", with_engine=True)
        os.chdir(ROOT)
        _hand_over(python, ["-m", "pytest", *arguments[1:]])
    words = {word.partition("=")[0] for word in arguments}
    wants_engine = not (words & NEEDS_NO_ENGINE or _stamp("first-engine").exists())
    if Path(sys.prefix).resolve() != VENV.resolve() or not _installed("") or wants_engine:
        _hand_over(_set_up("", wants_engine), [__file__, *arguments])
    if sys.platform == "win32":
        from synergy.bootstrap.windows import end_with_launcher

        end_with_launcher()
    from synergy.__main__ import main as run

    run(arguments)


if __name__ == "__main__":
    main()
