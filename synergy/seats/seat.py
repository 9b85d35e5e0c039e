"""One seat's life: started, tuned and warmed up off the clock; thrown away and started again when it fails."""

import asyncio
import enum
from collections import deque
from collections.abc import Mapping
from typing import Protocol

import chess.engine

from synergy.clock import now
from synergy.config.records import SeatConfig
from synergy.errors import SeatError
from synergy.health import Health, Mishap, count_in
from synergy.options import CHESS960, CLEAR_HASH, Value
from synergy.pacing import TimeUse
from synergy.position import Position
from synergy.seats.link import Link
from synergy.seats.tuning import setoption, tune
from synergy.seats.turn import Order, Turn
from synergy.textfile import shorten

RESTART_DELAYS = (0.1, 1.0, 2.0, 4.0, 8.0)
GOOD_TURNS_TO_FORGIVE = 5
KILL_AFTER_STOP = 0.8
# How long `readyok` and untimed searches wait for a seat. Cute Chess gives up on `readyok` after 15 s.
PATIENCE_AT_START, PATIENCE_LATER = 10.0, 4.0
# Loading a large network, hash or tablebase set can be slow. The others play meanwhile.
PREPARE_LIMIT = 90.0
# Megabytes of hash in a second.
SLOWEST_CLEARING = 100


class State(enum.Enum):
    OFF = enum.auto()
    STARTING = enum.auto()
    READY = enum.auto()
    THINKING = enum.auto()
    BACKING_OFF = enum.auto()
    DISABLED = enum.auto()


class Host(Protocol):
    health: Health

    def changed(self) -> None: ...
    def tell(self, text: str) -> None: ...
    def restart_wait(self) -> float: ...


class Seat:
    def __init__(self, number: int, config: SeatConfig, host: Host) -> None:
        self.number, self.config = number, config
        self.label = f"seat {number} ({config.name})"
        self.state = State.OFF
        # Of this machine's, so none for a remote seat.
        self.threads = 1
        self._round_trips: deque[float] = deque(maxlen=5)
        self.failures = 0
        # It has failed again after a restart, and is not yet forgiven. Its share may be what kills it.
        self.lost = False
        self.last_fault = ""
        self.complaints: list[str] = []
        self.time_use = TimeUse()
        self.link: Link | None = None
        self._host = host
        self._wanted: Mapping[str, Value] = {}
        self._sent: dict[str, Value] = {}
        self._tasks: set[str] = set()
        self._chess960 = False
        self._good_turns = 0
        self._awaited_until = 0.0
        self._turn: Turn | None = None
        self._preparing: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None

    @property
    def awaited_until(self) -> float | None:
        """Until when this seat is worth waiting for. A seat that is being restarted never is."""
        return self._awaited_until if self.state is State.STARTING and now() < self._awaited_until else None

    @property
    def may_return(self) -> bool:
        """Whether there is hope of an answer soon, when no other seat can give one."""
        return self.state in (State.STARTING, State.THINKING) or (self.state is State.BACKING_OFF and self.failures < 2)

    @property
    def round_trip(self) -> float:
        """The median of the last pings to a remote seat."""
        return sorted(self._round_trips)[len(self._round_trips) // 2] if self._round_trips else 0

    @property
    def engine_name(self) -> str:
        """What the engine calls itself."""
        return self.link.id.get("name", self.config.name) if self.link else self.config.name

    def can_follow(self, position: Position) -> bool:
        return position.command(self._chess960) is not None

    def configure(self, wanted: Mapping[str, Value], threads: int = 1) -> None:
        """Switch the seat on with these options. Unchanged ones cost nothing."""
        self.threads = threads
        if wanted != self._wanted:
            self._wanted = wanted
            self._add_task("options")
        if self.state is State.OFF:
            self._prepare(PATIENCE_AT_START)

    def new_game(self) -> None:
        self.time_use = TimeUse()
        self._add_task("new game")
        if self.state in (State.DISABLED, State.BACKING_OFF):
            self.failures = 0
            self._prepare(PATIENCE_LATER)

    def clear_hash(self) -> None:
        self._add_task("clear hash")

    def revive(self) -> None:
        """One more try, now. It is not waited for."""
        if self.state in (State.DISABLED, State.BACKING_OFF):
            self._prepare(0)

    def _add_task(self, task: str) -> None:
        self._tasks.add(task)
        if self.state is State.READY:
            self._prepare(PATIENCE_LATER)

    def _prepare(self, patience: float) -> None:
        self._cancel_pending()
        self.state = State.STARTING
        self._awaited_until = now() + patience
        self._preparing = asyncio.create_task(self._get_ready())

    async def _get_ready(self) -> None:
        limit = PREPARE_LIMIT
        if self.link and "options" not in self._tasks:
            limit = min(limit, 2 * PATIENCE_LATER + int(self._wanted.get("hash", 0)) / SLOWEST_CLEARING)
        try:
            async with asyncio.timeout(limit):
                if self.link is None:
                    await self._start()
                while self._tasks:
                    await self._do_tasks()
        except SeatError as error:
            self._fail(f"could not start: {self.config.where and self.config.where + ': '}{error}")
        except TimeoutError:
            cause = f"was not ready after {limit:.0f} s"
            self._fail(self.link.with_last_words(cause) if self.link else cause)
        except Exception as error:
            self._fail(self.link.fault if self.link and self.link.fault else f"could not start: {error!r}")
        else:
            self.state = State.READY
            self._host.changed()

    async def _start(self) -> None:
        link = self.link = await Link.open(self.config, self.label)
        self._sent, self._chess960 = {}, False
        link.on_fault = self._fail
        await link.initialize()
        # A new game that was asked for comes after the warm-up, so that the hash is really empty.
        asked, self._tasks = self._tasks & {"new game"}, {"options"}
        await self._do_tasks()
        self._tasks |= asked
        # lc0 loads its network, and Stockfish finds its EvalFile wrong, only at the first `go`.
        warmed = asyncio.Event()
        turn = Turn(link, Position(), Order(depth=1), lambda _: warmed.set())
        turn.begin("go depth 1", chess960=False)
        turn.unless_ended(0.5, turn.stop)
        await warmed.wait()

    async def _do_tasks(self) -> None:
        link = self.link
        assert link is not None
        tasks, self._tasks = self._tasks, set()
        tuning = tune(link.options.values(), self._wanted, self.config)
        for complaint in tuning.complaints:
            self.complain(complaint)
        for name, value in tuning.values.items():
            if value != self._sent.get(name, link.options[name].default):
                link.send_line(setoption(link.options[name], value))
                self._sent[name] = value
        self._chess960 = any(name.lower() == CHESS960.name.lower() and on for name, on in tuning.values.items())
        button: chess.engine.Option | None = link.options.get(CLEAR_HASH.name)
        if "new game" in tasks or ("clear hash" in tasks and button is None):
            link.send_line("ucinewgame")
        if "clear hash" in tasks and button:
            link.send_line(setoption(button))
        await link.ping()
        # Only now is the engine idle, so that a ping times nothing but the link.
        for _ in range((1 if self._round_trips else 3) if self.config.ssh else 0):
            sent = now()
            await link.ping()
            self._round_trips.append(now() - sent)

    def complain(self, text: str) -> None:
        """Of a setting that did not take effect. Once is enough."""
        if text not in self.complaints:
            self.complaints.append(text)
            self._host.health.settings.append(text)
            self._host.tell(text)

    def think(self, position: Position, order: Order, go: str | None = None) -> Turn:
        """Start a search on a ready seat. `go` replaces the order's own command."""
        assert self.link is not None and self.state is State.READY
        self.state = State.THINKING
        turn = self._turn = Turn(self.link, position, order, self._turn_ended, self.number, self.config.calibration)
        turn.begin(go or order.command(position.board, self._chess960), self._chess960)
        return turn

    def stop(self, turn: Turn) -> None:
        if not turn.ended and not turn.stopping:
            turn.stop()
            turn.unless_ended(KILL_AFTER_STOP + 2 * self.round_trip, lambda: self._fail("hung, or ignored `stop`"))

    def _turn_ended(self, turn: Turn) -> None:
        self._turn = None
        if turn.failed:
            return
        if turn.answered_illegally:
            turn.failed = True
            self._fail(f"answered with the illegal move '{shorten(turn.answer, 20)}'")
            return
        self._good_turns += 1
        if self._good_turns >= GOOD_TURNS_TO_FORGIVE:
            self.failures, self.last_fault, self.lost = 0, "", False
        self.state = State.READY
        if self._tasks:
            self._prepare(PATIENCE_LATER)
        self._host.changed()

    def _fail(self, fault: str) -> None:
        if link := self._release():
            link.kill()
        self._good_turns = 0
        self.failures += 1
        count_in(self._host.health.failures, Mishap(self.number, self.config.name, fault))
        self.lost |= self.failures >= 2
        if fault != self.last_fault:
            self._host.tell(f"{self.label} {fault}")
        self.last_fault = fault
        if self.failures <= len(RESTART_DELAYS):
            self.state = State.BACKING_OFF
            self._timer = asyncio.get_running_loop().call_later(RESTART_DELAYS[self.failures - 1], self._restart)
        else:
            self.state = State.DISABLED
            if self.failures == len(RESTART_DELAYS) + 1:
                self._host.tell(f"{self.label} keeps failing, and is left out until the next game")
        self._host.changed()

    def _restart(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(self._host.restart_wait(), self._prepare, 0)

    def _cancel_pending(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._preparing and self._preparing is not asyncio.current_task():
            self._preparing.cancel()
        self._timer = self._preparing = None

    def _release(self) -> Link | None:
        self._cancel_pending()
        if self._turn:
            self._turn.end(failed=True)
        link, self.link = self.link, None
        if link:
            link.on_fault = None
        return link

    def switch_off(self) -> Link | None:
        """Returns the link, for the caller to close."""
        if self._turn and self.link:
            self.link.send_line("stop")
        self.state, self.failures, self.lost = State.OFF, 0, False
        return self._release()
