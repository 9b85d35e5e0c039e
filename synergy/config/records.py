"""A configuration once it is read and checked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from synergy.options import THREADS, Option, Settings, Value, core_count, name_key, parse_number

# Set for every seat, so that a Synergy behind a wrapper script cannot seat itself without end.
SEAT_MARKER = "SYNERGY_IS_SEAT"
# Toga II has its own name for Threads.
THREAD_KEYS = ("threads", "numberofthreads")


@dataclass(frozen=True)
class SeatOption:
    """An engine's option as written. Only the engine knows its type, so the value stays text."""

    name: str
    value: str
    where: str


@dataclass(frozen=True)
class SeatConfig:
    name: str
    command: tuple[str, ...]
    folder: Path
    options: tuple[SeatOption, ...] = ()
    calibration: float = 1.0
    where: str = ""
    weight: float = 1.0
    # ssh's arguments, ending in the destination. With them, `command` and all paths are the remote machine's.
    ssh: tuple[str, ...] = ()
    threads: int | None = None
    hash: int | None = None

    @property
    def identity(self) -> object:
        """Equal for twins: seats that would search alike."""
        return self.ssh, self.command, [(option.name, option.value) for option in self.options]

    def pinned(self, *keys: str) -> int | None:
        """The number that the file gives this seat for an option that Synergy would otherwise share out."""
        for option in self.options:
            if name_key(option.name) in keys:
                return max(1, parse_number(option.value))
        return self.hash if "hash" in keys else self.threads


@dataclass(frozen=True)
class Config:
    seats: tuple[SeatConfig, ...] = ()
    options: Mapping[Option[Any], Value] = field(default_factory=dict)
    path: Path | None = None
    notes: tuple[str, ...] = ()

    def settings(self) -> Settings:
        wanted = sum(seat.pinned(*THREAD_KEYS) or 1 for seat in self.seats if not seat.ssh)
        return Settings({THREADS: max(1, min(core_count(), wanted)), **self.options})
