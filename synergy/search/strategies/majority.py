"""`majority`: CombiChess's rule. The move with the most ballots, ties to the lowest-numbered seat."""

from collections.abc import Sequence

from synergy.model import Ballot, Decision
from synergy.search.strategies.base import Strategy
from synergy.voting.groups import group_by_move, won_by


class Majority(Strategy):
    def decide(self, ballots: Sequence[Ballot]) -> Decision:
        largest = max(group_by_move(ballots), key=len)
        return won_by(largest, "majority", f"{len(largest)} of {len(ballots)} ballots")
