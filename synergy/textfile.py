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


def utf16_kind(start: bytes) -> str | None:
    """The codec for a file that starts so, if it is UTF-16."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a mark: our formats all open with an ASCII character.
    return ("utf-16-be" if start[0] == 0 else "utf-16-le") if start[:2].count(0) == 1 else None


def decode_file(data: bytes) -> str:
    """A file's text with plain line ends and no byte-order mark."""
    wide = utf16_kind(data)
    text = data.decode(wide, "replace") if wide else decode_line(data.removeprefix(codecs.BOM_UTF8))
    # Joining files leaves marks in the middle, and DOS editors end a file with Ctrl-Z.
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def is_one_line(text: str) -> bool:
    """Whether nothing in it could end a line or steer a terminal."""
    return not any(char < " " or "\x7f" <= char <= "\x9f" or char in "\u2028\u2029" for char in text)


def shorten(text: str, limit: int = 80) -> str:
    """One printable line, for quoting input in a message."""
    line = "".join(char if char.isprintable() else " " for char in text[:limit].strip())
    return line + "..." if len(text) > limit else line
