"""The engine's start. The seats are started first, and load their networks while Synergy imports the rest."""

import asyncio
import contextlib
import gc
import logging
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from synergy.config.loader import load_config
from synergy.config.records import Config
from synergy.errors import ConfigError
from synergy.logfile import start_log
from synergy.options import Option, Value
from synergy.seats import process
from synergy.seats.spawn import start_early


@dataclass(frozen=True)
class Launch:
    """What the command line gave."""

    config_file: str | None = None
    engine_folder: str | None = None
    options: Mapping[Option[Any], Value] = field(default_factory=dict)
    verbose: bool = False

    def load(self, chosen_file: str = "") -> tuple[Config, str | None]:
        """With a faulty configuration there are no seats, and a fault to tell the GUI."""
        try:
            config = load_config(chosen_file) if chosen_file else load_config(self.config_file, self.engine_folder)
        except ConfigError as error:
            return Config(options=self.options), f"ERROR {error}"
        return config.with_options(self.options), None


def serve(launch: Launch) -> None:
    async def run() -> None:
        config, fault = launch.load()
        await start_early(config.seats_in_use())
        from synergy.uci.server import serve_pipes

        # Imports make many objects and no garbage. Collecting among them would slow the start, and later a move.
        gc.freeze()
        gc.enable()
        await serve_pipes(launch, config, fault)

    process.enclose()
    logging.raiseExceptions = False
    logging.getLogger().addHandler(logging.NullHandler())
    if launch.verbose:
        start_log(logging.StreamHandler(sys.stderr))
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(run())
