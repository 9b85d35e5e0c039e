"""Councils and lone engines for the commands, which need them sound before any work starts."""

import asyncio
import contextlib
import hashlib
import math
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from synergy import options
from synergy.clock import now
from synergy.config import discovery, places
from synergy.config.records import Config, SeatConfig
from synergy.errors import SynergyError
from synergy.model import Limits
from synergy.options import Option, Settings, Value
from synergy.position import Position
from synergy.search.round import Round
from synergy.search.search import Outcome, Search
from synergy.search.strategies import STRATEGIES
from synergy.seats.bench import Bench
from synergy.seats.seat import PREPARE_LIMIT, Seat, State
from synergy.seats.tuning import Share, wishes
from synergy.seats.turn import Order, Turn

# The strategy under which every seat gets an equal part.
FLAT_VOTE = "synergy"
# Engines look at their clocks only every few milliseconds, so with less the last seats would get no turn.
SHORTEST_TURN = 0.01


@dataclass(frozen=True)
class CouncilSpec:
    """A configuration in a form that can be sent to a worker."""

    seats: tuple[SeatConfig, ...]
    options: tuple[tuple[str, Value], ...] = ()

    @classmethod
    def of(cls, config: Config, overrides: Mapping[Option[Any], Value] | None = None) -> "CouncilSpec":
        values = {**config.settings().given, **(overrides or {})}
        return cls(config.seats, tuple(sorted((option.name, value) for option, value in values.items())))

    @classmethod
    def for_batch(cls, config: Config) -> "CouncilSpec":
        """On one thread unless the configuration says otherwise: many positions side by side waste the least."""
        return cls.of(config, {options.THREADS: config.options.get(options.THREADS, 1)})

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats]

    def settings(self, chess960: bool = False) -> Settings:
        given = {option: value for name, value in self.options if (option := options.find_option(name))}
        return Settings({**given, options.CHESS960: chess960})

    def seats_in_use(self) -> list[SeatConfig]:
        settings = self.settings()
        return [seat for seat, switch in zip(self.seats, options.USE_SEAT, strict=False) if settings[switch]]

    def essence(self) -> object:
        return [seat_essence(seat) for seat in self.seats], self.options


def program_essence(seat: SeatConfig) -> object:
    """What decides an engine's search, with the program's size to notice one that was replaced."""
    program = Path(seat.command[0])
    size = program.stat().st_size if not seat.ssh and program.is_file() else 0
    return seat.identity, size


def seat_essence(seat: SeatConfig) -> object:
    return program_essence(seat), seat.calibration, seat.weight, seat.threads, seat.hash


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def engine_named(text: str) -> SeatConfig:
    """An engine from the command line: a path, or a name in engines/ or on this machine."""
    path = places.existing(places.expand(text), [Path(), places.engines_folder()], ("", ".exe"))
    path = (discovery.engine_in(path) if path and path.is_dir() else path) or places.on_machine(text)
    return discovery.seat_for(path) if path else SeatConfig(Path(text).name, (text,), Path.cwd())


def on_this_machine(seat: SeatConfig) -> SeatConfig:
    """A cluster's worker may keep the same program elsewhere."""
    seat = seat if seat.folder.is_dir() else replace(seat, folder=Path.cwd())
    if seat.ssh or Path(seat.command[0]).exists():
        return seat
    name = Path(seat.command[0]).name
    found = next((path for path in discovery.programs_in(places.engines_folder()) if path.name == name), None)
    found = found or places.on_machine(name)
    return replace(seat, command=(str(found), *seat.command[1:]), folder=found.parent) if found else seat


async def until_ready(council: Bench) -> None:
    """Off the clock there is time to wait for every seat. Raises SynergyError if one fails."""
    await council.wait_for(
        lambda: all(seat.state not in (State.STARTING, State.THINKING) for seat in council.seats),
        now() + PREPARE_LIMIT + 1,
    )
    if failed := next((seat for seat in council.seats if seat.state is not State.READY), None):
        raise SynergyError(f"{failed.config.name} {failed.last_fault or 'did not get ready'}")


class SittingCouncil:
    """A council that searches one position after another."""

    def __init__(self, spec: CouncilSpec, say: Callable[[str], None] = lambda _: None) -> None:
        self.spec = spec
        self.council = Bench([on_this_machine(seat) for seat in spec.seats], say)

    async def search(self, position: Position, limits: Limits, fresh: bool, strategy: str | None = None) -> Search:
        """A search that is ready to run. `fresh` empties the hash, so that nothing depends on what came before."""
        settings = self.spec.settings(position.board.chess960).overlaid({options.MOVE_OVERHEAD: 0})
        settings = settings.overlaid({options.STRATEGY: strategy} if strategy else {})
        self.council.configure(settings, STRATEGIES[settings[options.STRATEGY]].share)
        for seat in self.council.seats:
            if fresh or seat.state in (State.BACKING_OFF, State.DISABLED):
                seat.new_game()
        await until_ready(self.council)
        if limits.movetime:
            turns = math.ceil(len(self.council.seats) / self.council.threads)
            limits = replace(limits, movetime=max(limits.movetime, SHORTEST_TURN * (turns + 1)))
        return Search(self.council, position, limits, settings)

    async def decide(
        self, position: Position, limits: Limits, fresh: bool, strategy: str | None = None
    ) -> tuple[Search, Outcome]:
        """Off the clock, a search in which a seat failed is worth one more try."""
        for _ in range(2):
            search = await self.search(position, limits, fresh, strategy)
            outcome = await search.run(shortcuts=False)
            if outcome.ballots and "failed" not in outcome.absent.values():
                break
            if not outcome.ballots and limits.movetime:
                limits = replace(limits, movetime=limits.movetime + 1)  # The machine was busy with something else.
        if not outcome.ballots:
            raise SynergyError(
                f"no seat gave a move in {position.board.fen()}. Allow more time, or run `synergy doctor`."
            )
        return search, outcome

    async def close(self) -> None:
        await self.council.close()


class LoneEngine:
    """One engine, with a seat's care for start-up and faults. Its scores are its own, uncalibrated."""

    def __init__(self, config: SeatConfig, is_seat: bool = True) -> None:
        self.council = Bench([], lambda _: None)
        self.seat = Seat(1, replace(on_this_machine(config), calibration=1.0), self.council, is_seat)
        self.council.all_seats, self.council.seats = [self.seat], [self.seat]

    async def new_game(self, wished: Mapping[str, Value] | None = None) -> None:
        """By default on one thread, with a small hash."""
        self.seat.wish(wishes(Share(), Settings(), remote=False) if wished is None else wished)
        self.seat.new_game()
        await until_ready(self.council)

    async def search(self, position: Position, order: Order) -> Turn | None:
        """Ends even if the engine hangs. None if it could not be asked."""
        asked = Round(self.council, position, {self.seat: order}, None)
        await asked.wait()
        await self.council.wait_for(lambda: all(turn.ended for turn in asked.turns))
        return asked.turns[-1] if asked.turns else None

    @property
    def engine_name(self) -> str:
        return self.seat.link.id.get("name", self.seat.config.name) if self.seat.link else self.seat.config.name

    async def close(self) -> None:
        await self.council.close()


@contextlib.asynccontextmanager
async def lone_engine(config: SeatConfig) -> AsyncIterator[LoneEngine]:
    engine = LoneEngine(config)
    try:
        yield engine
    finally:
        await engine.close()


def prove(seats: Sequence[SeatConfig]) -> list[str]:
    """Each engine's own name. Raises SynergyError for one that does not start, or refuses an option."""

    async def name_of(config: SeatConfig) -> str:
        engine = LoneEngine(config, is_seat=False)
        try:
            await engine.new_game()
            if engine.seat.complaints:
                raise SynergyError(engine.seat.complaints[0])
            return engine.engine_name
        finally:
            await engine.close()

    async def names() -> list[str]:
        found: dict[str, str] = {}
        for seat in seats:
            if repr(seat.identity) not in found:
                found[repr(seat.identity)] = await name_of(seat)
        return [found[repr(seat.identity)] for seat in seats]

    return asyncio.run(names())
