"""`weighted`: a vote by the seats' weights and calibrated scores."""

from collections.abc import Sequence

from synergy.model import Ballot, Decision
from synergy.search.strategies.base import Strategy
from synergy.voting.weighted import weighted


class Weighted(Strategy):
    def decide(self, ballots: Sequence[Ballot]) -> Decision:
        return weighted(ballots, {seat.number: seat.config.weight for seat in self.inquiry.bench.all_seats})
