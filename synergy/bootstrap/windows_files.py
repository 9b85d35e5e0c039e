"""The two files of the set-up that Windows needs made in its own way."""

import contextlib
import ctypes
import msvcrt
import os
import re
import sys
import time
from ctypes import wintypes
from pathlib import Path

from synergy.bootstrap import SetupError

assert sys.platform == "win32"

GENERIC_READ = 0x8000_0000
SHARED_WITH_NOBODY = 0
OPEN_ALWAYS = 4
INVALID_HANDLE = wintypes.HANDLE(-1).value
ERROR_SHARING_VIOLATION = 32
# pip's .exe is a stub, then a line that names Python, then a zip. The stub knows <launcher_dir> as its own folder.
PYTHON_LINE = re.compile(rb"#![^\0\r\n]+(?=[\r\n]+PK\x03\x04)")
PYTHON_BESIDE_EXE = rb"#!<launcher_dir>\.venv\Scripts\python.exe"


def open_unshared(path: Path) -> int:
    """Waits until nobody has the file open. Unlike a lock on its bytes, this passes to a child with the handle."""
    create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    create_file.restype = wintypes.HANDLE
    while True:
        handle = create_file(str(path), wintypes.DWORD(GENERIC_READ), SHARED_WITH_NOBODY, None, OPEN_ALWAYS, 0, None)
        if handle != INVALID_HANDLE:
            return msvcrt.open_osfhandle(handle, os.O_RDONLY)
        if ctypes.get_last_error() != ERROR_SHARING_VIOLATION:
            raise SetupError(f"{path} cannot be opened: {ctypes.FormatError(ctypes.get_last_error())}")
        time.sleep(0.2)


def write_movable_exe(from_pip: Path, target: Path) -> None:
    part = from_pip.with_suffix(".part")
    part.write_bytes(PYTHON_LINE.sub(lambda _: PYTHON_BESIDE_EXE, from_pip.read_bytes()))
    # One that is running cannot be replaced, and needs no replacing.
    with contextlib.suppress(PermissionError):
        part.replace(target)
