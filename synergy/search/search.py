"""Runs a strategy within the limits of one `go`.

The invariant: `run` returns one legal move, in time, whatever the seats or the strategy do.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from synergy import options
from synergy.clock import now
from synergy.model import Ballot, Decision, Limits
from synergy.options import Settings
from synergy.position import Position
from synergy.scores import mate_for_us
from synergy.search.book import BookError, book_move
from synergy.search.inquiry import Inquiry
from synergy.search.strategies import STRATEGIES
from synergy.seats.bench import Bench
from synergy.seats.seat import PATIENCE_AT_START, State
from synergy.timing import budget_for
from synergy.voting.fallback import own_ballot
from synergy.voting.groups import won_by
from synergy.voting.mate_guard import guard_mate

log = logging.getLogger("synergy")

STOP_GRACE = 0.15
# After `stop` with no move at all, as when the seats are still starting, a real move is worth this wait.
LAST_CHANCE = 1.0
GLANCE_DEPTH = 4
ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Outcome:
    """Where a search stands. `absent` says, for each seat with no ballot, why."""

    decision: Decision
    ballots: Sequence[Ballot]
    absent: dict[int, str]
    nodes: int
    tbhits: int
    seconds: float
    faults: tuple[str, ...] = ()


class Search:
    """The position must have a legal move. `start` is when the `go` was read."""

    def __init__(
        self, bench: Bench, position: Position, limits: Limits, settings: Settings, start: float | None = None
    ) -> None:
        self.inquiry = Inquiry(bench, position, limits, settings)
        self.budget = budget_for(limits, self.inquiry.overhead, settings[options.PONDER])
        self._bench, self._board, self._limits, self._settings = bench, position.board, limits, settings
        self._strategy = STRATEGIES[settings[options.STRATEGY]](self.inquiry)
        self._began = self._clock_start = now() if start is None else start
        self._pondering = limits.ponder
        self._stopped = False
        self._phase: asyncio.Timeout | None = None
        self._given: Decision | None = None
        self._forced = False

    def stop(self) -> None:
        self._stopped = True
        self._interrupt()

    def ponderhit(self, stamp: float) -> None:
        self._pondering, self._clock_start = False, stamp
        if self._ponders_without_end:
            self._interrupt()

    @property
    def _ponders_without_end(self) -> bool:
        limits = self._limits
        return limits.ponder and not limits.infinite and (self.budget is not None or not limits.bounded)

    def _interrupt(self) -> None:
        if self._phase and not self._phase.expired():
            self._phase.reschedule(0)

    async def run(self, shortcuts: bool = True) -> Outcome:
        """Without `shortcuts`, book moves and forced moves are searched like any other."""
        try:
            await self._run(shortcuts)
        except Exception as error:
            log.exception("the search failed")
            self._bench.say(f"internal error, please report it: {error!r}")
        finally:
            for round_ in self.inquiry.rounds:
                round_.stop(0)
            self._bench.move_due = 0
        return self.outcome()

    async def _run(self, shortcuts: bool) -> None:
        limits = self._limits
        if shortcuts and self._from_book():
            return
        self._revive_if_hopeless()
        if self._pondering and self._ponders_without_end:
            await self._within(None, self._analyse)
        if self._pondering and self._ponders_without_end and not self.inquiry.leanings():
            # Every seat has failed. At `ponderhit` they get another chance.
            await self._within(None, lambda: asyncio.get_running_loop().create_future())
        if self.budget:
            self._forced = shortcuts and len(list(islice(self._board.generate_legal_moves(), 2))) == 1
            if self._pondering:
                return  # Stopped, or the seats have finished: the move waits for `ponderhit`, ready to go.
            self._bench.move_due = self._clock_start + self.budget.hard
            await self._within(self._clock_start + self.budget.cutoff, self._glance if self._forced else self._think)
        elif limits.bounded and not limits.infinite:
            await self._within(None, self._strategy.count)
        elif not self._ponders_without_end:
            await self._within(None, self._analyse)
        await self._last_chance()

    def _revive_if_hopeless(self) -> None:
        if not any(seat.state is State.READY or seat.may_return for seat in self._bench.seats):
            for seat in self._bench.seats:
                seat.revive()

    def _from_book(self) -> bool:
        file, limits = self._settings[options.BOOK_FILE], self._limits
        if not (self._settings[options.OWN_BOOK] and file and limits.bounded) or limits.infinite or limits.mate:
            return False
        try:
            move = book_move(file, self._board, limits.searchmoves)
        except BookError as error:
            self._bench.say(str(error))
            return False
        if move:
            self._given = won_by([own_ballot(self._board, [move])], "book", "from the Book File")
        return move is not None

    async def _within(self, deadline: float | None, work: Callable[[], Awaitable[None]]) -> None:
        """Do the work until it ends, the deadline comes or we are interrupted; then bring the seats in."""
        if self._stopped:
            return
        try:
            async with asyncio.timeout(None if deadline is None else deadline - now()) as self._phase:
                await self._insist(work)
        except TimeoutError:
            pass
        finally:
            self._phase = None
        await self._bring_in()

    async def _insist(self, work: Callable[[], Awaitable[None]]) -> None:
        """If every seat fails, wait for one to come back and try again."""
        for _ in range(ATTEMPTS):
            await work()
            turns = self.inquiry.turns()
            if self._forced or any(turn.ended and not turn.failed for turn in turns) or self.inquiry.leanings():
                return
            if not await self._seat_returns(now() + PATIENCE_AT_START):
                return

    async def _seat_returns(self, until: float) -> bool:
        seats, position = self._bench.seats, self.inquiry.position

        def ready() -> bool:
            return any(seat.state is State.READY and seat.can_follow(position) for seat in seats)

        self._revive_if_hopeless()
        await self._bench.wait_for(lambda: ready() or not any(seat.may_return for seat in seats), until)
        return ready() and not self.inquiry.ballots()

    async def _bring_in(self) -> None:
        open_rounds = [round_ for round_ in self.inquiry.rounds if not round_.done]
        round_trip = max((seat.round_trip for seat in self._bench.seats if seat.state is State.THINKING), default=0)
        grace = self._time_left(STOP_GRACE + round_trip)
        if self.budget and not self._pondering and not self._stopped:
            grace = min(grace, max(self.budget.soft / 2, 0.025 + round_trip))
        for round_ in open_rounds:
            round_.stop(grace)
        for round_ in open_rounds:
            await round_.wait()

    def _time_left(self, at_most: float) -> float:
        if self.budget is None or self._pondering:
            return at_most
        return min(at_most, self._clock_start + self.budget.last_call - now())

    async def _think(self) -> None:
        assert self.budget is not None
        # Time spent waiting for a seat is gone: think as usual, within what is left.
        waited = now() - self._clock_start
        await self._strategy.think(self.budget.after(waited), self._clock_start + waited)

    async def _analyse(self) -> None:
        if not self._limits.mate:
            await self._strategy.analyse()
            return
        analysis = asyncio.ensure_future(self._strategy.analyse())
        try:
            while not analysis.done() and not self._mate_found():
                await asyncio.wait([analysis], timeout=0.02)
        finally:
            analysis.cancel()

    def _mate_found(self) -> bool:
        leanings = self.inquiry.leanings()
        moves = mate_for_us(self._decide(leanings).winner.score) if leanings else None
        return moves is not None and moves <= (self._limits.mate or 0)

    async def _glance(self) -> None:
        """A moment from one seat, so that the GUI gets a real score with the move."""
        ready = [seat for seat in self.inquiry.present(self.inquiry.seats) if seat.state is State.READY]
        if ready and not self.inquiry.ballots():
            await self.inquiry.ask(ready[:1], now() + 0.01, depth=GLANCE_DEPTH).wait()

    async def _last_chance(self) -> None:
        if self._forced or any(turn.leaning() for turn in self.inquiry.turns() if not turn.failed):
            return
        until = now() + self._time_left(LAST_CHANCE)
        if await self._seat_returns(until):
            try:
                async with asyncio.timeout(until - now()):
                    await self._glance()
            except TimeoutError:
                pass

    def _decide(self, ballots: Sequence[Ballot]) -> Decision:
        decision = self._strategy.decide(ballots)
        guarded = self._settings[options.MATE_GUARD] or self._limits.mate
        return guard_mate(decision, ballots, self._board) if guarded else decision

    def provisional(self) -> Outcome | None:
        """What `stop` would play now."""
        leanings = self.inquiry.leanings()
        return self._outcome(self._decide(leanings), leanings) if leanings else None

    def outcome(self) -> Outcome:
        """The decision on the ballots that are in. It can be taken at any moment."""
        if self._given:
            return Outcome(self._given, (), {}, 0, 0, now() - self._began)
        ballots = self.inquiry.ballots()
        decision = self._decide(ballots) if ballots else self.emergency()
        if self._forced:
            return self._outcome(won_by([decision.winner], "forced", "the only legal move"), ballots)
        voted = {ballot.seat for ballot in ballots}
        absent = {seat.number: self._why_absent(seat.number) for seat in self._bench.seats if seat.number not in voted}
        return self._outcome(decision, ballots, absent)

    def emergency(self) -> Decision:
        """A move that needs no vote: the deepest line that any seat printed, else one of our own."""
        for turn in sorted(self.inquiry.turns(), key=lambda turn: -turn.transcript.depth):
            if leaning := turn.leaning():
                return won_by([leaning], "fallback", f"no seat gave a ballot; this is seat {turn.seat}'s last line")
        ballot = own_ballot(self._board, self._limits.searchmoves or list(self._board.legal_moves))
        return won_by([ballot], "fallback", "no seat gave a ballot; this move only counts material")

    def _why_absent(self, number: int) -> str:
        seat = self._bench.all_seats[number - 1]
        turn = next((turn for turn in reversed(self.inquiry.turns()) if turn.seat == number), None)
        if turn and not turn.failed:
            return "outside searchmoves" if turn.ended else "late"
        if turn or seat.state in (State.BACKING_OFF, State.DISABLED):
            return "failed"
        if seat.state is not State.READY:
            return "still starting" if seat.state is State.STARTING else "late"
        return "not asked" if seat.can_follow(self.inquiry.position) else "cannot play Chess960"

    def _outcome(self, decision: Decision, ballots: Sequence[Ballot], absent: dict[int, str] | None = None) -> Outcome:
        transcripts = [turn.transcript for turn in self.inquiry.turns()]
        nodes, tbhits = sum(each.nodes for each in transcripts), sum(each.tbhits for each in transcripts)
        missed = (self._bench.all_seats[number - 1] for number in absent or ())
        faults = tuple(f"{seat.label} {seat.last_fault}" for seat in missed if seat.last_fault)
        return Outcome(decision, ballots, absent or {}, nodes, tbhits, now() - self._began, faults)
