"""`synergy`: a flat vote under the nine rules."""

from collections.abc import Sequence

from synergy.model import Ballot, Decision
from synergy.search.strategies.base import Strategy
from synergy.voting.nine_rules import nine_rules


class NineRules(Strategy):
    def decide(self, ballots: Sequence[Ballot]) -> Decision:
        return nine_rules(ballots, self.inquiry.bench.arbiter_number)
