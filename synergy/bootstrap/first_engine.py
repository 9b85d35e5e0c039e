"""Fetches Stockfish where there would be nothing to seat. A failure is told, and Synergy starts all the same."""

import sys
import time
from pathlib import Path

from synergy.bootstrap import SetupError, debian, lock, progress, stamps
from synergy.bootstrap.lock import Lock
from synergy.config import discovery, places

# Seconds to let pass after the first try, the second, and so on. They spare someone offline a wait at every start.
PAUSES = (0, 600, 3600, 86_400)
BY_HAND = "run the launcher with: engines install"


def provide(root: Path) -> None:
    try:
        if not _has_engine() and _try_is_due(root):
            with lock.locked(root) as held:
                # Another start may have fetched it while this one waited.
                if not _has_engine() and _try_is_due(root):
                    _fetch(root, held)
        if _has_engine():
            stamps.engine_found(root).touch()
        else:
            progress(f"Stockfish could not be fetched. A later start tries again. To try now, {BY_HAND}")
    except (SetupError, OSError) as error:
        progress(f"the search for a first engine failed: {error}")


def _has_engine() -> bool:
    return bool(places.find_config_file() or discovery.found_engines())


def _try_is_due(root: Path) -> bool:
    record = stamps.engine_fetches(root)
    tries = len(record.read_bytes().splitlines()) if record.exists() else 0
    if not tries:
        return True
    # abs, since the clock may have been set back.
    return abs(time.time() - record.stat().st_mtime) >= PAUSES[min(tries, len(PAUSES)) - 1]


def _fetch(root: Path, held: Lock) -> None:
    # Noted first, because a GUI kills a launcher that waits long on a dead connection.
    with stamps.engine_fetches(root).open("a") as record:
        print(time.strftime("%Y-%m-%d %H:%M"), file=record)
    progress("no chess engine was found")
    if debian.available():
        try:
            debian.install_stockfish(places.engines_folder())
            return
        except (SetupError, OSError) as error:
            progress(str(error))
    progress(f"installing Stockfish from its makers' release. For more engines, {BY_HAND}")
    held.run(sys.executable, "-I", "-m", "synergy", "engines", "install", "stockfish")
