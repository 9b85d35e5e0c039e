"""Text as people and their programs save it."""

import codecs
import sys

LEGACY_ENCODING = "mbcs" if sys.platform == "win32" else "cp1252"


def decode_line(data: bytes) -> str:
    """UTF-8 where it is valid, else the legacy code page. Never fails."""
    for encoding in ("utf-8", LEGACY_ENCODING):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1")


def decode_file(data: bytes) -> str:
    """A file's text with plain line ends and no byte-order mark."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif data[:2].count(0) == 1:
        # UTF-16 without a mark: our formats all open with an ASCII character.
        text = data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    else:
        text = decode_line(data.removeprefix(codecs.BOM_UTF8))
    # Joining files leaves marks in the middle, and DOS editors end a file with Ctrl-Z.
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def shorten(text: str, limit: int = 80) -> str:
    """One printable line, for quoting input in a message."""
    line = "".join(char if char.isprintable() else " " for char in text[:limit].strip())
    return line + "..." if len(text) > limit else line
