"""Writing files so that none is left half done."""

import contextlib
import itertools
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from synergy.config.places import APP
from synergy.errors import SynergyError


@contextlib.contextmanager
def replacing(path: Path, newline: str = "\n", encoding: str = "utf-8") -> Iterator[TextIO]:
    """The file appears whole or not at all."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise SynergyError(f"{path} is not a plain file. Choose another name.")
    part = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        try:
            file = part.open("w", encoding=encoding, errors="replace", newline=newline)
        except OSError as error:
            raise SynergyError(f"{path} cannot be written: {error.strerror}.") from None
        with file:
            yield file
        if path.exists():
            shutil.copymode(path, part)
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def work_folder() -> Path:
    """Where unfinished work waits to be resumed."""
    import platformdirs

    given = os.environ.get("SYNERGY_HOME")
    folder = Path(given, ".cache") if given else platformdirs.user_cache_path(APP, appauthor=False)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def unused_name(path: Path) -> Path:
    """For an output that the user did not name, and that must therefore overwrite nothing."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not name.exists())


def back_up(file: Path) -> Path:
    """Earlier copies are kept too."""
    names = (file.with_name(f"{file.name}{f'.{number}' if number else ''}.bak") for number in itertools.count())
    return Path(shutil.copy(file, next(name for name in names if not name.exists())))
