"""`goratschin`: seat 1's move, unless another seat scores its own `Margin` higher."""

from collections.abc import Sequence

from synergy.model import Ballot, Decision
from synergy.options import MARGIN
from synergy.search.strategies.base import Strategy
from synergy.voting.goratschin import goratschin


class Goratschin(Strategy):
    def decide(self, ballots: Sequence[Ballot]) -> Decision:
        return goratschin(ballots, self.inquiry.settings[MARGIN])
