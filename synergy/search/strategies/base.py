"""The interface of a strategy, with the way of thinking that all flat votes share: every seat gets an equal part.

A strategy need not look after the hard limit, `stop` or failed seats. It is interrupted when time is up, and
`decide` is then given whatever ballots there are.
"""

import abc
from collections.abc import Sequence

from synergy.clock import now
from synergy.config.records import SeatConfig
from synergy.model import Ballot, Decision
from synergy.options import Settings
from synergy.search.inquiry import Inquiry
from synergy.seats.tuning import Share, equal_shares
from synergy.timing import FIRST_LOOK, Budget
from synergy.voting.groups import backers

# Short, so that every seat has an opinion soon. Each later pass is twice as long.
FIRST_PASS = 0.2


class Strategy(abc.ABC):
    """One instance serves one `go`."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry = inquiry

    @abc.abstractmethod
    def decide(self, ballots: Sequence[Ballot]) -> Decision:
        """Given at least one ballot. It is also called in mid-search, for the provisional winner."""

    @staticmethod
    def share(seats: Sequence[SeatConfig], settings: Settings) -> list[Share]:
        """`Threads` and `Hash` among the seats on this machine."""
        return equal_shares(seats, settings)

    async def count(self) -> None:
        """A search to a depth or a number of nodes, with no time limit."""
        await self.inquiry.ask(self.inquiry.seats, nodes=self.inquiry.limits.nodes).wait()

    async def think(self, budget: Budget, start: float) -> None:
        """A search on the clock, whose budget counts from `start`."""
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
        """A search with no end of its own: `go infinite`, `go mate`, and pondering."""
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
