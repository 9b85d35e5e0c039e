"""`arbiter`: the last seat does nearly all the searching. The others are scouts, and search only briefly.

Depth in one hash table is worth far more than a second opinion. So the scouts' dissent does not outvote the arbiter:
it decides how long the arbiter thinks, and which moves it must examine before its own is played.
"""

from collections.abc import Sequence
from dataclasses import replace

import chess

from synergy import options
from synergy.clock import now
from synergy.model import Ballot, Decision
from synergy.pacing import SHORTEST_LENT, even_time, highest_pace, longest_thought
from synergy.search.inquiry import Inquiry
from synergy.search.strategies.acting import ActingArbiter
from synergy.search.strategies.base import Strategy
from synergy.search.strategies.scouts import NODES_PER_SECOND, Scouts
from synergy.seats.shares import arbiter_shares
from synergy.timing import Budget
from synergy.voting.arbiter import Examination, arbiters_choice, challengers, on_authority, time_factor
from synergy.voting.nine_rules import nine_rules

# The scouts' part of a move's time or nodes, and their seconds in a search with no end.
SCOUTING, ANALYSIS_SCOUTING = 0.015, 0.1
# An examination's part of a move's usual time, and its part of a search whose length is fixed.
EXAMINATION, FIXED_EXAMINATION = 0.25, 0.3
# The part of the soft limit for which an arbiter that is still starting is waited for.
STARTING_WAIT = 0.25


class Arbiter(Strategy):
    share = staticmethod(arbiter_shares)

    def __init__(self, inquiry: Inquiry) -> None:
        super().__init__(inquiry)
        self._arbiter = ActingArbiter(inquiry)
        self._scouts = Scouts(inquiry, self._arbiter)
        self._examination: Examination | None = None

    def decide(self, ballots: Sequence[Ballot]) -> Decision:
        if lost := self._arbiter.lost_line():
            reason = f"seat {lost.seat} gave no answer in time, but its last line comes from the longest search"
            return on_authority(lost, ballots, "arbiter", reason)
        own, arbiter = self._arbiter.own(ballots), self.inquiry.pool.arbiter.number
        if own is None:
            reason = "the arbiter gave no ballot, so the scouts' vote decides"
            return replace(nine_rules(ballots, arbiter), rule="scouts", reason=reason)
        counted = any(turn.ballot() is own for turn in self.inquiry.rounds[-1].turns)
        return arbiters_choice(own, ballots, arbiter, self._examination and self._examination._replace(counted=counted))

    async def think(self, budget: Budget, start: float) -> None:
        limits, arbiter, end = self.inquiry.limits, self._arbiter, start + budget.cutoff
        await self.inquiry.pool.wait_for(
            lambda: not any(seat.awaited_until for seat in arbiter.candidates()[:1]),
            start + STARTING_WAIT * budget.soft,
        )
        arbiter.patient = False
        if limits.nodes or limits.depth:
            await self.count(end if budget.fixed else min(start + budget.soft, end))
            return
        await self._scouts.search(round(SCOUTING * budget.soft * NODES_PER_SECOND), timed=True)
        if budget.fixed:
            await arbiter.search(end, end, break_off=(end - FIXED_EXAMINATION * (end - now()), self._challengers))
            await self._examine(end)
        elif budget.soft < SHORTEST_LENT:
            await arbiter.search(min(start + budget.soft, end), end)
        else:
            await self._lend_the_clock(budget, start)

    async def _lend_the_clock(self, budget: Budget, start: float) -> None:
        """The arbiter knows best which moves need time. We only set its pace."""
        inquiry, end = self.inquiry, start + budget.cutoff
        longest = start + longest_thought(budget)
        seat = next(iter(self._arbiter.candidates(longest)), None)
        if seat is None:
            return
        move_number, pondering = inquiry.position.board.fullmove_number, inquiry.settings[options.PONDER]
        usual = even_time(budget, inquiry.limits, inquiry.overhead, move_number, pondering)
        factor = time_factor(self._scouts.ballots())
        pace = factor * seat.time_use.pace_for(usual, budget, highest_pace(inquiry.limits, inquiry.overhead))
        try:
            if seat.time_use.ignores_clock:
                await self._arbiter.search(min(start + factor * usual, longest), end)
            else:
                await self._arbiter.search(longest, end, pace=pace)
            # After a long search, an examination would end too shallow to count.
            if now() < min(start + usual, longest - EXAMINATION * usual):
                await self._examine(now() + EXAMINATION * usual, no_deeper=True)
        finally:
            # The cutoff cancels us. Without its longest searches, a slow seat would pass for a quick one.
            if seat is self._arbiter.seat:
                seat.time_use.observe(now() - start - seat.round_trip, pace, budget)

    async def count(self, until: float | None = None) -> None:
        nodes, depth = self.inquiry.limits.nodes, self.inquiry.limits.depth
        if nodes is None:
            await self._scouts.search(min(50 * (depth or 1) ** 2, 100_000), until is not None)
            await self._arbiter.search(until, until)
            await self._examine(until)
            return
        left = nodes - await self._scouts.search(int(SCOUTING * nodes), until is not None)
        kept = int(FIXED_EXAMINATION * left) if self._scouts.ballots() else 0
        await self._arbiter.search(until, until, nodes=left - kept)
        if kept:
            await self._examine(until, nodes=kept, or_go_on=True)

    async def analyse(self) -> None:
        await self._scouts.search(round(ANALYSIS_SCOUTING * NODES_PER_SECOND), timed=True)
        await self._arbiter.search(None, None)

    def _challengers(self) -> list[chess.Move]:
        return challengers(self._arbiter.own(self.inquiry.leanings()), self._scouts.ballots())

    async def _examine(
        self, until: float | None, *, nodes: int | None = None, or_go_on: bool = False, no_deeper: bool = False
    ) -> None:
        """The arbiter searches its own move beside those that more scouts back.

        `or_go_on`: else all moves again. `no_deeper`: only to the depth of its first search, which saves the clock.
        """
        seat, own = self._arbiter.seat, self._arbiter.own(self.inquiry.ballots())
        if seat is None or own is None or (until is not None and until - now() < 0.002 + seat.round_trip):
            return
        others = self._challengers()
        self._examination = Examination(own.move, others) if others else None
        if others or or_go_on:
            moves, depth = [own.move, *others] if others else [], own.depth if no_deeper else None
            await self.inquiry.ask([seat], until, nodes=nodes, depth=depth, moves=moves).wait()
