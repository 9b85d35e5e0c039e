"""A flat vote: every seat gets an equal part of the search, and `Strategy` names how the ballots are counted."""

from collections.abc import Sequence

from synergy import options
from synergy.clock import now
from synergy.model import Ballot, Decision
from synergy.search.strategies.base import Strategy
from synergy.seats.pool import SeatPool
from synergy.timing import FIRST_LOOK, Budget
from synergy.voting.flat import FLAT_VOTES, Terms
from synergy.voting.groups import backers

# Short, so that every seat has an opinion soon. Each later pass is twice as long.
FIRST_PASS = 0.2


def count_flat(name: str, ballots: Sequence[Ballot], pool: SeatPool) -> Decision:
    weights = {seat.number: seat.config.weight for seat in pool.seats}
    return FLAT_VOTES[name](ballots, Terms(pool.arbiter.number, weights, pool.settings[options.MARGIN]))


class FlatVote(Strategy):
    def decide(self, ballots: Sequence[Ballot]) -> Decision:
        return count_flat(self.inquiry.settings[options.STRATEGY], ballots, self.inquiry.pool)

    async def count(self) -> None:
        await self.inquiry.ask(self.inquiry.seats, nodes=self.inquiry.limits.nodes).wait()

    async def think(self, budget: Budget, start: float) -> None:
        inquiry, seats = self.inquiry, self.inquiry.seats
        first_look = start + budget.thinking_time(1)
        if budget.fixed:
            await inquiry.ask(seats, start + budget.cutoff, nodes=inquiry.limits.nodes).wait()
        elif inquiry.limits.nodes or inquiry.limits.depth or len(seats) == 1:
            await inquiry.ask(seats, start + min(budget.soft, budget.cutoff), nodes=inquiry.limits.nodes).wait()
        elif inquiry.fit_at_once(seats):
            together = inquiry.ask(seats, start + budget.thinking_time(0))
            if not await together.wait(first_look):
                await together.wait(start + budget.thinking_time(self._agreement()))
        else:
            await inquiry.ask(seats, first_look).wait()
            until = start + budget.thinking_time(self._agreement())
            # A second turn starts again from depth 1, so a much shorter one would not get as far as the first.
            if until - now() > 0.6 * FIRST_LOOK * budget.soft:
                await inquiry.ask(seats, until).wait()

    async def analyse(self) -> None:
        inquiry, span = self.inquiry, FIRST_PASS
        if inquiry.fit_at_once(inquiry.seats):
            await inquiry.ask(inquiry.seats).wait()
            return
        while True:
            began = now()
            await inquiry.ask(inquiry.seats, began + span).wait()
            if now() - began < span / 4:
                return  # The seats answer at once: they have seen to the end of the game.
            span *= 2

    def _agreement(self) -> float:
        leanings = self.inquiry.leanings()
        return len(backers(self.decide(leanings).move, leanings)) / len(leanings) if leanings else 0
