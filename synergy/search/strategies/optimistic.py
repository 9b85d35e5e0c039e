"""`optimistic`: the best-scored ballot."""

from collections.abc import Sequence

from synergy.model import Ballot, Decision
from synergy.scores import best_scored
from synergy.search.strategies.base import Strategy
from synergy.voting.groups import led_by


class Optimistic(Strategy):
    def decide(self, ballots: Sequence[Ballot]) -> Decision:
        best = best_scored(ballots)
        return led_by(best, ballots, "optimistic", f"seat {best.seat} has the best score")
