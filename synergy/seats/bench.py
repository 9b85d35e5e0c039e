"""All the seats together, and a way to wait for something to happen among them."""

import asyncio
from collections.abc import Callable, Sequence

from synergy.clock import now
from synergy.config.records import SeatConfig
from synergy.options import THREADS, USE_SEAT, Settings
from synergy.seats.seat import Seat, State
from synergy.seats.tuning import Share, equal_shares, remote_share, wishes

Sharing = Callable[[Sequence[SeatConfig], Settings], list[Share]]


class Bench:
    def __init__(self, configs: Sequence[SeatConfig], say: Callable[[str], None]) -> None:
        self.say = say
        self.all_seats = [Seat(number, config, self) for number, config in enumerate(configs, 1)]
        self.seats: list[Seat] = []
        self.threads = 1
        self.move_due = 0.0
        self.watchers: list[Callable[[], None]] = []
        self._settings = Settings()
        self._sharing: Sharing = equal_shares
        self._lost: list[Seat] = []
        self._closing: set[asyncio.Task[None]] = set()

    @property
    def arbiter_number(self) -> int:
        return len(self.all_seats)

    def configure(self, settings: Settings, sharing: Sharing = equal_shares) -> None:
        """Start, stop and retune seats to match the settings. It returns at once; `settled` waits."""
        self.threads = settings[THREADS]
        self.seats = [seat for seat in self.all_seats if settings[USE_SEAT[seat.number - 1]]]
        for seat in self.all_seats:
            if seat not in self.seats:
                self._switch_off(seat)
        self._settings, self._sharing = settings, sharing
        self._share_out()

    def arbiter_first(self) -> list[Seat]:
        return [*self.seats[-1:], *self.seats[:-1]]

    def succession(self) -> list[Seat]:
        """The arbiter, then who would stand in for it: its twins, then the others from seat 1."""
        seats = self.arbiter_first()
        return sorted(seats, key=lambda seat: seat.config.identity != seats[0].config.identity)

    def _share_out(self) -> None:
        settings, local = self._settings, [seat for seat in self.seats if not seat.config.ssh]
        # The last seat may get the lion's share. That should be the one on this machine that would take the chair.
        heir = next((seat for seat in self.succession() if seat in local and not seat.lost), None)
        local.sort(key=lambda seat: seat is heir)
        shares = self._sharing([seat.config for seat in local], settings) if local else []
        for seat, share in zip(local, shares, strict=True):
            seat.wish(wishes(share, settings, remote=False), share.threads)
        for seat in self.seats:
            if seat.config.ssh:
                seat.wish(wishes(remote_share(seat.config), settings, remote=True), threads=0)

    def new_game(self) -> None:
        for seat in self.seats:
            seat.new_game()

    def clear_hash(self) -> None:
        for seat in self.seats:
            seat.clear_hash()

    def changed(self) -> None:
        if (lost := [seat for seat in self.seats if seat.lost]) != self._lost:
            self._lost = lost
            self._share_out()
        for watcher in tuple(self.watchers):
            watcher()

    def restart_wait(self) -> float:
        """Starting a process can block us for a moment, so it waits for a move that is about to be due."""
        wait = self.move_due - now()
        others_play = any(seat.state in (State.READY, State.THINKING) for seat in self.seats)
        return wait if others_play and 0 < wait < 0.5 else 0

    async def wait_for(self, condition: Callable[[], object], until: float | None = None) -> bool:
        """Whether the condition came true in time. It is looked at whenever a seat's state changes."""
        if condition():
            return True
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[bool] = loop.create_future()

        def look(expired: bool = False) -> None:
            if not outcome.done() and ((met := bool(condition())) or expired):
                outcome.set_result(met)

        timer = None if until is None else loop.call_later(until - now(), look, True)
        self.watchers.append(look)
        try:
            return await outcome
        finally:
            self.watchers.remove(look)
            if timer:
                timer.cancel()

    def awaited_until(self) -> float | None:
        return max((until for seat in self.seats if (until := seat.awaited_until)), default=None)

    async def settled(self) -> None:
        """Until every seat has started and taken its options, has failed, or has used up our patience."""
        while until := self.awaited_until():
            await self.wait_for(lambda: self.awaited_until() != until, until)

    def _switch_off(self, seat: Seat) -> None:
        if link := seat.switch_off():
            task = asyncio.create_task(link.close())
            self._closing.add(task)
            task.add_done_callback(self._closing.discard)

    async def close(self) -> None:
        self.seats = []
        for seat in self.all_seats:
            self._switch_off(seat)
        self.changed()
        await asyncio.gather(*self._closing)
