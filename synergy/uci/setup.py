"""The configuration, the GUI's options over it, and the council that they describe."""

import asyncio
import contextlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from synergy import options
from synergy.config import places
from synergy.config.loader import load_config
from synergy.config.records import Config
from synergy.errors import ConfigError
from synergy.options import Option, Value
from synergy.search.strategies import STRATEGIES
from synergy.seats.bench import Bench
from synergy.textfile import shorten
from synergy.uci.logfile import DebugLog
from synergy.uci.report import declaration

if TYPE_CHECKING:
    from synergy.journal import Journal

PATHS = (options.BOOK_FILE, options.LOG_FILE, options.JOURNAL)


@dataclass(frozen=True)
class Launch:
    """What the command line gave."""

    config_file: str | None = None
    engine_folder: str | None = None
    options: Mapping[Option[Any], Value] = field(default_factory=dict)
    verbose: bool = False


class Setup:
    def __init__(self, launch: Launch, say: Callable[[str], None]) -> None:
        self._launch, self._say = launch, say
        self._chosen: dict[Option[Any], Value] = {}
        self._log, self._log_path = DebugLog(launch.verbose), ""
        self._retiring: set[asyncio.Task[None]] = set()
        self._running = False
        self.journal: Journal | None = None
        self._load()

    def _load(self) -> None:
        chosen = str(self._chosen.get(options.CONFIG_FILE, ""))
        self.fault: str | None = None
        try:
            self._config = load_config(
                chosen or self._launch.config_file, None if chosen else self._launch.engine_folder
            )
        except ConfigError as error:
            self._config, self.fault = Config(), f"ERROR {error}"
        for note in (*self._config.notes, *filter(None, [self.fault])):
            self._say(note)
        self._defaults = self._config.settings().overlaid(self._launch.options)
        self.council = Bench(self._config.seats, self._say)
        self.names = [seat.name for seat in self._config.seats]
        self._apply()

    def declarations(self) -> list[str]:
        # At least eight switches, so that a `Config File` chosen later finds them in the GUI's dialog.
        switches = options.USE_SEAT[: max(8, len(self.names))]
        return [declaration(option, self._defaults) for option in (*options.GENERAL, *switches)]

    def start(self) -> None:
        """Start the seats. Apart from loading, so that `uciok` need not wait for it."""
        if not self._running:
            self._running = True
            self._apply()

    def set_option(self, name: str, text: str) -> None:
        option = options.find_option(name)
        if option is None:
            hint = options.did_you_mean(name, (known.name for known in options.GENERAL))
            self._say(f"there is no option '{shorten(name, 40)}'.{hint}")
            return
        if option is options.CLEAR_HASH:
            self.council.clear_hash()
            return
        try:
            asked = option.parse(text)
        except ValueError as error:
            self._say(f"{option.name} is left as it was: {error}")
            return
        value = _anchored(option, option.clamp(asked))
        if option.kind == "spin" and value != asked:
            self._say(f"{option.name} must be between {option.low} and {option.high}; {value} is used")
        # Choosing a faulty file again reads it again: the user may have mended it.
        reload = option is options.CONFIG_FILE and (value != self.settings[option] or bool(value and self.fault))
        self._chosen[option] = value
        if reload:
            self._retire()
            self._load()
        elif value != self.settings[option]:
            self._apply()

    def _apply(self) -> None:
        self.settings = self._defaults.overlaid(self._chosen)
        if (path := self.settings[options.LOG_FILE]) != self._log_path:
            self._log_path = path
            try:
                self._log.write_to(path)
            except (OSError, ValueError) as error:
                self._say(f"Debug Log File '{path}' cannot be written: {getattr(error, 'strerror', None) or error}")
        if self.settings[options.JOURNAL] != (self.journal.place if self.journal else ""):
            self._open_journal(self.settings[options.JOURNAL])
        if self._running:
            self.council.configure(self.settings, STRATEGIES[self.settings[options.STRATEGY]].share)

    def _open_journal(self, place: str) -> None:
        from synergy.journal import Journal  # Late: most games keep none.

        loop = asyncio.get_running_loop()

        def warn(text: str) -> None:
            with contextlib.suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._say, text)

        if self.journal:
            self.journal.close(patience=0.05)
        self.journal = Journal(place, warn) if place else None

    def new_game(self) -> None:
        self.council.new_game()
        if self.journal:
            self.journal.new_game()

    def _retire(self) -> None:
        task = asyncio.create_task(self.council.close())
        self._retiring.add(task)
        task.add_done_callback(self._retiring.discard)

    async def close(self) -> None:
        self._retire()
        await asyncio.gather(*self._retiring)
        if self.journal:
            self.journal.close(patience=0.5)


def _anchored(option: Option[Any], value: Value) -> Value:
    """Paths made absolute: the seats run in other folders than the GUI's."""
    if not isinstance(value, str) or not value:
        return value
    if option in PATHS:
        return str(places.user_path(value))
    if option is options.SYZYGY_PATH:
        paths = ((part, part and places.user_path(part)) for part in value.split(os.pathsep))
        return os.pathsep.join(str(path) if path and os.path.isdir(path) else part for part, path in paths)  # noqa: PTH112
    return value
