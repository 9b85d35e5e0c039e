"""What a game is played under, and how it ended."""

import re
from dataclasses import dataclass, replace

from synergy.batch.resume import council_facts, fingerprint, seat_facts
from synergy.config.records import Config, SeatConfig
from synergy.position import Position

TIME_CONTROL = re.compile(r"(?:(\d{1,4})/)?(?:(\d{1,4}):)?(\d{1,6}(?:\.\d+)?)(?:\+(\d{1,6}(?:\.\d+)?))?")


@dataclass(frozen=True)
class TimeControl:
    base: float
    increment: float = 0.0
    moves: int | None = None

    @classmethod
    def parse(cls, text: str) -> "TimeControl":
        """Raises ValueError."""
        match = TIME_CONTROL.fullmatch(text.strip())
        base = 60 * int(match[2] or 0) + float(match[3]) if match else 0
        if not match or not base:
            raise ValueError(f"'{text}' is no time control. Write seconds plus increment: 10+0.1, 1:30+1 or 40/60.")
        return cls(base, float(match[4] or 0), int(match[1] or 0) or None)

    def __str__(self) -> str:
        increment = f"+{self.increment:g}" if self.increment else ""
        return f"{f'{self.moves}/' if self.moves else ''}{self.base:g}{increment}"


@dataclass(frozen=True)
class Side:
    name: str
    player: SeatConfig | Config
    threads: int
    hash: int
    nodes: int | None = None

    @property
    def seats(self) -> list[SeatConfig]:
        return (
            self.player.seats_in_use() if isinstance(self.player, Config) else [replace(self.player, independent=True)]
        )

    @property
    def council(self) -> Config:
        return self.player if isinstance(self.player, Config) else Config.alone(self.seats[0], self.threads, self.hash)

    def facts(self) -> object:
        player = council_facts(self.player) if isinstance(self.player, Config) else seat_facts(self.player)
        return player, self.threads, self.hash, self.nodes


@dataclass(frozen=True)
class Opening:
    fen: str | None
    chess960: bool = False
    moves: tuple[str, ...] = ()

    def position(self) -> Position:
        return Position.reached(self.fen, self.chess960, self.moves)

    @property
    def id(self) -> str:
        return fingerprint(self.fen, self.chess960, self.moves)


@dataclass(frozen=True)
class Pairing:
    """Games are numbered from 0. Games 2n and 2n + 1 are a pair, and A has White in the first."""

    number: int
    a: Side
    b: Side
    opening: Opening
    control: TimeControl | None
    adjudicate: bool = True

    @property
    def white_and_black(self) -> tuple[Side, Side]:
        return (self.b, self.a) if self.number % 2 else (self.a, self.b)


@dataclass(frozen=True)
class PlayedGame:
    """`termination` is PGN's word for it, and `moves` holds each move after the opening with its comment."""

    result: str
    termination: str
    reason: str
    moves: tuple[tuple[str, str], ...]
    white_cpu: float
    black_cpu: float
