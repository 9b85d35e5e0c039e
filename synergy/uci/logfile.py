"""`Debug Log File`, and the command line's -log and -v: every line to and from the GUI and the seats."""

import contextlib
import logging
import sys

LOGGERS = [logging.getLogger(name) for name in ("synergy", "chess.engine", "asyncio")]
FORMAT = logging.Formatter("%(asctime)s [%(process)d] %(message)s")


class DebugLog:
    def __init__(self, verbose: bool) -> None:
        # A full disk must not fill the GUI's window with tracebacks.
        logging.raiseExceptions = False
        self._console: logging.Handler = logging.StreamHandler(sys.stderr) if verbose else logging.NullHandler()
        self._verbose = verbose
        self._file: logging.Handler | None = None
        self._attach(self._console)

    def write_to(self, path: str) -> None:
        """No path ends the log. Raises OSError."""
        handler = logging.FileHandler(path, encoding="utf-8", errors="replace") if path else None
        if self._file:
            for logger in LOGGERS:
                logger.removeHandler(self._file)
            with contextlib.suppress(OSError):
                self._file.close()
        self._file = handler
        self._attach(handler or self._console)

    def _attach(self, handler: logging.Handler) -> None:
        handler.setFormatter(FORMAT)
        for logger in LOGGERS:
            logger.addHandler(handler)
        for logger in LOGGERS[:2]:
            logger.setLevel(logging.DEBUG if self._verbose or self._file else logging.WARNING)
