"""`arbiter`: the last seat does nearly all the searching. The others are scouts, and only glance.

Depth in one hash table is worth far more than a second opinion. So the scouts' dissent does not outvote the arbiter:
it decides how long the arbiter thinks, and which moves it must examine before its own is played.
"""

from collections.abc import Sequence
from dataclasses import replace

import chess

from synergy import options
from synergy.clock import now
from synergy.config.records import THREAD_KEYS, SeatConfig
from synergy.model import Ballot, Decision
from synergy.options import Settings
from synergy.pacing import LONGEST_THOUGHT, SHORTEST_LENT, even_time, highest_pace, lent_clock, longest_thought
from synergy.search.inquiry import Inquiry
from synergy.search.round import Round
from synergy.search.strategies.base import Strategy
from synergy.seats.seat import Seat, State
from synergy.seats.tuning import Share, split
from synergy.timing import Budget
from synergy.voting.groups import backers, group_by_move, led_by
from synergy.voting.nine_rules import nine_rules

# The scouts' part of a move's time or nodes, and of `Hash`.
SCOUTING = 0.015
SCOUTS_HASH = 1 / 16
# A glance is limited in nodes, because engines look at their clocks too seldom to stop after a millisecond.
NODES_PER_SECOND = 250_000
SMALLEST_GLANCE = 300
FEWEST_SCOUTS = 2
ANALYSIS_SCOUTING = 0.1
# The arbiter's usual time is multiplied by the first where the scouts agree, and by up to the second where not.
HASTE, CARE = 0.85, 1.25
# An examination's part of a move's usual time, and its part of a search whose length is fixed.
EXAMINATION = 0.25
FIXED_EXAMINATION = 0.3
STOP_GRACE = 0.05
# The part of the soft limit for which an arbiter that is still starting is waited for.
STARTING_WAIT = 0.25
# Wide, since glances of nearly one size end at the same depth with the same move.
SCOUT_STAGGER = 1.2


class Arbiter(Strategy):
    def __init__(self, inquiry: Inquiry) -> None:
        super().__init__(inquiry)
        self._chair: Seat | None = None
        self._first_choice: chess.Move | None = None
        self._examined: list[chess.Move] = []
        self._thoughts: list[Round] = []
        self._hurried = False

    @staticmethod
    def share(seats: Sequence[SeatConfig], settings: Settings) -> list[Share]:
        *scouts, arbiter = seats
        threads, total = settings[options.THREADS], settings[options.HASH]
        each = max(1, int(total * SCOUTS_HASH) // max(len(scouts), 1))
        hashes = split(total, [*(seat.pinned("hash") or each for seat in scouts), arbiter.pinned("hash")])
        # The scouts and the arbiter take turns, so the arbiter can keep every thread.
        wanted = [*(seat.pinned(*THREAD_KEYS) or 1 for seat in scouts), arbiter.pinned(*THREAD_KEYS) or threads]
        return [Share(min(count, threads), size) for count, size in zip(wanted, hashes, strict=True)]

    def decide(self, ballots: Sequence[Ballot]) -> Decision:
        arbiter_number = self.inquiry.bench.arbiter_number
        number = self._chair.number if self._chair else arbiter_number
        ballot = next((ballot for ballot in ballots if ballot.seat == number), None)
        if lost := self._lost_thought():
            reason = f"seat {lost.seat} gave no answer in time, but its last line comes from the longest search"
            return replace(led_by(lost, ballots, "arbiter", reason), authority=(lost,))
        if ballot is None:
            vote = nine_rules(ballots, arbiter_number)
            return replace(vote, rule="scouts", reason="the arbiter gave no ballot, so the scouts' vote decides")
        who = "the arbiter" if number == arbiter_number else f"seat {number}, standing in for the arbiter,"
        agreeing = [scout.seat for scout in backers(ballot.move, ballots) if scout is not ballot]
        if self._examined and ballot.move != self._first_choice and agreeing:
            rule, reason = "scout", f"{who} examined seat {agreeing[0]}'s move and preferred it"
        elif self._examined:
            counted = any(turn.ballot() is ballot for turn in self.inquiry.rounds[-1].turns)
            verb = "examined" if counted else "could not finish examining"
            rule, reason = "arbiter", f"{who} {verb} {' '.join(map(str, self._examined))} and kept its own move"
        elif len(ballots) == 1:
            rule, reason = "arbiter", f"{who} chose it alone"
        else:
            rule, reason = "arbiter", f"{who} chose it, and {len(agreeing)} of {len(ballots) - 1} scouts agree"
        return replace(led_by(ballot, ballots, rule, reason), authority=(ballot,))

    def _lost_thought(self) -> Ballot | None:
        """A chair that fails or is late has often seen further than its stand-in has time to."""
        if not self._thoughts or not self._thoughts[-1].done:
            return None
        turns = [turn for turn in self.inquiry.turns() if turn.ballot()]
        lost = [
            turn
            for thought in self._thoughts
            for turn in thought.turns
            if not turn.answer or (turn.ballot() and self._chair and turn.seat != self._chair.number)
        ]
        longest = max([*reversed(turns), *lost], key=lambda turn: turn.transcript.nodes, default=None)
        return longest.leaning() if longest and longest in lost else None

    async def think(self, budget: Budget, start: float) -> None:
        limits, end = self.inquiry.limits, start + budget.cutoff
        await self.inquiry.bench.wait_for(
            lambda: not any(seat.awaited_until for seat in self._candidates()[:1]), start + STARTING_WAIT * budget.soft
        )
        self._hurried = True
        if limits.nodes or limits.depth:
            await self._count(end if budget.fixed else min(start + budget.soft, end))
            return
        await self._scout(round(SCOUTING * budget.soft * NODES_PER_SECOND), timed=True)
        if budget.fixed:
            await self._deliberate(end, end, look=end - FIXED_EXAMINATION * (end - now()))
            await self._examine(end)
        elif budget.soft < SHORTEST_LENT:
            await self._deliberate(min(start + budget.soft, end), end)
        else:
            await self._lend_the_clock(budget, start)

    async def _lend_the_clock(self, budget: Budget, start: float) -> None:
        """The chair knows best which moves need time. We only set its pace."""
        inquiry, end = self.inquiry, start + budget.cutoff
        longest = start + longest_thought(budget)
        chair = next(iter(self._candidates(longest)), None)
        if chair is None:
            return
        move_number, pondering = inquiry.position.board.fullmove_number, inquiry.settings[options.PONDER]
        usual = even_time(budget, inquiry.limits, inquiry.overhead, move_number, pondering)
        care = self._care()
        pace = care * chair.appetite.pace_for(usual, budget, highest_pace(inquiry.limits, inquiry.overhead))
        try:
            if chair.appetite.insatiable:
                await self._deliberate(min(start + care * usual, longest), end)
            else:
                await self._deliberate(longest, end, pace=pace)
            # After a long search, an examination would end too shallow to count.
            if now() < min(start + usual, longest - EXAMINATION * usual):
                await self._examine(now() + EXAMINATION * usual, no_deeper=True)
        finally:
            # The cutoff cancels us. Without its longest searches, a greedy chair would pass for thrifty.
            if chair is self._chair:
                chair.appetite.observe(now() - start - chair.round_trip, pace, budget)

    async def count(self) -> None:
        await self._count(None)

    async def _count(self, until: float | None) -> None:
        nodes, depth = self.inquiry.limits.nodes, self.inquiry.limits.depth
        if nodes is None:
            await self._scout(min(50 * (depth or 1) ** 2, 100_000), until is not None)
            await self._deliberate(until, until)
            await self._examine(until)
            return
        left = nodes - await self._scout(int(SCOUTING * nodes), until is not None)
        kept = int(FIXED_EXAMINATION * left) if self._scouted() else 0
        await self._deliberate(until, until, nodes=left - kept)
        if kept:
            await self._examine(until, nodes=kept, or_go_on=True)

    async def analyse(self) -> None:
        await self._scout(round(ANALYSIS_SCOUTING * NODES_PER_SECOND), timed=True)
        await self._deliberate(None, None)

    def _candidates(self, until: float | None = None) -> list[Seat]:
        """Those who can take the chair, best first. One that is still starting or too far away comes last."""

        def unfit(seat: Seat) -> bool:
            too_far = until is not None and 2 * seat.round_trip > max(until - now(), 0)
            return too_far or (self._hurried and seat.state is not State.READY)

        return sorted(self.inquiry.present(self.inquiry.bench.succession()), key=unfit)

    def _chairs_own(self, ballots: Sequence[Ballot]) -> Ballot | None:
        return next((ballot for ballot in ballots if self._chair and ballot.seat == self._chair.number), None)

    def _scouted(self) -> list[Ballot]:
        return [ballot for ballot in self.inquiry.ballots() if not self._chair or ballot.seat != self._chair.number]

    def _care(self) -> float:
        """HASTE where the scouts all name one move, CARE where no two do. A lone scout has no one to differ from."""
        scouted = self._scouted()
        if len(scouted) < FEWEST_SCOUTS:
            return 1
        return HASTE + (CARE - HASTE) * (len(group_by_move(scouted)) - 1) / (len(scouted) - 1)

    def _challengers(self) -> list[chess.Move]:
        """The moves that more scouts back than the arbiter's. One glance among several is too little to go on."""
        own, scouted = self._chairs_own(self.inquiry.leanings()), self._scouted()
        support = len(backers(own.move, scouted)) if own else len(scouted)
        needed = max(support + 1, min(len(scouted), FEWEST_SCOUTS))
        return [group[0].move for group in group_by_move(scouted) if len(group) >= needed]

    async def _scout(self, nodes: int, timed: bool) -> int:
        """As many scouts glance as the nodes will feed. Returns the nodes given out."""
        candidates = self._candidates()
        self._chair = candidates[0] if candidates else None
        # The same few scouts at every move, so that their hash tables stay warm.
        scouts = [seat for seat in self.inquiry.seats if seat in candidates[1:] and seat.state is State.READY]
        if timed:
            scouts = [seat for seat in scouts if seat.round_trip < nodes / NODES_PER_SECOND]
        scouts = scouts[: max(FEWEST_SCOUTS, nodes // SMALLEST_GLANCE)]
        # On a clock this short, waking the scouts would cost more than they can tell.
        if not scouts or nodes < (SMALLEST_GLANCE if timed else len(scouts)):
            return 0
        until = now() + 3 * nodes / NODES_PER_SECOND + 0.005 * len(scouts) if timed else None
        await self.inquiry.ask(scouts, until, nodes=nodes, stagger=SCOUT_STAGGER).wait()
        return nodes

    async def _deliberate(
        self,
        until: float | None,
        end: float | None,
        *,
        nodes: int | None = None,
        pace: float | None = None,
        look: float | None = None,
    ) -> None:
        """The arbiter's own search. If it fails, the next seat takes the chair for as long as `end` allows.

        At `look` the search is broken off if there are moves to examine.
        """
        inquiry, tried = self.inquiry, set()
        allowed = None if until is None else until - now()
        while chair := next((seat for seat in self._candidates(until) if seat not in tried), None):
            self._chair = chair
            clock = None if pace is None else lent_clock(inquiry.limits, inquiry.overhead + chair.round_trip, pace)
            search = inquiry.ask([chair], until, nodes=nodes, clock=clock)
            self._thoughts.append(search)
            if look is not None and now() < look and not await search.wait(look) and self._challengers():
                search.stop(STOP_GRACE)
            await search.wait()
            if any(turn.ballot() for turn in search.turns):
                return
            tried.add(chair)
            if end is not None and allowed is not None:
                if now() >= end:
                    return
                until = min(now() + allowed / (1 if pace is None else LONGEST_THOUGHT), end)

    async def _examine(
        self, until: float | None, *, nodes: int | None = None, or_go_on: bool = False, no_deeper: bool = False
    ) -> None:
        """The arbiter searches its own move beside those that more scouts back.

        `or_go_on`: else all moves again. `no_deeper`: only to the depth of its first search, which saves the clock.
        """
        chair, own = self._chair, self._chairs_own(self.inquiry.ballots())
        if chair is None or own is None or (until is not None and until - now() < 0.002 + chair.round_trip):
            return
        self._first_choice, self._examined = own.move, self._challengers()
        if self._examined or or_go_on:
            moves = [own.move, *self._examined] if self._examined else []
            depth = own.line.depth if no_deeper and own.line else None
            await self.inquiry.ask([chair], until, nodes=nodes, depth=depth, moves=moves).wait()
