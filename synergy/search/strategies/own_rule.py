"""A rule of the user's own: a flat vote whose ballots it counts. Where it gives no move, the nine rules decide."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

import chess

from synergy.model import Ballot, Decision
from synergy.outcome import Outcome
from synergy.rules.host import Fault, RuleHost
from synergy.search.inquiry import Inquiry
from synergy.search.strategies.flat import FlatVote, count_flat
from synergy.seats.pool import SeatPool
from synergy.voting.own_rule import by_own_rule

# In an endless analysis the rule is asked this often, so that the GUI shows its move.
PREVIEW_EVERY = 0.25


def _decision(host: RuleHost, answer: chess.Move | Fault, ballots: Sequence[Ballot], pool: SeatPool) -> Decision:
    if isinstance(answer, chess.Move):
        return by_own_rule(host.rule.name, answer, ballots)
    decision = count_flat("synergy", ballots, pool)
    return replace(decision, reason=f"{decision.reason}; in place of {answer}")


async def recount_by_rule(host: RuleHost, outcome: Outcome, pool: SeatPool) -> Decision:
    answer = await host.ask(outcome.position, outcome.ballots)
    if isinstance(answer, Fault):
        host.stood_in(answer)
    return _decision(host, answer, outcome.ballots, pool)


class OwnRule(FlatVote):
    deliberates = True

    def __init__(self, host: RuleHost, inquiry: Inquiry) -> None:
        super().__init__(inquiry)
        self._host = host
        self._answer: chess.Move | Fault | None = None

    @property
    def deliberation(self) -> float:
        return self._host.expected_seconds

    def decide(self, ballots: Sequence[Ballot]) -> Decision:
        if self._answer is None:
            return count_flat("synergy", ballots, self.inquiry.pool)
        return _decision(self._host, self._answer, ballots, self.inquiry.pool)

    async def deliberate(self, ballots: Sequence[Ballot]) -> None:
        await self._ask(ballots)
        self._note_fault()

    def out_of_time(self, seconds: float) -> None:
        """A move that the rule gave in mid-analysis stands: it is the one that the GUI shows."""
        if not isinstance(self._answer, chess.Move):
            self._answer = self._host.lateness(seconds)
        self._note_fault()

    async def analyse(self) -> None:
        previews = asyncio.create_task(self._preview()) if self.inquiry.limits.infinite else None
        try:
            await super().analyse()
        finally:
            if previews:
                previews.cancel()

    async def _preview(self) -> None:
        while True:
            await asyncio.sleep(PREVIEW_EVERY)
            if leanings := self.inquiry.leanings():
                await self._ask(leanings)

    async def _ask(self, ballots: Sequence[Ballot]) -> None:
        self._answer = await self._host.ask(self.inquiry.position.snapshot(), ballots, self.inquiry.limits.searchmoves)

    def _note_fault(self) -> None:
        if isinstance(self._answer, Fault):
            self._host.stood_in(self._answer)
            self.faults = (str(self._answer),)
